//! Paths, and the recovery of their moves.

use std::fmt;

use num_traits::Zero;

use crate::meter::Meter;
use crate::{Cost, Reason, StateSpace, Step};

/// A way through a space: `moves[i]` leads from `states[i]` to `states[i + 1]`.
pub struct Path<S: StateSpace> {
    /// Every state, from the start to the goal.
    pub states: Vec<S::State>,
    /// One move fewer than there are states.
    pub moves: Vec<S::Move>,
    /// The sum of the moves' costs.
    pub cost: S::Cost,
}

impl<S: StateSpace> Path<S> {
    /// The path of no moves.
    pub(crate) fn at(start: S::State) -> Self {
        Self { states: vec![start], moves: Vec::new(), cost: Zero::zero() }
    }

    pub(crate) fn end(&self) -> &S::State {
        self.states.last().expect("a path has a start")
    }

    /// Finds the moves between `states`, so that no search has to store any.
    pub(crate) fn replay(
        space: &S,
        states: Vec<S::State>,
        meter: &mut Meter<'_, S>,
    ) -> Result<Self, Reason> {
        let mut moves = Vec::new();
        meter.reserve_answer(&mut moves, states.len() - 1)?;
        let mut total = S::Cost::zero();
        for pair in states.windows(2) {
            meter.tick()?;
            let (action, _, cost) = cheapest_move(space, &pair[0], &pair[1]);
            meter.check_cost(&pair[0], cost)?;
            total = total.checked_sum(cost).ok_or(Reason::CostOverflow)?;
            moves.push(action);
        }
        Ok(Self { states, moves, cost: total })
    }

    /// Continues along `rest`, which starts where this path ends.
    pub(crate) fn join(mut self, mut rest: Self) -> Result<Self, Reason> {
        rest.cost = self.cost.checked_sum(rest.cost).ok_or(Reason::CostOverflow)?;
        self.states.pop();
        if self.states.is_empty() {
            return Ok(rest);
        }
        self.states.append(&mut rest.states);
        self.moves.append(&mut rest.moves);
        Ok(Self { cost: rest.cost, ..self })
    }
}

fn cheapest_move<S: StateSpace>(space: &S, from: &S::State, to: &S::State) -> Step<S> {
    let mut best: Option<Step<S>> = None;
    space.successors(from, |action, next, cost| {
        // An invalid cost wins, so that it is reported.
        let beats = |best: &Step<S>| cost < best.2 || !crate::cost::is_valid(cost);
        if next == *to && best.as_ref().is_none_or(beats) {
            best = Some((action, next, cost));
        }
    });
    best.expect(
        "`successors` does not offer a move that the search took: it varies between calls, or \
         disagrees with `predecessors`, `rank` or the sweep kernel (`search_core::Check` says which)",
    )
}

impl<S: StateSpace<State: fmt::Debug, Move: fmt::Debug>> fmt::Debug for Path<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { states, moves, cost } = self;
        f.debug_struct("Path")
            .field("states", states)
            .field("moves", moves)
            .field("cost", cost)
            .finish()
    }
}

impl<S: StateSpace<Move: Clone>> Clone for Path<S> {
    fn clone(&self) -> Self {
        Self { states: self.states.clone(), moves: self.moves.clone(), cost: self.cost }
    }
}

impl<S: StateSpace<Move: PartialEq>> PartialEq for Path<S> {
    fn eq(&self, other: &Self) -> bool {
        self.states == other.states && self.moves == other.moves && self.cost == other.cost
    }
}
