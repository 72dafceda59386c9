//! Best-first search: a tree, and an open list that says which of its states comes next.

use std::borrow::Cow;

use num_traits::Zero;

use super::{Labels, Listener, StoredId, Tree};
use crate::answer::run::{Run, steering};
use crate::budget::Budget;
use crate::budget::reason::Reason;
use crate::open::{Entry, Open};
use crate::registry::{NO_ID, Registry};
use crate::space::StateSpace;
use crate::space::cost::{Cost, is_valid, saturating_sum};
use crate::space::direction::Direction;

/// The order in which states are expanded.
pub trait Order<S: StateSpace> {
    type Priority: Cost;
    /// Whether there is an estimate at all.
    const IS_INFORMED: bool = true;
    /// Whether a state is opened again when a cheaper way to it is found.
    const REOPENS: bool = true;

    fn estimate(&mut self, state: &S::State) -> S::Cost;

    /// Lower goes first.
    fn priority(&self, g: S::Cost, h: S::Cost) -> Self::Priority;
}

/// The order of A*: by the cost so far plus an estimate of the rest.
pub struct ByTotal<H>(pub H);

impl<S: StateSpace, H: FnMut(&S::State) -> S::Cost> Order<S> for ByTotal<H> {
    type Priority = S::Cost;

    #[inline(always)]
    fn estimate(&mut self, state: &S::State) -> S::Cost {
        (self.0)(state)
    }

    #[inline(always)]
    fn priority(&self, g: S::Cost, h: S::Cost) -> S::Cost {
        saturating_sum(g, h)
    }
}

/// The order of Dijkstra's algorithm: by the cost so far.
pub struct ByCost;

impl<S: StateSpace> Order<S> for ByCost {
    type Priority = S::Cost;
    const IS_INFORMED: bool = false;

    #[inline(always)]
    fn estimate(&mut self, _: &S::State) -> S::Cost {
        Zero::zero()
    }

    #[inline(always)]
    fn priority(&self, g: S::Cost, _: S::Cost) -> S::Cost {
        g
    }
}

/// An open state: its priority `f`, the cost `g` of the way to it, and its `id`.
pub type Node<S, P> = Entry<P, <S as StateSpace>::Cost, usize>;

pub struct BestFirst<S: StateSpace, L: Labels<S>, P = <S as StateSpace>::Cost> {
    pub tree: Tree<S, L>,
    frontier: Frontier<P, S::Cost, L::Id>,
    /// The state that has left the open list, but has not been expanded yet.
    best: Option<Node<S, P>>,
}

struct Frontier<P, C, I> {
    open: Open<P, C, I>,
    /// The lowest estimate so far, and its state.
    nearest: Option<(C, usize)>,
    /// The first estimate that was negative or NaN, and its state.
    invalid: Option<(C, usize)>,
}

impl<S: StateSpace, L: Labels<S>, P: Cost> Default for BestFirst<S, L, P> {
    #[inline]
    fn default() -> Self {
        let frontier = Frontier { open: Open::default(), nearest: None, invalid: None };
        Self { tree: Tree::default(), frontier, best: None }
    }
}

/// Puts the states that a tree reports on the open list.
struct Opener<'a, S: StateSpace, O: Order<S>, I> {
    frontier: &'a mut Frontier<O::Priority, S::Cost, I>,
    order: &'a mut O,
    budget: &'a Budget<'a>,
}

impl<S: StateSpace, O: Order<S>, I: StoredId> Listener<S> for Opener<'_, S, O, I> {
    const MAY_IMPROVE: bool = O::REOPENS;

    #[inline(always)]
    fn hear<'s>(&mut self, state: impl FnOnce() -> Cow<'s, S::State>, id: usize, g: S::Cost)
    where
        S::State: 's,
    {
        let mut h = Zero::zero();
        if const { O::IS_INFORMED } {
            let estimate = self.order.estimate(&state());
            if !is_valid(estimate) {
                self.frontier.invalid.get_or_insert((estimate, id));
                return;
            }
            if self.frontier.nearest.is_none_or(|(lowest, _)| estimate < lowest) {
                self.frontier.nearest = Some((estimate, id));
            }
            let Some(estimate) = steering(g, estimate) else { return };
            h = estimate;
        }
        let f = self.order.priority(g, h);
        if id == 0 && g.is_zero() {
            self.frontier.open.expect(f);
        }
        self.frontier.open.push(Entry { f, g, id: I::from_id(id) }, self.budget);
    }
}

