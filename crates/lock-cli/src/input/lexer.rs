//! Tokens, read from a stream in constant memory.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{Place, terminal};
use crate::failure::{Failure, quoted};

/// The most text in one puzzle or deadends file. A batch may be any length.
pub const MAX_RECORD: u64 = 1 << 30;
const MAX_TOKEN: usize = 1 << 20;
const BUFFER: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    /// `{` or `[`; a round bracket counts as square.
    Open(char),
    Close(char),
    /// A comma or a semicolon.
    Comma,
    /// `:` or `=`.
    Assign,
    /// A quoted text. It is in [`Lexer::text`], as a word's is.
    Quoted,
    Word,
    End,
}

pub struct Lexer {
    source: Box<dyn Read>,
    buffer: Vec<u8>,
    cursor: usize,
    is_spent: bool,
    record_bytes: u64,
    origin: Place,
    cursor_line: u64,
    follows_return: bool,

    token: Token,
    is_unread: bool,
    pub text: String,
    /// The last token's line, and whether it is the first token there.
    pub line: u64,
    pub starts_line: bool,
    /// The line of the record's first comment.
    pub comment: Option<u64>,
    /// In JSON a curly quote inside straight ones is text. In pasted text it closes them.
    pub is_json: bool,
    /// Whether comment marks are passed over, and what follows them is read.
    pub reads_comments: bool,
    /// The line of the token before the last.
    pub previous_line: u64,
}

fn punctuation(character: char) -> Option<Token> {
    Some(match character {
        '{' => Token::Open('{'),
        '}' => Token::Close('}'),
        '[' | '(' => Token::Open('['),
        ']' | ')' => Token::Close(']'),
        ',' | ';' | '，' | '；' | '、' => Token::Comma,
        ':' | '=' | '：' => Token::Assign,
        _ => return None,
    })
}

/// A Markdown fence is passed over as a comment is.
fn is_comment(text: &[u8]) -> bool {
    matches!(text, [b'#', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..])
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}')
}

/// The straight quote that `character` is a form of.
fn quote(character: char) -> Option<char> {
    match character {
        '"' | '“' | '”' | '„' => Some('"'),
        '\'' | '‘' | '’' => Some('\''),
        _ => None,
    }
}

