//! The registries that look states up by rank.

use std::borrow::Cow;

use super::arena::Arena;
use super::{Id, NO_ID, Registry};
use crate::budget::reason::Reason;
use crate::budget::{Budget, with_room};
use crate::hardware::{Zeroed, prefetch};
use crate::space::{Ranked, checked_rank};

/// From this many states on, look-ups miss the cache.
const LARGE: usize = 1 << 18;

/// Numbers states in order of discovery, so that columns grow only with the states reached.
pub struct RankRegistry<State> {
    arena: Arena<State>,
    /// By rank: the id plus one, or zero.
    slots: Zeroed<Id>,
}

impl<State> Default for RankRegistry<State> {
    fn default() -> Self {
        Self { arena: Arena::default(), slots: Zeroed::default() }
    }
}

impl<S: Ranked> Registry<S> for RankRegistry<S::State> {
    const TRUSTS_RANKS: bool = true;

    fn reset(&mut self, space: &S, budget: &Budget<'_>) -> Result<(), Reason> {
        if self.slots.is_empty() {
            self.slots = budget.zeroed(space.rank_count())?;
        }
        for state in &self.arena.states {
            self.slots[space.rank(state) as usize] = 0;
        }
        self.arena.clear(budget);
        Ok(())
    }

    #[inline(always)]
    fn key(space: &S, state: &S::State) -> u64 {
        checked_rank(space, state)
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.arena.states.len()
    }

    #[inline(always)]
    fn state(&self, _: &S, id: usize) -> Cow<'_, S::State> {
        Cow::Borrowed(&self.arena.states[id])
    }

    #[inline(always)]
    fn get(&self, rank: u64, _: &S::State) -> Option<usize> {
        (self.slots[rank as usize] as usize).checked_sub(1)
    }

    #[inline]
    fn reserve(&mut self, extra: usize, space: &S, budget: &Budget<'_>) -> Result<usize, Reason> {
        self.arena.reserve(extra, space, budget)
    }

    #[inline(always)]
    fn insert(&mut self, rank: u64, state: S::State, _: Id) -> (usize, bool) {
        let slot = &mut self.slots[rank as usize];
        if *slot != 0 {
            return (*slot as usize - 1, false);
        }
        let id = self.arena.states.len();
        *slot = id as Id + 1;
        with_room(&mut self.arena.states).push(state);
        (id, true)
    }

    #[inline(always)]
    fn swap_state(&mut self, id: usize, other: &mut S::State) {
        std::mem::swap(&mut self.arena.states[id], other);
    }

    #[inline(always)]
    fn is_large(&self) -> bool {
        self.arena.states.len() >= LARGE
    }

    #[inline(always)]
    fn prefetch_slot(&self, rank: u64) {
        prefetch(&self.slots, rank as usize);
    }

    #[inline(always)]
    fn guess(&self, rank: u64) -> Id {
        self.slots[rank as usize].wrapping_sub(1)
    }

    #[inline(always)]
    fn prefetch_state(&self, id: usize) {
        prefetch(&self.arena.states, id);
    }

    fn release_index(&mut self, budget: &Budget<'_>) {
        budget.refund(size_of_val(&*std::mem::take(&mut self.slots)));
    }
}

/// Stores nothing: a state's id is its rank, and no state is ever new. It suits a column that has
/// a cell for every rank.
#[derive(Default)]
pub struct Ranks {
    count: usize,
}

impl<S: Ranked> Registry<S> for Ranks {
    const STORES_STATES: bool = false;
    const TRUSTS_RANKS: bool = true;

    fn reset(&mut self, space: &S, _: &Budget<'_>) -> Result<(), Reason> {
        self.count = usize::try_from(space.rank_count()).map_err(|_| Reason::Memory)?;
        Ok(())
    }

    #[inline(always)]
    fn key(space: &S, state: &S::State) -> u64 {
        checked_rank(space, state)
    }

    fn len(&self) -> usize {
        self.count
    }

    #[inline(always)]
    fn state(&self, space: &S, id: usize) -> Cow<'_, S::State> {
        Cow::Owned(space.unrank(id as u64))
    }

    #[inline(always)]
    fn get(&self, rank: u64, _: &S::State) -> Option<usize> {
        Some(rank as usize)
    }

    fn reserve(&mut self, extra: usize, _: &S, _: &Budget<'_>) -> Result<usize, Reason> {
        Ok(extra)
    }

    #[inline(always)]
    fn insert(&mut self, rank: u64, _: S::State, _: Id) -> (usize, bool) {
        (rank as usize, false)
    }

    fn swap_state(&mut self, _: usize, _: &mut S::State) {
        unreachable!("no state is stored");
    }

    /// Always true, so that every state passes through a batch, which lets the column widen first.
    fn is_large(&self) -> bool {
        true
    }

    fn prefetch_slot(&self, _: u64) {}

    #[inline(always)]
    fn guess(&self, rank: u64) -> Id {
        Id::try_from(rank).unwrap_or(NO_ID)
    }

    fn prefetch_state(&self, _: usize) {}

    fn release_index(&mut self, _: &Budget<'_>) {}
}
