//! Merges a file's fields with the options, and makes a lock of them.

use itertools::Itertools;
use lock_puzzle::{Code, Error, Lock, Wheels};
use serde_json::value::RawValue;

use crate::args::Common;
use crate::failure::{Failure, quoted};
use crate::input::{Codes, Draft, Field, Place, Reader, is_heading_word};
use crate::supervisor::Supervisor;

pub type Id = Option<Box<RawValue>>;

pub struct Puzzle {
    pub lock: Lock,
    pub start: Code,
    pub target: Option<Code>,
    /// The answer that the input gives for it.
    pub expected: Option<Field>,
    pub place: Place,
}

impl Puzzle {
    pub fn target(&self) -> Result<&Code, Failure> {
        let cause = "there is no target; give --target CODE, or a puzzle file with a target";
        self.target.as_ref().ok_or_else(|| Failure::at(&self.place, cause))
    }
}

/// The puzzles that a command line names, one at a time.
pub struct Puzzles<'a> {
    options: &'a Common,
    reader: Reader,
    /// The deadends that the options add to every puzzle.
    extra: Vec<Codes>,
    /// A batch usually has one shape throughout, and building it is most of a small puzzle's cost.
    last_shape: Option<(Shape, Wheels)>,
}

type Shape = (Vec<u32>, Option<String>);

impl<'a> Puzzles<'a> {
    pub fn open(options: &'a Common) -> Result<Self, Failure> {
        if options.uses_of_stdin() > 1 {
            return Err(Failure::at(
                "-",
                "standard input is named twice, but can be read only once",
            ));
        }
        let listed = options
            .deadends
            .iter()
            .map(|list| Codes::from_option(list, options.alphabet.as_deref().unwrap_or_default()));
        let extra = listed
            .chain(options.deadends_file.iter().map(|path| Codes::from_file(path)))
            .try_collect()?;
        Ok(Self {
            options,
            reader: Reader::open(options.puzzle.as_deref())?,
            extra,
            last_shape: None,
        })
    }

    pub fn next(&mut self, supervisor: &Supervisor) -> Option<(Id, Result<Puzzle, Failure>)> {
        let mut draft = self.reader.next()?;
        let id = draft.id.take();
        supervisor.take_up(id.as_deref(), self.reader.is_batch());
        Some((id, self.build(draft)))
    }

    /// The one puzzle, for a command that takes no batch.
    pub fn only(mut self, supervisor: &Supervisor) -> Result<(Id, Puzzle), Failure> {
        let mut draft =
            self.reader.next().expect("even an empty file gives a draft, with an error");
        let id = draft.id.take();
        supervisor.take_up(id.as_deref(), false);
        let puzzle = self.build(draft)?;
        match self.reader.next() {
            None => Ok((id, puzzle)),
            Some(Draft { fault: Some(fault), .. }) => Err(fault),
            Some(second) => Err(Failure::at(
                second.place,
                "here is a second puzzle, but only `solve` takes several",
            )),
        }
    }

    pub fn may_block(&self) -> bool {
        self.reader.may_block()
    }

    fn build(&mut self, draft: Draft) -> Result<Puzzle, Failure> {
        let Draft {
            place,
            deadends,
            target,
            start,
            wheels,
            radix,
            alphabet,
            expected,
            plain_words,
            fault,
            ..
        } = draft;
        fault.map_or(Ok(()), Err)?;
        let options = self.options;
        let target = Field::option("--target", &options.target).or(target);
        let start = Field::option("--start", &options.start).or(start);
        let wheels = Field::option("--wheels", &options.wheels).or(wheels);
        let radix = Field::option("--radix", &options.radix).or(radix);
        let alphabet = Field::option("--alphabet", &options.alphabet).or(alphabet);

        let lists = || std::iter::once(&deadends).chain(&self.extra);
        // Words that cannot be codes get no say in the number of wheels, or the target gets the blame.
        let may_have_letters = radix.is_some() || alphabet.is_some();
        let samples = lists().flat_map(|list| list.texts().take(100)).filter(|text| {
            !is_heading_word(text) && (may_have_letters || text.contains(char::is_numeric))
        });
        let has_symbols = |radix: &Field| {
            !radix.is_list && radix.text.parse().is_ok_and(|radix: u32| radix <= 36)
        };
        if let Some(target) = &target
            && wheels.is_none()
            && radix.as_ref().is_none_or(has_symbols)
        {
            compare_lengths(target, lists(), alphabet.is_some())?;
        }
        let samples = target.iter().chain(&start).map(|field| &field.text[..]).chain(samples);
        let radices = radices(wheels.as_ref(), radix.as_ref(), alphabet.as_ref(), samples, &place)?;
        let shape = (radices, alphabet.as_ref().map(|field| field.text.clone()));
        let wheels = match &self.last_shape {
            Some((last, wheels)) if *last == shape => wheels.clone(),
            _ => {
                let blame = |field: &Option<Field>, error| {
                    Failure::at(field.as_ref().map_or(&place, |f| &f.place), error)
                };
                let mut wheels =
                    Wheels::mixed(&shape.0[..]).map_err(|error| blame(&radix, error))?;
                if let Some(symbols) = &shape.1 {
                    wheels =
                        wheels.with_alphabet(symbols).map_err(|error| blame(&alphabet, error))?;
                }
                self.last_shape.insert((shape, wheels)).1.clone()
            }
        };

        if alphabet.as_ref().is_some_and(|field| field.text.contains(['#', '/', '`']))
            && let Some(place) = lists().find_map(Codes::first_comment)
        {
            return Err(Failure::at(
                place,
                "this may be a comment or, in this alphabet, a code; quote the codes and drop the comments",
            ));
        }
        if let Some((word, place)) = plain_words.find(|word| wheels.parse(word).is_ok()) {
            let cause = "is a code of this lock, but no known label claims it; label it, or put # before a title";
            return Err(Failure::at(place, format!("{} {cause}", quoted(word))));
        }
        let parse = |field: Option<Field>, name: &str| {
            let code = |field: Field| {
                wheels
                    .parse(field.text.trim())
                    .map_err(|error| Failure::at(field.place, format!("the {name} {error}")))
            };
            field.map(code).transpose()
        };
        let (target, start) = (parse(target, "target")?, parse(start, "start")?);
        let parsed = lists().flat_map(|list| list.parse(&wheels, alphabet.is_some()));
        let lock = parsed.process_results(|codes| Lock::new(&wheels, codes))?;
        let lock = lock.map_err(|error| Failure::from_lock(&place, error))?;
        Ok(Puzzle { lock, start: start.unwrap_or_else(|| wheels.zero()), target, expected, place })
    }
}

