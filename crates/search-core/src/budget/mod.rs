//! Limits, the clock and memory. Nothing here knows a space.
//!
//! A query has one [`Budget`], which its threads share, and each thread has a
//! [`Ticker`](ticker::Ticker) that decides when to look at it.

pub(crate) mod account;
pub(crate) mod limits;
pub(crate) mod reason;
pub(crate) mod stats;
pub(crate) mod ticker;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use self::account::{Account, Clock};
use self::limits::Limits;
use self::reason::Reason;
use crate::hardware::{self, Zeroed};

/// What a query may still spend. Whatever grows with a search is allocated through it.
pub struct Budget<'a> {
    pub limits: &'a Limits,
    clock: Clock,
    held: AtomicUsize,
    /// The most that was held before any refund.
    peak: AtomicUsize,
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
        self.held.fetch_update(Relaxed, Relaxed, add).map(drop).map_err(|_| Reason::Memory)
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
        append(items, || item);
        Ok(())
    }

    #[cold]
    fn grow<T>(&self, items: &mut Vec<T>, extra: usize) -> Result<(), Reason> {
        let (size, old) = (size_of::<T>(), items.capacity());
        let capacity = self.charge_growth(size, old, items.len().saturating_add(extra))?;
        if items.try_reserve_exact(capacity - items.len()).is_err() {
            self.refund((capacity - old) * size);
            return Err(Reason::Memory);
        }
        hardware::prefer_huge_pages(items.as_ptr(), capacity);
        Ok(())
    }

    /// Chooses a buffer's next capacity, and pays for it.
    fn charge_growth(&self, size: usize, old: usize, needed: usize) -> Result<usize, Reason> {
        // Small buffers grow fast, to spare the allocator. Near the limit growth slows, so that
        // one buffer's slack does not starve the others.
        let size = size.max(1);
        let wanted = if old * size < 1 << 14 { (3 * old).max(1000 / size) } else { old };
        let affordable = self.limits.memory.map_or(wanted, |_| self.memory_left() / 8 / size);
        let capacity = needed.max(old + wanted.min(affordable));
        self.charge((capacity - old).saturating_mul(size)).map(|()| capacity)
    }

    /// Frees a buffer that grew through [`reserve`](Self::reserve).
    pub fn release<T>(&self, items: Vec<T>) {
        self.refund(items.capacity() * size_of::<T>());
    }

    /// Allocates `len` zeros.
    #[inline]
    pub fn zeroed<T: bytemuck::Pod>(&self, len: u64) -> Result<Zeroed<T>, Reason> {
        let len = usize::try_from(len).map_err(|_| Reason::Memory)?;
        let bytes = len.saturating_mul(size_of::<T>());
        self.charge(bytes)?;
        Zeroed::new(len).ok_or_else(|| {
            self.held.fetch_sub(bytes, Relaxed);
            Reason::Memory
        })
    }
}

/// `Vec::push`, but the item is made only once there is room. Otherwise it is built on the stack,
/// in case growing unwinds, and copying it from there stalls on the stores that have just made it.
#[inline(always)]
pub fn append<T>(items: &mut Vec<T>, item: impl FnOnce() -> T) {
    while items.len() == items.capacity() {
        std::hint::cold_path();
        items.reserve(8);
    }
    items.push(item());
}
