//! The open list of a best-first search. It always gives an entry with the lowest f.
//!
//! Entries whose f equals the *floor*, the f that is being worked on, go on a stack. Others go in a
//! heap. Once a search with integer priorities has shown that they often tie, those above the floor
//! go in buckets instead, and the heap keeps only those that fall below it.

mod buckets;
mod heap;

use self::buckets::{Buckets, SPARE};
pub use self::heap::Entry;
use crate::budget::Budget;
use crate::budget::reason::Reason;
use crate::space::cost::{Cost, is_integer, key, min};

/// Buckets take time to set up. They pay after this many entries have left the heap in a tie.
const TIES_FOR_BUCKETS: u32 = 48;

pub struct Open<P, C, I> {
    floor: P,
    /// The entries at the floor, with the highest g last.
    level: Vec<Entry<P, C, I>>,
    /// How much of `level` is known to be in order.
    sorted: usize,
    heap: Vec<Entry<P, C, I>>,
    buckets: Option<Box<Buckets<Entry<P, C, I>>>>,
    /// Entries for which the memory limit left no room. Nothing is popped until they are placed.
    refused: Vec<Entry<P, C, I>>,
    ties: u32,
    has_fallen: bool,
}

impl<P: Cost, C: Cost, I: Copy> Default for Open<P, C, I> {
    fn default() -> Self {
        let (level, heap, buckets, refused) = Default::default();
        Self {
            floor: P::zero(),
            level,
            sorted: 0,
            heap,
            buckets,
            refused,
            ties: 0,
            has_fallen: false,
        }
    }
}

impl<P: Cost, C: Cost, I: Copy> Open<P, C, I> {
    #[inline]
    pub fn clear(&mut self, budget: &Budget<'_>) {
        if let Some(buckets) = &mut self.buckets {
            while let Some((bucket, _)) = buckets.take_lowest() {
                buckets.recycle(bucket, budget);
            }
        }
        self.level.clear();
        self.heap.clear();
        self.refused.clear();
        (self.floor, self.sorted, self.ties, self.has_fallen) = (P::zero(), 0, 0, false);
    }

    /// Empties the list, and frees its large buffers.
    pub fn release(&mut self, budget: &Budget<'_>) {
        self.clear(budget);
        budget.release(std::mem::take(&mut self.level));
        budget.release(std::mem::take(&mut self.heap));
    }

    #[inline(always)]
    pub fn push(&mut self, entry: Entry<P, C, I>, budget: &Budget<'_>) {
        let is_placed = if entry.f == self.floor {
            budget.push(&mut self.level, entry).is_ok()
        } else if let Some(buckets) = &mut self.buckets
            && is_integer::<P>()
            && entry.f > self.floor
        {
            budget.push(buckets.bucket(key(entry.f), key(self.floor)), entry).is_ok()
        } else {
            self.push_heap(entry, budget)
        };
        if !is_placed {
            std::hint::cold_path();
            self.refused.push(entry);
        }
    }

    #[inline]
    fn push_heap(&mut self, entry: Entry<P, C, I>, budget: &Budget<'_>) -> bool {
        self.has_fallen |= entry.f < self.floor;
        budget.push(&mut self.heap, entry).map(|()| heap::sift_last(&mut self.heap, entry)).is_ok()
    }

    /// Removes an entry with the lowest f. Entries that are not `is_live` may be dropped on the way.
    #[inline(always)]
    pub fn pop(
        &mut self,
        is_live: impl Fn(&Entry<P, C, I>) -> bool,
        budget: &Budget<'_>,
    ) -> Result<Option<Entry<P, C, I>>, Reason> {
        loop {
            if !self.refused.is_empty() {
                let refused = std::mem::take(&mut self.refused);
                self.place_again(refused, budget)?;
            }
            if self.heap.first().is_some_and(|first| self.level.is_empty() || first.f < self.floor)
            {
                return Ok(self.pop_heap(budget));
            }
            // The newcomers are children of the last entry popped, so they belong above the rest.
            if self.level.len() > self.sorted + 1 {
                sort_by_g(&mut self.level[self.sorted..]);
            }
            if let Some(entry) = self.level.pop() {
                self.sorted = self.level.len();
                return Ok(Some(entry));
            }
            if !self.raise_floor(&is_live, budget) {
                return Ok(None);
            }
        }
    }

