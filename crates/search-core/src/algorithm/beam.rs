//! Beam search, and an anytime search made of ever wider beams.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::weighted::bound_at_starts;
use crate::answer::outcome::Outcome;
use crate::answer::path::{Bounded, Path};
use crate::answer::run::{Run, steering};
use crate::budget::Budget;
use crate::budget::account::Account;
use crate::budget::reason::Reason;
use crate::registry::{Id, Registry};
use crate::search::Search;
use crate::search::setting::outcome;
use crate::search::watch::Watch;
use crate::space::StateSpace;
use crate::space::cost::{is_valid, max, min, saturating_sum};
use crate::space::direction::{Forward, roots};
use crate::store::Store;
use crate::tree::parents::Parents;
use crate::tree::{Labels, Listener, Tree};

/// An anytime search gives a beam up after this many layers, as it may be lost in an endless space.
/// Each wider beam may go twice as deep.
const FIRST_DEPTH: u64 = 1024;

impl<S: StateSpace, K: Store<S>, W: Watch<S::State>> Search<'_, S, K, W> {
    /// Searches layer by layer, but keeps only the `width` states of each layer with the lowest cost
    /// plus estimate. It ends at the first layer that holds a goal.
    ///
    /// A beam that dies out after it has dropped states proves nothing, and is stopped with
    /// [`Reason::BeamDied`].
    ///
    /// # Complexity
    /// Time and memory are linear in `width` times the path's length.
    pub fn beam(
        &mut self,
        is_goal: impl FnMut(&S::State) -> bool,
        estimate: impl FnMut(&S::State) -> S::Cost,
        width: usize,
    ) -> Outcome<S, Bounded<S>> {
        self.run(|_, run| {
            let mut beam = Beam::<S, K::Registry, _, _>::new(is_goal, estimate, run)?;
            let is_exhaustive = beam.run(width, u64::MAX, true, run)?;
            match beam.answer() {
                None if !is_exhaustive => Err(Reason::BeamDied),
                answer => Ok(answer),
            }
        })
    }

    /// Finds a path quickly, and then better ones until a limit ends the search, when it returns the
    /// best. Given time, it proves that path optimal. A limit stops it only if it has found none.
    ///
    /// It runs beams of doubling width, each of which ignores what cannot beat the best path so far.
    ///
    /// ```
    /// use search_core::{Limits, from_weighted_fn};
    ///
    /// let roads = from_weighted_fn(0u32, |&n| [(n + 1, 3u32), (n + 7, 19), (n + 10, 28)]);
    /// let best = roads.limits(Limits::new().max_expansions(100_000)).anytime(|&n| n == 100, |_| 0).unwrap();
    /// assert!(best.path.cost == 272 && best.is_optimal());
    /// ```
    pub fn anytime(
        &mut self,
        is_goal: impl FnMut(&S::State) -> bool,
        estimate: impl FnMut(&S::State) -> S::Cost,
    ) -> Outcome<S, Bounded<S>> {
        // A path that was found before the search was cancelled is still a good answer.
        let mut account = Account::begin(0);
        self.free_buffers();
        let result = self.setting.call(None, &mut account, |_, run| {
            let mut beam = Beam::<S, K::Registry, _, _>::new(is_goal, estimate, run)?;
            let mut width = 1usize;
            loop {
                let depth = FIRST_DEPTH.saturating_mul(width as u64);
                let is_over = match beam.run(width, depth, false, run) {
                    Ok(is_exhaustive) => is_exhaustive || beam.is_optimal(),
                    Err(reason)
                        if beam.best.is_some()
                            && (reason.is_limit() || reason == Reason::StoreFull) =>
                    {
                        true
                    }
                    Err(reason) => return Err(reason),
                };
                if is_over {
                    return Ok(beam.answer());
                }
                width = width.saturating_mul(2);
            }
        });
        outcome(result, &account)
    }
}

/// A state that may join the next layer.
#[derive(Clone, Copy)]
struct Candidate<C> {
    f: C,
    g: C,
    id: Id,
}

struct Beam<S: StateSpace, R: Registry<S>, G, H> {
    tree: Tree<S, Parents<S, R>>,
    is_goal: G,
    estimate: H,
    layer: Vec<Candidate<S::Cost>>,
    next: Vec<Candidate<S::Cost>>,
    best: Option<Path<S>>,
    lower_bound: S::Cost,
}

/// Gathers the next layer from the states that a tree reports.
struct Gatherer<'a, S: StateSpace, H> {
    next: &'a mut Vec<Candidate<S::Cost>>,
    estimate: &'a mut H,
    budget: &'a Budget<'a>,
    fault: Option<(Reason, usize)>,
}

impl<S: StateSpace, H: FnMut(&S::State) -> S::Cost> Listener<S> for Gatherer<'_, S, H> {
    #[inline]
    fn hear<'s>(&mut self, state: impl FnOnce() -> Cow<'s, S::State>, id: usize, g: S::Cost)
    where
        S::State: 's,
    {
        let h = (self.estimate)(&state());
        let stored = match steering(g, h) {
            _ if !is_valid(h) => Err(Reason::bad_estimate(h)),
            Some(h) => {
                self.budget.push(self.next, Candidate { f: saturating_sum(g, h), g, id: id as Id })
            }
            None => Ok(()),
        };
        self.fault = self.fault.or(stored.err().map(|reason| (reason, id)));
    }
}

