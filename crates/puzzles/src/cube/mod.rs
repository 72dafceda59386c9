//! Rubik's cube. A turn of a face by any angle is one move.

mod classes;
pub mod corners;
pub mod solver;
mod stickers;

use std::fmt;
use std::io::{self, BufRead};

use itertools::Itertools;
use search_core::{StateSpace, Symmetric};

use self::stickers::{Coordinate, Stickers};
use crate::BadInput;

const FACES: [char; 6] = ['U', 'R', 'F', 'D', 'L', 'B'];
const ANGLES: [&str; 3] = ["", "2", "'"];

/// A turn of one face.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn(u8);

impl Turn {
    /// The face's number. Opposite faces are three apart.
    fn face(self) -> u8 {
        self.0 / 3
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", FACES[usize::from(self.face())], ANGLES[usize::from(self.0 % 3)])
    }
}

/// Reads turns such as `R U' F2`, split by spaces or commas. A small letter is refused, because to
/// cubers it means a turn of two layers.
pub fn parse(text: &str) -> Result<Vec<Turn>, BadInput> {
    let words = text
        .split(|c: char| c.is_whitespace() || ",;\"\u{feff}".contains(c))
        .filter(|word| !word.is_empty());
    let turn = |(place, word): (usize, &str)| {
        let plain = word.replace(['’', '′', '‘', '`'], "'").replace("2'", "2");
        (0..18).map(Turn).find(|turn| turn.to_string() == plain).ok_or_else(|| {
            BadInput(format!("turn {place} is {word:?}, but a turn is one of U, R, F, D, L and B, alone or followed by 2 or '"))
        })
    };
    (1..).zip(words).map(turn).collect()
}

/// Reads a scramble a line, as each arrives. Lines may end in any way, and empty ones are skipped.
pub fn scrambles(text: impl BufRead) -> impl Iterator<Item = Result<Vec<Turn>, BadInput>> {
    let lines = text.lines().map_ok(|line| line.split('\r').map(String::from).collect_vec());
    let scramble = |(number, line): (u64, io::Result<String>)| {
        let at_line = |cause: &dyn fmt::Display| BadInput(format!("line {number}: {cause}"));
        parse(&line.map_err(|error| at_line(&error))?).map_err(|error| at_line(&error))
    };
    (1..).zip(lines.flatten_ok()).map(scramble).filter_ok(|turns| !turns.is_empty())
}

/// What is seen along one axis: the corners' twist, the edges' flip, and where the edges of the
/// middle slice are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct View {
    twist: u16,
    flip: u16,
    slice: u16,
}

/// A position. The three views place every edge and twist every corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    views: [View; 3],
    corner_order: u16,
}

/// The move tables.
pub struct Cube {
    twists: Coordinate,
    flips: Coordinate,
    slices: Coordinate,
    corner_orders: Vec<[u16; 18]>,
    /// What each turn looks like along each axis.
    seen_turns: [[u8; 3]; 18],
    solved: Position,
}

impl Cube {
    /// Fills the move tables.
    #[expect(clippy::new_without_default, reason = "this takes a while")]
    pub fn new() -> Self {
        let (turns, viewpoints) = (Stickers::turns(), Stickers::viewpoints());
        let seen = |turn: Stickers| {
            viewpoints.map(|viewpoint| {
                let seen = turn.seen_through(&viewpoint, &viewpoint.inverse());
                turns.iter().position(|other| *other == seen).expect("a turn looks like a turn")
                    as u8
            })
        };
        let view = View { twist: 0, flip: 0, slice: Stickers::solved().slice() };
        Self {
            twists: Coordinate::new(2187, Stickers::twist),
            flips: Coordinate::new(2048, Stickers::flip),
            slices: Coordinate::new(11_880, Stickers::slice),
            corner_orders: Coordinate::new(40_320, Stickers::corner_order).moves,
            seen_turns: turns.map(seen),
            solved: Position { views: [view; 3], corner_order: 0 },
        }
    }

    /// The solved cube.
    pub fn solved(&self) -> Position {
        self.solved
    }

    /// The position that `turns` lead to.
    pub fn after(&self, position: Position, turns: &[Turn]) -> Position {
        turns.iter().fold(position, |mut position, turn| {
            self.successors(&position.clone(), |offered, next, _| {
                position = if offered == *turn { next } else { position }
            });
            position
        })
    }
}

impl StateSpace for Cube {
    type State = Position;
    type Move = Turn;
    type Cost = u8;

    #[inline(always)]
    fn successors(&self, position: &Position, mut emit: impl FnMut(Turn, Position, u8)) {
        let rows = position.views.map(|View { twist, flip, slice }| {
            [(&self.twists, twist), (&self.flips, flip), (&self.slices, slice)]
                .map(|(table, value)| &table.moves[usize::from(value)])
        });
        let corner_orders = &self.corner_orders[usize::from(position.corner_order)];
        for (turn, (seen, &corner_order)) in self.seen_turns.iter().zip(corner_orders).enumerate() {
            let views = std::array::from_fn(|axis| {
                let [twist, flip, slice] =
                    rows[axis].map(|row| row[usize::from(seen[axis]).min(17)]);
                View { twist, flip, slice }
            });
            emit(Turn(turn as u8), Position { views, corner_order }, 1);
        }
    }
}

impl Symmetric for Cube {}

impl fmt::Debug for Cube {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cube").finish_non_exhaustive()
    }
}
