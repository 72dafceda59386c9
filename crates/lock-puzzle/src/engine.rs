//! The choice of algorithm and store. It may change the time, never the answer.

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

/// When one attempt gives way to the next.
#[derive(Clone, Copy)]
pub enum Allowance {
    Unlimited,
    Expansions(u64),
    Frontier(u64),
}

/// The swept store if `bitsets` of the whole lock fit in memory, else the hashed one.
pub fn flood_store(wheels: &Wheels, bitsets: u64, limits: &Limits) -> StoreKind {
    // With no limit given, assume no more than a large machine has.
    let memory = limits.memory().map_or(16 << 30, |bytes| bytes as u64);
    let fits = |states: u64| (states / 8).saturating_mul(bitsets) <= memory - memory / 16;
    if wheels.state_count().is_some_and(fits) { StoreKind::Swept } else { StoreKind::Hashed }
}

/// Attempt number `nth` of `Auto`, for ends that are `distance` turns apart with no deadends.
/// The last attempt is unlimited.
pub fn attempt(nth: usize, wheels: &Wheels, distance: u64, limits: &Limits) -> (Method, Allowance) {
    let count = wheels.radices().len() as u64;
    // Where bitsets do not fit, only a heuristic has a chance.
    if flood_store(wheels, 8, limits) == StoreKind::Hashed {
        return (Method::Perimeter, Allowance::Unlimited);
    }
    match nth {
        // Most locks yield to a straight descent.
        0 => (Method::Perimeter, Allowance::Expansions(distance + 4 * count)),
        // A walled-in end or a narrow maze keeps a frontier thin, and then nothing beats this.
        1 => (Method::Bidirectional, Allowance::Frontier(8 * count)),
        // Rent before buying: heuristics get about as long as a flood is expected to take.
        2 => (Method::Perimeter, Allowance::Expansions(flood_cost(wheels, distance) / 8)),
        3 => (Method::AStar, Allowance::Expansions(flood_cost(wheels, distance))),
        _ => (Method::Bidirectional, Allowance::Unlimited),
    }
}

/// Roughly how many A* expansions take as long as a bidirectional search with no deadends.
fn flood_cost(wheels: &Wheels, distance: u64) -> u64 {
    let count = wheels.radices().iter().filter(|&&radix| radix > 1).count() as u64;
    let (radius, mut term, mut ball) = (distance / 2, 1.0, 1.0);
    // The lattice points within the radius, by how many wheels they have turned.
    for turned in 0..count.min(radius) {
        term *= 2.0 * ((count - turned) * (radius - turned)) as f64 / ((turned + 1) as f64).powi(2);
        ball += term;
    }
    // A listed state takes about a quarter as long as an expansion. A sweep takes a few passes
    // over the whole lock for each wheel, or more if the layers are many.
    let swept =
        wheels.state_count().unwrap_or(u64::MAX) as f64 * distance.clamp(32, 512) as f64 / 16384.0;
    swept.min(ball / 2.0) as u64
}
