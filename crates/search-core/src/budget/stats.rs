//! The work that a search has done.

use std::time::Duration;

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
    /// Wall-clock time. It is zero on `wasm32-unknown-unknown`, which has no clock.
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
