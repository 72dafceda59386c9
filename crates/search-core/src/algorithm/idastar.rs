//! Iterative-deepening A*.

use num_traits::Zero;

use crate::cost::saturating_sum;
use crate::meter::Meter;
use crate::search::Answer;
use crate::store::branch::Branch;
use crate::{Cost, Outcome, Path, Reason, Search, Side, StateSpace, Store};

impl<S: StateSpace, K: Store<S>> Search<'_, S, K> {
    /// Finds a cheapest path to a goal, as [`astar`](Self::astar) does, while remembering only
    /// the current branch. It uses no store.
    ///
    /// It suits spaces with few ways to each state and few distinct costs, such as sliding
    /// tiles. It proves a goal unreachable only by trying every path that repeats no state, so
    /// set a limit if there may be no solution.
    ///
    /// # Complexity
    /// Memory is linear in the depth. Time is linear in the number of paths within the optimal
    /// cost, times the number of bounds tried.
    pub fn idastar(
        &mut self,
        is_goal: impl FnMut(&S::State) -> bool,
        estimate: impl FnMut(&S::State) -> S::Cost,
    ) -> Outcome<S> {
        let (space, starts, mut meter) = self.begin();
        let answer = idastar(space, starts, is_goal, estimate, &mut meter);
        meter.finish(answer)
    }
}

/// A state that is within the bound and waits for its turn.
struct Waiting<S: StateSpace> {
    state: S::State,
    g: S::Cost,
    depth: usize,
}

fn idastar<S: StateSpace>(
    space: &S,
    starts: &[S::State],
    mut is_goal: impl FnMut(&S::State) -> bool,
    mut estimate: impl FnMut(&S::State) -> S::Cost,
    meter: &mut Meter<'_, S>,
) -> Answer<Path<S>> {
    let mut branch = Branch::default();
    let mut stack: Vec<Waiting<S>> = Vec::new();
    let mut bound = S::Cost::zero();
    loop {
        meter.raise_bound(bound)?;
        // The least f that passed the bound, and whether any g overflowed.
        let (mut next_bound, mut overflowed) = (None, false);
        let mut offer = |waiting: Waiting<S>, stack: &mut Vec<_>, meter: &mut Meter<'_, S>| {
            let h = meter.check_estimate(&waiting.state, estimate(&waiting.state))?;
            let f = saturating_sum(waiting.g, h);
            if f <= bound {
                meter.stats.discovered += 1;
                return meter.push(stack, waiting);
            }
            if next_bound.is_none_or(|least| f < least) {
                next_bound = Some(f);
            }
            Ok(())
        };

        for start in starts {
            offer(Waiting { state: start.clone(), g: Zero::zero(), depth: 0 }, &mut stack, meter)?;
        }
        while let Some(Waiting { state, g, depth }) = stack.pop() {
            if !branch.place(state, depth, space, meter)? {
                continue;
            }
            let (state, came_from) = branch.tip();
            if is_goal(state) {
                let states = meter.collect(space, branch.states().cloned())?;
                return Path::replay(space, states, meter).map(Some);
            }
            meter.expand(state, Side::Forward)?;
            let mut refusal = None;
            space.successors(
                state,
                #[inline(always)]
                |_, next, cost| {
                    let verdict = meter.check_cost(state, cost).and_then(|()| {
                        if next == *came_from {
                            return Ok(());
                        }
                        let Some(g) = g.checked_sum(cost) else {
                            overflowed = true;
                            return Ok(());
                        };
                        offer(Waiting { state: next, g, depth: depth + 1 }, &mut stack, meter)
                    });
                    if let Err(reason) = verdict {
                        refusal = Some(reason);
                    }
                },
            );
            refusal.map_or(Ok(()), Err)?;
        }

        match next_bound {
            Some(next) => bound = next,
            None if overflowed => return Err(Reason::CostOverflow),
            None => return Ok(None),
        }
    }
}
