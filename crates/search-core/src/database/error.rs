//! Why a table could not be built, loaded or saved.

use std::io;
use std::path::PathBuf;

use crate::budget::reason::Reason;

/// Why there is no table.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// Building it was stopped.
    #[error("building the table was stopped: {0}")]
    Stopped(Reason),
    /// The bytes do not begin as a table does.
    #[error("this is not a search-core table")]
    Foreign,
    /// The table is in a later version of the format.
    #[error("the table is in version {0} of the format, but this program reads only version 1")]
    Version(u32),
    /// The table is cut short, or its contents have changed.
    #[error("the table is damaged: {0}")]
    Damaged(&'static str),
    /// The table is sound, but is not the one that was asked for. This says what differs.
    #[error("the table is stale: it was built with {0}")]
    Stale(&'static str),
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Any of the others, and the file that it concerns.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: Box<TableError>,
    },
}
