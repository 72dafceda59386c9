//! States in order of discovery, and the account of the memory that they own.

use super::NO_ID;
use crate::budget::Budget;
use crate::budget::reason::Reason;
use crate::space::StateSpace;

/// With no memory limit, sizes serve only the statistics, so one state in this many is measured.
const SAMPLE: usize = 32;
/// Under a memory limit, at most this many states are stored between two measurements.
const UNMEASURED: usize = 64;

pub struct Arena<State> {
    pub states: Vec<State>,
    /// How many of the states have been charged for, and the bytes that they own.
    measured: usize,
    owned_bytes: usize,
}

impl<State> Default for Arena<State> {
    fn default() -> Self {
        Self { states: Vec::new(), measured: 0, owned_bytes: 0 }
    }
}

impl<State> Arena<State> {
    /// Charges for the latest states, makes room for `extra` more, and returns how many now fit.
    #[inline]
    pub fn reserve<S: StateSpace<State = State>>(
        &mut self,
        extra: usize,
        space: &S,
        budget: &Budget<'_>,
    ) -> Result<usize, Reason> {
        let is_limited = budget.limits.memory.is_some();
        if is_limited || self.states.len() >= self.measured + SAMPLE {
            self.measure(if is_limited { 1 } else { SAMPLE }, space, budget)?;
        }
        let ids_left = NO_ID as usize - 1 - self.states.len();
        if extra > ids_left {
            return Err(Reason::StoreFull);
        }
        budget.reserve(&mut self.states, extra)?;
        let room = (self.states.capacity() - self.states.len()).min(ids_left);
        Ok(if is_limited { room.min(extra.max(UNMEASURED)) } else { room })
    }

    fn measure<S: StateSpace<State = State>>(
        &mut self,
        stride: usize,
        space: &S,
        budget: &Budget<'_>,
    ) -> Result<(), Reason> {
        let (mut next, mut bytes) = (self.measured, 0);
        while next + stride <= self.states.len() {
            bytes += stride * space.heap_bytes(&self.states[next + stride - 1]);
            next += stride;
        }
        budget.charge(bytes)?;
        (self.measured, self.owned_bytes) = (next, self.owned_bytes + bytes);
        Ok(())
    }

    /// Drops the first `count` states. Those that stay are charged for afresh.
    pub fn remove_first(&mut self, count: usize, budget: &Budget<'_>) {
        budget.refund(std::mem::take(&mut self.owned_bytes));
        self.measured = 0;
        self.states.drain(..count);
    }

    pub fn clear(&mut self, budget: &Budget<'_>) {
        budget.refund(std::mem::take(&mut self.owned_bytes));
        self.measured = 0;
        self.states.clear();
    }
}
