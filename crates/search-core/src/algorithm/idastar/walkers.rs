//! Runs a pass on one thread, or shares it among several.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::pass::{Cuts, Pass, Share};
use super::steer::Steer;
use crate::answer::path::Path;
use crate::answer::run::Run;
use crate::budget::reason::Reason;
use crate::budget::stats::Stats;
use crate::budget::ticker::Ticker;
use crate::pool::{Pool, Tasks};
use crate::space::StateSpace;
use crate::space::guide::Guide;

/// A pass is shared only if the last one took at least this many expansions.
const SHARE_FROM: u64 = 2048;
/// A pass is cut into at least this many subtrees for each thread, since their sizes vary widely.
const SUBTREES: u64 = 512;
/// A thread expands this many states between looks at whether another has asked for a pause, and
/// asks for one itself after this many such slices, so that progress can be reported.
const SLICE: u64 = 256;
const SLICES: u64 = 512;

pub enum Event<S: StateSpace> {
    Goal(Path<S>),
    /// The quota is spent. This is the f of some state that waits, if any does.
    Paused(Option<S::Cost>),
    Finished(Cuts<S::Cost>),
}

pub trait Walkers<S: StateSpace> {
    /// Begins a pass within `bound`, after one that took `last_work` expansions.
    fn begin(&mut self, bound: S::Cost, last_work: u64, run: &mut Run<'_, S>)
    -> Result<(), Reason>;

    /// Goes on for about `quota` expansions, or until a goal that costs less than `incumbent`.
    fn walk(
        &mut self,
        quota: u64,
        incumbent: Option<S::Cost>,
        run: &mut Run<'_, S>,
    ) -> Result<Event<S>, Reason>;

    /// The cost of some move, as a scale for the steps between bounds.
    fn move_cost(&self) -> Option<S::Cost>;
}

/// [`Walkers::walk`] for one thread.
#[inline(always)]
fn walk<S: StateSpace, G: Steer<S>>(
    (pass, guide, counter): (&mut Pass<S, G::Memo>, &mut G, Option<&AtomicU64>),
    quota: u64,
    incumbent: Option<S::Cost>,
    run: &mut Run<'_, S>,
) -> Result<Event<S>, Reason> {
    let limit = run.ticker.set_quota(quota);
    let found = loop {
        match pass.next_goal(guide, counter, run) {
            Ok(Some(cost)) if incumbent.is_some_and(|best| best <= cost) => {}
            found => break found,
        }
    };
    run.ticker.lift_quota(limit);
    match found {
        Ok(Some(_)) => pass.path(run).map(Event::Goal),
        Ok(None) => Ok(Event::Finished(pass.cuts)),
        Err(Reason::Expansions) if run.ticker.expansions_left() > 0 => {
            Ok(Event::Paused(pass.stack.last().map(|node| node.f)))
        }
        Err(reason) => Err(reason),
    }
}

pub struct Solo<S: StateSpace, G: Steer<S>> {
    pub pass: Pass<S, G::Memo>,
    pub guide: G,
}

impl<S: StateSpace, G: Steer<S>> Solo<S, G> {
    pub fn new(guide: G) -> Self {
        Self { pass: Pass::default(), guide }
    }
}

impl<S: StateSpace, G: Steer<S>> Walkers<S> for Solo<S, G> {
    fn begin(&mut self, bound: S::Cost, _: u64, run: &mut Run<'_, S>) -> Result<(), Reason> {
        self.pass.begin(bound, &mut self.guide, run)
    }

    fn walk(
        &mut self,
        quota: u64,
        incumbent: Option<S::Cost>,
        run: &mut Run<'_, S>,
    ) -> Result<Event<S>, Reason> {
        walk((&mut self.pass, &mut self.guide, None), quota, incumbent, run)
    }

    fn move_cost(&self) -> Option<S::Cost> {
        self.pass.first_cost()
    }
}

/// A thread's pass, and how its last stretch of work ended. It has cache lines to itself.
#[repr(align(128))]
struct Worker<S: StateSpace, Memo> {
    pass: Pass<S, Memo>,
    event: Option<Result<Event<S>, Reason>>,
    culprit: Option<S::State>,
    work: Stats,
}

pub struct Crew<'a, S: StateSpace, G: Guide<S>> {
    pub solo: Solo<S, &'a G>,
    pool: Option<&'a Pool>,
    workers: Vec<Worker<S, G::Memo>>,
    is_shared: bool,
    counter: AtomicU64,
}

impl<'a, S: StateSpace, G: Guide<S>> Crew<'a, S, G> {
    pub fn new(guide: &'a G, pool: Option<&'a Pool>) -> Self {
        Self {
            solo: Solo::new(guide),
            pool,
            workers: Vec::new(),
            is_shared: false,
            counter: 0.into(),
        }
    }

    /// The least depth at which the pass has `wanted` subtrees, unless it is too small or too
    /// narrow for that.
    fn depth_to_share(
        &mut self,
        bound: S::Cost,
        wanted: u64,
        work: u64,
        run: &mut Run<'_, S>,
    ) -> Result<Option<u32>, Reason> {
        let (Solo { pass, guide }, before) = (&mut self.solo, run.ticker.counts.expanded);
        for depth in 1.. {
            pass.begin(bound, guide, run)?;
            // With this number drawn, no subtree is entered.
            pass.share = Share { depth, seen: 0, drawn: Some(u64::MAX) };
            while pass.next_goal(guide, Some(&self.counter), run)?.is_some() {}
            let is_dear = run.ticker.counts.expanded - before > work / 8;
            if pass.share.seen >= wanted || is_dear && pass.share.seen >= wanted / 32 {
                return Ok(Some(depth));
            }
            if is_dear || pass.share.seen == 0 {
                break;
            }
        }
        Ok(None)
    }
}

