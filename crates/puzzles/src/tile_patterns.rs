//! Additive pattern databases for sliding tiles (Korf and Felner).

use search_core::{Heuristic, PatternDatabase, Ranked, StateSpace, Symmetric};

use crate::nibbles::unpack;
use crate::tiles::{Tiles, blank};

/// Tiles to a pattern. With the blank, a table is 16^6 bytes.
const GROUP: usize = 5;
const GROUP_BITS: usize = 4 * GROUP;

/// The blank and one group of tiles, as a cell in each nibble with the blank's lowest. The other
/// tiles slide for free, so that the groups' costs add up.
struct Pattern {
    tiles: Tiles,
    size: usize,
}

impl StateSpace for Pattern {
    type State = u64;
    type Move = ();
    type Cost = u8;

    #[inline]
    fn successors(&self, &cells: &u64, mut emit: impl FnMut((), u64, u8)) {
        let hole = cells & 15;
        self.tiles.beside(
            hole as usize,
            #[inline(always)]
            |cell| {
                let cell = cell as u64;
                // The nibble that holds `cell`, if any does, is the first that this clears.
                let slot = blank(cells ^ (cell * 0x1111_1111_1111_1111));
                let is_ours = slot <= self.size;
                let swapped = if is_ours { 1 | 1 << (4 * slot) } else { 1 };
                emit((), cells ^ ((hole ^ cell) * swapped), is_ours.into());
            },
        );
    }
}

impl Symmetric for Pattern {}

/// The nibbles themselves are the rank. That leaves ranks unused, but costs nothing to compute.
impl Ranked for Pattern {
    #[inline]
    fn rank_count(&self) -> u64 {
        16 << (4 * self.size)
    }

    #[inline]
    fn rank(&self, &cells: &u64) -> u64 {
        cells
    }

    #[inline]
    fn unrank(&self, rank: u64) -> u64 {
        rank
    }
}

/// Builds a heuristic that sums three pattern databases. On a square board it also looks up the
/// mirror image, which is as far from the goal, and takes the greater sum.
pub fn heuristic(tiles: &Tiles) -> impl Heuristic<u64, Cost = u8> + use<> {
    // The tiles in the order of their groups. Compact groups see the most conflicts, and groups
    // unlike their mirror images make the second look-up worth its time.
    let order: Vec<usize> = match (tiles.rows, tiles.columns) {
        (4, 4) => vec![0, 1, 2, 3, 4, 5, 8, 9, 12, 13, 14, 6, 7, 10, 11, 15],
        _ => (0..tiles.cells()).collect(),
    };
    let side = tiles.columns;
    let is_square = tiles.rows == side;
    let mirror = |cell: usize| if is_square { cell % side * side + cell / side } else { cell };
    let straight = Locator::new(&order, |cell| cell);
    let mirrored = Locator::new(&order, mirror);

    let goal = straight.locate(tiles.goal());
    let [a, b, c] = [0, 1, 2].map(|group| {
        let size = (order.len() - 1).saturating_sub(group * GROUP).min(GROUP);
        let mask = (16 << (4 * size)) - 16;
        let project = move |cells: &u64| cells >> (group * GROUP_BITS) & mask | cells & 15;
        let pattern = Pattern { tiles: tiles.clone(), size };
        PatternDatabase::new(pattern, [project(&goal)], project).expect("16 MB to spare")
    });
    let sum = a.plus(b).plus(c);
    move |&board: &u64| {
        Ord::max(sum.estimate(&straight.locate(board)), sum.estimate(&mirrored.locate(board)))
    }
}

/// Turns a board, which holds each cell's tile, into each tile's cell, two cells at a time.
struct Locator(Box<[[u64; 256]; 8]>);

impl Locator {
    /// Nibble `n` of the result is for tile `order[n]`, after `image` has renamed cells and tiles.
    fn new(order: &[usize], image: impl Fn(usize) -> usize) -> Self {
        let place = |tile: u8, cell: usize| {
            let slot = order.iter().position(|&other| image(other) == usize::from(tile));
            slot.filter(|_| cell < order.len()).map_or(0, |slot| (image(cell) as u64) << (4 * slot))
        };
        Self(Box::new(std::array::from_fn(|byte| {
            std::array::from_fn(|pair| {
                let [low, high, ..] = unpack(pair as u64);
                place(low, 2 * byte) | place(high, 2 * byte + 1)
            })
        })))
    }

    #[inline]
    fn locate(&self, board: u64) -> u64 {
        self.0
            .iter()
            .zip(board.to_le_bytes())
            .fold(0, |cells, (table, pair)| cells | table[usize::from(pair)])
    }
}
