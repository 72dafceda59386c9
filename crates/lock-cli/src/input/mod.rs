//! Reading puzzles and deadends as people save, type and paste them.
//!
//! JSON is read by the same forgiving grammar as the pasted forms, so that every code keeps its
//! line number and a bad record spoils only itself.

mod codes;
mod draft;
mod lexer;
mod line;
mod pasted;
mod reader;
mod sheet;
pub mod terminal;

use std::fmt;
use std::sync::Arc;

pub use codes::{Codes, is_heading_word};
pub use draft::{Draft, Field};
pub use reader::Reader;

/// A file or an option, and a line in it.
#[derive(Clone)]
pub struct Place {
    origin: Arc<str>,
    /// Zero if there are no lines.
    line: u64,
}

impl Place {
    fn whole(origin: &str) -> Self {
        Self { origin: origin.into(), line: 0 }
    }

    fn on_line(&self, line: u64) -> Self {
        Self { origin: self.origin.clone(), line }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => f.write_str(&self.origin),
            line => write!(f, "{}, line {line}", self.origin),
        }
    }
}
