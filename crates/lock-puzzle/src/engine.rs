//! The algorithms and stores that can search a lock.

use std::fmt;

use search_core::Limits;

use crate::Wheels;

/// How to search a lock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Algorithm {
    /// Whichever suits the lock and its deadends.
    #[default]
    Auto,
    /// Breadth-first search.
    Bfs,
    /// Breadth-first search from both ends.
    Bidirectional,
    /// A* with the wheel distance. `Auto` reports it for perimeter search too, which is A* with
    /// a sharper heuristic.
    AStar,
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Auto => "auto",
            Self::Bfs => "bfs",
            Self::Bidirectional => "bidirectional",
            Self::AStar => "astar",
        })
    }
}

/// Which of search-core's stores to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StoreKind {
    /// [`search_core::Hashed`].
    Hashed,
    /// [`search_core::Dense`].
    Dense,
    /// [`search_core::Swept`].
    Swept,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    Bfs,
    Bidirectional,
    AStar,
    Perimeter,
}

impl Method {
    pub fn algorithm(self) -> Algorithm {
        match self {
            Self::Bfs => Algorithm::Bfs,
            Self::Bidirectional => Algorithm::Bidirectional,
            Self::AStar | Self::Perimeter => Algorithm::AStar,
        }
    }
}

/// An engine, and when it gives way to the next.
#[derive(Clone, Copy)]
pub struct Attempt {
    pub method: Method,
    pub store: StoreKind,
    pub expansions: Option<u64>,
    pub frontier: Option<u64>,
}

impl Attempt {
    pub const fn unlimited(method: Method, store: StoreKind) -> Self {
        Self { method, store, expansions: None, frontier: None }
    }

    pub fn hashed(method: Method, expansions: u64) -> Self {
        Self { expansions: Some(expansions), ..Self::unlimited(method, StoreKind::Hashed) }
    }

    /// `limits`, and this attempt's own where those are lower.
    pub fn within(&self, mut limits: Limits) -> Limits {
        if let Some(most) = self.expansions.into_iter().chain(limits.expansions()).min() {
            limits = limits.max_expansions(most);
        }
        if let Some(most) = self.frontier.into_iter().chain(limits.frontier()).min() {
            limits = limits.max_frontier(most);
        }
        limits
    }
}

/// The swept store if `bitsets` of the whole lock fit in memory, else the hashed one.
pub fn flood_store(wheels: &Wheels, bitsets: u64, limits: &Limits) -> StoreKind {
    // With no limit given, assume no more than a large machine has.
    let memory = limits.memory().map_or(16 << 30, |bytes| bytes as u64);
    let fits = |states: u64| (states / 8).saturating_mul(bitsets) <= memory - memory / 16;
    if wheels.state_count().is_some_and(fits) { StoreKind::Swept } else { StoreKind::Hashed }
}
