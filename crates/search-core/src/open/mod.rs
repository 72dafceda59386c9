//! The open list of a best-first search. It always gives an entry with the lowest f.
//!
//! An integer f that lies near the last one popped, as most do, goes in a bucket. Any other goes in
//! a heap: floats, users' own costs, and an f that has leapt.

mod buckets;
mod heap;

use self::buckets::{Buckets, WIDE};
pub use self::heap::Entry;
use crate::budget::Budget;
use crate::budget::reason::Reason;
use crate::budget::spares::Recycled;
use crate::space::cost::{Cost, from_key, is_integer, key};

/// The buckets' window is widened once this many entries have missed it for want of that.
const NEAR_MISSES: u32 = 64;

pub struct Open<P, C, I> {
    /// Where the buckets' window begins. Unless f has fallen, it is the f that was last popped.
    floor: P,
    buckets: Buckets<C, I>,
    heap: Recycled<Entry<P, C, I>>,
    /// Entries for which the memory limit left no room. Nothing is popped until they are placed.
    refused: Vec<Entry<P, C, I>>,
    near_misses: u32,
    has_fallen: bool,
}

impl<P: Cost, C: Cost, I: Copy> Default for Open<P, C, I> {
    #[inline]
    fn default() -> Self {
        let (buckets, heap, refused) = Default::default();
        Self { floor: P::zero(), buckets, heap, refused, near_misses: 0, has_fallen: false }
    }
}

impl<P: Cost, C: Cost, I: Copy> Open<P, C, I> {
    #[inline]
    pub fn clear(&mut self) {
        self.buckets.clear();
        self.heap.clear();
        self.refused.clear();
        (self.floor, self.near_misses, self.has_fallen) = (P::zero(), 0, false);
    }

    /// Empties the list, and frees its memory.
    pub fn release(&mut self, budget: &Budget<'_>) {
        self.buckets.release(budget);
        budget.release(&mut std::mem::take(self).heap);
    }

    /// Says that the first f will be this, so that the window can begin there.
    #[inline(always)]
    pub fn expect(&mut self, f: P) {
        if self.buckets.len == 0 {
            self.floor = f;
        }
    }

    #[inline(always)]
    pub fn push(&mut self, entry: Entry<P, C, I>, budget: &Budget<'_>) {
        let placed = if (entry.f >= self.floor || self.lower_floor(entry.f))
            && is_integer::<P>()
            && self.height(entry.f) < self.buckets.width as u128
        {
            self.buckets.push(key(entry.f) as usize, entry.g, entry.id, budget)
        } else {
            self.push_heap(entry, budget)
        };
        if placed.is_err() {
            std::hint::cold_path();
            self.refused.push(entry);
        }
    }

    /// Slides the window down to `f`, unless that would push a bucket in use out at the top.
    #[inline(never)]
    fn lower_floor(&mut self, f: P) -> bool {
        self.has_fallen = true;
        if !is_integer::<P>() {
            return false;
        }
        let fall = key(self.floor) - key(f);
        let fits = self.buckets.len == 0 || fall <= self.buckets.lowest(key(f) as usize) as u128;
        if fits {
            self.floor = f;
        }
        fits
    }

    /// How far an integer f lies above the floor.
    #[inline(always)]
    fn height(&self, f: P) -> u128 {
        key(f).wrapping_sub(key(self.floor))
    }

    #[inline]
    fn push_heap(&mut self, entry: Entry<P, C, I>, budget: &Budget<'_>) -> Result<(), Reason> {
        let is_near = key(entry.f).abs_diff(key(self.floor)) < WIDE as u128;
        if is_integer::<P>() && is_near && self.buckets.width < WIDE {
            self.near_misses += 1;
            if self.near_misses == NEAR_MISSES {
                self.buckets.widen(key(self.floor) as usize);
            }
        }
        budget.push(&mut self.heap, entry).map(|()| heap::sift_last(&mut self.heap, entry))
    }

    /// Removes an entry with the lowest f.
    #[inline(always)]
    pub fn pop(&mut self, budget: &Budget<'_>) -> Result<Option<Entry<P, C, I>>, Reason> {
        if !self.refused.is_empty() {
            self.place_refused(budget)?;
        }
        if is_integer::<P>() && self.buckets.len > 0 {
            let floor = key(self.floor);
            let f = from_key(floor + self.buckets.lowest(floor as usize) as u128);
            if self.heap.first().is_none_or(|first| f <= first.f) {
                let (g, id) = self.buckets.pop(key(f) as usize);
                self.floor = f;
                return Ok(Some(Entry { f, g, id }));
            }
        }
        let entry = heap::pop(&mut self.heap);
        if let Some(entry) = entry.filter(|entry| entry.f > self.floor || self.buckets.len == 0) {
            self.floor = entry.f;
        }
        Ok(entry)
    }

    #[cold]
    #[inline(never)]
    fn place_refused(&mut self, budget: &Budget<'_>) -> Result<(), Reason> {
        for entry in std::mem::take(&mut self.refused) {
            self.push(entry, budget);
        }
        if self.refused.is_empty() { Ok(()) } else { Err(Reason::Memory) }
    }

    /// Whether the next entry ties with the last, and no f has ever fallen. Entries that are still
    /// to be pushed can then be expected not to come before it.
    #[inline(always)]
    pub fn is_on_plateau(&self) -> bool {
        let ties = self.upcoming().next().is_some()
            || self.heap.first().is_some_and(|first| first.f <= self.floor);
        ties && !self.has_fallen
    }

    /// The ids that will be popped next if nothing is pushed, as far as they are in the floor's bucket.
    #[inline(always)]
    pub fn upcoming(&self) -> impl Iterator<Item = I> {
        self.buckets.entries(key(self.floor) as usize).map(|(_, id)| id)
    }

    /// The g and the id of every entry.
    pub fn entries(&self) -> impl Iterator<Item = (C, I)> {
        let others = self.heap.iter().chain(&self.refused).map(|entry| (entry.g, entry.id));
        self.buckets.used().flat_map(|bucket| self.buckets.entries(bucket)).chain(others)
    }
}
