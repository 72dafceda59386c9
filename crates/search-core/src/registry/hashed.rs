//! The hashed registry: an arena of states, and a table of their ids.

use std::borrow::Cow;
use std::hash::{BuildHasher, Hash};
use std::mem::needs_drop;

use foldhash::fast::FixedState;

use super::arena::Arena;
use super::slots::{Probe, Slots};
use super::{Id, Lent, Registry};
use crate::budget::reason::Reason;
use crate::budget::spares::Recycled;
use crate::budget::{Budget, with_room};
use crate::hardware::prefetch;
use crate::space::StateSpace;

/// States are rehashed this many at a time, with a look at the limits in between.
const REHASH_CHUNK: usize = 1024;

#[inline(always)]
pub fn hash<State: Hash>(state: &State) -> u64 {
    FixedState::default().hash_one(state)
}

pub struct HashRegistry<State> {
    arena: Arena<State>,
    /// The hash of each state that owns memory, since hashing those again would be slow.
    keys: Recycled<u64>,
    slots: Slots,
    /// States before this id can be read, but not looked up. The table counts from here.
    first_indexed: usize,
    /// While the table is being rebuilt, the first id that it still lacks.
    rehash_from: Option<usize>,
}

impl<State> Default for HashRegistry<State> {
    fn default() -> Self {
        let (arena, keys, slots) = Default::default();
        Self { arena, keys, slots, first_indexed: 0, rehash_from: None }
    }
}

impl<State: Eq + Hash> HashRegistry<State> {
    /// From this many slots on, look-ups miss the cache. States that own memory fill it sooner.
    const LARGE: usize = if needs_drop::<State>() { 1 << 18 } else { 1 << 19 };

    #[inline(always)]
    pub fn states(&self) -> &[State] {
        &self.arena.states
    }

    #[inline(always)]
    fn holds(&self, indexed: usize, state: &State) -> bool {
        self.arena.states.get(self.first_indexed + indexed) == Some(state)
    }

    #[inline(always)]
    fn settle(&mut self, probe: Probe, key: u64, state: State) -> (usize, bool) {
        match probe {
            Ok(indexed) => (self.first_indexed + indexed, false),
            Err(position) => {
                let id = self.arena.states.len();
                self.slots.fill(position, key, id - self.first_indexed);
                with_room(&mut self.arena.states).push(state);
                if const { needs_drop::<State>() } {
                    self.keys.push(key);
                }
                (id, true)
            }
        }
    }

    /// Drops the first `count` states, so that the ids of the rest fall by as much. If
    /// `keeps_index` is false, the rest can no longer be looked up.
    pub fn forget(
        &mut self,
        count: usize,
        keeps_index: bool,
        budget: &Budget<'_>,
    ) -> Result<(), Reason> {
        self.arena.remove_first(count, budget);
        if const { needs_drop::<State>() } {
            self.keys.drain(..count);
        }
        let len = self.arena.states.len();
        self.first_indexed = if keeps_index { 0 } else { len };
        self.rehash_from = Some(self.first_indexed);
        // The next layer is likely to be about as large as the last.
        self.slots.clear_for(len.min(self.slots.capacity), Self::LARGE, budget)
    }

    /// Makes the table hold `indexed` states. If a limit stops this, the next call goes on with it.
    #[cold]
    fn rebuild(&mut self, indexed: usize, budget: &Budget<'_>) -> Result<(), Reason> {
        if indexed > self.slots.capacity || self.slots.capacity == 0 {
            self.rehash_from = Some(self.first_indexed);
            self.slots.clear_for(indexed, Self::LARGE, budget)?;
        }
        let (len, mut buffer) = (self.arena.states.len(), Vec::new());
        while let Some(first) = self.rehash_from.filter(|&first| first < len) {
            let chunk = first..len.min(first + REHASH_CHUNK);
            self.rehash_from = Some(chunk.end);
            let keys = if const { needs_drop::<State>() } {
                &self.keys[chunk]
            } else {
                buffer.clear();
                buffer.extend(self.arena.states[chunk].iter().map(hash));
                &buffer[..]
            };
            self.slots.insert_all(first - self.first_indexed, keys);
            if self.slots.is_large() {
                budget.poll()?;
            }
        }
        self.rehash_from = None;
        Ok(())
    }
}