impl Lexer {
    /// Reads a file, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Self, Failure> {
        if path.as_os_str() == "-" {
            return Ok(Self::new("standard input", terminal::stdin()));
        }
        let name = path.display().to_string();
        Ok(Self::new(&name, File::open(path).map_err(|error| Failure::at(&name, error))?))
    }

    pub fn new(name: &str, bytes: impl Read + 'static) -> Self {
        let source = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding_rs::UTF_8))
            .bom_override(true)
            .build(bytes);
        Self {
            source: Box::new(source),
            buffer: Vec::new(),
            cursor: 0,
            is_spent: false,
            record_bytes: 0,
            origin: Place::whole(name),
            cursor_line: 1,
            follows_return: false,
            token: Token::End,
            is_unread: false,
            text: String::new(),
            line: 0,
            starts_line: true,
            comment: None,
            is_json: false,
            reads_comments: false,
            previous_line: 0,
        }
    }

    pub fn place(&self) -> Place {
        self.origin.on_line(self.line)
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> Failure {
        Failure::at(self.place(), cause)
    }

    /// An error for a last token that is not what belongs there.
    pub fn expected(&self, wanted: &str) -> Failure {
        self.error(match self.token {
            Token::End => format!("the text is cut off where {wanted} should follow"),
            Token::Open(bracket) | Token::Close(bracket) => {
                format!("expected {wanted}, but found {bracket}")
            }
            Token::Comma => format!("expected {wanted}, but found a comma"),
            Token::Assign => format!("expected {wanted}, but found : or ="),
            Token::Quoted | Token::Word => {
                format!("expected {wanted}, but found {}", quoted(&self.text))
            }
        })
    }

    /// An error after which nothing more is read.
    pub fn fatal(&mut self, cause: impl std::fmt::Display) -> Failure {
        (self.is_spent, self.cursor, self.is_unread) = (true, self.buffer.len(), false);
        Failure::at(self.origin.on_line(self.cursor_line), cause)
    }

    pub fn begin_record(&mut self) {
        (self.record_bytes, self.comment) = (0, None);
    }

    /// What has been read but not yet lexed.
    pub fn ahead(&self) -> &[u8] {
        &self.buffer[self.cursor..]
    }

    /// The text that has not been lexed yet.
    pub fn into_rest(self) -> impl Read {
        io::Cursor::new(self.ahead().to_vec()).chain(self.source)
    }

    /// Reads more, unless the input has ended or a buffer's worth is already waiting.
    #[cold]
    pub fn read_ahead(&mut self) -> Result<bool, Failure> {
        if self.is_spent || self.ahead().len() >= BUFFER {
            return Ok(false);
        }
        if self.record_bytes > MAX_RECORD {
            return Err(self.fatal("one puzzle or deadends file may hold at most 1 GiB"));
        }
        self.buffer.drain(..std::mem::take(&mut self.cursor));
        let kept = self.buffer.len();
        self.buffer.resize(kept + BUFFER, 0);
        let result = self.source.read(&mut self.buffer[kept..]);
        self.buffer.truncate(kept + *result.as_ref().unwrap_or(&0));
        match result {
            Ok(count) => {
                (self.is_spent, self.record_bytes) = (count == 0, self.record_bytes + count as u64)
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(self.fatal(error)),
        }
        Ok(!self.is_spent)
    }

    #[inline(always)]
    fn peek(&mut self) -> Result<Option<char>, Failure> {
        match self.buffer.get(self.cursor) {
            Some(&byte @ 1..0x80) => Ok(Some(byte.into())),
            _ => self.peek_slowly(),
        }
    }

    #[cold]
    fn peek_slowly(&mut self) -> Result<Option<char>, Failure> {
        loop {
            let bytes = &self.ahead()[..self.ahead().len().min(4)];
            match bytes.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next()) {
                Some('\0') => {
                    return Err(self.fatal(
                        "a NUL byte: this is not text, or is UTF-16 without a byte order mark",
                    ));
                }
                None if self.read_ahead()? => {}
                character => return Ok(character),
            }
        }
    }

    /// Passes over `character`, which was just peeked, keeping it in `text`.
    #[inline(always)]
    fn keep(&mut self, character: char) -> Result<(), Failure> {
        if self.text.len() >= MAX_TOKEN {
            return Err(self.fatal(format!(
                "{} runs past the limit of 1 MiB for one value",
                quoted(&self.text)
            )));
        }
        self.text.push(character);
        self.cursor += character.len_utf8();
        Ok(())
    }

    /// Passes over the rest of the last token's line.
    pub fn skip_line(&mut self) -> Result<(), Failure> {
        while let Some(character) =
            self.peek()?.filter(|character| !matches!(character, '\n' | '\r'))
        {
            self.cursor += character.len_utf8();
        }
        Ok(())
    }

    /// The next character on this line that is not blank.
    pub fn next_on_line(&mut self) -> Result<Option<char>, Failure> {
        while let Some(character) =
            self.peek()?.filter(|character| !matches!(character, '\n' | '\r'))
        {
            if !is_blank(character) {
                return Ok(Some(character));
            }
            self.cursor += character.len_utf8();
        }
        Ok(None)
    }

    /// Makes `next` give the last token again.
    pub fn unread(&mut self) {
        self.is_unread = true;
    }

    pub fn last(&self) -> Token {
        self.token
    }

    #[inline]
    pub fn next(&mut self) -> Result<Token, Failure> {
        if std::mem::take(&mut self.is_unread) {
            return Ok(self.token);
        }
        let Some(first) = self.skip_blanks()? else {
            self.token = Token::End;
            return Ok(Token::End);
        };
        self.previous_line = std::mem::replace(&mut self.line, self.cursor_line);
        self.starts_line = self.previous_line != self.line;
        self.text.clear();
        if let Some(token) = punctuation(first) {
            self.cursor += first.len_utf8();
            self.token = token;
        } else if let Some(kind) = quote(first) {
            self.cursor += first.len_utf8();
            self.token = Token::Quoted;
            self.read_quoted(kind, self.is_json && first == '"')?;
        } else {
            self.token = Token::Word;
            let is_in_word = |&c: &char| {
                c.is_ascii_alphanumeric() || !(is_blank(c) || punctuation(c).is_some() || c == '#')
            };
            while let Some(character) = self.peek()?.filter(is_in_word) {
                self.keep(character)?;
            }
        }
        Ok(self.token)
    }

    #[inline]
    fn skip_blanks(&mut self) -> Result<Option<char>, Failure> {
        loop {
            let character = self.peek()?;
            let follows_return =
                std::mem::replace(&mut self.follows_return, character == Some('\r'));
            match character {
                Some('#' | '/') if self.reads_comments => self.cursor += 1,
                Some('#' | '/' | '`') if is_comment(self.ahead()) => {
                    self.comment.get_or_insert(self.cursor_line);
                    self.skip_line()?;
                }
                Some(blank) if is_blank(blank) => {
                    self.cursor_line +=
                        u64::from(blank == '\r' || blank == '\n' && !follows_return);
                    self.cursor += blank.len_utf8();
                }
                _ => return Ok(character),
            }
        }
    }

    #[inline]
    fn read_quoted(&mut self, kind: char, is_strict: bool) -> Result<(), Failure> {
        let (mut is_escaped, mut has_escapes) = (false, false);
        loop {
            let Some(character) =
                self.peek()?.filter(|character| !matches!(character, '\n' | '\r'))
            else {
                return Err(
                    self.error(format!("the quote around {} is never closed", quoted(&self.text)))
                );
            };
            if !is_escaped && (character == kind || !is_strict && quote(character) == Some(kind)) {
                self.cursor += character.len_utf8();
                break;
            }
            is_escaped = !is_escaped && character == '\\' && kind == '"';
            has_escapes |= is_escaped;
            self.keep(character)?;
        }
        if has_escapes {
            self.text = serde_json::from_str(&format!("\"{}\"", self.text)).map_err(|_| {
                self.error(format!(
                    "{} has a backslash that is not a JSON escape",
                    quoted(&self.text)
                ))
            })?;
        }
        Ok(())
    }
}
