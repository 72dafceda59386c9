//! The open list of A*: lowest f first, then highest g.
//!
//! It is a radix heap (Ahuja, Mehlhorn, Orlin and Tarjan). An entry waits in the bucket named by
//! the highest bit in which its f differs from the current one, so there are at most as many
//! buckets as a cost has bits, however large the costs are.

use super::Id;
use crate::meter::Meter;
use crate::{Cost, Reason, StateSpace};

#[derive(Clone, Copy)]
pub struct Entry<C> {
    pub f: C,
    pub g: C,
    pub id: Id,
}

pub struct Open<C> {
    /// The current f. It never falls: an entry with a lower f, as an inconsistent heuristic may
    /// give, joins the current level, which is still a lower bound on the answer.
    floor: C,
    /// The entries at the floor, with the highest g last.
    level: Vec<Entry<C>>,
    /// How much of `level` is known to be in order.
    sorted: usize,
    buckets: Vec<Vec<Entry<C>>>,
    /// A bit for each bucket that is not empty.
    occupied: u128,
}

impl<C: Cost> Default for Open<C> {
    fn default() -> Self {
        Self { floor: C::zero(), level: Vec::new(), sorted: 0, buckets: Vec::new(), occupied: 0 }
    }
}

impl<C: Cost> Open<C> {
    pub fn clear(&mut self) {
        self.level.clear();
        self.buckets.iter_mut().for_each(Vec::clear);
        (self.floor, self.sorted, self.occupied) = (C::zero(), 0, 0);
    }

    #[inline(always)]
    pub fn floor(&self) -> C {
        self.floor
    }

    #[inline(always)]
    pub fn push<S: StateSpace>(
        &mut self,
        entry: Entry<C>,
        meter: &mut Meter<'_, S>,
    ) -> Result<(), Reason> {
        if entry.f <= self.floor {
            return meter.push(&mut self.level, entry);
        }
        let bucket = (entry.f.key() ^ self.floor.key()).ilog2() as usize;
        if bucket >= self.buckets.len() {
            self.buckets.resize_with((bucket + 1).max(8), Vec::new);
        }
        self.occupied |= 1 << bucket;
        meter.push(&mut self.buckets[bucket], entry)
    }

    /// The best entry at the floor.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<Entry<C>> {
        // Newcomers are children of what was last popped, so they belong above the rest.
        if self.level.len() > self.sorted + 1 {
            sort_by_g(&mut self.level[self.sorted..]);
        }
        let entry = self.level.pop()?;
        self.sorted = self.level.len();
        Some(entry)
    }

    /// The entry that is `ahead` pops away, if nothing is pushed meanwhile.
    #[inline(always)]
    pub fn peek(&self, ahead: usize) -> Option<&Entry<C>> {
        self.level.get(self.level.len().wrapping_sub(ahead))
    }

    #[inline(always)]
    pub fn level_is_empty(&self) -> bool {
        self.level.is_empty()
    }

    /// Raises the floor from an empty level to the next f. False if no entry is left.
    #[inline]
    pub fn rise<S: StateSpace>(&mut self, meter: &mut Meter<'_, S>) -> Result<bool, Reason> {
        if self.occupied == 0 {
            return Ok(false);
        }
        let bucket = self.occupied.trailing_zeros() as usize;
        self.occupied &= self.occupied - 1;
        let mut entries = std::mem::take(&mut self.buckets[bucket]);
        let lower = |least: C, entry: &Entry<C>| if entry.f < least { entry.f } else { least };
        self.floor = entries.iter().fold(C::max_value(), lower);

        // The new level is sifted in place, since it may be most of the list.
        let mut kept = 0;
        for nth in 0..entries.len() {
            let entry = entries[nth];
            if entry.f == self.floor {
                entries[kept] = entry;
                kept += 1;
            } else {
                self.push(entry, meter)?;
            }
        }
        entries.truncate(kept);
        self.buckets[bucket] = std::mem::replace(&mut self.level, entries);
        self.sorted = 0;
        Ok(true)
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry<C>> {
        self.level.iter().chain(self.buckets.iter().flatten())
    }
}

fn sort_by_g<C: Cost>(entries: &mut [Entry<C>]) {
    if !entries.is_sorted_by_key(|entry| entry.g) {
        entries.sort_unstable_by_key(|entry| entry.g.key());
    }
}
