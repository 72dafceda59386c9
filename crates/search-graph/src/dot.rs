//! DOT text. Every piece of a user's text passes through [`escape`] and nothing else.

use std::fmt::NumBuffer;
use std::io::{self, Write};

use crate::Colour;

/// Graphviz 2.43 rejects a token over 16 KB.
const CHUNK: usize = 4000;

/// Where a text stands, which decides what Graphviz would make of it.
#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    /// A node's id or an attribute for other programs, which read it back as it stands.
    Data,
    Label,
    Tooltip,
    /// Inside an HTML-like label, where there are no quotes.
    Html,
}

/// Appends `text` so that Graphviz shows just that text. Control characters, which XML cannot
/// hold, become their Unicode pictures.
pub fn escape(out: &mut Vec<u8>, text: &str, context: Context) {
    // Between quotes DOT keeps backslashes as they are, but an odd number of them cannot come before
    // a quote. Angle brackets can hold that, unless there are more of those. Then they are doubled.
    let has_odd_run = |part: &str| (part.len() - part.trim_end_matches('\\').len()) % 2 == 1;
    let keeps_backslashes =
        context == Context::Data && !(text.contains('\\') && text.split('"').any(has_odd_run));
    if context == Context::Data
        && !keeps_backslashes
        && text.len() <= CHUNK
        && !text.contains(|c: char| c.is_control() || "<>;\u{fffe}\u{ffff}".contains(c))
    {
        return out.extend([b"<", text.as_bytes(), b">"].concat());
    }
    let quote: &[u8] = if context == Context::Html { b"" } else { b"\"" };
    out.extend_from_slice(quote);
    // Data keeps its ampersands, unless they could be taken for entities.
    let has_entities = context != Context::Data || text.contains(';');
    let (mut chunk_start, mut buffer) = (out.len(), [0; 4]);
    for character in text.chars() {
        if out.len() - chunk_start > CHUNK && !(keeps_backslashes && out.ends_with(b"\\")) {
            out.extend_from_slice(if context == Context::Html { b"<!-- -->" } else { b"\" + \"" });
            chunk_start = out.len();
        }
        if character.is_ascii_alphanumeric() {
            out.push(character as u8);
            continue;
        }
        let written: &str = match (character, context) {
            ('&', _) if has_entities => "&amp;",
            ('<', Context::Html) => "&lt;",
            ('>', Context::Html) => "&gt;",
            (']', Context::Html) => "&#93;",
            ('\n', Context::Html) => "<br/>",
            ('"', Context::Html) => "&quot;",
            ('"', _) => "\\\"",
            // A tooltip's escapes are expanded twice.
            ('\\', Context::Tooltip) => r"\\\\",
            ('\\', _) if keeps_backslashes => "\\",
            ('\\', _) => r"\\",
            ('\n', Context::Label | Context::Tooltip) => r"\n",
            ('\0'..' ', _) => {
                char::from_u32(0x2400 + character as u32).unwrap_or('?').encode_utf8(&mut buffer)
            }
            ('\u{7f}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}', _) => "\u{fffd}",
            _ => character.encode_utf8(&mut buffer),
        };
        out.extend_from_slice(written.as_bytes());
    }
    out.extend_from_slice(quote);
}

/// Writes statements, through a buffer.
pub struct Dot<W> {
    out: W,
    pub text: Vec<u8>,
    has_attributes: bool,
}

impl<W: Write> Dot<W> {
    pub fn new(out: W) -> Self {
        Self { out, text: Vec::new(), has_attributes: false }
    }

    /// Appends the crate's own syntax, or text that is already escaped.
    #[inline]
    pub fn raw(&mut self, text: impl AsRef<[u8]>) -> &mut Self {
        self.text.extend_from_slice(text.as_ref());
        self
    }

    /// Appends attributes in the crate's own syntax to the current statement.
    #[inline]
    pub fn attributes(&mut self, text: &str) -> &mut Self {
        let opening = if std::mem::replace(&mut self.has_attributes, true) { "," } else { " [" };
        self.raw(opening).raw(text)
    }

    pub fn text(&mut self, assignment: &str, text: &str, context: Context) -> &mut Self {
        escape(&mut self.attributes(assignment).text, text, context);
        self
    }

    pub fn colour(&mut self, assignment: &str, colour: Colour) -> &mut Self {
        self.attributes(assignment).raw("\"#").raw(colour.hex().as_flattened()).raw("\"")
    }

    /// Appends `x,y` in whole points. Graphviz's y axis points up.
    pub fn point(&mut self, (x, y): (f64, f64)) -> &mut Self {
        let (x, y, digits) = (x.round() as i64, -y.round() as i64, &mut NumBuffer::new());
        self.raw(x.format_into(digits)).raw(",").raw(y.format_into(digits))
    }

    #[inline]
    pub fn end(&mut self) -> io::Result<()> {
        let closing = if std::mem::take(&mut self.has_attributes) { "]\n" } else { "\n" };
        if self.raw(closing).text.len() >= 1 << 16 {
            self.out.write_all(&self.text)?;
            self.text.clear();
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.out.write_all(&self.text)?;
        self.out.flush()
    }
}
