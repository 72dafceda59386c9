//! One line of pasted text, cut into items, and which of those could be data.

use super::lexer::{Lexer, Token};
use super::{Codes, Place};
use crate::failure::{Failure, quoted};

pub enum Item {
    Word(String),
    Quoted(String),
    /// What a pair of brackets holds, and whether that could be data. It may run over several lines.
    Group(Codes, bool),
    Assign,
}

/// A word without the punctuation around it.
pub fn bare(word: &str) -> &str {
    word.trim_matches(|c: char| !c.is_alphanumeric())
}

/// Whether a word could be a code or a number on any lock.
pub fn has_digit(word: &str) -> bool {
    word.contains(char::is_numeric)
}

impl Item {
    pub fn is_data(&self) -> bool {
        match self {
            Self::Word(word) => has_digit(word),
            Self::Quoted(_) => true,
            Self::Group(_, is_data) => *is_data,
            Self::Assign => false,
        }
    }

    pub fn word(&self) -> Option<&str> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }

    pub fn texts(&self) -> Box<dyn Iterator<Item = &str> + '_> {
        match self {
            Self::Word(text) | Self::Quoted(text) => Box::new(std::iter::once(&text[..])),
            Self::Group(codes, _) => Box::new(codes.texts()),
            Self::Assign => Box::new(std::iter::empty()),
        }
    }

    /// The error for data that nothing claims.
    pub fn unclaimed(&self, place: &Place) -> Failure {
        let text = quoted(self.texts().next().unwrap_or("[]"));
        Failure::at(
            place,
            format!(
                "{text} could be data, but no known label claims it; write it as deadends = […], target, start, wheels, radix or alphabet, or put # before a title"
            ),
        )
    }
}

/// The items of the next line that has any, and its place.
pub fn read(lexer: &mut Lexer) -> Result<Option<(Vec<Item>, Place)>, Failure> {
    let (mut items, mut place) = (Vec::new(), lexer.place());
    loop {
        let token = lexer.next()?;
        if token == Token::End || lexer.starts_line && !items.is_empty() {
            lexer.unread();
            return Ok(Some((items, place)).filter(|line| !line.0.is_empty()));
        }
        if items.is_empty() {
            place = lexer.place();
        }
        match token {
            // Markdown's emphasis, and the marks of a block comment.
            Token::Word if lexer.text.trim_matches(['*', '`', '/', '|']).is_empty() => {}
            Token::Word => items.push(Item::Word(lexer.text.clone())),
            Token::Quoted => items.push(Item::Quoted(lexer.text.clone())),
            Token::Assign => items.push(Item::Assign),
            Token::Open(_) => items.push(read_group(lexer)?),
            _ => {}
        }
    }
}

fn read_group(lexer: &mut Lexer) -> Result<Item, Failure> {
    let (opened, mut depth, mut is_data) = (lexer.place(), 1, false);
    let mut codes = Codes::new(opened.clone());
    while depth > 0 {
        match lexer.next()? {
            Token::Open(_) => depth += 1,
            Token::Close(_) => depth -= 1,
            Token::End => {
                return Err(Failure::at(
                    opened,
                    "the list that opens here is cut off: it has no closing bracket",
                ));
            }
            token @ (Token::Word | Token::Quoted) => {
                is_data |= token == Token::Quoted || has_digit(&lexer.text);
                codes.push(&lexer.text, lexer.line)?;
            }
            Token::Comma | Token::Assign => {}
        }
    }
    Ok(Item::Group(codes, is_data))
}
