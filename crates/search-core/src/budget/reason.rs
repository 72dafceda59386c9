//! Why a search stopped.

use crate::space::cost::{Cost, to_f64};

/// Why a search stopped without an answer.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Reason {
    /// See [`Limits::max_expansions`](crate::Limits::max_expansions).
    #[error("the expansion limit was reached")]
    Expansions,
    /// See [`Limits::max_distance`](crate::Limits::max_distance).
    #[error("the distance limit was reached")]
    Distance,
    /// See [`Limits::max_frontier`](crate::Limits::max_frontier).
    #[error("the frontier limit was reached")]
    Frontier,
    /// See [`Limits::max_time`](crate::Limits::max_time).
    #[error("the time limit was reached")]
    Time,
    /// [`Limits::max_memory`](crate::Limits::max_memory) was reached, or an allocation failed.
    #[error("the memory limit was reached")]
    Memory,
    /// See [`Limits::cancel_on`](crate::Limits::cancel_on).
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
    /// A move had a negative cost of the user's own type.
    #[error("a move costs less than zero")]
    NegativeCost,
    /// The heuristic gave a negative cost of the user's own type.
    #[error("the heuristic gave less than zero")]
    NegativeEstimate,
    /// All paths were to be counted, but a cycle can be reached.
    #[error("the space has a cycle, so its paths cannot be counted")]
    Cycle,
    /// The number of paths does not fit the type that was asked for.
    #[error("the number of paths overflows its type")]
    CountOverflow,
    /// A beam ran out of states after it had dropped some, which proves nothing.
    #[error("the beam died out; a wider one may find a path")]
    BeamDied,
    /// [`straight_path`](crate::Search::straight_path) gave up, which proves nothing.
    #[error("no straight path was found; a full search may find another")]
    NoStraightPath,
    /// A distance limit or a dense table was asked for, but the cost is not a primitive number.
    #[error("`max_distance` and dense tables need a primitive cost type")]
    NeedsPrimitiveCost,
    /// A time limit was set on a platform that has no clock.
    #[error("`max_time` needs a clock, which this platform lacks; limit the expansions instead")]
    NoClock,
    /// The space broke a promise on which the answer would have rested.
    #[error("{0} (`search_core::Check` can find a counterexample)")]
    BrokenPromise(Promise),
}

/// Something that a space promises, and a search relies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Promise {
    /// The same state always has the same moves.
    #[error("`successors` does not offer a move that the search took, so it varies between calls")]
    Steady,
    /// Moves are symmetric, or `predecessors` mirrors `successors`.
    #[error(
        "a move has no way back, although `symmetric`, `Symmetric` or `predecessors` promises one"
    )]
    Reversible,
    /// Different states have different ranks, and `unrank` undoes `rank`.
    #[error("two states share a rank, or `unrank` does not undo `rank`")]
    Ranked,
    /// The sweep kernel agrees with `successors`.
    #[error("the sweep kernel disagrees with `successors`")]
    Layered,
    /// No state lies at two depths.
    #[error("a state lies at two depths, although `graded` promises that none does")]
    Graded,
    /// The canonical form respects the moves and the goal.
    #[error("the canonical form given to `up_to_symmetry` does not respect the moves or the goal")]
    Canonical,
    /// The estimate never overestimates.
    #[error("the estimate overestimates, so the cheapest paths are not known")]
    Admissible,
    /// Every move costs 1, as a table of depths modulo 3 needs.
    #[error("a move does not cost 1, which a table of depths modulo 3 needs")]
    UnitCost,
}

impl Reason {
    #[cold]
    pub(crate) fn bad_cost(cost: impl Cost) -> Self {
        to_f64(cost).map_or(Self::NegativeCost, Self::BadCost)
    }

    #[cold]
    pub(crate) fn bad_estimate(estimate: impl Cost) -> Self {
        to_f64(estimate).map_or(Self::NegativeEstimate, Self::BadEstimate)
    }

    /// Whether the search could go on under wider limits.
    pub fn is_limit(self) -> bool {
        use Reason::*;
        matches!(self, Expansions | Distance | Frontier | Time | Memory | Cancelled)
    }
}
