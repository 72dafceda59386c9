//! The problem as people paste it: statements, source code, or a whole page with its examples.
//!
//! There is one rule. Whatever could be data is claimed by a known label or by its position, or it
//! is an error. Plain words and punctuation are not data, unless the lock turns out to have such a
//! word as a code.

use super::Place;
use super::draft::{Draft, Field, Key};
use super::lexer::Lexer;
use super::line::{self, Item, bare};
use crate::failure::{Failure, quoted};

/// A line with at least this many words is a sentence.
const SENTENCE: usize = 5;

/// The part of a problem page that is being read.
#[derive(Clone, Copy, PartialEq)]
enum Section {
    Statement,
    Example,
    Explanation,
    Constraints,
}

#[derive(Clone, Copy, PartialEq)]
enum Label {
    Key(Key),
    /// It claims the number after it, as in `Example 1`.
    Heading(Section),
}

struct Page {
    finished: Vec<Draft>,
    draft: Draft,
    section: Section,
    /// A key whose value is on the next line, and whether that value must come.
    open_key: Option<(Key, bool)>,
    /// The error for data in the page's statement, which stands unless an example follows.
    doubt: Option<Failure>,
}

/// Every puzzle of the text. One fault spoils them all, since it may be any one's.
pub fn read(lexer: &mut Lexer) -> Result<Vec<Draft>, Failure> {
    let draft = Draft::new(lexer.place());
    let mut page = Page {
        finished: Vec::new(),
        draft,
        section: Section::Statement,
        open_key: None,
        doubt: None,
    };
    while let Some((items, place)) = line::read(lexer)? {
        page.read_line(items, &place)?;
    }
    page.close_key(&lexer.place())?;
    if !page.draft.is_blank() {
        page.next_puzzle(&lexer.place())?;
    }
    page.doubt.map_or(Ok(page.finished), Err)
}

/// The label that `items` begin with, and how many items it takes. It must be followed by a colon,
/// an equals sign, a list, data or the end of the line.
fn label(items: &[Item]) -> Option<(Label, usize)> {
    (1..=items.len().min(2)).rev().find_map(|len| {
        let name: String =
            items[..len].iter().map(|item| item.word().map(bare)).collect::<Option<_>>()?;
        let label = match &name.to_lowercase()[..] {
            "example" | "input" | "case" | "testcase" | "示例" | "样例" | "输入" => {
                Label::Heading(Section::Example)
            }
            "explanation" | "解释" => Label::Heading(Section::Explanation),
            "constraints" | "note" | "notice" | "提示" => Label::Heading(Section::Constraints),
            "leetcode" | "lintcode" | "problem" => Label::Heading(Section::Statement),
            _ => Label::Key(Key::named(&name)?),
        };
        let ends_sentence = items[len - 1].word()?.ends_with(['.', '。']);
        (!ends_sentence
            && items.get(len).is_none_or(|next| next.is_data() || next.word().is_none()))
        .then_some((label, len))
    })
}

/// Cuts a line into its labels, each with the items that follow it. The first part is what comes
/// before any label.
fn split_at_labels(mut items: Vec<Item>) -> Vec<(Option<Label>, Vec<Item>)> {
    let (mut cuts, mut at) = (vec![(None, 0, 0)], 0);
    while at < items.len() {
        let found = label(&items[at..]).filter(|&(label, len)| {
            at == 0 || matches!(label, Label::Key(_)) && at + len < items.len()
        });
        cuts.extend(found.map(|(label, len)| (Some(label), at, at + len)));
        at += found.map_or(1, |(_, len)| len);
    }
    let mut parts = Vec::new();
    for (label, label_at, value_at) in cuts.into_iter().rev() {
        parts.push((label, items.split_off(value_at)));
        items.truncate(label_at);
    }
    parts.reverse();
    parts
}

/// Whether a word numbers a title or a heading, as in `752.` or `1`. A code may have leading zeros.
fn is_numbering(word: &str, most_digits: usize) -> bool {
    let digits = word.find(|c: char| !c.is_ascii_digit()).unwrap_or(word.len());
    (1..=most_digits).contains(&digits)
        && !word.starts_with('0')
        && !line::has_digit(&word[digits..])
}

