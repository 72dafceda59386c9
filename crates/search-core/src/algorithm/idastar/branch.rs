//! The current path of a depth-first search, which knows in constant time whether it already
//! holds a state.
//!
//! Watched states with the same hash bucket are chained from shallow to deep. Backtracking leaves
//! stale links behind rather than spend time on them: a link counts only if it points at a live
//! frame of the same bucket.

use std::hash::Hash;

use crate::budget::reason::Reason;
use crate::budget::{Budget, with_room};
use crate::registry::hashed::hash;

const MIN_BUCKETS: usize = 1 << 10;
const NONE: u32 = u32::MAX;

/// A state that a pass has reached.
pub struct Node<State, C, Memo> {
    pub state: State,
    pub memo: Memo,
    pub g: C,
    pub f: C,
    pub depth: u32,
    /// The move into it is the first that fits, from this position among its parent's moves on.
    pub nth: u32,
}

#[derive(Clone, Copy)]
struct Link {
    /// `NONE` if the state is not watched.
    bucket: u32,
    next: u32,
}

pub struct Branch<State, C, Memo> {
    frames: Vec<(Node<State, C, Memo>, Link)>,
    /// For each bucket, its shallowest frame.
    heads: Vec<u32>,
}

impl<State, C, Memo> Default for Branch<State, C, Memo> {
    fn default() -> Self {
        Self { frames: Vec::new(), heads: Vec::new() }
    }
}

impl<State: Eq + Hash, C: PartialOrd, Memo: PartialEq> Branch<State, C, Memo> {
    /// Keeps the first `depth` nodes, and makes room for one more.
    #[inline(always)]
    pub fn cut_back(&mut self, depth: u32, budget: &Budget<'_>) -> Result<(), Reason> {
        self.frames.truncate(depth as usize);
        if self.frames.len() < self.frames.capacity() { Ok(()) } else { self.grow(budget) }
    }

    #[cold]
    fn grow(&mut self, budget: &Budget<'_>) -> Result<(), Reason> {
        budget.reserve(&mut self.frames, 1)?;
        let buckets = self.frames.capacity().next_power_of_two().max(MIN_BUCKETS);
        if buckets >= NONE as usize {
            return Err(Reason::StoreFull);
        }
        if let extra @ 1.. = buckets - self.heads.len() {
            budget.reserve(&mut self.heads, extra)?;
            self.heads.resize(buckets, NONE);
            self.watch_all();
        }
        Ok(())
    }

    /// Watches every state that is on the branch now.
    #[cold]
    pub fn watch_all(&mut self) {
        self.heads.fill(NONE);
        for depth in (0..self.frames.len()).rev() {
            let bucket = self.bucket(&self.frames[depth].0.state);
            let next = std::mem::replace(&mut self.heads[bucket as usize], depth as u32);
            self.frames[depth].1 = Link { bucket, next };
        }
    }

    #[inline(always)]
    fn bucket(&self, state: &State) -> u32 {
        (hash(state) as usize & (self.heads.len() - 1)) as u32
    }

    /// Appends the node to a branch that was cut back to its parent, unless it `is_watched` and
    /// closes a cycle through a watched state.
    #[inline(always)]
    pub fn place(&mut self, node: Node<State, C, Memo>, is_watched: bool) -> bool {
        let mut bucket = NONE;
        if is_watched {
            bucket = self.bucket(&node.state);
            if !self.chain(&node, bucket) {
                return false;
            }
        }
        with_room(&mut self.frames).push((node, Link { bucket, next: NONE }));
        true
    }

    #[inline(always)]
    fn chain(&mut self, node: &Node<State, C, Memo>, bucket: u32) -> bool {
        let (mut last, mut link) = (None, self.heads[bucket as usize]);
        // Stale links often point at live frames, so both conditions are tested with one branch.
        while let Some((other, Link { bucket: its_bucket, next })) =
            self.frames.get(link.min(node.depth.wrapping_sub(1)) as usize)
            && (*its_bucket == bucket) & (link < node.depth)
        {
            // A free cycle that changes the memo may open moves that pruning had closed.
            if other.state == node.state && (other.g < node.g || other.memo == node.memo) {
                return false;
            }
            (last, link) = (Some(link), *next);
        }
        match last {
            Some(last) => self.frames[last as usize].1.next = node.depth,
            None => self.heads[bucket as usize] = node.depth,
        }
        true
    }

    /// The deepest node, and the state before it. A start comes from itself.
    #[inline(always)]
    pub fn tip(&self) -> (&Node<State, C, Memo>, &State) {
        let last = self.frames.len() - 1;
        (&self.frames[last].0, &self.frames[last.saturating_sub(1)].0.state)
    }

    pub fn pop(&mut self) -> Option<Node<State, C, Memo>> {
        self.frames.pop().map(|(node, _)| node)
    }

    pub fn nodes(&self) -> impl ExactSizeIterator<Item = &Node<State, C, Memo>> {
        self.frames.iter().map(|(node, _)| node)
    }
}
