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
//! | A good path, sooner | [`weighted_astar`](Search::weighted_astar), [`beam`](Search::beam), [`anytime`](Search::anytime) | |
//! | A search in slices | [`into_astar`](Search::into_astar) | |
//! | States one at a time | [`bfs_reach`](Search::bfs_reach), [`dijkstra_reach`](Search::dijkstra_reach) | |
//! | The number of paths | [`count_paths`](Search::count_paths), [`count_shortest`](Search::count_shortest) | |
//! | Layer sizes | [`explore`](Search::explore) | |
//! | Every state's distance | [`distances`](Search::distances) | |
//! | The same, saved for the next run | [`table`](Search::table) | [`Ranked`] |
//!
//! Every search ends in an [`Outcome`]: found, proved unreachable, or stopped by one of its
//! [`Limits`]. [`Ranked`] and [`Layered`] spaces can use faster [stores](Store).
//! A [`PatternDatabase`] makes a heuristic, and [`Check`] tests your impls. To write an algorithm
//! of your own, start from a [`Registry`].

// Each module imports only from those that stand below it in this list.
mod check;

mod database;

mod algorithm;

mod search;

mod store;

mod table;

mod flood;

mod tree;

mod answer;

mod open;

mod registry;

mod pool;

mod budget;

mod rank;

mod space;

mod hardware;

pub use algorithm::astar::AStar;
pub use algorithm::bidirectional::Bidirectional;
pub use algorithm::distances::Distances;
pub use algorithm::explore::{Exploration, Unfinished};
pub use algorithm::idastar::Solutions;
pub use algorithm::query::Query;
pub use algorithm::reach::{BfsReach, DijkstraReach};
pub use answer::outcome::{Outcome, Stop, Stopped};
pub use answer::path::{Bounded, BoundedPath, Path, PathOf};
pub use answer::shortest_paths::{CountOverflow, ShortestPaths};
pub use budget::limits::Limits;
pub use budget::reason::{Promise, Reason};
pub use budget::stats::{Progress, Stats};
pub use check::{Check, Violation};
pub use database::builder::TableBuilder;
pub use database::error::TableError;
pub use database::heuristic::Heuristic;
pub use database::pattern::PatternDatabase;
pub use database::residues::Residues;
pub use flood::counting::Count;
pub use rank::{combination, mixed_radix, permutation};
pub use registry::public::Registry;
pub use search::Search;
pub use search::closure::{from_fn, from_sync_fn, from_weighted_fn};
pub use search::watch::{Observed, Reported, Watch};
pub use space::adapter::{Classes, Undoable};
pub use space::block::Block;
pub use space::closure::{SyncFn, UnitFn, WeightedFn};
pub use space::cost::Cost;
pub use space::guide::Guide;
pub use space::{Guided, Layered, Ranked, Reversible, Side, StateSpace, Step, Symmetric};
pub use store::{Dense, Hashed, Store, Swept};
