//! What `Block` offers a kernel, against `successors`.

use std::ops::Range;

use rstest::rstest;
use search_core::{Block, Layered, Ranked, Search, StateSpace, Symmetric};

use crate::models::seeds;

const CELLS: u64 = 20_000;

/// Cells in which each gate joins those of its range to the ones a step further on.
struct Gates {
    gates: Vec<(Range<u64>, u64)>,
    uses_masks: bool,
}

impl Gates {
    /// Each gate in both directions: the cells that it leads into, and from what offset.
    fn pulls(&self) -> impl Iterator<Item = (Range<u64>, i64)> {
        self.gates.iter().flat_map(|(cells, step)| {
            [(cells.clone(), *step as i64), (cells.start + step..cells.end + step, -(*step as i64))]
        })
    }
}

impl StateSpace for Gates {
    type State = u64;
    type Move = ();
    type Cost = u32;

    fn successors(&self, cell: &u64, mut emit: impl FnMut((), u64, u32)) {
        for (_, offset) in self.pulls().filter(|(cells, _)| cells.contains(cell)) {
            emit((), cell.wrapping_add_signed(offset), 1);
        }
    }
}

impl Symmetric for Gates {}

impl Ranked for Gates {
    fn rank_count(&self) -> u64 {
        CELLS
    }
    fn rank(&self, &cell: &u64) -> u64 {
        cell
    }
    fn unrank(&self, rank: u64) -> u64 {
        rank
    }
}

impl Layered for Gates {
    fn expand(&self, block: &mut Block<'_>) {
        for (cells, offset) in self.pulls() {
            if !self.uses_masks {
                block.pull(cells, offset);
            } else if block.is_near_frontier(offset.unsigned_abs()) {
                let mut mask = [0; Block::WORDS];
                for (bit, _) in block.ranks().enumerate().filter(|(_, cell)| cells.contains(cell)) {
                    mask[bit / 64] |= 1 << (bit % 64);
                }
                block.pull_where(&mask, offset);
            }
        }
    }
}

/// A dense run of starts has cells on both sides of a gate's edge, so one wrong bit shows.
#[rstest]
fn ranges_and_masks_pull_exactly_their_cells(#[values(false, true)] uses_masks: bool) {
    for mut rng in seeds(60) {
        let gate = |_| {
            let step = [rng.u64(100..4000), 4096, 8192, rng.u64(4000..9000)][rng.usize(..4)];
            let first = rng.u64(..CELLS - step);
            let len = [rng.u64(1..130), rng.u64(1..CELLS)][rng.usize(..2)];
            (first..(first + len).min(CELLS - step), step)
        };
        let space = Gates { gates: (0..6).map(gate).collect(), uses_masks };
        let first = rng.u64(..CELLS - 3000);
        let search = || Search::from_many(&space, first..first + 3000);
        let (swept, mut dense) =
            (search().swept().explore().unwrap(), search().dense().explore().unwrap());
        dense.farthest.sort();
        assert_eq!(swept.layers, dense.layers);
        assert!(swept.farthest.iter().all(|cell| dense.farthest.binary_search(cell).is_ok()));
    }
}
