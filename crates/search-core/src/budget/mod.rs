//! Limits, the clock and memory. Nothing here knows a space.
//!
//! A query has one [`Budget`], which its threads share, and each thread has a
//! [`Ticker`](ticker::Ticker) that decides when to look at it.

pub(crate) mod account;
pub(crate) mod limits;
pub(crate) mod reason;
pub(crate) mod spares;
pub(crate) mod stats;
pub(crate) mod ticker;

use std::alloc::Layout;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use self::account::{Account, Clock};
use self::limits::Limits;
use self::reason::Reason;
use crate::hardware::{self, Allocation, Zeroed};

/// What a query may still spend. Whatever grows with a search is allocated through it.
pub struct Budget<'a> {
    pub limits: &'a Limits,
    clock: Clock,
    held: AtomicUsize,
    /// The most that was held before any refund.
    peak: AtomicUsize,
}

enum Growth {
    /// To this capacity, by the allocator.
    To(usize),
    Into(Allocation),
}

impl<'a> Budget<'a> {
    #[inline]
    pub fn new(limits: &'a Limits, account: &Account) -> Self {
        Self { limits, clock: account.clock, held: account.held.into(), peak: 0.into() }
    }

    #[inline]
    pub fn elapsed(&self) -> Duration {
        self.clock.elapsed()
    }

    #[inline]
    pub fn check_cancel(&self) -> Result<(), Reason> {
        if self.limits.is_cancelled() { Err(Reason::Cancelled) } else { Ok(()) }
    }

    /// Looks at the cancel flag and the clock.
    pub fn poll(&self) -> Result<(), Reason> {
        self.check_cancel()?;
        match self.limits.time {
            Some(_) if !Clock::EXISTS => Err(Reason::NoClock),
            Some(most) if self.elapsed() >= most => Err(Reason::Time),
            _ => Ok(()),
        }
    }

    #[inline]
    pub fn held(&self) -> usize {
        self.held.load(Relaxed)
    }

    #[inline]
    pub fn peak(&self) -> usize {
        self.peak.load(Relaxed).max(self.held())
    }

    #[inline]
    fn memory_left(&self) -> usize {
        self.limits.memory.unwrap_or(usize::MAX).saturating_sub(self.held())
    }

    /// Takes `bytes` from the memory that is left.
    pub fn charge(&self, bytes: usize) -> Result<(), Reason> {
        if bytes == 0 {
            return Ok(());
        }
        let most = self.limits.memory.unwrap_or(usize::MAX);
        let add = |held: usize| held.checked_add(bytes).filter(|&sum| sum <= most);
        self.held.try_update(Relaxed, Relaxed, add).map(drop).map_err(|_| Reason::Memory)
    }

    pub fn refund(&self, bytes: usize) {
        if bytes > 0 {
            let held = self.held.fetch_sub(bytes, Relaxed);
            if held > self.peak.load(Relaxed) {
                self.peak.fetch_max(held, Relaxed);
            }
        }
    }

    /// Makes room for `extra` more items, within the limit and without aborting.
    #[inline(always)]
    pub fn reserve<T>(&self, items: &mut Vec<T>, extra: usize) -> Result<(), Reason> {
        if items.capacity() - items.len() < extra { self.grow(items, extra) } else { Ok(()) }
    }

    #[inline(always)]
    pub fn push<T>(&self, items: &mut Vec<T>, item: T) -> Result<(), Reason> {
        self.reserve(items, 1)?;
        with_room(items).push(item);
        Ok(())
    }

    /// This is compiled for every type, so all that can be is left to `plan_growth`.
    #[cold]
    fn grow<T>(&self, items: &mut Vec<T>, extra: usize) -> Result<(), Reason> {
        let (len, old) = (items.len(), items.capacity());
        match self.plan_growth(Layout::new::<T>(), old, len.saturating_add(extra))? {
            Growth::Into(spare) => {
                let mut outgrown = std::mem::replace(items, spare.into_vec());
                items.append(&mut outgrown);
                spares::give(Allocation::of(outgrown));
            }
            Growth::To(capacity) => {
                if items.try_reserve_exact(capacity - len).is_err() {
                    self.refund((capacity - old) * size_of::<T>());
                    return Err(Reason::Memory);
                }
                hardware::prefer_huge_pages(items.as_ptr().cast(), capacity * size_of::<T>());
            }
        }
        Ok(())
    }

    /// Chooses how a buffer for `old` items is to hold `needed`, and pays for that.
    fn plan_growth(&self, item: Layout, old: usize, needed: usize) -> Result<Growth, Reason> {
        // Small buffers grow fast, to spare the allocator. Near the limit growth slows, so that
        // one buffer's slack does not starve the others.
        let size = item.size().max(1);
        let wanted = if old * size < 1 << 14 { (3 * old).max(1000 / size) } else { old };
        let affordable = self.limits.memory.map_or(wanted, |_| self.memory_left() / 8 / size);
        let capacity = needed.max(old + wanted.min(affordable));
        let spare = self.spare(item, capacity);
        let bytes = spare.as_ref().map_or(capacity.saturating_mul(size), Allocation::bytes);
        self.charge(bytes - old * size)?;
        Ok(spare.map_or(Growth::To(capacity), Growth::Into))
    }

    /// Memory for `len` items that an earlier search has left. A search that is large, or has to
    /// watch its memory, frees all such memory instead.
    fn spare(&self, item: Layout, len: usize) -> Option<Allocation> {
        let bytes = len.saturating_mul(item.size());
        if bytes < spares::SMALLEST {
            return None;
        }
        if bytes > spares::LARGEST || self.limits.memory.is_some() {
            spares::free_all();
            return None;
        }
        spares::take(item, len)
    }

    /// Frees a buffer that grew through [`reserve`](Self::reserve).
    pub fn release<T>(&self, items: &mut Vec<T>) {
        self.refund(std::mem::take(items).capacity() * size_of::<T>());
    }

    /// Allocates `len` zeros.
    #[inline]
    pub fn zeroed<T: bytemuck::Pod>(&self, len: u64) -> Result<Zeroed<T>, Reason> {
        let len = usize::try_from(len).map_err(|_| Reason::Memory)?;
        let bytes = len.saturating_mul(size_of::<T>());
        self.charge(bytes)?;
        let zeros = match self.spare(Layout::new::<T>(), len) {
            Some(spare) => Zeroed::within(spare.into_vec(), len),
            None => Zeroed::new(len),
        };
        zeros.ok_or_else(|| {
            self.held.fetch_sub(bytes, Relaxed);
            Reason::Memory
        })
    }
}

/// Makes room to push one item, before that is made. Otherwise it is built on the stack, in case
/// growing unwinds, and copying it from there stalls on the stores that have just made it.
#[inline(always)]
pub fn with_room<T>(items: &mut Vec<T>) -> &mut Vec<T> {
    while items.len() == items.capacity() {
        std::hint::cold_path();
        items.reserve(8);
    }
    items
}
