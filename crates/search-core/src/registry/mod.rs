//! The ways from a state to an id. A state is stored once, and is an id after that. Whatever else
//! an algorithm knows about it lives in [`Columns`](batch::Columns) that are indexed by that id.

mod arena;
pub(crate) mod batch;
pub(crate) mod dense;
pub(crate) mod hashed;
pub(crate) mod public;
mod slots;

use std::borrow::Cow;

use crate::budget::Budget;
use crate::budget::reason::Reason;
use crate::space::StateSpace;

/// An id as columns store it.
pub type Id = u32;
/// The parent of a start.
pub const NO_ID: Id = Id::MAX;

/// A state that has left its registry for a moment, and its id. Some other state holds its place.
pub type Lent<'a, State> = Option<(usize, &'a State)>;

/// Gives each state an id. States enter it through a [`Batch`](batch::Batch).
pub trait Registry<S: StateSpace>: Default {
    /// Empties the registry, in time that follows what it held.
    fn reset(&mut self, space: &S, budget: &Budget<'_>) -> Result<(), Reason>;

    /// The hash or the rank of `state`.
    fn key(space: &S, state: &S::State) -> u64;

    /// Every id is below this.
    fn len(&self) -> usize;

    fn state(&self, space: &S, id: usize) -> Cow<'_, S::State>;

    fn get(&self, key: u64, state: &S::State) -> Option<usize>;

    #[inline]
    fn find(&self, space: &S, state: &S::State) -> Option<usize> {
        self.get(Self::key(space, state), state)
    }

    /// Makes room for at least `extra` new states, and returns how many now fit.
    fn reserve(&mut self, extra: usize, space: &S, budget: &Budget<'_>) -> Result<usize, Reason>;

    /// The id of `state`, and whether it is new. There must be room. `guess` is what
    /// [`guess`](Self::guess) gave, or `NO_ID`.
    fn insert(&mut self, key: u64, state: S::State, guess: Id) -> (usize, bool);

    /// Like [`insert`](Self::insert), for a registry that is known not to be large, and that may
    /// have `lent` a state.
    #[inline(always)]
    fn insert_small(&mut self, key: u64, state: S::State, _: Lent<'_, S::State>) -> (usize, bool) {
        self.insert(key, state, NO_ID)
    }

    /// Exchanges the stored state `id` with `other`, to lend it or to take it back.
    fn swap_state(&mut self, id: usize, other: &mut S::State);

    /// Whether look-ups miss the cache, so that it pays to overlap them.
    fn is_large(&self) -> bool;

    /// Starts to fetch the slot for `key`.
    fn prefetch_slot(&self, key: u64);

    /// Reads that slot in a large registry, and starts to fetch whatever `insert` will compare.
    /// Returns the id that the state probably has.
    fn guess(&self, key: u64) -> Id;

    /// Starts to fetch a state.
    fn prefetch_state(&self, id: usize);

    /// Frees all that only look-ups need. States can still be read by id.
    fn release_index(&mut self, budget: &Budget<'_>);

    /// If not, [`state`](Self::state) makes a state afresh.
    const STORES_STATES: bool = true;

    /// Whether states are told apart by their ranks, which the user may have got wrong.
    const TRUSTS_RANKS: bool;
}
