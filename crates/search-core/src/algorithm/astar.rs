//! A*, and Dijkstra's algorithm as A* with no heuristic.

use num_traits::Zero;

use crate::cost::saturating_sum;
use crate::direction::{Direction, Forward};
use crate::hardware::prefetch;
use crate::meter::Meter;
use crate::search::Answer;
use crate::store::open::{Entry, Open};
use crate::store::{BATCH, Id, Index, append, owns_memory};
use crate::{Cost, Outcome, Path, Reason, Search, StateSpace, Store};

impl<S: StateSpace, K: Store<S>> Search<'_, S, K> {
    /// Finds a cheapest path to a goal, guided by `estimate` of the cost that remains.
    ///
    /// The path is optimal if `estimate` never overestimates. It need not be consistent.
    ///
    /// ```
    /// let steps = |&(x, y): &(i32, i32)| [((x + 1, y), 2), ((x, y + 1), 2), ((x + 1, y + 1), 3)];
    /// let path = search_core::from_weighted_fn((0, 0), steps)
    ///     .astar(|&cell| cell == (5, 3), |&(x, y)| 2 * (5 - x).max(3 - y).max(0))
    ///     .unwrap();
    /// assert_eq!(path.cost, 13);
    /// ```
    ///
    /// # Complexity
    /// With a consistent estimate, each state is expanded at most once, and time and memory are
    /// nearly linear in the states generated. An inconsistent one may expand a state again.
    pub fn astar(
        &mut self,
        mut is_goal: impl FnMut(&S::State) -> bool,
        mut estimate: impl FnMut(&S::State) -> S::Cost,
    ) -> Outcome<S> {
        self.run(|space, starts, scratch, meter| {
            let tree = &mut scratch.best_first;
            let estimate = &mut |state: &_, _: &mut Meter<'_, S>| Ok(estimate(state));
            let mut search = || {
                tree.reset(space, starts, estimate, meter)?;
                while let Some(id) = tree.pop(space, estimate, meter)? {
                    if is_goal(tree.state(id)) {
                        return tree.path_to(space, id, meter).map(Some);
                    }
                    tree.expand::<Forward>(space, id, meter)?;
                }
                tree.exhausted(space)
            };
            search().inspect_err(|_| meter.nearest = tree.nearest_path(space))
        })
    }

    /// Finds a cheapest path to a goal with no heuristic.
    pub fn dijkstra(&mut self, is_goal: impl FnMut(&S::State) -> bool) -> Outcome<S> {
        self.astar(is_goal, |_| Zero::zero())
    }
}

