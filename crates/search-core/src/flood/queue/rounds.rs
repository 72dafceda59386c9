//! Advances a hashed flood on several threads, in rounds. Between rounds the mail is delivered.

use std::hash::Hash;

use super::QueueFlood;
use crate::answer::run::Run;
use crate::budget::reason::Reason;
use crate::budget::ticker::{PROGRESS_INTERVAL, Ticker};
use crate::flood::shard::{Link, Shard, Tally};
use crate::flood::team::Team;
use crate::flood::{Filter, Goal};
use crate::registry::Registry;
use crate::registry::batch::Waiting;
use crate::space::StateSpace;
use crate::space::cost::Cost;
use crate::space::direction::Direction;

/// The bytes of successors that a shard posts in one round. More would leave the cache, and fewer
/// would have the threads wait for one another too often.
const ROUND_BYTES: usize = 2 << 20;
/// A layer with fewer states than this is not worth waking the other threads for.
const THIN_LAYER: u64 = 512;

impl<State: Clone + Eq + Hash, C: Cost> QueueFlood<State, C> {
    /// Expands the layer, unless a goal is found first.
    pub(super) fn in_rounds<S: StateSpace<State = State, Cost = C>, D: Direction<S>, T: Tally>(
        &mut self,
        goal: &mut Goal<'_, State, impl FnMut(&State) -> bool, Self>,
        filter: &impl Filter<S>,
        tallies: &(impl Fn(usize) -> T + Sync),
        team: &Team<S>,
        run: &mut Run<'_, S>,
    ) -> Result<Option<State>, Reason> {
        let others = if let Goal::Meets(other) = goal { &other.shards[..] } else { &[] };
        let budget = run.budget();
        loop {
            for shard in &mut self.shards {
                run.ticker.counts.discovered += shard.count_new();
                let hit = match goal {
                    // A predicate need not be `Sync`, so only this thread may call it.
                    Goal::Matches(is_goal) => shard.test(is_goal),
                    Goal::Is(target) => shard.registry.find(run.space, target),
                    Goal::Nothing | Goal::Meets(_) => shard.hit.take(),
                };
                if let Some(id) = hit {
                    return Ok(Some(shard.states()[id].clone()));
                }
            }
            if !self.shards.iter().any(Shard::is_busy) {
                return Ok(None);
            }
            run.ticker.pause()?;
            let (quota, began) = (self.deliver_mail(run)?, budget.elapsed());
            let round = |space: &S,
                         shard: &mut Shard<State, C>,
                         other: Option<&_>,
                         ask_leave: &mut dyn FnMut(&State) -> _| {
                shard.receive(space, &mut tallies(shard.ancestry.shard as usize), budget)?;
                shard.hit = other.and_then(|other| shard.meet(space, other));
                shard.post::<S, D>(space, quota, filter, ask_leave)
            };
            // Only one thread can call an observer, or stop at an exact number of expansions.
            if self.layer_len < THIN_LAYER
                || run.is_observed()
                || self.layer_len > run.ticker.expansions_left()
            {
                for (nth, shard) in self.shards.iter_mut().enumerate() {
                    round(run.space, shard, others.get(nth), &mut |state| {
                        run.expand(state, D::SIDE)
                    })?;
                }
            } else {
                let job = |space: &S, shard: &mut _, other: Option<&_>, ticker: &mut Ticker<'_>| {
                    round(space, shard, other, &mut |_| ticker.expand())
                };
                team.each_shard(&mut self.shards, others, job, run)?;
            }
            if run.ticker.reports_progress() {
                let is_late = budget.elapsed() - began > PROGRESS_INTERVAL;
                self.pace = if is_late { quota / 2 } else { 2 * quota };
            }
        }
    }

    /// Moves posted successors to their owners, and returns how many each shard may post next.
    fn deliver_mail<S: StateSpace<State = State>>(
        &mut self,
        run: &Run<'_, S>,
    ) -> Result<usize, Reason> {
        let (shards, mut capacity) = (self.shards.len(), 0);
        for (from, to) in (0..shards).flat_map(|from| (0..shards).map(move |to| (from, to))) {
            let mut mail = std::mem::take(&mut self.shards[from].outboxes[to]);
            let inbox = &mut self.shards[to].inboxes[from];
            // An inbox is not empty if a limit stopped the last round.
            if inbox.is_empty() {
                std::mem::swap(inbox, &mut mail);
            }
            capacity += inbox.capacity() + mail.capacity();
            self.shards[from].outboxes[to] = mail;
        }
        let typical = self.shards.iter().find_map(|shard| shard.states().last());
        let size = size_of::<Waiting<State, Link<C>>>()
            + typical.map_or(0, |state| run.space.heap_bytes(state));
        run.budget().charge((capacity * size).saturating_sub(self.mail_bytes))?;
        self.mail_bytes = self.mail_bytes.max(capacity * size);
        let bytes = ROUND_BYTES.min(run.budget().limits.memory.unwrap_or(usize::MAX) / 64 / shards);
        Ok((bytes / size).min(self.pace).max(1))
    }
}
