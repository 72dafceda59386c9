//! A stream of puzzles: JSON objects, alone, in lines or in an array, or pasted text.

use std::io::{Cursor, Read};
use std::path::Path;
use std::rc::Rc;

use super::draft::{Draft, read_json};
use super::lexer::{Lexer, MAX_RECORD, Token};
use super::{Place, pasted};
use crate::failure::Failure;

pub struct Reader {
    /// JSON, which is read a record at a time.
    lexer: Option<Lexer>,
    /// The puzzles of pasted text, or the blank one that the options fill in.
    ready: std::vec::IntoIter<Draft>,
    is_in_array: bool,
    count: u64,
}

impl Reader {
    pub fn open(path: Option<&Path>) -> Result<Self, Failure> {
        Self::read(path.map(Lexer::open).transpose()?)
    }

    fn read(lexer: Option<Lexer>) -> Result<Self, Failure> {
        let new = |lexer, ready: Vec<_>| {
            Ok(Self { lexer, ready: ready.into_iter(), is_in_array: false, count: 0 })
        };
        let Some(mut lexer) = lexer else {
            return new(None, vec![Draft::new(Place::whole("the options"))]);
        };
        // Stop as soon as an object shows, since more may not have been written yet.
        while !has_objects(lexer.ahead()) && lexer.read_ahead()? {}
        lexer.is_json = has_objects(lexer.ahead());
        if lexer.is_json { new(Some(lexer), Vec::new()) } else { new(None, read_pasted(lexer)?) }
    }

    pub fn is_batch(&self) -> bool {
        self.count > 1 || self.is_in_array || !self.may_block()
    }

    pub fn may_block(&self) -> bool {
        self.ready.len() == 0
            && self.lexer.as_ref().is_none_or(|lexer| lexer.ahead().trim_ascii_start().is_empty())
    }

    /// The next puzzle. There is always a first, if only to carry an error.
    pub fn next(&mut self) -> Option<Draft> {
        self.count += 1;
        let Some(lexer) = &mut self.lexer else { return self.ready.next() };
        lexer.begin_record();
        let found = seek_object(lexer, &mut self.is_in_array, self.count == 1);
        let mut draft = Draft::new(lexer.place());
        let verdict = match found {
            Ok(false) => return None,
            Ok(true) => {
                (draft.read_object(lexer).and_then(|()| end_record(lexer, self.is_in_array)))
                    .inspect_err(|_| recover(lexer, draft.place.line, self.is_in_array))
            }
            Err(failure) => Err(failure),
        };
        draft.deadends.comment = lexer.comment;
        if let Err(failure) = verdict {
            draft.blame(failure);
            self.lexer.take_if(|lexer| lexer.last() == Token::End);
        }
        Some(draft)
    }
}

/// Comments are passed over, unless the whole puzzle stands behind comment marks.
fn read_pasted(lexer: Lexer) -> Result<Vec<Draft>, Failure> {
    let (place, mut text) = (lexer.place(), Vec::new());
    lexer
        .into_rest()
        .take(MAX_RECORD + (1 << 20))
        .read_to_end(&mut text)
        .map_err(|error| Failure::at(&place, error))?;
    let text = Rc::<[u8]>::from(text);
    for reads_comments in [false, true] {
        let mut lexer = Lexer::new(&place.origin, Cursor::new(text.clone()));
        lexer.reads_comments = reads_comments;
        let mut drafts = pasted::read(&mut lexer)?;
        if !drafts.is_empty() {
            drafts.iter_mut().for_each(|draft| draft.deadends.comment = lexer.comment);
            return Ok(drafts);
        }
    }
    Err(Failure::at(
        place,
        "there is no puzzle here: the file is empty, or has no deadends and no target",
    ))
}

/// Outside an array, only a comma, a comment or another record may follow a record on its line.
fn end_record(lexer: &mut Lexer, is_in_array: bool) -> Result<(), Failure> {
    while !is_in_array && !matches!(lexer.next_on_line()?, None | Some('{' | '#' | '/')) {
        if lexer.next()? != Token::Comma {
            return Err(lexer.expected("the end of the line"));
        }
    }
    Ok(())
}

