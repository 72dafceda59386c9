//! Chooses the bound of each pass, so that the work at least doubles.
//!
//! The textbook bound is the least f that the last pass cut off. Where nearly every path has an f
//! of its own, that admits one more path a pass. Then bolder bounds are tried, by steps that
//! double. A bold pass is given up if it takes far longer than it should, and the next bound is
//! picked from among the values of f that it met. The idea is that of budgeted tree search
//! (Helmert, Lattimore, Lelis, Orseau and Sturtevant, 2019).

use crate::space::cost::{Cost, hopeful, max, saturating_sum};

/// Passes smaller than this are too quick to be worth improving on.
const TRIVIAL_WORK: u64 = 32;
/// A bold pass may take this many times the work of the last pass that doubled it.
const PATIENCE: u64 = 8;

pub struct Bounds<C> {
    /// No solution costs less.
    pub proved: C,
    /// The work of the last pass that doubled the work before it.
    baseline: u64,
    /// How far past `proved` to go, once passes have stopped doubling.
    step: Option<C>,
    /// After a pass was given up: some values of f below its bound, in order.
    pivots: Option<Vec<C>>,
}

impl<C: Cost> Bounds<C> {
    pub fn new() -> Self {
        Self { proved: C::zero(), baseline: 0, step: None, pivots: None }
    }

    pub fn next(&self) -> C {
        match (&self.pivots, self.step) {
            (Some(pivots), _) => pivots.get(pivots.len() / 2).copied().unwrap_or(self.proved),
            (None, Some(step)) => max(self.proved, hopeful(saturating_sum(self.proved, step))),
            (None, None) => self.proved,
        }
    }

    /// The most expansions that a pass within `bound` may take. The textbook bound has no limit.
    pub fn patience(&self, bound: C) -> Option<u64> {
        (bound > self.proved).then(|| self.baseline.saturating_mul(PATIENCE))
    }

    /// Hears that a pass took `work` expansions, and cut off nothing with an f below `least_cut`.
    pub fn finished(&mut self, work: u64, least_cut: C, move_cost: Option<C>) {
        self.proved = least_cut;
        if work >= self.baseline.saturating_mul(2) || work < TRIVIAL_WORK {
            // A bold step that has paid off is likely to be needed again.
            let keeps_step = self.pivots.take().is_none() && work < self.baseline.saturating_mul(4);
            (self.baseline, self.step) = (work, self.step.filter(|_| keeps_step));
        } else if let Some(pivots) = &mut self.pivots {
            pivots.retain(|&f| f >= least_cut);
            if pivots.is_empty() {
                (self.pivots, self.step) = (None, None);
            }
        } else {
            self.step = Some(
                self.step.map_or(move_cost.unwrap_or(least_cut), |step| saturating_sum(step, step)),
            );
        }
    }

    /// Hears that the pass within `bound` was given up, after it had met these values of f.
    pub fn gave_up(&mut self, bound: C, mut met: Vec<C>) {
        met.retain(|&f| f >= self.proved && f < bound);
        met.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
        // Most states lie near the bound, so the lower values are the likelier to fit.
        met.truncate(met.len().div_ceil(2));
        self.pivots = Some(met);
    }
}
