//! Where the DOT goes. A file is replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use search_core::Reason;

use crate::args;
use crate::failure::{Failure, Proved};
use crate::supervisor::Supervisor;

pub enum Destination {
    Stdout,
    /// A device or a pipe, which cannot be replaced.
    Stream(PathBuf),
    File(PathBuf),
}

impl Destination {
    pub fn choose(args: &args::Export) -> Result<Self, Failure> {
        let Some(path) = args.output.as_ref().filter(|path| path.as_os_str() != "-") else {
            return Ok(Self::Stdout);
        };
        let Ok(metadata) = fs::metadata(path) else { return Ok(Self::File(path.clone())) };
        if !metadata.is_file() {
            return Ok(Self::Stream(path.clone()));
        }
        let is_output = |input: &PathBuf| {
            let input = match input.as_os_str() == "-" {
                true => Handle::stdin().ok(),
                // Opening a pipe here would steal its data.
                false => input.is_file().then(|| Handle::from_path(input).ok()).flatten(),
            };
            input.is_some() && input == Handle::from_path(path).ok()
        };
        if args.common.puzzle.iter().chain(&args.common.deadends_file).any(is_output) {
            return Err(Failure::at(path.display(), "-o would overwrite the input"));
        }
        // Replace what a link points to, not the link.
        fs::canonicalize(path).map(Self::File).map_err(|error| Failure::at(path.display(), error))
    }

    pub fn write(
        &self,
        supervisor: &Supervisor,
        dot: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let (result, name) = match self {
            Self::Stdout => (dot(&mut io::stdout()), Path::new("standard output")),
            Self::Stream(path) => (File::create(path).and_then(|mut file| dot(&mut file)), &**path),
            Self::File(path) => (replace(path, supervisor, dot), &**path),
        };
        result.or_else(|error| match error.kind() {
            ErrorKind::BrokenPipe => Ok(()),
            ErrorKind::OutOfMemory => Err(Failure::Stopped(Reason::Memory, Proved::Nothing)),
            _ => Err(Failure::at(name.display(), error)),
        })
    }
}

fn replace(
    path: &Path,
    supervisor: &Supervisor,
    dot: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Made with `create_new`, the file gets ordinary permissions rather than a temporary's.
    let mut draft = tempfile::Builder::new()
        .prefix(".openlock")
        .make_in(folder, |path| File::create_new(path))?;
    supervisor.set_litter(Some(draft.path().to_owned()));
    if let Ok(old) = fs::metadata(path) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    dot(draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    // The watchdog must not report a stop once the file is in place.
    supervisor.report(|_| draft.persist(path).map(drop).map_err(|failure| failure.error))
}
