//! Straight descent: a depth-first search for a path that costs exactly its estimate.

use foldhash::HashSet;

use crate::answer::path::Path;
use crate::answer::run::{Answer, Run};
use crate::budget::reason::Reason;
use crate::space::cost::Cost;
use crate::space::{Guided, Side};

/// Dead ends seldom come alone, and growing their set from nothing took as long as finding them.
const FIRST_ROOM: usize = 48;

/// A path from `from` to `to` in which every move lowers the estimate by its whole cost, unless
/// there is none or more than `patience` states lead nowhere. No path can be cheaper.
pub fn descend<S: Guided>(
    from: &S::State,
    to: &S::State,
    patience: u64,
    run: &mut Run<'_, S>,
) -> Answer<Path<S>> {
    let (space, budget) = (run.space, run.budget());
    let held = budget.held();
    let mut path = Path::<S> { states: Vec::new(), moves: Vec::new(), cost: num_traits::zero() };
    let mut costs = Vec::new();
    // The estimate falls with every move, so only a state that was backed out of can recur.
    let mut dead_ends = HashSet::default();
    budget.push(&mut path.states, from.clone())?;
    while path.end() != to {
        run.expand(path.end(), Side::Forward)?;
        let is_fresh = |next: &S::State| dead_ends.is_empty() || !dead_ends.contains(next);
        if let Some((action, next, cost)) = space.toward(path.end(), to, is_fresh) {
            run.ticker.counts.discovered += 1;
            budget.charge(space.heap_bytes(&next))?;
            budget.push(&mut path.states, next)?;
            budget.push(&mut path.moves, action)?;
            budget.push(&mut costs, cost)?;
        } else if path.moves.is_empty() || dead_ends.len() as u64 >= patience {
            budget.refund(budget.held() - held);
            return Ok(None);
        } else {
            budget.charge(4 * size_of::<S::State>())?;
            dead_ends
                .try_reserve(if dead_ends.is_empty() { FIRST_ROOM } else { 1 })
                .map_err(|_| Reason::Memory)?;
            dead_ends.extend(path.states.pop());
            path.moves.pop();
            costs.pop();
        }
    }
    let total = costs.into_iter().try_fold(path.cost, Cost::checked_sum);
    Ok(Some(Path::<S> { cost: total.ok_or(Reason::CostOverflow)?, ..path }))
}
