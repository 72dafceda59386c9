//! The exact region around one end.

use num_traits::Zero;

use super::verdict::{HashedSearch, Verdict, branch, exhausted};
use crate::answer::run::Run;
use crate::budget::reason::Reason;
use crate::registry::Id;
use crate::space::Guided;
use crate::space::cost::{max, min, saturating_sum};
use crate::space::direction::Direction;
use crate::tree::Labels;
use crate::tree::best_first::ByCost;

/// A region's frontier at some moment, with each state's cost.
pub type Ring<C> = Vec<(Id, C)>;

/// Dijkstra's search around one end, which can be paused.
pub struct Region<S: Guided> {
    pub search: HashedSearch<S>,
    /// States that cost no more than this have their final cost.
    radius: S::Cost,
    /// The end itself.
    pub innermost: Ring<S::Cost>,
    /// The last ring that was narrower or proved more than those before it.
    sharpest: Ring<S::Cost>,
    latest: Ring<S::Cost>,
    /// The lower bound that the sharpest ring proves.
    bound: S::Cost,
    /// Work allowed but not yet done. Measuring a ring may overdraw it.
    credit: i64,
}

impl<S: Guided> Region<S> {
    pub fn around(ends: &[S::State], run: &mut Run<'_, S>) -> Result<Self, Reason> {
        let mut search = HashedSearch::default();
        search.reset(ends.iter().cloned(), &mut ByCost, run)?;
        search.best(&mut ByCost, run)?;
        let innermost: Ring<_> = search.open_states().map(|id| (id as Id, Zero::zero())).collect();
        let (sharpest, latest) = (innermost.clone(), innermost.clone());
        Ok(Self {
            search,
            radius: Zero::zero(),
            innermost,
            sharpest,
            latest,
            bound: run.min_cost,
            credit: 0,
        })
    }

    pub fn state(&self, id: usize) -> &S::State {
        &self.search.tree.registry.states()[id]
    }

    pub fn cost(&self, id: usize) -> S::Cost {
        self.search.tree.labels.cost(id)
    }

    /// Generates about `allowance` more states.
    pub fn grow<D: Direction<S>>(
        &mut self,
        far_ends: &[S::State],
        allowance: u64,
        run: &mut Run<'_, S>,
    ) -> Result<Verdict<S>, Reason> {
        self.credit += allowance as i64;
        while self.credit > 0 {
            let known = run.ticker.counts.discovered;
            let Some(node) = self.search.best(&mut ByCost, run)? else {
                return exhausted::<S, D>(&self.search, run);
            };
            run.raise_bound(node.g)?;
            if node.g > self.radius {
                self.radius = node.g;
                self.take_ring::<D>(far_ends, run)?;
            } else if far_ends.contains(self.state(node.id)) {
                return branch(&self.search, node.id, D::SIDE, run)
                    .map(|path| Verdict::Decided(Some(path)));
            } else {
                self.search.expand::<D>(node, &mut ByCost, run)?;
            }
            self.credit -= 1 + (run.ticker.counts.discovered - known) as i64;
        }
        Ok(Verdict::Undecided)
    }

    fn take_ring<D: Direction<S>>(
        &mut self,
        far_ends: &[S::State],
        run: &mut Run<'_, S>,
    ) -> Result<(), Reason> {
        let (mut latest, mut bound) = (std::mem::take(&mut self.latest), None);
        let previous_len = latest.len();
        latest.clear();
        for id in self.search.open_states() {
            run.ticker.tick()?;
            let (state, g) = (self.state(id), self.cost(id));
            run.budget().push(&mut latest, (id as Id, g))?;
            for end in far_ends {
                let through = saturating_sum(
                    g,
                    run.check_estimate(state, D::SIDE.estimate(run.space, state, end))?,
                );
                bound = Some(bound.map_or(through, |bound| min(bound, through)));
            }
        }
        self.credit -= latest.len() as i64;
        let bound = bound.unwrap_or(self.bound);
        if bound > self.bound || latest.len() <= previous_len {
            self.bound = max(bound, self.bound);
            self.sharpest.clear();
            run.budget().reserve(&mut self.sharpest, latest.len())?;
            self.sharpest.extend_from_slice(&latest);
        }
        self.latest = latest;
        Ok(())
    }

    /// The rings to aim at, in turn and without repeats. A large ring takes long to measure against,
    /// so no one of them always wins.
    pub fn rings(&self) -> [Option<&Ring<S::Cost>>; 3] {
        let rings = [&self.sharpest, &self.innermost, &self.latest];
        std::array::from_fn(|nth| Some(rings[nth]).filter(|ring| !rings[..nth].contains(ring)))
    }

    /// The id of `state`, if the region knows its exact cost.
    pub fn settled(&self, space: &S, state: &S::State) -> Option<usize> {
        self.search.tree.find(space, state).filter(|&id| self.cost(id) <= self.radius)
    }
}
