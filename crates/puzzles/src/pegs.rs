//! English peg solitaire: a peg jumps over its neighbour into a hole, and the neighbour is removed.

use search_core::StateSpace;

/// The 33 holes. A board has a bit for each peg, in rows of eight bits of which seven are used.
const HOLES: u64 = 0x001c_1c7f_7f7f_1c1c;
/// One peg, in the centre.
pub const GOAL: u64 = 1 << (3 * 8 + 3);
/// A peg in every hole but the centre.
pub const START: u64 = HOLES ^ GOAL;

/// The rules. A move is the bit that a peg leaves and the bit on which it lands. Every move removes
/// a peg, so the space is graded.
#[derive(Clone, Copy, Debug)]
pub struct Pegs;

impl StateSpace for Pegs {
    type State = u64;
    type Move = (u8, u8);
    type Cost = u32;

    #[inline]
    fn successors(&self, &pegs: &u64, mut emit: impl FnMut((u8, u8), u64, u32)) {
        let empty = HOLES & !pegs;
        for step in [1, 8] {
            // A jump either way along a line of three flips all three. Its first hole names it.
            let ends_differ = pegs & empty >> (2 * step) | empty & pegs >> (2 * step);
            let mut lines = ends_differ & pegs >> step;
            while lines != 0 {
                let (first, last) =
                    (lines.trailing_zeros() as u8, lines.trailing_zeros() as u8 + 2 * step);
                let jump = if pegs >> first & 1 == 1 { (first, last) } else { (last, first) };
                emit(jump, pegs ^ (1 | 1 << step | 1 << (2 * step)) << first, 1);
                lines &= lines - 1;
            }
        }
    }
}

/// The board under each of its eight rotations and reflections.
#[inline]
fn images(board: u64) -> [u64; 8] {
    // Exchanges each bit of `mask` with the bit `distance` above it.
    let exchange = |board: u64, (mask, distance): (u64, u32)| {
        let difference = (board ^ board >> distance) & mask;
        board ^ difference ^ difference << distance
    };
    let transposed =
        [(0x00aa_00aa_00aa_00aa, 7), (0x0000_cccc_0000_cccc, 14), (0x0000_0000_f0f0_f0f0, 28)];
    let transpose = |board| transposed.into_iter().fold(board, exchange);
    let flip = |board: u64| board.swap_bytes() >> 8;
    let (a, b) = (transpose(board), transpose(flip(board)));
    let c = transpose(flip(a));
    [board, flip(board), a, flip(a), b, flip(b), c, flip(c)]
}

/// The least of a board's rotations and reflections.
#[inline]
pub fn canonical(&board: &u64) -> u64 {
    images(board).into_iter().fold(board, u64::min)
}

/// How many different boards are rotations or reflections of this one.
pub fn class_size(&board: &u64) -> u64 {
    8 / images(board).into_iter().filter(|&image| image == board).count() as u64
}
