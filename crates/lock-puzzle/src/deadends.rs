//! The set of dead codes.

use std::collections::TryReserveError;

use foldhash::HashSet;

use crate::Code;

#[derive(Clone, Debug)]
pub enum Deadends {
    Ranks(DeadRanks),
    /// For a lock whose codes have several limbs.
    Codes(HashSet<Code>),
}

#[derive(Clone, Debug)]
pub enum DeadRanks {
    Bits(Bits),
    /// For deadends too sparse to deserve a bitset. The sweep reads the sorted list.
    Sparse {
        set: HashSet<u64>,
        sorted: Vec<u64>,
    },
}

/// A bit for each state.
#[derive(Clone, Debug)]
pub struct Bits(Vec<u64>);

impl Bits {
    #[inline(always)]
    pub fn contains(&self, rank: u64) -> bool {
        self.0[(rank / 64) as usize] >> (rank % 64) & 1 == 1
    }
}

impl DeadRanks {
    pub fn new(mut ranks: Vec<u64>, state_count: u64) -> Result<Self, TryReserveError> {
        // Up to here the bitset is about as small as the hash set would be.
        if state_count <= (1 << 17) + 256 * ranks.len() as u64 {
            let mut words = Vec::new();
            words.try_reserve_exact(state_count.div_ceil(64) as usize)?;
            words.resize(state_count.div_ceil(64) as usize, 0);
            ranks.into_iter().for_each(|rank| words[(rank / 64) as usize] |= 1 << (rank % 64));
            return Ok(Self::Bits(Bits(words)));
        }
        let mut set = HashSet::default();
        set.try_reserve(ranks.len())?;
        set.extend(&ranks);
        ranks.sort_unstable();
        Ok(Self::Sparse { set, sorted: ranks })
    }

    #[inline(always)]
    pub fn contains(&self, rank: u64) -> bool {
        match self {
            Self::Bits(bits) => bits.contains(rank),
            Self::Sparse { set, .. } => !set.is_empty() && set.contains(&rank),
        }
    }

    /// Writes the bitset's words from `first_word` on into `out`, which is clear.
    #[inline(always)]
    pub fn write_words(&self, first_word: usize, out: &mut [u64]) {
        match self {
            Self::Bits(Bits(words)) => {
                let words = &words[first_word..];
                // All but the last block have a length that the compiler knows.
                match words.get(..out.len()) {
                    Some(block) => out.copy_from_slice(block),
                    None => out[..words.len()].copy_from_slice(words),
                }
            }
            Self::Sparse { sorted, .. } => {
                let first = first_word as u64 * 64;
                for rank in &sorted[sorted.partition_point(|&rank| rank < first)..] {
                    let Some(word) = out.get_mut(((rank - first) / 64) as usize) else { break };
                    *word |= 1 << (rank % 64);
                }
            }
        }
    }
}