impl<P, C, I> Frontier<P, C, I> {
    #[inline(always)]
    fn opener<'a, 'r: 'a, S, O>(
        &'a mut self,
        order: &'a mut O,
        run: &Run<'r, S>,
    ) -> Opener<'a, S, O, I>
    where
        S: StateSpace<Cost = C>,
        O: Order<S, Priority = P>,
    {
        Opener { frontier: self, order, budget: run.budget() }
    }
}

impl<S: StateSpace, L: Labels<S>, P: Cost> BestFirst<S, L, P> {
    /// Starts afresh with `roots` open.
    #[inline]
    pub fn reset(
        &mut self,
        roots: impl Iterator<Item = S::State>,
        order: &mut impl Order<S, Priority = P>,
        run: &mut Run<'_, S>,
    ) -> Result<(), Reason> {
        self.frontier.open.clear();
        (self.best, self.frontier.nearest, self.frontier.invalid) = (None, None, None);
        self.tree.plant(roots, &mut self.frontier.opener(order, run), run)
    }

    /// The open state with the lowest priority. It stays the best until it is expanded or skipped.
    #[inline(always)]
    pub fn best(
        &mut self,
        order: &mut impl Order<S, Priority = P>,
        run: &mut Run<'_, S>,
    ) -> Result<Option<Node<S, P>>, Reason> {
        let Self { tree, frontier, best } = self;
        if best.is_some() {
            return Ok(*best);
        }
        loop {
            // States that tie may be expanded in any order, so their successors can share a batch.
            if !tree.batch.is_empty() && (tree.batch.is_full() || !frontier.open.is_on_plateau()) {
                tree.flush(&mut frontier.opener(order, run), run)?;
                if tree.batch.is_large() {
                    prefetch_upcoming(tree, &frontier.open);
                }
            }
            if let Some((estimate, id)) = frontier.invalid {
                return Err(run.blame(&tree.state(run.space, id), Reason::bad_estimate(estimate)));
            }
            let Some(entry) = frontier.open.pop(run.budget())? else { return Ok(None) };
            // An entry is stale once a cheaper way to its state has been found.
            if entry.g <= tree.labels.cost(entry.id.id()) {
                let node = Entry { f: entry.f, g: entry.g, id: entry.id.id() };
                *best = Some(node);
                return Ok(Some(node));
            }
        }
    }

    /// Expands the state that [`best`](Self::best) gave, unless a limit forbids it.
    #[inline(always)]
    pub fn expand<D: Direction<S>>(
        &mut self,
        node: Node<S, P>,
        order: &mut impl Order<S, Priority = P>,
        run: &mut Run<'_, S>,
    ) -> Result<(), Reason> {
        self.tree.expand::<D>(node.id, node.g, &mut self.frontier.opener(order, run), run)?;
        self.best = None;
        Ok(())
    }

    /// The state that [`best`](Self::best) gave, if it has not been expanded yet.
    #[inline(always)]
    pub fn taken(&self) -> Option<Node<S, P>> {
        self.best
    }

    /// Closes the best state without expanding it.
    pub fn skip(&mut self) {
        self.best = None;
    }

    /// The state with the lowest estimate so far.
    pub fn nearest(&self) -> Option<usize> {
        self.frontier.nearest.map(|(_, id)| id)
    }

    /// Frees all but the states and their labels.
    pub fn release_search(&mut self, budget: &Budget<'_>) {
        self.frontier.open.release(budget);
        self.tree.registry.release_index(budget);
    }

    /// The open states, just after a call of [`best`](Self::best) that raised the priority.
    pub fn open_states(&self) -> impl Iterator<Item = usize> {
        let entries =
            self.frontier.open.entries().filter(|&(g, id)| g <= self.tree.labels.cost(id.id()));
        self.best.iter().map(|best| best.id).chain(entries.map(|(_, id)| id.id()))
    }
}

/// Starts to fetch what the expansions of the next batch will read.
#[inline(never)]
fn prefetch_upcoming<S: StateSpace, L: Labels<S>, P: Cost>(
    tree: &Tree<S, L>,
    open: &Open<P, S::Cost, L::Id>,
) {
    let (mut ids, mut count) = ([0; 48], 0);
    for (slot, id) in ids.iter_mut().zip(open.upcoming().map(StoredId::id)) {
        tree.labels.prefetch(id);
        tree.registry.prefetch_state(id);
        (*slot, count) = (id, count + 1);
    }
    for parent in ids[..count.min(32)].iter().map(|&id| tree.labels.parent(id)) {
        tree.registry.prefetch_state(if parent == NO_ID { 0 } else { parent as usize });
    }
}