/// Whether some line opens an object, perhaps within an array.
fn has_objects(text: &[u8]) -> bool {
    let opens_object = |line: &[u8]| match line.trim_ascii_start() {
        [b'{', ..] => true,
        [b'[', rest @ ..] => {
            rest.trim_ascii_start().starts_with(b"{") || rest.windows(2).any(|pair| pair == b"{\"")
        }
        _ => false,
    };
    text.split(|byte| b"\r\n".contains(byte)).any(opens_object)
}

/// Moves to the next `{`. False at the end. Anything else on the way is a bad puzzle.
fn seek_object(lexer: &mut Lexer, is_in_array: &mut bool, is_first: bool) -> Result<bool, Failure> {
    loop {
        let fault = match lexer.next() {
            Ok(Token::Open('{')) => return Ok(true),
            Ok(Token::Comma) => continue,
            Ok(Token::Open(_))
                if !*is_in_array
                    && (is_first || matches!(lexer.next_on_line()?, None | Some('{'))) =>
            {
                *is_in_array = true;
                continue;
            }
            Ok(Token::Close(']')) if std::mem::take(is_in_array) => continue,
            Ok(Token::End) if *is_in_array => return Err(lexer.expected("the array's closing ]")),
            Ok(Token::End) if !is_first => return Ok(false),
            Ok(_) => lexer.expected("a puzzle in { }"),
            Err(fault) => fault,
        };
        if !*is_in_array || read_json(lexer, 0, 0).is_err() {
            recover(lexer, lexer.line, *is_in_array);
        }
        return Err(fault);
    }
}

/// Skips what is left of a broken record, which began on `first_line`.
fn recover(lexer: &mut Lexer, first_line: u64, is_in_array: bool) {
    // Further errors in the wreckage would only repeat the first.
    if lexer.line == first_line && !is_in_array {
        let _ = lexer.skip_line();
        return;
    }
    let (mut token, mut follows_comma) = (Ok(lexer.last()), false);
    loop {
        match token {
            Ok(Token::End) => return,
            Ok(Token::Open('{'))
                if follows_comma || lexer.starts_line && lexer.line > first_line =>
            {
                return lexer.unread();
            }
            _ => {}
        }
        follows_comma = is_in_array && token == Ok(Token::Comma);
        token = lexer.next();
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use lock_puzzle::Wheels;

    use super::*;
    use crate::input::Codes;

    /// Each reader must end, without a panic, on any mixture of its own tokens.
    #[test]
    fn no_text_makes_a_reader_panic_or_spin() {
        let pieces = "{ } [ ] , : = \" ' “ \\ # \n \r \0 é 0202 \"0201\" deadends \"target\" radix id null Input Explanation {\"";
        let (pieces, wheels): (Vec<_>, _) =
            (pieces.split(' ').chain([" "]).collect(), Wheels::uniform(4, 10).unwrap());
        let (mut rng, mut accepted) = (fastrand::Rng::with_seed(0), 0);
        for _ in 0..20_000 {
            let count = rng.usize(..14);
            let mut bytes: Vec<u8> =
                (0..count).flat_map(|_| pieces[rng.usize(..pieces.len())].bytes()).collect();
            bytes.truncate(bytes.len().saturating_sub(rng.usize(..2)));
            let lexer = || Lexer::new("fuzz", Cursor::new(bytes.clone()));

            let mut read = Reader::read(Some(lexer()));
            let drafts: Vec<_> =
                std::iter::from_fn(|| read.as_mut().ok()?.next()).take(100).collect();
            assert!(
                (usize::from(read.is_ok())..=count + 1).contains(&drafts.len()),
                "{:?}",
                String::from_utf8_lossy(&bytes)
            );
            accepted += drafts.iter().filter(|draft| draft.fault.is_none()).count();
            if let Ok(codes) = Codes::read(lexer()) {
                let valid = codes.texts().filter(|text| wheels.parse(text).is_ok()).count();
                assert_eq!(
                    codes.parse(&wheels, false).flatten().count(),
                    valid,
                    "a code was dropped"
                );
            }
        }
        assert!(accepted > 100);
    }
}
