//! The rules for heuristics.

use std::fmt::Debug;

use foldhash::HashMap;

use super::{Verdict, Violation, moves};
use crate::cost::{is_straight, is_valid, saturating_sum, to_f64};
use crate::{Cost, Guided, Side, StateSpace, from_weighted_fn};

/// Whether `estimate` is above `cost` by more than floats' rounding explains.
fn exceeds<C: Cost>(estimate: C, cost: C) -> bool {
    let tolerance = if size_of::<C>() < size_of::<f64>() { 1e-5 } else { 1e-12 };
    estimate > cost && (C::IS_INTEGER || to_f64(estimate) > to_f64(cost) * (1.0 + tolerance))
}

fn valid_estimate<State: Clone + Debug, C: Cost>(
    state: &State,
    estimate: C,
) -> Result<C, Violation<State, C>> {
    if is_valid(estimate) {
        Ok(estimate)
    } else {
        Err(Violation::BadEstimate { state: state.clone(), estimate })
    }
}

pub fn admissible<S: StateSpace<State: Debug>>(
    space: &S,
    sample: &[S::State],
    mut is_goal: impl FnMut(&S::State) -> bool,
    mut estimate: impl FnMut(&S::State) -> S::Cost,
) -> Verdict<S> {
    // The sample's moves, reversed, below one node that stands for all goals.
    let mut into: HashMap<Option<S::State>, Vec<_>> = HashMap::default();
    for state in sample {
        if is_goal(state) {
            into.entry(None).or_default().push((Some(state), num_traits::zero()));
        }
        for (next, cost) in moves(space, state) {
            into.entry(Some(next)).or_default().push((Some(state), cost));
        }
    }
    let reversed =
        |node: &Option<&S::State>| into.get(&node.cloned()).into_iter().flatten().copied();
    // If costs overflow there is no table, and only the estimates' signs can be checked.
    let table = from_weighted_fn(None, reversed).distances().ok();
    for state in sample {
        let estimate = valid_estimate(state, estimate(state))?;
        if let Some(cost) = table.as_ref().and_then(|table| table.distance(&Some(state)))
            && exceeds(estimate, cost)
        {
            return Err(Violation::Overestimate { state: state.clone(), estimate, cost });
        }
    }
    Ok(())
}

pub fn consistent<S: StateSpace<State: Debug>>(
    space: &S,
    sample: &[S::State],
    mut estimate: impl FnMut(&S::State) -> S::Cost,
) -> Verdict<S> {
    for from in sample {
        let before = valid_estimate(from, estimate(from))?;
        for (to, cost) in moves(space, from) {
            let after = valid_estimate(&to, estimate(&to))?;
            if exceeds(before, saturating_sum(cost, after)) {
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

pub fn guided<S: Guided<State: Debug>>(space: &S, sample: &[S::State]) -> Verdict<S> {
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