impl<S: StateSpace, R: Registry<S>, G: FnMut(&S::State) -> bool, H: FnMut(&S::State) -> S::Cost>
    Beam<S, R, G, H>
{
    fn new(is_goal: G, mut estimate: H, run: &mut Run<'_, S>) -> Result<Self, Reason> {
        let (lower_bound, tree) = (bound_at_starts(&mut estimate, run)?, Tree::default());
        Ok(Self {
            tree,
            is_goal,
            estimate,
            layer: Vec::new(),
            next: Vec::new(),
            best: None,
            lower_bound,
        })
    }

    fn answer(self) -> Option<Bounded<S>> {
        self.best.map(|path| Bounded::<S> { lower_bound: min(self.lower_bound, path.cost), path })
    }

    fn is_optimal(&self) -> bool {
        self.best.as_ref().is_some_and(|best| best.cost <= self.lower_bound)
    }

    /// Runs one beam. Returns whether it dropped nothing that could have beaten the best path.
    fn run(
        &mut self,
        width: usize,
        depth: u64,
        ends_at_goal: bool,
        run: &mut Run<'_, S>,
    ) -> Result<bool, Reason> {
        // An optimal path is either found or dropped, so none costs less than this and the best.
        let (mut least_dropped, mut too_far) = (None, None);
        for layers in 0.. {
            self.gather(layers == 0, run)?;
            self.next.retain(|state| state.g <= self.tree.labels.cost(state.id as usize));
            self.next.retain(|state| {
                let verdict = run.budget().limits.allow_distance(state.f);
                too_far = too_far.or(verdict.err());
                verdict.is_ok()
            });
            let has_goal = self.take_goals(run)?;
            let is_last = layers == depth || ends_at_goal && has_goal;
            let dropped = self.narrow(if is_last { 0 } else { width });
            least_dropped = least_dropped.into_iter().chain(dropped).reduce(min);
            if self.next.is_empty() {
                break;
            }
        }
        run.budget().check_cancel()?;
        let best = self.best.as_ref().map(|best| best.cost);
        if let Some(proved) = least_dropped.into_iter().chain(best).reduce(min) {
            self.lower_bound = max(self.lower_bound, proved);
            run.min_cost = self.lower_bound;
        }
        if least_dropped.is_none() && best.is_none() {
            too_far.map_or_else(|| self.tree.confirm_complete::<Forward>(run), Err)?;
        }
        Ok(least_dropped.is_none())
    }

    /// Removes the goals from `next`, and all that cannot beat the best path. The cheapest goal
    /// becomes the best path. Returns whether there was one.
    fn take_goals(&mut self, run: &mut Run<'_, S>) -> Result<bool, Reason> {
        let Self { tree, next, is_goal, best, .. } = self;
        next.retain(|state| best.as_ref().is_none_or(|best| state.f < best.cost));
        let goals = next.extract_if(.., |state| is_goal(&tree.state(run.space, state.id as usize)));
        let cheapest =
            goals.reduce(|cheapest, goal| if goal.g < cheapest.g { goal } else { cheapest });
        if let Some(goal) = cheapest {
            *best = Some(tree.path_from_root(goal.id as usize, run)?);
        }
        Ok(cheapest.is_some())
    }

    /// Keeps the `width` states of `next` with the lowest f, and returns the least f of the rest.
    fn narrow(&mut self, width: usize) -> Option<S::Cost> {
        if self.next.len() <= width {
            return None;
        }
        // Among equals the higher g goes first, as it is nearer a goal.
        self.next.select_nth_unstable_by(width, |a, b| {
            (a.f, b.g).partial_cmp(&(b.f, a.g)).unwrap_or(Ordering::Equal)
        });
        self.next.drain(width..).map(|state| state.f).reduce(min)
    }

    /// Makes `next` the starts, or else all that is new or cheaper one step from it.
    fn gather(&mut self, is_first: bool, run: &mut Run<'_, S>) -> Result<(), Reason> {
        let Self { tree, estimate, layer, next, .. } = self;
        std::mem::swap(layer, next);
        next.clear();
        let gatherer = &mut Gatherer { next, estimate, budget: run.budget(), fault: None };
        if is_first {
            layer.clear();
            tree.plant(roots(run.space, run.starts), gatherer, run)?;
        }
        for state in layer {
            tree.expand::<Forward>(state.id as usize, state.g, gatherer, run)?;
            if tree.batch.is_full() {
                tree.flush(gatherer, run)?;
            }
        }
        tree.flush(gatherer, run)?;
        match gatherer.fault {
            Some((reason, id)) if !reason.is_limit() => {
                Err(run.blame(&tree.state(run.space, id), reason))
            }
            fault => fault.map_or(Ok(()), |(reason, _)| Err(reason)),
        }
    }
}
