//! The inner loop of a sweep: running the kernel over a run of blocks.

use super::block::{BITS, Bitmap, Block, WORDS, Words};
use crate::Layered;
use crate::hardware::with_wide_vectors;

/// Everything that a sweep writes for the blocks from number `first` on.
pub struct Region<'a> {
    pub first: usize,
    pub next: &'a mut [Words],
    pub occupied: &'a mut [u8],
    pub low: &'a mut [Words],
    /// Empty if paths are not kept.
    pub high: &'a mut [Words],
    pub finished: &'a mut [u8],
}

impl Region<'_> {
    /// Fewer blocks than this are not worth handing to another thread.
    #[cfg(feature = "rayon")]
    pub const BLOCKS_PER_TASK: usize = 128;

    pub fn split_at(self, mid: usize) -> (Self, Self) {
        let next = self.next.split_at_mut(mid);
        let occupied = self.occupied.split_at_mut(mid);
        let low = self.low.split_at_mut(mid);
        let high = self.high.split_at_mut(mid.min(self.high.len()));
        let finished = self.finished.split_at_mut(mid);
        let part = |first, next, occupied, low, high, finished| Self {
            first,
            next,
            occupied,
            low,
            high,
            finished,
        };
        (
            part(self.first, next.0, occupied.0, low.0, high.0, finished.0),
            part(self.first + mid, next.1, occupied.1, low.1, high.1, finished.1),
        )
    }

    #[cfg(feature = "rayon")]
    pub fn sweep_in_parallel(self, space: &impl Layered, layer: &Bitmap, label: u64) -> u64 {
        let len = self.next.len();
        if len <= Self::BLOCKS_PER_TASK {
            return self.sweep(space, layer, label);
        }
        let (left, right) = self.split_at(len / 2);
        let counts = rayon::join(
            || left.sweep_in_parallel(space, layer, label),
            || right.sweep_in_parallel(space, layer, label),
        );
        counts.0 + counts.1
    }

    /// Finds, labels and counts the new states that are one move from `layer`.
    pub fn sweep(self, space: &impl Layered, layer: &Bitmap, label: u64) -> u64 {
        with_wide_vectors(
            #[inline(always)]
            || {
                let (mut count, mut reached, mut no_high) = (0, [0; WORDS], [0; WORDS]);
                for nth in 0..self.next.len() {
                    let next = &mut self.next[nth];
                    let mut found = 0;
                    if self.finished[nth] == 0 {
                        let mut block = Block::new(layer, self.first + nth, &mut reached);
                        space.expand(&mut block);
                        if block.is_touched() {
                            let blocked = blocked(space, self.first + nth);
                            let planes = (
                                &mut self.low[nth],
                                self.high.get_mut(nth).unwrap_or(&mut no_high),
                            );
                            let is_finished;
                            (found, is_finished) =
                                settle(&mut reached, &blocked, planes, label, next);
                            self.finished[nth] = is_finished.into();
                            self.occupied[nth] = (found > 0).into();
                        }
                    }
                    if found == 0 && std::mem::take(&mut self.occupied[nth]) != 0 {
                        *next = [0; WORDS];
                    }
                    count += found;
                }
                count
            },
        )
    }
}

/// The ranks of a block that the space blocks, or that lie past its end.
#[inline(always)]
pub fn blocked(space: &impl Layered, block: usize) -> Words {
    let mut words = [0; WORDS];
    space.blocked(block * WORDS, &mut words);
    let ranks = space.rank_count() - block as u64 * BITS;
    if ranks < BITS {
        let last = (ranks / 64) as usize;
        words[last] |= u64::MAX << (ranks % 64);
        words[last + 1..].fill(u64::MAX);
    }
    words
}

/// Moves what is new from `reached` into `next` and the planes. Returns how many states that is,
/// and whether the block has none left to reach.
#[inline(always)]
fn settle(
    reached: &mut Words,
    blocked: &Words,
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
