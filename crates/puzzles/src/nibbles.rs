//! Permutations of up to 16 values, packed a nibble each into a `u64`.

use itertools::Itertools;
use search_core::permutation;

use crate::BadInput;

/// Reads each of the numbers from `first` on exactly once, in any order, split by spaces or
/// commas, and packs them less `first` into nibbles, lowest first. Returns how many there were too.
pub fn parse(text: &str, first: u8) -> Result<(u64, usize), BadInput> {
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
pub fn pack(nibbles: &[u8]) -> u64 {
    nibbles.iter().rev().fold(0, |packed, &nibble| packed << 4 | u64::from(nibble))
}

#[inline]
pub fn unpack(packed: u64) -> [u8; 16] {
    std::array::from_fn(|place| (packed >> (4 * place) & 15) as u8)
}

/// The rank of a packed permutation of `count` values.
#[inline]
pub fn rank(count: usize, packed: u64) -> u64 {
    permutation::rank(count, &unpack(packed)[..count])
}

/// The inverse of [`rank`].
#[inline]
pub fn unrank(count: usize, rank: u64) -> u64 {
    let mut values = [0; 16];
    permutation::unrank(count, rank, &mut values[..count]);
    pack(&values)
}