    #[inline]
    fn pop_heap(&mut self, budget: &Budget<'_>) -> Option<Entry<P, C, I>> {
        let entry = heap::pop(&mut self.heap)?;
        if self.buckets.is_none() && self.level.is_empty() {
            self.ties += u32::from(is_integer::<P>() && entry.f == self.floor);
            self.floor = entry.f;
            if self.ties > TIES_FOR_BUCKETS {
                self.buckets = Some(Box::default());
                // Entries that find no room are refused again by the next pop.
                let heap = std::mem::take(&mut self.heap);
                budget.refund(heap.capacity() * size_of::<Entry<P, C, I>>());
                let _ = self.place_again(heap, budget);
            }
        }
        Some(entry)
    }

    #[cold]
    #[inline(never)]
    fn place_again(
        &mut self,
        entries: Vec<Entry<P, C, I>>,
        budget: &Budget<'_>,
    ) -> Result<(), Reason> {
        entries.into_iter().for_each(|entry| self.push(entry, budget));
        if self.refused.is_empty() { Ok(()) } else { Err(Reason::Memory) }
    }

    /// Refills the empty level from the lowest bucket. False if there is none.
    #[inline]
    fn raise_floor(
        &mut self,
        is_live: impl Fn(&Entry<P, C, I>) -> bool,
        budget: &Budget<'_>,
    ) -> bool {
        let Some(buckets) = self.buckets.as_mut().filter(|_| is_integer::<P>()) else {
            return false;
        };
        let Some((mut entries, is_mixed)) = buckets.take_lowest() else { return false };
        self.floor = entries.first().map_or(self.floor, |first| first.f);
        if is_mixed {
            self.floor = entries.iter().fold(self.floor, |floor, entry| min(floor, entry.f));
        }
        // The new level is sifted in place, since it may be most of the list. Dropping stale
        // entries now spares sorting them, unless there are too many to look up in the cache.
        let (is_small, mut kept) = (entries.len() <= SPARE, 0);
        if is_mixed || is_small {
            for nth in 0..entries.len() {
                let entry = entries[nth];
                if entry.f == self.floor {
                    entries[kept] = entry;
                    kept += usize::from(!is_small || is_live(&entry));
                } else if budget.push(buckets.bucket(key(entry.f), key(self.floor)), entry).is_err()
                {
                    self.refused.push(entry);
                }
            }
            entries.truncate(kept);
        }
        buckets.recycle(std::mem::replace(&mut self.level, entries), budget);
        self.sorted = 0;
        true
    }

    /// Whether the next entry ties with the last, and no f has ever fallen. Entries that are still
    /// to be pushed can then be expected not to come before it.
    #[inline(always)]
    pub fn is_on_plateau(&self) -> bool {
        !self.level.is_empty() && !self.has_fallen
    }

    /// The entry that is `ahead` pops away, if it is at the floor and nothing is pushed meanwhile.
    #[inline(always)]
    pub fn peek(&self, ahead: usize) -> Option<&Entry<P, C, I>> {
        self.level.get(self.level.len().wrapping_sub(ahead))
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry<P, C, I>> {
        let in_buckets = self.buckets.iter().flat_map(|buckets| buckets.entries());
        self.level.iter().chain(&self.heap).chain(&self.refused).chain(in_buckets)
    }
}

/// A Shell sort. The standard sorts are large, and would be compiled anew in every user's crate.
#[inline]
fn sort_by_g<P: Cost, C: Cost, I: Copy>(entries: &mut [Entry<P, C, I>]) {
    if entries.is_sorted_by(|a, b| a.g <= b.g) {
        return;
    }
    let mut gap = entries.len();
    while gap > 1 {
        gap = if gap < 12 { 1 } else { gap / 3 | 1 };
        for nth in gap..entries.len() {
            let (entry, mut hole) = (entries[nth], nth);
            while hole >= gap && entries[hole - gap].g > entry.g {
                entries[hole] = entries[hole - gap];
                hole -= gap;
            }
            entries[hole] = entry;
        }
    }
}
