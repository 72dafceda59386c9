//! Iterative-deepening A*.

use num_traits::{Bounded, Zero};

use crate::cost::{Key, saturating_sum};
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
    depth: u32,
    /// Whether it takes part in the search for cycles.
    is_watched: bool,
}

/// One depth-first pass within a bound on f.
struct Pass<'a, S: StateSpace> {
    /// The first state offered since the last pop, which is next, and skips `stack`.
    first: Option<Waiting<S>>,
    stack: &'a mut Vec<Waiting<S>>,
    bound: S::Cost,
    /// Whether states right on the bound, which are most, go unwatched for cycles. That is safe
    /// while every lap raises f: one more passes the bound, and the next pass watches them.
    is_lazy: bool,
    /// The least f that passed the bound, if any `was_cut`.
    next_bound: S::Cost,
    was_cut: bool,
    overflowed: bool,
}

impl<S: StateSpace> Pass<'_, S> {
    #[inline(always)]
    fn offer(
        &mut self,
        state: S::State,
        g: S::Cost,
        h: S::Cost,
        depth: u32,
        meter: &mut Meter<'_, S>,
    ) -> Result<(), Reason> {
        let f = saturating_sum(g, meter.check_estimate(&state, h)?);
        if f > self.bound {
            if f < self.next_bound || !self.was_cut {
                (self.next_bound, self.was_cut) = (f, true);
            }
            return Ok(());
        }
        meter.stats.discovered += 1;
        let waiting = Waiting { state, g, depth, is_watched: f < self.bound || !self.is_lazy };
        match self.first {
            None => self.first = Some(waiting),
            Some(_) => meter.push(self.stack, waiting)?,
        }
        Ok(())
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<Waiting<S>> {
        self.first.take().or_else(|| self.stack.pop())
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
    // A float sum can swallow a move's cost.
    let mut has_free_moves = !S::Cost::IS_INTEGER;
    'passes: loop {
        meter.raise_bound(bound)?;
        let mut pass = Pass {
            first: None,
            stack: &mut stack,
            bound,
            is_lazy: !has_free_moves && bound < Bounded::max_value(),
            next_bound: Bounded::max_value(),
            was_cut: false,
            overflowed: false,
        };
        for start in starts {
            pass.offer(start.clone(), Zero::zero(), estimate(start), 0, meter)?;
        }
        while let Some(Waiting { state, g, depth, is_watched }) = pass.pop() {
            if !branch.place(state, depth as usize, is_watched, space, meter)? {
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
                        has_free_moves |= cost.is_zero();
                        let h = estimate(&next);
                        if let Err(reason) = pass.offer(next, g, h, depth + 1, meter) {
                            refusal = Some(reason);
                        }
                    }
                },
            );
            refusal.map_or(Ok(()), Err)?;
            if has_free_moves && pass.is_lazy {
                stack.clear();
                continue 'passes;
            }
        }
        if !pass.was_cut {
            return if pass.overflowed { Err(Reason::CostOverflow) } else { Ok(None) };
        }
        bound = pass.next_bound;
    }
}
