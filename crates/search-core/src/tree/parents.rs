//! Labels that keep each state's parent and last move, and the paths that they give.

use std::marker::PhantomData;

use super::{ArrivalIn, Change, Labels, Tree, WaitingIn};
use crate::answer::path::Path;
use crate::answer::replay;
use crate::answer::run::Run;
use crate::budget::reason::{Promise, Reason};
use crate::budget::spares::Recycled;
use crate::budget::{Budget, with_room};
use crate::hardware::prefetch;
use crate::registry::{Id, NO_ID, Registry};
use crate::space::StateSpace;

#[derive(Clone, Copy)]
struct Node<C> {
    g: C,
    parent: Id,
}

pub struct Parents<S: StateSpace, R> {
    nodes: Recycled<Node<S::Cost>>,
    /// The step into each state, with its cost. A closure's moves are kept as their numbers. Any
    /// other space's are kept only if `keeps_moves`, and can otherwise be found by asking again.
    numbers: Recycled<(u32, S::Cost)>,
    moves: Recycled<(Option<S::Move>, S::Cost)>,
    pub keeps_moves: bool,
    registry: PhantomData<R>,
}

impl<S: StateSpace, R> Default for Parents<S, R> {
    fn default() -> Self {
        let (nodes, numbers, moves) = Default::default();
        Self { nodes, numbers, moves, keeps_moves: false, registry: PhantomData }
    }
}

/// Sets the item at `id`, which is one past the end if it `is_new`.
#[inline(always)]
fn store<T>(column: &mut Vec<T>, id: usize, is_new: bool, item: impl FnOnce() -> T) {
    if is_new { with_room(column).push(item()) } else { column[id] = item() }
}

impl<S: StateSpace, R: Registry<S>> Labels<S> for Parents<S, R> {
    type Registry = R;
    type Id = Id;

    #[inline]
    fn reset(&mut self, _: &S, _: &Budget<'_>) -> Result<(), Reason> {
        self.nodes.clear();
        self.numbers.clear();
        self.moves.clear();
        Ok(())
    }

    #[inline]
    fn reserve(
        &mut self,
        room: usize,
        _: &[WaitingIn<S>],
        budget: &Budget<'_>,
    ) -> Result<(), Reason> {
        if const { S::CLOSURE.is_some() } {
            budget.reserve(&mut self.numbers, room)?;
        } else if self.keeps_moves {
            budget.reserve(&mut self.moves, room)?;
        }
        budget.reserve(&mut self.nodes, room)
    }

    #[inline(always)]
    fn relax(
        &mut self,
        id: usize,
        is_new: bool,
        arrival: ArrivalIn<S>,
        may_improve: bool,
        _: &Budget<'_>,
    ) -> Change {
        let ArrivalIn::<S> { g, parent, action, cost } = arrival;
        if !(is_new || may_improve && g < self.nodes[id].g) {
            return Change::None;
        }
        store(&mut self.nodes, id, is_new, || Node { g, parent });
        if let Some(closure) = S::CLOSURE {
            store(&mut self.numbers, id, is_new, || {
                (action.as_ref().map_or(0, closure.number), cost)
            });
        } else if self.keeps_moves {
            store(&mut self.moves, id, is_new, || (action, cost));
        }
        if is_new { Change::First } else { Change::Cheaper }
    }

    #[inline(always)]
    fn cost(&self, id: usize) -> S::Cost {
        self.nodes[id].g
    }

    #[inline(always)]
    fn parent(&self, id: usize) -> Id {
        self.nodes[id].parent
    }

    #[inline(always)]
    fn prefetch(&self, id: usize) {
        prefetch(&self.nodes, id);
    }
}

/// How a path gets a move out of the tree: by taking it, if the tree is finished, or by cloning it.
pub type Fetch<Move> = fn(&mut Option<Move>) -> Option<Move>;

impl<S: StateSpace, R: Registry<S>> Tree<S, Parents<S, R>> {
    /// The ids from `id` back to its root.
    fn ancestors(&self, id: usize, run: &mut Run<'_, S>) -> Result<Vec<Id>, Reason> {
        let (mut ids, mut id) = (Vec::new(), id as Id);
        while id != NO_ID {
            run.reserve_answer(&mut ids, 1)?;
            ids.push(id);
            id = self.labels.nodes[id as usize].parent;
        }
        Ok(ids)
    }

    fn states<'i>(
        &self,
        ids: impl ExactSizeIterator<Item = &'i Id>,
        run: &mut Run<'_, S>,
    ) -> Result<Vec<S::State>, Reason> {
        let mut states = Vec::new();
        run.reserve_answer(&mut states, ids.len())?;
        for &id in ids {
            run.push_answer(&mut states, self.state(run.space, id as usize).into_owned())?;
        }
        Ok(states)
    }

    /// The path from a start to `id`, in a tree that grew forward and kept its moves.
    pub fn take_path(
        &mut self,
        id: usize,
        fetch: Fetch<S::Move>,
        run: &mut Run<'_, S>,
    ) -> Result<Path<S>, Reason> {
        if const { S::CLOSURE.is_some() || S::HAS_CLASSES } {
            return self.path_from_root(id, run);
        }
        let ids = self.ancestors(id, run)?;
        let states = self.states(ids.iter().rev(), run)?;
        let steps = ids.iter().rev().skip(1).map(|&id| {
            let (action, cost) = &mut self.labels.moves[id as usize];
            (fetch(action).expect("a finished tree gives one path"), *cost)
        });
        replay::recorded(states, steps, run)
    }

    /// The path from a start to `id`, in a tree that grew forward.
    pub fn path_from_root(&self, id: usize, run: &mut Run<'_, S>) -> Result<Path<S>, Reason> {
        let ids = self.ancestors(id, run)?;
        let states = self.states(ids.iter().rev(), run)?;
        if const { S::CLOSURE.is_none() || S::HAS_CLASSES } {
            return replay::from_start(states, Promise::Steady, run);
        }
        let steps = ids.iter().rev().skip(1).map(|&id| self.labels.numbers[id as usize]);
        replay::numbered(states, steps, run)
    }

    /// The states from `id` to a root, in a tree that grew backward.
    pub fn states_to_root(&self, id: usize, run: &mut Run<'_, S>) -> Result<Vec<S::State>, Reason> {
        let ids = self.ancestors(id, run)?;
        self.states(ids.iter(), run)
    }
}
