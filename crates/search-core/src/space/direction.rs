//! Lets one algorithm run along moves or against them.

use super::cost::is_infinite;
use super::{Reversible, Side, StateSpace};

/// Calls `emit` with each move out of `state` that exists, which one of infinite cost does not.
#[inline(always)]
pub fn moves<S: StateSpace>(
    space: &S,
    state: &S::State,
    mut emit: impl FnMut(S::Move, S::State, S::Cost),
) {
    space.successors(
        state,
        #[inline(always)]
        |action, next, cost| {
            if !is_infinite(cost) {
                emit(action, next, cost);
            }
        },
    );
}

/// The way in which a search grows.
pub trait Direction<S: StateSpace> {
    const SIDE: Side;

    /// Calls `emit` with each state one step from `state`, in the form in which it is stored.
    /// Only steps along moves know their move.
    fn steps(space: &S, state: &S::State, emit: impl FnMut(Option<S::Move>, S::State, S::Cost));
}

/// Along moves.
pub enum Forward {}
/// Against moves.
pub enum Backward {}
/// Along moves, keeping symmetric states apart.
pub enum Literal {}

impl<S: StateSpace> Direction<S> for Forward {
    const SIDE: Side = Side::Forward;

    #[inline(always)]
    fn steps(
        space: &S,
        state: &S::State,
        mut emit: impl FnMut(Option<S::Move>, S::State, S::Cost),
    ) {
        // A closure that holds less is likelier to stay in registers.
        if const { !S::HAS_CLASSES } {
            return Literal::steps(space, state, emit);
        }
        Literal::steps(
            space,
            state,
            #[inline(always)]
            |action, next, cost| emit(action, space.representative(next), cost),
        );
    }
}

impl<S: StateSpace> Direction<S> for Literal {
    const SIDE: Side = Side::Forward;

    #[inline(always)]
    fn steps(
        space: &S,
        state: &S::State,
        mut emit: impl FnMut(Option<S::Move>, S::State, S::Cost),
    ) {
        moves(
            space,
            state,
            #[inline(always)]
            |action, next, cost| emit(Some(action), next, cost),
        );
    }
}

impl<S: Reversible> Direction<S> for Backward {
    const SIDE: Side = Side::Backward;

    #[inline(always)]
    fn steps(
        space: &S,
        state: &S::State,
        mut emit: impl FnMut(Option<S::Move>, S::State, S::Cost),
    ) {
        space.predecessors(
            state,
            #[inline(always)]
            |previous, cost| {
                if !is_infinite(cost) {
                    emit(None, space.representative(previous), cost);
                }
            },
        );
    }
}

/// The states one step from `state`, for code in which speed does not matter.
pub fn neighbours<S: StateSpace, D: Direction<S>>(space: &S, state: &S::State) -> Vec<S::State> {
    let mut found = Vec::new();
    D::steps(space, state, |_, next, _| found.push(next));
    found
}

/// Whether one step leads from `from` to `to`.
#[inline(always)]
pub fn leads_to<S: StateSpace, D: Direction<S>>(space: &S, from: &S::State, to: &S::State) -> bool {
    let mut is_found = false;
    D::steps(
        space,
        from,
        #[inline(always)]
        |_, next, _| is_found |= next == *to,
    );
    is_found
}

/// The ends from which a search grows, in the form in which they are stored.
#[inline]
pub fn roots<'a, S: StateSpace>(
    space: &'a S,
    ends: &'a [S::State],
) -> impl Iterator<Item = S::State> + use<'a, S> {
    ends.iter().map(move |end| space.representative(end.clone()))
}
