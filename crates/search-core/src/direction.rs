//! Lets one algorithm run along moves or against them.

use crate::{Guided, Reversible, StateSpace};

/// The end from which an expanded state was reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Along moves, from a start.
    Forward,
    /// Against moves, from a target.
    Backward,
}

impl Side {
    /// The estimate from `here` to `there`, for a search that grows on this side.
    #[inline]
    pub(crate) fn estimate<S>(self, space: &S, here: &S::State, there: &S::State) -> S::Cost
    where
        S: Guided + ?Sized,
    {
        match self {
            Self::Forward => space.estimate(here, there),
            Self::Backward => space.estimate(there, here),
        }
    }
}

pub trait Direction<S: StateSpace> {
    const SIDE: Side;
    fn neighbours(space: &S, state: &S::State, emit: impl FnMut(S::State, S::Cost));
}

pub struct Forward;
pub struct Backward;

impl<S: StateSpace> Direction<S> for Forward {
    const SIDE: Side = Side::Forward;

    #[inline(always)]
    fn neighbours(space: &S, state: &S::State, mut emit: impl FnMut(S::State, S::Cost)) {
        space.successors(
            state,
            #[inline(always)]
            |_, next, cost| emit(next, cost),
        );
    }
}

impl<S: Reversible> Direction<S> for Backward {
    const SIDE: Side = Side::Backward;

    #[inline(always)]
    fn neighbours(space: &S, state: &S::State, emit: impl FnMut(S::State, S::Cost)) {
        space.predecessors(state, emit);
    }
}
