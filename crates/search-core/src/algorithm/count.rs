//! Counting paths without listing them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard};

use num_traits::{CheckedAdd, One, Zero};

use super::depth_first;
use crate::answer::outcome::Outcome;
use crate::answer::run::Run;
use crate::budget::Budget;
use crate::budget::limits::Limits;
use crate::budget::reason::{Promise, Reason};
use crate::flood::queue::QueueFlood;
use crate::flood::shard::{Tally, unpack};
use crate::flood::{AdmitAll, Advance, Filter, FixedGoal, Flood, Keep, Terms};
use crate::hardware::prefetch;
use crate::pool::lock;
use crate::registry::Id;
use crate::search::Search;
use crate::search::watch::Watch;
use crate::space::StateSpace;
use crate::space::direction::Forward;
use crate::store::Store;

/// A type that paths can be counted in: any integer, big integers included.
pub trait Count: Zero + One + CheckedAdd + Clone + Send + Sync {}

impl<N: Zero + One + CheckedAdd + Clone + Send + Sync> Count for N {}

impl<S: StateSpace, K: Store<S>, W: Watch<S::State>> Search<'_, S, K, W> {
    /// Counts all paths to the goals, of any length. A path ends at the first goal that it meets,
    /// and parallel moves make different paths. If there are none, the outcome is `Unreachable`. A
    /// cycle is a stop. It always hashes its states.
    ///
    /// ```
    /// let steps = |&(x, y): &(u32, u32)| [(x + 1, y), (x, y + 1)].into_iter().filter(|&(x, y)| x < 8 && y < 8);
    /// assert_eq!(search_core::from_fn((0, 0), steps).count_paths::<u64>(|&at| at == (7, 7)).unwrap(), 3432);
    /// ```
    ///
    /// # Complexity
    /// Time and memory are linear in the reachable states. After [`graded`](Self::graded) it keeps
    /// only two layers, and uses threads.
    pub fn count_paths<N: Count>(
        &mut self,
        mut is_goal: impl FnMut(&S::State) -> bool,
    ) -> Outcome<S, N> {
        self.run(|terms, run| {
            if !terms.is_graded {
                return depth_first::count_paths(is_goal, run);
            }
            let (mut layers, mut total) = (Layers::<S, N>::new(terms, run)?, None);
            loop {
                total = add(total, layers.take_goals(&mut is_goal, run)?)?;
                if !layers.advance(&AdmitAll, terms, run)? {
                    return Ok(total);
                }
            }
        })
    }

    /// The fewest moves to a goal, and the number of paths that take so few. Costs do not steer it.
    /// It always hashes its states.
    ///
    /// If [`Limits::max_distance`] is set, states are dropped once `moves_left` shows that they
    /// cannot reach a goal within it. That estimate must never overestimate, nor fall by more than
    /// one a move. Pass `|_| 0` for none.
    ///
    /// ```
    /// let steps = |&(x, y): &(i32, i32)| [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
    /// let mut plane = search_core::from_fn((0, 0), steps).symmetric();
    /// assert_eq!(plane.count_shortest::<u64>(|&at| at == (8, 8), |_| 0).unwrap(), (16, 12_870));
    /// ```
    ///
    /// # Complexity
    /// Time is linear in the states no farther than the goal. After [`symmetric`](Self::symmetric)
    /// or [`graded`](Self::graded), memory is linear in the widest layer.
    pub fn count_shortest<N: Count>(
        &mut self,
        mut is_goal: impl FnMut(&S::State) -> bool,
        moves_left: impl Fn(&S::State) -> u64 + Sync,
    ) -> Outcome<S, (u64, N)> {
        self.run(|terms, run| {
            let (mut layers, has_dropped) =
                (Layers::<S, N>::new(terms, run)?, AtomicBool::new(false));
            loop {
                let depth = Flood::<S>::depth(&layers.flood);
                if let Some(count) = layers.take_goals(&mut is_goal, run)? {
                    return layers
                        .flood
                        .spot_check::<Forward>(true, run)
                        .map(|()| Some((depth, count)));
                }
                let within = Within {
                    moves_left: &moves_left,
                    depth: depth + 1,
                    limits: run.budget().limits,
                    has_dropped: &has_dropped,
                };
                if !layers.advance(&within, terms, run)? {
                    return if has_dropped.into_inner() { Err(Reason::Distance) } else { Ok(None) };
                }
            }
        })
    }
}

fn add<N: Count>(a: Option<N>, b: Option<N>) -> Result<Option<N>, Reason> {
    match (a, b) {
        (Some(a), Some(b)) => a.checked_add(&b).map(Some).ok_or(Reason::CountOverflow),
        (a, b) => Ok(a.or(b)),
    }
}

/// Admits the states at `depth` that may reach a goal within the limit on distance.
struct Within<'a, H> {
    moves_left: &'a H,
    depth: u64,
    limits: &'a Limits,
    has_dropped: &'a AtomicBool,
}

impl<S: StateSpace, H: Fn(&S::State) -> u64 + Sync> Filter<S> for Within<'_, H> {
    #[inline(always)]
    fn admits(&self, next: &S::State, _: S::Cost) -> bool {
        let is_near = self.limits.distance.is_none()
            || self
                .limits
                .allow_distance(self.depth.saturating_add((self.moves_left)(next)))
                .is_ok();
        if !is_near && !self.has_dropped.load(Ordering::Relaxed) {
            self.has_dropped.store(true, Ordering::Relaxed);
        }
        is_near
    }
}

/// A flood, and the number of paths to each state of its newest layer. Every such state has a path,
/// so zero can stand for a number that has overflowed.
struct Layers<S: StateSpace, N> {
    flood: QueueFlood<S::State, S::Cost>,
    /// By shard, and then by position in the layer.
    counts: Vec<Vec<N>>,
    spare: Vec<Vec<N>>,
}

impl<S: StateSpace, N: Count> Layers<S, N> {
    fn new(terms: &Terms<S>, run: &mut Run<'_, S>) -> Result<Self, Reason> {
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
    fn take_goals(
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
                    total = add(
                        total,
                        Some(
                            Some(count.clone())
                                .filter(|count| !count.is_zero())
                                .ok_or(Reason::CountOverflow)?,
                        ),
                    )?;
                    run.budget().push(&mut shard.skipped, position as Id)?;
                }
            }
        }
        Ok(total)
    }

    /// Moves on to the next layer. False if there is none.
    fn advance(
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
