//! The Towers of Hanoi, with three or four pegs.

use search_core::{Ranked, StateSpace, Symmetric};

use crate::BadInput;

/// A state is a number with one digit a disc, in base `pegs`, the smallest disc lowest. A move
/// is the pair of pegs that a disc leaves and joins.
#[derive(Clone, Copy, Debug)]
pub struct Hanoi {
    pegs: u64,
    discs: u32,
}

impl Hanoi {
    /// Three or four pegs, and up to 31 discs.
    pub fn new(pegs: u64, discs: u32) -> Result<Self, BadInput> {
        if !(3..=4).contains(&pegs) || discs > 31 {
            return Err(BadInput(format!(
                "expected 3 or 4 pegs and at most 31 discs, not {pegs} and {discs}"
            )));
        }
        Ok(Self { pegs, discs })
    }

    /// Reads each disc's peg as a letter, the largest disc first: `AAA` is a tower on peg A.
    pub fn parse(pegs: u64, text: &str) -> Result<(Self, u64), BadInput> {
        let hanoi = Self::new(pegs, text.chars().count().try_into().unwrap_or(u32::MAX))?;
        let state = (1..).zip(text.chars()).try_fold(0, |state, (place, letter)| {
            let peg = letter.to_digit(36).and_then(|digit| u64::from(digit).checked_sub(10));
            let cause =
                || format!("letter {place} is {letter:?}, which is none of the {pegs} pegs");
            Ok(state * pegs + peg.filter(|&peg| peg < pegs).ok_or_else(|| BadInput(cause()))?)
        })?;
        Ok((hanoi, state))
    }

    /// The inverse of [`parse`](Self::parse).
    pub fn format(&self, state: u64) -> String {
        let letter = |disc| char::from(b'A' + (state / self.pegs.pow(disc) % self.pegs) as u8);
        (0..self.discs).rev().map(letter).collect()
    }

    /// Every disc on the last peg. Every disc on the first is state 0.
    pub fn goal(&self) -> u64 {
        self.rank_count() - 1
    }
}

impl StateSpace for Hanoi {
    type State = u64;
    type Move = (char, char);
    type Cost = u32;

    fn successors(&self, &state: &u64, mut emit: impl FnMut((char, char), u64, u32)) {
        let name = |peg: u64| char::from(b'A' + peg as u8);
        // The pegs that hold no smaller disc than the current one.
        let mut free = (1u32 << self.pegs) - 1;
        let (mut rest, mut weight) = (state, 1);
        for _ in 0..self.discs {
            let from = rest % self.pegs;
            if free >> from & 1 == 1 {
                free ^= 1 << from;
                for to in (0..self.pegs).filter(|to| free >> to & 1 == 1) {
                    emit((name(from), name(to)), state - from * weight + to * weight, 1);
                }
            }
            (rest, weight) = (rest / self.pegs, weight * self.pegs);
        }
    }
}

impl Symmetric for Hanoi {}

impl Ranked for Hanoi {
    fn rank_count(&self) -> u64 {
        self.pegs.pow(self.discs)
    }

    fn rank(&self, &state: &u64) -> u64 {
        state
    }

    fn unrank(&self, rank: u64) -> u64 {
        rank
    }
}
