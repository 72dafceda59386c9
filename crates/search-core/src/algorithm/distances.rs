//! Distance tables: the cost between the starts and every state.

use std::fmt;

use foldhash::HashSet;

use crate::answer::outcome::Stopped;
use crate::answer::path::Path;
use crate::answer::replay;
use crate::answer::run::Run;
use crate::budget::account::Account;
use crate::budget::reason::{Promise, Reason};
use crate::budget::stats::Stats;
use crate::flood::Terms;
use crate::search::Search;
use crate::search::setting::{Setting, Starts, unlimited};
use crate::search::watch::Watch;
use crate::space::adapter::Held;
use crate::space::cost::{Cost, is_valid};
use crate::space::direction::{Backward, Direction, Forward, roots};
use crate::space::{Ranked, Reversible, Side, StateSpace};
use crate::store::{Dense, Hashed, Store};
use crate::table::dense::cost_of;
use crate::table::{Summary, Table};

/// The cheapest cost between the search's starts and every state that they connect with.
///
/// With the dense store a table is one array. It takes four bits a rank while moves cost 1 and
/// distances stay below 15, a byte while they stay below 255, and so on.
///
/// ```
/// let table = search_core::from_fn(1, |&n| [n * 2 % 11, (n + 1) % 11]).distances().unwrap();
/// assert_eq!(table.distance(&9), Some(4));
/// assert_eq!(table.path(&9).unwrap().states, [1, 2, 4, 8, 9]);
/// assert_eq!(table.layers()[..3], [(0, 1), (1, 1), (2, 2)]);
/// ```
pub struct Distances<'a, S: StateSpace, K: Store<S> = Hashed> {
    pub(crate) origin: Origin<'a, S>,
    pub(crate) table: K::Table,
}

/// What a table was made from, and what making it found.
pub struct Origin<'a, S: StateSpace> {
    pub space: Held<'a, S>,
    pub starts: Starts<S::State>,
    pub side: Side,
    pub is_symmetric: bool,
    pub within: Option<S::Cost>,
    pub summary: Summary<S::Cost>,
    pub stats: Stats,
}

impl<'a, S: StateSpace> Origin<'a, S> {
    pub fn new<W>(
        setting: Setting<'a, S, W>,
        side: Side,
        within: Option<S::Cost>,
        summary: Summary<S::Cost>,
        stats: Stats,
    ) -> Self {
        let Setting { space, starts, terms, .. } = setting;
        Self { space, starts, side, is_symmetric: terms.is_symmetric, within, summary, stats }
    }

    /// Calls `read` with `state` in the form in which it is stored.
    #[inline(always)]
    pub fn with_stored<T>(&self, state: &S::State, read: impl FnOnce(&S::State) -> T) -> T {
        if const { S::HAS_CLASSES } {
            read(&self.space.representative(state.clone()))
        } else {
            read(state)
        }
    }

    #[inline(always)]
    fn is_within(&self, cost: S::Cost) -> bool {
        self.within.is_none_or(|most| cost <= most)
    }
}

/// A way to fill a table of type `T`.
pub type Fill<S, T> = fn(
    Option<<S as StateSpace>::Cost>,
    &Terms<S>,
    &mut Run<'_, S>,
) -> Result<(T, Summary<<S as StateSpace>::Cost>), Reason>;

impl<'a, S: StateSpace, K: Store<S>, W: Watch<S::State>> Search<'a, S, K, W> {
    /// Tabulates the cost from the starts to every reachable state. Moves may be free.
    ///
    /// # Complexity
    /// If every move costs 1, or 0 or 1 with the dense store, time is linear in the moves, and
    /// threads help. Otherwise this is Dijkstra's algorithm. The first few moves decide which is
    /// tried, and the table is begun again if a later move proves that wrong.
    pub fn distances(self) -> Result<Distances<'a, S, K>, Box<Stopped<S>>> {
        self.tabulate::<Forward>(None)
    }

    /// Like [`distances`](Self::distances), for the states that cost at most `cost`. The space may
    /// be endless. [`Distances::beyond`] says whether anything may have been left out.
    ///
    /// ```
    /// let near = search_core::from_fn(0i32, |&n| [n - 1, n + 1]).distances_within(2).unwrap();
    /// assert_eq!((near.iter().count(), near.distance(&3), near.beyond()), (5, None, Some(3)));
    /// ```
    pub fn distances_within(self, cost: S::Cost) -> Result<Distances<'a, S, K>, Box<Stopped<S>>> {
        self.tabulate::<Forward>(Some(cost))
    }

    /// Treats the starts as goals, and tabulates the cost to them from every state that has one.
    pub fn distances_backward(self) -> Result<Distances<'a, S, K>, Box<Stopped<S>>>
    where
        S: Reversible,
    {
        self.tabulate::<Backward>(None)
    }

    /// Like [`distances_backward`](Self::distances_backward), for the states that cost at most `cost`.
    pub fn distances_backward_within(
        self,
        cost: S::Cost,
    ) -> Result<Distances<'a, S, K>, Box<Stopped<S>>>
    where
        S: Reversible,
    {
        self.tabulate::<Backward>(Some(cost))
    }

    fn tabulate<D: Direction<S>>(
        self,
        within: Option<S::Cost>,
    ) -> Result<Distances<'a, S, K>, Box<Stopped<S>>> {
        let (origin, table) = tabulate(self.into_setting(), K::Table::fill::<D>, D::SIDE, within)?;
        Ok(Distances { origin, table })
    }
}

