//! Standard output, standard error and the exit status.

use std::io::{self, BufWriter, ErrorKind, Stdout, Write};

use console::style;
use indicatif::HumanCount;
use search_core::Reason;
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use crate::args::Format;
use crate::failure::{Failure, Proved};

/// The exit status. A batch exits with its highest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    Unreachable = 1,
    Error = 2,
    Stopped = 3,
    Mismatch = 4,
}

pub type Out = BufWriter<Stdout>;

pub struct Output {
    pub format: Format,
    pub is_batch: bool,
    out: Out,
    status: Status,
    is_closed: bool,
    is_finished: bool,
}

/// One line of JSON output.
#[derive(Serialize)]
struct Line<'a, T> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a RawValue>,
    status: &'a str,
    #[serde(flatten)]
    fields: T,
}

pub fn write_json(
    out: &mut Out,
    id: Option<&RawValue>,
    status: &str,
    fields: impl Serialize,
) -> io::Result<()> {
    serde_json::to_writer(&mut *out, &Line { id, status, fields })?;
    out.write_all(b"\n")
}

/// What goes before a text result, to say whose it is.
pub fn prefix(id: Option<&RawValue>) -> String {
    id.map_or_else(String::new, |id| format!("{}: ", printable(id.get().trim_matches('"'))))
}

/// A count with its noun: "1 move", "1,000 moves".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(count), if count == 1 { "" } else { "s" })
}

/// Keeps a user's text from steering the terminal.
fn printable(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() { c.escape_default().to_string() } else { c.into() })
        .collect()
}

pub fn complain(message: &str) {
    // If standard error is gone too, the exit status is all that is left to tell.
    let _ = writeln!(io::stderr(), "openlock: {}", printable(message));
}

impl Output {
    pub fn new(format: Format) -> Self {
        let out = BufWriter::with_capacity(1 << 16, io::stdout());
        Self {
            format,
            is_batch: false,
            out,
            status: Status::Done,
            is_closed: false,
            is_finished: false,
        }
    }

    pub fn result(&mut self, status: Status, write: impl FnOnce(&mut Out) -> io::Result<()>) {
        self.status = self.status.max(status);
        if self.is_closed {
            return;
        }
        if let Err(error) = write(&mut self.out) {
            self.is_closed = true;
            // A reader that has seen enough, such as `head`, is no fault.
            if error.kind() != ErrorKind::BrokenPipe {
                self.status = self.status.max(Status::Error);
                complain(&format!("standard output: {error}"));
            }
        }
    }

    /// Reports on standard error, and leaves a result in the puzzle's place where a reader of
    /// standard output counts on one.
    pub fn failure(&mut self, id: Option<&RawValue>, failure: &Failure) {
        let (status, word, message, fields) = match failure {
            Failure::Bad(message) => {
                (Status::Error, "error", message.clone(), json!({ "message": message }))
            }
            Failure::Stopped(reason, proved) => {
                let (message, fields) = explain_stop(*reason, *proved);
                (Status::Stopped, "stopped", message, fields)
            }
        };
        let (format, is_batch) = (self.format, self.is_batch);
        self.result(status, |out| {
            match format {
                Format::Json => write_json(out, id, word, fields)?,
                Format::Moves if is_batch => writeln!(out, "{word}")?,
                Format::Text if is_batch => writeln!(out, "{}{}", prefix(id), style(word).red())?,
                _ => {}
            }
            out.flush()
        });
        complain(&format!("{word}: {message}"));
    }

    pub fn flush(&mut self) {
        self.result(Status::Done, Write::flush);
    }

    /// Whether there is no use in going on.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    pub fn finish(&mut self) -> Status {
        self.flush();
        self.is_finished = true;
        self.status
    }
}

fn explain_stop(reason: Reason, proved: Proved) -> (String, Value) {
    let reason = match reason {
        Reason::Time => format!("{reason} (--timeout)"),
        Reason::Memory => format!("{reason} (--max-memory)"),
        Reason::Cancelled => "interrupted".to_owned(),
        _ => reason.to_string(),
    };
    let (known, details) = match proved {
        Proved::Nothing => ("the answer is unknown".to_owned(), vec![]),
        Proved::AtLeast(moves) => (
            format!(
                "the answer is unknown, but no solution has fewer than {}",
                counted(moves, "move")
            ),
            vec![("lower_bound", moves)],
        ),
        Proved::Moves(moves) => (
            format!(
                "the shortest solutions have {}, but counting them did not finish",
                counted(moves, "move")
            ),
            vec![("lower_bound", moves), ("upper_bound", moves)],
        ),
        Proved::Explored { states, depth } => (
            format!(
                "the total is unknown, but at least {} lie within {}",
                counted(states, "state"),
                counted(depth, "move")
            ),
            vec![("reached", states), ("depth", depth)],
        ),
    };
    let mut fields: Map<_, _> =
        details.into_iter().map(|(key, value)| (key.to_owned(), value.into())).collect();
    fields
        .extend([("moves".to_owned(), Value::Null), ("reason".to_owned(), reason.as_str().into())]);
    (format!("{reason}; {known}"), fields.into())
}
