//! One depth-first pass over the paths whose f stays within a bound.

use std::mem::needs_drop;
use std::sync::atomic::{AtomicU64, Ordering};

use num_traits::Zero;

use super::branch::{Branch, Node};
use super::steer::Steer;
use crate::answer::path::Path;
use crate::answer::run::{Answer, Run, steering};
use crate::budget::Budget;
use crate::budget::reason::{Promise, Reason};
use crate::space::cost::{
    self, Cost, is_hopeless, is_infinite, is_integer, is_valid, saturating_sum,
};
use crate::space::{Side, StateSpace};

type NodeIn<S, Memo> = Node<<S as StateSpace>::State, <S as StateSpace>::Cost, Memo>;

/// How threads divide a pass. Each walks the top of the tree, numbers the subtrees that begin at
/// `depth`, and enters only those whose numbers it has drawn from a shared counter.
#[derive(Clone, Copy, Default)]
pub struct Share {
    pub depth: u32,
    /// How many subtrees this thread has come to, and the number of the one that it has drawn.
    pub seen: u64,
    pub drawn: Option<u64>,
}

/// What a pass has cut off.
#[derive(Clone, Copy)]
pub struct Cuts<C> {
    /// The least f that passed the bound.
    pub least: Option<C>,
    pub has_overflowed: bool,
}

pub struct Pass<S: StateSpace, Memo> {
    branch: Branch<S::State, S::Cost, Memo>,
    /// The nodes within the bound that wait for their turn.
    pub stack: Vec<NodeIn<S, Memo>>,
    bound: S::Cost,
    pub cuts: Cuts<S::Cost>,
    pub share: Share,
    /// Whether a move may leave g as it was. Until then, states right on the bound, which are most,
    /// need not be watched for cycles: one more lap passes the bound, and the next pass watches them.
    has_free_moves: bool,
    /// How many states' own memory has been charged for.
    charged: usize,
    /// What went wrong while successors were being made, and at which state.
    fault: Option<(S::State, Reason)>,
}

impl<S: StateSpace, Memo> Default for Pass<S, Memo> {
    fn default() -> Self {
        let (branch, stack, share, charged) = Default::default();
        let cuts = Cuts { least: None, has_overflowed: false };
        // A float sum can swallow a move's cost.
        Self {
            branch,
            stack,
            bound: Zero::zero(),
            cuts,
            share,
            has_free_moves: !is_integer::<S::Cost>(),
            charged,
            fault: None,
        }
    }
}

impl<C: Cost> Cuts<C> {
    /// The f of a state, unless that passes `bound` or the estimate is hopeless.
    #[inline(always)]
    fn admit(&mut self, g: C, h: C, bound: C) -> Result<Option<C>, Reason> {
        let f = match g.checked_sum(h) {
            // The greatest integer overflows when anything is added to it, which spares a test.
            Some(f) if is_valid(h) && (is_integer::<C>() && !g.is_zero() || !is_hopeless(h)) => f,
            _ if !is_valid(h) => return Err(Reason::bad_estimate(h)),
            _ => {
                std::hint::cold_path();
                let Some(h) = steering(g, h) else { return Ok(None) };
                saturating_sum(g, h)
            }
        };
        if f <= bound {
            return Ok(Some(f));
        }
        if self.least.is_none_or(|least| f < least) {
            std::hint::cold_path();
            self.least = Some(f);
        }
        Ok(None)
    }

    pub fn merge(self, other: Self) -> Self {
        let least = self.least.into_iter().chain(other.least).reduce(cost::min);
        Self { least, has_overflowed: self.has_overflowed || other.has_overflowed }
    }
}

impl<S: StateSpace, Memo: Clone + PartialEq> Pass<S, Memo> {
    /// Begins a pass within `bound`.
    pub fn begin(
        &mut self,
        bound: S::Cost,
        guide: &mut impl Steer<S, Memo = Memo>,
        run: &mut Run<'_, S>,
    ) -> Result<(), Reason> {
        (self.bound, self.cuts) = (bound, Cuts { least: None, has_overflowed: false });
        // An f that has saturated does not rise with another lap.
        self.has_free_moves |= is_hopeless(bound);
        self.stack.clear();
        for start in run.starts.iter().rev() {
            let ((memo, h), g) = (guide.start(start), Zero::zero());
            if let Some(f) =
                self.cuts.admit(g, h, bound).map_err(|reason| run.blame(start, reason))?
            {
                run.budget().push(
                    &mut self.stack,
                    Node { state: start.clone(), memo, g, f, depth: 0, nth: 0 },
                )?;
            }
        }
        Ok(())
    }

