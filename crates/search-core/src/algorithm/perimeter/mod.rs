//! Perimeter search (Dillenburg and Nelson; Manzini), from both ends.
//!
//! An estimate that ignores walls leaves A* on a vast plateau when a wall stands near its goal.
//! So each end grows a small exact region. Every path into a region crosses its frontier, the
//! *ring*, so the least of (estimate to a ring state + that state's exact cost) is a lower bound
//! that has seen the wall. Rounds try A* toward each ring on a budget that keeps growing.

mod approach;
mod region;

use self::approach::approach;
use self::region::Region;
use super::astar::BestFirst;
use super::descent::descend;
use crate::direction::{Backward, Forward};
use crate::meter::Meter;
use crate::search::Answer;
use crate::store::Id;
use crate::store::hashed::HashIndex;
use crate::{Guided, Outcome, Path, Reason, Search, Side, StateSpace, Store};

/// The first round's budget, in states generated and estimates made.
const FIRST_BUDGET: u64 = 32;
/// How many dead ends the descent before the first round may meet.
const FIRST_PATIENCE: u64 = 32;

type Tree<S> = BestFirst<S, HashIndex<S>>;

impl<S: StateSpace, K: Store<S>> Search<'_, S, K> {
    /// Finds a cheapest path to `target` in a space too large to search blindly, even when walls
    /// near either end mislead the estimate. A walled-in end is proved unreachable. It always
    /// hashes its states.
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
        let (space, starts, mut meter) = self.begin();
        let answer = perimeter(space, starts, &[target], &mut meter);
        meter.finish(answer)
    }
}

fn perimeter<S: Guided>(
    space: &S,
    starts: &[S::State],
    targets: &[S::State; 1],
    meter: &mut Meter<'_, S>,
) -> Answer<Path<S>> {
    if let [start] = starts {
        let bound = meter.check_estimate(start, space.estimate(start, &targets[0]))?;
        meter.raise_bound(bound)?;
        if let Some(path) = descend(space, start, &targets[0], FIRST_PATIENCE, meter)? {
            return Ok(Some(path));
        }
    }

    let mut near_start = Region::around(space, starts, meter)?;
    let mut near_target = Region::around(space, targets, meter)?;
    let mut tree = Tree::default();
    let mut budget = FIRST_BUDGET;
    loop {
        let mut verdict = near_target.grow::<Backward>(starts, budget, meter)?;
        if let Verdict::Undecided = verdict {
            verdict = near_start.grow::<Forward>(targets, budget, meter)?;
        }
        for (ahead, behind) in near_target.rings().into_iter().zip(near_start.rings()) {
            if let (Verdict::Undecided, Some(ring)) = (&verdict, ahead) {
                verdict =
                    approach::<S, Forward>(starts, &near_target, ring, &mut tree, budget, meter)?;
            }
            if let (Verdict::Undecided, Some(ring)) = (&verdict, behind) {
                verdict =
                    approach::<S, Backward>(targets, &near_start, ring, &mut tree, budget, meter)?;
            }
        }
        if let Verdict::Decided(answer) = verdict {
            return Ok(answer);
        }
        budget *= 3;
    }
}

enum Verdict<S: Guided> {
    Decided(Option<Path<S>>),
    Undecided,
}

/// The path between `id` and the root of a tree that grew on `side`, in the order of play.
fn branch<S: Guided>(
    space: &S,
    tree: &Tree<S>,
    id: Id,
    side: Side,
    meter: &mut Meter<'_, S>,
) -> Result<Path<S>, Reason> {
    match side {
        Side::Forward => tree.path_to(space, id, meter),
        Side::Backward => Path::replay(space, meter.collect(space, tree.ancestry(id))?, meter),
    }
}
