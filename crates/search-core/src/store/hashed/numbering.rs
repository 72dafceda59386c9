//! The hashed store behind a distance table.

use super::HashIndex;
use crate::meter::Meter;
use crate::store::{Id, Index, Numbering};
use crate::{Reason, StateSpace};

/// Numbers states in order of discovery, and keeps each one's parent.
pub struct HashNumbering<S: StateSpace> {
    index: HashIndex<S>,
    /// A start is its own parent.
    pub parents: Vec<Id>,
}

impl<S: StateSpace> Default for HashNumbering<S> {
    fn default() -> Self {
        Self { index: HashIndex::default(), parents: Vec::new() }
    }
}

impl<S: StateSpace> Numbering<S> for HashNumbering<S> {
    fn count(&self, _: &S) -> usize {
        self.parents.len()
    }

    #[inline]
    fn number(
        &mut self,
        space: &S,
        state: S::State,
        meter: &mut Meter<'_, S>,
    ) -> Result<usize, Reason> {
        self.index.reserve(1, space, meter)?;
        let (id, is_new) = self.index.intern(HashIndex::key(space, &state), state);
        if is_new {
            meter.push(&mut self.parents, id)?;
        }
        Ok(id as usize)
    }

    #[inline]
    fn find(&self, space: &S, state: &S::State) -> Option<usize> {
        if self.parents.is_empty() {
            return None;
        }
        self.index.find(space, state).map(|id| id as usize)
    }

    fn state(&self, _: &S, number: usize) -> S::State {
        self.index.states()[number].clone()
    }

    fn link(&mut self, number: usize, parent: usize) {
        self.parents[number] = parent as Id;
    }
}
