//! A hashed flood that counts the paths to each state of its newest layer.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard};

use num_traits::{CheckedAdd, One, Zero};

use super::queue::QueueFlood;
use super::shard::{Tally, unpack};
use super::{Advance, Filter, FixedGoal, Flood, Keep, Terms};
use crate::answer::run::Run;
use crate::budget::Budget;
use crate::budget::reason::{Promise, Reason};
use crate::hardware::prefetch;
use crate::pool::lock;
use crate::registry::Id;
use crate::space::StateSpace;
use crate::space::direction::Forward;

/// A type that paths can be counted in: any integer, big integers included.
pub trait Count: Zero + One + CheckedAdd + Clone + Send + Sync {}

impl<N: Zero + One + CheckedAdd + Clone + Send + Sync> Count for N {}

/// The sum of two counts, in which `None` stands for no paths.
pub fn add<N: Count>(a: Option<N>, b: Option<N>) -> Result<Option<N>, Reason> {
    match (a, b) {
        (Some(a), Some(b)) => a.checked_add(&b).map(Some).ok_or(Reason::CountOverflow),
        (a, b) => Ok(a.or(b)),
    }
}

/// A flood, and the number of paths to each state of its newest layer. Every such state has a path,
/// so zero can stand for a number that has overflowed.
pub struct CountingFlood<S: StateSpace, N> {
    pub flood: QueueFlood<S::State, S::Cost>,
    /// By shard, and then by position in the layer.
    counts: Vec<Vec<N>>,
    spare: Vec<Vec<N>>,
}

impl<S: StateSpace, N: Count> CountingFlood<S, N> {
    pub fn new(terms: &Terms<S>, run: &mut Run<'_, S>) -> Result<Self, Reason> {
        let mut flood = QueueFlood::default();
        flood.reset(run.starts, Keep::Layer, terms, run)?;
        let mut counts = vec![Vec::new(); flood.shards.len()];
        for (counts, shard) in counts.iter_mut().zip(&flood.shards) {
            run.budget().reserve(counts, shard.layer.len())?;
            counts.resize(shard.layer.len(), N::one());
        }
        Ok(Self { spare: vec![Vec::new(); counts.len()], flood, counts })
    }

    /// The number of paths to the goals in the newest layer, which will not be expanded.
    pub fn take_goals(
        &mut self,
        is_goal: &mut impl FnMut(&S::State) -> bool,
        run: &mut Run<'_, S>,
    ) -> Result<Option<N>, Reason> {
        let mut total = None;
        for (shard, counts) in self.flood.shards.iter_mut().zip(&self.counts) {
            shard.skipped.clear();
            for (position, count) in counts.iter().enumerate().rev() {
                run.ticker.tick()?;
                if is_goal(&shard.registry.states()[shard.layer.start + position]) {
                    if count.is_zero() {
                        return Err(Reason::CountOverflow);
                    }
                    total = add(total, Some(count.clone()))?;
                    run.budget().push(&mut shard.skipped, position as Id)?;
                }
            }
        }
        Ok(total)
    }

    /// Moves on to the next layer. False if there is none.
    pub fn advance(
        &mut self,
        filter: &impl Filter<S>,
        terms: &Terms<S>,
        run: &mut Run<'_, S>,
    ) -> Result<bool, Reason> {
        let Self { flood, counts, spare } = self;
        run.deepen(Flood::<S>::depth(flood) + 1, Flood::<S>::layer_len(flood))?;
        flood.forget::<Forward>(terms, run)?;
        spare.iter_mut().for_each(Vec::clear);
        let (next, leads_back): (Vec<_>, _) =
            (spare.iter_mut().map(Mutex::new).collect(), AtomicBool::new(false));
        let shard_bits = flood.shards[0].ancestry.shard_bits;
        let tallies = |shard: usize| Adder {
            counts,
            shard_bits,
            next: lock(&next[shard]),
            leads_back: &leads_back,
        };
        let advance = flood.advance_with::<S, Forward, _>(
            &mut FixedGoal::Nothing,
            filter,
            &tallies,
            terms,
            run,
        )?;
        if terms.is_graded && leads_back.into_inner() {
            return Err(Reason::BrokenPromise(Promise::Graded));
        }
        drop(next);
        std::mem::swap(counts, spare);
        match advance {
            Advance::Exhausted => flood.spot_check::<Forward>(false, run).map(|()| false),
            _ => Ok(true),
        }
    }
}

/// Adds each state's count to those of its successors in one shard.
struct Adder<'a, 'n, N> {
    counts: &'a [Vec<N>],
    shard_bits: u32,
    next: MutexGuard<'a, &'n mut Vec<N>>,
    leads_back: &'a AtomicBool,
}

impl<N: Count> Tally for Adder<'_, '_, N> {
    fn reserve(&mut self, room: usize, budget: &Budget<'_>) -> Result<(), Reason> {
        budget.reserve(&mut self.next, room)
    }

    #[inline(always)]
    fn prefetch(&self, position: usize) {
        prefetch(&self.next, position);
    }

    #[inline(always)]
    fn add(&mut self, position: Option<usize>, parent: Id) {
        let Some(position) = position else {
            if !self.leads_back.load(Ordering::Relaxed) {
                self.leads_back.store(true, Ordering::Relaxed);
            }
            return;
        };
        let (shard, parent) = unpack(parent, self.shard_bits);
        let count = &self.counts[shard][parent];
        match self.next.get_mut(position) {
            Some(sum) if sum.is_zero() || count.is_zero() => sum.set_zero(),
            Some(sum) => *sum = sum.checked_add(count).unwrap_or_else(N::zero),
            None => self.next.push(count.clone()),
        }
    }
}
