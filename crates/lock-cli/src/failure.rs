//! The two ways in which there can be no answer.

use std::collections::TryReserveError;
use std::fmt::Display;

use search_core::Reason;

#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// Bad input or usage. The message names the place, the value and the cause.
    Bad(String),
    /// A limit was hit.
    Stopped(Reason, Proved),
}

/// What a stopped run had established.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Proved {
    Nothing,
    /// No solution is shorter.
    AtLeast(u64),
    /// The fewest moves are known, but counting the solutions was stopped.
    Moves(u64),
    /// This many states lie within this many moves.
    Explored {
        states: u64,
        depth: u64,
    },
}

impl Failure {
    pub fn at(place: impl Display, cause: impl Display) -> Self {
        Self::Bad(format!("{place}: {cause}"))
    }

    pub fn from_lock(place: impl Display, error: lock_puzzle::Error) -> Self {
        match error {
            lock_puzzle::Error::Stopped(reason) => Self::Stopped(reason, Proved::Nothing),
            error => Self::at(place, error),
        }
    }
}

impl From<TryReserveError> for Failure {
    fn from(_: TryReserveError) -> Self {
        Self::Stopped(Reason::Memory, Proved::Nothing)
    }
}

/// A user's text, quoted, escaped and cut to a length that suits a message.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}
