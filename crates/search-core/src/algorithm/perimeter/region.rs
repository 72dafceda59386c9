//! The exact region around one end.

use num_traits::{Bounded, Zero};

use super::{Tree, Verdict, branch};
use crate::cost::saturating_sum;
use crate::direction::Direction;
use crate::meter::Meter;
use crate::store::Id;
use crate::{Guided, Reason};

/// A region's frontier at some moment, with each state's cost.
pub type Ring<C> = Vec<(Id, C)>;

/// Dijkstra's search around one end, which can be paused.
pub struct Region<'a, S: Guided> {
    pub space: &'a S,
    pub tree: Tree<S>,
    /// The end itself.
    pub innermost: Ring<S::Cost>,
    /// The last ring that was narrower or proved more than those before it.
    sharpest: Ring<S::Cost>,
    latest: Ring<S::Cost>,
    /// The lower bound that the sharpest ring proves.
    bound: S::Cost,
    /// Work allowed but not yet done. A level's ring may overdraw it.
    credit: i64,
}

fn no_estimate<S: Guided>(_: &S::State, _: &mut Meter<'_, S>) -> Result<S::Cost, Reason> {
    Ok(Zero::zero())
}

impl<'a, S: Guided> Region<'a, S> {
    pub fn around(
        space: &'a S,
        ends: &[S::State],
        meter: &mut Meter<'_, S>,
    ) -> Result<Self, Reason> {
        let mut tree = Tree::default();
        tree.reset(space, ends, &mut no_estimate, meter)?;
        let innermost: Ring<_> = tree.frontier().map(|id| (id, Zero::zero())).collect();
        let (sharpest, latest) = (innermost.clone(), innermost.clone());
        Ok(Self { space, tree, innermost, sharpest, latest, bound: meter.min_cost, credit: 0 })
    }

    /// Generates about `budget` more states.
    pub fn grow<D: Direction<S>>(
        &mut self,
        far_ends: &[S::State],
        budget: u64,
        meter: &mut Meter<'_, S>,
    ) -> Result<Verdict<S>, Reason> {
        let space = self.space;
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
                self.take_ring::<D>(far_ends, meter)?;
            } else {
                return self.tree.exhausted(space).map(Verdict::Decided);
            }
            self.credit -= 1 + (self.tree.len() - known) as i64;
        }
        Ok(Verdict::Undecided)
    }

    fn take_ring<D: Direction<S>>(
        &mut self,
        far_ends: &[S::State],
        meter: &mut Meter<'_, S>,
    ) -> Result<(), Reason> {
        let Self { space, tree, sharpest, latest, .. } = self;
        let (previous_len, mut bound) = (latest.len(), S::Cost::max_value());
        latest.clear();
        for id in tree.frontier() {
            meter.tick()?;
            let (state, g) = (tree.state(id), tree.cost(id));
            meter.push(latest, (id, g))?;
            for end in far_ends {
                let h = meter.check_estimate(state, D::SIDE.estimate(*space, state, end))?;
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

    /// The rings to aim at, in turn and without repeats. A large ring is dear to measure against,
    /// so no one of them always wins.
    pub fn rings(&self) -> [Option<&Ring<S::Cost>>; 3] {
        let rings = [&self.sharpest, &self.innermost, &self.latest];
        std::array::from_fn(|nth| Some(rings[nth]).filter(|ring| !rings[..nth].contains(ring)))
    }

    /// The id of `state`, if the region knows its exact cost.
    pub fn settled(&self, state: &S::State) -> Option<Id> {
        self.tree.find(self.space, state).filter(|&id| self.tree.cost(id) <= self.tree.floor())
    }
}
