//! A puzzle's fields as they were written, and the grammar of their values.

use serde_json::value::RawValue;

use super::lexer::{Lexer, Token};
use super::{Codes, Place};
use crate::failure::{Failure, quoted};

const MAX_NESTING: usize = 64;

pub struct Field {
    /// A list's items are joined by commas.
    pub text: String,
    pub is_list: bool,
    pub place: Place,
}

impl Field {
    pub fn option(name: &str, value: &Option<String>) -> Option<Self> {
        value.clone().map(|text| Self { text, is_list: false, place: Place::whole(name) })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Key {
    Deadends,
    Target,
    Start,
    Wheels,
    Radix,
    Alphabet,
    Id,
    Expected,
    /// Stands for a key that is not known, whose value must still be passed over.
    Unknown,
}

/// The names of each key, in the order of the variants.
const NAMES: [&[&str]; 9] = [
    &["deadends", "死亡数字"],
    &["target", "目标"],
    &["start", "initialstate"],
    &["wheels"],
    &["radix", "wheelsize"],
    &["alphabet"],
    &["id"],
    &["expected", "output", "return", "输出"],
    &[""],
];

impl Key {
    /// Case, spaces, hyphens and underscores do not matter.
    pub fn named(name: &str) -> Option<Self> {
        use Key::*;
        let letters = || {
            name.bytes().filter(|byte| !b" _-".contains(byte)).map(|byte| byte.to_ascii_lowercase())
        };
        let mut keys = [Deadends, Target, Start, Wheels, Radix, Alphabet, Id, Expected].into_iter();
        keys.find(|&key| NAMES[key as usize].iter().any(|known| letters().eq(known.bytes())))
    }

    pub fn name(self) -> &'static str {
        NAMES[self as usize][0]
    }

    pub fn unknown(name: &str, place: Place) -> Failure {
        let known = "deadends, target, start, wheels, radix, alphabet, id and expected";
        Failure::at(place, format!("unknown key {}; the keys are {known}", quoted(name)))
    }
}

pub struct Draft {
    pub place: Place,
    pub id: Option<Box<RawValue>>,
    pub deadends: Codes,
    pub target: Option<Field>,
    pub start: Option<Field>,
    pub wheels: Option<Field>,
    pub radix: Option<Field>,
    pub alphabet: Option<Field>,
    pub expected: Option<Field>,
    /// The words that were passed over in pasted text.
    pub plain_words: Codes,
    /// Whether only a second target began this puzzle, which is a mistake unless deadends follow.
    pub(super) needs_deadends: bool,
    /// The first thing that is wrong with it.
    pub fault: Option<Failure>,
    /// A bit for each key that has been given.
    given: u16,
}

impl Draft {
    pub(super) fn new(place: Place) -> Self {
        let (id, target, start, wheels, radix, alphabet, expected, needs_deadends, fault, given) =
            Default::default();
        let (deadends, plain_words) = (Codes::new(place.clone()), Codes::new(place.clone()));
        Self {
            place,
            id,
            deadends,
            target,
            start,
            wheels,
            radix,
            alphabet,
            expected,
            plain_words,
            needs_deadends,
            fault,
            given,
        }
    }

    /// Notes that `key` is given, which it may be only once.
    pub(super) fn give(&mut self, key: Key, place: &Place) -> Result<(), Failure> {
        if self.has(key) && key != Key::Unknown && key != Key::Expected {
            return Err(Failure::at(place, format!("{} is given twice", key.name())));
        }
        self.given |= 1 << key as u8;
        Ok(())
    }

    pub(super) fn set(&mut self, key: Key, field: Field) {
        match key {
            Key::Target => self.target = Some(field),
            Key::Start => self.start = Some(field),
            Key::Wheels => self.wheels = Some(field),
            Key::Radix => self.radix = Some(field),
            Key::Alphabet => self.alphabet = Some(field),
            Key::Expected => self.expected = Some(field),
            Key::Id => self.id = RawValue::from_string(as_json(&field.text)).ok(),
            Key::Deadends | Key::Unknown => {}
        }
    }

    /// Whether `text` is one of the codes so far.
    pub(super) fn mentions(&self, text: &str) -> bool {
        self.target
            .iter()
            .chain(&self.start)
            .map(|field| &field.text[..])
            .chain(self.deadends.texts())
            .any(|code| code == text)
    }

    pub(super) fn has(&self, key: Key) -> bool {
        self.given >> key as u8 & 1 == 1
    }

    pub(super) fn is_blank(&self) -> bool {
        self.given == 0
    }

    pub(super) fn blame(&mut self, fault: Failure) {
        self.fault.get_or_insert(fault);
    }

    /// Reads the members of an object whose `{` was the last token. Only broken syntax is an
    /// `Err`; a wrong key or value becomes the draft's fault, and reading goes on.
    pub(super) fn read_object(&mut self, lexer: &mut Lexer) -> Result<(), Failure> {
        loop {
            match lexer.next()? {
                Token::Close('}') => return Ok(()),
                Token::Comma => {}
                Token::Quoted | Token::Word => {
                    let key = Key::named(&lexer.text).unwrap_or_else(|| {
                        self.blame(Key::unknown(&lexer.text, lexer.place()));
                        Key::Unknown
                    });
                    if lexer.next()? != Token::Assign {
                        return Err(lexer.expected("a colon"));
                    }
                    self.read_value(key, lexer)?;
                }
                _ => return Err(lexer.expected("a key or }")),
            }
        }
    }

