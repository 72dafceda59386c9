//! The hashed store: an arena of states, and an open-addressed table of their ids.
//!
//! The table is our own because hashbrown cannot prefetch. A slot is four bytes: the id plus one
//! in as many low bits as the table's size calls for, and hash bits above them, which settle
//! most mismatches without touching the arena. Growing rehashes from the arena, so the old table
//! is freed before the new one is made.

mod numbering;
mod queue;

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

pub use self::numbering::HashNumbering;
use super::{AHEAD, Arena, BATCH, Id, Index, owns_memory, zeroed};
use crate::hardware::{Zeroed, prefetch};
use crate::meter::Meter;
use crate::{Reason, StateSpace};

/// Slots that are examined together.
const BUCKET: usize = 4;
/// A table's first sizes, after which it doubles. Long strides spare small searches most rehashing.
const FIRST_SIZES: [usize; 4] = [1 << 10, SPARSE_SLOTS, 1 << 15, 1 << 18];
/// Up to this many slots, room costs less than a mispredicted probe.
const SPARSE_SLOTS: usize = 1 << 13;
/// From this many slots on, look-ups miss the cache.
const LARGE_SLOTS: usize = 1 << 19;

pub struct HashIndex<S: StateSpace> {
    arena: Arena<S>,
    /// Only `slots[..=mask]` is in use; the rest is zero.
    slots: Zeroed<u32>,
    mask: usize,
    home_mask: usize,
    id_mask: u32,
    /// How many states fit before the table grows.
    room: usize,
}

impl<S: StateSpace> Default for HashIndex<S> {
    fn default() -> Self {
        Self {
            arena: Arena::default(),
            slots: Zeroed::default(),
            mask: 0,
            home_mask: 0,
            id_mask: 0,
            room: 0,
        }
    }
}

impl<S: StateSpace> HashIndex<S> {
    #[inline(always)]
    fn is_sparse(&self) -> bool {
        self.mask < SPARSE_SLOTS
    }

    #[inline(always)]
    fn tag(&self, key: u64) -> u32 {
        (key >> 32) as u32 & !self.id_mask
    }

    /// The slot where the search for `key` begins. Unless the table is sparse, it is the first of a
    /// bucket.
    #[inline(always)]
    fn home(&self, key: u64) -> usize {
        key as usize & self.home_mask
    }

    #[inline(always)]
    fn bucket(&self, position: usize) -> &[u32; BUCKET] {
        self.slots[position..].first_chunk().expect("buckets are aligned")
    }

    /// For each slot of a bucket: the id plus one if its tag matches, else zero.
    #[inline(always)]
    fn matches(&self, position: usize, key: u64) -> [u32; BUCKET] {
        let untagged = self.bucket(position).map(|slot| slot ^ self.tag(key));
        untagged.map(|slot| if slot & !self.id_mask == 0 { slot } else { 0 })
    }

    /// The match in a bucket, found without a branch. Several matches give nonsense, but not zero.
    #[inline(always)]
    fn guess(&self, position: usize, key: u64) -> u32 {
        self.matches(position, key).into_iter().fold(0, |all, slot| all | slot)
    }

    #[inline(always)]
    fn holds(&self, slot: u32, state: &S::State) -> bool {
        self.arena.states.get((slot as usize).wrapping_sub(1)) == Some(state)
    }

    /// The first empty slot of a bucket, unless it is full.
    #[inline(always)]
    fn vacancy(&self, position: usize) -> Option<usize> {
        let bucket = self.bucket(position);
        (bucket[BUCKET - 1] == 0)
            .then(|| position + bucket.iter().filter(|&&slot| slot != 0).count())
    }

    /// The id of `state`, or else the empty slot where it belongs.
    #[inline(always)]
    fn probe(&self, key: u64, state: &S::State) -> Result<Id, usize> {
        if self.is_sparse() { self.probe_slots(key, state) } else { self.probe_buckets(key, state) }
    }

    /// For a sparse table, in which the first slot nearly always decides.
    #[inline(always)]
    fn probe_slots(&self, key: u64, state: &S::State) -> Result<Id, usize> {
        let mut position = self.home(key);
        loop {
            let slot = self.slots[position];
            if slot == 0 {
                return Err(position);
            }
            let untagged = slot ^ self.tag(key);
            if untagged <= self.id_mask && self.holds(untagged, state) {
                return Ok(untagged - 1);
            }
            position = (position + 1) & self.mask;
        }
    }

    /// For a dense table. It passes the same slots, but with fewer branches to mispredict.
    #[inline(always)]
    fn probe_buckets(&self, key: u64, state: &S::State) -> Result<Id, usize> {
        let mut position = self.home(key);
        loop {
            let guess = self.guess(position, key);
            if guess != 0 {
                if self.holds(guess, state) {
                    return Ok(guess - 1);
                }
                if let Some(id) = self.compare_all(position, key, state) {
                    return Ok(id);
                }
            }
            if let Some(vacancy) = self.vacancy(position) {
                return Err(vacancy);
            }
            position = (position + BUCKET) & self.mask;
        }
    }

