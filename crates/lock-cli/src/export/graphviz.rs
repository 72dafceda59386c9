//! Running Graphviz, for `-o lock.svg` and the like.

use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::failure::Failure;
use crate::supervisor::Supervisor;

const FORMATS: [&str; 3] = ["svg", "png", "pdf"];

/// The format that a file's name asks for. A missing Graphviz is noticed now, before any work.
pub fn format_for(path: &Path) -> Result<Option<&'static str>, Failure> {
    let is_named = |format: &&str| {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(format))
    };
    let Some(format) = FORMATS.into_iter().find(is_named) else { return Ok(None) };
    match Command::new("dot").arg("-V").stdin(Stdio::null()).output() {
        Err(error) if error.kind() == ErrorKind::NotFound => Err(Failure::at(
            path.display(),
            "this format needs Graphviz, but `dot` is not installed; install it with `apt install graphviz`, \
             `brew install graphviz` or `winget install graphviz`, or write a .dot file",
        )),
        result => result.map(|_| Some(format)).map_err(|error| Failure::at("dot", error)),
    }
}

/// Has Graphviz draw what `dot` writes, within the run's limits, and copies the picture to `out`.
pub fn draw(
    dot: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    format: &str,
    out: &mut dyn Write,
    supervisor: &Supervisor,
) -> io::Result<()> {
    // Files without names cannot be left behind, and unlike pipes cannot fill up.
    let (mut source, mut picture, mut complaints) =
        (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
    dot(&mut source)?;
    source.rewind()?;
    let mut command = Command::new("dot");
    command
        .arg(format!("-T{format}"))
        .stdin(source)
        .stdout(picture.try_clone()?)
        .stderr(complaints.try_clone()?);
    let status = supervisor.run_child(&mut command)?;
    if !status.success() {
        let mut text = Vec::new();
        complaints.rewind()?;
        complaints.take(300).read_to_end(&mut text)?;
        return Err(io::Error::other(format!(
            "Graphviz failed ({status}): {}",
            String::from_utf8_lossy(&text).trim()
        )));
    }
    picture.rewind()?;
    io::copy(&mut picture, out).and_then(|_| out.flush())
}
