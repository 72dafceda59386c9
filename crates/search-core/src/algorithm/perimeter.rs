//! Perimeter search (Dillenburg and Nelson; Manzini), from both ends.
//!
//! An estimate that ignores walls leaves A* on a vast plateau when a wall stands near its goal.
//! So each end grows a small exact region. Every path into a region crosses its frontier, the
//! *ring*, so the least of (estimate to a ring state + that state's exact cost) is a lower bound
//! that has seen the wall. Rounds try A* toward each ring on a budget that keeps growing.

use std::cell::Cell;

use num_traits::{Bounded, Zero};

use super::astar::BestFirst;
use super::descent::descend;
use crate::cost::saturating_sum;
use crate::direction::{Backward, Direction, Forward};
use crate::meter::Meter;
use crate::search::Answer;
use crate::store::Id;
use crate::store::hashed::HashIndex;
use crate::{Cost, Guided, Outcome, Path, Reason, Search, Side, StateSpace, Store};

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
    /// time follows the product of their numbers of gaps.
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
        let mut verdict = near_target.grow::<Backward>(space, starts, budget, meter)?;
        if let Verdict::Undecided = verdict {
            verdict = near_start.grow::<Forward>(space, targets, budget, meter)?;
        }
        for nth in 0..RINGS {
            if let Verdict::Undecided = verdict {
                verdict = near_target
                    .approach::<Forward>(nth, space, starts, &mut tree, budget, meter)?;
            }
            if let Verdict::Undecided = verdict {
                verdict = near_start
                    .approach::<Backward>(nth, space, targets, &mut tree, budget, meter)?;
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

/// A region's frontier at some moment, with each state's cost.
type Ring<C> = Vec<(Id, C)>;
const RINGS: usize = 3;

/// Dijkstra's search around one end, which can be paused.
struct Region<S: Guided> {
    tree: Tree<S>,
    /// The last ring that was narrower or proved more than those before it; the end itself; and
    /// the latest ring. A large ring is dear to measure against, so no one of them always wins.
    rings: [Ring<S::Cost>; RINGS],
    /// The lower bound that the best ring proves.
    bound: S::Cost,
    /// Work allowed but not yet done. A level's ring may overdraw it.
    credit: i64,
}

fn no_estimate<S: Guided>(_: &S::State, _: &mut Meter<'_, S>) -> Result<S::Cost, Reason> {
    Ok(Zero::zero())
}

/// The estimate from `here` to `there`, for a search that is heading in direction `D`.
fn estimate<S: Guided, D: Direction<S>>(space: &S, here: &S::State, there: &S::State) -> S::Cost {
    match D::SIDE {
        Side::Forward => space.estimate(here, there),
        Side::Backward => space.estimate(there, here),
    }
}

impl<S: Guided> Region<S> {
    fn around(space: &S, ends: &[S::State], meter: &mut Meter<'_, S>) -> Result<Self, Reason> {
        let mut tree = Tree::default();
        tree.reset(space, ends, &mut no_estimate, meter)?;
        let ring: Ring<_> = tree.frontier().map(|id| (id, Zero::zero())).collect();
        let rings = [ring.clone(), ring.clone(), ring];
        Ok(Self { tree, rings, bound: meter.min_cost, credit: 0 })
    }

    fn grow<D: Direction<S>>(
        &mut self,
        space: &S,
        far_ends: &[S::State],
        budget: u64,
        meter: &mut Meter<'_, S>,
    ) -> Result<Verdict<S>, Reason> {
        self.credit += budget as i64;
        while self.credit > 0 {
            let known = self.tree.len();
            if let Some(id) = self.tree.pop_at_floor(space, &mut no_estimate, meter)? {
                if far_ends.contains(self.tree.state(id)) {
                    let path = branch(space, &self.tree, id, D::SIDE, meter)?;
                    return Ok(Verdict::Decided(Some(path)));
                }
                self.tree.expand::<D>(space, id, meter)?;
            } else if self.tree.rise(meter)? {
                self.take_ring::<D>(space, far_ends, meter)?;
            } else {
                return self.tree.exhausted(space).map(Verdict::Decided);
            }
            self.credit -= 1 + (self.tree.len() - known) as i64;
        }
        Ok(Verdict::Undecided)
    }

    fn take_ring<D: Direction<S>>(
        &mut self,
        space: &S,
        far_ends: &[S::State],
        meter: &mut Meter<'_, S>,
    ) -> Result<(), Reason> {
        let [sharpest, _, latest] = &mut self.rings;
        let (previous_len, mut bound) = (latest.len(), S::Cost::max_value());
        latest.clear();
        for id in self.tree.frontier() {
            meter.tick()?;
            let (state, g) = (self.tree.state(id), self.tree.cost(id));
            meter.push(latest, (id, g))?;
            for end in far_ends {
                let h = meter.check_estimate(state, estimate::<S, D>(space, state, end))?;
                bound = num_traits::clamp_max(saturating_sum(g, h), bound);
            }
        }
        self.credit -= latest.len() as i64;
        if bound > self.bound || latest.len() <= previous_len {
            self.bound = num_traits::clamp_min(bound, self.bound);
            sharpest.clear();
            meter.reserve(sharpest, latest.len())?;
            sharpest.extend_from_slice(latest);
        }
        Ok(())
    }

    /// The id of `state`, if the region knows its exact cost.
    fn settled(&self, space: &S, state: &S::State) -> Option<Id> {
        self.tree.find(space, state).filter(|&id| self.tree.cost(id) <= self.tree.floor())
    }

    /// Runs A* from `sources` toward ring number `nth` until `budget` is spent.
    fn approach<D: Direction<S>>(
        &self,
        nth: usize,
        space: &S,
        sources: &[S::State],
        tree: &mut Tree<S>,
        budget: u64,
        meter: &mut Meter<'_, S>,
    ) -> Result<Verdict<S>, Reason> {
        let ring = &self.rings[nth];
        if self.rings[..nth].contains(ring) {
            return Ok(Verdict::Undecided);
        }
        // Toward the end itself this is plain A*, the only hope when a wall is far from both ends.
        let patience = budget.isqrt();
        let budget = if *ring == self.rings[1] { 4 * budget } else { budget };
        let work = Cell::new(0);
        // The state through which the region looks cheapest from `state`, and that cost.
        let gate = |state: &S::State, meter: &mut Meter<'_, S>| {
            if let Some(id) = self.settled(space, state) {
                return Ok((Some(id), self.tree.cost(id)));
            }
            // Once the budget is gone the run is about to end, and any lower bound will do.
            if work.get() > budget {
                return Ok((None, Zero::zero()));
            }
            work.set(work.get() + ring.len() as u64);
            let mut best = (None, S::Cost::max_value());
            for &(id, g) in ring {
                meter.tick()?;
                let h = meter
                    .check_estimate(state, estimate::<S, D>(space, state, self.tree.state(id)))?;
                if saturating_sum(g, h) < best.1 {
                    best = (Some(id), saturating_sum(g, h));
                }
            }
            Ok(best)
        };
        let heuristic = &mut |state: &_, meter: &mut Meter<'_, S>| Ok(gate(state, meter)?.1);

        tree.reset(space, sources, heuristic, meter)?;
        let mut descents = 0;
        while let Some(id) = tree.pop(space, heuristic, meter)? {
            if work.get() > budget {
                return Ok(Verdict::Undecided);
            }
            let state = tree.state(id);
            // A descent that gets through makes this state's f, a lower bound, a real cost.
            // Descents that fail are rationed, so that they never outweigh the search.
            let (entry, crossing) = if let Some(entry) = self.settled(space, state) {
                (entry, Some(Path::at(state.clone())))
            } else if descents <= budget / 8 + work.get() / 4
                && let (Some(entry), _) = gate(state, meter)?
            {
                let (mut from, mut to) = (state, self.tree.state(entry));
                if D::SIDE == Side::Backward {
                    (from, to) = (to, from);
                }
                let before = meter.stats.expanded;
                let crossing = descend(space, from, to, patience, meter)?;
                descents += meter.stats.expanded - before;
                (entry, crossing)
            } else {
                (0, None)
            };
            // An f that saturated ties with the greatest cost, but is no path's cost.
            let fits = |crossing: &Path<S>| {
                [crossing.cost, self.tree.cost(entry)]
                    .into_iter()
                    .try_fold(tree.cost(id), Cost::checked_sum)
                    .is_some()
            };
            if let Some(crossing) = crossing.filter(fits) {
                let (head, tail) = match D::SIDE {
                    Side::Forward => ((&*tree, id), (&self.tree, entry)),
                    Side::Backward => ((&self.tree, entry), (&*tree, id)),
                };
                let head = branch(space, head.0, head.1, Side::Forward, meter)?;
                let tail = branch(space, tail.0, tail.1, Side::Backward, meter)?;
                return Ok(Verdict::Decided(Some(head.join(crossing)?.join(tail)?)));
            }
            tree.expand::<D>(space, id, meter)?;
        }
        tree.exhausted(space).map(Verdict::Decided)
    }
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
