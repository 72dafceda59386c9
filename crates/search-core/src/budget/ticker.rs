//! One thread's count of its work, which decides when to look at the limits.

use std::time::Duration;

use super::Budget;
use super::account::Account;
use super::reason::Reason;
use super::stats::{Progress, Stats};

/// Under a time limit or a cancel flag, a search overruns by at most this many steps.
const STRIDE: u64 = 16;
pub const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);

pub type Reporter<'a> = dyn FnMut(&Progress) + 'a;

pub struct Ticker<'a> {
    pub budget: &'a Budget<'a>,
    /// The thread's number in its pool. The caller's is 0.
    pub thread: usize,
    /// Only the counts are kept up to date. See [`stats`](Self::stats).
    pub counts: Stats,
    /// What a report of progress gives as proved.
    pub lower_bound: f64,
    /// The count of expansions at which the limits are next looked at.
    pub checkpoint: u64,
    last_expansion: u64,
    ticks_left: u64,
    reporter: Option<&'a mut Reporter<'a>>,
    polls: u64,
    reported: Duration,
}

impl<'a> Ticker<'a> {
    #[inline]
    pub fn new(
        budget: &'a Budget<'a>,
        account: &Account,
        reporter: Option<&'a mut Reporter<'a>>,
    ) -> Self {
        let most = budget.limits.expansions.unwrap_or(u64::MAX);
        let mut ticker = Self {
            budget,
            thread: 0,
            counts: account.counts,
            lower_bound: 0.0,
            checkpoint: 0,
            last_expansion: account.first_expansion.saturating_add(most),
            ticks_left: 0,
            reporter,
            polls: 0,
            reported: account.reported,
        };
        if !ticker.needs_polls() {
            (ticker.checkpoint, ticker.ticks_left) = (ticker.last_expansion, u64::MAX);
        }
        ticker
    }

    /// A ticker for a helper thread. Whoever hands out the work keeps to the limit on expansions.
    pub fn for_worker(budget: &'a Budget<'a>) -> Self {
        Self {
            last_expansion: u64::MAX,
            checkpoint: 0,
            ..Self::new(budget, &Account::default(), None)
        }
    }

    #[inline]
    fn needs_polls(&self) -> bool {
        let limits = self.budget.limits;
        limits.time.is_some() || limits.cancel.is_some() || self.reporter.is_some()
    }

    pub fn reports_progress(&self) -> bool {
        self.reporter.is_some()
    }

    /// Asks leave to expand a state, and counts it.
    #[inline(always)]
    pub fn expand(&mut self) -> Result<(), Reason> {
        if self.is_at_checkpoint() {
            self.pass_checkpoint()?;
        }
        self.counts.expanded += 1;
        Ok(())
    }

    #[inline(always)]
    pub fn is_at_checkpoint(&self) -> bool {
        self.counts.expanded >= self.checkpoint
    }

    #[cold]
    pub fn pass_checkpoint(&mut self) -> Result<(), Reason> {
        let left = self.expansions_left();
        if left == 0 {
            return Err(Reason::Expansions);
        }
        self.poll()?;
        self.checkpoint =
            self.counts.expanded + if self.needs_polls() { left.min(STRIDE) } else { left };
        Ok(())
    }

    pub fn expansions_left(&self) -> u64 {
        self.last_expansion.saturating_sub(self.counts.expanded)
    }

    /// Counts a small piece of work that is not an expansion, and now and then polls.
    #[inline]
    pub fn tick(&mut self) -> Result<(), Reason> {
        if self.ticks_left == 0 {
            self.poll()?;
            self.ticks_left = STRIDE;
        }
        self.ticks_left -= 1;
        Ok(())
    }

    /// Looks at the cancel flag and the clock. Progress is less urgent, and reading the clock for
    /// it every time would slow the fastest searches.
    fn poll(&mut self) -> Result<(), Reason> {
        self.polls += 1;
        let is_sparse = self.polls > 64 && self.budget.limits.time.is_none();
        if !is_sparse || self.polls.is_multiple_of(8) {
            self.report();
        }
        self.budget.poll()
    }

    /// Looks at the limits and reports progress, between large pieces of work.
    pub fn pause(&mut self) -> Result<(), Reason> {
        self.report();
        self.budget.poll()
    }

    fn report(&mut self) {
        if self.reporter.is_none() {
            return;
        }
        let stats = self.stats();
        let now = stats.elapsed - self.counts.elapsed;
        if let Some(reporter) =
            self.reporter.as_mut().filter(|_| now - self.reported >= PROGRESS_INTERVAL)
        {
            self.reported = now;
            reporter(&Progress { stats, lower_bound: self.lower_bound });
        }
    }

    /// Stops expansions after `quota` more, if no limit does so sooner. Returns what
    /// [`lift_quota`](Self::lift_quota) needs.
    pub fn set_quota(&mut self, quota: u64) -> u64 {
        let last = self.last_expansion.min(self.counts.expanded.saturating_add(quota));
        self.checkpoint = self.checkpoint.min(last);
        std::mem::replace(&mut self.last_expansion, last)
    }

    pub fn lift_quota(&mut self, last_expansion: u64) {
        self.last_expansion = last_expansion;
    }

    /// Saves the work so far, so that another ticker can go on from it.
    #[inline]
    pub fn save(&self, account: &mut Account) {
        let peak_memory = self.counts.peak_memory.max(self.budget.peak());
        account.counts = Stats { peak_memory, ..self.counts };
        (account.held, account.reported) = (self.budget.held(), self.reported);
    }

    /// Adds the work of a helper thread.
    pub fn absorb(&mut self, work: &Stats) {
        self.counts.expanded += work.expanded;
        self.counts.discovered += work.discovered;
    }

    /// The work so far.
    #[inline]
    pub fn stats(&self) -> Stats {
        Stats {
            elapsed: self.counts.elapsed + self.budget.elapsed(),
            peak_memory: self.counts.peak_memory.max(self.budget.peak()),
            ..self.counts
        }
    }
}
