//! The rules for heuristics.

use std::fmt::Debug;

use foldhash::{HashMap, HashSet};
use num_traits::Zero;

use super::sample::{Checkable, Verdict, moves};
use super::violation::Violation;
use crate::search::closure::from_weighted_fn;
use crate::space::cost::{
    self, Cost, greatest, is_float, is_hopeless, is_straight, is_valid, saturating_sum, to_f64,
};
use crate::space::guide::Guide;
use crate::space::{Guided, Side, StateSpace, direction};

/// Whether `estimate` is above `cost` by more than the rounding of floats explains.
fn exceeds<C: Cost>(estimate: C, cost: C) -> bool {
    let tolerance = if size_of::<C>() < size_of::<f64>() { 1e-5 } else { 1e-12 };
    estimate > cost
        && (!is_float::<C>()
            || to_f64(estimate) > to_f64(cost).map(|cost| cost * (1.0 + tolerance)))
}

fn valid_estimate<State: Clone + Debug, C: Cost + Debug>(
    state: &State,
    estimate: C,
) -> Result<C, Violation<State, C>> {
    if is_valid(estimate) {
        Ok(estimate)
    } else {
        Err(Violation::BadEstimate { state: state.clone(), estimate })
    }
}

/// For each state of the sample that has a path to a goal within it, the cost of the cheapest, or
/// `None` if that overflows.
type Costs<'s, S> = HashMap<&'s <S as StateSpace>::State, Option<<S as StateSpace>::Cost>>;

fn costs_to_goals<'s, S: Checkable>(
    space: &S,
    sample: &'s [S::State],
    mut is_goal: impl FnMut(&S::State) -> bool,
) -> Result<Costs<'s, S>, Violation<S::State, S::Cost>> {
    // The sample's moves, reversed, below one node that stands for all goals.
    let mut into: HashMap<Option<S::State>, Vec<_>> = HashMap::default();
    for state in sample {
        if is_goal(state) {
            into.entry(None).or_default().push((Some(state), S::Cost::zero()));
        }
        for (next, cost) in moves(space, state) {
            into.entry(Some(next)).or_default().push((Some(state), cost));
        }
    }
    if !into.contains_key(&None) {
        return Err(Violation::Inconclusive {
            reason: "the sample holds no goal; start at or near one",
        });
    }
    let reversed =
        |node: &Option<&S::State>| into.get(&node.cloned()).into_iter().flatten().copied();
    let connected = from_weighted_fn(None, reversed).bfs_reach().map_while(Result::ok);
    let mut costs: Costs<'s, S> = connected.filter_map(|(state, _)| Some((state?, None))).collect();
    // With valid costs and no limits, only an overflow stops this, after all that does not overflow.
    let cheapest = from_weighted_fn(None, reversed).dijkstra_reach().map_while(Result::ok);
    costs.extend(cheapest.filter_map(|(state, cost)| Some((state?, Some(cost)))));
    Ok(costs)
}

pub fn admissible<S: Checkable>(
    space: &S,
    sample: &[S::State],
    is_goal: impl FnMut(&S::State) -> bool,
    mut estimate: impl FnMut(&S::State) -> S::Cost,
) -> Verdict<S> {
    let estimates = sample
        .iter()
        .map(|state| valid_estimate(state, estimate(state)))
        .collect::<Result<Vec<_>, _>>()?;
    let (costs, mut verdict) = (costs_to_goals(space, sample, is_goal)?, Ok(()));
    for (state, estimate) in sample.iter().zip(estimates) {
        match costs.get(state) {
            Some(&Some(cost)) if exceeds(estimate, cost) => {
                return Err(Violation::Overestimate { state: state.clone(), estimate, cost });
            }
            Some(&cost) if is_hopeless(estimate) && cost != greatest() && verdict.is_ok() => {
                verdict = Err(Violation::FalseDeadEnd { state: state.clone(), estimate });
            }
            _ => {}
        }
    }
    verdict
}

