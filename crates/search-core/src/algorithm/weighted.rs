//! Weighted A* and greedy best-first search, which trade the cheapest path for speed.

use num_traits::{NumCast, Zero};

use crate::answer::outcome::Outcome;
use crate::answer::path::Bounded;
use crate::answer::run::{Answer, Run, steering};
use crate::budget::reason::Reason;
use crate::search::Search;
use crate::search::watch::Watch;
use crate::space::StateSpace;
use crate::space::cost::{is_integer, max, min};
use crate::space::direction::{Forward, roots};
use crate::store::Store;
use crate::tree::best_first::{BestFirst, Order};
use crate::tree::parents::Parents;

impl<S: StateSpace, K: Store<S>, W: Watch<S::State>> Search<'_, S, K, W> {
    /// A* with the estimate multiplied by `weight`. If `estimate` never overestimates, the path
    /// costs at most `weight` times the optimum, and is usually found far sooner. With integer
    /// costs, the product is rounded down.
    ///
    /// ```
    /// let steps = |&(x, y): &(i32, i32)| [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
    /// let estimate = |&(x, y): &(i32, i32)| x.abs_diff(30) + y.abs_diff(40);
    /// let good = search_core::from_fn((0, 0), steps).weighted_astar(|&at| at == (30, 40), estimate, 1.5).unwrap();
    /// assert_eq!((good.path.cost, good.lower_bound), (70, 70));
    /// ```
    ///
    /// # Panics
    /// If `weight` is below 1, or is not finite.
    pub fn weighted_astar(
        &mut self,
        is_goal: impl FnMut(&S::State) -> bool,
        estimate: impl FnMut(&S::State) -> S::Cost,
        weight: f64,
    ) -> Outcome<S, Bounded<S>>
    where
        S::Cost: NumCast,
    {
        assert!(
            weight >= 1.0 && weight.is_finite(),
            "the weight must be at least 1 and finite, not {weight}"
        );
        self.run(|_, run| {
            let good = good_path::<S, K, _>(is_goal, &mut Weighted { estimate, weight }, run)?;
            Ok(good.map(|Bounded::<S> { path, lower_bound }| {
                // The small discount keeps rounding from raising the bound.
                let share = real(path.cost) / weight * (1.0 - 1e-6);
                let share =
                    NumCast::from(if is_integer::<S::Cost>() { share.ceil() } else { share });
                let lower_bound = min(path.cost, max(lower_bound, share.unwrap_or(lower_bound)));
                Bounded::<S> { lower_bound, path }
            }))
        })
    }

    /// Always expands the state with the lowest estimate, whatever it has cost so far. The lower
    /// bound is just the estimate at the start.
    pub fn greedy(
        &mut self,
        is_goal: impl FnMut(&S::State) -> bool,
        estimate: impl FnMut(&S::State) -> S::Cost,
    ) -> Outcome<S, Bounded<S>> {
        self.run(|_, run| good_path::<S, K, _>(is_goal, &mut Greedy(estimate), run))
    }
}

/// Best-first search in any order, which proves no more than the estimates at the starts do.
fn good_path<S: StateSpace, K: Store<S>, O: Order<S>>(
    mut is_goal: impl FnMut(&S::State) -> bool,
    order: &mut O,
    run: &mut Run<'_, S>,
) -> Answer<Bounded<S>> {
    let lower_bound = bound_at_starts(|state| order.estimate(state), run)?;
    let mut search = BestFirst::<S, Parents<S, K::Registry>, O::Priority>::default();
    search.tree.labels.keeps_moves = !S::HAS_CLASSES;
    search.reset(roots(run.space, run.starts), order, run)?;
    let mut cut = None;
    while let Some(node) = search.best(order, run)? {
        if let Err(reason) = run.budget().limits.allow_distance(node.g) {
            cut = Some(reason);
            search.skip();
        } else if is_goal(&search.tree.state(run.space, node.id)) {
            let path = search.tree.take_path(node.id, Option::take, run)?;
            return Ok(Some(Bounded::<S> { lower_bound: min(lower_bound, path.cost), path }));
        } else {
            search.expand::<Forward>(node, order, run)?;
        }
    }
    cut.map_or_else(|| search.tree.confirm_complete::<Forward>(run), Err).map(|()| None)
}

/// The least estimate at any start, which is recorded as proved.
pub fn bound_at_starts<S: StateSpace>(
    mut estimate: impl FnMut(&S::State) -> S::Cost,
    run: &mut Run<'_, S>,
) -> Result<S::Cost, Reason> {
    let mut least = None;
    for start in run.starts {
        let h = steering(Zero::zero(), run.check_estimate(start, estimate(start))?)
            .unwrap_or_else(Zero::zero);
        least = Some(least.map_or(h, |least| min(least, h)));
    }
    run.raise_bound(least.unwrap_or_else(Zero::zero)).map(|()| run.min_cost)
}

fn real(cost: impl NumCast) -> f64 {
    cost.to_f64().unwrap_or(f64::MAX)
}

struct Weighted<H> {
    estimate: H,
    weight: f64,
}

impl<S: StateSpace<Cost: NumCast>, H: FnMut(&S::State) -> S::Cost> Order<S> for Weighted<H> {
    /// A weighted sum need not fit the cost type.
    type Priority = u64;

    #[inline(always)]
    fn estimate(&mut self, state: &S::State) -> S::Cost {
        (self.estimate)(state)
    }

    #[inline(always)]
    fn priority(&self, g: S::Cost, h: S::Cost) -> u64 {
        // Whole numbers suit the open list's buckets. The bits of any larger float lie above them
        // all, and in the same order as its value.
        let sum = (real(g) + self.weight * real(h)).abs();
        if is_integer::<S::Cost>() && sum < (1u64 << 52) as f64 {
            sum as u64
        } else {
            sum.to_bits()
        }
    }
}

struct Greedy<H>(H);

impl<S: StateSpace, H: FnMut(&S::State) -> S::Cost> Order<S> for Greedy<H> {
    type Priority = S::Cost;
    const REOPENS: bool = false;

    #[inline(always)]
    fn estimate(&mut self, state: &S::State) -> S::Cost {
        (self.0)(state)
    }

    #[inline(always)]
    fn priority(&self, _: S::Cost, h: S::Cost) -> S::Cost {
        // Adding zero turns -0.0 into 0.0.
        h + Zero::zero()
    }
}