pub fn tabulate<'a, S: StateSpace, W: Watch<S::State>, T>(
    mut setting: Setting<'a, S, W>,
    fill: Fill<S, T>,
    side: Side,
    within: Option<S::Cost>,
) -> Result<(Origin<'a, S>, T), Box<Stopped<S>>> {
    let mut account = Account::begin(0);
    let (table, summary) = setting.query(&mut account, |terms, run| match within {
        Some(cost) if !is_valid(cost) => Err(Reason::bad_cost(cost)),
        _ => fill(within, terms, run),
    })?;
    Ok((Origin::new(setting, side, within, summary, account.stats()), table))
}

impl<S: StateSpace, K: Store<S>> Distances<'_, S, K> {
    /// The cost from a start to `state` or, in a backward table, from `state` to a goal. `None`
    /// if there is no such path, or if it lies [`beyond`](Self::beyond) the table.
    #[inline]
    pub fn distance(&self, state: &S::State) -> Option<S::Cost> {
        let origin = &self.origin;
        origin
            .with_stored(state, |state| self.table.cost(&origin.space, state))
            .filter(|&cost| origin.is_within(cost))
    }

    /// `None` if the table is known to be complete. Otherwise it was cut off, and any state that
    /// it lacks costs at least this much.
    pub fn beyond(&self) -> Option<S::Cost> {
        self.origin.summary.beyond
    }

    /// Each state of the table with its distance, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (S::State, S::Cost)> {
        self.table.entries(&self.origin.space, |cost| self.origin.is_within(cost))
    }

    /// Each distance that occurs, in rising order, with its number of states.
    pub fn layers(&self) -> &[(S::Cost, u64)] {
        &self.origin.summary.layers
    }

    /// The states at the greatest distance.
    pub fn farthest(&self) -> impl Iterator<Item = S::State> {
        let is_greatest = |cost| self.layers().last().is_some_and(|layer| layer.0 == cost);
        self.table.entries(&self.origin.space, is_greatest).map(|(state, _)| state)
    }

    /// The work that building the table took. A table that was loaded took none.
    pub fn stats(&self) -> &Stats {
        &self.origin.stats
    }

    fn build_path(
        &self,
        build: impl FnOnce(&mut Run<'_, S>) -> Result<Path<S>, Reason>,
    ) -> Path<S> {
        unlimited(&*self.origin.space, &self.origin.starts, build)
            .unwrap_or_else(|reason| panic!("a tabulated path cannot be played: {reason}"))
    }
}

impl<S: StateSpace> Distances<'_, S, Hashed> {
    /// A cheapest path from a start to `state` or, in a backward table, from `state` to a goal. In a
    /// table of classes, its far end may be any member of its class.
    ///
    /// # Panics
    /// If the space no longer offers a move that the table took.
    pub fn path(&self, state: &S::State) -> Option<Path<S>> {
        self.distance(state)?;
        Some(self.build_path(|run| self.table.path(state, self.origin.side, run)))
    }
}

impl<S: Ranked> Distances<'_, S, Dense> {
    /// [`distance`](Self::distance) for the state that has this rank. A [`Guide`](crate::Guide)
    /// calls it after [`prefetch`](Self::prefetch), so that it ranks each state once.
    ///
    /// # Panics
    /// If `rank` is far out of range.
    #[inline(always)]
    pub fn distance_of_rank(&self, rank: u64) -> Option<S::Cost> {
        cost_of(self.table.cells.get(rank as usize)).filter(|&cost| self.origin.is_within(cost))
    }

    /// Starts to fetch the entry for `rank`, so that several look-ups can miss the cache at once.
    #[inline(always)]
    pub fn prefetch(&self, rank: u64) {
        self.table.cells.prefetch(rank as usize);
    }

    /// A cheapest path from a start to `state` or, in a backward table, from `state` to a goal.
    /// A dense table keeps no parents, so this walks back along moves that keep the cost exact.
    ///
    /// # Panics
    /// If `predecessors` does not mirror `successors`.
    pub fn path(&self, state: &S::State) -> Option<Path<S>>
    where
        S: Reversible,
    {
        self.distance(state)?;
        Some(self.build_path(|run| match self.origin.side {
            Side::Forward => {
                let states = self.trail::<Backward>(state)?.into_iter().rev().collect();
                replay::from_start(states, Promise::Reversible, run)
            }
            Side::Backward => {
                let mut states = self.trail::<Forward>(state)?;
                states[0] = state.clone();
                replay::through(states, Promise::Reversible, run)
            }
        }))
    }

    /// The states from `state` to a start of the table, by steps in direction `D`.
    fn trail<D: Direction<S>>(&self, state: &S::State) -> Result<Vec<S::State>, Reason> {
        let space = &*self.origin.space;
        let starts: HashSet<u64> =
            roots(space, &self.origin.starts).map(|start| space.rank(&start)).collect();
        let mut trail = vec![space.representative(state.clone())];
        // Free moves can lead in circles or astray, so the walk must be able to back up.
        let mut visited: HashSet<u64> = [space.rank(&trail[0])].into_iter().collect();
        while let Some(state) = trail.last() {
            if starts.contains(&space.rank(state)) {
                return Ok(trail);
            }
            let (here, mut step) = (self.distance(state), None);
            D::steps(space, state, |_, other, cost| {
                let is_exact = self.distance(&other).and_then(|g| g.checked_sum(cost)) == here;
                if step.is_none() && is_exact && visited.insert(space.rank(&other)) {
                    step = Some(other);
                }
            });
            match step {
                Some(nearer) => trail.push(nearer),
                None => drop(trail.pop()),
            }
        }
        Err(Reason::BrokenPromise(Promise::Reversible))
    }
}

impl<S: StateSpace, K: Store<S>> fmt::Debug for Distances<'_, S, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let states: u64 = self.layers().iter().map(|layer| layer.1).sum();
        f.debug_struct("Distances").field("states", &states).finish_non_exhaustive()
    }
}
