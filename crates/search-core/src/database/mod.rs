//! Tables that guide a search: pattern databases, tables of two bits a state, and saved tables.

pub(crate) mod builder;
pub(crate) mod error;
#[cfg(feature = "files")]
mod file;
mod format;
pub(crate) mod heuristic;
mod identity;
pub(crate) mod pattern;
pub(crate) mod residues;