/// From each state, looks for a way to a goal that the guide leaves open and that costs no more than
/// the cheapest within the sample.
pub fn guide<S: Checkable, G: Guide<S>>(space: &S, sample: &[S::State], guide: &G) -> Verdict<S> {
    let costs = costs_to_goals(space, sample, |state| guide.is_goal(state))?;
    let is_whole = {
        let states: HashSet<_> = sample.iter().collect();
        sample.iter().all(|state| moves(space, state).iter().all(|(next, _)| states.contains(next)))
    };
    let mut conclusive = 0;
    for from in sample {
        let Some(&Some(cost)) = costs.get(from) else { continue };
        // In a whole space the costs are exact, so only the moves of cheapest paths need trying.
        let floor = |state: &S::State| {
            if is_whole { costs.get(state).copied().flatten() } else { Some(Zero::zero()) }
        };
        let fault = match has_path(space, guide, (from, cost), floor, true) {
            Some(false) if has_path(space, guide, (from, cost), floor, false) == Some(false) => {
                "prunes every such path"
            }
            Some(false) => "overestimates on every such path that it allows",
            found => {
                conclusive += usize::from(found.is_some() && !guide.is_goal(from));
                continue;
            }
        };
        return Err(Violation::LostPath { from: from.clone(), cost, fault });
    }
    if conclusive > 0 {
        Ok(())
    } else {
        Err(Violation::Inconclusive { reason: "no path to a goal could be followed to its end" })
    }
}

/// Whether the guide allows a path from `from` that costs at most `bound`. `None` if finding out
/// takes too long. `floor` gives a cost that no path from a state beats, or `None` if it has none.
fn has_path<S: Checkable, G: Guide<S>>(
    space: &S,
    guide: &G,
    (from, bound): (&S::State, S::Cost),
    floor: impl Fn(&S::State) -> Option<S::Cost>,
    uses_estimates: bool,
) -> Option<bool> {
    const PATIENCE: usize = 10_000;
    let fits = |g, h| !exceeds(saturating_sum(g, h), bound);
    let (memo, h) = guide.start(from);
    let mut stack = vec![(from.clone(), memo, S::Cost::zero())];
    stack.retain(|_| !uses_estimates || is_hopeless(h) || fits(Zero::zero(), h));
    for _ in 0..PATIENCE {
        let Some((state, memo, g)) = stack.pop() else { return Some(false) };
        if guide.is_goal(&state) {
            return Some(true);
        }
        direction::moves(space, &state, |action, next, cost| {
            let g = saturating_sum(g, cost);
            if guide.allows(&memo, &action) && floor(&next).is_some_and(|floor| fits(g, floor)) {
                let (mut memo, mut h) = guide.follow(&memo, &action, &next);
                for nth in 0..G::LOOKUPS {
                    guide.prepare(nth, &next, &mut memo);
                    h = cost::max(h, guide.look_up(nth, &next, &mut memo));
                }
                stack.extend((!uses_estimates || fits(g, h)).then_some((next, memo, g)));
            }
        });
    }
    None
}

pub fn consistent<S: Checkable>(
    space: &S,
    sample: &[S::State],
    mut estimate: impl FnMut(&S::State) -> S::Cost,
) -> Verdict<S> {
    for from in sample {
        let before = valid_estimate(from, estimate(from))?;
        for (to, cost) in moves(space, from) {
            let after = valid_estimate(&to, estimate(&to))?;
            if !is_hopeless(after) && exceeds(before, saturating_sum(cost, after)) {
                return Err(Violation::Inconsistent {
                    from: from.clone(),
                    to,
                    cost,
                    before,
                    after,
                });
            }
        }
    }
    Ok(())
}

pub fn guided<S: Guided + Checkable>(space: &S, sample: &[S::State]) -> Verdict<S> {
    const TARGETS: usize = 8;
    let targets: Vec<_> = sample.iter().step_by(sample.len().div_ceil(TARGETS)).collect();
    for &to in &targets {
        admissible(space, sample, |state| state == to, |state| space.estimate(state, to))?;
        for from in sample {
            if let Some((_, next, cost)) = space.toward(from, to, |_| true) {
                let is_straight =
                    is_straight(space.estimate(from, to), cost, space.estimate(&next, to));
                if !is_straight || !moves(space, from).contains(&(next.clone(), cost)) {
                    return Err(Violation::FalseStep { from: from.clone(), to: to.clone(), next });
                }
            }
        }
    }
    for side in [Side::Forward, Side::Backward] {
        let mut estimator = space.ring_estimator(&sample[0], &targets, side);
        let mut estimates = vec![num_traits::zero(); targets.len()];
        for state in sample {
            estimator(state, &mut estimates);
            for (&other, &prepared) in targets.iter().zip(&estimates) {
                let plain = side.estimate(space, state, other);
                if !is_valid(prepared) || exceeds(prepared, plain) || exceeds(plain, prepared) {
                    let (state, other) = (state.clone(), other.clone());
                    return Err(Violation::WrongRingEstimate { state, other, prepared, plain });
                }
            }
        }
    }
    Ok(())
}
