//! The dense store: arrays indexed by rank.

use super::block::ranks_in;
use super::packed::Packed;
use super::queue::{Batch, Queue};
use super::{Arena, BATCH, Id, Index, Numbering, append, locate, zeroed};
use crate::hardware::{Zeroed, prefetch};
use crate::meter::Meter;
use crate::space::checked_rank;
use crate::{Ranked, Reason};

pub struct RankIndex<S: Ranked> {
    arena: Arena<S>,
    /// By rank: the id plus one, or zero.
    slots: Zeroed<Id>,
}

impl<S: Ranked> Default for RankIndex<S> {
    fn default() -> Self {
        Self { arena: Arena::default(), slots: Zeroed::default() }
    }
}

impl<S: Ranked> Index<S> for RankIndex<S> {
    fn reset(&mut self, space: &S, meter: &mut Meter<'_, S>) -> Result<(), Reason> {
        if self.slots.is_empty() {
            self.slots = zeroed(space.rank_count(), meter)?;
        }
        for state in &self.arena.states {
            self.slots[space.rank(state) as usize] = 0;
        }
        self.arena.clear(meter);
        Ok(())
    }

    #[inline(always)]
    fn key(space: &S, state: &S::State) -> u64 {
        checked_rank(space, state)
    }

    #[inline(always)]
    fn prefetch(&self, rank: u64) {
        prefetch(&self.slots, rank as usize);
    }

    #[inline]
    fn reserve(&mut self, extra: usize, space: &S, meter: &mut Meter<'_, S>) -> Result<(), Reason> {
        self.arena.reserve(extra, space, meter)
    }

    #[inline(always)]
    fn intern(&mut self, rank: u64, state: S::State) -> (Id, bool) {
        let slot = &mut self.slots[rank as usize];
        let is_new = *slot == 0;
        if is_new {
            self.arena.states.push(state);
            *slot = self.arena.states.len() as Id;
        }
        (*slot - 1, is_new)
    }

    #[inline(always)]
    fn get(&self, rank: u64, _: &S::State) -> Option<Id> {
        self.slots[rank as usize].checked_sub(1)
    }

    #[inline(always)]
    fn prefetch_state(&self, rank: u64) -> Id {
        // A rank is proof enough, so the state itself is never compared.
        self.slots[rank as usize].saturating_sub(1)
    }

    #[inline(always)]
    fn states(&self) -> &[S::State] {
        &self.arena.states
    }

    #[inline(always)]
    fn is_large(&self) -> bool {
        self.arena.states.len() >= 1 << 18
    }
}

/// A bitset of up to this many words stays in the cache.
const CACHED_WORDS: usize = 1 << 19;

/// A bit for each rank, and the ranks in order of discovery.
#[derive(Default)]
pub struct RankQueue {
    seen: Zeroed<u64>,
    ranks: Packed,
    has_forgotten: bool,
}

impl<S: Ranked> Queue<S> for RankQueue {
    type Candidate = u64;

    fn restart(&mut self, space: &S, meter: &mut Meter<'_, S>) -> Result<(), Reason> {
        if self.seen.is_empty() {
            self.seen = zeroed(space.rank_count().div_ceil(64), meter)?;
        } else if self.has_forgotten || self.ranks.len() > self.seen.len() / 8 {
            self.seen.fill(0);
        } else {
            (0..self.ranks.len()).for_each(|nth| self.seen[locate(self.ranks.get(nth)).0] = 0);
        }
        self.ranks.clear_for(space.rank_count());
        self.has_forgotten = false;
        Ok(())
    }

    #[inline(always)]
    fn offer(&self, space: &S, state: S::State, parent: usize, batch: &mut Batch<u64>) {
        let rank = checked_rank(space, &state);
        let (word, bit) = locate(rank);
        let is_seen = if self.seen.len() > CACHED_WORDS {
            prefetch(&self.seen, word);
            false
        } else {
            self.seen[word] & bit != 0
        };
        // Taking it back costs less than a branch that cannot be predicted.
        append(batch, || (rank, parent));
        batch.truncate(batch.len() - usize::from(is_seen));
    }

    /// Small searches take small batches, so as not to run far past their goal.
    #[inline(always)]
    fn batch_len(&self) -> usize {
        (self.ranks.len() / 4).clamp(1, BATCH)
    }

    #[inline(always)]
    fn admit(
        &mut self,
        batch: &mut Batch<u64>,
        mut adopted: impl FnMut(usize),
        space: &S,
        meter: &mut Meter<'_, S>,
    ) -> Result<(), Reason> {
        // A flood that has come this far will probably fill the space. Each doubling would leave a
        // copy behind on the heap.
        if !self.has_forgotten && self.ranks.len() as u64 > (space.rank_count() / 16).max(1 << 16) {
            self.ranks.make_room_for(space.rank_count(), meter)?;
        }
        for candidates in batch.chunks(64) {
            // Whether a state is new cannot be predicted, so sift them without branching.
            let (seen, mut new) = (&mut *self.seen, 0);
            for (nth, &(rank, _)) in candidates.iter().enumerate() {
                let (word, bit) = locate(rank);
                new |= u64::from(seen[word] & bit == 0) << nth;
                seen[word] |= bit;
            }
            let first = self.ranks.len();
            self.ranks.extend_to(first + new.count_ones() as usize, meter)?;
            for (position, nth) in (first..).zip(ranks_in(0, new)) {
                let (rank, parent) = candidates[nth as usize];
                self.ranks.set_last(position, rank);
                adopted(parent);
            }
        }
        batch.clear();
        Ok(())
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.ranks.len()
    }

    #[inline(always)]
    fn with_state<R>(&self, space: &S, position: usize, read: impl FnOnce(&S::State) -> R) -> R {
        read(&space.unrank(self.ranks.get(position)))
    }

    #[inline]
    fn has_seen(&self, space: &S, state: &S::State) -> bool {
        let (word, bit) = locate(checked_rank(space, state));
        self.seen[word] & bit != 0
    }

    fn forget(&mut self, count: usize) -> usize {
        // A short queue is kept, since it says which words to clear.
        if count <= self.seen.len() / 8 {
            return 0;
        }
        self.has_forgotten = true;
        self.ranks.remove_first(count);
        count
    }
}

/// A state's number is its rank.
#[derive(Default)]
pub struct RankNumbering;

impl<S: Ranked> Numbering<S> for RankNumbering {
    #[inline]
    fn count(&self, space: &S) -> usize {
        usize::try_from(space.rank_count()).unwrap_or(usize::MAX)
    }

    #[inline]
    fn number(
        &mut self,
        space: &S,
        state: S::State,
        _: &mut Meter<'_, S>,
    ) -> Result<usize, Reason> {
        Ok(checked_rank(space, &state) as usize)
    }

    #[inline]
    fn find(&self, space: &S, state: &S::State) -> Option<usize> {
        Some(checked_rank(space, state) as usize)
    }

    #[inline]
    fn state(&self, space: &S, number: usize) -> S::State {
        space.unrank(number as u64)
    }

    #[inline]
    fn link(&mut self, _: usize, _: usize) {}
}
