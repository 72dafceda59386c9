//! Where visited states live. The speed is here, so that the algorithms can stay plain.

pub(crate) mod block;
pub(crate) mod branch;
pub(crate) mod dense;
pub(crate) mod hashed;
mod lineage;
pub(crate) mod open;
pub(crate) mod packed;
mod queue;
pub(crate) mod region;
mod sweep;

use crate::direction::Direction;
use crate::meter::Meter;
use crate::{Layered, Ranked, Reason, StateSpace};

/// A way to remember states: [`Hashed`], [`Dense`] or [`Swept`]. It may change a search's time,
/// its memory and which optimal path it finds, but never the optimum.
pub trait Store<S: StateSpace>: Parts<S> {}

impl<S: StateSpace, K: Parts<S>> Store<S> for K {}

/// The default store, for any space. Memory follows the states reached.
pub enum Hashed {}

/// Arrays indexed by rank. All of them count toward a memory limit, but large ones are paged in
/// only where touched.
pub enum Dense {}

/// Like [`Dense`], but the breadth-first algorithms move wide layers as bitsets, and keep two to
/// four bits a state.
pub enum Swept {}

/// The data structures behind a store. Being unnameable, it seals [`Store`].
pub trait Parts<S: StateSpace> {
    type Flood: Flood<S>;
    type Index: Index<S>;
    type Numbering: Numbering<S>;
}

impl<S: StateSpace> Parts<S> for Hashed {
    type Flood = queue::QueueFlood<S, hashed::HashIndex<S>>;
    type Index = hashed::HashIndex<S>;
    type Numbering = hashed::HashNumbering<S>;
}

impl<S: Ranked> Parts<S> for Dense {
    type Flood = queue::QueueFlood<S, dense::RankQueue>;
    type Index = dense::RankIndex<S>;
    type Numbering = dense::RankNumbering;
}

impl<S: Layered> Parts<S> for Swept {
    type Flood = sweep::SweptFlood;
    type Index = dense::RankIndex<S>;
    type Numbering = dense::RankNumbering;
}

/// A state's position in an [`Index`], in order of discovery.
pub type Id = u32;

/// Successors are gathered about this many at a time, so that their cache misses overlap.
pub const BATCH: usize = 128;
/// A loop over stored states fetches their slots this far ahead.
const AHEAD: usize = 32;

