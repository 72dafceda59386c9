//! The hashed store as a BFS queue, which its arena already is, being in order of discovery.

use super::HashIndex;
use crate::hardware::prefetch;
use crate::meter::Meter;
use crate::store::queue::{Batch, Queue};
use crate::store::{BATCH, Index, append, owns_memory};
use crate::{Reason, StateSpace};

impl<S: StateSpace> Queue<S> for HashIndex<S> {
    /// A key, a state, and the slot's guess at it, which is zero until the slot is read.
    type Candidate = (u64, S::State, u32);

    fn restart(&mut self, space: &S, meter: &mut Meter<'_, S>) -> Result<(), Reason> {
        self.reset(space, meter)
    }

    #[inline(always)]
    fn offer(&self, space: &S, state: S::State, parent: usize, batch: &mut Batch<Self::Candidate>) {
        let key = Self::key(space, &state);
        if self.is_large() {
            Index::prefetch(self, key);
        } else if !owns_memory::<S>() && self.get(key, &state).is_some() {
            return;
        }
        append(batch, || ((key, state, 0), parent));
    }

    #[inline(always)]
    fn batch_len(&self) -> usize {
        if self.is_large() { BATCH } else { 4 }
    }

    #[inline(always)]
    fn admit(
        &mut self,
        batch: &mut Batch<Self::Candidate>,
        mut adopted: impl FnMut(usize),
        space: &S,
        meter: &mut Meter<'_, S>,
    ) -> Result<(), Reason> {
        self.reserve(batch.len(), space, meter)?;
        if self.is_large() {
            for ((key, _, guess), _) in batch.iter_mut() {
                *guess = self.guess(self.home(*key), *key);
                prefetch(&self.arena.states, guess.saturating_sub(1) as usize);
            }
        }
        for ((key, state, guess), parent) in batch.drain(..) {
            // Most candidates are repeats, which their guess settles without a second probe.
            if !self.holds(guess, &state) && self.intern(key, state).1 {
                adopted(parent);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.arena.states.len()
    }

    #[inline(always)]
    fn with_state<R>(&self, _: &S, position: usize, read: impl FnOnce(&S::State) -> R) -> R {
        read(&self.arena.states[position])
    }

    #[inline(always)]
    fn has_seen(&self, space: &S, state: &S::State) -> bool {
        self.find(space, state).is_some()
    }

    #[inline(always)]
    fn expect(&self, space: &S, state: &S::State) {
        if self.is_large() {
            Index::prefetch(self, Self::key(space, state));
        }
    }

    fn forget(&mut self, _: usize) -> usize {
        0
    }
}
