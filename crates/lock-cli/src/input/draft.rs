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
    Ignored,
}

const KEYS: [(&str, Key); 9] = [
    ("deadends", Key::Deadends),
    ("target", Key::Target),
    ("start", Key::Start),
    ("wheels", Key::Wheels),
    ("radix", Key::Radix),
    ("alphabet", Key::Alphabet),
    ("id", Key::Id),
    ("expected", Key::Ignored),
    ("output", Key::Ignored),
];

impl Key {
    pub fn named(name: &str) -> Option<Self> {
        KEYS.iter().find(|(known, _)| name.trim().eq_ignore_ascii_case(known)).map(|entry| entry.1)
    }

    pub fn unknown(name: &str, place: Place) -> Failure {
        let known = "deadends, target, start, wheels, radix, alphabet and id";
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
    /// The first thing that is wrong with it.
    pub fault: Option<Failure>,
    /// A bit for each key that has been given.
    given: u8,
}

impl Draft {
    pub(super) fn new(place: Place) -> Self {
        let (id, target, start, wheels, radix, alphabet, fault) = Default::default();
        Self {
            deadends: Codes::new(place.clone()),
            place,
            id,
            target,
            start,
            wheels,
            radix,
            alphabet,
            fault,
            given: 0,
        }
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
                        Key::Ignored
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

    pub(super) fn read_value(&mut self, key: Key, lexer: &mut Lexer) -> Result<(), Failure> {
        let name = KEYS[key as usize].0;
        if key != Key::Ignored && self.has(key) {
            self.blame(lexer.error(format!("{name} is given twice")));
        }
        self.given |= 1 << key as u8;
        let token = lexer.next()?;
        // A record that stops after a colon must not swallow the next one.
        if token == Token::Open('{') && lexer.starts_line && !matches!(key, Key::Id | Key::Ignored)
        {
            return Err(lexer.expected("a value"));
        }
        let is_null = token == Token::Word && lexer.text == "null";
        let field = match (key, token) {
            (Key::Id, _) => {
                self.id = RawValue::from_string(read_json(lexer, 0)?).ok();
                return Ok(());
            }
            (Key::Ignored, _) => return read_json(lexer, 0).map(drop),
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
                return read_json(lexer, 0).map(drop);
            }
        };
        *match key {
            Key::Target => &mut self.target,
            Key::Start => &mut self.start,
            Key::Wheels => &mut self.wheels,
            Key::Radix => &mut self.radix,
            _ => &mut self.alphabet,
        } = field;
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

/// Reads any value, which begins with the last token, as strict JSON.
pub(super) fn read_json(lexer: &mut Lexer, depth: usize) -> Result<String, Failure> {
    let as_string = |text: &str| serde_json::Value::from(text).to_string();
    let (open, close) = match lexer.last() {
        Token::Word if serde_json::from_str::<&RawValue>(&lexer.text).is_ok() => {
            return Ok(lexer.text.clone());
        }
        Token::Word | Token::Quoted => return Ok(as_string(&lexer.text)),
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
        json += &read_json(lexer, depth + 1)?;
        json.push(',');
    }
    Ok(format!("{}{close}", json.trim_end_matches(',')))
}
