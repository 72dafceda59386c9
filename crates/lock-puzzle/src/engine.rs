//! The algorithms and stores that can search a lock.

use std::fmt;

use search_core::Limits;

use crate::Wheels;

/// How to search a lock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Algorithm {
    /// Several engines in turn, until one has the answer.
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

/// The swept store if `bitsets` of the whole lock fit in memory, else the hashed one.
pub fn flood_store(wheels: &Wheels, bitsets: u64, limits: &Limits) -> StoreKind {
    // With no limit given, assume no more than a large machine has.
    let memory = limits.memory().map_or(16 << 30, |bytes| bytes as u64);
    let fits = |states: u64| (states / 8).saturating_mul(bitsets) <= memory - memory / 16;
    if wheels.state_count().is_some_and(fits) { StoreKind::Swept } else { StoreKind::Hashed }
}
