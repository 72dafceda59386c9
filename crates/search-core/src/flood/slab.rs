//! A run of blocks that one thread finishes for the next layer. It writes only to itself.

use crate::budget::reason::Reason;
use crate::hardware::with_modern_instructions;
use crate::space::Layered;
use crate::space::block::{BITS, WORDS, Words};

/// The bit of a stamp which says that every state of the block has been reached. Passes have lower
/// numbers.
pub const FULL: u8 = 1 << 7;

/// The blocks from number `first` on.
pub struct Slab<'a> {
    pub first: usize,
    pub next: &'a mut [Words],
    pub occupied: &'a mut [u8],
    /// The two bits of each rank's label. `high` is empty if paths are not kept.
    pub low: &'a mut [Words],
    pub high: &'a mut [Words],
    /// For each block, which layer it was last finished for, so that a stopped pass can go on.
    pub stamps: &'a mut [u8],
}

/// The layer that a pass makes.
#[derive(Clone, Copy)]
pub struct Pass {
    pub label: u64,
    pub stamp: u8,
    /// Whether bits may have been set in `next` without its flags.
    pub is_marked: bool,
}

/// What a way of finding the next layer knows about a block.
pub struct Before<'a> {
    pub index: usize,
    pub low: &'a Words,
    pub high: &'a Words,
    pub next: &'a Words,
}

/// What a way of finding the next layer has found in a block. It begins on a cache line, so that no
/// vector straddles two.
#[repr(align(64))]
pub struct Found {
    /// The ranks that are one step from the layer. It starts clear.
    pub reached: Words,
    /// The ranks that can never be entered. It starts as the slab's previous block left it.
    pub blocked: Words,
}

impl Slab<'_> {
    /// Labels the new states among those that `reach` finds in each block, and adds their number
    /// to `count`. `reach` returns whether it found anything.
    #[inline(always)]
    pub fn settle(
        &mut self,
        pass: Pass,
        count: &mut u64,
        mut reach: impl FnMut(Before<'_>, &mut Found) -> Result<bool, Reason>,
    ) -> Result<(), Reason> {
        with_modern_instructions(
            #[inline(always)]
            || {
                let mut found = Found { reached: [0; WORDS], blocked: [0; WORDS] };
                let mut no_high = [0; WORDS];
                for nth in 0..self.next.len() {
                    let (next, stamp) = (&mut self.next[nth], &mut self.stamps[nth]);
                    if *stamp & !FULL == pass.stamp {
                        continue;
                    }
                    let (low, high) =
                        (&mut self.low[nth], self.high.get_mut(nth).unwrap_or(&mut no_high));
                    if *stamp & FULL != 0 {
                        *stamp = pass.stamp | FULL;
                        if pass.is_marked || self.occupied[nth] != 0 {
                            (*next, self.occupied[nth]) = ([0; WORDS], 0);
                        }
                        continue;
                    }
                    if reach(Before { index: self.first + nth, low, high, next }, &mut found)? {
                        let (new, is_full) = label(&mut found, (low, high), pass.label, next);
                        *count += new;
                        self.occupied[nth] = (new > 0).into();
                        *stamp = pass.stamp | if is_full { FULL } else { 0 };
                    } else {
                        if std::mem::take(&mut self.occupied[nth]) != 0 {
                            *next = [0; WORDS];
                        }
                        *stamp = pass.stamp;
                    }
                }
                Ok(())
            },
        )
    }
}

/// Adds the ranks of a block that lie past the end of a space to `words`.
#[inline(always)]
pub fn add_past_end(rank_count: u64, block: usize, words: &mut Words) {
    let ranks = rank_count - block as u64 * BITS;
    if ranks < BITS {
        let last = (ranks / 64) as usize;
        words[last] |= u64::MAX << (ranks % 64);
        words[last + 1..].fill(u64::MAX);
    }
}

/// Sets `words` to the ranks of a block that the space blocks, or that lie past its end.
#[inline(always)]
pub fn write_blocked(space: &impl Layered, block: usize, words: &mut Words) {
    *words = [0; WORDS];
    space.blocked(block * WORDS, words);
    add_past_end(space.rank_count(), block, words);
}

/// Moves what is new from `reached` into `next` and the labels. Returns how many states that is,
/// and whether the block has none left to reach.
#[inline(always)]
fn label(
    Found { reached, blocked }: &mut Found,
    (low, high): (&mut Words, &mut Words),
    label: u64,
    next: &mut Words,
) -> (u64, bool) {
    let (to_low, to_high) = ((label & 1).wrapping_neg(), (label >> 1).wrapping_neg());
    let mut closed_everywhere = u64::MAX;
    for w in 0..WORDS {
        let closed = low[w] | high[w] | blocked[w];
        let new = std::mem::take(&mut reached[w]) & !closed;
        next[w] = new;
        low[w] |= new & to_low;
        high[w] |= new & to_high;
        closed_everywhere &= closed | new;
    }
    (next.iter().map(|word| u64::from(word.count_ones())).sum(), closed_everywhere == u64::MAX)
}
