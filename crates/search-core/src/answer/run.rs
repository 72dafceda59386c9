//! One call of an algorithm: what it may use, and what it has proved so far.

use std::borrow::Cow;

use num_traits::Zero;

use super::outcome::{Stop, Stopped};
use super::path::Path;
use crate::budget::Budget;
use crate::budget::reason::{Promise, Reason};
use crate::budget::ticker::Ticker;
use crate::space::cost::{Cost, is_hopeless, is_valid, to_f64};
use crate::space::{Side, StateSpace};

/// Found, unreachable or stopped, in the shape that `?` understands.
pub type Answer<T> = Result<Option<T>, Reason>;
pub type Observer<'a, State> = dyn FnMut(&State, Side) + 'a;

pub struct Run<'a, S: StateSpace> {
    pub space: &'a S,
    pub starts: &'a [S::State],
    pub ticker: Ticker<'a>,
    observer: Option<&'a mut Observer<'a, S::State>>,

    pub min_moves: u64,
    pub min_cost: S::Cost,
    pub nearest: Option<Path<S>>,
    pub culprit: Option<S::State>,
    /// The part of the memory held that leaves with the answer.
    pub answer_bytes: usize,
}

impl<'a, S: StateSpace> Run<'a, S> {
    #[inline]
    pub fn new(
        space: &'a S,
        starts: &'a [S::State],
        mut ticker: Ticker<'a>,
        observer: Option<&'a mut Observer<'a, S::State>>,
    ) -> Self {
        if observer.is_some() {
            ticker.checkpoint = 0;
        }
        let (min_cost, nearest, culprit) = (Zero::zero(), None, None);
        Self {
            space,
            starts,
            ticker,
            observer,
            min_moves: 0,
            min_cost,
            nearest,
            culprit,
            answer_bytes: 0,
        }
    }

    #[inline(always)]
    pub fn budget(&self) -> &'a Budget<'a> {
        self.ticker.budget
    }

    pub fn is_observed(&self) -> bool {
        self.observer.is_some()
    }

    /// Asks leave to expand `state`. The limits and the observer hide behind one comparison.
    #[inline(always)]
    pub fn expand(&mut self, state: &S::State, side: Side) -> Result<(), Reason> {
        self.expand_with(|_| Cow::Borrowed(state), side)
    }

    /// Like [`expand`](Self::expand), but fetches the state only if it is needed.
    #[inline(always)]
    pub fn expand_with<'s>(
        &mut self,
        state: impl FnOnce(&S) -> Cow<'s, S::State>,
        side: Side,
    ) -> Result<(), Reason>
    where
        S::State: 's,
    {
        if self.ticker.is_at_checkpoint() {
            self.pass_checkpoint(&state(self.space), side)?;
        }
        self.ticker.counts.expanded += 1;
        Ok(())
    }

    #[cold]
    fn pass_checkpoint(&mut self, state: &S::State, side: Side) -> Result<(), Reason> {
        self.publish_bound();
        self.ticker.pass_checkpoint()?;
        if let Some(observer) = &mut self.observer {
            observer(state, side);
            self.ticker.checkpoint = 0;
        }
        Ok(())
    }

    pub fn publish_bound(&mut self) {
        self.ticker.lower_bound = to_f64(self.min_cost).unwrap_or(0.0).max(self.min_moves as f64);
    }

    /// Records that no solution is shorter than `depth`, and asks leave to look there by
    /// expanding a layer of `frontier` states.
    #[inline]
    pub fn deepen(&mut self, depth: u64, frontier: u64) -> Result<(), Reason> {
        self.min_moves = depth;
        self.ticker.lower_bound = depth as f64;
        let limits = self.budget().limits;
        limits.allow_distance(depth)?;
        if limits.frontier.is_some_and(|most| frontier > most) {
            Err(Reason::Frontier)
        } else {
            Ok(())
        }
    }

    /// Records that no solution is cheaper than `cost`, and asks leave to look there.
    #[inline(always)]
    pub fn raise_bound(&mut self, cost: S::Cost) -> Result<(), Reason> {
        if cost > self.min_cost {
            self.min_cost = cost;
        }
        self.budget().limits.allow_distance(cost)
    }

    #[inline]
    pub fn check_cost(&mut self, at: &S::State, cost: S::Cost) -> Result<(), Reason> {
        if is_valid(cost) { Ok(()) } else { Err(self.blame(at, Reason::bad_cost(cost))) }
    }

    #[inline]
    pub fn check_estimate(&mut self, at: &S::State, h: S::Cost) -> Result<S::Cost, Reason> {
        if is_valid(h) { Ok(h) } else { Err(self.blame(at, Reason::bad_estimate(h))) }
    }

    /// Names the state at which the space broke a rule. The bounds rested on that rule.
    #[cold]
    pub fn blame(&mut self, at: &S::State, reason: Reason) -> Reason {
        (self.culprit, self.min_cost, self.min_moves) = (Some(at.clone()), Zero::zero(), 0);
        reason
    }

    #[cold]
    pub fn broken(&mut self, at: &S::State, promise: Promise) -> Reason {
        self.blame(at, Reason::BrokenPromise(promise))
    }

    /// Makes room in a buffer that the caller of the query will own.
    #[inline]
    pub fn reserve_answer<T>(&mut self, items: &mut Vec<T>, extra: usize) -> Result<(), Reason> {
        let before = items.capacity();
        self.budget().reserve(items, extra)?;
        self.answer_bytes += (items.capacity() - before).wrapping_mul(size_of::<T>());
        Ok(())
    }

    /// Appends a state to a list that the caller of the query will own.
    #[inline]
    pub fn push_answer(
        &mut self,
        states: &mut Vec<S::State>,
        state: S::State,
    ) -> Result<(), Reason> {
        self.reserve_answer(states, 1)?;
        if self.budget().limits.memory.is_some() {
            let owned = self.space.heap_bytes(&state);
            self.budget().charge(owned)?;
            self.answer_bytes += owned;
        }
        states.push(state);
        Ok(())
    }

    #[cold]
    pub fn stop(self, reason: Reason) -> Box<Stopped<S>> {
        let Self { min_moves, min_cost, nearest, culprit, ticker, .. } = self;
        Box::new(Stop { reason, min_moves, min_cost, nearest, culprit, stats: ticker.stats() })
    }
}

/// The estimate to steer by at a state whose cost so far is `g`, or `None` if it says that no goal
/// lies ahead. Where `g` is zero that is not believed: some programs give the start an infinite
/// estimate, and the greatest cost may be the true one.
#[inline(always)]
pub fn steering<C: Cost>(g: C, estimate: C) -> Option<C> {
    if is_hopeless(estimate) { g.is_zero().then(C::zero) } else { Some(estimate) }
}
