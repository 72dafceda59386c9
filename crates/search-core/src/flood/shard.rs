//! One thread's share of a hashed flood. With one thread it is the whole flood.
//!
//! A shard owns the states whose hashes fall to it. Its registry holds them in order of discovery,
//! so the registry is also its queue. Shards work in rounds: each expands some of its states and
//! posts their successors to the owners, who look them up in the next round.

use std::borrow::Cow;
use std::hash::Hash;
use std::ops::Range;

use super::Filter;
use crate::budget::reason::Reason;
use crate::budget::spares::Recycled;
use crate::budget::{Budget, with_room};
use crate::registry::batch::{Batch, Columns, Waiting};
use crate::registry::hashed::{HashRegistry, hash};
use crate::registry::{Id, NO_ID, Registry};
use crate::space::StateSpace;
use crate::space::cost::Cost;
use crate::space::direction::Direction;

/// A loop that looks states up in another shard fetches their slots this far ahead.
const AHEAD: usize = 32;

/// The step that led to a successor.
#[derive(Clone, Copy)]
pub struct Link<C> {
    /// The parent's id above its shard's number. Unless paths are kept, ids count from the start of
    /// the parent's layer.
    pub parent: Id,
    /// The move's number, if the space is a closure.
    pub number: u32,
    pub cost: C,
}

type Linked<State, C> = (State, Link<C>);
type Mail<State, C> = Vec<Waiting<State, Link<C>>>;

/// Adds up something for each state of the next layer.
pub trait Tally {
    /// Makes room for `room` new states.
    fn reserve(&mut self, room: usize, budget: &Budget<'_>) -> Result<(), Reason>;

    /// Starts to fetch what `add` will read for `position`, which may be no position at all.
    #[inline(always)]
    fn prefetch(&self, _position: usize) {}

    /// Hears of a step to the state at `position` in the shard's next layer, or in an earlier one.
    fn add(&mut self, position: Option<usize>, parent: Id);
}

impl Tally for () {
    #[inline(always)]
    fn reserve(&mut self, _: usize, _: &Budget<'_>) -> Result<(), Reason> {
        Ok(())
    }

    #[inline(always)]
    fn add(&mut self, _: Option<usize>, _: Id) {}
}

pub struct Shard<State, C> {
    pub registry: HashRegistry<State>,
    pub batch: Batch<State, Link<C>>,
    pub ancestry: Ancestry<C>,
    /// The ids of the newest whole layer, and the first id of the layer before it.
    pub layer: Range<usize>,
    pub previous: usize,
    /// The next state to expand, the next to test as a goal, and the next to count as discovered.
    pub cursor: usize,
    pub tested: usize,
    pub counted: usize,
    /// The positions in the layer of the states that are not to be expanded, with the next one last.
    pub skipped: Vec<Id>,
    /// A goal that was found in a round.
    pub hit: Option<usize>,
    /// Successors for each shard and from each shard. With one shard there are no boxes.
    pub outboxes: Vec<Mail<State, C>>,
    pub inboxes: Vec<Mail<State, C>>,
}

/// The columns of a shard.
pub struct Ancestry<C> {
    pub shard: Id,
    /// How many low bits of a parent name its shard.
    pub shard_bits: u32,
    pub keeps_paths: bool,
    pub parents: Recycled<Id>,
    /// For a closure, the number and the cost of the move into each state.
    pub steps: Recycled<(u32, C)>,
}

impl<State, C> Default for Shard<State, C> {
    #[inline]
    fn default() -> Self {
        let (registry, batch, outboxes, inboxes, parents, steps) = Default::default();
        let ancestry = Ancestry { shard: 0, shard_bits: 0, keeps_paths: false, parents, steps };
        let (layer, previous, cursor, tested, counted, skipped, hit) = Default::default();
        Self {
            skipped,
            registry,
            batch,
            ancestry,
            layer,
            previous,
            cursor,
            tested,
            counted,
            hit,
            outboxes,
            inboxes,
        }
    }
}

/// Which of `shards` owns a state. The table uses other bits of the hash.
#[inline(always)]
pub fn owner(key: u64, shards: usize) -> usize {
    ((key >> 32) as u16 as usize * shards) >> 16
}

/// The shard and the id that a link's parent names.
#[inline(always)]
pub fn unpack(parent: Id, shard_bits: u32) -> (usize, usize) {
    ((parent & !(Id::MAX << shard_bits)) as usize, (parent >> shard_bits) as usize)
}

struct Recorder<'a, C, T> {
    ancestry: &'a mut Ancestry<C>,
    tally: &'a mut T,
    next_layer: usize,
    budget: &'a Budget<'a>,
}

