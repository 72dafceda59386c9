//! A* from one end toward the other end's region.

use num_traits::Zero;

use super::descent::descend;
use super::region::{Region, Ring};
use super::verdict::{HashedSearch, Verdict, branch, exhausted};
use crate::answer::path::Path;
use crate::answer::run::{Answer, Run};
use crate::budget::Budget;
use crate::budget::reason::Reason;
use crate::space::cost::{Cost, hopeful, is_valid, saturating_sum};
use crate::space::direction::Direction;
use crate::space::{Guided, Side};
use crate::tree::best_first::Order;

/// A ring is measured in arcs of this many states, with a look at the limits between them.
const ARC: usize = 1024;

/// Runs A* from `sources` toward `ring` until `allowance` is spent.
pub fn approach<S: Guided, D: Direction<S>>(
    sources: &[S::State],
    region: &Region<S>,
    ring: &Ring<S::Cost>,
    search: &mut HashedSearch<S>,
    allowance: u64,
    run: &mut Run<'_, S>,
) -> Result<Verdict<S>, Reason> {
    let (space, budget) = (run.space, run.budget());
    // The list of states, and a guess at what their estimators hold.
    let bytes = ring.len() * 32;
    budget.charge(bytes)?;
    let states: Vec<_> = ring.iter().map(|&(id, _)| region.state(id as usize)).collect();
    let prepare = |arc| budget.poll().map(|()| space.ring_estimator(region.state(0), arc, D::SIDE));
    let approach = Approach {
        space,
        budget,
        region,
        ring,
        estimators: states.chunks(ARC).map(prepare).collect::<Result<_, _>>()?,
        estimates: vec![Zero::zero(); ring.len().min(ARC)],
        // Toward the end itself this is plain A*, the only hope when a wall is far from both ends.
        allowance: if *ring == region.innermost { 4 * allowance } else { allowance },
        patience: allowance.isqrt(),
        work: 0,
        descents: 0,
    };
    let verdict = approach.run::<D>(sources, search, run)?;
    budget.refund(bytes);
    Ok(verdict)
}

struct Approach<'a, S: Guided, E> {
    space: &'a S,
    budget: &'a Budget<'a>,
    region: &'a Region<S>,
    ring: &'a Ring<S::Cost>,
    /// One for each arc of the ring.
    estimators: Vec<E>,
    estimates: Vec<S::Cost>,
    allowance: u64,
    /// How many dead ends a descent may meet.
    patience: u64,
    /// The estimates made, and the states that descents have expanded.
    work: u64,
    descents: u64,
}

impl<S: Guided, E: FnMut(&S::State, &mut [S::Cost]) -> u64> Order<S> for Approach<'_, S, E> {
    type Priority = S::Cost;

    /// A sum that saturates must not pass for the mark of a hopeless state.
    fn estimate(&mut self, state: &S::State) -> S::Cost {
        self.gate(state).map_or(Zero::zero(), |(_, cost)| hopeful(cost))
    }

    fn priority(&self, g: S::Cost, h: S::Cost) -> S::Cost {
        saturating_sum(g, h)
    }
}

impl<S: Guided, E: FnMut(&S::State, &mut [S::Cost]) -> u64> Approach<'_, S, E> {
    fn run<D: Direction<S>>(
        mut self,
        sources: &[S::State],
        search: &mut HashedSearch<S>,
        run: &mut Run<'_, S>,
    ) -> Result<Verdict<S>, Reason> {
        let region = self.region;
        search.reset(sources.iter().cloned(), &mut self, run)?;
        while let Some(node) = search.best(&mut self, run)? {
            run.raise_bound(node.f)?;
            if self.work > self.allowance {
                return Ok(Verdict::Undecided);
            }
            // An f that saturated ties with the greatest cost, but is no path's cost.
            let fits = |(entry, crossing): &(usize, Path<S>)| {
                let rest = crossing.cost.checked_sum(region.cost(*entry));
                rest.and_then(|rest| node.g.checked_sum(rest)).is_some()
            };
            let state = &search.tree.registry.states()[node.id];
            if let Some((entry, crossing)) = self.cross::<D>(state, run)?.filter(fits) {
                let (head, tail) = match D::SIDE {
                    Side::Forward => ((&*search, node.id), (&region.search, entry)),
                    Side::Backward => ((&region.search, entry), (&*search, node.id)),
                };
                let head = branch(head.0, head.1, Side::Forward, run)?;
                let tail = branch(tail.0, tail.1, Side::Backward, run)?;
                return Ok(Verdict::Decided(Some(head.join(crossing)?.join(tail)?)));
            }
            search.expand::<D>(node, &mut self, run)?;
        }
        exhausted::<S, D>(search, run)
    }

    /// The state through which the region looks cheapest from `state`, and that cost. `None` once
    /// the allowance or the time is spent, when this run is about to end.
    fn gate(&mut self, state: &S::State) -> Option<(usize, S::Cost)> {
        if let Some(id) = self.region.settled(self.space, state) {
            return Some((id, self.region.cost(id)));
        }
        let mut best: Option<(usize, S::Cost)> = None;
        for (nth, (arc, estimator)) in self.ring.chunks(ARC).zip(&mut self.estimators).enumerate() {
            if nth == 0 && self.work > self.allowance
                || arc.len() == ARC && self.budget.poll().is_err()
            {
                self.work = u64::MAX / 2;
                return None;
            }
            let estimates = &mut self.estimates[..arc.len()];
            self.work += estimator(state, estimates).clamp(1, arc.len() as u64);
            for (&(id, g), &h) in arc.iter().zip(&*estimates) {
                if !is_valid(h) {
                    return Some((id as usize, h));
                }
                let through = saturating_sum(g, h);
                if best.is_none_or(|best| through < best.1) {
                    best = Some((id as usize, through));
                }
            }
        }
        best
    }

    /// A straight path between `state` and its gate. It makes the state's f, which is a lower
    /// bound, a real cost.
    fn cross<D: Direction<S>>(
        &mut self,
        state: &S::State,
        run: &mut Run<'_, S>,
    ) -> Answer<(usize, Path<S>)> {
        if let Some(entry) = self.region.settled(self.space, state) {
            return Ok(Some((entry, Path::<S>::at(state.clone()))));
        }
        // Descents that fail are rationed, so that they never outweigh the search.
        if self.descents > self.allowance / 8 + self.work / 4 {
            return Ok(None);
        }
        let Some((entry, _)) = self.gate(state) else { return Ok(None) };
        let (from, to) = match D::SIDE {
            Side::Forward => (state, self.region.state(entry)),
            Side::Backward => (self.region.state(entry), state),
        };
        let before = run.ticker.counts.expanded;
        let crossing = descend(from, to, self.patience, run)?;
        self.descents += run.ticker.counts.expanded - before;
        Ok(crossing.map(|crossing| (entry, crossing)))
    }
}
