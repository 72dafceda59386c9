//! A* from one end toward the other end's region.

use num_traits::{Bounded, Zero};

use super::region::{Region, Ring};
use super::{Tree, Verdict, branch};
use crate::algorithm::descent::descend;
use crate::cost::saturating_sum;
use crate::direction::Direction;
use crate::meter::Meter;
use crate::store::Id;
use crate::{Cost, Guided, Path, Reason, Side};

/// A ring is measured in arcs of this many states, with a look at the limits between them.
const ARC: usize = 1024;

/// Runs A* from `sources` toward `ring` until `budget` is spent.
pub fn approach<S: Guided, D: Direction<S>>(
    sources: &[S::State],
    region: &Region<'_, S>,
    ring: &Ring<S::Cost>,
    tree: &mut Tree<S>,
    budget: u64,
    meter: &mut Meter<'_, S>,
) -> Result<Verdict<S>, Reason> {
    let space = region.space;
    // The list of states, and a guess at what their estimators hold.
    let bytes = ring.len() * 32;
    meter.charge(bytes)?;
    let states: Vec<_> = ring.iter().map(|&(id, _)| region.tree.state(id)).collect();
    let prepare =
        |arc| meter.tick().map(|()| space.ring_estimator(region.tree.state(0), arc, D::SIDE));
    let approach = Approach {
        region,
        ring,
        estimators: states.chunks(ARC).map(prepare).collect::<Result<_, _>>()?,
        estimates: vec![Zero::zero(); ring.len().min(ARC)],
        // Toward the end itself this is plain A*, the only hope when a wall is far from both ends.
        budget: if *ring == region.innermost { 4 * budget } else { budget },
        patience: budget.isqrt(),
        work: 0,
        descents: 0,
    };
    let verdict = approach.run::<D>(sources, tree, meter)?;
    meter.refund(bytes);
    Ok(verdict)
}

struct Approach<'a, S: Guided, E> {
    region: &'a Region<'a, S>,
    ring: &'a Ring<S::Cost>,
    /// One for each arc of the ring.
    estimators: Vec<E>,
    estimates: Vec<S::Cost>,
    budget: u64,
    /// How many dead ends a descent may meet.
    patience: u64,
    /// The estimates made, and the states that descents have expanded.
    work: u64,
    descents: u64,
}

impl<S: Guided, E: FnMut(&S::State, &mut [S::Cost]) -> u64> Approach<'_, S, E> {
    fn run<D: Direction<S>>(
        mut self,
        sources: &[S::State],
        tree: &mut Tree<S>,
        meter: &mut Meter<'_, S>,
    ) -> Result<Verdict<S>, Reason> {
        let (space, inside) = (self.region.space, &self.region.tree);
        tree.reset(space, sources, &mut |state, meter| Ok(self.gate(state, meter)?.1), meter)?;
        while let Some(id) =
            tree.pop(space, &mut |state, meter| Ok(self.gate(state, meter)?.1), meter)?
        {
            if self.work > self.budget {
                return Ok(Verdict::Undecided);
            }
            // An f that saturated ties with the greatest cost, but is no path's cost.
            let fits = |(entry, crossing): &(Id, Path<S>)| {
                let rest = [crossing.cost, inside.cost(*entry)];
                rest.into_iter().try_fold(tree.cost(id), Cost::checked_sum).is_some()
            };
            if let Some((entry, crossing)) = self.cross::<D>(tree.state(id), meter)?.filter(fits) {
                let (head, tail) = match D::SIDE {
                    Side::Forward => ((&*tree, id), (inside, entry)),
                    Side::Backward => ((inside, entry), (&*tree, id)),
                };
                let head = branch(space, head.0, head.1, Side::Forward, meter)?;
                let tail = branch(space, tail.0, tail.1, Side::Backward, meter)?;
                return Ok(Verdict::Decided(Some(head.join(crossing)?.join(tail)?)));
            }
            tree.expand::<D>(space, id, meter)?;
        }
        tree.exhausted(space).map(Verdict::Decided)
    }

    /// The state through which the region looks cheapest from `state`, and that cost.
    fn gate(
        &mut self,
        state: &S::State,
        meter: &mut Meter<'_, S>,
    ) -> Result<(Option<Id>, S::Cost), Reason> {
        if let Some(id) = self.region.settled(state) {
            return Ok((Some(id), self.region.tree.cost(id)));
        }
        // Once the budget is gone the run is about to end, and any lower bound will do.
        if self.work > self.budget {
            return Ok((None, Zero::zero()));
        }
        let mut best = (None, S::Cost::max_value());
        for (arc, estimator) in self.ring.chunks(ARC).zip(&mut self.estimators) {
            meter.tick()?;
            let estimates = &mut self.estimates[..arc.len()];
            self.work += estimator(state, estimates).clamp(1, arc.len() as u64);
            for (&(id, g), &h) in arc.iter().zip(&*estimates) {
                let through = saturating_sum(g, meter.check_estimate(state, h)?);
                if through < best.1 {
                    best = (Some(id), through);
                }
            }
        }
        Ok(best)
    }

    /// A straight path between `state` and its gate. It makes the state's f, which is a lower
    /// bound, a real cost.
    fn cross<D: Direction<S>>(
        &mut self,
        state: &S::State,
        meter: &mut Meter<'_, S>,
    ) -> Result<Option<(Id, Path<S>)>, Reason> {
        if let Some(entry) = self.region.settled(state) {
            return Ok(Some((entry, Path::at(state.clone()))));
        }
        // Descents that fail are rationed, so that they never outweigh the search.
        if self.descents > self.budget / 8 + self.work / 4 {
            return Ok(None);
        }
        let (Some(entry), _) = self.gate(state, meter)? else { return Ok(None) };
        let (from, to) = match D::SIDE {
            Side::Forward => (state, self.region.tree.state(entry)),
            Side::Backward => (self.region.tree.state(entry), state),
        };
        let before = meter.stats.expanded;
        let crossing = descend(self.region.space, from, to, self.patience, meter)?;
        self.descents += meter.stats.expanded - before;
        Ok(crossing.map(|crossing| (entry, crossing)))
    }
}
