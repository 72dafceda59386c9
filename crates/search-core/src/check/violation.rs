//! Counterexamples to a space's contracts.

use std::fmt::Debug;

/// A broken contract, with the states that show it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what its fields are")]
pub enum Violation<State: Debug, Cost: Debug> {
    /// `successors` is not a pure function of the state.
    #[error("two calls of `successors` on {state:?} gave different results")]
    Unsteady { state: State },
    /// A cost is negative or NaN.
    #[error("the move from {from:?} to {to:?} costs {cost:?}, but costs must be zero or more")]
    BadCost { from: State, to: State, cost: Cost },
    /// A move is missing from `predecessors`.
    #[error(
        "{from:?} moves to {to:?} at cost {cost:?}, but `predecessors` (or, in a `Symmetric` space, the way back) lacks that move"
    )]
    MissingPredecessor { from: State, to: State, cost: Cost },
    /// `predecessors` offers a move that does not exist.
    #[error(
        "`predecessors` says that {from:?} moves to {to:?} at cost {cost:?}, but `successors` does not"
    )]
    FalsePredecessor { from: State, to: State, cost: Cost },
    /// A rank is too large.
    #[error("{state:?} has rank {rank}, which is not below `rank_count` ({count})")]
    RankOutOfRange { state: State, rank: u64, count: u64 },
    /// Two states share a rank.
    #[error("{first:?} and {second:?} both have rank {rank}")]
    RankCollision { first: State, second: State, rank: u64 },
    /// `unrank` does not undo `rank`.
    #[error("{state:?} has rank {rank}, but that unranks to {unranked:?}")]
    WrongUnrank { state: State, rank: u64, unranked: State },
    /// The sweep kernel misses a move, or blocks its end.
    #[error("{from:?} moves to {to:?}, but the sweep kernel does not get there")]
    KernelMisses { from: State, to: State },
    /// The sweep kernel makes a move up.
    #[error("the sweep kernel moves {from:?} to rank {rank}, but `successors` does not")]
    KernelInvents { from: State, rank: u64 },
    /// An estimate is negative or NaN.
    #[error("the estimate for {state:?} is {estimate:?}, but estimates must be zero or more")]
    BadEstimate { state: State, estimate: Cost },
    /// The heuristic is not admissible, so A* may return a path that is not the cheapest.
    #[error("the estimate for {state:?} is {estimate:?}, but a goal can be reached for {cost:?}")]
    Overestimate { state: State, estimate: Cost, cost: Cost },
    /// The heuristic is not consistent. A* stays optimal, but may expand states again.
    #[error(
        "the estimate falls from {before:?} to {after:?} between {from:?} and {to:?}, a move that costs only {cost:?}"
    )]
    Inconsistent { from: State, to: State, cost: Cost, before: Cost, after: Cost },
    /// `Guided::toward` offers a step that is no move, or not a straight one.
    #[error(
        "`toward` steps from {from:?} to {next:?}, but no such move lowers the estimate to {to:?} by its cost"
    )]
    FalseStep { from: State, to: State, next: State },
    /// `Guided::ring_estimator` disagrees with `Guided::estimate`.
    #[error(
        "between {state:?} and {other:?}, `ring_estimator` gives {prepared:?} but `estimate` gives {plain:?}"
    )]
    WrongRingEstimate { state: State, other: State, prepared: Cost, plain: Cost },
    /// The greatest cost or infinity, which says that no goal lies ahead, is the estimate of a state
    /// that has a path to one.
    #[error(
        "the estimate for {state:?} is {estimate:?}, which says that no goal lies ahead, but one does"
    )]
    FalseDeadEnd { state: State, estimate: Cost },
    /// The space is not graded.
    #[error("{from:?}, at depth {depth}, moves to {to:?}, which lies at depth {other} as well")]
    NotGraded { from: State, to: State, depth: usize, other: usize },
    /// A state and its canonical form differ in their moves, in their own canonical forms, or in
    /// being a goal.
    #[error("{state:?} has the canonical form {canonical:?}, but they differ in {difference}")]
    NotCanonical { state: State, canonical: State, difference: &'static str },
    /// A guide's pruning or its estimates lose every cheapest path from a state.
    #[error("a goal can be reached from {from:?} for {cost:?}, but the guide {fault}")]
    LostPath { from: State, cost: Cost, fault: &'static str },
    /// A check could not run, so it says nothing about the space.
    #[error("the check could not run: {reason}")]
    Inconclusive { reason: &'static str },
}