    fn read_value(&mut self, key: Key, lexer: &mut Lexer) -> Result<(), Failure> {
        let (name, place, first_line) = (key.name(), lexer.place(), self.place.line);
        self.give(key, &place).unwrap_or_else(|fault| self.blame(fault));
        let token = lexer.next()?;
        let is_null = token == Token::Word && lexer.text == "null";
        let field = match (key, token) {
            (Key::Id, _) => {
                self.id = RawValue::from_string(read_json(lexer, first_line, 0)?).ok();
                return Ok(());
            }
            (Key::Expected | Key::Unknown, _) => {
                Some(Field { text: read_json(lexer, first_line, 0)?, is_list: false, place })
            }
            (Key::Deadends, Token::Open('[')) => {
                return read_list(lexer, "a code", |lexer| {
                    self.deadends.push(&lexer.text, lexer.line)
                });
            }
            _ if is_null && key != Key::Deadends => None,
            (Key::Radix, Token::Open('[')) => {
                let (place, mut sizes) = (lexer.place(), Vec::new());
                read_list(lexer, "a radix", |lexer| {
                    sizes.push(lexer.text.clone());
                    if sizes.len() > lock_puzzle::MAX_WHEELS {
                        return Err(lexer.error(format!(
                            "the radix list passes the limit of {} wheels",
                            lock_puzzle::MAX_WHEELS
                        )));
                    }
                    Ok(())
                })?;
                Some(Field { text: sizes.join(","), is_list: true, place })
            }
            (_, Token::Quoted | Token::Word) if key != Key::Deadends => {
                Some(Field { text: lexer.text.clone(), is_list: false, place: lexer.place() })
            }
            _ => {
                let wanted = if key == Key::Deadends { "a list in [ ]" } else { "a single value" };
                self.blame(lexer.expected(&format!("{wanted} for {name}")));
                return read_json(lexer, first_line, 0).map(drop);
            }
        };
        field.into_iter().for_each(|field| self.set(key, field));
        Ok(())
    }
}

/// Reads the texts of a list whose `[` was the last token.
fn read_list(
    lexer: &mut Lexer,
    wanted: &str,
    mut item: impl FnMut(&Lexer) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let opened = lexer.place();
    loop {
        match lexer.next()? {
            // On a letter lock these would pass for codes.
            Token::Word if ["null", "true", "false", "None"].contains(&&lexer.text[..]) => {
                return Err(lexer.expected(wanted));
            }
            Token::Quoted | Token::Word => item(lexer)?,
            Token::Comma => {}
            Token::Close(']') => return Ok(()),
            Token::Open('[') => return Err(lexer.expected(wanted)),
            Token::Open(_) if !lexer.starts_line => return Err(lexer.expected(wanted)),
            _ => {
                return Err(Failure::at(
                    opened,
                    "the list that opens here is cut off: it has no closing ]",
                ));
            }
        }
    }
}

/// A bare word as JSON: itself if it is a number or the like, and else a string.
fn as_json(word: &str) -> String {
    if serde_json::from_str::<&RawValue>(word).is_ok() {
        word.to_owned()
    } else {
        serde_json::Value::from(word).to_string()
    }
}

/// Reads any value, which begins with the last token, as strict JSON. Its record began on `first_line`.
pub(super) fn read_json(
    lexer: &mut Lexer,
    first_line: u64,
    depth: usize,
) -> Result<String, Failure> {
    let as_string = |text: &str| serde_json::Value::from(text).to_string();
    let (open, close) = match lexer.last() {
        Token::Word => return Ok(as_json(&lexer.text)),
        Token::Quoted => return Ok(as_string(&lexer.text)),
        // A record of one line that is cut short must not swallow the next.
        Token::Open('{') if lexer.starts_line && lexer.previous_line == first_line => {
            return Err(lexer.expected("a value"));
        }
        Token::Open(_) if depth == MAX_NESTING => {
            return Err(
                lexer.error(format!("values are nested past the limit of {MAX_NESTING} levels"))
            );
        }
        Token::Open('[') => ('[', ']'),
        Token::Open(_) => ('{', '}'),
        _ => return Err(lexer.expected("a value")),
    };
    let mut json = String::from(open);
    loop {
        match lexer.next()? {
            Token::Close(bracket) if bracket == close => break,
            Token::Comma => continue,
            Token::Quoted | Token::Word if open == '{' => {
                json += &as_string(&lexer.text);
                if lexer.next()? != Token::Assign {
                    return Err(lexer.expected("a colon"));
                }
                json.push(':');
                lexer.next()?;
            }
            _ if open == '{' => return Err(lexer.expected("a key or }")),
            _ => {}
        }
        json += &read_json(lexer, first_line, depth + 1)?;
        json.push(',');
    }
    Ok(format!("{}{close}", json.trim_end_matches(',')))
}