/// Stores each state once and gives it an [`Id`].
pub trait Index<S: StateSpace>: Default {
    /// Empties the index, in time that follows what it held.
    fn reset(&mut self, space: &S, meter: &mut Meter<'_, S>) -> Result<(), Reason>;
    /// The hash or rank of `state`.
    fn key(space: &S, state: &S::State) -> u64;
    /// Starts to fetch the slot for `key`.
    fn prefetch(&self, key: u64);
    /// Reads that slot, and starts to fetch the state that it probably names. Returns that id,
    /// which is only a hint.
    fn prefetch_state(&self, key: u64) -> Id;
    /// Makes room for `extra` calls of `intern`.
    fn reserve(&mut self, extra: usize, space: &S, meter: &mut Meter<'_, S>) -> Result<(), Reason>;
    /// The id of `state`, and whether it is new.
    fn intern(&mut self, key: u64, state: S::State) -> (Id, bool);
    fn get(&self, key: u64, state: &S::State) -> Option<Id>;
    #[inline]
    fn find(&self, space: &S, state: &S::State) -> Option<Id> {
        self.get(Self::key(space, state), state)
    }
    fn states(&self) -> &[S::State];
    /// Whether look-ups miss the cache, so that batching them pays.
    fn is_large(&self) -> bool;
}

/// A breadth-first wave, which moves one layer at a time.
pub trait Flood<S: StateSpace>: Default {
    /// Starts afresh with `starts` as layer 0. Without `paths` it may forget older layers' order.
    fn reset(
        &mut self,
        space: &S,
        starts: &[S::State],
        paths: bool,
        meter: &mut Meter<'_, S>,
    ) -> Result<(), Reason>;

    /// Expands the newest layer. A flood that has hit or dried up must not advance again.
    fn advance<D: Direction<S>>(
        &mut self,
        space: &S,
        until: &mut Until<'_, S::State, impl FnMut(&S::State) -> bool, Self>,
        meter: &mut Meter<'_, S>,
    ) -> Result<Advance<S::State>, Reason>;

    /// The size of the newest layer that is not empty.
    fn layer_len(&self) -> u64;
    fn layer(&self, space: &S, meter: &mut Meter<'_, S>) -> Result<Vec<S::State>, Reason>;
    fn contains(&self, space: &S, state: &S::State) -> bool;

    /// The states from `state`, which is in the newest layer, back to a start.
    fn trail(
        &self,
        space: &S,
        state: S::State,
        meter: &mut Meter<'_, S>,
    ) -> Result<Vec<S::State>, Reason>;
}

/// What a flood is looking for. It is spelt out so that a sweep can test whole words.
pub enum Until<'a, State, F, Other> {
    Dry,
    Matches(F),
    Is(&'a State),
    Meets(&'a Other),
}

/// An [`Until`] that has no predicate.
pub type Plain<'a, State, Other> = Until<'a, State, fn(&State) -> bool, Other>;

impl<State: Eq, F: FnMut(&State) -> bool, Other> Until<'_, State, F, Other> {
    #[inline(always)]
    pub fn holds<S: StateSpace<State = State>>(&mut self, space: &S, state: &State) -> bool
    where
        Other: Flood<S>,
    {
        match self {
            Self::Dry => false,
            Self::Matches(is_goal) => is_goal(state),
            Self::Is(target) => *target == state,
            Self::Meets(other) => other.contains(space, state),
        }
    }
}

pub enum Advance<State> {
    /// There is a new layer, without what was sought.
    Deeper,
    Hit(State),
    /// There is nothing left to reach.
    Dry,
}

/// Gives each state a cell in a distance table.
pub trait Numbering<S: StateSpace>: Default {
    /// How many cells are needed so far.
    fn count(&self, space: &S) -> usize;
    fn number(
        &mut self,
        space: &S,
        state: S::State,
        meter: &mut Meter<'_, S>,
    ) -> Result<usize, Reason>;
    fn find(&self, space: &S, state: &S::State) -> Option<usize>;
    fn state(&self, space: &S, number: usize) -> S::State;
    /// Notes the best way into a state, if this numbering has room for that.
    fn link(&mut self, number: usize, parent: usize);
}

/// The states of an [`Index`], by id.
pub struct Arena<S: StateSpace> {
    states: Vec<S::State>,
    /// How many states have been charged for, and the bytes that they own.
    charged: (usize, usize),
}

impl<S: StateSpace> Default for Arena<S> {
    fn default() -> Self {
        Self { states: Vec::new(), charged: (0, 0) }
    }
}

impl<S: StateSpace> Arena<S> {
    #[inline]
    fn reserve(&mut self, extra: usize, space: &S, meter: &mut Meter<'_, S>) -> Result<(), Reason> {
        if self.states.len() + extra >= Id::MAX as usize {
            return Err(Reason::StoreFull);
        }
        let (count, bytes) = self.charged;
        let owned: usize = self.states[count..].iter().map(|state| space.heap_bytes(state)).sum();
        if owned > 0 {
            meter.charge(owned)?;
        }
        self.charged = (self.states.len(), bytes + owned);
        meter.reserve(&mut self.states, extra)
    }

    fn clear(&mut self, meter: &mut Meter<'_, S>) {
        meter.refund(self.charged.1);
        self.charged = (0, 0);
        self.states.clear();
    }
}

/// Whether a state keeps its contents behind a pointer, as a `String` does. Such states fill the
/// cache long before their table does, and hashing one that was just written stalls.
pub(crate) const fn owns_memory<S: StateSpace>() -> bool {
    std::mem::needs_drop::<S::State>()
}

/// Allocates `len` zeros within the memory budget.
fn zeroed<S: StateSpace, T: bytemuck::Pod>(
    len: u64,
    meter: &mut Meter<'_, S>,
) -> Result<crate::hardware::Zeroed<T>, Reason> {
    let len = usize::try_from(len).map_err(|_| Reason::Memory)?;
    meter.charge(len.saturating_mul(size_of::<T>()))?;
    crate::hardware::Zeroed::new(len).ok_or(Reason::Memory)
}

/// The word and the mask of bit number `bit` in a bitset.
#[inline(always)]
pub(crate) fn locate(bit: u64) -> (usize, u64) {
    ((bit / 64) as usize, 1 << (bit % 64))
}

/// `Vec::push`, but the item is made once there is room. Otherwise it is built on the stack, in
/// case growing unwinds, and copying it from there stalls on the stores that have just made it.
#[inline(always)]
pub(crate) fn append<T>(items: &mut Vec<T>, item: impl FnOnce() -> T) {
    while items.len() == items.capacity() {
        std::hint::cold_path();
        items.reserve(1);
    }
    items.push(item());
}
