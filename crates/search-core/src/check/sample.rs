//! The states that a check looks at.

use std::fmt::Debug;

use foldhash::HashSet;

use super::violation::Violation;
use crate::space::{StateSpace, direction};

/// A space whose states and costs can be shown in a counterexample.
pub trait Checkable: StateSpace<State: Debug, Cost: Debug> {}

impl<S: StateSpace<State: Debug, Cost: Debug>> Checkable for S {}

pub type Verdict<S> = Result<(), Violation<<S as StateSpace>::State, <S as StateSpace>::Cost>>;

pub fn moves<S: StateSpace>(space: &S, state: &S::State) -> Vec<(S::State, S::Cost)> {
    let mut moves = Vec::new();
    direction::moves(space, state, |_, next, cost| moves.push((next, cost)));
    moves
}

/// Extends the starts to `size` states. A third are found breadth first, a third by a random walk,
/// and the rest breadth first again, which completes any space that fits.
pub fn sample<S: StateSpace>(space: &S, mut sample: Vec<S::State>, size: usize) -> Vec<S::State> {
    let mut seen = HashSet::default();
    sample.retain(|start| seen.insert(start.clone()));
    let mut add = |state: S::State, sample: &mut Vec<_>| {
        if sample.len() < size && seen.insert(state.clone()) {
            sample.push(state);
        }
    };
    let (mut rng, mut expanded, mut has_walked) = (fastrand::Rng::with_seed(0), 0, false);
    while expanded < sample.len() && sample.len() < size {
        for (next, _) in moves(space, &sample[expanded]) {
            add(next, &mut sample);
        }
        expanded += 1;
        if sample.len() > size / 3 && !std::mem::replace(&mut has_walked, true) {
            let mut walker = None;
            for _ in 0..size / 3 {
                let here = walker.unwrap_or_else(|| sample[rng.usize(..sample.len())].clone());
                walker = rng.choice(moves(space, &here)).map(|(next, _)| next);
                walker.iter().for_each(|next| add(next.clone(), &mut sample));
            }
        }
    }
    sample
}
