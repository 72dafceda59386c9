//! What a search may spend, and why it stopped.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::cost::to_f64;
use crate::{Cost, Stats};

/// Bounds on one query. The default is no bound at all.
///
/// ```
/// use search_core::{Limits, Outcome, Reason, from_fn};
///
/// let limits = Limits::new().max_expansions(1000).max_memory(64 << 20);
/// let endless = from_fn(0u64, |&n| [n + 2]).limits(limits).bfs(|&n| n % 2 == 1);
/// let Outcome::Stopped(stopped) = endless else { panic!() };
/// assert_eq!((stopped.reason, stopped.min_moves), (Reason::Expansions, 1001));
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Limits {
    pub(crate) expansions: Option<u64>,
    pub(crate) frontier: Option<u64>,
    /// Rounded down for integer costs, which `f64` cannot hold exactly, and as given for floats.
    distance: Option<(u128, f64)>,
    pub(crate) time: Option<Duration>,
    pub(crate) memory: Option<usize>,
    pub(crate) cancel: Option<Arc<AtomicBool>>,
}

impl Limits {
    /// No bounds.
    pub fn new() -> Self {
        Self::default()
    }

    /// Expands at most this many states.
    pub fn max_expansions(mut self, states: u64) -> Self {
        self.expansions = Some(states);
        self
    }

    /// Looks no farther than this: in moves for the breadth-first algorithms, in cost for the rest.
    ///
    /// # Panics
    /// If `distance` is negative or NaN.
    pub fn max_distance(mut self, distance: impl Cost) -> Self {
        let exact = to_f64(distance);
        assert!(exact >= 0.0, "`max_distance` must be zero or more, not {distance:?}");
        self.distance = Some((distance.to_u128().unwrap_or(u128::MAX), exact));
        self
    }

    /// Stops a breadth-first algorithm before it expands a layer of more states than this.
    pub fn max_frontier(mut self, states: u64) -> Self {
        self.frontier = Some(states);
        self
    }

    /// Stops after this long. The clock is read about once a millisecond, between expansions.
    pub fn max_time(mut self, time: Duration) -> Self {
        self.time = Some(time);
        self
    }

    /// Holds at most this many bytes in stores and queues, counting
    /// [`heap_bytes`](crate::StateSpace::heap_bytes) for each stored state.
    pub fn max_memory(mut self, bytes: usize) -> Self {
        self.memory = Some(bytes);
        self
    }

    /// Stops soon after any thread sets `flag`.
    pub fn cancel_on(mut self, flag: Arc<AtomicBool>) -> Self {
        self.cancel = Some(flag);
        self
    }

    /// What is left after `spent`, for running several searches on one budget.
    pub fn after(&self, spent: &Stats) -> Self {
        Self {
            expansions: self.expansions.map(|most| most.saturating_sub(spent.expanded)),
            time: self.time.map(|most| most.saturating_sub(spent.elapsed)),
            ..self.clone()
        }
    }

    /// The limit on expansions, if there is one.
    pub fn expansions(&self) -> Option<u64> {
        self.expansions
    }

    /// The limit on a frontier, if there is one.
    pub fn frontier(&self) -> Option<u64> {
        self.frontier
    }

    /// The limit on memory, if there is one.
    pub fn memory(&self) -> Option<usize> {
        self.memory
    }

    #[inline]
    pub(crate) fn allows_distance<C: Cost>(&self, distance: C) -> bool {
        self.distance.is_none_or(|(whole, exact)| {
            if C::IS_INTEGER { distance.key() <= whole } else { to_f64(distance) <= exact }
        })
    }
}

/// Why a search stopped without an answer.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Reason {
    /// See [`Limits::max_expansions`].
    #[error("the expansion limit was reached")]
    Expansions,
    /// See [`Limits::max_distance`].
    #[error("the distance limit was reached")]
    Distance,
    /// See [`Limits::max_frontier`].
    #[error("the frontier limit was reached")]
    Frontier,
    /// See [`Limits::max_time`].
    #[error("the time limit was reached")]
    Time,
    /// [`Limits::max_memory`] was reached, or an allocation failed.
    #[error("the memory limit was reached")]
    Memory,
    /// See [`Limits::cancel_on`].
    #[error("the search was cancelled")]
    Cancelled,
    /// The store's 32-bit ids ran out.
    #[error("the store is full: it holds at most 4 billion states")]
    StoreFull,
    /// The answer depends on a path whose cost does not fit the cost type.
    #[error("a path costs more than the cost type can hold")]
    CostOverflow,
    /// A move had this negative or NaN cost.
    #[error("a move costs {0}, but costs must be zero or more")]
    BadCost(f64),
    /// The heuristic gave this negative or NaN value.
    #[error("the heuristic gave {0}, but estimates must be zero or more")]
    BadEstimate(f64),
    /// Shortest paths can go round a free cycle, so there is no end of them.
    #[error("a cycle of zero cost lies on the shortest paths")]
    ZeroCostCycle,
}
