//! One layer as a bitset.

use crate::budget::Budget;
use crate::budget::reason::Reason;
use crate::hardware::Zeroed;
use crate::space::block::{BITS, WORDS, Words, locate, ranks_in};

/// A bit for each rank. An empty block lies before and after the real ones, so that a kernel's
/// shifted read never needs an edge case.
#[derive(Default)]
pub struct Bitmap {
    words: Zeroed<u64>,
    /// For each block, zero if no bit is set.
    occupied: Zeroed<u8>,
}

impl Bitmap {
    pub fn new(blocks: usize, budget: &Budget<'_>) -> Result<Self, Reason> {
        let words = budget.zeroed(((blocks + 2) * WORDS) as u64)?;
        words.expect_full_use();
        Ok(Self { words, occupied: budget.zeroed(blocks as u64 + 2)? })
    }

    pub fn is_allocated(&self) -> bool {
        !self.words.is_empty()
    }

    pub fn insert(&mut self, rank: u64) {
        let (word, bit) = locate(rank + BITS);
        self.words[word] |= bit;
        self.occupied[word / WORDS] = 1;
    }

    pub fn clear(&mut self) {
        let (blocks, occupied) = self.blocks_mut();
        for (block, occupied) in blocks.iter_mut().zip(occupied).filter(|(_, flag)| **flag != 0) {
            (*block, *occupied) = ([0; WORDS], 0);
        }
    }

    /// The words and the flags, with the empty blocks at the ends.
    #[inline(always)]
    pub fn padded(&self) -> (&[u64], &[u8]) {
        (&self.words, &self.occupied)
    }

    /// The blocks that hold ranks, and their flags.
    #[inline(always)]
    pub fn blocks(&self) -> (&[Words], &[u8]) {
        let inner = 1..self.occupied.len() - 1;
        (&self.words.as_chunks().0[inner.clone()], &self.occupied[inner])
    }

    pub fn blocks_mut(&mut self) -> (&mut [Words], &mut [u8]) {
        let inner = 1..self.occupied.len() - 1;
        (&mut self.words.as_chunks_mut().0[inner.clone()], &mut self.occupied[inner])
    }

    /// Each word of the occupied blocks, with its index.
    pub fn words(&self) -> impl Iterator<Item = (usize, u64)> {
        let (blocks, occupied) = self.blocks();
        let occupied = blocks.iter().zip(occupied).enumerate().filter(|(_, (_, flag))| **flag != 0);
        occupied.flat_map(|(nth, (words, _))| (nth * WORDS..).zip(words.iter().copied()))
    }

    pub fn ranks(&self) -> impl Iterator<Item = u64> {
        self.words().flat_map(|(index, word)| ranks_in(index, word))
    }
}