impl<S: StateSpace, T: Tally> Columns<S> for Recorder<'_, S::Cost, T> {
    type Arrival = Link<S::Cost>;

    #[inline]
    fn reserve(
        &mut self,
        room: usize,
        _: &[Waiting<S::State, Link<S::Cost>>],
    ) -> Result<(), Reason> {
        if self.ancestry.keeps_paths {
            self.budget.reserve(&mut self.ancestry.parents, room)?;
            if const { S::CLOSURE.is_some() } {
                self.budget.reserve(&mut self.ancestry.steps, room)?;
            }
        }
        self.tally.reserve(room, self.budget)
    }

    #[inline(always)]
    fn prefetch(&self, id: usize) {
        self.tally.prefetch(id.saturating_sub(self.next_layer));
    }

    #[inline(always)]
    fn arrive<'s>(
        &mut self,
        _: impl FnOnce() -> Cow<'s, S::State>,
        id: usize,
        is_new: bool,
        link: Link<S::Cost>,
    ) where
        S::State: 's,
    {
        if is_new && self.ancestry.keeps_paths {
            with_room(&mut self.ancestry.parents).push(link.parent);
            if const { S::CLOSURE.is_some() } {
                with_room(&mut self.ancestry.steps).push((link.number, link.cost));
            }
        }
        self.tally.add(id.checked_sub(self.next_layer), link.parent);
    }
}

impl<State: Clone + Eq + Hash, C: Cost> Shard<State, C> {
    #[inline(always)]
    pub fn states(&self) -> &[State] {
        self.registry.states()
    }

    /// Empties the shard, and makes it number `nth` of `shards`.
    #[inline]
    pub fn reset<S>(
        &mut self,
        (nth, shards): (usize, usize),
        keeps_paths: bool,
        space: &S,
        budget: &Budget<'_>,
    ) -> Result<(), Reason>
    where
        S: StateSpace<State = State, Cost = C>,
    {
        self.registry.reset(space, budget)?;
        self.batch.clear();
        let Ancestry { shard, shard_bits, parents, steps, .. } = &mut self.ancestry;
        (*shard, *shard_bits) = (nth as Id, shards.next_power_of_two().ilog2());
        parents.clear();
        steps.clear();
        self.ancestry.keeps_paths = keeps_paths;
        (self.layer, self.previous, self.cursor, self.tested, self.counted, self.hit) =
            Default::default();
        if const { S::CLOSURE.is_none() } && shards > 1 {
            for boxes in [&mut self.outboxes, &mut self.inboxes] {
                boxes.resize_with(shards, Vec::new);
                boxes.iter_mut().for_each(Vec::clear);
            }
        }
        self.flush(space, &mut (), budget)
    }

    #[inline]
    pub fn add_root<S>(&mut self, root: State, space: &S, budget: &Budget<'_>)
    where
        S: StateSpace<State = State, Cost = C>,
    {
        let mut recorder =
            Recorder { ancestry: &mut self.ancestry, tally: &mut (), next_layer: 0, budget };
        let link = Link { parent: NO_ID, number: 0, cost: C::zero() };
        self.batch.offer(space, &mut self.registry, &mut recorder, root, link);
    }

    /// Makes the states found since the last call the newest layer.
    #[inline]
    pub fn begin_layer(&mut self) {
        (self.previous, self.cursor) = (self.layer.start, self.layer.end);
        self.layer = self.layer.end..self.states().len();
        self.tested = self.layer.end;
    }

    /// How many states have been stored since the last call.
    #[inline(always)]
    pub fn count_new(&mut self) -> u64 {
        let len = self.states().len();
        (len - std::mem::replace(&mut self.counted, len)) as u64
    }

    #[inline]
    pub fn flush<S>(
        &mut self,
        space: &S,
        tally: &mut impl Tally,
        budget: &Budget<'_>,
    ) -> Result<(), Reason>
    where
        S: StateSpace<State = State, Cost = C>,
    {
        let mut recorder =
            Recorder { ancestry: &mut self.ancestry, tally, next_layer: self.layer.end, budget };
        self.batch.flush(space, &mut self.registry, &mut recorder, budget)
    }

    /// Moves the cursor on if its state is not to be expanded, and says so.
    #[inline(always)]
    pub fn skip(&mut self) -> bool {
        let is_skipped = self.skipped.last() == Some(&((self.cursor - self.layer.start) as Id));
        if is_skipped {
            self.skipped.pop();
            self.cursor += 1;
        }
        is_skipped
    }

    /// Makes the link for each step from the state at the cursor.
    #[inline(always)]
    fn linker<'f, S, F: Filter<S>>(
        &self,
        filter: &'f F,
    ) -> impl Fn(Option<S::Move>, State, C) -> Option<Linked<State, C>> + use<'f, S, F, State, C>
    where
        S: StateSpace<State = State, Cost = C>,
    {
        let id =
            if self.ancestry.keeps_paths { self.cursor } else { self.cursor - self.layer.start };
        let parent = (id as Id) << self.ancestry.shard_bits | self.ancestry.shard;
        move |action, next, cost| {
            let number = match (S::CLOSURE, &action) {
                (Some(closure), Some(action)) => (closure.number)(action),
                _ => 0,
            };
            filter.admits(&next, cost).then_some((next, Link { parent, number, cost }))
        }
    }

