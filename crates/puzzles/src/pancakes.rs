//! Pancake sorting: a move flips the top few pancakes of a stack.

use search_core::{Ranked, StateSpace, Symmetric, permutation};

use crate::BadInput;
use crate::nibbles::{self, unpack};

/// Stacks of up to 16 pancakes. A state holds a size in each nibble, the top one lowest; a move
/// is the number of pancakes flipped.
#[derive(Clone, Copy, Debug)]
pub struct Pancakes {
    count: usize,
    ranks: u64,
}

impl Pancakes {
    /// Stacks of `count` pancakes.
    ///
    /// # Panics
    /// If `count` is over 16.
    pub fn new(count: usize) -> Self {
        assert!(count <= 16, "a stack holds at most 16 pancakes, not {count}");
        Self { count, ranks: permutation::count(count, count).expect("16! fits") }
    }

    /// Reads a stack of the sizes 1 to n, from the top down.
    pub fn parse(text: &str) -> Result<(Self, u64), BadInput> {
        nibbles::parse(text, 1).map(|(stack, count)| (Self::new(count), stack))
    }

    /// The stack with the smallest on top.
    pub fn sorted(&self) -> u64 {
        self.unrank(0)
    }

    /// Helmert's gap heuristic: each pair of neighbours that differ by more than one size, the
    /// plate included, needs a flip between them.
    pub fn gaps(&self, &stack: &u64) -> u32 {
        let sizes = unpack(stack);
        let below = sizes[..self.count].iter().copied().skip(1).chain([self.count as u8]);
        below.zip(&sizes[..self.count]).filter(|&(below, &size)| size.abs_diff(below) > 1).count()
            as u32
    }
}

impl StateSpace for Pancakes {
    type State = u64;
    type Move = usize;
    type Cost = u32;

    #[inline]
    fn successors(&self, &stack: &u64, mut emit: impl FnMut(usize, u64, u32)) {
        const LOW_NIBBLES: u64 = 0x0f0f_0f0f_0f0f_0f0f;
        let reversed = ((stack & LOW_NIBBLES) << 4 | stack >> 4 & LOW_NIBBLES).swap_bytes();
        for flipped in 2..self.count + 1 {
            let rest = 64 - 4 * flipped;
            emit(flipped, stack & !(u64::MAX >> rest) | reversed >> rest, 1);
        }
    }
}

impl Symmetric for Pancakes {}

impl Ranked for Pancakes {
    fn rank_count(&self) -> u64 {
        self.ranks
    }

    fn rank(&self, &stack: &u64) -> u64 {
        nibbles::rank(self.count, stack)
    }

    fn unrank(&self, rank: u64) -> u64 {
        nibbles::unrank(self.count, rank)
    }
}
