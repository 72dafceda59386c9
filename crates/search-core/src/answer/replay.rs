//! Turns a list of stored states into a path, by asking the space for the moves between them.

use num_traits::Zero;

use super::path::Path;
use super::run::Run;
use crate::budget::reason::{Promise, Reason};
use crate::space::cost::{Cost, is_valid};
use crate::space::direction::moves;
use crate::space::{StateSpace, Step};

/// The path through `states`, which begin at a start. If a move is missing, the space has broken
/// `promise`.
pub fn from_start<S: StateSpace>(
    mut states: Vec<S::State>,
    promise: Promise,
    run: &mut Run<'_, S>,
) -> Result<Path<S>, Reason> {
    if const { S::HAS_CLASSES } {
        let is_it = |start: &&S::State| run.space.representative((*start).clone()) == states[0];
        states[0] = run.starts.iter().find(is_it).unwrap_or(&states[0]).clone();
    }
    through(states, promise, run)
}

/// The path from the first of `states` through the rest. Where one state is stored for a whole
/// class, each is replaced by the member that the real moves reach.
pub fn through<S: StateSpace>(
    mut states: Vec<S::State>,
    promise: Promise,
    run: &mut Run<'_, S>,
) -> Result<Path<S>, Reason> {
    let (mut actions, mut total) = (Vec::new(), S::Cost::zero());
    run.reserve_answer(&mut actions, states.len() - 1)?;
    for nth in 1..states.len() {
        run.ticker.tick()?;
        let from = &states[nth - 1];
        let Some((action, next, cost)) = cheapest_move(run.space, from, &states[nth]) else {
            return Err(run.broken(from, if S::HAS_CLASSES { Promise::Canonical } else { promise }));
        };
        run.check_cost(from, cost)?;
        total = total.checked_sum(cost).ok_or(Reason::CostOverflow)?;
        actions.push(action);
        states[nth] = next;
    }
    Ok(Path::<S> { states, moves: actions, cost: total })
}

fn cheapest_move<S: StateSpace>(space: &S, from: &S::State, to: &S::State) -> Option<Step<S>> {
    let mut best: Option<Step<S>> = None;
    moves(space, from, |action, next, cost| {
        let arrives = match S::HAS_CLASSES {
            true => space.representative(next.clone()) == *to,
            false => next == *to,
        };
        // An invalid cost wins, so that it is reported.
        if arrives && best.as_ref().is_none_or(|best| cost < best.2 || !is_valid(cost)) {
            best = Some((action, next, cost));
        }
    });
    best
}

/// The path through `states`, from the move and the cost that were recorded for each step.
#[inline]
pub fn recorded<S: StateSpace>(
    states: Vec<S::State>,
    steps: impl Iterator<Item = (S::Move, S::Cost)>,
    run: &mut Run<'_, S>,
) -> Result<Path<S>, Reason> {
    let (mut actions, mut total) = (Vec::new(), S::Cost::zero());
    run.reserve_answer(&mut actions, states.len() - 1)?;
    for ((action, cost), from) in steps.zip(&states) {
        run.check_cost(from, cost)?;
        total = total.checked_sum(cost).ok_or(Reason::CostOverflow)?;
        actions.push(action);
    }
    Ok(Path::<S> { states, moves: actions, cost: total })
}

/// Like [`recorded`], for a closure, whose moves were recorded as their numbers.
#[inline]
pub fn numbered<S: StateSpace>(
    states: Vec<S::State>,
    steps: impl Iterator<Item = (u32, S::Cost)>,
    run: &mut Run<'_, S>,
) -> Result<Path<S>, Reason> {
    let closure = S::CLOSURE.expect("only a closure's moves are numbered");
    recorded(states, steps.map(|(number, cost)| ((closure.numbered)(number), cost)), run)
}
