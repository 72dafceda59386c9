//! The layers that a flood has passed, packed tightly. Where moves may be one-way, a depth modulo 3
//! does not find the way back, so the layers themselves are needed.

use std::ops::Range;

use crate::budget::Budget;
use crate::budget::reason::Reason;
use crate::space::block::{locate, ranks_in};

/// The most bytes that one rank takes in a list.
const LONGEST: usize = 10;

enum Layer {
    /// Where in `bytes` the differences between successive ranks lie, seven bits to a byte.
    Listed(Range<usize>),
    Bits(Vec<u64>),
}

#[derive(Default)]
pub struct History {
    layers: Vec<Layer>,
    bytes: Vec<u8>,
}

impl History {
    pub fn len(&self) -> u64 {
        self.layers.len() as u64
    }

    pub fn clear(&mut self, budget: &Budget<'_>) {
        self.bytes.clear();
        for layer in self.layers.drain(..) {
            if let Layer::Bits(mut words) = layer {
                budget.release(&mut words);
            }
        }
    }

    pub fn add_list(
        &mut self,
        mut ranks: impl Iterator<Item = u64>,
        budget: &Budget<'_>,
    ) -> Result<(), Reason> {
        let (first, mut previous) = (self.bytes.len(), 0u64);
        ranks.try_for_each(|rank| {
            budget.reserve(&mut self.bytes, LONGEST)?;
            // The sign goes in the lowest bit, so that small steps either way are small numbers.
            let difference = rank.wrapping_sub(std::mem::replace(&mut previous, rank)) as i64;
            let mut rest = (difference << 1 ^ difference >> 63) as u64;
            while rest >= 0x80 {
                self.bytes.push(rest as u8 | 0x80);
                rest >>= 7;
            }
            self.bytes.push(rest as u8);
            Ok(())
        })?;
        budget.push(&mut self.layers, Layer::Listed(first..self.bytes.len()))
    }

    pub fn add_bits(&mut self, words: &[u64], budget: &Budget<'_>) -> Result<(), Reason> {
        let mut copy = Vec::new();
        budget.reserve(&mut self.layers, 1)?;
        budget.reserve(&mut copy, words.len())?;
        copy.extend_from_slice(words);
        self.layers.push(Layer::Bits(copy));
        Ok(())
    }

    pub fn contains(&self, depth: u64, rank: u64) -> bool {
        match &self.layers[depth as usize] {
            Layer::Bits(words) => words[locate(rank).0] & locate(rank).1 != 0,
            Layer::Listed(range) => decode(&self.bytes[range.clone()]).any(|other| other == rank),
        }
    }

    pub fn ranks(&self, depth: u64) -> Box<dyn Iterator<Item = u64> + '_> {
        match &self.layers[depth as usize] {
            Layer::Bits(words) => {
                Box::new(words.iter().enumerate().flat_map(|(index, &word)| ranks_in(index, word)))
            }
            Layer::Listed(range) => Box::new(decode(&self.bytes[range.clone()])),
        }
    }
}

fn decode(bytes: &[u8]) -> impl Iterator<Item = u64> {
    let (mut rank, mut number, mut shift) = (0u64, 0u64, 0);
    bytes.iter().filter_map(move |&byte| {
        number |= u64::from(byte & 0x7f) << shift;
        shift += 7;
        if byte >= 0x80 {
            return None;
        }
        rank = rank.wrapping_add(number >> 1 ^ (number & 1).wrapping_neg());
        (number, shift) = (0, 0);
        Some(rank)
    })
}
