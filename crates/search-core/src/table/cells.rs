//! An array of small integers, all of the same width: 2, 4, 8, 16, 32, 64 or 128 bits. It knows
//! nothing of a space, so it can be saved, borrowed and mapped.

use std::borrow::Cow;

use crate::budget::Budget;
use crate::budget::reason::Reason;
use crate::hardware::{Zeroed, prefetch};

/// Runs of this many zero bytes are skipped when the cells are scanned or copied, so that pages
/// which were never touched stay that way.
const RUN: usize = 256;

/// Where the bytes of a table are.
pub enum Bytes {
    Built(Zeroed<u8>),
    Loaded(Cow<'static, [u8]>),
    #[cfg(feature = "files")]
    Mapped(memmap2::Mmap),
}

impl std::ops::Deref for Bytes {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Built(bytes) => bytes,
            Self::Loaded(bytes) => bytes,
            #[cfg(feature = "files")]
            Self::Mapped(bytes) => bytes,
        }
    }
}

/// Cells lie in order from the lowest bit of the first byte, and wide ones are little-endian.
pub struct Cells {
    bytes: Bytes,
    /// Where in `bytes` the first cell is.
    offset: usize,
    len: usize,
    bits: usize,
}

impl Default for Cells {
    fn default() -> Self {
        Self::over(Bytes::Built(Zeroed::default()), 0, 0, 4)
    }
}

impl Cells {
    /// The bytes that `len` cells take, if that number fits.
    pub fn size(len: u64, bits: usize) -> Option<u64> {
        u64::try_from((u128::from(len) * bits as u128).div_ceil(8)).ok()
    }

    /// `len` zeros.
    pub fn new(len: u64, bits: usize, budget: &Budget<'_>) -> Result<Self, Reason> {
        let size = Self::size(len, bits)
            .filter(|&size| size < (usize::MAX / 8) as u64)
            .ok_or(Reason::Memory)?;
        Ok(Self::over(Bytes::Built(budget.zeroed(size)?), 0, len as usize, bits))
    }

    /// The cells that fill `bytes` from `offset` on.
    pub fn over(bytes: Bytes, offset: usize, len: usize, bits: usize) -> Self {
        Self { bytes, offset, len, bits }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn bits(&self) -> usize {
        self.bits
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes[self.offset..]
    }

    #[inline(always)]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        match &mut self.bytes {
            Bytes::Built(bytes) => bytes,
            _ => unreachable!("only a table that is being built is written"),
        }
    }

    /// Says that most cells are about to be set.
    pub fn expect_full_use(&self) {
        if let Bytes::Built(bytes) = &self.bytes {
            bytes.expect_full_use();
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        prefetch(&self.bytes, self.offset + index.wrapping_mul(self.bits) / 8);
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> u128 {
        let first = index * self.bits;
        if self.bits <= 8 {
            return u128::from(
                u32::from(self.bytes[self.offset + first / 8]) >> (first % 8)
                    & !(u32::MAX << self.bits),
            );
        }
        self.get_wide(first / 8)
    }

    /// [`get`](Self::get), for cells that are known to have two bits.
    #[inline(always)]
    pub fn get_pair(&self, index: usize) -> u32 {
        u32::from(self.bytes[self.offset + index / 4]) >> (index % 4 * 2) & 3
    }

    #[inline(always)]
    pub fn prefetch_pair(&self, index: usize) {
        prefetch(&self.bytes, self.offset + index / 4);
    }

    #[inline]
    fn get_wide(&self, at: usize) -> u128 {
        let bytes = &self.bytes()[at..];
        match (self.bits, bytes.first_chunk(), bytes.first_chunk()) {
            (16, Some(&two), _) => u16::from_le_bytes(two).into(),
            (32, _, Some(&four)) => u32::from_le_bytes(four).into(),
            _ => bytes[..self.bits / 8]
                .iter()
                .rev()
                .fold(0, |value, &byte| value << 8 | u128::from(byte)),
        }
    }

    /// Sets a cell to a value that fits it.
    #[inline(always)]
    pub fn set(&mut self, index: usize, value: u128) {
        let bits = self.bits;
        write(self.bytes_mut(), bits, index, value);
    }

    /// Widens every cell, if that is needed to hold `value`.
    #[inline]
    pub fn fit(&mut self, value: u128, budget: &Budget<'_>) -> Result<(), Reason> {
        if value.unbounded_shr(self.bits as u32) == 0 { Ok(()) } else { self.widen(value, budget) }
    }

    #[cold]
    fn widen(&mut self, value: u128, budget: &Budget<'_>) -> Result<(), Reason> {
        let mut wider =
            Self::new(self.len as u64, (value.bit_width() as usize).next_power_of_two(), budget)?;
        for (nth, (index, value)) in self.entries().enumerate() {
            if nth % (1 << 16) == 0 {
                budget.poll()?;
            }
            wider.set(index, value);
        }
        budget.refund(std::mem::replace(self, wider).bytes.len());
        Ok(())
    }

    /// The index and the value of each cell that is not zero.
    pub fn entries(&self) -> impl Iterator<Item = (usize, u128)> {
        let per_run = 8 * RUN / self.bits;
        let runs =
            self.bytes().chunks(RUN).enumerate().filter(|(_, run)| **run != [0; RUN][..run.len()]);
        let indices =
            runs.flat_map(move |(nth, _)| nth * per_run..self.len.min((nth + 1) * per_run));
        indices.map(|index| (index, self.get(index))).filter(|&(_, value)| value != 0)
    }
}

/// Sets a cell in bytes that hold cells of this many `bits`.
#[inline(always)]
pub fn write(bytes: &mut [u8], bits: usize, index: usize, value: u128) {
    let first = index * bits;
    if bits == 8 {
        // With nothing to read first, a miss in the cache does not hold the processor up.
        bytes[index] = value as u8;
    } else if bits < 8 {
        let mask = (!(u32::MAX << bits) << (first % 8)) as u8;
        bytes[first / 8] = bytes[first / 8] & !mask | (value as u8) << (first % 8);
    } else {
        bytes[first / 8..][..bits / 8].copy_from_slice(&value.to_le_bytes()[..bits / 8]);
    }
}
