//! Integers in as few whole bytes as the largest needs.

use crate::meter::Meter;
use crate::{Reason, StateSpace};

/// Every item is read and written as eight bytes, so the last needs this many after it.
const PADDING: usize = 8;

/// How many bytes are zeroed ahead of need.
const SLACK: usize = 256;

pub struct Packed {
    bytes: Vec<u8>,
    len: usize,
    width: usize,
    /// The greatest value that fits.
    mask: u64,
}

impl Default for Packed {
    fn default() -> Self {
        Self { bytes: Vec::new(), len: 0, width: 1, mask: 0xff }
    }
}

impl Packed {
    /// Empties the array, and makes it wide enough for `greatest`.
    pub fn clear_for(&mut self, greatest: u64) {
        self.bytes.clear();
        self.len = 0;
        self.width = (greatest | 1).ilog2() as usize / 8 + 1;
        self.mask = u64::MAX >> (64 - 8 * self.width);
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    fn window(&self, index: usize) -> u64 {
        let at = index * self.width;
        u64::from_le_bytes(self.bytes[at..at + 8].try_into().expect("eight bytes"))
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> u64 {
        // A single byte never straddles cache lines, nor waits for a neighbour's store.
        if self.width == 1 { self.bytes[index].into() } else { self.window(index) & self.mask }
    }

    /// Sets an item, widening the whole array if the value calls for it.
    #[inline(always)]
    pub fn set<S: StateSpace>(
        &mut self,
        index: usize,
        value: u64,
        meter: &mut Meter<'_, S>,
    ) -> Result<(), Reason> {
        if value > self.mask {
            self.widen(value, meter)?;
        }
        if self.width == 1 {
            self.bytes[index] = value as u8;
        } else {
            self.set_last(index, self.window(index) & !self.mask | value);
        }
        Ok(())
    }

    /// Sets an item and clobbers the next few, which is faster when filling in order.
    #[inline(always)]
    pub fn set_last(&mut self, index: usize, value: u64) {
        let at = index * self.width;
        self.bytes[at..at + 8].copy_from_slice(&value.to_le_bytes());
    }

    /// Appends zeros until there are `len` items.
    #[inline(always)]
    pub fn extend_to<S: StateSpace>(
        &mut self,
        len: usize,
        meter: &mut Meter<'_, S>,
    ) -> Result<(), Reason> {
        self.len = len;
        let needed = len.saturating_mul(self.width).saturating_add(PADDING);
        if needed > self.bytes.len() { self.zero_up_to(needed, meter) } else { Ok(()) }
    }

    /// Makes room for `len` items, unless that is much of the budget, or so much that the
    /// allocator would grow it without copying.
    #[inline]
    pub fn make_room_for<S: StateSpace>(
        &mut self,
        len: u64,
        meter: &mut Meter<'_, S>,
    ) -> Result<(), Reason> {
        let extra = (len * self.width as u64 + (SLACK + PADDING) as u64)
            .saturating_sub(self.bytes.len() as u64);
        if extra >= meter.memory_left().min(1 << 28) as u64 / 4 {
            return Ok(());
        }
        meter.reserve(&mut self.bytes, extra as usize)
    }

    #[cold]
    fn zero_up_to<S: StateSpace>(
        &mut self,
        needed: usize,
        meter: &mut Meter<'_, S>,
    ) -> Result<(), Reason> {
        let needed = needed.saturating_add(SLACK);
        let extra = needed - self.bytes.len();
        meter.reserve(&mut self.bytes, extra)?;
        while self.bytes.len() < needed {
            meter.tick()?;
            self.bytes.resize(needed.min(self.bytes.len() + (1 << 18)), 0);
        }
        Ok(())
    }

    #[cold]
    fn widen<S: StateSpace>(&mut self, value: u64, meter: &mut Meter<'_, S>) -> Result<(), Reason> {
        let mut wider = Self::default();
        wider.clear_for(value);
        wider.extend_to(self.len, meter)?;
        for index in 0..self.len {
            meter.tick()?;
            wider.set_last(index, self.get(index));
        }
        meter.release(std::mem::replace(self, wider).bytes);
        Ok(())
    }

    /// The first index from `cursor` on that holds `value`. The cursor ends just past it or, if
    /// there is none, past every possible index.
    #[inline]
    pub fn scan(&self, value: u64, cursor: &mut usize) -> Option<usize> {
        let found = if self.width == 1 {
            let rest = self.bytes.get(*cursor..self.len)?;
            memchr::memchr(value as u8, rest).map(|offset| *cursor + offset)
        } else {
            (*cursor..self.len).find(|&index| self.get(index) == value)
        };
        *cursor = found.map_or(usize::MAX, |index| index + 1);
        found
    }

    pub fn remove_first(&mut self, count: usize) {
        self.bytes.drain(..count * self.width);
        self.len -= count;
    }
}
