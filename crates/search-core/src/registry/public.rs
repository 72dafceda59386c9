//! The hashed registry, as an algorithm outside this crate sees it.

use std::borrow::Cow;
use std::fmt;

use super::Registry as Ids;
use super::batch::{Batch, Columns, Waiting};
use super::hashed::{HashRegistry, hash};
use crate::budget::Budget;
use crate::budget::account::Account;
use crate::budget::limits::Limits;
use crate::budget::reason::Reason;
use crate::space::StateSpace;
use crate::space::direction::moves;

/// How many states are looked up together, so that fetching can run well ahead.
const INBOX: usize = 8192;

/// A fast set of states from which to build an algorithm of your own.
///
/// It numbers states from 0 in the order in which they were first added, and keeps a `Note` about
/// each. So it is also the queue of a breadth-first search:
///
/// ```
/// use search_core::{Limits, Registry, StateSpace};
///
/// /// The most moves that any state needs from `start`.
/// fn eccentricity<S: StateSpace>(space: &S, start: S::State) -> Result<u32, search_core::Reason> {
///     let mut seen = Registry::new(space, Limits::new());
///     let (mut found, mut id) = (vec![(start, 0)], 0);
///     loop {
///         seen.add(found.drain(..))?;
///         let Some(&depth) = seen.notes().get(id) else { return Ok(seen.notes()[id - 1]) };
///         seen.expand(id, |_, next, _| found.push((next, depth + 1)));
///         id += 1;
///     }
/// }
/// # struct Ring;
/// # impl StateSpace for Ring {
/// #     type State = u8;
/// #     type Move = ();
/// #     type Cost = u8;
/// #     fn successors(&self, n: &u8, mut emit: impl FnMut((), u8, u8)) { emit((), (n + 1) % 9, 1) }
/// # }
/// assert_eq!(eccentricity(&Ring, 0), Ok(8));
/// ```
pub struct Registry<'a, S: StateSpace, Note = ()> {
    space: &'a S,
    limits: Limits,
    account: Account,
    ids: HashRegistry<S::State>,
    batch: Batch<S::State, Note>,
    notes: Vec<Note>,
}

impl<'a, S: StateSpace, Note> Registry<'a, S, Note> {
    /// An empty registry, which grows within the memory and the time that `limits` allow.
    pub fn new(space: &'a S, limits: Limits) -> Self {
        let (ids, batch, notes) = Default::default();
        Self { space, limits, account: Account::begin(0), ids, batch, notes }
    }

    /// Adds the states that are new, each with its first note. Add many at a time, so that their
    /// look-ups overlap. After an error, some of them are missing.
    pub fn add(
        &mut self,
        states: impl IntoIterator<Item = (S::State, Note)>,
    ) -> Result<(), Reason> {
        let budget = Budget::new(&self.limits, &self.account);
        let Self { space, ids, batch, .. } = self;
        let mut notes = Notes(&mut self.notes, &budget);
        let waiting = |(state, arrival)| Waiting { key: hash(&state), state, arrival };
        let (mut states, mut inbox) = (states.into_iter().map(waiting).peekable(), Vec::new());
        let added = loop {
            inbox.extend(states.by_ref().take(INBOX));
            let added = batch.receive(&mut inbox, *space, ids, &mut notes, &budget);
            if added.is_err() || states.peek().is_none() {
                break added;
            }
        };
        self.account.held = budget.held();
        added
    }

    /// Calls `emit` with each move out of the state `id`, except those of infinite cost.
    ///
    /// # Panics
    /// If there is no such state.
    #[inline]
    pub fn expand(&self, id: usize, emit: impl FnMut(S::Move, S::State, S::Cost)) {
        moves(self.space, &self.states()[id], emit);
    }

    /// The number of `state`, if it is here.
    pub fn find(&self, state: &S::State) -> Option<usize> {
        Ids::<S>::get(&self.ids, hash(state), state)
    }

    /// The states, by their numbers.
    pub fn states(&self) -> &[S::State] {
        self.ids.states()
    }

    /// The notes, by the numbers of their states.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// Drops the first `count` states, so that the numbers of the rest fall by as much.
    ///
    /// # Panics
    /// If there are fewer.
    pub fn forget(&mut self, count: usize) -> Result<(), Reason> {
        self.notes.drain(..count);
        self.batch.clear();
        let budget = Budget::new(&self.limits, &self.account);
        let forgotten = self.ids.forget(count, true, &budget);
        self.account.held = budget.held();
        // Adding nothing rebuilds the table.
        forgotten.and_then(|()| self.add([]))
    }
}

impl<S: StateSpace, Note> fmt::Debug for Registry<'_, S, Note> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Registry").field("len", &self.notes.len()).finish_non_exhaustive()
    }
}

struct Notes<'a, Note>(&'a mut Vec<Note>, &'a Budget<'a>);

impl<S: StateSpace, Note> Columns<S> for Notes<'_, Note> {
    type Arrival = Note;

    fn reserve(&mut self, room: usize, _: &[Waiting<S::State, Note>]) -> Result<(), Reason> {
        self.1.reserve(self.0, room)
    }

    #[inline(always)]
    fn arrive<'s>(
        &mut self,
        _: impl FnOnce() -> Cow<'s, S::State>,
        _: usize,
        is_new: bool,
        note: Note,
    ) where
        S::State: 's,
    {
        if is_new {
            self.0.push(note);
        }
    }
}
