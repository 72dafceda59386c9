//! Follows parents from process to process, back to the start.

use search_core::{Outcome, Path, Promise, Reason, Search, StateSpace};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::flood::{Flood, Note};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Parent {
    process: u32,
    id: u32,
}

impl Note for Parent {
    fn child_of(process: usize, id: usize) -> Self {
        // A registry holds fewer than 2^32 states.
        Self { process: process as u32, id: id as u32 }
    }
}

/// The path to the state `id` of `process`, which lies in the newest layer. All processes get it.
pub fn trace<S: StateSpace<State: Serialize + DeserializeOwned>>(
    space: &S,
    flood: &mut Flood<'_, S, Parent>,
    (mut process, mut id): (usize, usize),
) -> Result<Path<S>, Error> {
    let mut states = Vec::new();
    for _ in 0..flood.layers.len() {
        let (is_mine, registry) = (process == flood.link.process, &flood.registry);
        let step = is_mine.then(|| (registry.states()[id].clone(), registry.notes()[id]));
        let step = flood.link.share(step)?.swap_remove(process);
        let (state, parent) = step.ok_or(Error::Disagreement(process))?;
        states.push(state);
        (process, id) = (parent.process as usize, parent.id as usize);
    }
    states.reverse();
    // Playing the path finds its moves and its cost, and proves that it is real.
    match Search::new(&Along { space, states: &states }, 0).bfs_to(states.len() - 1) {
        Outcome::Found(path, _) => Ok(path.map_states(|nth| states[nth].clone())),
        Outcome::Unreachable(_) => Err(flood.stopped(Reason::BrokenPromise(Promise::Steady))),
        Outcome::Stopped(stop) => Err(flood.stopped(stop.reason)),
    }
}

/// The moves of a space that lead from each of `states` to the next.
struct Along<'a, S: StateSpace> {
    space: &'a S,
    states: &'a [S::State],
}

impl<S: StateSpace> StateSpace for Along<'_, S> {
    type State = usize;
    type Move = S::Move;
    type Cost = S::Cost;

    fn successors(&self, &nth: &usize, mut emit: impl FnMut(S::Move, usize, S::Cost)) {
        self.space.successors(&self.states[nth], |action, next, cost| {
            if self.states.get(nth + 1) == Some(&next) {
                emit(action, nth + 1, cost);
            }
        });
    }
}
