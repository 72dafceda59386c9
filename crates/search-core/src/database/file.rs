//! Tables in files. A file is replaced whole or not at all, and only if it is one of our tables.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::error::TableError;
use super::format::{MAGIC, is_ours};
use crate::hardware::map_file;
use crate::table::cells::Bytes;

/// Links are followed this many deep, as operating systems do.
const MAX_LINKS: usize = 40;

/// Says which file an error concerns.
pub fn naming<T>(path: &Path, result: Result<T, TableError>) -> Result<T, TableError> {
    result.map_err(|cause| TableError::File { path: path.to_owned(), cause: Box::new(cause) })
}

fn open(path: &Path) -> Result<File, TableError> {
    // Opening a pipe could wait for ever.
    if fs::metadata(path)?.is_file() { Ok(File::open(path)?) } else { Err(TableError::Foreign) }
}

pub fn map(path: &Path) -> Result<Bytes, TableError> {
    Ok(Bytes::Mapped(map_file(&open(path)?)?))
}

pub fn is_missing(error: &TableError) -> bool {
    matches!(error, TableError::Io(error) if error.kind() == ErrorKind::NotFound)
}

/// Fails unless there is no file at `path`, or it is a table or the beginning of one.
fn check_replaceable(path: &Path) -> Result<(), TableError> {
    let mut start = Vec::new();
    match open(path) {
        Ok(file) => file.take(MAGIC.len() as u64).read_to_end(&mut start).map(drop)?,
        Err(error) if is_missing(&error) => {}
        Err(error) => return Err(error),
    }
    if is_ours(&start) { Ok(()) } else { Err(TableError::Foreign) }
}

/// A file that will take the place of another. It is removed if it is dropped before then.
pub struct PartFile {
    file: tempfile::NamedTempFile,
    destination: PathBuf,
}

impl PartFile {
    /// Creates the part file beside the file that `path` leads to, and any folders on the way.
    pub fn new(path: &Path) -> Result<Self, TableError> {
        check_replaceable(path)?;
        let mut destination = std::path::absolute(path)?;
        for _ in 0..MAX_LINKS {
            let Ok(target) = fs::read_link(&destination) else { break };
            destination = destination.with_file_name("").join(target);
        }
        let folder = destination.parent().ok_or(TableError::Foreign)?;
        fs::create_dir_all(folder)?;
        // Made with `create_new`, the file gets ordinary permissions rather than a temporary's.
        let file = tempfile::Builder::new()
            .prefix(".table")
            .suffix(".part")
            .make_in(folder, |path| File::create_new(path))?;
        Ok(Self { file, destination })
    }

    /// Has `write` fill the part file, and puts it in place.
    pub fn commit(
        mut self,
        write: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> Result<(), TableError> {
        write(self.file.as_file_mut())?;
        self.file.as_file().sync_all()?;
        check_replaceable(&self.destination)?;
        self.file.persist(&self.destination).map_err(|failure| failure.error)?;
        Ok(())
    }
}