impl<S, G> Walkers<S> for Crew<'_, S, G>
where
    S: StateSpace<State: Send + Sync, Move: Send, Cost: Send + Sync> + Sync,
    G: Guide<S, Memo: Send> + Sync,
{
    fn begin(
        &mut self,
        bound: S::Cost,
        last_work: u64,
        run: &mut Run<'_, S>,
    ) -> Result<(), Reason> {
        let threads = self
            .pool
            .filter(|_| last_work >= SHARE_FROM && !run.is_observed())
            .map(|pool| pool.threads);
        let depth = threads
            .map(|threads| self.depth_to_share(bound, SUBTREES * threads as u64, last_work, run));
        let shared = depth.transpose()?.flatten().zip(threads);
        self.is_shared = shared.is_some();
        let Some((depth, threads)) = shared else { return self.solo.begin(bound, last_work, run) };
        *self.counter.get_mut() = 0;
        self.workers.resize_with(threads, || Worker {
            pass: Pass::default(),
            event: None,
            culprit: None,
            work: Stats::default(),
        });
        self.workers.iter_mut().try_for_each(|worker| {
            (worker.pass.share, worker.event) = (Share { depth, ..Share::default() }, None);
            worker.pass.begin(bound, &mut self.solo.guide, run)
        })
    }

    fn walk(
        &mut self,
        quota: u64,
        incumbent: Option<S::Cost>,
        run: &mut Run<'_, S>,
    ) -> Result<Event<S>, Reason> {
        let Some(pool) = self.pool.filter(|_| self.is_shared) else {
            return self.solo.walk(quota, incumbent, run);
        };
        let last = run.ticker.counts.expanded.saturating_add(quota);
        loop {
            let (mut cuts, mut waiting, mut busy) = (self.solo.pass.cuts, None, 0);
            cuts.least = None;
            for worker in &mut self.workers {
                match worker.event.take().transpose() {
                    Ok(Some(Event::Finished(more))) => {
                        (cuts, worker.event) = (cuts.merge(more), Some(Ok(Event::Finished(more))))
                    }
                    Ok(Some(Event::Goal(path)))
                        if incumbent.is_none_or(|best| path.cost < best) =>
                    {
                        return Ok(Event::Goal(path));
                    }
                    Ok(Some(Event::Paused(f))) => (waiting, busy) = (f.or(waiting), busy + 1),
                    Ok(_) => busy += 1,
                    Err(reason) => {
                        return Err(worker
                            .culprit
                            .as_ref()
                            .map_or(reason, |state| run.blame(state, reason)));
                    }
                }
            }
            if busy == 0 {
                return Ok(Event::Finished(cuts));
            }
            if run.ticker.counts.expanded >= last {
                return Ok(Event::Paused(waiting));
            }
            run.publish_bound();
            run.ticker.pass_checkpoint()?;
            run.ticker.pause()?;
            let allowed = run.ticker.expansions_left().min(last - run.ticker.counts.expanded);
            self.work_together(
                pool,
                (allowed / busy).clamp(1, SLICE * SLICES),
                allowed,
                incumbent,
                run,
            );
        }
    }

    fn move_cost(&self) -> Option<S::Cost> {
        self.workers
            .iter()
            .find_map(|worker| worker.pass.first_cost())
            .or_else(|| self.solo.move_cost())
    }
}

impl<S, G> Crew<'_, S, G>
where
    S: StateSpace<State: Send + Sync, Move: Send, Cost: Send + Sync> + Sync,
    G: Guide<S, Memo: Send> + Sync,
{
    /// Lets up to `most` unfinished workers expand `each` states, unless one has news sooner.
    fn work_together(
        &mut self,
        pool: &Pool,
        each: u64,
        most: u64,
        incumbent: Option<S::Cost>,
        run: &mut Run<'_, S>,
    ) {
        let (space, starts, budget, guide, counter) =
            (run.space, run.starts, run.budget(), self.solo.guide, &self.counter);
        let unfinished = self.workers.iter_mut().filter(|worker| worker.event.is_none());
        let (tasks, is_pause) = (
            unfinished.take(most.min(1 << 16) as usize).collect::<Tasks<_>>(),
            AtomicBool::new(false),
        );
        pool.run(&|_| {
            while let Some(mut worker) = tasks.take() {
                let Worker { pass, event, culprit, work } = &mut **worker;
                let (mut guide, run) =
                    (guide, &mut Run::new(space, starts, Ticker::for_worker(budget), None));
                let result = loop {
                    let slice = SLICE.min(each - run.ticker.counts.expanded);
                    match walk((&mut *pass, &mut guide, Some(counter)), slice, incumbent, run) {
                        Ok(Event::Paused(_))
                            if run.ticker.counts.expanded < each && !is_pause.load(Relaxed) => {}
                        result => break result,
                    }
                };
                is_pause.fetch_or(!matches!(result, Ok(Event::Finished(_))), Relaxed);
                (*event, *culprit, *work) = (Some(result), run.culprit.take(), run.ticker.counts);
            }
        });
        drop(tasks);
        self.workers
            .iter_mut()
            .for_each(|worker| run.ticker.absorb(&std::mem::take(&mut worker.work)));
    }
}
