//! Perimeter search (Dillenburg and Nelson; Manzini), from both ends.
//!
//! An estimate that ignores walls leaves A* on a vast plateau when a wall stands near its goal.
//! So each end grows a small exact region. Every path into a region crosses its frontier, the
//! *ring*, so the least of (estimate to a ring state + that state's exact cost) is a lower bound
//! that has seen the wall. Rounds try A* toward each ring with an allowance of work that keeps growing.

mod approach;
mod descent;
mod region;
mod verdict;

use self::approach::approach;
use self::descent::descend;
use self::region::Region;
use self::verdict::{HashedSearch, Verdict};
use crate::answer::outcome::Outcome;
use crate::answer::path::Path;
use crate::answer::run::{Answer, Run, steering};
use crate::budget::reason::Reason;
use crate::search::Search;
use crate::search::watch::Watch;
use crate::space::direction::{Backward, Forward};
use crate::space::{Guided, StateSpace};
use crate::store::Store;

/// The first round's allowance, in states generated and estimates made.
const FIRST_ALLOWANCE: u64 = 32;
/// How many dead ends the descent before the first round may meet.
const FIRST_PATIENCE: u64 = 32;

impl<S: StateSpace, K: Store<S>, W: Watch<S::State>> Search<'_, S, K, W> {
    /// Finds a cheapest path to `target` in a space too large to search blindly, even when walls
    /// near either end mislead the estimate. A walled-in end is proved unreachable. It always
    /// hashes its states, on one thread.
    ///
    /// # Complexity
    /// Linear in the path where a straight descent gets through. At worst, a constant factor
    /// more than the best of A* and Dijkstra's algorithm from either end. With walls at both ends,
    /// time follows the product of their numbers of gaps; [`Guided::ring_estimator`] can make each
    /// pair cheap.
    pub fn perimeter(&mut self, target: S::State) -> Outcome<S>
    where
        S: Guided,
    {
        self.run(|_, run| perimeter(&[target], run))
    }

    /// Tries only the quick first step of [`perimeter`](Self::perimeter): a path in which every move
    /// lowers the estimate by its whole cost, so that none can be cheaper. If it soon meets too many
    /// dead ends, or there are several starts, it stops with [`Reason::NoStraightPath`].
    pub fn straight_path(&mut self, target: S::State) -> Outcome<S>
    where
        S: Guided,
    {
        self.run(|_, run| straight_path(&target, run)?.ok_or(Reason::NoStraightPath).map(Some))
    }
}

fn straight_path<S: Guided>(target: &S::State, run: &mut Run<'_, S>) -> Answer<Path<S>> {
    let [start] = run.starts else { return Ok(None) };
    let bound = run.check_estimate(start, run.space.estimate(start, target))?;
    run.raise_bound(steering(num_traits::zero(), bound).unwrap_or(bound))?;
    descend(start, target, FIRST_PATIENCE, run)
}

fn perimeter<S: Guided>(targets: &[S::State; 1], run: &mut Run<'_, S>) -> Answer<Path<S>> {
    if let Some(path) = straight_path(&targets[0], run)? {
        return Ok(Some(path));
    }

    let starts = run.starts;
    let mut near_start = Region::around(starts, run)?;
    let mut near_target = Region::around(targets, run)?;
    let mut tree = HashedSearch::default();
    let mut allowance = FIRST_ALLOWANCE;
    loop {
        let mut verdict = near_target.grow::<Backward>(starts, allowance, run)?;
        if let Verdict::Undecided = verdict {
            verdict = near_start.grow::<Forward>(targets, allowance, run)?;
        }
        for (ahead, behind) in near_target.rings().into_iter().zip(near_start.rings()) {
            if let (Verdict::Undecided, Some(ring)) = (&verdict, ahead) {
                verdict =
                    approach::<S, Forward>(starts, &near_target, ring, &mut tree, allowance, run)?;
            }
            if let (Verdict::Undecided, Some(ring)) = (&verdict, behind) {
                verdict =
                    approach::<S, Backward>(targets, &near_start, ring, &mut tree, allowance, run)?;
            }
        }
        if let Verdict::Decided(answer) = verdict {
            return Ok(answer);
        }
        allowance *= 3;
    }
}
