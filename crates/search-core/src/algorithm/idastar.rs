//! Iterative-deepening A*.

use num_traits::{Bounded, Zero};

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

/// One depth-first pass within a bound on f.
struct Pass<S: StateSpace> {
    stack: Vec<Waiting<S>>,
    bound: S::Cost,
    /// The least f that passed the bound, if any `was_cut`.
    next_bound: S::Cost,
    was_cut: bool,
    overflowed: bool,
}

impl<S: StateSpace> Pass<S> {
    #[inline(always)]
    fn offer(
        &mut self,
        waiting: Waiting<S>,
        h: S::Cost,
        meter: &mut Meter<'_, S>,
    ) -> Result<(), Reason> {
        let f = saturating_sum(waiting.g, meter.check_estimate(&waiting.state, h)?);
        if f <= self.bound {
            meter.stats.discovered += 1;
            return meter.push(&mut self.stack, waiting);
        }
        (self.next_bound, self.was_cut) = (num_traits::clamp_max(f, self.next_bound), true);
        Ok(())
    }
}

fn idastar<S: StateSpace>(
    space: &S,
    starts: &[S::State],
    mut is_goal: impl FnMut(&S::State) -> bool,
    mut estimate: impl FnMut(&S::State) -> S::Cost,
    meter: &mut Meter<'_, S>,
) -> Answer<Path<S>> {
    let (mut branch, mut stack, mut bound) = (Branch::default(), Vec::new(), Zero::zero());
    loop {
        meter.raise_bound(bound)?;
        let mut pass = Pass {
            stack,
            bound,
            next_bound: Bounded::max_value(),
            was_cut: false,
            overflowed: false,
        };
        for start in starts {
            pass.offer(
                Waiting { state: start.clone(), g: Zero::zero(), depth: 0 },
                estimate(start),
                meter,
            )?;
        }
        while let Some(Waiting { state, g, depth }) = pass.stack.pop() {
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
                    if let Err(reason) = meter.check_cost(state, cost) {
                        refusal = Some(reason);
                    } else if next != *came_from {
                        let Some(g) = g.checked_sum(cost) else { return pass.overflowed = true };
                        let h = estimate(&next);
                        if let Err(reason) =
                            pass.offer(Waiting { state: next, g, depth: depth + 1 }, h, meter)
                        {
                            refusal = Some(reason);
                        }
                    }
                },
            );
            refusal.map_or(Ok(()), Err)?;
        }
        if !pass.was_cut {
            return if pass.overflowed { Err(Reason::CostOverflow) } else { Ok(None) };
        }
        (stack, bound) = (pass.stack, pass.next_bound);
    }
}