fn number<T: std::str::FromStr>(field: &Field, text: &str, name: &str) -> Result<T, Failure> {
    let cause = || format!("{name} {} is not a whole number from 1 to 4294967295", quoted(text));
    // Some programs write every number as a float.
    let whole = text
        .trim()
        .split_once('.')
        .filter(|(_, fraction)| fraction.bytes().all(|digit| digit == b'0'));
    whole
        .map_or(text.trim(), |(whole, _)| whole)
        .parse()
        .map_err(|_| Failure::at(&field.place, cause()))
}

/// Where the codes alone give the number of wheels, and all deadends agree with one another but not
/// with the target, either may be wrong.
fn compare_lengths<'a>(
    target: &Field,
    lists: impl Iterator<Item = &'a Codes> + Clone,
    has_alphabet: bool,
) -> Result<(), Failure> {
    let is_code = |text: &str| {
        !is_heading_word(text) && (has_alphabet || text.starts_with(|c: char| c.is_ascii_digit()))
    };
    let (code, length) = (target.text.trim(), |text: &str| text.chars().count());
    let mut lengths = lists
        .clone()
        .flat_map(Codes::texts)
        .filter(|text| is_code(text))
        .map(|text| (length(text), text.contains('-')));
    let (Ok((wheels, false)), Some((other, place))) = (
        lengths.by_ref().take(100).all_equal_value(),
        lists.into_iter().find_map(|list| list.find(is_code)),
    ) else {
        return Ok(());
    };
    if wheels == length(code) || code.contains('-') {
        return Ok(());
    }
    let shorter = if wheels < length(code) { other } else { code };
    let hint = if shorter.bytes().all(|byte| byte.is_ascii_digit()) {
        "; were leading zeros lost?"
    } else {
        ""
    };
    let (code_is, other_is) = (
        format!("{} has {}", quoted(code), length(code)),
        format!("{} has {wheels}", quoted(other)),
    );
    Err(Failure::Bad(format!(
        "the codes differ in length: the target {code_is} ({}), and the deadend {other_is} ({place}){hint}",
        target.place
    )))
}

/// Each wheel's size.
fn radices<'a>(
    wheels: Option<&Field>,
    radix: Option<&Field>,
    alphabet: Option<&Field>,
    codes: impl Iterator<Item = &'a str>,
    place: &Place,
) -> Result<Vec<u32>, Failure> {
    let sizes: Vec<u32> = match (radix, alphabet) {
        (Some(field), _) => {
            field.text.split(',').map(|text| number(field, text, "the radix")).try_collect()?
        }
        (None, Some(field)) if field.text.is_empty() => {
            return Err(Failure::at(&field.place, "the alphabet is empty"));
        }
        (None, Some(field)) => vec![field.text.chars().count() as u32],
        (None, None) => vec![10],
    };
    let is_list = sizes.len() > 1 || radix.is_some_and(|field| field.is_list);
    let count = match wheels {
        Some(field) => number(field, &field.text, "the number of wheels")?,
        None if is_list => sizes.len(),
        None => usual_length(codes, sizes[0] > 36 && alphabet.is_none()).unwrap_or(4),
    };
    let place = wheels.map_or(place, |field| &field.place);
    if is_list && count != sizes.len() {
        return Err(Failure::at(
            place,
            format!("there are {count} wheels, but the radix list has {} sizes", sizes.len()),
        ));
    }
    if !(1..=lock_puzzle::MAX_WHEELS).contains(&count) {
        return Err(Failure::at(place, Error::WheelCount(count)));
    }
    Ok(if is_list { sizes } else { vec![sizes[0]; count] })
}

/// The number of wheels that most of `codes` have, so that an odd one out gets the blame. Ties go
/// to the earliest.
fn usual_length<'a>(codes: impl Iterator<Item = &'a str>, needs_hyphens: bool) -> Option<usize> {
    let mut votes: Vec<(usize, u32)> = Vec::new();
    for code in codes.map(str::trim).filter(|code| !code.is_empty()) {
        let hyphens = code.bytes().filter(|&byte| byte == b'-').count();
        let length = if hyphens > 0 || needs_hyphens { hyphens + 1 } else { code.chars().count() };
        match votes.iter_mut().find(|vote| vote.0 == length) {
            Some(vote) => vote.1 += 1,
            None => votes.push((length, 1)),
        }
    }
    votes.into_iter().rev().max_by_key(|vote| vote.1).map(|vote| vote.0)
}
