//! The guide with which IDA* solves the cube in the fewest turns, after Michael Reid.

use std::path::Path;

use search_core::{Guide, Progress, Ranked, Residues, Search, TableError, Undoable};

use super::classes::Classes;
use super::{Cube, Position, Turn};

/// One table of 35 MB, which is read along all three axes.
#[derive(Debug)]
pub struct Reid {
    table: Residues<'static, Undoable<'static, Classes>>,
    solved: Position,
}

/// What a position's successors need to know of the way to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Memo {
    /// The turns that each view needs. Until a view is looked up, this is its parent's.
    distances: [u8; 3],
    /// A bit for each face that is not worth turning next.
    closed_faces: u8,
    /// The entry that is being fetched.
    rank: u32,
}

impl Reid {
    /// Builds the table, or keeps it in `folder` for the next time.
    pub fn new(
        cube: &Cube,
        folder: Option<&Path>,
        threads: usize,
        report: impl FnMut(&Progress),
    ) -> Result<Self, TableError> {
        let classes = Classes::new(cube);
        let solved = classes.of(&cube.solved.views[0]);
        let table = Search::owning(classes, [solved])
            .symmetric()
            .dense()
            .threads(threads)
            .on_progress(report)
            .table()
            .modulo_3();
        let table = match folder {
            Some(folder) => table.cached(folder.join("cube.table")),
            None => table.build(),
        };
        Ok(Self { table: table?, solved: cube.solved })
    }

    #[inline(always)]
    fn classes(&self) -> &Classes {
        self.table.space().inner()
    }
}

/// The last turn of a solution leaves the view along its own axis as it was. So if all three views
/// need as many turns, the cube needs one more.
#[inline(always)]
fn estimate([a, b, c]: [u8; 3]) -> u8 {
    a.max(b).max(c) + u8::from(a == b && b == c && a > 0)
}

impl Guide<Cube> for Reid {
    type Memo = Memo;
    const LOOKUPS: usize = 3;

    #[inline(always)]
    fn is_goal(&self, position: &Position) -> bool {
        *position == self.solved
    }

    fn start(&self, position: &Position) -> (Memo, u8) {
        let distance = |view| {
            self.table.distance(&self.classes().of(view)).expect("every view can be solved") as u8
        };
        let distances = position.views.each_ref().map(distance);
        (Memo { distances, closed_faces: 0, rank: 0 }, estimate(distances))
    }

    #[inline(always)]
    fn allows(&self, memo: &Memo, turn: &Turn) -> bool {
        memo.closed_faces >> turn.face() & 1 == 0
    }

    /// Two turns of one face are one turn, and opposite faces need only be turned in one order.
    #[inline(always)]
    fn follow(&self, memo: &Memo, turn: &Turn, _: &Position) -> (Memo, u8) {
        (Memo { closed_faces: 1 << turn.face() | 1 << turn.face() >> 3, ..*memo }, 0)
    }

    #[inline(always)]
    fn prepare(&self, axis: usize, position: &Position, memo: &mut Memo) {
        memo.rank = self.classes().rank(&self.classes().of(&position.views[axis])) as u32;
        self.table.prefetch(memo.rank.into());
    }

    #[inline(always)]
    fn look_up(&self, axis: usize, _: &Position, memo: &mut Memo) -> u8 {
        memo.distances[axis] =
            self.table.distance_beside(memo.rank.into(), memo.distances[axis].into()) as u8;
        if axis == 2 { estimate(memo.distances) } else { memo.distances[axis] }
    }
}