    /// Expands the state at the cursor, in a shard that owns all states.
    #[inline(always)]
    pub fn expand<S, D: Direction<S>>(
        &mut self,
        space: &S,
        filter: &impl Filter<S>,
        tally: &mut impl Tally,
        budget: &Budget<'_>,
    ) where
        S: StateSpace<State = State, Cost = C>,
    {
        let linker = self.linker(filter);
        let parents = if self.batch.is_large() { &self.ancestry.parents[..] } else { &[] };
        let parent = parents.get(self.cursor).copied().unwrap_or(NO_ID);
        let mut recorder =
            Recorder { ancestry: &mut self.ancestry, tally, next_layer: self.layer.end, budget };
        self.batch.expand::<S, D, _, _>(
            space,
            &mut self.registry,
            &mut recorder,
            (self.cursor, parent),
            linker,
        );
        self.cursor += 1;
    }

    /// Looks up the successors that other shards have posted.
    pub fn receive<S>(
        &mut self,
        space: &S,
        tally: &mut impl Tally,
        budget: &Budget<'_>,
    ) -> Result<(), Reason>
    where
        S: StateSpace<State = State, Cost = C>,
    {
        self.flush(space, tally, budget)?;
        let mut recorder =
            Recorder { ancestry: &mut self.ancestry, tally, next_layer: self.layer.end, budget };
        for inbox in self.inboxes.iter_mut().filter(|inbox| !inbox.is_empty()) {
            self.batch.receive(inbox, space, &mut self.registry, &mut recorder, budget)?;
        }
        let fits = self.states().len() < (NO_ID >> self.ancestry.shard_bits) as usize;
        if fits { Ok(()) } else { Err(Reason::StoreFull) }
    }

    /// Expands states and posts their successors, until about `quota` of those wait.
    pub fn post<S, D: Direction<S>>(
        &mut self,
        space: &S,
        quota: usize,
        filter: &impl Filter<S>,
        ask_leave: &mut dyn FnMut(&State) -> Result<(), Reason>,
    ) -> Result<(), Reason>
    where
        S: StateSpace<State = State, Cost = C>,
    {
        let mut posted: usize = self.outboxes.iter().map(Vec::len).sum();
        while self.cursor < self.layer.end && posted < quota {
            if self.skip() {
                continue;
            }
            let (linker, state) = (self.linker(filter), &self.registry.states()[self.cursor]);
            ask_leave(state)?;
            let outboxes = &mut self.outboxes[..];
            D::steps(
                space,
                state,
                #[inline(always)]
                |action, next, cost| {
                    let Some((next, link)) = linker(action, next, cost) else { return };
                    let key = hash(&next);
                    with_room(&mut outboxes[owner(key, outboxes.len())]).push(Waiting {
                        key,
                        state: next,
                        arrival: link,
                    });
                    posted += 1;
                },
            );
            (self.cursor, posted) = (self.cursor + 1, posted + 1);
        }
        Ok(())
    }

    /// Whether anything is left to do in this layer.
    pub fn is_busy(&self) -> bool {
        let has_mail = self.outboxes.iter().chain(&self.inboxes).any(|mail| !mail.is_empty());
        self.cursor < self.layer.end || has_mail || !self.batch.is_empty()
    }

    /// The next untested state that `is_goal` accepts.
    #[inline(always)]
    pub fn test(&mut self, mut is_goal: impl FnMut(&State) -> bool) -> Option<usize> {
        while let Some(state) = self.registry.states().get(self.tested) {
            self.tested += 1;
            if is_goal(state) {
                return Some(self.tested - 1);
            }
        }
        None
    }

    /// The next untested state that `other` holds too.
    #[inline]
    pub fn meet<S>(&mut self, space: &S, other: &Self) -> Option<usize>
    where
        S: StateSpace<State = State, Cost = C>,
    {
        let (states, index) = (self.registry.states(), &other.registry);
        let mut ahead = states[self.tested..].iter().take_while(|_| other.batch.is_large());
        let prefetch = |state| Registry::<S>::prefetch_slot(index, hash(state));
        ahead.by_ref().take(AHEAD).for_each(prefetch);
        let hit = (self.tested..states.len()).find(|&id| {
            ahead.next().into_iter().for_each(prefetch);
            index.find(space, &states[id]).is_some()
        });
        self.tested = hit.map_or(states.len(), |id| id + 1);
        hit
    }

    /// Drops the states before id `first`. See [`HashRegistry::forget`].
    pub fn forget(
        &mut self,
        first: usize,
        keeps_index: bool,
        budget: &Budget<'_>,
    ) -> Result<(), Reason> {
        self.layer = self.layer.start - first..self.layer.end - first;
        (self.previous, self.cursor) = (0, self.layer.start);
        (self.tested, self.counted) = (self.layer.end, self.layer.end);
        self.batch.clear();
        self.registry.forget(first, keeps_index, budget)
    }
}
