//! The stores, each of which is a choice of flood, registry and table.

use crate::flood::Flood;
use crate::flood::queue::QueueFlood;
use crate::flood::ranks::{NoKernel, RankFlood, SpaceKernel};
use crate::registry::Registry;
use crate::registry::dense::RankRegistry;
use crate::registry::hashed::HashRegistry;
use crate::space::{Layered, Ranked, StateSpace};
use crate::table::Table;
use crate::table::dense::DenseTable;
use crate::table::hashed::HashedTable;

/// A way to remember states: [`Hashed`], [`Dense`] or [`Swept`]. It may change a search's time,
/// its memory and which optimal path it finds, but never the optimum.
pub trait Store<S: StateSpace>: Parts<S> {}

impl<S: StateSpace, K: Parts<S>> Store<S> for K {}

/// The default store, for any space. Memory follows the states reached.
#[derive(Debug)]
pub enum Hashed {}

/// Arrays indexed by rank, and bitsets for the breadth-first algorithms. All of them count toward
/// a memory limit, but large ones are paged in only where they are touched.
#[derive(Debug)]
pub enum Dense {}

/// Like [`Dense`], but the space's own kernel moves wide layers a word at a time.
#[derive(Debug)]
pub enum Swept {}

/// The data structures behind a store. Users cannot name this trait, so it seals [`Store`].
pub trait Parts<S: StateSpace> {
    type Flood: Flood<S>;
    type Registry: Registry<S>;
    type Table: Table<S>;
}

impl<S: StateSpace> Parts<S> for Hashed {
    type Flood = QueueFlood<S::State, S::Cost>;
    type Registry = HashRegistry<S::State>;
    type Table = HashedTable<S>;
}

impl<S: Ranked> Parts<S> for Dense {
    type Flood = RankFlood<NoKernel>;
    type Registry = RankRegistry<S::State>;
    type Table = DenseTable;
}

impl<S: Layered> Parts<S> for Swept {
    type Flood = RankFlood<SpaceKernel>;
    type Registry = RankRegistry<S::State>;
    type Table = DenseTable;
}
