//! A spreadsheet whose column of deadends stands beside others.

use std::io::Read;

use csv::{ReaderBuilder, StringRecord};
use itertools::Itertools;

use super::codes::is_heading_word;
use super::draft::Key;
use super::line::has_digit;
use super::{Codes, Place};
use crate::failure::{Failure, quoted};

pub struct Sheet {
    delimiter: u8,
    /// How many records come before the first row of codes, and the last of them.
    heading_rows: usize,
    header: StringRecord,
    column: usize,
}

fn records(text: impl Read, delimiter: u8) -> csv::StringRecordsIntoIter<impl Read> {
    ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text)
        .into_records()
}

/// The one cell of a header that names the deadends, by their key or else by another usual word.
fn deadends_column(header: &StringRecord) -> Option<usize> {
    let only = |is_it: fn(&str) -> bool| header.iter().positions(is_it).exactly_one().ok();
    only(|cell| Key::named(cell) == Some(Key::Deadends)).or_else(|| only(is_heading_word))
}

impl Sheet {
    /// Looks in the `beginning` of a file for a header of several columns, with no data above it.
    pub fn find(beginning: &[u8]) -> Option<Self> {
        (*b",;\t").into_iter().find_map(|delimiter| {
            let mut rows = records(beginning, delimiter).map_while(Result::ok).enumerate();
            let (nth, header, column) = loop {
                let (nth, row) = rows.next()?;
                let column = deadends_column(&row);
                if column.is_none() && row.as_slice().starts_with('#') {
                    continue;
                }
                // A header may number its columns, as in "Wheel 1". A title may hold no digit at all.
                let is_data = |cell: &str| {
                    let is_code = |word: &str| word.starts_with(char::is_numeric) && word.len() > 1;
                    cell.split(' ').any(is_code) || column.is_none() && has_digit(cell)
                };
                if row.iter().any(is_data) {
                    return None;
                }
                let has_several = row.iter().filter(|cell| !cell.is_empty()).count() > 1;
                if let Some(column) = column.filter(|_| has_several) {
                    break (nth, row, column);
                }
            };
            rows.next().map(|_| Self { delimiter, heading_rows: nth + 1, header, column })
        })
    }

    pub fn read(&self, origin: Place, text: impl Read) -> Result<Codes, Failure> {
        let others = || {
            self.header
                .iter()
                .enumerate()
                .filter(|&(nth, _)| nth != self.column)
                .map(|(_, name)| name)
        };
        let line = |row: &StringRecord| row.position().map_or(0, csv::Position::line);
        if let Some(name) = others().find(|name| {
            Key::named(name).is_some_and(|key| !matches!(key, Key::Id | Key::Expected))
        }) {
            let cause = format!(
                "the column {} cannot be read from a deadends file; remove it, and give it as an option",
                quoted(name)
            );
            return Err(Failure::at(origin.on_line(line(&self.header)), cause));
        }
        let mut codes = Codes::new(origin.clone());
        for row in records(text, self.delimiter).skip(self.heading_rows) {
            let row = row.map_err(|error| Failure::at(&origin, error))?;
            if let Some(cell) = row.iter().skip(self.header.len()).find(|cell| !cell.is_empty()) {
                return Err(Failure::at(
                    origin.on_line(line(&row)),
                    format!("{} stands in a column that has no header", quoted(cell)),
                ));
            }
            // A spreadsheet keeps leading zeros behind an apostrophe, or in a formula.
            let cell = row
                .get(self.column)
                .unwrap_or_default()
                .trim_start_matches(['=', '\''])
                .trim_matches('"');
            if !cell.is_empty() {
                codes.push(cell, line(&row))?;
            }
        }
        Ok(codes)
    }
}
