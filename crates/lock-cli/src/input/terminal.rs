//! Standard input, which may be a person.

use std::io::{self, IsTerminal, Read, Write};
use std::sync::OnceLock;

static TYPED: OnceLock<Vec<u8>> = OnceLock::new();

/// If a person is typing, prompts and waits for all of it, before any clock or spinner starts. A
/// terminal reports its end only once, so it must not be read again.
pub fn wait_for_typing() -> io::Result<()> {
    if io::stdin().is_terminal() {
        let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
        let _ = writeln!(
            io::stderr(),
            "Type or paste the input, then press {end} on a line of its own."
        );
        let mut typed = Vec::new();
        io::stdin().read_to_end(&mut typed)?;
        TYPED.get_or_init(|| typed);
    }
    Ok(())
}

pub fn stdin() -> Box<dyn Read> {
    match TYPED.get() {
        Some(typed) => Box::new(&typed[..]),
        None => Box::new(io::stdin()),
    }
}
