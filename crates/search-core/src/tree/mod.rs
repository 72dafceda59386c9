//! The cheapest known way to each state. A*, Dijkstra's algorithm, beams and weighted tables all
//! grow a [`Tree`], and differ in which state they expand next.

pub(crate) mod all_parents;
pub(crate) mod best_first;
pub(crate) mod parents;

use std::borrow::Cow;

use num_traits::Zero;

use crate::answer::run::Run;
use crate::answer::spot_check;
use crate::budget::Budget;
use crate::budget::reason::Reason;
use crate::registry::batch::{Batch, Columns, Waiting};
use crate::registry::{Id, NO_ID, Registry};
use crate::space::StateSpace;
use crate::space::cost::{Cost, is_valid};
use crate::space::direction::Direction;

/// A way to a state.
pub struct Arrival<Move, Cost> {
    /// The cost of the whole way.
    pub g: Cost,
    pub parent: Id,
    /// The last step. A start has none, and a step against a move does not know it.
    pub action: Option<Move>,
    pub cost: Cost,
}

pub type ArrivalIn<S> = Arrival<<S as StateSpace>::Move, <S as StateSpace>::Cost>;
pub type WaitingIn<S> = Waiting<<S as StateSpace>::State, ArrivalIn<S>>;

/// What an arrival did to a state's label.
#[derive(PartialEq)]
pub enum Change {
    None,
    First,
    Cheaper,
}

/// An id in the form in which the open list stores it.
pub trait StoredId: Copy {
    fn from_id(id: usize) -> Self;
    fn id(self) -> usize;
}

impl StoredId for Id {
    #[inline(always)]
    fn from_id(id: usize) -> Self {
        id as Id
    }

    #[inline(always)]
    fn id(self) -> usize {
        self as usize
    }
}

/// Where a tree keeps each state's cost, and whatever it needs to find paths.
pub trait Labels<S: StateSpace>: Default {
    type Registry: Registry<S>;
    type Id: StoredId;

    fn reset(&mut self, space: &S, budget: &Budget<'_>) -> Result<(), Reason>;

    /// Makes room for `room` new states, and for the arrivals that are `waiting`.
    fn reserve(
        &mut self,
        room: usize,
        waiting: &[WaitingIn<S>],
        budget: &Budget<'_>,
    ) -> Result<(), Reason>;

    /// Records `arrival` if it is the first way to `id` or, if `may_improve`, a cheaper one.
    fn relax(
        &mut self,
        id: usize,
        is_new: bool,
        arrival: ArrivalIn<S>,
        may_improve: bool,
        budget: &Budget<'_>,
    ) -> Change;

    fn cost(&self, id: usize) -> S::Cost;

    /// Whether any way to `id` is known.
    fn is_reached(&self, _id: usize) -> bool {
        true
    }

    /// A state to which no step from `id` matters, or `NO_ID`.
    #[inline(always)]
    fn parent(&self, _id: usize) -> Id {
        NO_ID
    }

    fn prefetch(&self, id: usize);
}

/// Hears of each state to which a first or a cheaper way has been found.
pub trait Listener<S: StateSpace> {
    /// Whether cheaper ways are wanted.
    const MAY_IMPROVE: bool = true;

    fn hear<'s>(&mut self, state: impl FnOnce() -> Cow<'s, S::State>, id: usize, g: S::Cost)
    where
        S::State: 's;
}

pub struct Tree<S: StateSpace, L: Labels<S>> {
    pub registry: L::Registry,
    pub labels: L,
    pub batch: Batch<S::State, ArrivalIn<S>>,
    /// The far ends of steps whose total cost overflowed.
    overflowed: Vec<S::State>,
}

impl<S: StateSpace, L: Labels<S>> Default for Tree<S, L> {
    fn default() -> Self {
        let (registry, labels, batch, overflowed) = Default::default();
        Self { registry, labels, batch, overflowed }
    }
}

/// Joins the labels and a listener into the columns that a batch fills.
struct Relaxation<'a, L, Q> {
    labels: &'a mut L,
    listener: &'a mut Q,
    budget: &'a Budget<'a>,
    discovered: &'a mut u64,
}

impl<S: StateSpace, L: Labels<S>, Q: Listener<S>> Columns<S> for Relaxation<'_, L, Q> {
    type Arrival = ArrivalIn<S>;

    #[inline]
    fn reserve(&mut self, room: usize, waiting: &[WaitingIn<S>]) -> Result<(), Reason> {
        self.labels.reserve(room, waiting, self.budget)
    }

    #[inline(always)]
    fn prefetch(&self, id: usize) {
        self.labels.prefetch(id);
    }

    #[inline(always)]
    fn arrive<'s>(
        &mut self,
        state: impl FnOnce() -> Cow<'s, S::State>,
        id: usize,
        is_new: bool,
        arrival: ArrivalIn<S>,
    ) where
        S::State: 's,
    {
        let g = arrival.g;
        let change = self.labels.relax(id, is_new, arrival, Q::MAY_IMPROVE, self.budget);
        if change != Change::None {
            *self.discovered += u64::from(change == Change::First);
            self.listener.hear(state, id, g);
        }
    }
}

