//! Where a table keeps its distances, and how it is filled. A flood fills a table whose moves all
//! cost 1, and a dense one that has free moves too. Best-first search fills any other.

pub(crate) mod cells;
pub(crate) mod dense;
mod free_moves;
pub(crate) mod hashed;

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::answer::run::{Answer, Run};
use crate::budget::reason::Reason;
use crate::flood::{Advance, Filter, FixedGoal, Flood, Keep, Terms};
use crate::space::StateSpace;
use crate::space::cost::{Cost, from_key, greatest, is_integer, key};
use crate::space::direction::{Direction, roots};
use crate::tree::Labels;
use crate::tree::best_first::{BestFirst, ByCost};

/// What filling a table has found out.
#[derive(Clone, Debug)]
pub struct Summary<C> {
    /// Each distance that occurs, with its number of states.
    pub layers: Vec<(C, u64)>,
    /// If the table was cut off, a cost that no state outside it beats.
    pub beyond: Option<C>,
}

impl<C: Cost> Summary<C> {
    const EMPTY: Self = Self { layers: Vec::new(), beyond: None };

    /// Counts `len` states that a flood has found at this `cost`, and asks leave to expand them.
    fn add<S>(&mut self, cost: u128, len: u64, run: &mut Run<'_, S>) -> Result<(), Reason>
    where
        S: StateSpace<Cost = C>,
    {
        if cost > greatest::<C>().map_or(0, key) {
            return Err(Reason::CostOverflow);
        }
        self.count(from_key(cost), len, run)?;
        run.publish_bound();
        Ok(())
    }

    #[inline(always)]
    fn count<S>(&mut self, cost: C, len: u64, run: &mut Run<'_, S>) -> Result<(), Reason>
    where
        S: StateSpace<Cost = C>,
    {
        run.raise_bound(cost)?;
        match self.layers.last_mut() {
            Some((last, count)) if *last >= cost => *count += len,
            _ => run.budget().push(&mut self.layers, (cost, len))?,
        }
        Ok(())
    }

    /// Cuts a flood's table off after `cost`, if that is as far as it is to go.
    fn ends_at(&mut self, cost: u128, within: Option<C>) -> bool {
        if within.is_some_and(|most| from_key::<C>(cost) >= most) {
            self.beyond = Some(from_key(greatest::<C>().map_or(0, key).min(cost + 1)));
        }
        self.beyond.is_some()
    }
}

pub trait Table<S: StateSpace>: Sized {
    /// Fills a table with the states that cost at most `within`.
    fn fill<D: Direction<S>>(
        within: Option<S::Cost>,
        terms: &Terms<S>,
        run: &mut Run<'_, S>,
    ) -> Result<(Self, Summary<S::Cost>), Reason>;

    /// The cost of a state, given in the form in which it is stored. States past the cut-off may
    /// have one, which is not final.
    fn cost(&self, space: &S, state: &S::State) -> Option<S::Cost>;

    /// Each state that has a cost, if `is_wanted` takes that cost.
    fn entries<'a>(
        &'a self,
        space: &'a S,
        is_wanted: impl Fn(S::Cost) -> bool + Copy + 'a,
    ) -> impl Iterator<Item = (S::State, S::Cost)> + 'a;
}

/// A table, and what is known about it as a whole.
type Filled<T, S> = (T, Summary<<S as StateSpace>::Cost>);

/// Dijkstra's algorithm over the whole space.
fn fill_by_cost<S: StateSpace, L: Labels<S>, D: Direction<S>>(
    within: Option<S::Cost>,
    run: &mut Run<'_, S>,
) -> Result<Filled<BestFirst<S, L>, S>, Reason> {
    let (mut search, mut summary) = (BestFirst::<S, L>::default(), Summary::EMPTY);
    search.reset(roots(run.space, run.starts), &mut ByCost, run)?;
    while let Some(node) = search.best(&mut ByCost, run)? {
        if within.is_some_and(|most| node.g > most) {
            search.tree.spot_check::<D>(false, run)?;
            return Ok((search, Summary { beyond: Some(node.g), ..summary }));
        }
        summary.count(node.g, 1, run)?;
        search.expand::<D>(node, &mut ByCost, run)?;
    }
    // A cost that overflows lies beyond any cut-off.
    let beyond = match search.tree.confirm_complete::<D>(run) {
        Err(Reason::CostOverflow) if within.is_some() => greatest().or(within),
        result => result.map(|()| None)?,
    };
    Ok((search, Summary { beyond, ..summary }))
}

/// Notices a move that does not cost 1.
#[derive(Default)]
struct UnitCosts {
    is_broken: AtomicBool,
}

impl<S: StateSpace> Filter<S> for UnitCosts {
    #[inline(always)]
    fn admits(&self, _: &S::State, cost: S::Cost) -> bool {
        if key(cost) != 1 {
            self.is_broken.store(true, Ordering::Relaxed);
        }
        true
    }
}

/// The costs of the moves near the starts, if none is above 1, so that a flood is worth trying.
fn nearby_costs<S: StateSpace, D: Direction<S>>(
    run: &mut Run<'_, S>,
) -> Answer<RangeInclusive<u128>> {
    const STATES: usize = 32;
    if let Some(closure) = S::CLOSURE {
        return Ok(closure.is_unit.then_some(1..=1));
    }
    let mut states: Vec<_> = roots(run.space, run.starts).take(STATES).collect();
    let (mut is_small, mut least, mut nth) = (is_integer::<S::Cost>(), 1, 0);
    while is_small && let Some(state) = states.get(nth).cloned() {
        run.ticker.tick()?;
        D::steps(run.space, &state, |_, next, cost| {
            (is_small, least) = (is_small && key(cost) <= 1, least.min(key(cost)));
            if states.len() < STATES && !states.contains(&next) {
                states.push(next);
            }
        });
        nth += 1;
    }
    Ok(is_small.then_some(least..=1))
}

/// Breadth-first search over the whole space, which has `record` note each layer. `None` if a move
/// turns out not to cost 1.
fn fill_by_depth<S: StateSpace, F: Flood<S>, D: Direction<S>>(
    flood: &mut F,
    (within, keep): (Option<S::Cost>, Keep),
    mut record: impl FnMut(&F, &mut Run<'_, S>) -> Result<(), Reason>,
    terms: &Terms<S>,
    run: &mut Run<'_, S>,
) -> Result<Option<Summary<S::Cost>>, Reason> {
    if nearby_costs::<S, D>(run)? != Some(1..=1) {
        return Ok(None);
    }
    let (mut summary, costs) = (Summary::EMPTY, UnitCosts::default());
    flood.reset(run.starts, keep, terms, run)?;
    while flood.layer_len() > 0 {
        summary.add(flood.depth().into(), flood.layer_len(), run)?;
        record(flood, run)?;
        if summary.ends_at(flood.depth().into(), within) {
            break;
        }
        let advance = flood.advance::<D>(&mut FixedGoal::Nothing, &costs, terms, run)?;
        if costs.is_broken.load(Ordering::Relaxed) {
            return Ok(None);
        }
        if let Advance::Exhausted = advance {
            break;
        }
    }
    flood.spot_check::<D>(false, run)?;
    Ok(Some(summary))
}

/// Runs `attempt`. If it gives `None`, it must have dropped all that it allocated.
fn tentatively<S: StateSpace, T>(
    run: &mut Run<'_, S>,
    attempt: impl FnOnce(&mut Run<'_, S>) -> Result<Option<T>, Reason>,
) -> Result<Option<T>, Reason> {
    let (held, bound) = (run.budget().held(), run.min_cost);
    let result = attempt(run)?;
    if result.is_none() {
        run.budget().refund(run.budget().held() - held);
        run.min_cost = bound;
    }
    Ok(result)
}
