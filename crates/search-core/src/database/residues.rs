//! Tables of two bits a rank.

use std::fmt;

use crate::algorithm::distances::Origin;
use crate::space::cost::key;
use crate::space::direction::{Direction, Forward, roots};
use crate::space::{Ranked, checked_rank};
use crate::table::cells::Cells;

/// The number of moves between the starts and each state, kept modulo 3 in two bits a rank. See
/// [`TableBuilder::modulo_3`](crate::TableBuilder::modulo_3).
///
/// Every move can be undone, so the distances of neighbours differ by at most one. A neighbour's
/// distance and the residue therefore give a state's own.
///
/// ```
/// # use search_core::{Ranked, Search, StateSpace};
/// # struct Ring;
/// # impl StateSpace for Ring {
/// #     type State = u64;
/// #     type Move = ();
/// #     type Cost = u32;
/// #     fn successors(&self, &n: &u64, mut emit: impl FnMut((), u64, u32)) {
/// #         emit((), (n + 1) % 100, 1);
/// #         emit((), (n + 99) % 100, 1);
/// #     }
/// # }
/// # impl Ranked for Ring {
/// #     fn rank_count(&self) -> u64 { 100 }
/// #     fn rank(&self, &n: &u64) -> u64 { n }
/// #     fn unrank(&self, rank: u64) -> u64 { rank }
/// # }
/// let table = Search::new(&Ring, 0).symmetric().dense().table().modulo_3().build()?;
/// assert_eq!(table.distance(&40), Some(40));
/// assert_eq!(table.distance_beside(41, 40), 41);
/// # Ok::<(), search_core::TableError>(())
/// ```
pub struct Residues<'a, S: Ranked> {
    pub(super) origin: Origin<'a, S>,
    pub(super) cells: Cells,
    /// What stands for the distance of a state that the table lacks.
    missing: u32,
}

/// The cell for a depth. Zero is left for states that are not reached.
pub fn cell_at(depth: u64) -> u128 {
    u128::from(depth % 3 + 1)
}

impl<'a, S: Ranked> Residues<'a, S> {
    pub(super) fn new(origin: Origin<'a, S>, cells: Cells) -> Self {
        let missing = origin.summary.beyond.map_or(u32::MAX, |beyond| key(beyond) as u32);
        Self { origin, cells, missing }
    }

    /// The number of moves between a start and `state`. `None` if there is no path, or if it lies
    /// [`beyond`](Self::beyond) the table.
    ///
    /// This walks all the way to a start, so use it once, and then
    /// [`distance_beside`](Self::distance_beside).
    ///
    /// # Panics
    /// If a move on the way cannot be undone, against the promise.
    pub fn distance(&self, state: &S::State) -> Option<u32> {
        let space = &*self.origin.space;
        let cell_of = |state: &S::State| self.cells.get(checked_rank(space, state) as usize);
        let mut state = space.representative(state.clone());
        let mut cell = Some(cell_of(&state)).filter(|&cell| cell != 0)?;
        for distance in 0..self.origin.summary.layers.len() as u32 {
            cell = (cell + 1) % 3 + 1;
            let mut nearer = None;
            Forward::steps(space, &state, |_, next, _| {
                nearer = nearer.take().or((cell_of(&next) == cell).then_some(next))
            });
            let is_start = || roots(space, &self.origin.starts).any(|start| start == state);
            match nearer {
                Some(nearer) => state = nearer,
                None if is_start() => return Some(distance),
                None => break,
            }
        }
        panic!("a move cannot be undone, although `symmetric` promises that all can")
    }

    /// The distance of the state that has this `rank`, given that of any `neighbour` or its own.
    ///
    /// For a state that the table lacks it is [`beyond`](Self::beyond), which also serves as that
    /// state's distance when its own neighbours are looked up, or else `u32::MAX`.
    ///
    /// # Panics
    /// If `rank` is far out of range.
    #[inline(always)]
    pub fn distance_beside(&self, rank: u64, neighbour: u32) -> u32 {
        let cell = self.cells.get_pair(rank as usize);
        // One less than the neighbour's, plus however much more gives the right residue.
        let distance = neighbour.wrapping_sub(1).wrapping_add((cell + 3 - neighbour % 3) % 3);
        if cell == 0 { self.missing } else { distance }
    }

    /// Starts to fetch the entry for `rank`, so that several look-ups can miss the cache at once.
    #[inline(always)]
    pub fn prefetch(&self, rank: u64) {
        self.cells.prefetch_pair(rank as usize);
    }

    /// The space that the table is of.
    #[inline(always)]
    pub fn space(&self) -> &S {
        &self.origin.space
    }

    /// `None` if the table is known to be complete. Otherwise it was cut off, and any state that it
    /// lacks is at least this many moves away.
    pub fn beyond(&self) -> Option<u32> {
        self.origin.summary.beyond.map(|_| self.missing)
    }

    /// Each distance that occurs, in rising order, with its number of states.
    pub fn layers(&self) -> &[(S::Cost, u64)] {
        &self.origin.summary.layers
    }
}

impl<S: Ranked> fmt::Debug for Residues<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Residues").field("ranks", &self.cells.len()).finish_non_exhaustive()
    }
}
