//! Iterators over all that can be reached, nearest first.

use std::fmt;
use std::iter::FusedIterator;

use crate::answer::outcome::Stopped;
use crate::answer::path::Path;
use crate::budget::stats::Stats;
use crate::flood::queue::QueueFlood;
use crate::flood::{AdmitAll, Advance, Flood, Goal, Keep};
use crate::search::iteration::Iteration;
use crate::search::watch::Watch;
use crate::search::{PathSearch, Search};
use crate::space::StateSpace;
use crate::space::direction::{Forward, roots};
use crate::store::{Hashed, Store};
use crate::tree::Labels;
use crate::tree::best_first::ByCost;

impl<'a, S: StateSpace, K: Store<S>, W: Watch<S::State>> Search<'a, S, K, W> {
    /// Yields each state that can be reached with its number of moves, nearest first. It expands a
    /// state only when it needs to, so the space may be endless. It always hashes its states.
    ///
    /// The limits apply to the whole iteration. A stop is an `Err` item, and the last.
    ///
    /// ```
    /// let mut reach = search_core::from_fn(1u64, |&n| [2 * n, 3 * n]).bfs_reach();
    /// let first: Vec<_> = reach.by_ref().take(4).collect::<Result<_, _>>()?;
    /// assert_eq!(first, [(1, 0), (2, 1), (3, 1), (4, 2)]);
    /// assert_eq!(reach.path(&4).unwrap().states, [1, 2, 4]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn bfs_reach(mut self) -> BfsReach<'a, S, W> {
        self.setting.terms.team = None;
        BfsReach {
            iteration: Iteration::new(self.into_setting()),
            flood: QueueFlood::default(),
            yielded: 0,
        }
    }

    /// Like [`bfs_reach`](Self::bfs_reach), but yields each state with its cost, cheapest first.
    ///
    /// ```
    /// let roads = search_core::from_weighted_fn(0u32, |&n| [(n + 1, 3), (n + 2, 5)]);
    /// let near = roads.dijkstra_reach().take_while(|item| !matches!(item, Ok((_, 9..))));
    /// assert_eq!(near.collect::<Result<Vec<_>, _>>()?, [(0, 0), (1, 3), (2, 5), (3, 8)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn dijkstra_reach(self) -> DijkstraReach<'a, S, K, W> {
        DijkstraReach {
            iteration: Iteration::new(self.into_setting()),
            search: Default::default(),
            last_cost: None,
        }
    }
}

/// The iterator that [`Search::bfs_reach`] makes.
#[must_use]
pub struct BfsReach<'a, S: StateSpace, W = ()> {
    iteration: Iteration<'a, S, W>,
    flood: QueueFlood<S::State, S::Cost>,
    yielded: usize,
}

impl<S: StateSpace, W: Watch<S::State>> Iterator for BfsReach<'_, S, W> {
    type Item = Result<(S::State, u64), Box<Stopped<S>>>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let Self { iteration, flood, yielded } = self;
        // The flood's states lie in the order in which they are yielded.
        if flood.shards.first().is_none_or(|shard| *yielded == shard.states().len()) {
            let discovery = iteration.next(|terms, run| {
                if flood.shards.is_empty() {
                    return flood
                        .reset(run.starts, Keep::Paths, terms, run)
                        .map(|()| run.starts.first().map(drop));
                }
                flood.shards[0].tested = *yielded;
                loop {
                    run.deepen(Flood::<S>::depth(flood) + 1, Flood::<S>::layer_len(flood))?;
                    match flood.advance::<Forward>(
                        &mut Goal::Matches(|_: &_| true),
                        &AdmitAll,
                        terms,
                        run,
                    )? {
                        Advance::Deeper => {}
                        Advance::Hit(_) => return Ok(Some(())),
                        Advance::Exhausted => return Ok(None),
                    }
                }
            });
            if let Err(stop) = discovery? {
                return Some(Err(stop));
            }
        }
        let shard = flood.shards.first().filter(|_| !iteration.has_ended)?;
        let depth = Flood::<S>::depth(flood) + u64::from(*yielded >= shard.layer.end);
        *yielded += 1;
        Some(Ok((shard.states()[*yielded - 1].clone(), depth)))
    }
}

impl<S: StateSpace, W: Watch<S::State>> BfsReach<'_, S, W> {
    /// A path of the fewest moves to `state`, if that has been yielded.
    ///
    /// # Panics
    /// If the moves on the way have changed since, or their costs are invalid or overflow.
    pub fn path(&self, state: &S::State) -> Option<Path<S>> {
        let stored = self.iteration.setting.space.representative(state.clone());
        (self.yielded > 0)
            .then(|| self.flood.find::<S>(&stored))?
            .filter(|&(_, id)| id < self.yielded)?;
        Some(self.iteration.path(|run| self.flood.path_to(stored, run)))
    }

    /// The work done so far.
    pub fn stats(&self) -> Stats {
        self.iteration.account.stats()
    }
}

/// The iterator that [`Search::dijkstra_reach`] makes.
#[must_use]
pub struct DijkstraReach<'a, S: StateSpace, K: Store<S> = Hashed, W = ()> {
    iteration: Iteration<'a, S, W>,
    search: PathSearch<S, K>,
    last_cost: Option<S::Cost>,
}

impl<S: StateSpace, K: Store<S>, W: Watch<S::State>> Iterator for DijkstraReach<'_, S, K, W> {
    type Item = Result<(S::State, S::Cost), Box<Stopped<S>>>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let Self { iteration, search, last_cost } = self;
        iteration.next(|_, run| {
            match search.taken() {
                Some(last) => {
                    run.min_cost = last.g;
                    search.expand::<Forward>(last, &mut ByCost, run)?;
                }
                None => search.reset(roots(run.space, run.starts), &mut ByCost, run)?,
            }
            let Some(node) = search.best(&mut ByCost, run)? else {
                return search.tree.confirm_complete::<Forward>(run).map(|()| None);
            };
            run.raise_bound(node.g)?;
            *last_cost = Some(node.g);
            Ok(Some((search.tree.state(run.space, node.id).into_owned(), node.g)))
        })
    }
}

impl<S: StateSpace, K: Store<S>, W: Watch<S::State>> DijkstraReach<'_, S, K, W> {
    /// A cheapest path to `state`, if that costs no more than the last state yielded.
    ///
    /// # Panics
    /// If the moves on the way have changed since.
    pub fn path(&self, state: &S::State) -> Option<Path<S>> {
        let (space, tree, settled) =
            (&*self.iteration.setting.space, &self.search.tree, self.last_cost?);
        let id = tree
            .find(space, &space.representative(state.clone()))
            .filter(|&id| tree.labels.cost(id) <= settled)?;
        Some(self.iteration.path(|run| tree.path_from_root(id, run)))
    }

    /// The work done so far.
    pub fn stats(&self) -> Stats {
        self.iteration.account.stats()
    }
}

impl<S: StateSpace, W: Watch<S::State>> FusedIterator for BfsReach<'_, S, W> {}
impl<S: StateSpace, K: Store<S>, W: Watch<S::State>> FusedIterator for DijkstraReach<'_, S, K, W> {}

impl<S: StateSpace, W> fmt::Debug for BfsReach<'_, S, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BfsReach").field("yielded", &self.yielded).finish_non_exhaustive()
    }
}

impl<S: StateSpace, K: Store<S>, W> fmt::Debug for DijkstraReach<'_, S, K, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DijkstraReach").finish_non_exhaustive()
    }
}
