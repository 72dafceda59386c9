//! A heap of open entries, in which each has four children.
//!
//! It is our own so that it can grow through the budget, and compare primitive costs as one
//! integer, with no branch.

use std::hint::select_unpredictable;

use crate::space::cost::{Cost, is_primitive, key};

/// A state that waits to be expanded: its priority, the cost of the way to it, and its id.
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
        if const { size_of::<P>() <= 8 && size_of::<C>() <= 8 }
            && is_primitive::<P>()
            && is_primitive::<C>()
        {
            if const { size_of::<P>() <= 4 && size_of::<C>() <= 4 } {
                let joined = |it: &Self| (key(it.f) as u64) << 32 | u64::from(!(key(it.g) as u32));
                return joined(self) < joined(other);
            }
            let joined = |it: &Self| key(it.f) << 64 | u128::from(!(key(it.g) as u64));
            return joined(self) < joined(other);
        }
        self.f < other.f || self.f <= other.f && self.g > other.g
    }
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
    while let Some([a, b, c, d]) = heap.get(4 * hole + 1..4 * hole + 5) {
        let (left, right) = (usize::from(b.precedes(a)), 2 + usize::from(d.precedes(c)));
        let (left, right) = (4 * hole + 1 + left, 4 * hole + 1 + right);
        let child = select_unpredictable(heap[right].precedes(&heap[left]), right, left);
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
