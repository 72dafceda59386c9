//! What a search returns.

use std::fmt;
use std::time::Duration;

use crate::{Path, Reason, StateSpace};

/// The end of a search. Being stopped is never confused with there being no path.
#[must_use]
pub enum Outcome<S: StateSpace, T = Path<S>> {
    /// The optimal answer.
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

/// Why a search stopped, and what it had proved by then.
pub struct Stopped<S: StateSpace> {
    /// The limit that was reached, or the rule that the space broke.
    pub reason: Reason,
    /// No solution has fewer moves. Only the breadth-first algorithms raise it.
    pub min_moves: u64,
    /// No solution costs less. Only the cost-based algorithms raise it.
    pub min_cost: S::Cost,
    /// From A*: a path to the state with the lowest estimate.
    pub nearest: Option<Path<S>>,
    /// The state at which a [`Reason::BadCost`] or [`Reason::BadEstimate`] was met.
    pub culprit: Option<S::State>,
    /// The work done.
    pub stats: Stats,
}

impl<S: StateSpace> fmt::Debug for Stopped<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stopped")
            .field("reason", &self.reason)
            .field("min_moves", &self.min_moves)
            .field("min_cost", &self.min_cost)
            .field("stats", &self.stats)
            .finish_non_exhaustive()
    }
}

impl<S: StateSpace> fmt::Display for Stopped<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "stopped after {} expansions: {}", self.stats.expanded, self.reason)
    }
}

impl<S: StateSpace> std::error::Error for Stopped<S> {}

/// The work that a search did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// States whose moves were tried, once for each time.
    pub expanded: u64,
    /// States that were stored or, in IDA*, stacked.
    pub discovered: u64,
    /// The most bytes held at once, as [`Limits::max_memory`](crate::Limits::max_memory) counts.
    pub peak_memory: usize,
    /// Wall-clock time.
    pub elapsed: Duration,
}

impl Stats {
    /// The total for this search followed by `next`.
    #[must_use]
    pub fn then(&self, next: &Self) -> Self {
        Self {
            expanded: self.expanded + next.expanded,
            discovered: self.discovered + next.discovered,
            peak_memory: self.peak_memory.max(next.peak_memory),
            elapsed: self.elapsed + next.elapsed,
        }
    }
}

/// A report from a running search. See [`Search::on_progress`](crate::Search::on_progress).
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// The work so far.
    pub stats: Stats,
    /// The lower bound so far: in moves for the breadth-first algorithms, in cost for the rest.
    pub lower_bound: f64,
}
