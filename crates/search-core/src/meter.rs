//! Keeps one query's accounts: limits, statistics, progress and proved bounds.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use num_traits::Zero;

use crate::cost::{is_valid, to_f64};
use crate::{Limits, Outcome, Path, Progress, Reason, Side, StateSpace, Stats, Stopped, hardware};

const CLOCK_INTERVAL: Duration = Duration::from_millis(1);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);
/// Bounds the delay when expansions suddenly become slow.
const MAX_STRIDE: u64 = 256;

pub type Observer<'a, S> = dyn FnMut(&<S as StateSpace>::State, Side) + 'a;
pub type Reporter<'a> = dyn FnMut(&Progress) + 'a;

pub struct Meter<'m, S: StateSpace> {
    limits: &'m Limits,
    pub observer: Option<&'m mut Observer<'m, S>>,
    pub reporter: Option<&'m mut Reporter<'m>>,
    pub threads: usize,

    pub stats: Stats,
    /// Bytes held now.
    pub memory: usize,
    /// The part of `memory` that leaves with the answer.
    pub answer_bytes: usize,
    pub min_moves: u64,
    pub min_cost: S::Cost,
    pub nearest: Option<Path<S>>,
    culprit: Option<S::State>,

    /// The value of `stats.expanded` at which an expansion next takes the slow path. Limits and
    /// the observer all hide behind this one comparison.
    checkpoint: u64,
    /// Ticks between readings of the clock, adapted to how long a tick takes.
    stride: u64,
    ticks_left: u64,
    started: Instant,
    reported: Duration,
}

impl<'m, S: StateSpace> Meter<'m, S> {
    pub fn new(limits: &'m Limits) -> Self {
        Self {
            limits,
            observer: None,
            reporter: None,
            threads: 1,
            stats: Stats::default(),
            memory: 0,
            answer_bytes: 0,
            min_moves: 0,
            min_cost: Zero::zero(),
            nearest: None,
            culprit: None,
            checkpoint: 0,
            stride: 1,
            ticks_left: 0,
            started: Instant::now(),
            reported: Duration::ZERO,
        }
    }

    /// Asks leave to expand `state`.
    #[inline(always)]
    pub fn expand(&mut self, state: &S::State, side: Side) -> Result<(), Reason> {
        if self.stats.expanded >= self.checkpoint {
            self.pass_checkpoint(state, side)?;
        }
        self.stats.expanded += 1;
        Ok(())
    }

    #[cold]
    fn pass_checkpoint(&mut self, state: &S::State, side: Side) -> Result<(), Reason> {
        let left = self.expansions_left();
        if left == 0 {
            return Err(Reason::Expansions);
        }
        self.poll()?;
        match &mut self.observer {
            Some(observer) => observer(state, side),
            None => self.checkpoint = self.stats.expanded + self.stride.min(left),
        }
        Ok(())
    }

    pub fn expansions_left(&self) -> u64 {
        self.limits.expansions.map_or(u64::MAX, |most| most - self.stats.expanded)
    }

    /// Counts a small piece of work that is not an expansion, and now and then polls.
    #[inline]
    pub fn tick(&mut self) -> Result<(), Reason> {
        if self.ticks_left == 0 {
            self.poll()?;
            self.ticks_left = self.stride;
        }
        self.ticks_left -= 1;
        Ok(())
    }

