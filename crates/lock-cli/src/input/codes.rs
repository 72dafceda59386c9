//! Lists of deadends, kept as text until the wheels are known.

use std::io::Cursor;
use std::path::Path;

use itertools::Itertools;
use lock_puzzle::{Code, Wheels};

use super::Place;
use super::lexer::{Lexer, MAX_RECORD, Token};
use super::line::has_digit;
use super::sheet::Sheet;
use crate::failure::{Failure, quoted};

/// Texts end to end, so that millions cost two allocations.
pub struct Codes {
    text: String,
    /// Where each text ends, and its line less `origin`'s.
    items: Vec<(u32, u32)>,
    origin: Place,
    pub(super) comment: Option<u64>,
    may_have_heading: bool,
}

/// Whether `text` is what people write above a column of deadends.
pub fn is_heading_word(text: &str) -> bool {
    const WORDS: [&str; 8] =
        ["deadend", "dead", "code", "deadendcode", "combination", "value", "blocked", "lock"];
    if text.starts_with(|first: char| first.is_ascii_digit()) {
        return false;
    }
    let word = text.to_lowercase().replace([' ', '_', '-'], "");
    WORDS.contains(&word.trim_suffix('s'))
}

impl Codes {
    pub(super) fn new(origin: Place) -> Self {
        Self {
            text: String::new(),
            items: Vec::new(),
            origin,
            comment: None,
            may_have_heading: false,
        }
    }

    /// Adds a text. A list is at most 1 GiB, so its offsets fit.
    #[inline]
    pub(super) fn push(&mut self, text: &str, line: u64) -> Result<(), Failure> {
        if self.text.len() as u64 > MAX_RECORD {
            return Err(Failure::at(self.origin.on_line(line), "a list may hold at most 1 GiB"));
        }
        self.text.try_reserve(text.len().max(64))?;
        self.items.try_reserve(8)?;
        self.text.push_str(text.trim());
        self.items.push((self.text.len() as u32, (line - self.origin.line) as u32));
        Ok(())
    }

    /// Adds the texts of a later list.
    pub(super) fn append(&mut self, other: Self) -> Result<(), Failure> {
        if self.items.is_empty() {
            *self = other;
            return Ok(());
        }
        other
            .items()
            .try_for_each(|(text, line)| self.push(text, other.origin.line + u64::from(line)))
    }

    /// Brackets and quotes are read as such, unless they are in the `alphabet`.
    pub fn from_option(list: &str, alphabet: &str) -> Result<Self, Failure> {
        if list
            .trim_start()
            .starts_with(|first| "[{(\"'“‘".contains(first) && !alphabet.contains(first))
        {
            let codes = Self::read(Lexer::new("--deadends", Cursor::new(list.to_owned())))?;
            return Ok(Self { may_have_heading: false, ..codes });
        }
        let mut codes = Self::new(Place::whole("--deadends"));
        let mut texts = list
            .split(|c: char| c == ',' || c == ';' || c.is_whitespace())
            .filter(|text| !text.is_empty());
        texts.try_for_each(|text| codes.push(text, 0)).map(|()| codes)
    }

    pub fn from_file(path: &Path) -> Result<Self, Failure> {
        let mut lexer = Lexer::open(path)?;
        while lexer.read_ahead()? {}
        match Sheet::find(lexer.ahead()) {
            Some(sheet) => sheet.read(lexer.place(), lexer.into_rest()),
            None => Self::read(lexer),
        }
    }

    pub(super) fn read(mut lexer: Lexer) -> Result<Self, Failure> {
        let (mut codes, mut depth) = (Self::new(lexer.place()), 0u64);
        loop {
            match lexer.next()? {
                // A spreadsheet's empty cell.
                Token::Quoted if lexer.text.trim().is_empty() => {}
                Token::Quoted | Token::Word => codes.push(&lexer.text, lexer.line)?,
                Token::Comma | Token::Assign => {}
                Token::Open(_) => depth += 1,
                Token::Close(_) => {
                    depth = depth.checked_sub(1).ok_or_else(|| lexer.expected("a code"))?
                }
                Token::End if depth > 0 => return Err(lexer.expected("the end of the list")),
                Token::End if lexer.line == 0 && lexer.comment.is_none() => {
                    return Err(
                        lexer.error("the file is empty; for no deadends, leave it out or write []")
                    );
                }
                Token::End => {
                    return Ok(Self { comment: lexer.comment, may_have_heading: true, ..codes });
                }
            }
        }
    }