    /// Walks on to the next goal, and returns its cost. After a stop on expansions it can go on.
    #[inline]
    pub fn next_goal<G: Steer<S, Memo = Memo>>(
        &mut self,
        guide: &mut G,
        counter: Option<&AtomicU64>,
        run: &mut Run<'_, S>,
    ) -> Answer<S::Cost> {
        let mut first = None;
        while let Some(node) = first.take().or_else(|| self.stack.pop()) {
            let is_root_of_share = counter.is_some() && node.depth == self.share.depth;
            if is_root_of_share && !self.share.claim(counter) {
                continue;
            }
            self.branch.cut_back(node.depth, run.budget())?;
            let is_watched = node.f < self.bound || self.has_free_moves;
            if !self.branch.place(node, is_watched) {
                continue;
            }
            let node = self.branch.tip().0;
            if guide.is_goal(&node.state) {
                return Ok(Some(node.g));
            }
            if let Err(reason) = run.expand(&node.state, Side::Forward) {
                self.stack.extend(self.branch.pop());
                self.share.seen -= u64::from(is_root_of_share);
                return Err(reason);
            }
            first = self.expand(guide, run)?;
        }
        Ok(None)
    }

    /// Stacks the successors of the branch's tip that are within the bound. The first of them may be
    /// returned instead, which spares it the trip.
    #[inline(always)]
    fn expand<G: Steer<S, Memo = Memo>>(
        &mut self,
        guide: &mut G,
        run: &mut Run<'_, S>,
    ) -> Answer<NodeIn<S, Memo>> {
        let Self { branch, stack, bound, cuts, charged, fault, .. } = self;
        let ((parent, came_from), space, budget, base) =
            (branch.tip(), run.space, run.budget(), stack.len());
        let discovered = &mut run.ticker.counts.discovered;
        // Copies stay in registers, where the originals would be read again after every push.
        let (parent_g, depth, bound) = (parent.g, parent.depth + 1, *bound);
        let (mut first, mut meets_free_move, mut moves) = (None, false, 0);
        space.successors(
            &parent.state,
            #[inline(always)]
            |action, state, cost| {
                moves += 1;
                if !guide.allows(&parent.memo, &action) {
                    return;
                }
                if cost > Zero::zero() && state == *came_from {
                    return;
                }
                let g = match parent_g.checked_sum(cost) {
                    Some(g) if cost > Zero::zero() && !is_infinite(cost) => g,
                    Some(g) if cost.is_zero() => {
                        meets_free_move = true;
                        g
                    }
                    _ if is_valid(cost) => return cuts.has_overflowed |= !is_infinite(cost),
                    _ => return *fault = Some((parent.state.clone(), Reason::bad_cost(cost))),
                };
                let (memo, h) = guide.follow(&parent.memo, &action, &state);
                let f = match cuts.admit(g, h, bound) {
                    Ok(Some(f)) => f,
                    Ok(None) => return,
                    Err(reason) => return *fault = Some((state, reason)),
                };
                *discovered += 1;
                // Counting moves takes time, so it is left out where it can be.
                let is_counted = const { G::TELLS_MOVES_APART || S::CLOSURE.is_some() };
                let nth = if is_counted { moves - 1 } else { 0 };
                let mut node = Node { state, memo, g, f, depth, nth };
                if const { G::LOOKUPS > 0 } {
                    guide.prepare(0, &node.state, &mut node.memo);
                }
                let live = stack.len() + node.depth as usize;
                let stored = charge(live, charged, &node.state, space, budget).and_then(|()| {
                    if const { G::LOOKUPS == 0 } && first.is_none() {
                        first = Some(node);
                        Ok(())
                    } else {
                        budget.push(stack, node)
                    }
                });
                if let Err(reason) = stored {
                    *fault = Some((parent.state.clone(), reason));
                }
            },
        );
        if let Some((state, reason)) = &*fault {
            return Err(if reason.is_limit() { *reason } else { run.blame(state, *reason) });
        }
        if meets_free_move && !std::mem::replace(&mut self.has_free_moves, true) {
            self.branch.watch_all();
        }
        for nth in 0..G::LOOKUPS {
            self.sift(base, nth, guide, run)?;
        }
        Ok(first)
    }

