//! What a search may spend.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use num_traits::ToPrimitive;

use super::reason::Reason;
use super::stats::Stats;
use crate::space::cost::{self, Cost};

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
    pub(crate) distance: Option<(u128, f64)>,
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
    /// It cannot be compared with a cost type of your own, so such a search stops at once.
    ///
    /// # Panics
    /// If `distance` is negative or NaN.
    pub fn max_distance(mut self, distance: impl ToPrimitive) -> Self {
        let exact = distance.to_f64().unwrap_or(f64::NAN);
        assert!(exact >= 0.0, "`max_distance` must be zero or more, not {exact}");
        self.distance = Some((distance.to_u128().unwrap_or(u128::MAX), exact));
        self
    }

    /// Stops a breadth-first algorithm before it expands a layer of more states than this.
    pub fn max_frontier(mut self, states: u64) -> Self {
        self.frontier = Some(states);
        self
    }

    /// Stops after this long. The clock is read at least once in 16 expansions.
    ///
    /// `wasm32-unknown-unknown` has no clock, so there a search with a time limit stops at once.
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

    /// Stops soon after any thread sets `flag`. While it is set, no search gives an answer.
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

    /// The limit on distance, if there is one.
    pub fn distance(&self) -> Option<f64> {
        self.distance.map(|(_, exact)| exact)
    }

    /// The limit on a frontier, if there is one.
    pub fn frontier(&self) -> Option<u64> {
        self.frontier
    }

    /// The limit on memory, if there is one.
    pub fn memory(&self) -> Option<usize> {
        self.memory
    }

    /// The limit on time, if there is one.
    pub fn time(&self) -> Option<Duration> {
        self.time
    }

    /// Whether there is a cancel flag, and it is set.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.cancel.as_ref().is_some_and(|flag| flag.load(std::sync::atomic::Ordering::Relaxed))
    }

    /// These limits, with `others` in place of those that are not set.
    pub(crate) fn or(self, others: &Self) -> Self {
        Self {
            expansions: self.expansions.or(others.expansions),
            frontier: self.frontier.or(others.frontier),
            distance: self.distance.or(others.distance),
            time: self.time.or(others.time),
            memory: self.memory.or(others.memory),
            cancel: self.cancel.or_else(|| others.cancel.clone()),
        }
    }

    #[inline]
    pub(crate) fn allow_distance<C: Cost>(&self, distance: C) -> Result<(), Reason> {
        let Some((whole, exact)) = self.distance else { return Ok(()) };
        let is_allowed = if cost::is_integer::<C>() {
            cost::key(distance) <= whole
        } else {
            cost::to_f64(distance).ok_or(Reason::NeedsPrimitiveCost)? <= exact
        };
        if is_allowed { Ok(()) } else { Err(Reason::Distance) }
    }
}
