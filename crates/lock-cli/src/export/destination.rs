//! Where the picture goes. A file is replaced only once its new contents are complete.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use search_core::Reason;

use super::graphviz;
use crate::args;
use crate::failure::{Failure, Proved};
use crate::supervisor::Supervisor;

/// Links are followed this many deep, as operating systems do.
const MAX_LINKS: usize = 40;

pub struct Destination {
    sink: Sink,
    /// What Graphviz is to make of the DOT, if anything.
    format: Option<&'static str>,
}

enum Sink {
    Stdout,
    /// A device, a pipe or a file that the shell has opened. None of these is ours to replace.
    Stream(PathBuf),
    File(PathBuf),
}

impl Destination {
    pub fn choose(args: &args::Export) -> Result<Self, Failure> {
        let Some(path) = args.output.as_ref().filter(|path| path.as_os_str() != "-") else {
            return Ok(Self { sink: Sink::Stdout, format: None });
        };
        // Opening a pipe here would steal its data.
        let handle =
            |path: &PathBuf| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
        let output = handle(path);
        let is_output = |input: &PathBuf| {
            let input = if input.as_os_str() == "-" { Handle::stdin().ok() } else { handle(input) };
            output.is_some() && output == input
        };
        if args.common.puzzle.iter().chain(&args.common.deadends_file).any(is_output) {
            return Err(Failure::at(path.display(), "-o would overwrite the input"));
        }
        let sink = if output.is_some() && output == Handle::stdout().ok() {
            Sink::Stdout
        } else {
            follow_links(path)
        };
        Ok(Self { sink, format: graphviz::format_for(path)? })
    }

    pub fn write(
        &self,
        supervisor: &Supervisor,
        dot: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let picture = |out: &mut dyn Write| match self.format {
            Some(format) => graphviz::draw(dot, format, out, supervisor),
            None => dot(out),
        };
        let (result, name) = match &self.sink {
            Sink::Stdout => (picture(&mut io::stdout()), Path::new("standard output")),
            Sink::Stream(path) => (
                File::options().append(true).open(path).and_then(|mut file| picture(&mut file)),
                &**path,
            ),
            Sink::File(path) => (replace(path, supervisor, picture), &**path),
        };
        result.or_else(|error| match error.kind() {
            ErrorKind::BrokenPipe => Ok(()),
            ErrorKind::OutOfMemory => Err(Failure::Stopped(Reason::Memory, Proved::Nothing)),
            _ => Err(Failure::at(name.display(), error)),
        })
    }
}

/// What a link leads to is written, even if it does not exist yet, and the link stays.
fn follow_links(path: &Path) -> Sink {
    let mut end = path.to_owned();
    for _ in 0..MAX_LINKS {
        let folder = folder_of(&end).canonicalize().unwrap_or_default();
        if folder.starts_with("/proc")
            || folder == Path::new("/dev/fd")
            || end.exists() && !end.is_file()
        {
            break;
        }
        match fs::read_link(&end) {
            Ok(target) => end = folder_of(&end).join(target),
            Err(_) => return Sink::File(end),
        }
    }
    Sink::Stream(path.to_owned())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn replace(
    path: &Path,
    supervisor: &Supervisor,
    picture: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    // Made with `create_new`, the file gets ordinary permissions rather than a temporary's.
    let create = || {
        tempfile::Builder::new()
            .prefix(".openlock")
            .make_in(folder_of(path), |path| File::create_new(path))
    };
    let mut part_file = supervisor.guard_part_file(create)?;
    let can_rename = fs::metadata(path).map_or(true, |old| take_after(part_file.as_file(), &old));
    picture(part_file.as_file_mut())?;
    part_file.as_file().sync_all()?;
    // The watchdog must not end the process half way, nor report a stop once the file is in place.
    supervisor.report(|_| match can_rename {
        true => part_file.persist(path).map(drop).map_err(|failure| failure.error),
        false => overwrite(path, &mut File::open(part_file.path())?),
    })
}

/// Gives `part_file` the old file's owner and permissions. False if it cannot stand in for that file,
/// which may also have other names.
fn take_after(part_file: &File, old: &fs::Metadata) -> bool {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        if old.nlink() > 1 || fchown(part_file, Some(old.uid()), Some(old.gid())).is_err() {
            // The part file stays ours, so it must not show more than the old file did.
            let _ = part_file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600));
            return false;
        }
    }
    part_file.set_permissions(old.permissions()).is_ok()
}

/// Copies `part_file` into the existing file. What lies past that file's end goes first, so a full
/// disk is met while the old contents can still be kept.
fn overwrite(path: &Path, part_file: &mut File) -> io::Result<()> {
    let mut file = File::options().write(true).open(path)?;
    let old_len = file.seek(SeekFrom::End(0))?;
    part_file.seek(SeekFrom::Start(old_len))?;
    io::copy(part_file, &mut file).inspect_err(|_| drop(file.set_len(old_len)))?;
    file.rewind()?;
    part_file.rewind()?;
    io::copy(&mut part_file.take(old_len), &mut file)?;
    file.set_len(part_file.metadata()?.len())?;
    file.sync_all()
}