    /// Drops the nodes from `base` on that slow estimate number `nth` puts past the bound, and
    /// prepares the next estimate for the rest.
    #[inline(always)]
    fn sift<G: Steer<S, Memo = Memo>>(
        &mut self,
        base: usize,
        nth: usize,
        guide: &mut G,
        run: &mut Run<'_, S>,
    ) -> Result<(), Reason> {
        let (nodes, mut kept) = (&mut self.stack[base..], 0);
        for position in 0..nodes.len() {
            let node = &mut nodes[position];
            let h = guide.look_up(nth, &node.state, &mut node.memo);
            if let Some(f) = self
                .cuts
                .admit(node.g, h, self.bound)
                .map_err(|reason| run.blame(&node.state, reason))?
            {
                node.f = cost::max(node.f, f);
                if nth + 1 < G::LOOKUPS {
                    guide.prepare(nth + 1, &node.state, &mut node.memo);
                }
                nodes.swap(kept, position);
                kept += 1;
            }
        }
        run.ticker.counts.discovered -= (nodes.len() - kept) as u64;
        self.stack.truncate(base + kept);
        Ok(())
    }

    /// The cost of the first move on the branch that has one.
    pub fn first_cost(&self) -> Option<S::Cost> {
        self.branch.nodes().map(|node| node.g).find(|g| !g.is_zero())
    }

    /// The path to the goal that [`next_goal`](Self::next_goal) has just found.
    pub fn path(&self, run: &mut Run<'_, S>) -> Result<Path<S>, Reason> {
        let mut path =
            Path::<S> { states: Vec::new(), moves: Vec::new(), cost: self.branch.tip().0.g };
        run.reserve_answer(&mut path.states, self.branch.nodes().len())?;
        run.reserve_answer(&mut path.moves, self.branch.nodes().len() - 1)?;
        let mut parent = None;
        for node in self.branch.nodes() {
            if let Some(parent) = parent.replace(node) {
                path.moves.push(move_between(parent, node, run)?);
            }
            run.push_answer(&mut path.states, node.state.clone())?;
        }
        Ok(path)
    }
}

fn move_between<S: StateSpace, Memo>(
    parent: &NodeIn<S, Memo>,
    node: &NodeIn<S, Memo>,
    run: &mut Run<'_, S>,
) -> Result<S::Move, Reason> {
    if let Some(closure) = S::CLOSURE {
        return Ok((closure.numbered)(node.nth));
    }
    run.ticker.tick()?;
    let (mut nth, mut found) = (0, None);
    run.space.successors(&parent.state, |action, next, cost| {
        let arrives = next == node.state && parent.g.checked_sum(cost) == Some(node.g);
        if found.is_none() && nth >= node.nth && arrives {
            found = Some(action);
        }
        nth += 1;
    });
    found.ok_or_else(|| run.broken(&parent.state, Promise::Steady))
}

/// Charges for the memory that a state owns, whenever more states are `live` than ever before.
#[inline(always)]
fn charge<S: StateSpace>(
    live: usize,
    charged: &mut usize,
    state: &S::State,
    space: &S,
    budget: &Budget<'_>,
) -> Result<(), Reason> {
    if const { needs_drop::<S::State>() } && live >= *charged {
        *charged += 1;
        return budget.charge(space.heap_bytes(state));
    }
    Ok(())
}

impl Share {
    /// Whether the subtree that this thread has just come to is its own.
    fn claim(&mut self, counter: Option<&AtomicU64>) -> bool {
        if self.drawn.is_none_or(|drawn| drawn < self.seen) {
            self.drawn = counter.map(|counter| counter.fetch_add(1, Ordering::Relaxed));
        }
        self.seen += 1;
        self.drawn == Some(self.seen - 1)
    }
}
