//! A radix heap (Ahuja, Mehlhorn, Orlin and Tarjan) in base 64, for integer priorities that are all
//! above a floor.
//!
//! An entry waits in the bucket named by the highest digit in which its f differs from the floor,
//! except that the two lowest digits count as one. So costs into the thousands get a bucket each,
//! and no cost, however large, needs more than a row of buckets for each digit.

use crate::budget::Budget;
use crate::space::block::ranks_in;

const DIGIT_BITS: u32 = 6;
const BASE: usize = 1 << DIGIT_BITS;
/// An emptied bucket's memory is used again only up to this many entries.
pub const SPARE: usize = 1 << 10;

pub struct Buckets<E> {
    /// A row for each value of the second digit, then one for each higher digit. So rows, like the
    /// buckets in them, are in order of f.
    rows: Vec<Option<Box<Row<E>>>>,
    /// A bit for each row that is not empty.
    occupied: u128,
    spares: Vec<Vec<E>>,
}

struct Row<E> {
    /// A bit for each bucket that is not empty.
    occupied: u64,
    buckets: [Vec<E>; BASE],
}

impl<E> Default for Buckets<E> {
    fn default() -> Self {
        Self { rows: Vec::new(), occupied: 0, spares: Vec::new() }
    }
}

impl<E> Buckets<E> {
    /// The bucket for an entry whose key is `f`. It is marked as occupied.
    #[inline(always)]
    pub fn bucket(&mut self, f: u128, floor: u128) -> &mut Vec<E> {
        let digit_at = |place| (f >> (place * DIGIT_BITS)) as usize % BASE;
        let (nth, digit) = if (f ^ floor) >> (2 * DIGIT_BITS) == 0 {
            (digit_at(1), digit_at(0))
        } else {
            let place = (f ^ floor).ilog2() / DIGIT_BITS;
            (BASE + place as usize - 2, digit_at(place))
        };
        if !matches!(self.rows.get(nth), Some(Some(_))) {
            self.add_row(nth);
        }
        let row = self.rows[nth].as_mut().expect("the row was just added");
        let bucket = &mut row.buckets[digit];
        if bucket.is_empty() {
            self.occupied |= 1 << nth;
            row.occupied |= 1 << digit;
            *bucket = self.spares.pop().unwrap_or_default();
        }
        bucket
    }

    #[cold]
    fn add_row(&mut self, nth: usize) {
        self.rows.resize_with(self.rows.len().max(nth + 1), || None);
        self.rows[nth] = Some(Box::new(Row { occupied: 0, buckets: [const { Vec::new() }; _] }));
    }

    /// The lowest bucket that is marked as occupied, and whether it may hold more than one f.
    #[inline]
    pub fn take_lowest(&mut self) -> Option<(Vec<E>, bool)> {
        let nth = self.occupied.trailing_zeros() as usize;
        let row = self.rows.get_mut(nth)?.as_mut()?;
        let bucket = std::mem::take(&mut row.buckets[row.occupied.trailing_zeros() as usize]);
        row.occupied &= row.occupied - 1;
        self.occupied &= self.occupied - u128::from(row.occupied == 0);
        Some((bucket, nth >= BASE))
    }

    #[inline]
    pub fn recycle(&mut self, mut bucket: Vec<E>, budget: &Budget<'_>) {
        bucket.clear();
        if bucket.capacity() > SPARE { budget.release(bucket) } else { self.spares.push(bucket) }
    }

    pub fn entries<'a>(&'a self) -> impl Iterator<Item = &'a E> {
        let waiting = |Row { occupied, buckets }: &'a Row<E>| {
            ranks_in(0, *occupied).flat_map(|digit| &buckets[digit as usize])
        };
        self.rows.iter().flatten().map(Box::as_ref).flat_map(waiting)
    }
}
