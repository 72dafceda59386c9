//! A bucket for each integer priority in a window that slides (Dial's queue).
//!
//! The buckets form a ring, and each is a linked list in one shared array. So a small search makes
//! only two allocations, and neither pushing nor popping has a branch that is hard to predict.

use std::hint::select_unpredictable;

use crate::budget::reason::Reason;
use crate::budget::spares::Recycled;
use crate::budget::{Budget, with_room};
use crate::space::block::ranks_in;
use crate::space::cost::Cost;

/// The window's width at first, and once it has proved too narrow.
const NARROW: usize = 64;
pub const WIDE: usize = 4096;
/// The end of a list. Link 0 stands for it, and has a g of zero.
const END: u32 = 0;

#[derive(Clone, Copy)]
struct Link<C, I> {
    g: C,
    id: I,
    next: u32,
}

pub struct Buckets<C, I> {
    /// For each bucket, its first link. Then, 32 to a word, a bit for each that is not empty.
    table: Vec<u32>,
    pub width: usize,
    links: Recycled<Link<C, I>>,
    /// The list of links that are not in use.
    free: u32,
    pub len: usize,
}

impl<C, I> Default for Buckets<C, I> {
    fn default() -> Self {
        Self { table: Vec::new(), width: NARROW, links: Default::default(), free: END, len: 0 }
    }
}

impl<C: Cost, I: Copy> Buckets<C, I> {
    pub fn clear(&mut self) {
        self.table.fill(END);
        self.links.truncate(1);
        (self.free, self.len) = (END, 0);
    }

    pub fn release(&mut self, budget: &Budget<'_>) {
        budget.release(&mut std::mem::take(self).links);
    }

    /// Adds an entry to the bucket for `f`, of which only the low bits matter.
    #[inline(always)]
    pub fn push(&mut self, f: usize, g: C, id: I, budget: &Budget<'_>) -> Result<(), Reason> {
        if self.free == END {
            self.add_links(id, budget)?;
        }
        let (new, bucket) = (self.free, f & (self.width - 1));
        let head = self.table[bucket];
        // The newest entry goes first, unless the first has a higher g and so is nearer a goal.
        let Link { g: head_g, next: second, .. } = self.links[head as usize];
        let yields = head_g > g;
        let link = Link { g, id, next: select_unpredictable(yields, second, head) };
        self.free = std::mem::replace(&mut self.links[new as usize], link).next;
        self.links[head as usize].next = select_unpredictable(yields, new, second);
        self.table[bucket] = select_unpredictable(yields, head, new);
        self.table[self.width + bucket / 32] |= 1 << (bucket % 32);
        self.len += 1;
        Ok(())
    }

    /// Puts more links on the free list. `id` is only there to fill them with.
    #[cold]
    fn add_links(&mut self, id: I, budget: &Budget<'_>) -> Result<(), Reason> {
        const BUNCH: u32 = 40;
        let first = u32::try_from(self.links.len()).ok().filter(|&first| first < u32::MAX - BUNCH);
        let first = first.ok_or(Reason::StoreFull)?;
        budget.reserve(&mut self.links, BUNCH as usize)?;
        self.table.resize(self.width + self.width / 32, END);
        for nth in first..first + BUNCH {
            let next = if nth + 1 < first + BUNCH { nth + 1 } else { END };
            with_room(&mut self.links).push(Link { g: C::zero(), id, next });
        }
        self.free = first.max(1);
        Ok(())
    }

    /// How far above `floor` the lowest bucket in use is. There must be one.
    #[inline(always)]
    pub fn lowest(&self, floor: usize) -> usize {
        let mut bucket = floor & (self.width - 1);
        loop {
            let later = self.table[self.width + bucket / 32] >> (bucket % 32);
            if later != 0 {
                return (bucket + later.trailing_zeros() as usize).wrapping_sub(floor)
                    & (self.width - 1);
            }
            bucket = ((bucket | 31) + 1) & (self.width - 1);
        }
    }

    /// Removes the first entry of the bucket for `f`, which must not be empty.
    #[inline(always)]
    pub fn pop(&mut self, f: usize) -> (C, I) {
        let bucket = f & (self.width - 1);
        let head = self.table[bucket];
        let link = &mut self.links[head as usize];
        let next = std::mem::replace(&mut link.next, self.free);
        (self.free, self.len) = (head, self.len - 1);
        self.table[bucket] = next;
        self.table[self.width + bucket / 32] ^= u32::from(next == END) << (bucket % 32);
        (link.g, link.id)
    }

    /// The entries of the bucket for `f`, in order.
    #[inline(always)]
    pub fn entries(&self, f: usize) -> impl Iterator<Item = (C, I)> {
        let link = |nth: u32| (nth != END).then(|| &self.links[nth as usize]);
        let first = self.table.get(f & (self.width - 1)).and_then(|&head| link(head));
        std::iter::successors(first, move |earlier| link(earlier.next))
            .map(|link| (link.g, link.id))
    }

    /// The buckets that are not empty.
    pub fn used(&self) -> impl Iterator<Item = usize> {
        let words = self.table.iter().skip(self.width).enumerate();
        words.flat_map(|(nth, &word)| {
            ranks_in(0, word.into()).map(move |bit| 32 * nth + bit as usize)
        })
    }

    /// Widens the window that begins at `floor`.
    #[cold]
    pub fn widen(&mut self, floor: usize) {
        self.table = widened(&self.table, floor);
        self.width = WIDE;
    }
}

fn widened(narrow: &[u32], floor: usize) -> Vec<u32> {
    let mut table = vec![END; WIDE + WIDE / 32];
    for f in (0..NARROW.min(narrow.len())).map(|above| floor.wrapping_add(above)) {
        table[f % WIDE] = narrow[f % NARROW];
        table[WIDE + f % WIDE / 32] |= u32::from(narrow[f % NARROW] != END) << (f % 32);
    }
    table
}
