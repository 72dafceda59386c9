//! Iterative-deepening A*.

mod bounds;
mod branch;
mod pass;
mod steer;
mod walkers;

use std::fmt;

use self::bounds::Bounds;
use self::steer::Closures;
use self::walkers::{Crew, Event, Solo, Walkers};
use crate::answer::outcome::{Outcome, Stopped};
use crate::answer::path::Path;
use crate::answer::run::{Answer, Run};
use crate::budget::reason::Reason;
use crate::flood::Terms;
use crate::pool::Pool;
use crate::search::Search;
use crate::search::iteration::Iteration;
use crate::search::watch::Watch;
use crate::space::StateSpace;
use crate::space::guide::Guide;
use crate::store::Store;

/// How many values of f are noted during a pass that may be given up.
const SAMPLES: u64 = 32;

impl<'a, S: StateSpace, K: Store<S>, W: Watch<S::State>> Search<'a, S, K, W> {
    /// Finds a cheapest path to a goal, as [`astar`](Self::astar) does, while remembering only
    /// the current branch. It uses no store, and one thread.
    ///
    /// It suits spaces with few ways to each state, such as sliding tiles. It proves a goal
    /// unreachable only by trying every path that repeats no state, so set a limit if there may be
    /// no solution.
    ///
    /// # Complexity
    /// Memory is linear in the depth. Time is linear in the number of paths within the optimal
    /// cost, times a logarithm at worst, however many distinct costs there are.
    pub fn idastar(
        &mut self,
        is_goal: impl FnMut(&S::State) -> bool,
        estimate: impl FnMut(&S::State) -> S::Cost,
    ) -> Outcome<S> {
        self.run(|_, run| idastar(&mut Solo::new(Closures { is_goal, estimate }), run))
    }

    /// [`idastar`](Self::idastar) with a [`Guide`], which can prune by the last moves, update its
    /// estimate from the parent's, and overlap its table look-ups. It uses the search's
    /// [`threads`](Self::threads).
    pub fn idastar_with<G>(&mut self, guide: &G) -> Outcome<S>
    where
        S: StateSpace<State: Send + Sync, Move: Send, Cost: Send + Sync> + Sync,
        G: Guide<S, Memo: Send> + Sync,
    {
        self.run(|terms, run| idastar(&mut Crew::new(guide, pool_of(terms)), run))
    }

    /// Yields every cheapest path that the guide allows, one at a time. Threads help only to find
    /// what those cost. A stop is an `Err` item, and the last. Ties are exact, so prefer integer costs.
    pub fn idastar_all<G>(self, guide: &'a G) -> Solutions<'a, S, G, W>
    where
        S: StateSpace<State: Send + Sync, Move: Send, Cost: Send + Sync> + Sync,
        G: Guide<S, Memo: Send> + Sync,
    {
        Solutions {
            iteration: Iteration::new(self.into_setting()),
            solo: Solo::new(guide),
            has_begun: false,
        }
    }
}

fn pool_of<S: StateSpace>(terms: &Terms<S>) -> Option<&Pool> {
    terms.team.as_ref().map(|team| &*team.pool)
}

/// Searches depth first within a rising bound on f.
fn idastar<S: StateSpace>(walkers: &mut impl Walkers<S>, run: &mut Run<'_, S>) -> Answer<Path<S>> {
    let (mut bounds, mut best, mut last_work) = (Bounds::new(), None::<Path<S>>, 0);
    loop {
        run.raise_bound(bounds.proved)?;
        let is_allowed = run.budget().limits.allow_distance(bounds.next()).is_ok();
        let bound = if is_allowed { bounds.next() } else { bounds.proved };
        let (patience, mut met) = (bounds.patience(bound), Vec::new());
        walkers.begin(bound, last_work, run)?;
        let began = run.ticker.counts.expanded;
        let cuts = loop {
            let quota = patience.map_or(u64::MAX, |patience| patience.div_ceil(SAMPLES));
            match walkers.walk(quota, best.as_ref().map(|path| path.cost), run)? {
                Event::Goal(path) if path.cost <= bounds.proved => return Ok(Some(path)),
                // Past the proved bound, only the rest of the pass can show that a goal is the best.
                Event::Goal(path) => best = Some(path),
                Event::Paused(_)
                    if patience.is_some_and(|most| run.ticker.counts.expanded - began >= most) =>
                {
                    break None;
                }
                Event::Paused(f) => met.extend(f),
                Event::Finished(cuts) => break Some(cuts),
            }
        };
        last_work = run.ticker.counts.expanded - began;
        let Some(cuts) = cuts else {
            bounds.gave_up(bound, met);
            continue;
        };
        match cuts.least {
            Some(least) if best.as_ref().is_none_or(|path| least < path.cost) => {
                bounds.finished(last_work, least, walkers.move_cost())
            }
            None if best.is_none() && cuts.has_overflowed => return Err(Reason::CostOverflow),
            _ => return Ok(best),
        }
    }
}

/// The iterator that [`Search::idastar_all`] makes.
#[must_use]
pub struct Solutions<'a, S: StateSpace, G: Guide<S>, W = ()> {
    iteration: Iteration<'a, S, W>,
    solo: Solo<S, &'a G>,
    has_begun: bool,
}

impl<S, G, W> Iterator for Solutions<'_, S, G, W>
where
    S: StateSpace<State: Send + Sync, Move: Send, Cost: Send + Sync> + Sync,
    G: Guide<S, Memo: Send> + Sync,
    W: Watch<S::State>,
{
    type Item = Result<Path<S>, Box<Stopped<S>>>;

    fn next(&mut self) -> Option<Self::Item> {
        let Self { iteration, solo, has_begun } = self;
        iteration.next(|terms, run| {
            if !std::mem::replace(has_begun, true) {
                let Some(first) = idastar(&mut Crew::new(solo.guide, pool_of(terms)), run)? else {
                    return Ok(None);
                };
                solo.begin(first.cost, 0, run)?;
            }
            match solo.walk(u64::MAX, None, run)? {
                Event::Goal(path) => Ok(Some(path)),
                _ => Ok(None),
            }
        })
    }
}

impl<S: StateSpace, G: Guide<S>, W> fmt::Debug for Solutions<'_, S, G, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solutions").finish_non_exhaustive()
    }
}