impl<S: StateSpace, L: Labels<S>> Tree<S, L> {
    /// Starts afresh from `roots`, which are in the form in which they are stored.
    #[inline]
    pub fn plant(
        &mut self,
        roots: impl Iterator<Item = S::State>,
        listener: &mut impl Listener<S>,
        run: &mut Run<'_, S>,
    ) -> Result<(), Reason> {
        self.registry.reset(run.space, run.budget())?;
        self.labels.reset(run.space, run.budget())?;
        self.batch.clear();
        self.overflowed.clear();
        self.flush(listener, run)?;
        let (budget, discovered) = (run.ticker.budget, &mut run.ticker.counts.discovered);
        let mut columns = Relaxation { labels: &mut self.labels, listener, budget, discovered };
        for root in roots {
            let arrival =
                Arrival { g: Zero::zero(), parent: NO_ID, action: None, cost: Zero::zero() };
            self.batch.offer(run.space, &mut self.registry, &mut columns, root, arrival);
        }
        Ok(())
    }

    /// Asks leave to expand `id`, and tries each step from it. Some may be left in the batch.
    #[inline(always)]
    pub fn expand<D: Direction<S>>(
        &mut self,
        id: usize,
        g: S::Cost,
        listener: &mut impl Listener<S>,
        run: &mut Run<'_, S>,
    ) -> Result<(), Reason> {
        let Self { registry, labels, batch, overflowed } = self;
        run.expand_with(|space| registry.state(space, id), D::SIDE)?;
        let parent = if batch.is_large() { labels.parent(id) } else { NO_ID };
        let (budget, discovered) = (run.ticker.budget, &mut run.ticker.counts.discovered);
        let mut fault = None;
        batch.expand::<S, D, _, _>(
            run.space,
            registry,
            &mut Relaxation { labels, listener, budget, discovered },
            (id, parent),
            #[inline(always)]
            |action, next, cost| match g.checked_sum(cost) {
                Some(g) if is_valid(cost) => {
                    Some((next, Arrival { g, parent: id as Id, action, cost }))
                }
                _ => {
                    std::hint::cold_path();
                    fault = fault.or(set_aside(next, cost, overflowed, budget));
                    None
                }
            },
        );
        fault.map_or(Ok(()), |reason| Err(run.blame(&registry.state(run.space, id), reason)))
    }

    /// Looks up the successors that wait in the batch.
    #[inline]
    pub fn flush(
        &mut self,
        listener: &mut impl Listener<S>,
        run: &mut Run<'_, S>,
    ) -> Result<(), Reason> {
        let (budget, discovered) = (run.ticker.budget, &mut run.ticker.counts.discovered);
        let mut columns = Relaxation { labels: &mut self.labels, listener, budget, discovered };
        self.batch.flush(run.space, &mut self.registry, &mut columns, budget)
    }

    /// Once nothing is left to expand, makes sure that the tree holds all that can be reached.
    #[cold]
    pub fn confirm_complete<D: Direction<S>>(&self, run: &mut Run<'_, S>) -> Result<(), Reason> {
        if self.overflowed.iter().any(|state| self.find(run.space, state).is_none()) {
            return Err(Reason::CostOverflow);
        }
        self.spot_check::<D>(false, run)
    }

    /// Tests some of the ranks on which an answer rests.
    #[inline]
    pub fn spot_check<D: Direction<S>>(
        &self,
        has_path: bool,
        run: &mut Run<'_, S>,
    ) -> Result<(), Reason> {
        let (space, allowance) =
            (run.space, spot_check::allowance(run.ticker.counts.expanded, has_path));
        if const { !<L::Registry>::TRUSTS_RANKS } || allowance == 0 {
            return Ok(());
        }
        let is_mistaken =
            |state: &_| self.find(space, state).is_some_and(|id| *self.state(space, id) != *state);
        spot_check::ranked::<S, D>(&self.sample(space, allowance), is_mistaken, run)
    }

    /// Up to `count` of the states that have been reached.
    pub fn sample(&self, space: &S, count: usize) -> Vec<S::State> {
        const NEARBY: usize = 64;
        let len = self.registry.len();
        let reached_near =
            |first| (first..len.min(first + NEARBY)).find(|&id| self.labels.is_reached(id));
        let ids = spot_check::spread(0..len, count).filter_map(reached_near);
        ids.map(|id| self.state(space, id).into_owned()).collect()
    }

    #[inline(always)]
    pub fn state(&self, space: &S, id: usize) -> Cow<'_, S::State> {
        self.registry.state(space, id)
    }

    #[inline]
    pub fn find(&self, space: &S, state: &S::State) -> Option<usize> {
        self.registry.find(space, state).filter(|&id| self.labels.is_reached(id))
    }
}

/// Deals with a step that cannot be taken. One that overflows matters only if its end is never
/// reached in another way.
#[cold]
fn set_aside<State>(
    next: State,
    cost: impl Cost,
    overflowed: &mut Vec<State>,
    budget: &Budget<'_>,
) -> Option<Reason> {
    if !is_valid(cost) {
        return Some(Reason::bad_cost(cost));
    }
    budget.push(overflowed, next).err().map(|_| Reason::CostOverflow)
}