/// A heuristic that is handed the meter, in case it is slow.
pub trait Estimate<S: StateSpace>:
    FnMut(&S::State, &mut Meter<'_, S>) -> Result<S::Cost, Reason>
{
}

impl<S: StateSpace, F> Estimate<S> for F where
    F: FnMut(&S::State, &mut Meter<'_, S>) -> Result<S::Cost, Reason>
{
}

/// The best known way to a state. A start is its own parent.
#[derive(Clone, Copy)]
struct Node<C> {
    g: C,
    parent: Id,
}

struct Successor<S: StateSpace> {
    key: u64,
    state: S::State,
    node: Node<S::Cost>,
}

/// The search tree and open list of A*.
pub struct BestFirst<S: StateSpace, I> {
    index: I,
    nodes: Vec<Node<S::Cost>>,
    open: Open<S::Cost>,
    /// Successors that are generated but not yet relaxed.
    pending: Vec<Successor<S>>,
    /// The far ends of moves whose g overflowed.
    overflowed: Vec<S::State>,
    /// The lowest estimate seen, and where.
    nearest: Option<(S::Cost, Id)>,
}

impl<S: StateSpace, I: Default> Default for BestFirst<S, I> {
    fn default() -> Self {
        let (index, nodes, open, pending, overflowed) = Default::default();
        Self { index, nodes, open, pending, overflowed, nearest: None }
    }
}

impl<S: StateSpace, I: Index<S>> BestFirst<S, I> {
    pub fn reset(
        &mut self,
        space: &S,
        starts: &[S::State],
        estimate: &mut impl Estimate<S>,
        meter: &mut Meter<'_, S>,
    ) -> Result<(), Reason> {
        self.nearest = None;
        self.index.reset(space, meter)?;
        self.nodes.clear();
        self.open.clear(meter);
        self.overflowed.clear();
        self.pending.clear();
        self.pending.reserve(16);
        let node = Node { g: Zero::zero(), parent: Id::MAX };
        let seed =
            |start: &S::State| Successor { key: I::key(space, start), state: start.clone(), node };
        self.pending.extend(starts.iter().map(seed));
        self.relax(space, estimate, meter)
    }

    /// The open state with the lowest f.
    #[inline(always)]
    pub fn pop(
        &mut self,
        space: &S,
        estimate: &mut impl Estimate<S>,
        meter: &mut Meter<'_, S>,
    ) -> Result<Option<Id>, Reason> {
        loop {
            if let Some(id) = self.pop_at_floor(space, estimate, meter)? {
                return Ok(Some(id));
            }
            if !self.rise(meter)? {
                return Ok(None);
            }
        }
    }

    /// An open state whose f is the current lower bound.
    #[inline(always)]
    pub fn pop_at_floor(
        &mut self,
        space: &S,
        estimate: &mut impl Estimate<S>,
        meter: &mut Meter<'_, S>,
    ) -> Result<Option<Id>, Reason> {
        // States of equal f may be expanded in any order, so a large search lets their
        // successors wait while their slots are fetched.
        let full = if self.index.is_large() { BATCH / 2 } else { 1 };
        loop {
            if self.pending.len() >= full || self.open.level_is_empty() && !self.pending.is_empty()
            {
                self.relax(space, estimate, meter)?;
            }
            let Some(Entry { g, id, .. }) = self.open.pop() else { return Ok(None) };
            if self.index.is_large()
                && let Some((soon, later)) = self.open.peek(8).zip(self.open.peek(16))
            {
                prefetch(&self.nodes, later.id as usize);
                prefetch(self.index.states(), later.id as usize);
                prefetch(self.index.states(), self.nodes[soon.id as usize].parent as usize);
            }
            // An entry is stale once a cheaper way to its state has been found.
            if g == self.cost(id) {
                meter.raise_bound(self.open.floor())?;
                return Ok(Some(id));
            }
        }
    }

    /// Moves on to the next f, once `pop_at_floor` has nothing. False if nothing is open.
    #[inline]
    pub fn rise(&mut self, meter: &mut Meter<'_, S>) -> Result<bool, Reason> {
        self.open.rise(|entry| entry.g == self.nodes[entry.id as usize].g, meter)
    }

    /// Generates the successors of a popped state.
    #[inline(always)]
    pub fn expand<D: Direction<S>>(
        &mut self,
        space: &S,
        id: Id,
        meter: &mut Meter<'_, S>,
    ) -> Result<(), Reason> {
        let Self { index, nodes, pending, overflowed, .. } = self;
        let Node { g, parent } = nodes[id as usize];
        let (state, came_from) = (&index.states()[id as usize], &index.states()[parent as usize]);
        meter.expand(state, D::SIDE)?;
        let (mut verdict, is_large) = (Ok(()), index.is_large());
        D::neighbours(
            space,
            state,
            #[inline(always)]
            |next, cost| {
                if let Err(reason) = meter.check_cost(state, cost) {
                    verdict = Err(reason);
                } else if !(is_large && next == *came_from) {
                    if let Some(g) = g.checked_sum(cost) {
                        let key = I::key(space, &next);
                        if is_large {
                            index.prefetch(key);
                        } else if !owns_memory::<S>()
                            && index
                                .get(key, &next)
                                .is_some_and(|known| nodes[known as usize].g <= g)
                        {
                            return;
                        }
                        append(pending, || Successor {
                            key,
                            state: next,
                            node: Node { g, parent: id },
                        });
                    } else {
                        verdict = verdict.and(meter.push(overflowed, next));
                    }
                }
            },
        );
        verdict
    }

    /// Opens each pending successor that is new or now cheaper.
    #[inline(always)]
    fn relax(
        &mut self,
        space: &S,
        estimate: &mut impl Estimate<S>,
        meter: &mut Meter<'_, S>,
    ) -> Result<(), Reason> {
        self.index.reserve(self.pending.len(), space, meter)?;
        meter.reserve(&mut self.nodes, self.pending.len())?;
        if self.index.is_large() {
            self.pending.iter().for_each(|next| {
                prefetch(&self.nodes, self.index.prefetch_state(next.key) as usize)
            });
        }
        for Successor { key, state, node } in self.pending.drain(..) {
            let (id, is_new) = self.index.intern(key, state);
            if is_new {
                // A parent is older than its child, so only a start's is cut down.
                self.nodes.push(Node { parent: node.parent.min(id), ..node });
                meter.stats.discovered += 1;
            } else if node.g < self.nodes[id as usize].g {
                self.nodes[id as usize] = node;
            } else {
                continue;
            }
            let state = &self.index.states()[id as usize];
            let h = estimate(state, meter)?;
            let h = meter.check_estimate(state, h)?;
            if self.nearest.is_none_or(|(lowest, _)| h < lowest) {
                self.nearest = Some((h, id));
            }
            self.open.push(Entry { f: saturating_sum(node.g, h), g: node.g, id }, meter)?;
        }
        Ok(())
    }

    /// The answer when nothing is left open: unreachable, unless an overflow hid some state.
    pub fn exhausted<T>(&self, space: &S) -> Answer<T> {
        let is_hidden = |state| self.find(space, state).is_none();
        if self.overflowed.iter().any(is_hidden) { Err(Reason::CostOverflow) } else { Ok(None) }
    }

    /// The states from `id` back to its start.
    pub fn ancestry(&self, id: Id) -> impl Iterator<Item = S::State> {
        let parent = |&id: &Id| Some(self.nodes[id as usize].parent).filter(|&parent| parent != id);
        std::iter::successors(Some(id), parent).map(|id| self.state(id).clone())
    }

    pub fn path_to(&self, space: &S, id: Id, meter: &mut Meter<'_, S>) -> Result<Path<S>, Reason> {
        let mut states = meter.collect(space, self.ancestry(id))?;
        states.reverse();
        Path::replay(space, states, meter)
    }

    /// The limits are spent by now, so this runs outside them.
    fn nearest_path(&self, space: &S) -> Option<Path<S>> {
        self.path_to(space, self.nearest?.1, &mut Meter::new(&crate::Limits::new())).ok()
    }

    #[inline(always)]
    pub fn state(&self, id: Id) -> &S::State {
        &self.index.states()[id as usize]
    }

    #[inline(always)]
    pub fn cost(&self, id: Id) -> S::Cost {
        self.nodes[id as usize].g
    }

    #[inline]
    pub fn find(&self, space: &S, state: &S::State) -> Option<Id> {
        self.index.find(space, state)
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn floor(&self) -> S::Cost {
        self.open.floor()
    }

    /// The open states, if nothing is pending.
    pub fn frontier(&self) -> impl Iterator<Item = Id> {
        self.open.entries().filter(|entry| entry.g == self.cost(entry.id)).map(|entry| entry.id)
    }
}
