//! Tests a sample of states against the promises on which an answer rests.
//!
//! A search that finds no path has only the space's word that it looked everywhere. These checks
//! are few enough to cost little, so they catch a promise that is broken widely or in a small
//! space. [`Check`](crate::Check) is the thorough test.

use super::run::Run;
use crate::budget::reason::{Promise, Reason};
use crate::space::StateSpace;
use crate::space::direction::{Direction, leads_to, neighbours, roots};

/// Of a state with more moves than this, only some are followed back.
const MOVES: usize = 8;

/// How many calls of `successors` to spend on checking a search of `expanded` states. A path is
/// tested by playing it, so it needs fewer than a proof that there is none.
#[inline]
pub fn allowance(expanded: u64, has_path: bool) -> usize {
    (if has_path {
        (expanded / 256).min(1024)
    } else {
        (expanded + 16).min(1024 + expanded / 1024)
    }) as usize
}

/// How many states an allowance lets [`reversible`] check.
pub fn reversible_states(allowance: usize) -> usize {
    allowance.div_ceil(MOVES)
}

/// At most `count` evenly spaced positions in `range`, its first among them.
pub fn spread(range: std::ops::Range<usize>, count: usize) -> impl Iterator<Item = usize> {
    let step = range.len().div_ceil(count.max(1)).max(1);
    range.step_by(step).take(count)
}

/// Checks that each step in direction `D` from the `sample` can be retraced in direction `Back`.
pub fn reversible<S: StateSpace, D: Direction<S>, Back: Direction<S>>(
    sample: &[S::State],
    run: &mut Run<'_, S>,
) -> Result<(), Reason> {
    for state in sample {
        run.ticker.tick()?;
        let others = neighbours::<S, D>(run.space, state);
        for nth in spread(0..others.len(), MOVES) {
            run.ticker.tick()?;
            if !leads_to::<S, Back>(run.space, &others[nth], state) {
                return Err(run.broken(state, Promise::Reversible));
            }
        }
    }
    Ok(())
}

/// Checks that the store has mistaken no start, and no neighbour of the `sample`, for another state.
pub fn ranked<S: StateSpace, D: Direction<S>>(
    sample: &[S::State],
    is_mistaken: impl Fn(&S::State) -> bool,
    run: &mut Run<'_, S>,
) -> Result<(), Reason> {
    let mut states: Vec<_> = roots(run.space, run.starts).collect();
    let mut sample = sample.iter();
    loop {
        if let Some(state) = states.iter().find(|state| is_mistaken(state)) {
            return Err(run.broken(state, Promise::Ranked));
        }
        let Some(state) = sample.next() else { return Ok(()) };
        run.ticker.tick()?;
        states = neighbours::<S, D>(run.space, state);
    }
}
