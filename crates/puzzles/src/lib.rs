//! Classic puzzles, written against search-core's public API alone.

pub mod cube;
pub mod grid;
pub mod hanoi;
pub mod korf;
mod nibbles;
pub mod pancakes;
pub mod pegs;
pub mod rush_hour;
pub mod tile_patterns;
pub mod tiles;

/// A position or a file that cannot be used. The message names the place, the value and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadInput(pub String);
