//! The memory of finished searches, which each thread keeps for its next search.
//!
//! Most programs make a fresh search for each query. An allocator hands the freed buffers back to
//! the operating system, and faulting their pages in again took up to half of a query's time.

use std::alloc::Layout;
use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

use crate::hardware::{Allocation, HUGE_FROM, Zeroed};

/// Allocators keep buffers of fewer bytes than this by themselves.
pub const SMALLEST: usize = 16 << 10;
/// Buffers of more bytes than this get huge pages, and so have few faults.
pub const LARGEST: usize = HUGE_FROM - 1;
/// The most that a thread keeps.
const TOTAL: usize = 16 << 20;

thread_local! {
    /// The oldest is first.
    static SPARES: RefCell<Vec<Allocation>> = const { RefCell::new(Vec::new()) };
}

/// The smallest spare that holds `len` such items.
pub fn take(item: Layout, len: usize) -> Option<Allocation> {
    with_spares(|spares| {
        let fits = |spare: &Allocation| spare.suits(item) && spare.bytes() >= len * item.size();
        let fitting = (0..spares.len()).filter(|&nth| fits(&spares[nth]));
        fitting.min_by_key(|&nth| spares[nth].bytes()).map(|nth| spares.remove(nth))
    })?
}

/// Keeps `spare` if it is of a useful size.
pub fn give(spare: Allocation) {
    if (SMALLEST..=LARGEST).contains(&spare.bytes()) {
        with_spares(|spares| {
            spares.push(spare);
            while spares.iter().map(Allocation::bytes).sum::<usize>() > TOTAL {
                spares.remove(0);
            }
        });
    }
}

/// Takes the memory of an array that began as zeros, whatever it holds now.
pub fn give_zeroed<T: bytemuck::Pod>(array: &mut Zeroed<T>) {
    give(Allocation::of(std::mem::take(array).into_heap()));
}

pub fn free_all() {
    with_spares(Vec::clear);
}

/// `None` if the thread is ending, and its spares are gone.
fn with_spares<R>(work: impl FnOnce(&mut Vec<Allocation>) -> R) -> Option<R> {
    SPARES.try_with(|spares| work(&mut spares.borrow_mut())).ok()
}

/// A `Vec` whose memory becomes a spare when it is dropped.
///
/// States are not kept in one. A `Drop` of ours would make the compiler demand that all they borrow
/// outlives the search, and an allocator does keep a single buffer.
pub type Recycled<T> = <Buffer<T> as Resolved>::Type;

/// Has the compiler work out a type such as `S::Cost` before it checks a drop. Otherwise it would
/// keep all that the space `S` borrows locked until the search is dropped.
pub trait Resolved {
    type Type;
}

impl<T> Resolved for T {
    type Type = T;
}

pub struct Buffer<T>(Vec<T>);

impl<T> Default for Buffer<T> {
    #[inline]
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for Buffer<T> {
    type Target = Vec<T>;

    #[inline(always)]
    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T> DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}

impl<T> Drop for Buffer<T> {
    #[inline]
    fn drop(&mut self) {
        if self.capacity() > 0 {
            give(Allocation::of(std::mem::take(&mut self.0)));
        }
    }
}