    /// Looks at the cancel flag and the clock, and reports progress.
    pub fn poll(&mut self) -> Result<(), Reason> {
        if self.limits.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(Reason::Cancelled);
        }
        if self.limits.time.is_none() && self.limits.cancel.is_none() && self.reporter.is_none() {
            self.stride = u64::from(u32::MAX);
            return Ok(());
        }
        let now = self.started.elapsed();
        let is_brisk = now - self.stats.elapsed < CLOCK_INTERVAL;
        self.stride = if is_brisk { (self.stride * 2).min(MAX_STRIDE) } else { 1 };
        self.stats.elapsed = now;
        if let Some(reporter) = &mut self.reporter
            && now - self.reported >= PROGRESS_INTERVAL
        {
            self.reported = now;
            let lower_bound = to_f64(self.min_cost).max(self.min_moves as f64);
            reporter(&Progress { stats: self.stats, lower_bound });
        }
        match self.limits.time {
            Some(most) if now >= most => Err(Reason::Time),
            _ => Ok(()),
        }
    }

    /// Records that no solution is shorter than `depth`, and asks leave to look there by
    /// expanding a layer of `frontier` states.
    #[inline]
    pub fn deepen(&mut self, depth: u64, frontier: u64) -> Result<(), Reason> {
        self.min_moves = depth;
        if !self.limits.allows_distance(depth) {
            return Err(Reason::Distance);
        }
        if self.limits.frontier.is_some_and(|most| frontier > most) {
            return Err(Reason::Frontier);
        }
        Ok(())
    }

    /// Records that no solution is cheaper than `cost`, and asks leave to look there.
    #[inline]
    pub fn raise_bound(&mut self, cost: S::Cost) -> Result<(), Reason> {
        if cost > self.min_cost {
            self.min_cost = cost;
        }
        if self.limits.allows_distance(cost) { Ok(()) } else { Err(Reason::Distance) }
    }

    #[inline]
    pub fn check_cost(&mut self, at: &S::State, cost: S::Cost) -> Result<(), Reason> {
        if is_valid(cost) { Ok(()) } else { Err(self.refuse(at, Reason::BadCost(to_f64(cost)))) }
    }

    #[inline]
    pub fn check_estimate(&mut self, at: &S::State, h: S::Cost) -> Result<S::Cost, Reason> {
        if is_valid(h) { Ok(h) } else { Err(self.refuse(at, Reason::BadEstimate(to_f64(h)))) }
    }

    #[cold]
    fn refuse(&mut self, at: &S::State, reason: Reason) -> Reason {
        self.culprit = Some(at.clone());
        // Bounds rest on valid costs.
        self.min_cost = Zero::zero();
        reason
    }

    /// Takes `bytes` from the memory budget.
    #[inline]
    pub fn charge(&mut self, bytes: usize) -> Result<(), Reason> {
        if bytes > self.memory_left() {
            return Err(Reason::Memory);
        }
        self.memory += bytes;
        self.stats.peak_memory = self.stats.peak_memory.max(self.memory);
        Ok(())
    }

    #[inline]
    pub fn refund(&mut self, bytes: usize) {
        self.memory -= bytes;
    }

    #[inline]
    pub fn memory_left(&self) -> usize {
        self.limits.memory.unwrap_or(usize::MAX).saturating_sub(self.memory)
    }

    /// Makes room for `extra` more items, within the budget and without aborting.
    #[inline(always)]
    pub fn reserve<T>(&mut self, items: &mut Vec<T>, extra: usize) -> Result<(), Reason> {
        if items.capacity() - items.len() < extra { self.grow(items, extra) } else { Ok(()) }
    }

    #[inline(always)]
    pub fn push<T>(&mut self, items: &mut Vec<T>, item: T) -> Result<(), Reason> {
        self.reserve(items, 1)?;
        crate::store::append(items, || item);
        Ok(())
    }

    #[cold]
    fn grow<T>(&mut self, items: &mut Vec<T>, extra: usize) -> Result<(), Reason> {
        let (size, old) = (size_of::<T>().max(1), items.capacity());
        let needed = items.len().checked_add(extra).ok_or(Reason::Memory)?;
        // Small buffers grow fast to spare the allocator. Near the limit growth slows, so that
        // one buffer's slack does not starve the others.
        let wanted = if old * size < 1 << 14 { (3 * old).max(256 / size) } else { old };
        let capacity = needed.max(old + wanted.min(self.memory_left() / 8 / size));
        self.charge((capacity - old).saturating_mul(size))?;
        items.try_reserve_exact(capacity - items.len()).map_err(|_| Reason::Memory)?;
        hardware::prefer_huge_pages(items.as_ptr(), capacity);
        Ok(())
    }

    /// Like [`reserve`](Self::reserve), for a buffer that the caller of the query will own.
    #[inline]
    pub fn reserve_answer<T>(&mut self, items: &mut Vec<T>, extra: usize) -> Result<(), Reason> {
        let before = self.memory;
        self.reserve(items, extra)?;
        self.answer_bytes += self.memory - before;
        Ok(())
    }

    /// Gathers states for an answer, within the limits.
    pub fn collect(
        &mut self,
        space: &S,
        states: impl Iterator<Item = S::State>,
    ) -> Result<Vec<S::State>, Reason> {
        let mut collected = Vec::new();
        for state in states {
            self.tick()?;
            self.reserve_answer(&mut collected, 1)?;
            let owned = space.heap_bytes(&state);
            self.charge(owned)?;
            self.answer_bytes += owned;
            collected.push(state);
        }
        Ok(collected)
    }

    /// Frees a buffer that grew through [`reserve`](Self::reserve).
    pub fn release<T>(&mut self, items: Vec<T>) {
        self.refund(items.capacity() * size_of::<T>());
    }

    pub fn final_stats(&self) -> Stats {
        let peak_memory = self.stats.peak_memory.max(self.memory);
        Stats { elapsed: self.started.elapsed(), peak_memory, ..self.stats }
    }

    pub fn stop(self, reason: Reason) -> Box<Stopped<S>> {
        let stats = self.final_stats();
        let Self { min_moves, min_cost, nearest, culprit, .. } = self;
        Box::new(Stopped { reason, min_moves, min_cost, nearest, culprit, stats })
    }

    pub fn finish<T>(self, result: Result<Option<T>, Reason>) -> Outcome<S, T> {
        match result {
            Ok(Some(answer)) => Outcome::Found(answer, self.final_stats()),
            Ok(None) => Outcome::Unreachable(self.final_stats()),
            Err(reason) => Outcome::Stopped(self.stop(reason)),
        }
    }
}