    fn items(&self) -> impl Iterator<Item = (&str, u32)> {
        let mut start = 0;
        self.items.iter().map(move |&(end, line)| {
            (&self.text[std::mem::replace(&mut start, end as usize)..end as usize], line)
        })
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.items().map(|item| item.0)
    }

    /// The first text that `is_wanted` takes, and its place.
    pub fn find(&self, is_wanted: impl Fn(&str) -> bool) -> Option<(&str, Place)> {
        self.items().find(|item| is_wanted(item.0)).map(|(text, line)| (text, self.place(line)))
    }

    pub fn first_comment(&self) -> Option<Place> {
        self.comment.map(|line| self.origin.on_line(line))
    }

    fn place(&self, line: u32) -> Place {
        self.origin.on_line(self.origin.line + u64::from(line))
    }

    /// The codes, without a file's heading.
    pub fn parse(
        &self,
        wheels: &Wheels,
        has_alphabet: bool,
    ) -> impl Iterator<Item = Result<Code, Failure>> {
        let (heading, doubt) = match self.heading_len(wheels, has_alphabet) {
            Ok(len) => (len, None),
            Err(doubt) => (0, Some(Err(doubt))),
        };
        let codes = self.items().skip(heading).map(move |(text, line)| {
            wheels.parse(text).map_err(|error| {
                let is_wordy = self.may_have_heading && text.contains(char::is_alphabetic);
                let hint =
                    if is_wordy { " (if it is a title or a note, put # before it)" } else { "" };
                Failure::at(self.place(line), format!("the deadend {error}{hint}"))
            })
        });
        doubt.into_iter().chain(codes)
    }

    /// How many of the first texts are a title or a column's header. Nothing that could be a
    /// mistyped code counts as one.
    fn heading_len(&self, wheels: &Wheels, has_alphabet: bool) -> Result<usize, Failure> {
        if !self.may_have_heading {
            return Ok(0);
        }
        let uses_letters = has_alphabet
            || wheels
                .symbol(wheels.radices().iter().max().map_or(0, |radix| radix - 1))
                .contains(char::is_alphabetic);
        let mut len = 0;
        for (line, items) in &self.items().chunk_by(|item| item.1) {
            let texts = items.map(|item| item.0).take(50).collect_vec();
            let is_code = |text: &&str| wheels.parse(text).is_ok();
            if let [text] = texts[..]
                && is_code(&text)
                && is_heading_word(text)
            {
                let cause = "may be a header or a code; if it is a header start it with #, else move it down";
                return Err(Failure::at(self.place(line), format!("{} {cause}", quoted(text))));
            }
            let is_prose = |text: &&str| {
                is_heading_word(text)
                    || text.contains(' ')
                    || text.chars().count().abs_diff(wheels.radices().len()) > 2
            };
            let is_code_sized = texts.iter().all(|text| {
                text.chars().count() == wheels.radices().len() && !is_heading_word(text)
            });
            let looks_like_words =
                if uses_letters { texts.iter().any(is_prose) } else { !is_code_sized };
            if texts.len() == 50
                || texts.iter().any(|text| is_code(text) || has_digit(text))
                || !looks_like_words
            {
                // A label may share its line with the codes: `deadends = [...]`.
                return Ok(len + usize::from(is_heading_word(texts[0]) && !is_code(&texts[0])));
            }
            len += texts.len();
        }
        // With no code at all, more than a header means that the file is not what we think.
        Ok(if self.texts().all(is_heading_word) { len } else { 0 })
    }
}
