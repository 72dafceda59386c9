//! How successors get into a registry. All batching and prefetching of look-ups is here.
//!
//! While a registry is small, each successor is looked up as soon as it is made. Once it is large,
//! look-ups miss the cache, so successors wait in a batch while their slots are fetched, and the
//! misses overlap. They also wait whenever there is no room, so that making successors never fails
//! and a search that a limit stops has lost none of them.

use std::borrow::Cow;
use std::mem::{DropGuard, needs_drop};

use super::{Id, Lent, NO_ID, Registry};
use crate::budget::reason::Reason;
use crate::budget::{Budget, with_room};
use crate::space::StateSpace;
use crate::space::direction::Direction;

/// A large registry gathers about this many successors before it looks them up.
const BATCH: usize = 128;

/// Whether a state takes next to no time to clone.
const fn is_cheap<State>() -> bool {
    !needs_drop::<State>() && size_of::<State>() <= 64
}

/// What an algorithm keeps about each state.
pub trait Columns<S: StateSpace> {
    /// What it needs to know of the step that led to a successor.
    type Arrival;

    /// Makes room for `room` new states, and for the arrivals that are `waiting`.
    fn reserve(
        &mut self,
        room: usize,
        waiting: &[Waiting<S::State, Self::Arrival>],
    ) -> Result<(), Reason>;

    /// Starts to fetch what `arrive` will read for `id`, which may be no id at all.
    #[inline(always)]
    fn prefetch(&self, _id: usize) {}

    /// Hears that a step has led to the state `id`.
    fn arrive<'s>(
        &mut self,
        state: impl FnOnce() -> Cow<'s, S::State>,
        id: usize,
        is_new: bool,
        arrival: Self::Arrival,
    ) where
        S::State: 's;
}

/// A successor that has not been looked up yet.
///
/// The order of the fields is fixed. If the arrival's padding lay before the state, the two would be
/// copied as one, out of step with the stores that have just made the state, and that stalls.
#[repr(C)]
pub struct Waiting<State, Arrival> {
    pub state: State,
    pub key: u64,
    pub arrival: Arrival,
}

pub struct Batch<State, Arrival> {
    waiting: Vec<Waiting<State, Arrival>>,
    /// A ring of the ids that the next successors probably have, once the registry is large.
    guesses: Option<Box<[Id; BATCH]>>,
    /// How many more new states may go straight into the registry.
    room: usize,
    is_large: bool,
    /// Holds the place of a state that owns memory while that is expanded.
    stand_in: Option<State>,
}

impl<State, Arrival> Default for Batch<State, Arrival> {
    fn default() -> Self {
        Self { waiting: Vec::new(), guesses: None, room: 0, is_large: false, stand_in: None }
    }
}

impl<State: Clone + Eq, Arrival> Batch<State, Arrival> {
    pub fn clear(&mut self) {
        self.waiting.clear();
        (self.room, self.is_large) = (0, false);
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Whether it is time to [`flush`](Self::flush).
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        !self.is_empty() && (!self.is_large || self.waiting.len() >= BATCH)
    }

    /// Whether the caller would gain by prefetching what it is about to expand.
    #[inline(always)]
    pub fn is_large(&self) -> bool {
        self.is_large
    }

    /// Adds a state from outside the search, such as a start.
    #[inline]
    pub fn offer<S, R, C>(
        &mut self,
        space: &S,
        registry: &mut R,
        columns: &mut C,
        state: State,
        arrival: Arrival,
    ) where
        S: StateSpace<State = State>,
        R: Registry<S>,
        C: Columns<S, Arrival = Arrival>,
    {
        let key = R::key(space, &state);
        if self.room > 0 {
            insert_now(
                space,
                (registry, None),
                columns,
                &mut self.room,
                Waiting { state, key, arrival },
            );
        } else {
            registry.prefetch_slot(key);
            self.waiting.push(Waiting { key, state, arrival });
        }
    }

    /// Makes the successors of the state `id`. `describe` gives the arrival for each step, or
    /// `None` to drop it. Steps back to `parent` may be dropped too.
    #[inline(always)]
    pub fn expand<S, D, R, C>(
        &mut self,
        space: &S,
        registry: &mut R,
        columns: &mut C,
        (id, parent): (usize, Id),
        mut describe: impl FnMut(Option<S::Move>, State, S::Cost) -> Option<(State, Arrival)>,
    ) where
        S: StateSpace<State = State>,
        D: Direction<S>,
        R: Registry<S>,
        C: Columns<S, Arrival = Arrival>,
    {
        let Self { waiting, room, stand_in, .. } = self;
        // The registry cannot grow while one of its states is borrowed. So that is copied or, if it
        // owns memory, swapped out until the successors are made or a panic ends that.
        let (copy, mut guard);
        let (registry, state, lent) = if const { needs_drop::<State>() && R::STORES_STATES } {
            let state = stand_in.get_or_insert_with(|| registry.state(space, id).into_owned());
            registry.swap_state(id, state);
            guard = DropGuard::new((registry, state), |(from, state)| from.swap_state(id, state));
            let (registry, state) = &mut *guard;
            (&mut **registry, &**state, Some((id, &**state)))
        } else {
            copy = registry.state(space, id).into_owned();
            (registry, &copy, None)
        };
        D::steps(
            space,
            state,
            #[inline(always)]
            |action, next, cost| {
                let Some((next, arrival)) = describe(action, next, cost) else { return };
                if *room > 0 {
                    let successor = Waiting { key: R::key(space, &next), state: next, arrival };
                    insert_now(space, (registry, lent), columns, room, successor);
                } else if parent == NO_ID || *registry.state(space, parent as usize) != next {
                    // Hashing memory that was only just written would stall, so that is put off.
                    let key =
                        if const { needs_drop::<State>() } { 0 } else { R::key(space, &next) };
                    registry.prefetch_slot(key);
                    with_room(waiting).push(Waiting { key, state: next, arrival });
                }
            },
        );
        if const { needs_drop::<State>() } {
            for waiting in waiting.iter_mut().rev().take_while(|waiting| waiting.key == 0) {
                waiting.key = R::key(space, &waiting.state);
                registry.prefetch_slot(waiting.key);
            }
        }
    }

