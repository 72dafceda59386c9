//! Rush Hour on a 6x6 board. A move slides one piece any distance.

use itertools::Itertools;
use search_core::{StateSpace, Symmetric};

use crate::BadInput;

const SIDE: usize = 6;

/// A board's walls and pieces. A state holds three bits a piece: how far it is along its lane.
/// A move is a piece's letter and the cells that it slides, right or down being positive.
#[derive(Clone, Debug)]
pub struct RushHour {
    walls: u64,
    /// `A` is first.
    pieces: Vec<Piece>,
}

#[derive(Clone, Debug)]
struct Piece {
    letter: char,
    /// Its cells at the start of its lane, a bit each.
    cells: u64,
    /// 1 if it slides across, else 6.
    stride: usize,
    last_offset: usize,
}

impl Piece {
    fn at(&self, offset: usize) -> u64 {
        self.cells << (offset * self.stride)
    }
}

impl RushHour {
    /// Reads 36 cells row by row: `o` or `.` is empty, `x` a wall, and a capital letter part of a
    /// piece. `A` must reach the right edge.
    pub fn parse(text: &str) -> Result<(Self, u64), BadInput> {
        let board = text.chars().filter(|c| !c.is_whitespace()).collect_vec();
        if board.len() != SIDE * SIDE {
            return Err(BadInput(format!("a board has 36 cells, not {}", board.len())));
        }
        if let Some((cell, c)) =
            board.iter().find_position(|c| !matches!(c, 'o' | '.' | 'x' | 'A'..='Z'))
        {
            return Err(BadInput(format!(
                "cell {} is {c:?}, not o, x or a capital letter",
                cell + 1
            )));
        }
        let cells_of = |letter| board.iter().positions(move |&c| c == letter);
        let (mut pieces, mut state) = (Vec::new(), 0);
        for letter in ('A'..='Z').filter(|letter| board.contains(letter)) {
            let cells = cells_of(letter).collect_vec();
            let lane = [(1, cells[0] % SIDE), (SIDE, cells[0] / SIDE)].into_iter().find(
                |&(stride, offset)| {
                    let is_straight = cells.iter().tuple_windows().all(|(a, b)| b - a == stride);
                    is_straight && (2..=SIDE - offset).contains(&cells.len())
                },
            );
            let (stride, offset) = lane.ok_or_else(|| {
                BadInput(format!("piece {letter} is not a line of two or more cells"))
            })?;
            state |= (offset as u64) << (3 * pieces.len());
            let last_offset = SIDE - cells.len();
            let cells = cells.iter().map(|cell| 1 << (cell - offset * stride)).sum();
            pieces.push(Piece { letter, cells, stride, last_offset });
        }
        if !pieces.first().is_some_and(|piece| piece.letter == 'A' && piece.stride == 1) {
            return Err(BadInput("the board needs a piece A that lies across".into()));
        }
        Ok((Self { walls: cells_of('x').map(|cell| 1 << cell).sum(), pieces }, state))
    }

    /// Whether `A` is at the right edge.
    pub fn is_solved(&self, &state: &u64) -> bool {
        offset(state, 0) == self.pieces[0].last_offset
    }
}

fn offset(state: u64, piece: usize) -> usize {
    (state >> (3 * piece) & 7) as usize
}

impl StateSpace for RushHour {
    type State = u64;
    type Move = (char, i8);
    type Cost = u32;

    fn successors(&self, &state: &u64, mut emit: impl FnMut((char, i8), u64, u32)) {
        let pieces = self.pieces.iter().enumerate();
        let taken = pieces
            .clone()
            .fold(self.walls, |taken, (nth, piece)| taken | piece.at(offset(state, nth)));
        for (nth, piece) in pieces {
            let from = offset(state, nth);
            let is_clear = |&to: &usize| piece.at(to) & taken & !piece.at(from) == 0;
            let back = (0..from).rev().take_while(is_clear);
            for to in back.chain((from + 1..=piece.last_offset).take_while(is_clear)) {
                emit(
                    (piece.letter, to as i8 - from as i8),
                    state ^ ((from ^ to) as u64) << (3 * nth),
                    1,
                );
            }
        }
    }
}

impl Symmetric for RushHour {}
