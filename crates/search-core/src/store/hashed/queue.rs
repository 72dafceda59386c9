//! The hashed store as a BFS queue, which its arena already is, being in order of discovery.

use super::HashIndex;
use crate::meter::Meter;
use crate::store::queue::{Batch, Queue};
use crate::store::{BATCH, Index, append, owns_memory};
use crate::{Reason, StateSpace};

impl<S: StateSpace> Queue<S> for HashIndex<S> {
    type Candidate = (u64, S::State);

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
        append(batch, || ((key, state), parent));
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
        if self.is_large() && owns_memory::<S>() {
            batch.iter().for_each(|&((key, _), _)| _ = self.prefetch_state(key));
        } else if self.is_large() {
            self.sift(batch);
        }
        for ((key, state), parent) in batch.drain(..) {
            if self.intern(key, state).1 {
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

impl<S: StateSpace> HashIndex<S> {
    /// Starts to fetch the state that each candidate probably repeats, and drops the candidates
    /// that do. Which those are cannot be predicted, so it does not branch on them.
    #[inline(always)]
    fn sift(&self, batch: &mut Batch<(u64, S::State)>) {
        let (mut kept, mut hints) = (0, [0; BATCH]);
        for first in (0..batch.len()).step_by(BATCH) {
            let chunk = first..batch.len().min(first + BATCH);
            for (hint, &((key, _), _)) in hints.iter_mut().zip(&batch[chunk.clone()]) {
                *hint = self.prefetch_state(key);
            }
            for (nth, &hint) in chunk.zip(&hints) {
                let ((_, state), _) = &batch[nth];
                let is_repeat = self.arena.states.get(hint as usize) == Some(state);
                batch.swap(kept, nth);
                kept += usize::from(!is_repeat);
            }
        }
        batch.truncate(kept);
    }
}
