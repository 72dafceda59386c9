//! Breadth-first search of a space that is too large for one machine, on timely dataflow.
//!
//! Every process runs the same program, owns the states that hash to it, and gets the same answer.
//! With no [`Hosts`], one process owns them all.
//!
//! ```
//! use search_cluster::Cluster;
//!
//! let stacks = puzzles::pancakes::Pancakes::new(4);
//! let census = Cluster::new(&stacks, stacks.sorted()).symmetric().explore()?;
//! assert_eq!(census.layers, [1, 3, 6, 11, 3]);
//! # Ok::<(), search_cluster::Error>(())
//! ```
//!
//! timely neither authenticates nor encrypts. Use it only on a network that you trust entirely.

mod checkpoint;
mod courier;
mod error;
mod fingerprint;
mod flood;
mod hosts;
mod link;
mod path;

use std::path::PathBuf;
use std::time::Duration;

use search_core::{Limits, Path, Promise, StateSpace};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::error::Error;
use self::flood::Flood;
pub use self::hosts::Hosts;
use self::path::Parent;

/// A search that several processes share. Configure it alike in each, then call an algorithm.
#[must_use]
pub struct Cluster<'a, S: StateSpace> {
    space: &'a S,
    start: S::State,
    hosts: Hosts,
    limits: Limits,
    /// What lets an exploration forget old layers.
    promise: Option<Promise>,
    label: String,
    folder: Option<PathBuf>,
    patience: Duration,
}

/// How the reachable states lie around the start.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Census {
    /// `layers[d]` states are exactly `d` moves away.
    pub layers: Vec<u64>,
    /// How many states all processes expanded, not counting what a checkpoint saved them.
    pub expanded: u64,
}

impl<'a, S: StateSpace<State: Serialize + DeserializeOwned>> Cluster<'a, S> {
    /// A search from `start`, in this process alone and with no limits.
    pub fn new(space: &'a S, start: S::State) -> Self {
        Self {
            space,
            start,
            hosts: Hosts::default(),
            limits: Limits::new(),
            promise: None,
            label: String::new(),
            folder: None,
            patience: Duration::from_secs(120),
        }
    }

    /// Shares the search with other processes. Each uses one core, so start one for each core.
    pub fn hosts(self, hosts: Hosts) -> Self {
        Self { hosts, ..self }
    }

    /// How long to wait for the others to start. The default is two minutes.
    pub fn patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// Sets the limits. Memory is that of this process, while expansions and the frontier are
    /// those of the whole cluster. When one process meets a limit, all stop.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Promises that every move can be undone, so that exploring keeps only three layers.
    pub fn symmetric(self) -> Self {
        Self { promise: Some(Promise::Reversible), ..self }
    }

    /// Promises that no state lies at two depths, so that exploring keeps only two layers.
    pub fn graded(self) -> Self {
        Self { promise: Some(Promise::Graded), ..self }
    }

    /// Names the version of your rules. Processes and checkpoints must agree on it. They compare a
    /// sample of the moves anyway, but a sample can miss a rare difference.
    pub fn label(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }

    /// Saves each whole layer in `folder`, and goes on from the last that all processes saved.
    pub fn checkpoints(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// Counts the states at each number of moves from the start.
    pub fn explore(&self) -> Result<Census, Error> {
        let mut flood = Flood::<S, ()>::join(self, self.promise, &|_| false)?;
        flood.run(&|_| false)?;
        Ok(flood.into_census())
    }

    /// A path of the fewest moves to a goal, or `None` if that is proved unreachable. It keeps
    /// every state, with eight bytes for its parent.
    pub fn bfs(&self, is_goal: impl Fn(&S::State) -> bool) -> Result<Option<Path<S>>, Error> {
        let mut flood = Flood::<S, Parent>::join(self, None, &is_goal)?;
        let goal = flood.run(&is_goal)?;
        goal.map(|goal| path::trace(self.space, &mut flood, goal)).transpose()
    }
}

impl<S: StateSpace> std::fmt::Debug for Cluster<'_, S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Cluster").field("hosts", &self.hosts).finish_non_exhaustive()
    }
}
