//! What a search returns.

use std::fmt;

use super::path::{Path, PathOf};
use crate::budget::reason::Reason;
use crate::budget::stats::Stats;
use crate::space::StateSpace;
use crate::space::cost::{Cost, Shown};

/// The end of a search. Being stopped is never confused with there being no path.
#[must_use]
pub enum Outcome<S: StateSpace, T = Path<S>> {
    /// The answer. A [`Path`] is always optimal; other paths come as a
    /// [`BoundedPath`](crate::BoundedPath).
    Found(T, Stats),
    /// It is proved that no goal can be reached.
    Unreachable(Stats),
    /// The answer is unknown.
    Stopped(Box<Stopped<S>>),
}

impl<S: StateSpace, T> Outcome<S, T> {
    /// The work done, however the search ended.
    pub fn stats(&self) -> &Stats {
        match self {
            Self::Found(_, stats) | Self::Unreachable(stats) => stats,
            Self::Stopped(stopped) => &stopped.stats,
        }
    }

    /// The answer, `None` if there is proved to be none, or an error for use with `?`.
    pub fn into_result(self) -> Result<Option<T>, Box<Stopped<S>>> {
        match self {
            Self::Found(answer, _) => Ok(Some(answer)),
            Self::Unreachable(_) => Ok(None),
            Self::Stopped(stopped) => Err(stopped),
        }
    }

    /// The answer.
    ///
    /// # Panics
    /// If none was found, saying why.
    #[track_caller]
    pub fn unwrap(self) -> T {
        match self {
            Self::Found(answer, _) => answer,
            Self::Unreachable(_) => panic!("no goal can be reached"),
            Self::Stopped(stopped) => panic!("{stopped}"),
        }
    }
}

impl<S: StateSpace, T: fmt::Debug> fmt::Debug for Outcome<S, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Found(answer, stats) => {
                f.debug_tuple("Found").field(answer).field(stats).finish()
            }
            Self::Unreachable(stats) => f.debug_tuple("Unreachable").field(stats).finish(),
            Self::Stopped(stopped) => stopped.fmt(f),
        }
    }
}

/// The [`Stop`] of a search in the space `S`.
pub type Stopped<S> =
    Stop<<S as StateSpace>::State, <S as StateSpace>::Move, <S as StateSpace>::Cost>;

/// Why a search stopped, and what it had proved by then. It borrows nothing from the space, so
/// `?` can turn it into any boxed error.
#[non_exhaustive]
pub struct Stop<State, Move, Cost> {
    /// The limit that was reached, or the rule that the space broke.
    pub reason: Reason,
    /// No solution has fewer moves. Only the breadth-first algorithms raise it.
    pub min_moves: u64,
    /// No solution costs less. Only the cost-based algorithms raise it.
    pub min_cost: Cost,
    /// From A*: a path to the state with the lowest estimate, unless it would pass the memory limit.
    pub nearest: Option<PathOf<State, Move, Cost>>,
    /// The state at which a bad cost, a bad estimate or a broken promise was met.
    pub culprit: Option<State>,
    /// The work done.
    pub stats: Stats,
}

impl<State, Move, C: Copy> Stop<State, Move, C> {
    /// The same stop, with each state converted.
    pub fn map_states<T>(self, mut convert: impl FnMut(State) -> T) -> Stop<T, Move, C> {
        let Self { reason, min_moves, min_cost, nearest, culprit, stats } = self;
        let nearest = nearest.map(|path| path.map_states(&mut convert));
        Stop { reason, min_moves, min_cost, nearest, culprit: culprit.map(convert), stats }
    }
}

impl<State, Move, C: Cost> fmt::Debug for Stop<State, Move, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stopped")
            .field("reason", &self.reason)
            .field("min_moves", &self.min_moves)
            .field("min_cost", &Shown(self.min_cost))
            .field("stats", &self.stats)
            .finish_non_exhaustive()
    }
}

impl<State, Move, C> fmt::Display for Stop<State, Move, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "stopped after {} expansions: {}", self.stats.expanded, self.reason)
    }
}

impl<State, Move, C: Cost> std::error::Error for Stop<State, Move, C> {}
