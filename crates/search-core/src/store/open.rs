//! The open list of A*: lowest f first, then highest g.
//!
//! It is a radix heap (Ahuja, Mehlhorn, Orlin and Tarjan) in base 64. An entry waits in the bucket
//! named by the highest digit in which its f differs from the current one. So small costs get a
//! bucket each, and no cost, however large, needs more than a row of buckets for each digit.

use super::Id;
use super::block::ranks_in;
use crate::meter::Meter;
use crate::{Cost, Reason, StateSpace};

const DIGIT_BITS: u32 = 6;
/// An emptied bucket keeps its memory only up to this many entries.
const SPARE: usize = 1 << 10;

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
    /// One for each digit of a cost, lowest first.
    rows: Vec<Row<C>>,
}

struct Row<C> {
    /// A bit for each bucket that is not empty.
    occupied: u64,
    buckets: [Vec<Entry<C>>; 1 << DIGIT_BITS],
}

impl<C: Cost> Default for Open<C> {
    fn default() -> Self {
        Self { floor: C::zero(), level: Vec::new(), sorted: 0, rows: Vec::new() }
    }
}

impl<C: Cost> Open<C> {
    pub fn clear(&mut self) {
        self.level.clear();
        for row in &mut self.rows {
            ranks_in(0, std::mem::take(&mut row.occupied))
                .for_each(|digit| row.buckets[digit as usize].clear());
        }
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
        let place = (entry.f.key() ^ self.floor.key()).ilog2() / DIGIT_BITS;
        if place as usize >= self.rows.len() {
            self.add_rows(place as usize + 1);
        }
        let digit = (entry.f.key() >> (place * DIGIT_BITS)) as usize % (1 << DIGIT_BITS);
        let row = &mut self.rows[place as usize];
        row.occupied |= 1 << digit;
        meter.push(&mut row.buckets[digit], entry)
    }

    #[cold]
    fn add_rows(&mut self, count: usize) {
        self.rows.reserve_exact(count - self.rows.len());
        self.rows.resize_with(count, || Row { occupied: 0, buckets: [const { Vec::new() }; _] });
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
        let Some(place) = self.rows.iter().position(|row| row.occupied != 0) else {
            return Ok(false);
        };
        let row = &mut self.rows[place];
        let digit = row.occupied.trailing_zeros() as usize;
        row.occupied &= row.occupied - 1;
        let mut entries = std::mem::take(&mut row.buckets[digit]);
        self.floor = entries[0].f;

        // Only the lowest row's buckets hold a single f.
        if place > 0 {
            self.floor =
                entries.iter().map(|entry| entry.f).fold(self.floor, num_traits::clamp_max);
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
        }
        let spent = std::mem::replace(&mut self.level, entries);
        if spent.capacity() > SPARE {
            meter.release(spent);
        } else {
            self.rows[place].buckets[digit] = spent;
        }
        self.sorted = 0;
        Ok(true)
    }

    pub fn entries<'a>(&'a self) -> impl Iterator<Item = &'a Entry<C>> {
        let waiting = |Row { occupied, buckets }: &'a Row<C>| {
            ranks_in(0, *occupied).flat_map(|digit| &buckets[digit as usize])
        };
        self.level.iter().chain(self.rows.iter().flat_map(waiting))
    }
}

fn sort_by_g<C: Cost>(entries: &mut [Entry<C>]) {
    if !entries.is_sorted_by_key(|entry| entry.g) {
        entries.sort_unstable_by_key(|entry| entry.g.key());
    }
}
