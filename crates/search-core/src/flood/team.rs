//! The threads that a flood may use.
//!
//! Most spaces need not be `Sync`, so a flood cannot hand one to another thread by itself.
//! `Search::threads` knows that its space is, and leaves behind functions that do the handing over.
//! A job takes the space and the states as arguments, so the job itself is always `Sync`.

use std::sync::{Arc, Mutex};

use super::shard::Shard;
use crate::answer::run::Run;
use crate::budget::reason::Reason;
use crate::budget::stats::Stats;
use crate::budget::ticker::Ticker;
use crate::pool::{Pool, Tasks, lock};
use crate::space::StateSpace;

type ShardIn<S> = Shard<<S as StateSpace>::State, <S as StateSpace>::Cost>;
/// It gets the number of its thread.
type Job<'a, S> = dyn Fn(&S, usize) + Sync + 'a;
/// It gets a shard, and the matching shard of the flood that is to be met, if there is one.
type ShardJob<'a, S> = dyn Fn(&S, &mut ShardIn<S>, Option<&ShardIn<S>>) + Sync + 'a;
type ShardRunner<S> = fn(&Pool, &S, &mut [ShardIn<S>], &[ShardIn<S>], &ShardJob<'_, S>);

pub struct Team<S: StateSpace> {
    pub pool: Arc<Pool>,
    run: fn(&Pool, &S, &Job<'_, S>),
    run_shards: ShardRunner<S>,
}

impl<S: StateSpace<State: Send + Sync, Cost: Send + Sync> + Sync> Team<S> {
    pub fn new(pool: Arc<Pool>) -> Self {
        Self {
            pool,
            run: |pool, space, job| pool.run(&|thread| job(space, thread)),
            run_shards: |pool, space, shards, others, job| {
                let tasks: Tasks<_> = shards.iter_mut().enumerate().collect();
                pool.run(&|_| {
                    while let Some(mut task) = tasks.take() {
                        let (nth, shard) = &mut *task;
                        job(space, shard, others.get(*nth));
                    }
                });
            },
        }
    }
}

impl<S: StateSpace> Team<S> {
    /// Calls `job` with each shard, on all threads at once.
    pub fn each_shard(
        &self,
        shards: &mut [ShardIn<S>],
        others: &[ShardIn<S>],
        job: impl Fn(&S, &mut ShardIn<S>, Option<&ShardIn<S>>, &mut Ticker<'_>) -> Result<(), Reason>
        + Sync,
        run: &mut Run<'_, S>,
    ) -> Result<(), Reason> {
        let (budget, report) = (run.budget(), Report::default());
        (self.run_shards)(&self.pool, run.space, shards, others, &|space, shard, other| {
            let mut ticker = Ticker::for_worker(budget);
            report.add(job(space, shard, other, &mut ticker), &ticker);
        });
        report.hand_to(&mut run.ticker)
    }
}

/// The work of all threads, and the first reason for which one of them stopped.
#[derive(Default)]
struct Report(Mutex<(Stats, Option<Reason>)>);

impl Report {
    fn add(&self, result: Result<(), Reason>, ticker: &Ticker<'_>) {
        let (work, reason) = &mut *lock(&self.0);
        (*work, *reason) = (work.then(&ticker.counts), reason.or(result.err()));
    }

    fn hand_to(self, ticker: &mut Ticker<'_>) -> Result<(), Reason> {
        let (work, reason) = *lock(&self.0);
        ticker.absorb(&work);
        reason.map_or(Ok(()), Err)
    }
}

/// Does `job` for each of `tasks`, on the team's threads if there are any. Each thread does about
/// `per_round` of them between two reports of progress.
pub fn share<S: StateSpace, T: Send>(
    team: Option<&Team<S>>,
    mut tasks: impl Iterator<Item = T>,
    per_round: usize,
    job: impl Fn(&S, &mut T, &mut Ticker<'_>) -> Result<(), Reason> + Sync,
    run: &mut Run<'_, S>,
) -> Result<(), Reason> {
    let Some(team) = team else {
        return tasks.try_for_each(|mut task| {
            run.ticker.pause()?;
            job(run.space, &mut task, &mut run.ticker)
        });
    };
    let budget = run.budget();
    loop {
        let round: Tasks<T> = tasks.by_ref().take(per_round * team.pool.threads).collect();
        if round.is_empty() {
            return Ok(());
        }
        run.ticker.pause()?;
        let report = Report::default();
        (team.run)(&team.pool, run.space, &|space, thread| {
            let (mut ticker, mut result) = (Ticker::for_worker(budget), Ok(()));
            ticker.thread = thread;
            while let Some(mut task) = round.take().filter(|_| result.is_ok()) {
                result = job(space, &mut task, &mut ticker);
            }
            report.add(result, &ticker);
        });
        report.hand_to(&mut run.ticker)?;
    }
}
