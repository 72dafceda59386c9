//! A*, and Dijkstra's algorithm as A* with no heuristic.

use std::fmt;

use super::query::{Query, Resumable};
use crate::answer::outcome::Outcome;
use crate::answer::path::Path;
use crate::answer::run::{Answer, Run};
use crate::budget::reason::Reason;
use crate::flood::Terms;
use crate::search::watch::Watch;
use crate::search::{PathSearch, Search};
use crate::space::StateSpace;
use crate::space::direction::{Forward, roots};
use crate::store::{Hashed, Store};
use crate::tree::best_first::{ByCost, ByTotal, Order};
use crate::tree::parents::Fetch;

impl<'a, S: StateSpace, K: Store<S>, W: Watch<S::State>> Search<'a, S, K, W> {
    /// Finds a cheapest path to a goal, guided by `estimate` of the cost that remains.
    ///
    /// The path is optimal if `estimate` never overestimates. It need not be consistent. Whatever
    /// it gives, the state with the lowest cost plus estimate is expanded next. The greatest cost,
    /// or infinity, says that no goal lies ahead, and such a state is not expanded.
    ///
    /// ```
    /// let steps = |&(x, y): &(i32, i32)| [((x + 1, y), 2), ((x, y + 1), 2), ((x + 1, y + 1), 3)];
    /// let path = search_core::from_weighted_fn((0, 0), steps)
    ///     .astar(|&cell| cell == (5, 3), |&(x, y)| 2 * (5 - x).max(3 - y).max(0))
    ///     .unwrap();
    /// assert_eq!(path.cost, 13);
    /// ```
    ///
    /// # Complexity
    /// With a consistent estimate, each state is expanded at most once, and time and memory are
    /// nearly linear in the states generated. An inconsistent one may expand a state again.
    pub fn astar(
        &mut self,
        is_goal: impl FnMut(&S::State) -> bool,
        estimate: impl FnMut(&S::State) -> S::Cost,
    ) -> Outcome<S> {
        self.cheapest(is_goal, ByTotal(estimate))
    }

    /// Finds a cheapest path to a goal with no heuristic.
    pub fn dijkstra(&mut self, is_goal: impl FnMut(&S::State) -> bool) -> Outcome<S> {
        self.cheapest(is_goal, ByCost)
    }

    #[inline]
    fn cheapest(
        &mut self,
        mut is_goal: impl FnMut(&S::State) -> bool,
        mut order: impl Order<S, Priority = S::Cost>,
    ) -> Outcome<S> {
        self.run_reusing(
            |scratch| &mut scratch.best_first,
            |search, _, run| {
                begin::<S, K>(search, &mut order, run)?;
                match astar::<S, K>(search, &mut is_goal, &mut order, run) {
                    Ok(Some(goal)) => search.tree.take_path(goal, Option::take, run).map(Some),
                    Ok(None) => Ok(None),
                    Err(reason) => {
                        // The search is over, so what it frees can hold the path.
                        search.release_search(run.budget());
                        Err(note_nearest::<S, K>(search, Option::take, reason, run))
                    }
                }
            },
        )
    }

    /// [`astar`](Self::astar) as a query that runs in slices. After it has found a goal, it goes on
    /// to the next cheapest, for which the estimate must not overestimate either.
    ///
    /// ```
    /// use search_core::{Limits, Outcome, from_fn};
    ///
    /// let line = from_fn(0i32, |&n| [n - 1, n + 1]);
    /// let mut query = line.into_astar(|&n| n == 200 || n == -300, |_| 0);
    /// let mut frames = 0;
    /// let path = loop {
    ///     frames += 1;
    ///     if let Outcome::Found(path, _) = query.resume(Limits::new().max_expansions(100)) {
    ///         break path;
    ///     }
    /// };
    /// assert_eq!((path.cost, frames), (200, 4));
    /// assert_eq!(query.resume(Limits::new()).unwrap().cost, 300);
    /// ```
    pub fn into_astar<G, H>(self, is_goal: G, estimate: H) -> Query<'a, S, AStar<S, G, H, K>, W>
    where
        S::Move: Clone,
        G: FnMut(&S::State) -> bool,
        H: FnMut(&S::State) -> S::Cost,
    {
        let (search, order) = (Default::default(), ByTotal(estimate));
        Query::new(
            self.into_setting(),
            AStar { search, is_goal, order, has_begun: false, is_at_goal: false },
        )
    }
}