impl Page {
    fn read_line(&mut self, mut items: Vec<Item>, place: &Place) -> Result<(), Failure> {
        let is_title = |word: &str| is_numbering(word, 4) && word.contains('.');
        if items[0].word().is_some_and(is_title)
            && items.get(1).is_some_and(|next| next.word().is_some() && !next.is_data())
        {
            items.remove(0);
        }
        let assigns = |at: usize| match label(&items[at..]) {
            Some((Label::Key(_), len)) => matches!(items.get(at + len), Some(Item::Assign)),
            _ => false,
        };
        let has_heading = matches!(label(&items), Some((Label::Heading(_), _)));
        if !has_heading && !(0..items.len()).any(assigns) && self.is_prose(&items, place) {
            return Ok(());
        }
        // In a sentence without data, a label is only a word.
        let is_plain = |item: &Item| !item.is_data() && !matches!(item, Item::Assign);
        if !has_heading && items.len() > SENTENCE && items.iter().all(is_plain) {
            self.close_key(place)?;
            return items.iter().try_for_each(|item| self.pass_over(item, place));
        }
        let parts = split_at_labels(items);
        let is_whole_line = parts.len() == 1;
        for (label, mut value) in parts {
            match label {
                None if value.is_empty() => {}
                None => self.read_unlabelled(value, is_whole_line, place)?,
                Some(Label::Key(key)) => {
                    self.close_key(place)?;
                    self.read_value(key, value, place)?;
                }
                Some(Label::Heading(section)) => {
                    self.begin(section, place)?;
                    let most_digits = if section == Section::Statement { 4 } else { 2 };
                    let first_word = value.first().and_then(Item::word);
                    if first_word.is_some_and(|word| is_numbering(word, most_digits)) {
                        value.remove(0);
                    }
                    if !self.is_prose(&value, place) {
                        self.read_unlabelled(value, false, place)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn begin(&mut self, section: Section, place: &Place) -> Result<(), Failure> {
        self.close_key(place)?;
        if section == Section::Example {
            self.doubt = None;
            if self.draft.has(Key::Target) {
                self.next_puzzle(place)?;
            }
        }
        // Only a puzzle can be explained or constrained.
        if section == Section::Example
            || self.draft.has(Key::Target) && section != Section::Statement
        {
            self.section = section;
        }
        Ok(())
    }

    /// Whether the section claims a line as its prose: a statement that describes the classic lock,
    /// an explanation of a path, or the bounds of the input.
    fn is_prose(&mut self, items: &[Item], place: &Place) -> bool {
        let words = || items.iter().filter_map(Item::word);
        // Chinese has no spaces, and about two characters to a word.
        let length: usize = words()
            .filter(|word| !line::has_digit(word))
            .map(|word| 1 + word.chars().filter(|&c| c > '\u{2e80}').count() / 2)
            .sum();
        let data = || items.iter().filter(|item| item.is_data());
        let is_classic = |item: &Item| match item {
            Item::Word(word) => {
                ["4", "10", "1", "0000"].contains(&bare(word))
                    || word.contains('\'') && bare(word).len() == 1
            }
            item => item.texts().all(|text| text.len() == 1 || text == "0000"),
        };
        let is_known = |text: &str| {
            bare(text).len() <= 2
                || bare(text).bytes().all(|byte| byte == b'0')
                || self.draft.mentions(bare(text))
        };
        let compares = words().any(|word| word.contains(['<', '≤']))
            || items.windows(2).any(|pair| matches!(pair, [Item::Assign, Item::Assign]));
        match self.section {
            Section::Statement
                if length >= SENTENCE
                    && self.draft.is_blank()
                    && data().next().is_some()
                    && data().all(is_classic) =>
            {
                self.doubt = self.doubt.take().or(data().next().map(|item| item.unclaimed(place)));
                true
            }
            Section::Explanation
                if words().any(|word| word.contains("->") || word.contains('→')) =>
            {
                true
            }
            Section::Explanation => {
                length >= SENTENCE && data().flat_map(Item::texts).all(is_known)
            }
            Section::Constraints => {
                compares
                    || length >= SENTENCE
                        && data()
                            .flat_map(Item::texts)
                            .all(|text| is_known(text) || ["500", "9999"].contains(&bare(text)))
            }
            _ => false,
        }
    }

    /// A line alone is the value of an open key, or a list of deadends and then a target.
    fn read_unlabelled(
        &mut self,
        mut items: Vec<Item>,
        is_whole_line: bool,
        place: &Place,
    ) -> Result<(), Failure> {
        items.retain(|item| !matches!(item, Item::Assign) || is_whole_line);
        let is_value = |item: &Item| item.is_data() || matches!(item, Item::Group(..));
        let is_lone_word = is_whole_line && matches!(items[..], [Item::Word(_)]);
        let is_bare = !items.is_empty() && items.iter().all(is_value);
        match self.open_key {
            Some((key, is_due)) if is_whole_line && (is_bare || is_due && is_lone_word) => {
                // A column of deadends goes on for as long as its lines hold only codes.
                let goes_on = key == Key::Deadends
                    && !items.iter().any(|item| matches!(item, Item::Group(..)));
                self.open_key = goes_on.then_some((key, false));
                return self.store(key, items, place);
            }
            _ => self.close_key(place)?,
        }
        let awaits_target = self.draft.has(Key::Deadends) && !self.draft.has(Key::Target);
        for item in items {
            match item {
                Item::Group(..) if is_bare => self.read_value(Key::Deadends, vec![item], place)?,
                _ if (is_bare || is_lone_word && awaits_target) && !self.draft.has(Key::Target) => {
                    self.read_value(Key::Target, vec![Item::Assign, item], place)?;
                }
                _ => self.pass_over(&item, place)?,
            }
        }
        Ok(())
    }

    /// Refuses data, and notes plain words in case they turn out to be codes.
    fn pass_over(&mut self, item: &Item, place: &Place) -> Result<(), Failure> {
        if item.is_data() {
            return Err(item.unclaimed(place));
        }
        item.texts().try_for_each(|word| self.draft.plain_words.push(word, place.line))
    }

    /// Reads what follows a key. In source code, types and calls stand around the value.
    fn read_value(&mut self, key: Key, mut items: Vec<Item>, place: &Place) -> Result<(), Failure> {
        let is_complete = self.draft.has(Key::Deadends) && self.draft.has(Key::Target);
        if self.draft.has(key) && is_complete && matches!(key, Key::Deadends | Key::Target) {
            self.next_puzzle(place)?;
            self.draft.needs_deadends = true;
        }
        let assign = items.iter().rposition(|item| matches!(item, Item::Assign));
        items
            .drain(..assign.map_or(0, |at| at + 1))
            .try_for_each(|item| self.pass_over(&item, place))?;
        if items.is_empty() {
            // Without a colon or an equals sign, it may be a mere word.
            if assign.is_some() || !self.draft.has(key) {
                self.draft.give(key, place)?;
                self.open_key = Some((key, true));
            }
            return Ok(());
        }
        self.section = if key == Key::Expected { self.section } else { Section::Example };
        self.draft.give(key, place)?;
        self.store(key, items, place)
    }

    fn store(&mut self, key: Key, items: Vec<Item>, place: &Place) -> Result<(), Failure> {
        let has_data = items.iter().any(Item::is_data);
        let is_marked =
            |item: &Item| !matches!(item, Item::Word(_)) && (item.is_data() || !has_data);
        let (has_marked, mut texts, mut is_list) = (items.iter().any(is_marked), Vec::new(), false);
        for item in items {
            match item {
                _ if has_marked && !is_marked(&item) => self.pass_over(&item, place)?,
                Item::Group(codes, _) if key == Key::Deadends => {
                    self.draft.deadends.append(codes)?
                }
                _ if key == Key::Deadends => {
                    item.texts().try_for_each(|text| self.draft.deadends.push(text, place.line))?
                }
                _ => {
                    is_list |= matches!(item, Item::Group(..));
                    texts.extend(item.texts().map(str::to_owned));
                }
            }
        }
        if key == Key::Deadends {
            return Ok(());
        }
        if texts.len() > 1 && key != Key::Radix {
            return Err(Failure::at(
                place,
                format!(
                    "expected a single value for {}, but found {}",
                    key.name(),
                    quoted(&texts.join(" "))
                ),
            ));
        }
        self.draft.set(key, Field { text: texts.join(","), is_list, place: place.clone() });
        Ok(())
    }

    fn close_key(&mut self, place: &Place) -> Result<(), Failure> {
        match self.open_key.take() {
            Some((key, true)) => Err(Failure::at(place, format!("{} has no value", key.name()))),
            _ => Ok(()),
        }
    }

    fn next_puzzle(&mut self, place: &Place) -> Result<(), Failure> {
        if self.draft.needs_deadends && !self.draft.has(Key::Deadends) {
            return Err(Failure::at(&self.draft.place, "target is given twice"));
        }
        self.finished.push(std::mem::replace(&mut self.draft, Draft::new(place.clone())));
        Ok(())
    }
}
