//! Paths.

use crate::budget::reason::Reason;
use crate::space::StateSpace;
use crate::space::cost::Cost;

/// A path through the space `S`.
pub type Path<S> =
    PathOf<<S as StateSpace>::State, <S as StateSpace>::Move, <S as StateSpace>::Cost>;

/// A way through a space: `moves[i]` leads from `states[i]` to `states[i + 1]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PathOf<State, Move, Cost> {
    /// Every state, from the start to the goal.
    pub states: Vec<State>,
    /// One move fewer than there are states.
    pub moves: Vec<Move>,
    /// The sum of the moves' costs.
    pub cost: Cost,
}

impl<State, Move, C> PathOf<State, Move, C> {
    /// The same path, with each state converted.
    pub fn map_states<T>(self, convert: impl FnMut(State) -> T) -> PathOf<T, Move, C> {
        let Self { states, moves, cost } = self;
        PathOf { states: states.into_iter().map(convert).collect(), moves, cost }
    }
}

impl<State, Move, C: Cost> PathOf<State, Move, C> {
    /// The path of no moves.
    pub(crate) fn at(start: State) -> Self {
        Self { states: vec![start], moves: Vec::new(), cost: C::zero() }
    }

    pub(crate) fn end(&self) -> &State {
        self.states.last().expect("a path has a start")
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

/// The [`BoundedPath`] of a search in the space `S`.
pub type Bounded<S> =
    BoundedPath<<S as StateSpace>::State, <S as StateSpace>::Move, <S as StateSpace>::Cost>;

/// A path that may not be the cheapest, and how much cheaper one could be.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BoundedPath<State, Move, Cost> {
    /// A real path from a start to a goal.
    pub path: PathOf<State, Move, Cost>,
    /// No path costs less, provided that the estimate never overestimates.
    pub lower_bound: Cost,
}

impl<State, Move, C: Cost> BoundedPath<State, Move, C> {
    /// Whether the path is proved to be the cheapest.
    pub fn is_optimal(&self) -> bool {
        self.path.cost <= self.lower_bound
    }
}
