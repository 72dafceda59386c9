//! Counting paths without listing them.

use std::sync::atomic::{AtomicBool, Ordering};

use super::depth_first;
use crate::answer::outcome::Outcome;
use crate::budget::limits::Limits;
use crate::budget::reason::Reason;
use crate::flood::counting::{Count, CountingFlood, add};
use crate::flood::{AdmitAll, Filter, Flood};
use crate::search::Search;
use crate::search::watch::Watch;
use crate::space::StateSpace;
use crate::space::direction::Forward;
use crate::store::Store;

impl<S: StateSpace, K: Store<S>, W: Watch<S::State>> Search<'_, S, K, W> {
    /// Counts all paths to the goals, of any length. A path ends at the first goal that it meets,
    /// and parallel moves make different paths. If there are none, the outcome is `Unreachable`. A
    /// cycle is a stop. It always hashes its states.
    ///
    /// ```
    /// let steps = |&(x, y): &(u32, u32)| [(x + 1, y), (x, y + 1)].into_iter().filter(|&(x, y)| x < 8 && y < 8);
    /// assert_eq!(search_core::from_fn((0, 0), steps).count_paths::<u64>(|&at| at == (7, 7)).unwrap(), 3432);
    /// ```
    ///
    /// # Complexity
    /// Time and memory are linear in the reachable states. After [`graded`](Self::graded) it keeps
    /// only two layers, and uses threads.
    pub fn count_paths<N: Count>(
        &mut self,
        mut is_goal: impl FnMut(&S::State) -> bool,
    ) -> Outcome<S, N> {
        self.run(|terms, run| {
            if !terms.is_graded {
                return depth_first::count_paths(is_goal, run);
            }
            let (mut layers, mut total) = (CountingFlood::<S, N>::new(terms, run)?, None);
            loop {
                total = add(total, layers.take_goals(&mut is_goal, run)?)?;
                if !layers.advance(&AdmitAll, terms, run)? {
                    return Ok(total);
                }
            }
        })
    }

    /// The fewest moves to a goal, and the number of paths that take so few. Costs do not steer it.
    /// It always hashes its states.
    ///
    /// If [`Limits::max_distance`] is set, states are dropped once `moves_left` shows that they
    /// cannot reach a goal within it. That estimate must never overestimate, nor fall by more than
    /// one a move. Pass `|_| 0` for none.
    ///
    /// ```
    /// let steps = |&(x, y): &(i32, i32)| [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
    /// let mut plane = search_core::from_fn((0, 0), steps).symmetric();
    /// assert_eq!(plane.count_shortest::<u64>(|&at| at == (8, 8), |_| 0).unwrap(), (16, 12_870));
    /// ```
    ///
    /// # Complexity
    /// Time is linear in the states no farther than the goal. After [`symmetric`](Self::symmetric)
    /// or [`graded`](Self::graded), memory is linear in the widest layer.
    pub fn count_shortest<N: Count>(
        &mut self,
        mut is_goal: impl FnMut(&S::State) -> bool,
        moves_left: impl Fn(&S::State) -> u64 + Sync,
    ) -> Outcome<S, (u64, N)> {
        self.run(|terms, run| {
            let (mut layers, has_dropped) =
                (CountingFlood::<S, N>::new(terms, run)?, AtomicBool::new(false));
            loop {
                let depth = Flood::<S>::depth(&layers.flood);
                if let Some(count) = layers.take_goals(&mut is_goal, run)? {
                    layers.flood.spot_check::<Forward>(true, run)?;
                    return Ok(Some((depth, count)));
                }
                let within = Within {
                    moves_left: &moves_left,
                    depth: depth + 1,
                    limits: run.budget().limits,
                    has_dropped: &has_dropped,
                };
                if !layers.advance(&within, terms, run)? {
                    return if has_dropped.into_inner() { Err(Reason::Distance) } else { Ok(None) };
                }
            }
        })
    }
}

/// Admits the states at `depth` that may reach a goal within the limit on distance.
struct Within<'a, H> {
    moves_left: &'a H,
    depth: u64,
    limits: &'a Limits,
    has_dropped: &'a AtomicBool,
}

impl<S: StateSpace, H: Fn(&S::State) -> u64 + Sync> Filter<S> for Within<'_, H> {
    #[inline(always)]
    fn admits(&self, next: &S::State, _: S::Cost) -> bool {
        let is_near = self.limits.distance.is_none()
            || self
                .limits
                .allow_distance(self.depth.saturating_add((self.moves_left)(next)))
                .is_ok();
        if !is_near && !self.has_dropped.load(Ordering::Relaxed) {
            self.has_dropped.store(true, Ordering::Relaxed);
        }
        is_near
    }
}