    /// Looks up the successors that another thread has made. The batch must be empty.
    pub fn receive<S, R, C>(
        &mut self,
        inbox: &mut Vec<Waiting<State, Arrival>>,
        space: &S,
        registry: &mut R,
        columns: &mut C,
        budget: &Budget<'_>,
    ) -> Result<(), Reason>
    where
        S: StateSpace<State = State>,
        R: Registry<S>,
        C: Columns<S, Arrival = Arrival>,
    {
        std::mem::swap(&mut self.waiting, inbox);
        let result = self.flush(space, registry, columns, budget);
        std::mem::swap(&mut self.waiting, inbox);
        result
    }

    /// Looks up all that waits. If a limit forbids that, nothing is lost.
    #[inline(never)]
    pub fn flush<S, R, C>(
        &mut self,
        space: &S,
        registry: &mut R,
        columns: &mut C,
        budget: &Budget<'_>,
    ) -> Result<(), Reason>
    where
        S: StateSpace<State = State>,
        R: Registry<S>,
        C: Columns<S, Arrival = Arrival>,
    {
        if self.waiting.len() >= self.room {
            self.room = 0;
            let room = registry.reserve(self.waiting.len() + 1, space, budget)?;
            columns.reserve(room, &self.waiting)?;
            self.is_large = registry.is_large();
            self.room = room;
        }
        // Under a memory limit, states that own memory are measured after every batch.
        let must_measure = needs_drop::<State>() && budget.limits.memory.is_some();
        self.room = if self.is_large || must_measure { 0 } else { self.room - self.waiting.len() };
        let guess = |waiting: &Waiting<State, Arrival>, registry: &R, columns: &C| {
            let id = registry.guess(waiting.key);
            columns.prefetch(if id == NO_ID { 0 } else { id as usize });
            id
        };
        let new_ring = || Box::new([NO_ID; BATCH]);
        let mut guesses = self.is_large.then(|| &mut **self.guesses.get_or_insert_with(new_ring));
        if let Some(guesses) = &mut guesses {
            for (id, waiting) in guesses.iter_mut().zip(&self.waiting) {
                *id = guess(waiting, registry, columns);
            }
        }
        let (mut rest, mut nth) = (self.waiting.drain(..), 0);
        while let Some(Waiting { key, state, arrival }) = rest.next() {
            let mut likely_id = NO_ID;
            if let Some(guesses) = &mut guesses {
                likely_id = guesses[nth % BATCH];
                // Where more than a batch waits, states are fetched one batch ahead, and slots two.
                if let Some(later) = rest.as_slice().get(BATCH - 1) {
                    guesses[nth % BATCH] = guess(later, registry, columns);
                    if let Some(last) = rest.as_slice().get(2 * BATCH) {
                        registry.prefetch_slot(last.key);
                    }
                }
                nth += 1;
            }
            let (id, is_new) = registry.insert(key, state, likely_id);
            columns.arrive(|| registry.state(space, id), id, is_new, arrival);
        }
        Ok(())
    }
}

/// Looks a successor up in a small registry, which has `room` for it.
#[inline(always)]
fn insert_now<S: StateSpace, C: Columns<S>>(
    space: &S,
    (registry, lent): (&mut impl Registry<S>, Lent<'_, S::State>),
    columns: &mut C,
    room: &mut usize,
    Waiting { state, key, arrival }: Waiting<S::State, C::Arrival>,
) {
    // Reading a state back just after it was stored would stall, so a cheap one is kept at hand.
    let copy = if const { is_cheap::<S::State>() } { Some(state.clone()) } else { None };
    let (id, is_new) = registry.insert_small(key, state, lent);
    if is_new {
        *room -= 1;
    }
    let state = || match (copy, lent) {
        (Some(copy), _) => Cow::Owned(copy),
        (_, Some((lent_id, lent))) if lent_id == id => Cow::Borrowed(lent),
        _ => registry.state(space, id),
    };
    columns.arrive(state, id, is_new, arrival);
}
