//! The open list of A*: lowest f first, then highest g.
//!
//! It is a radix heap (Ahuja, Mehlhorn, Orlin and Tarjan) in base 64. An entry waits in the bucket
//! named by the highest digit in which its f differs from the current one, except that the two
//! lowest digits count as one. So costs into the thousands get a bucket each, and no cost, however
//! large, needs more than a row of buckets for each digit.

use super::Id;
use super::block::ranks_in;
use crate::meter::Meter;
use crate::{Cost, Reason, StateSpace};

const DIGIT_BITS: u32 = 6;
const BASE: usize = 1 << DIGIT_BITS;
/// An emptied bucket's memory is used again only up to this many entries.
const SPARE: usize = 1 << 10;

#[derive(Clone, Copy)]
pub struct Entry<C> {
    pub f: C,
    pub g: C,
    pub id: Id,
}

type Bucket<C> = Vec<Entry<C>>;

pub struct Open<C> {
    /// The current f. It never falls: an entry with a lower f, as an inconsistent heuristic may
    /// give, joins the current level, which is still a lower bound on the answer.
    floor: C,
    /// The entries at the floor, with the highest g last.
    level: Bucket<C>,
    /// How much of `level` is known to be in order.
    sorted: usize,
    /// A row for each value of the second digit, then one for each higher digit. So rows, like the
    /// buckets in them, are in order of f.
    rows: Vec<Option<Box<Row<C>>>>,
    /// A bit for each row that is not empty.
    occupied: u128,
    spares: Vec<Bucket<C>>,
}

struct Row<C> {
    /// A bit for each bucket that is not empty.
    occupied: u64,
    buckets: [Bucket<C>; BASE],
}

impl<C: Cost> Default for Open<C> {
    fn default() -> Self {
        let (level, rows, spares) = Default::default();
        Self { floor: C::zero(), level, sorted: 0, rows, occupied: 0, spares }
    }
}

impl<C: Cost> Open<C> {
    pub fn clear<S: StateSpace>(&mut self, meter: &mut Meter<'_, S>) {
        while let Some((_, bucket)) = self.take_lowest() {
            self.recycle(bucket, meter);
        }
        self.level.clear();
        (self.floor, self.sorted) = (C::zero(), 0);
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
        let digit_at = |place| (entry.f.key() >> (place * DIGIT_BITS)) as usize % BASE;
        let difference = entry.f.key() ^ self.floor.key();
        let (nth, digit) = if difference >> (2 * DIGIT_BITS) == 0 {
            (digit_at(1), digit_at(0))
        } else {
            let place = difference.ilog2() / DIGIT_BITS;
            (BASE + place as usize - 2, digit_at(place))
        };
        let row = match self.rows.get_mut(nth) {
            Some(Some(row)) => row,
            _ => add_row(&mut self.rows, nth),
        };
        let bucket = &mut row.buckets[digit];
        if bucket.is_empty() {
            self.occupied |= 1 << nth;
            row.occupied |= 1 << digit;
            *bucket = self.spares.pop().unwrap_or_default();
        }
        meter.push(bucket, entry)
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

    /// Raises the floor from an empty level to the next f. False if no entry is left. The new
    /// level may be empty, if none of its entries `is_live`.
    #[inline]
    pub fn rise<S: StateSpace>(
        &mut self,
        is_live: impl Fn(&Entry<C>) -> bool,
        meter: &mut Meter<'_, S>,
    ) -> Result<bool, Reason> {
        let Some((nth, mut entries)) = self.take_lowest() else { return Ok(false) };
        self.floor = entries[0].f;
        // Only a higher digit's buckets hold more than one f.
        let is_mixed = nth >= BASE;
        if is_mixed {
            self.floor =
                entries.iter().map(|entry| entry.f).fold(self.floor, num_traits::clamp_max);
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
                } else {
                    self.push(entry, meter)?;
                }
            }
            entries.truncate(kept);
        }
        let spent = std::mem::replace(&mut self.level, entries);
        self.recycle(spent, meter);
        self.sorted = 0;
        Ok(true)
    }

    /// The first bucket that is not empty, and the number of its row.
    #[inline]
    fn take_lowest(&mut self) -> Option<(usize, Bucket<C>)> {
        let nth = self.occupied.trailing_zeros() as usize;
        let row = self.rows.get_mut(nth)?.as_mut()?;
        let bucket = std::mem::take(&mut row.buckets[row.occupied.trailing_zeros() as usize]);
        row.occupied &= row.occupied - 1;
        self.occupied &= self.occupied - u128::from(row.occupied == 0);
        Some((nth, bucket))
    }

    #[inline]
    fn recycle<S: StateSpace>(&mut self, mut bucket: Bucket<C>, meter: &mut Meter<'_, S>) {
        bucket.clear();
        if bucket.capacity() > SPARE { meter.release(bucket) } else { self.spares.push(bucket) }
    }

    pub fn entries<'a>(&'a self) -> impl Iterator<Item = &'a Entry<C>> {
        let waiting = |Row { occupied, buckets }: &'a Row<C>| {
            ranks_in(0, *occupied).flat_map(|digit| &buckets[digit as usize])
        };
        self.level.iter().chain(self.rows.iter().flatten().map(Box::as_ref).flat_map(waiting))
    }
}

#[cold]
fn add_row<C>(rows: &mut Vec<Option<Box<Row<C>>>>, nth: usize) -> &mut Box<Row<C>> {
    rows.resize_with(rows.len().max(nth + 1), || None);
    rows[nth].insert(Box::new(Row { occupied: 0, buckets: [const { Vec::new() }; _] }))
}

fn sort_by_g<C: Cost>(entries: &mut [Entry<C>]) {
    if !entries.is_sorted_by_key(|entry| entry.g) {
        entries.sort_unstable_by_key(|entry| entry.g.key());
    }
}
