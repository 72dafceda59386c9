//! Every parent in a breadth-first search, in two bits a state.
//!
//! Parents are expanded in queue order, so the children's parents never decrease. Child `c` of
//! parent `p` therefore sets bit `c + p` without colliding, and the parent of the `c`th set bit
//! is its position less `c`.

use super::locate;
use crate::meter::Meter;
use crate::{Reason, StateSpace};

#[derive(Default)]
pub struct Lineage {
    words: Vec<u64>,
    children: usize,
}

impl Lineage {
    pub fn clear(&mut self) {
        self.words.clear();
        self.children = 0;
    }

    /// Makes room for `extra` more children of parents below `parents`.
    #[inline]
    pub fn reserve<S: StateSpace>(
        &mut self,
        extra: usize,
        parents: usize,
        meter: &mut Meter<'_, S>,
    ) -> Result<(), Reason> {
        let needed = (self.children + extra + parents) / 64 + 1;
        if needed > self.words.len() {
            let more = needed + 8 - self.words.len();
            meter.reserve(&mut self.words, more)?;
            self.words.resize(needed + 8, 0);
        }
        Ok(())
    }

    #[inline(always)]
    pub fn push(&mut self, parent: usize) {
        let (word, bit) = locate((self.children + parent) as u64);
        self.words[word] |= bit;
        self.children += 1;
    }

    /// The queue positions from `position` back to one of the first `starts`, in one backward
    /// pass over the bits.
    pub fn ancestry(&self, position: usize, starts: usize) -> impl Iterator<Item = usize> {
        let (mut word, mut children_before) = (self.words.len(), self.children);
        std::iter::successors(Some(position), move |position| {
            let child = position.checked_sub(starts)?;
            while children_before > child {
                word -= 1;
                children_before -= self.words[word].count_ones() as usize;
            }
            let bits = (children_before..child).fold(self.words[word], |bits, _| bits & (bits - 1));
            Some(word * 64 + bits.trailing_zeros() as usize - child)
        })
    }
}
