//! Optimal search in the state space of any puzzle.
//!
//! ```
#![doc = include_str!("../examples/water_jugs.rs")]
//! ```
//!
//! For a quick job a closure will do: see [`from_fn`].
//!
//! | To get | Call on a [`Search`] | The space must be |
//! |---|---|---|
//! | The fewest moves | [`bfs`](Search::bfs) | |
//! | The same, from both ends | [`bidirectional_bfs`](Search::bidirectional_bfs) | [`Reversible`] |
//! | The least cost | [`astar`](Search::astar), [`dijkstra`](Search::dijkstra) | |
//! | The same in little memory | [`idastar`](Search::idastar) | |
//! | The same past walls in a vast space | [`perimeter`](Search::perimeter) | [`Guided`] |
//! | Every cheapest path | [`all_shortest`](Search::all_shortest) | |
//! | Layer sizes | [`explore`](Search::explore) | |
//! | Every state's distance | [`distances`](Search::distances) | |
//!
//! Every search ends in an [`Outcome`]: found, proved unreachable, or stopped by one of its
//! [`Limits`]. [`Ranked`] and [`Layered`] spaces can use faster [stores](Store).
//! A [`PatternDatabase`] makes a heuristic, and [`Check`] tests your impls.

mod algorithm;
mod check;
mod closure;
mod cost;
mod direction;
mod hardware;
mod limits;
mod meter;
mod outcome;
mod path;
mod pattern;
pub mod permutation;
mod search;
mod space;
mod store;

pub use algorithm::all_shortest::{CountOverflow, ShortestPaths};
pub use algorithm::distances::Distances;
pub use algorithm::explore::{Exploration, Unfinished};
pub use check::{Check, Violation};
pub use closure::{Undoable, UnitFn, WeightedFn, from_fn, from_weighted_fn};
pub use cost::Cost;
pub use direction::Side;
pub use limits::{Limits, Reason};
pub use outcome::{Outcome, Progress, Stats, Stopped};
pub use path::Path;
pub use pattern::{Heuristic, PatternDatabase};
pub use search::Search;
pub use space::{Guided, Layered, Ranked, Reversible, StateSpace, Step, Symmetric};
pub use store::block::Block;
pub use store::{Dense, Hashed, Store, Swept};
