//! Sliding tiles on any rectangle of up to 16 cells.

use search_core::{Ranked, StateSpace, Symmetric, permutation};

use crate::BadInput;
use crate::nibbles::{self, unpack};

/// A board holds each cell's tile in a nibble, the top left lowest, with 0 for the blank. The
/// goal has tile `n` in cell `n`. A move is the tile that slides.
#[derive(Clone, Debug)]
pub struct Tiles {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    ranks: u64,
    /// For each cell: whether there is one above it, to its left, to its right and below it.
    ways: [[bool; 4]; 16],
    /// For each four cells of a board: the Manhattan distance of their tiles.
    distances: Box<[[u8; 1 << 16]; 4]>,
}

impl Tiles {
    /// A rectangle with sides of at least 2, and at most 16 cells.
    pub fn new(rows: usize, columns: usize) -> Result<Self, BadInput> {
        let cells = rows.saturating_mul(columns);
        if rows < 2 || columns < 2 || cells > 16 {
            return Err(BadInput(format!(
                "a board is at least 2x2, with at most 16 cells, not {rows}x{columns}"
            )));
        }
        let apart = |a: usize, b: usize| {
            (a / columns).abs_diff(b / columns) + (a % columns).abs_diff(b % columns)
        };
        let ways = std::array::from_fn(|cell| {
            let (row, column) = (cell / columns, cell % columns);
            [row > 0, column > 0, column + 1 < columns, row + 1 < rows]
        });
        let from_home = |tile, cell| if tile == 0 { 0 } else { apart(tile, cell) as u8 };
        let table = |first: usize| {
            let pairs = |first: usize| -> [u8; 256] {
                std::array::from_fn(|pair| {
                    from_home(pair % 16, first) + from_home(pair / 16, first + 1)
                })
            };
            let (low, high) = (pairs(first), pairs(first + 2));
            std::array::from_fn(|tiles| low[tiles % 256] + high[tiles / 256])
        };
        let distances = Box::new([0, 4, 8, 12].map(table));
        Ok(Self {
            rows,
            columns,
            ranks: permutation::count(cells, cells).expect("16! fits"),
            ways,
            distances,
        })
    }

    /// Reads a board row by row, with 0 for the blank.
    pub fn parse(&self, text: &str) -> Result<u64, BadInput> {
        match nibbles::parse(text, 0)? {
            (board, cells) if cells == self.cells() => Ok(board),
            (_, cells) => {
                Err(BadInput(format!("the board has {} cells, not {cells}", self.cells())))
            }
        }
    }

    /// The solved board.
    pub fn goal(&self) -> u64 {
        self.unrank(0)
    }

    /// Whether `board` can reach the goal. Each move swaps two cells and moves the blank one
    /// step, so the two parities must agree.
    pub fn is_solvable(&self, board: u64) -> bool {
        let tiles = &unpack(board)[..self.cells()];
        let swaps: usize =
            (0..tiles.len()).map(|at| tiles[..at].iter().filter(|&&t| t > tiles[at]).count()).sum();
        let blank = blank(board);
        (swaps + blank / self.columns + blank % self.columns).is_multiple_of(2)
    }

    /// The sum of the tiles' distances from home.
    #[inline]
    pub fn manhattan(&self, board: &u64) -> u8 {
        (0..4).map(|nth| self.distances[nth][(board >> (16 * nth)) as usize & 0xffff]).sum()
    }

    pub(crate) fn cells(&self) -> usize {
        self.rows * self.columns
    }

    /// Calls `emit` with each cell beside `cell`. It is unrolled, as the processor predicts four
    /// branches better than one loop.
    #[inline(always)]
    pub(crate) fn beside(&self, cell: usize, mut emit: impl FnMut(usize)) {
        let [up, left, right, down] = &self.ways[cell % 16];
        if *up {
            emit(cell - self.columns);
        }
        if *left {
            emit(cell - 1);
        }
        if *right {
            emit(cell + 1);
        }
        if *down {
            emit(cell + self.columns);
        }
    }
}

/// The lowest nibble that is zero.
#[inline]
pub(crate) fn blank(board: u64) -> usize {
    const ONES: u64 = 0x1111_1111_1111_1111;
    (board.wrapping_sub(ONES) & !board & (ONES << 3)).trailing_zeros() as usize / 4
}

impl StateSpace for Tiles {
    type State = u64;
    type Move = u8;
    type Cost = u8;

    #[inline]
    fn successors(&self, &board: &u64, mut emit: impl FnMut(u8, u64, u8)) {
        let blank = blank(board);
        self.beside(
            blank,
            #[inline(always)]
            |cell| {
                let tile = board >> (4 * cell) & 15;
                emit(tile as u8, board ^ tile << (4 * cell) ^ tile << (4 * blank), 1);
            },
        );
    }
}

impl Symmetric for Tiles {}

impl Ranked for Tiles {
    fn rank_count(&self) -> u64 {
        self.ranks
    }

    fn rank(&self, &board: &u64) -> u64 {
        nibbles::rank(self.cells(), board)
    }

    fn unrank(&self, rank: u64) -> u64 {
        nibbles::unrank(self.cells(), rank)
    }
}
