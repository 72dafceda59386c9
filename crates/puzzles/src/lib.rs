//! Classic puzzles, written against search-core's public API alone.

pub mod grid;
pub mod hanoi;
pub mod korf;
pub mod pancakes;
pub mod rush_hour;
pub mod tile_patterns;
pub mod tiles;

use itertools::Itertools;

/// A position or a file that cannot be used. The message names the place, the value and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadInput(pub String);

/// Reads each of the numbers from `first` on exactly once, in any order, split by spaces or
/// commas, and packs them less `first` into nibbles, lowest first. Returns how many there were too.
fn parse_nibbles(text: &str, first: u8) -> Result<(u64, usize), BadInput> {
    let words = text.split([' ', ',', '\t']).filter(|word| !word.is_empty()).collect_vec();
    if !(1..=16).contains(&words.len()) {
        return Err(BadInput(format!("expected 1 to 16 numbers, not {}", words.len())));
    }
    let (allowed, mut values) = (first..=first + words.len() as u8 - 1, Vec::new());
    for (place, word) in (1..).zip(words) {
        let value =
            word.parse().ok().filter(|n| allowed.contains(n) && !values.contains(&(n - first)));
        let cause =
            || format!("number {place} is {word:?}, but each of {allowed:?} must appear once");
        values.push(value.ok_or_else(|| BadInput(cause()))? - first);
    }
    Ok((pack(&values), values.len()))
}

#[inline]
fn pack(nibbles: &[u8]) -> u64 {
    nibbles.iter().rev().fold(0, |packed, &nibble| packed << 4 | u64::from(nibble))
}

#[inline]
fn unpack(packed: u64) -> [u8; 16] {
    std::array::from_fn(|place| (packed >> (4 * place) & 15) as u8)
}
