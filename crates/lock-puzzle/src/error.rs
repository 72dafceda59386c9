//! What can be wrong with a lock or a code.

use search_core::Reason;

use crate::{MAX_MOVES, MAX_WHEELS};

/// A lock, code or query that cannot be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There are no wheels, or more than [`MAX_WHEELS`].
    #[error("a lock has 1 to {MAX_WHEELS} wheels, not {0}")]
    WheelCount(usize),
    /// This wheel, counted from 1, has a radix of 0.
    #[error("wheel {0} has radix 0, but a wheel needs at least one position")]
    EmptyWheel(usize),
    /// An alphabet has this symbol twice.
    #[error("the alphabet has {0:?} twice")]
    RepeatedSymbol(char),
    /// An alphabet has a hyphen, comma, semicolon, space or control character.
    #[error("{0:?} cannot be in an alphabet, since it separates codes or cannot be printed")]
    ReservedSymbol(char),
    /// An alphabet is not the size of the largest wheel.
    #[error("the alphabet has {symbols} symbols, but the radix is {radix}")]
    AlphabetSize {
        /// The alphabet's length.
        symbols: usize,
        /// The largest wheel's size.
        radix: u32,
    },
    /// A text is not a code of this lock.
    #[error("{code:?} {fault}")]
    Code {
        /// The text, shortened if it is long.
        code: String,
        /// What is wrong with it.
        fault: CodeFault,
    },
    /// A [`Code`](crate::Code) came from wheels that it does not fit.
    #[error("the code belongs to a lock with other wheels")]
    ForeignCode,
    /// The start and the target are more than [`MAX_MOVES`] apart.
    #[error("the target is at least {0} moves away, past the limit of {MAX_MOVES} moves in a path")]
    TooFar(u64),
    /// A store that needs ranks was chosen for a lock that has none.
    #[error("this lock has more than 2^63 states, so only the hashed store can search it")]
    Unranked,
    /// Memory ran out while a lock was built, or during [`open_lock`](crate::open_lock).
    #[error("{0}")]
    Stopped(Reason),
}

/// Why a text is not a code.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what its fields are")]
pub enum CodeFault {
    /// It has the wrong number of positions.
    #[error("has {found} position(s), but the lock has {wheels} wheel(s)")]
    Length { found: usize, wheels: usize },
    /// It is a number that is too short, as spreadsheets leave them.
    #[error("has {found} digit(s), but the lock has {wheels} wheels; were leading zeros lost?")]
    LostZeros { found: usize, wheels: usize },
    /// It lacks the hyphens that a radix over 36 needs.
    #[error("must be {wheels} numbers joined by hyphens, since a radix is over 36")]
    NeedsHyphens { wheels: usize },
    /// It has a character that is not one of the lock's symbols.
    #[error("has {symbol:?} at wheel {wheel}, which is not a symbol of this lock")]
    UnknownSymbol { wheel: usize, symbol: char },
    /// It has a part between hyphens that is not a decimal number.
    #[error("has {part:?} at wheel {wheel}, which is not a decimal number")]
    NotANumber { wheel: usize, part: String },
    /// It has a position that the wheel lacks.
    #[error("has {part} at wheel {wheel}, which is past that wheel's radix of {radix}")]
    PastRadix { wheel: usize, part: String, radix: u32 },
}

/// Shortens a user's text for a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