#[inline]
fn begin<S: StateSpace, K: Store<S>>(
    search: &mut PathSearch<S, K>,
    order: &mut impl Order<S, Priority = S::Cost>,
    run: &mut Run<'_, S>,
) -> Result<(), Reason> {
    search.tree.labels.keeps_moves = !S::HAS_CLASSES;
    search.reset(roots(run.space, run.starts), order, run)
}

/// Expands the best open state until that is a goal, and returns the goal's id.
fn astar<S: StateSpace, K: Store<S>>(
    search: &mut PathSearch<S, K>,
    is_goal: &mut impl FnMut(&S::State) -> bool,
    order: &mut impl Order<S, Priority = S::Cost>,
    run: &mut Run<'_, S>,
) -> Answer<usize> {
    while let Some(node) = search.best(order, run)? {
        run.raise_bound(node.f)?;
        if is_goal(&search.tree.state(run.space, node.id)) {
            search.tree.spot_check::<Forward>(true, run)?;
            return Ok(Some(node.id));
        }
        search.expand::<Forward>(node, order, run)?;
    }
    search.tree.confirm_complete::<Forward>(run).map(|()| None)
}

/// Adds the path to the state with the lowest estimate to a stop, if the limits leave room for it.
#[cold]
fn note_nearest<S: StateSpace, K: Store<S>>(
    search: &mut PathSearch<S, K>,
    fetch: Fetch<S::Move>,
    reason: Reason,
    run: &mut Run<'_, S>,
) -> Reason {
    run.nearest = search.nearest().and_then(|id| search.tree.take_path(id, fetch, run).ok());
    reason
}

/// The algorithm of the [`Query`] that [`Search::into_astar`] makes. `G` tests goals, and `H`
/// estimates.
pub struct AStar<S: StateSpace, G, H, K: Store<S> = Hashed> {
    search: PathSearch<S, K>,
    is_goal: G,
    order: ByTotal<H>,
    has_begun: bool,
    /// Whether the best open state is a goal that has been reported.
    is_at_goal: bool,
}

impl<S, G, H, K> Resumable<S> for AStar<S, G, H, K>
where
    S: StateSpace<Move: Clone>,
    G: FnMut(&S::State) -> bool,
    H: FnMut(&S::State) -> S::Cost,
    K: Store<S>,
{
    fn resume(&mut self, _: &Terms<S>, run: &mut Run<'_, S>) -> Answer<Path<S>> {
        let Self { search, is_goal, order, has_begun, is_at_goal } = self;
        if !*has_begun {
            begin::<S, K>(search, order, run)?;
            *has_begun = true;
        }
        if *is_at_goal && let Some(goal) = search.best(order, run)? {
            run.raise_bound(goal.f)?;
            search.expand::<Forward>(goal, order, run)?;
            *is_at_goal = false;
        }
        let clone: Fetch<S::Move> = |action| action.clone();
        let goal = astar::<S, K>(search, is_goal, order, run)
            .map_err(|reason| note_nearest::<S, K>(search, clone, reason, run))?;
        run.budget().check_cancel()?;
        let path = goal.map(|goal| search.tree.take_path(goal, clone, run)).transpose()?;
        *is_at_goal = path.is_some();
        Ok(path)
    }
}

impl<S: StateSpace, G, H, K: Store<S>> fmt::Debug for AStar<S, G, H, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AStar").finish_non_exhaustive()
    }
}
