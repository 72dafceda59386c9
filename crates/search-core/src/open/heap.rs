//! A heap of open entries, in which each has four children.
//!
//! It is our own so that it can grow through the budget, and compare primitive costs as one
//! integer, with no branch.

use std::hint::select_unpredictable;

use crate::space::cost::{Cost, bits, is_primitive};

/// A state that waits to be expanded: its priority, the cost of the way to it, and its id. Neither
/// number may be -0.0, which no sum that begins with 0.0 is.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Entry<P, C, I> {
    pub g: C,
    pub f: P,
    pub id: I,
}

impl<P: Cost, C: Cost, I> Entry<P, C, I> {
    /// The lower f goes first. Among equals the higher g does, as it is nearer a goal.
    #[inline(always)]
    fn precedes(&self, other: &Self) -> bool {
        match self.joined().zip(other.joined()) {
            Some((own, others)) => own < others,
            None => self.f < other.f || self.f <= other.f && self.g > other.g,
        }
    }

    /// One integer that orders entries, if their costs are primitive and small enough.
    #[inline(always)]
    fn joined(&self) -> Option<u128> {
        if const { size_of::<P>() > 8 || size_of::<C>() > 8 }
            || !is_primitive::<P>()
            || !is_primitive::<C>()
        {
            return None;
        }
        Some(if const { size_of::<P>() <= 4 && size_of::<C>() <= 4 } {
            // This compiles to one load, since g lies just below f.
            u128::from(((bits(self.f) as u64) << 32 | bits(self.g) as u64) ^ u64::from(u32::MAX))
        } else {
            (bits(self.f) << 64 | bits(self.g)) ^ u128::from(u64::MAX)
        })
    }
}

/// The position of the entry that goes first.
#[inline(always)]
fn first_of_four<P: Cost, C: Cost, I>(entries: &[Entry<P, C, I>; 4]) -> usize {
    let [a, b, c, d] = entries;
    let (left, right) = (usize::from(b.precedes(a)), 2 + usize::from(d.precedes(c)));
    // Integers stay in registers, where the two winners would have to be loaded again.
    let is_right = match (a.joined(), b.joined(), c.joined(), d.joined()) {
        (Some(a), Some(b), Some(c), Some(d)) => c.min(d) < a.min(b),
        _ => entries[right].precedes(&entries[left]),
    };
    select_unpredictable(is_right, right, left)
}

/// Restores the order after an entry has been appended.
#[inline(always)]
pub fn sift_last<P: Cost, C: Cost, I: Copy>(heap: &mut [Entry<P, C, I>], entry: Entry<P, C, I>) {
    sift_up(heap, heap.len() - 1, entry);
}

#[inline(always)]
fn sift_up<P: Cost, C: Cost, I: Copy>(
    heap: &mut [Entry<P, C, I>],
    mut hole: usize,
    entry: Entry<P, C, I>,
) {
    while hole > 0 && entry.precedes(&heap[(hole - 1) / 4]) {
        heap[hole] = heap[(hole - 1) / 4];
        hole = (hole - 1) / 4;
    }
    heap[hole] = entry;
}

/// Removes the first entry. The hole that it leaves is moved right to the bottom before the last
/// entry is put in, which needs no unpredictable branch on the way down.
#[inline]
pub fn pop<P: Cost, C: Cost, I: Copy>(heap: &mut Vec<Entry<P, C, I>>) -> Option<Entry<P, C, I>> {
    let last = heap.pop()?;
    let heap = &mut heap[..];
    let Some(&first) = heap.first() else { return Some(last) };
    let mut hole = 0;
    while let Some(children) = heap.get(4 * hole + 1..).and_then(<[_]>::first_chunk) {
        let child = 4 * hole + 1 + first_of_four(children);
        heap[hole] = heap[child];
        hole = child;
    }
    if let Some(child) = (4 * hole + 1..heap.len())
        .reduce(|a, b| select_unpredictable(heap[b].precedes(&heap[a]), b, a))
    {
        heap[hole] = heap[child];
        hole = child;
    }
    sift_up(heap, hole, last);
    Some(first)
}
