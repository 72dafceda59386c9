//! The choice of algorithm and store. It may change the time, never the answer.

use std::fmt;

use search_core::Limits;
use smallvec::{SmallVec, smallvec};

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

/// The engines to try in turn, for ends that are `distance` turns apart with no deadends. The
/// last is unlimited.
pub fn attempts(
    algorithm: Algorithm,
    wheels: &Wheels,
    distance: u64,
    limits: &Limits,
) -> SmallVec<[(Method, Allowance); 8]> {
    /// A few milliseconds of A*.
    const BRIEF: u64 = 20_000;
    let only = |method| smallvec![(method, Allowance::Unlimited)];
    match algorithm {
        Algorithm::Bfs => return only(Method::Bfs),
        Algorithm::Bidirectional => return only(Method::Bidirectional),
        Algorithm::AStar => return only(Method::AStar),
        // Where bitsets do not fit, only a heuristic has a chance.
        Algorithm::Auto if flood_store(wheels, 8, limits) == StoreKind::Hashed => {
            return only(Method::Perimeter);
        }
        Algorithm::Auto => {}
    }
    let (count, flood) = (wheels.radices().len() as u64, flood_cost(wheels, distance));
    // Most locks yield to perimeter search's opening move, a straight descent.
    let mut attempts =
        smallvec![(Method::Perimeter, Allowance::Expansions(2 * (distance + count)))];
    // A few detours take less time than clearing large bitsets does.
    if flood > 64 * distance {
        attempts.push((Method::AStar, Allowance::Expansions(8 * distance)));
    }
    // A walled-in end or a narrow maze keeps a frontier thin, and then nothing beats this.
    attempts.push((Method::Bidirectional, Allowance::Frontier(4 * count + 4)));
    // Rent before buying: heuristics get about as long as a flood is expected to take.
    attempts.push((Method::AStar, Allowance::Expansions(flood.min(BRIEF))));
    if flood > 2 * BRIEF {
        attempts.push((Method::Perimeter, Allowance::Expansions(flood / 8)));
        attempts.push((Method::AStar, Allowance::Expansions(flood / 2)));
    }
    attempts.push((Method::Bidirectional, Allowance::Unlimited));
    attempts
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
    // Fitted to the `auto` rows of the scoreboard: a listed state takes a quarter as long as an
    // expansion, and a sweep's time follows the lock's size and its number of layers.
    let swept = wheels.state_count().unwrap_or(u64::MAX) as f64
        * (distance * distance / 40).clamp(8, 2048) as f64
        / 16384.0;
    swept.min(ball / 2.0) as u64
}
