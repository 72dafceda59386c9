//! Codes as text.

use foldhash::HashMap;
use itertools::Itertools;

use crate::error::excerpt;
use crate::{CodeFault, Error};

#[derive(Debug)]
pub enum Notation {
    /// `0` to `9`, then `a` to `z`.
    Digits,
    Alphabet {
        symbols: Vec<char>,
        positions: HashMap<char, u32>,
    },
    /// Some wheel has more positions than there are digits.
    Hyphens,
}

impl Notation {
    pub fn new(radices: &[u32], alphabet: Option<&str>) -> Result<Self, Error> {
        let radix = radices.iter().copied().max().unwrap_or(0);
        let Some(alphabet) = alphabet else {
            return Ok(if radix <= 36 { Self::Digits } else { Self::Hyphens });
        };
        let symbols = alphabet.chars().collect_vec();
        let is_reserved = |c: &&char| "-,;".contains(**c) || c.is_whitespace() || c.is_control();
        if let Some(&symbol) = symbols.iter().find(is_reserved) {
            return Err(Error::ReservedSymbol(symbol));
        }
        if let Some(&symbol) = symbols.iter().duplicates().next() {
            return Err(Error::RepeatedSymbol(symbol));
        }
        if symbols.len() != radix as usize {
            return Err(Error::AlphabetSize { symbols: symbols.len(), radix });
        }
        let mut positions: HashMap<char, u32> = symbols.iter().copied().zip(0..).collect();
        if !(alphabet.contains(char::is_lowercase) && alphabet.contains(char::is_uppercase)) {
            for (symbol, position) in symbols.iter().zip(0..) {
                let cases = [
                    symbol.to_lowercase().exactly_one().ok(),
                    symbol.to_uppercase().exactly_one().ok(),
                ];
                for other_case in cases.into_iter().flatten() {
                    positions.entry(other_case).or_insert(position);
                }
            }
        }
        Ok(Self::Alphabet { symbols, positions })
    }

    /// Calls `emit` with each wheel's position, from left to right.
    #[inline]
    pub fn parse(&self, radices: &[u32], text: &str, emit: impl FnMut(u32)) -> Result<(), Error> {
        let (wheels, length) = (radices.len(), text.chars().count());
        let is_decimal = || !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        // On a lock with symbols, a leading zero shows that the text is meant for more wheels.
        let is_one_number =
            || matches!(self, Self::Hyphens) || is_decimal() && !text.starts_with('0');
        // Symbols are never hyphens, and hyphens make a longer text.
        let parsed = if length == wheels && !matches!(self, Self::Hyphens) {
            self.parse_symbols(radices, text, emit)
        } else if text.contains('-') || wheels == 1 && is_one_number() {
            parse_numbers(radices, text, emit)
        } else if let Self::Hyphens = self {
            Err(CodeFault::NeedsHyphens { wheels })
        } else if length < wheels && is_decimal() {
            Err(CodeFault::LostZeros { found: length, wheels })
        } else {
            Err(CodeFault::Length { found: length, wheels })
        };
        parsed.map_err(|fault| Error::Code { code: excerpt(text), fault })
    }

    #[inline]
    fn parse_symbols(
        &self,
        radices: &[u32],
        text: &str,
        mut emit: impl FnMut(u32),
    ) -> Result<(), CodeFault> {
        for (wheel, (symbol, &radix)) in (1..).zip(text.chars().zip(radices)) {
            let position = match self {
                Self::Alphabet { positions, .. } => positions.get(&symbol).copied(),
                _ => symbol.to_digit(36),
            };
            match position {
                Some(position) if position < radix => emit(position),
                Some(_) => {
                    return Err(CodeFault::PastRadix { wheel, part: format!("{symbol:?}"), radix });
                }
                None => return Err(CodeFault::UnknownSymbol { wheel, symbol }),
            }
        }
        Ok(())
    }

    pub fn format(&self, wheels: usize, mut positions: impl Iterator<Item = u32>) -> String {
        let mut text = String::with_capacity(wheels);
        match self {
            Self::Digits => text.extend(positions.filter_map(|at| char::from_digit(at, 36))),
            Self::Alphabet { symbols, .. } => {
                text.extend(positions.filter_map(|at| symbols.get(at as usize)))
            }
            Self::Hyphens => text = positions.join("-"),
        }
        text
    }
}

fn parse_numbers(radices: &[u32], text: &str, mut emit: impl FnMut(u32)) -> Result<(), CodeFault> {
    let found = text.split('-').count();
    if found != radices.len() {
        return Err(CodeFault::Length { found, wheels: radices.len() });
    }
    for (wheel, (part, &radix)) in (1..).zip(text.split('-').zip(radices)) {
        if part.is_empty() || !part.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(CodeFault::NotANumber { wheel, part: excerpt(part) });
        }
        match part.parse() {
            Ok(position) if position < radix => emit(position),
            _ => return Err(CodeFault::PastRadix { wheel, part: excerpt(part), radix }),
        }
    }
    Ok(())
}
