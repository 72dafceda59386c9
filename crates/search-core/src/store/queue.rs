//! A flood that expands one state at a time, over either the hashed or the dense store.

use std::ops::Range;

use super::lineage::Lineage;
use super::{AHEAD, Advance, Flood, Until};
use crate::direction::Direction;
use crate::meter::Meter;
use crate::{Reason, StateSpace};

/// Candidates, each with the position of its parent.
pub type Batch<C> = Vec<(C, usize)>;

/// The states seen so far, in order of discovery.
pub trait Queue<S: StateSpace>: Default {
    /// A successor that waits in a batch while its slot is fetched.
    type Candidate;

    fn restart(&mut self, space: &S, meter: &mut Meter<'_, S>) -> Result<(), Reason>;
    /// Adds `state` to `batch`, unless it is cheaply known to be seen.
    fn offer(&self, space: &S, state: S::State, parent: usize, batch: &mut Batch<Self::Candidate>);
    /// How many candidates to gather before admitting them.
    fn batch_len(&self) -> usize;
    /// Empties `batch`, appending the unseen states and passing their parents to `adopted`.
    fn admit(
        &mut self,
        batch: &mut Batch<Self::Candidate>,
        adopted: impl FnMut(usize),
        space: &S,
        meter: &mut Meter<'_, S>,
    ) -> Result<(), Reason>;
    fn len(&self) -> usize;
    fn with_state<R>(&self, space: &S, position: usize, read: impl FnOnce(&S::State) -> R) -> R;
    fn has_seen(&self, space: &S, state: &S::State) -> bool;
    /// Says that `has_seen` is about to be asked for `state`.
    fn expect(&self, _: &S, _: &S::State) {}
    /// May drop the first `count` positions, whose states stay seen. Returns how many it dropped.
    fn forget(&mut self, count: usize) -> usize;
}

pub struct QueueFlood<S: StateSpace, Q: Queue<S>> {
    queue: Q,
    lineage: Lineage,
    batch: Batch<Q::Candidate>,
    layer: Range<usize>,
    starts: usize,
    paths: bool,
}

impl<S: StateSpace, Q: Queue<S>> Default for QueueFlood<S, Q> {
    fn default() -> Self {
        let (queue, lineage, batch) = Default::default();
        Self { queue, lineage, batch, layer: 0..0, starts: 0, paths: false }
    }
}

impl<S: StateSpace, Q: Queue<S>> Flood<S> for QueueFlood<S, Q> {
    fn reset(
        &mut self,
        space: &S,
        starts: &[S::State],
        paths: bool,
        meter: &mut Meter<'_, S>,
    ) -> Result<(), Reason> {
        let Self { queue, batch, .. } = self;
        queue.restart(space, meter)?;
        batch.reserve(16);
        starts.iter().for_each(|start| queue.offer(space, start.clone(), 0, batch));
        queue.admit(batch, |_| (), space, meter)?;
        self.lineage.clear();
        self.starts = queue.len();
        self.layer = 0..self.starts;
        self.paths = paths;
        meter.stats.discovered += self.starts as u64;
        Ok(())
    }

    fn advance<D: Direction<S>>(
        &mut self,
        space: &S,
        until: &mut Until<'_, S::State, impl FnMut(&S::State) -> bool, Self>,
        meter: &mut Meter<'_, S>,
    ) -> Result<Advance<S::State>, Reason> {
        let Self { queue, lineage, batch, layer, paths, .. } = self;
        if !*paths {
            let dropped = queue.forget(layer.start);
            *layer = layer.start - dropped..layer.end - dropped;
        }
        let mut parent = layer.start;
        while parent < layer.end {
            let full = queue.batch_len();
            while batch.len() < full && parent < layer.end {
                queue.with_state(
                    space,
                    parent,
                    #[inline(always)]
                    |state| {
                        meter.expand(state, D::SIDE)?;
                        D::neighbours(
                            space,
                            state,
                            #[inline(always)]
                            |next, _| queue.offer(space, next, parent, batch),
                        );
                        Ok(())
                    },
                )?;
                parent += 1;
            }

            let first_new = queue.len();
            if *paths {
                lineage.reserve(batch.len(), parent, meter)?;
            }
            let adopted = |parent| {
                if *paths {
                    lineage.push(parent);
                }
            };
            queue.admit(batch, adopted, space, meter)?;
            meter.stats.discovered += (queue.len() - first_new) as u64;

            if let Some(hit) = first_hit(queue, first_new, space, until) {
                return Ok(Advance::Hit(hit));
            }
        }
        if queue.len() == layer.end {
            return Ok(Advance::Dry);
        }
        *layer = layer.end..queue.len();
        Ok(Advance::Deeper)
    }

    fn layer_len(&self) -> u64 {
        self.layer.len() as u64
    }

    fn layer(&self, space: &S, meter: &mut Meter<'_, S>) -> Result<Vec<S::State>, Reason> {
        let copy = |position| self.queue.with_state(space, position, Clone::clone);
        meter.collect(space, self.layer.clone().map(copy))
    }

    #[inline]
    fn contains(&self, space: &S, state: &S::State) -> bool {
        self.queue.has_seen(space, state)
    }

    fn trail(
        &self,
        space: &S,
        state: S::State,
        meter: &mut Meter<'_, S>,
    ) -> Result<Vec<S::State>, Reason> {
        let position = (0..self.queue.len())
            .rfind(|&position| self.queue.with_state(space, position, |stored| *stored == state))
            .expect("two states share a rank, or `unrank` does not undo `rank`");
        let copy = |position| self.queue.with_state(space, position, Clone::clone);
        meter.collect(space, self.lineage.ancestry(position, self.starts).map(copy))
    }
}

/// The first state from position `first` on that `until` seeks.
#[inline(always)]
fn first_hit<S: StateSpace, Q: Queue<S>>(
    queue: &Q,
    first: usize,
    space: &S,
    until: &mut Until<'_, S::State, impl FnMut(&S::State) -> bool, QueueFlood<S, Q>>,
) -> Option<S::State> {
    let mut new = first..queue.len();
    let position = match until {
        Until::Dry => None,
        Until::Meets(QueueFlood { queue: other, .. }) => {
            let expect =
                |position| queue.with_state(space, position, |state| other.expect(space, state));
            let mut ahead = new.clone();
            ahead.by_ref().take(AHEAD).for_each(expect);
            new.find(|&position| {
                ahead.next().into_iter().for_each(expect);
                queue.with_state(space, position, |state| other.has_seen(space, state))
            })
        }
        _ => new
            .find(|&position| queue.with_state(space, position, |state| until.holds(space, state))),
    };
    Some(queue.with_state(space, position?, Clone::clone))
}