    /// For the rare bucket in which a tag matches but its state does not.
    #[cold]
    fn compare_all(&self, position: usize, key: u64, state: &S::State) -> Option<Id> {
        self.matches(position, key)
            .into_iter()
            .find(|&slot| self.holds(slot, state))
            .map(|slot| slot - 1)
    }

    /// Replaces the table with an empty one that holds `states`.
    fn resize(&mut self, states: usize, meter: &mut Meter<'_, S>) -> Result<(), Reason> {
        let room = |slots: usize| match slots {
            ..=SPARSE_SLOTS => slots / 4,
            LARGE_SLOTS.. => slots / 8 * 5,
            _ => slots / 2,
        };
        let mut sizes = FIRST_SIZES.into_iter().chain((0..).map(|nth| LARGE_SLOTS << nth));
        let slots = sizes.find(|&slots| room(slots) >= states).expect("the sizes never end");
        if slots > self.slots.len() {
            meter.refund(size_of_val(&*std::mem::take(&mut self.slots)));
            self.slots = zeroed(slots as u64, meter)?;
            self.slots.expect_full_use();
        } else {
            self.slots[..=self.mask].fill(0);
        }
        self.mask = slots - 1;
        self.home_mask = slots - if self.is_sparse() { 1 } else { BUCKET };
        self.id_mask = u32::try_from(self.mask).unwrap_or(u32::MAX);
        self.room = room(slots);
        Ok(())
    }

    #[cold]
    fn grow(&mut self, states: usize, space: &S, meter: &mut Meter<'_, S>) -> Result<(), Reason> {
        self.resize(states, meter)?;
        // Each state is hashed, and its slot fetched, a little before it is placed.
        let mut keys = [0; AHEAD];
        for nth in 0..self.arena.states.len() + AHEAD {
            if nth % BATCH == 0 {
                meter.tick()?;
            }
            let key = &mut keys[nth % AHEAD];
            if let Some(id) = nth.checked_sub(AHEAD) {
                let position = self.first_vacancy(*key);
                self.slots[position] = self.tag(*key) | (id as Id + 1);
            }
            if let Some(state) = self.arena.states.get(nth) {
                *key = Self::key(space, state);
                Index::prefetch(self, *key);
            }
        }
        Ok(())
    }

    /// Where a state that is not in the table belongs.
    #[inline(always)]
    fn first_vacancy(&self, key: u64) -> usize {
        let mut position = self.home(key);
        loop {
            let (vacancy, step) = match self.is_sparse() {
                true => ((self.slots[position] == 0).then_some(position), 1),
                false => (self.vacancy(position), BUCKET),
            };
            match vacancy {
                Some(vacancy) => return vacancy,
                None => position = (position + step) & self.mask,
            }
        }
    }
}

impl<S: StateSpace> Index<S> for HashIndex<S> {
    fn reset(&mut self, _: &S, meter: &mut Meter<'_, S>) -> Result<(), Reason> {
        // The next query is likely to be about as large as the last.
        self.resize(self.arena.states.len(), meter)?;
        self.arena.clear(meter);
        Ok(())
    }

    #[inline(always)]
    fn key(_: &S, state: &S::State) -> u64 {
        FixedState::default().hash_one(state)
    }

    #[inline(always)]
    fn prefetch(&self, key: u64) {
        prefetch(&self.slots, self.home(key));
    }

    #[inline]
    fn reserve(&mut self, extra: usize, space: &S, meter: &mut Meter<'_, S>) -> Result<(), Reason> {
        self.arena.reserve(extra, space, meter)?;
        let states = self.arena.states.len() + extra;
        if states > self.room { self.grow(states, space, meter) } else { Ok(()) }
    }

    #[inline(always)]
    fn intern(&mut self, key: u64, state: S::State) -> (Id, bool) {
        match self.probe(key, &state) {
            Ok(id) => (id, false),
            Err(position) => {
                let id = self.arena.states.len() as Id;
                self.slots[position] = self.tag(key) | (id + 1);
                self.arena.states.push(state);
                (id, true)
            }
        }
    }

    #[inline(always)]
    fn get(&self, key: u64, state: &S::State) -> Option<Id> {
        self.probe(key, state).ok()
    }

    #[inline(always)]
    fn prefetch_state(&self, key: u64) -> Id {
        let id = self.guess(self.home(key), key).saturating_sub(1);
        prefetch(&self.arena.states, id as usize);
        id
    }

    #[inline(always)]
    fn states(&self) -> &[S::State] {
        &self.arena.states
    }

    #[inline(always)]
    fn is_large(&self) -> bool {
        if owns_memory::<S>() { !self.is_sparse() } else { self.mask >= LARGE_SLOTS - 1 }
    }
}