impl<S: StateSpace> Registry<S> for HashRegistry<S::State> {
    const TRUSTS_RANKS: bool = false;

    #[inline]
    fn reset(&mut self, _: &S, budget: &Budget<'_>) -> Result<(), Reason> {
        // The next query is likely to be about as large as the last.
        let indexed = self.arena.states.len() - self.first_indexed;
        self.slots.clear_for(indexed, Self::LARGE, budget)?;
        self.arena.clear(budget);
        self.keys.clear();
        (self.first_indexed, self.rehash_from) = (0, None);
        Ok(())
    }

    #[inline(always)]
    fn key(_: &S, state: &S::State) -> u64 {
        hash(state)
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.arena.states.len()
    }

    #[inline(always)]
    fn state(&self, _: &S, id: usize) -> Cow<'_, S::State> {
        Cow::Borrowed(&self.arena.states[id])
    }

    #[inline]
    fn get(&self, key: u64, state: &S::State) -> Option<usize> {
        if self.rehash_from.is_some() {
            // A limit has stopped the table's growth half way, so it cannot be trusted.
            return self.arena.states.iter().rposition(|stored| stored == state);
        }
        let indexed = self.slots.probe(key, |indexed| self.holds(indexed, state)).ok()?;
        Some(self.first_indexed + indexed)
    }

    #[inline]
    fn reserve(&mut self, extra: usize, space: &S, budget: &Budget<'_>) -> Result<usize, Reason> {
        let room = self.arena.reserve(extra, space, budget)?;
        if const { needs_drop::<S::State>() } {
            budget.reserve(&mut self.keys, room)?;
        }
        let indexed = self.arena.states.len() - self.first_indexed;
        if indexed + extra > self.slots.capacity || self.rehash_from.is_some() {
            self.rebuild(indexed + extra, budget)?;
        }
        Ok(room.min(self.slots.capacity - indexed))
    }

    #[inline(always)]
    fn insert(&mut self, key: u64, state: S::State, guess: Id) -> (usize, bool) {
        // Most states are repeats, which the guess settles without a second probe.
        let probe = match self.arena.states.get(guess as usize) {
            Some(stored) if *stored == state => return (guess as usize, false),
            _ => self.slots.probe(key, |indexed| self.holds(indexed, &state)),
        };
        self.settle(probe, key, state)
    }

    #[inline(always)]
    fn insert_small(
        &mut self,
        key: u64,
        state: S::State,
        lent: Lent<'_, S::State>,
    ) -> (usize, bool) {
        let probe = self.slots.probe_small(key, |indexed| {
            let id = self.first_indexed + indexed;
            let lent = lent.filter(|lent| lent.0 == id).map(|lent| lent.1);
            lent.or(self.arena.states.get(id)) == Some(&state)
        });
        self.settle(probe, key, state)
    }

    #[inline(always)]
    fn swap_state(&mut self, id: usize, other: &mut S::State) {
        std::mem::swap(&mut self.arena.states[id], other);
    }

    #[inline(always)]
    fn is_large(&self) -> bool {
        self.slots.is_large()
    }

    #[inline(always)]
    fn prefetch_slot(&self, key: u64) {
        self.slots.prefetch(key);
    }

    #[inline(always)]
    fn guess(&self, key: u64) -> Id {
        let id = self.slots.guess(key).saturating_add(self.first_indexed as Id);
        prefetch(&self.arena.states, if id == Id::MAX { 0 } else { id as usize });
        id
    }

    #[inline(always)]
    fn prefetch_state(&self, id: usize) {
        prefetch(&self.arena.states, id);
    }

    fn release_index(&mut self, budget: &Budget<'_>) {
        self.slots.release(budget);
        self.rehash_from = Some(self.first_indexed);
    }
}
