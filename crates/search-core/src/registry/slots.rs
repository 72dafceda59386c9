//! An open-addressed table of ids. It knows nothing of states, so it is compiled only once.
//!
//! The table is our own because hashbrown cannot prefetch. A slot is four bytes: the id plus one
//! in as many low bits as the table's size calls for, and bits of the hash above them. Those settle
//! most mismatches without touching a state.

use crate::budget::reason::Reason;
use crate::budget::{Budget, spares};
use crate::hardware::{Zeroed, prefetch};

/// Slots that a large table examines together.
const BUCKET: usize = 8;
/// A table's first sizes, after which it doubles. Long strides spare small searches most rehashing.
const FIRST_SIZES: [usize; 3] = [1 << 8, 1 << 11, 1 << 14];
const DOUBLES_FROM: usize = 1 << 17;
/// A loop over many keys fetches their slots this far ahead.
const AHEAD: usize = 32;

#[derive(Default)]
pub struct Slots {
    /// Only `slots[..=mask]` is in use, and the rest is zero.
    slots: Zeroed<u32>,
    mask: usize,
    id_mask: u32,
    is_large: bool,
    /// How many ids fit before the table must grow.
    pub capacity: usize,
}

/// The result of a probe: the id that was sought, or else the empty slot where it belongs.
pub type Probe = Result<usize, usize>;

impl Drop for Slots {
    #[inline]
    fn drop(&mut self) {
        spares::give_zeroed(&mut self.slots);
    }
}

impl Slots {
    #[inline(always)]
    pub fn is_large(&self) -> bool {
        self.is_large
    }

    #[inline(always)]
    fn tag(&self, key: u64) -> u32 {
        (key >> 32) as u32 & !self.id_mask
    }

    /// The bucket of a large table in which the search for `key` begins.
    #[inline(always)]
    fn home(&self, key: u64) -> usize {
        key as usize & self.mask & !(BUCKET - 1)
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(&self.slots, self.home(key));
    }

    #[inline(always)]
    pub fn fill(&mut self, position: usize, key: u64, id: usize) {
        self.slots[position] = self.tag(key) | (id as u32 + 1);
    }

    /// Probes a table of any size. `is_match` says whether an id is the one that is sought.
    #[inline(always)]
    pub fn probe(&self, key: u64, is_match: impl Fn(usize) -> bool) -> Probe {
        if self.is_large() {
            self.probe_large(key, is_match)
        } else {
            self.probe_small(key, is_match)
        }
    }

    /// In a small table the first slot nearly always decides.
    #[inline(always)]
    pub fn probe_small(&self, key: u64, is_match: impl Fn(usize) -> bool) -> Probe {
        let mut position = key as usize & self.mask;
        loop {
            let slot = self.slots[position];
            if slot == 0 {
                return Err(position);
            }
            let untagged = slot ^ self.tag(key);
            if untagged <= self.id_mask && is_match(untagged as usize - 1) {
                return Ok(untagged as usize - 1);
            }
            position = (position + 1) & self.mask;
        }
    }

    /// A large table is fuller, so it is probed a bucket at a time, with few branches to mispredict.
    #[inline(always)]
    fn probe_large(&self, key: u64, is_match: impl Fn(usize) -> bool) -> Probe {
        let mut position = self.home(key);
        loop {
            if self.guess_in(position, key) != 0 {
                std::hint::cold_path();
                for slot in self.matches(position, key) {
                    if slot != 0 && is_match(slot as usize - 1) {
                        return Ok(slot as usize - 1);
                    }
                }
            }
            if let Some(vacancy) = self.vacancy(position) {
                return Err(vacancy);
            }
            position = (position + BUCKET) & self.mask;
        }
    }

    /// The id that `key` probably has in a large table, found without a branch. It is
    /// `u32::MAX` if there is no candidate, and nonsense if there are several.
    #[inline(always)]
    pub fn guess(&self, key: u64) -> u32 {
        self.guess_in(self.home(key), key).wrapping_sub(1)
    }

    #[inline(always)]
    fn guess_in(&self, position: usize, key: u64) -> u32 {
        self.matches(position, key).into_iter().fold(0, |all, slot| all | slot)
    }

    #[inline(always)]
    fn bucket(&self, position: usize) -> &[u32; BUCKET] {
        self.slots[position..].first_chunk().expect("buckets are aligned")
    }

    /// For each slot of a bucket: the id plus one if its tag matches, else zero.
    #[inline(always)]
    fn matches(&self, position: usize, key: u64) -> [u32; BUCKET] {
        let mut slots = *self.bucket(position);
        for slot in &mut slots {
            *slot ^= self.tag(key);
            *slot = if *slot & !self.id_mask == 0 { *slot } else { 0 };
        }
        slots
    }

    /// The first empty slot of a bucket, unless it is full.
    #[inline(always)]
    fn vacancy(&self, position: usize) -> Option<usize> {
        let used: u32 = self.bucket(position).iter().map(|&slot| u32::from(slot != 0)).sum();
        (used < BUCKET as u32).then_some(position + used as usize)
    }

    /// Empties the table, and sizes it for `ids`. The old memory is freed before the new is taken,
    /// so after an error there is no table at all.
    ///
    /// A table of fewer than `large` slots is kept a quarter full at most, because there room costs
    /// less than a mispredicted probe.
    pub fn clear_for(
        &mut self,
        ids: usize,
        large: usize,
        budget: &Budget<'_>,
    ) -> Result<(), Reason> {
        let capacity = |slots: usize| if slots < large { slots / 4 } else { slots / 8 * 5 };
        let mut sizes = FIRST_SIZES.into_iter().chain((0..).map(|nth| DOUBLES_FROM << nth));
        let slots = sizes.find(|&slots| capacity(slots) >= ids).expect("the sizes never end");
        if slots > self.slots.len() {
            self.release(budget);
            self.slots = budget.zeroed(slots as u64)?;
            self.slots.expect_full_use();
        } else {
            self.slots[..=self.mask].fill(0);
        }
        (self.mask, self.capacity, self.is_large) = (slots - 1, capacity(slots), slots >= large);
        self.id_mask = u32::try_from(self.mask).unwrap_or(u32::MAX);
        Ok(())
    }

    pub fn release(&mut self, budget: &Budget<'_>) {
        budget.refund(size_of_val(&*std::mem::take(self).slots));
    }

    /// Enters ids from `first` on for `keys`, none of which is in the table yet.
    pub fn insert_all(&mut self, first: usize, keys: &[u64]) {
        if !self.is_large() {
            for (id, &key) in (first..).zip(keys) {
                let mut position = key as usize & self.mask;
                while self.slots[position] != 0 {
                    position = (position + 1) & self.mask;
                }
                self.fill(position, key, id);
            }
            return;
        }
        keys.iter().take(AHEAD).for_each(|&key| self.prefetch(key));
        for (nth, &key) in keys.iter().enumerate() {
            keys.get(nth + AHEAD).inspect(|&&later| self.prefetch(later));
            let mut position = self.home(key);
            let vacancy = loop {
                match self.vacancy(position) {
                    Some(vacancy) => break vacancy,
                    None => position = (position + BUCKET) & self.mask,
                }
            };
            self.fill(vacancy, key, first + nth);
        }
    }
}
