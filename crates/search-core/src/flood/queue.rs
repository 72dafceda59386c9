//! The flood over hashed states, on one thread or on many.

use std::hash::Hash;
use std::time::Duration;

use super::shard::{Link, Shard, Tally, owner, unpack};
use super::team::Team;
use super::{Advance, Filter, Flood, Goal, Keep, Terms, replayed_path};
use crate::answer::path::Path;
use crate::answer::run::Run;
use crate::answer::{replay, spot_check};
use crate::budget::reason::{Promise, Reason};
use crate::budget::ticker::{PROGRESS_INTERVAL, Ticker};
use crate::registry::batch::Waiting;
use crate::registry::hashed::hash;
use crate::registry::{NO_ID, Registry};
use crate::space::StateSpace;
use crate::space::cost::Cost;
use crate::space::direction::{Direction, roots};

/// The bytes of successors that a shard posts in one round. More would leave the cache, and fewer
/// would have the threads wait for one another too often.
const ROUND_BYTES: usize = 2 << 20;
/// A layer with fewer states than this is not worth waking the other threads for.
const THIN_LAYER: u64 = 512;
/// Nothing is forgotten while fewer states than this are stored, so a small space is counted
/// exactly whatever was promised.
const FORGET_FROM: usize = 1 << 16;
/// How many forgotten states are kept, to notice if they turn up again.
const SENTINELS: usize = 4096;

pub struct QueueFlood<State, C> {
    pub shards: Vec<Shard<State, C>>,
    depth: u64,
    layer_len: u64,
    /// The promise that lets old layers be forgotten.
    forgets: Option<Promise>,
    sentinels: Vec<State>,
    /// What the shards' mail has been charged for.
    mail_bytes: usize,
    /// How many successors a shard may post in a round, so that progress is reported in time.
    pace: usize,
}

impl<State, C> Default for QueueFlood<State, C> {
    #[inline]
    fn default() -> Self {
        let (shards, depth, layer_len, forgets, sentinels, mail_bytes, pace) = Default::default();
        Self { shards, depth, layer_len, forgets, sentinels, mail_bytes, pace }
    }
}

/// A closure may have state, so it is only ever called from one thread.
#[inline]
fn team_of<S: StateSpace>(terms: &Terms<S>) -> Option<&Team<S>> {
    if const { S::CLOSURE.is_some() } { None } else { terms.team.as_ref() }
}

impl<State: Clone + Eq + Hash, C: Cost> QueueFlood<State, C> {
    /// The shard and the id of `state`.
    #[inline]
    pub fn find<S: StateSpace<State = State>>(&self, state: &State) -> Option<(usize, usize)> {
        let key = hash(state);
        let shard = owner(key, self.shards.len());
        Some((shard, Registry::<S>::get(&self.shards[shard].registry, key, state)?))
    }

    /// The shard and the id of `state`, and of each of its ancestors.
    fn ancestors<S: StateSpace<State = State>>(
        &self,
        state: &State,
        run: &mut Run<'_, S>,
    ) -> Result<Vec<(usize, usize)>, Reason> {
        let (mut places, mut place) = (Vec::new(), self.find::<S>(state));
        while let Some((shard, id)) = place {
            run.reserve_answer(&mut places, 1)?;
            places.push((shard, id));
            let parent = self.shards[shard].ancestry.parents[id];
            place = (parent != NO_ID).then(|| unpack(parent, self.shards[0].ancestry.shard_bits));
        }
        Ok(places)
    }

    fn states_at<S: StateSpace<State = State>>(
        &self,
        places: &[(usize, usize)],
        run: &mut Run<'_, S>,
    ) -> Result<Vec<State>, Reason> {
        let mut states = Vec::new();
        run.reserve_answer(&mut states, places.len())?;
        for &(shard, id) in places {
            run.push_answer(&mut states, self.shards[shard].states()[id].clone())?;
        }
        Ok(states)
    }

    /// [`Flood::advance`], while the tally that `tallies` gives for each shard hears of every step.
    #[inline]
    pub fn advance_with<S: StateSpace<State = State, Cost = C>, D: Direction<S>, T: Tally>(
        &mut self,
        goal: &mut Goal<'_, State, impl FnMut(&State) -> bool, Self>,
        filter: &impl Filter<S>,
        tallies: &(impl Fn(usize) -> T + Sync),
        terms: &Terms<S>,
        run: &mut Run<'_, S>,
    ) -> Result<Advance<State>, Reason> {
        let hit = match team_of(terms) {
            Some(team) if const { S::CLOSURE.is_none() } => {
                self.in_rounds::<S, D, T>(goal, filter, tallies, team, run)?
            }
            _ => self.alone::<S, D>(goal, filter, &mut tallies(0), run)?,
        };
        if let Some(state) = hit {
            return Ok(Advance::Hit(state));
        }
        let mut len = 0;
        for shard in &self.shards {
            len += (shard.states().len() - shard.layer.end) as u64;
        }
        if len == 0 {
            return Ok(Advance::Exhausted);
        }
        for shard in &mut self.shards {
            shard.begin_layer();
        }
        (self.depth, self.layer_len) = (self.depth + 1, len);
        Ok(Advance::Deeper)
    }

    #[inline]
    fn alone<S: StateSpace<State = State, Cost = C>, D: Direction<S>>(
        &mut self,
        goal: &mut Goal<'_, State, impl FnMut(&State) -> bool, Self>,
        filter: &impl Filter<S>,
        tally: &mut impl Tally,
        run: &mut Run<'_, S>,
    ) -> Result<Option<State>, Reason> {
        let (shard, space, budget) = (&mut self.shards[0], run.space, run.budget());
        loop {
            run.ticker.counts.discovered += shard.count_new();
            let hit = match goal {
                Goal::Nothing => None,
                Goal::Matches(is_goal) => shard.test(is_goal),
                Goal::Is(target) => shard.test(|state| state == *target),
                Goal::Meets(other) => shard.meet(space, &other.shards[0]),
            };
            if let Some(id) = hit {
                return Ok(Some(shard.states()[id].clone()));
            }
            if shard.cursor == shard.layer.end && shard.batch.is_empty() {
                return Ok(None);
            }
            while shard.cursor < shard.layer.end && !shard.batch.is_full() {
                if shard.skip() {
                    continue;
                }
                run.expand(&shard.states()[shard.cursor], D::SIDE)?;
                shard.expand::<S, D>(space, filter, tally, budget);
                if shard.batch.is_empty() {
                    break;
                }
            }
            if !shard.batch.is_empty() {
                shard.flush(space, tally, budget)?;
            }
        }
    }

    fn in_rounds<S: StateSpace<State = State, Cost = C>, D: Direction<S>, T: Tally>(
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
            self.keep_pace(quota, budget.elapsed() - began, run);
        }
    }

    fn keep_pace<S: StateSpace>(&mut self, quota: usize, took: Duration, run: &Run<'_, S>) {
        if run.ticker.reports_progress() {
            self.pace = if took > PROGRESS_INTERVAL { quota / 2 } else { 2 * quota };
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

    fn forget_old_layers<S: StateSpace<State = State, Cost = C>, D: Direction<S>>(
        &mut self,
        terms: &Terms<S>,
        run: &mut Run<'_, S>,
    ) -> Result<(), Reason> {
        let Some(promise) = self.forgets else { return Ok(()) };
        // A step leads to the next layer or, unless the space is graded, to this or the last one.
        let is_graded = promise == Promise::Graded;
        let first_kept =
            |shard: &Shard<State, C>| if is_graded { shard.layer.start } else { shard.previous };
        let stored: usize = self.shards.iter().map(|shard| shard.states().len()).sum();
        let dropped: usize = self.shards.iter().map(first_kept).sum();
        if stored < FORGET_FROM || !is_graded && dropped < stored / 4 {
            return Ok(());
        }
        self.check_sentinels(run)?;
        if self.sentinels.len() > SENTINELS {
            let mut is_kept = false;
            self.sentinels.retain(|_| {
                is_kept = !is_kept;
                is_kept
            });
        }
        let (known, each) = (self.sentinels.len(), (SENTINELS / 16).div_ceil(self.shards.len()));
        for shard in &self.shards {
            let ids = spot_check::spread(
                0..if is_graded { shard.layer.end } else { shard.previous },
                each,
            );
            self.sentinels.extend(ids.map(|id| shard.states()[id].clone()));
        }
        if !is_graded {
            spot_check::reversible::<S, D, D>(&self.sentinels[known..], run)?;
        }
        let budget = run.budget();
        let forget = |space: &S, shard: &mut Shard<State, C>| {
            shard.forget(first_kept(shard), !is_graded, budget)?;
            shard.registry.reserve(0, space, budget).map(drop)
        };
        match team_of(terms) {
            Some(team) => team.each_shard(
                &mut self.shards,
                &[],
                |space, shard, _, _| forget(space, shard),
                run,
            ),
            None => forget(run.space, &mut self.shards[0]),
        }
    }

    fn check_sentinels<S: StateSpace<State = State>>(
        &self,
        run: &mut Run<'_, S>,
    ) -> Result<(), Reason> {
        match self.sentinels.iter().find(|state| self.find::<S>(state).is_some()).zip(self.forgets)
        {
            Some((state, promise)) => Err(run.broken(state, promise)),
            None => Ok(()),
        }
    }
}

impl<S: StateSpace> Flood<S> for QueueFlood<S::State, S::Cost> {
    #[inline]
    fn reset(
        &mut self,
        ends: &[S::State],
        keep: Keep,
        terms: &Terms<S>,
        run: &mut Run<'_, S>,
    ) -> Result<(), Reason> {
        let (space, budget) = (run.space, run.budget());
        let shards = team_of(terms).map_or(1, |team| team.pool.threads);
        self.shards.reserve_exact(shards - self.shards.len());
        self.shards.resize_with(shards, Shard::default);
        for (nth, shard) in self.shards.iter_mut().enumerate() {
            shard.reset((nth, shards), keep == Keep::Paths, space, budget)?;
        }
        for root in roots(space, ends) {
            let nth = if shards == 1 { 0 } else { owner(hash(&root), shards) };
            self.shards[nth].add_root(root, space, budget);
        }
        (self.depth, self.layer_len) = (0, 0);
        for shard in &mut self.shards {
            if !shard.batch.is_empty() {
                shard.flush(space, &mut (), budget)?;
            }
            shard.begin_layer();
            self.layer_len += shard.count_new();
        }
        run.ticker.counts.discovered += self.layer_len;
        self.sentinels.clear();
        self.pace = if run.ticker.reports_progress() { 64 } else { usize::MAX };
        self.forgets = match keep {
            Keep::Layer if terms.is_graded => Some(Promise::Graded),
            Keep::Layer if terms.is_symmetric => Some(Promise::Reversible),
            _ => None,
        };
        Ok(())
    }

    #[inline]
    fn advance<D: Direction<S>>(
        &mut self,
        goal: &mut Goal<'_, S::State, impl FnMut(&S::State) -> bool, Self>,
        filter: &impl Filter<S>,
        terms: &Terms<S>,
        run: &mut Run<'_, S>,
    ) -> Result<Advance<S::State>, Reason> {
        self.advance_with::<S, D, ()>(goal, filter, &|_| (), terms, run)
    }

    fn forget<D: Direction<S>>(
        &mut self,
        terms: &Terms<S>,
        run: &mut Run<'_, S>,
    ) -> Result<(), Reason> {
        self.forget_old_layers::<S, D>(terms, run)
    }

    #[inline]
    fn depth(&self) -> u64 {
        self.depth
    }

    #[inline]
    fn layer_len(&self) -> u64 {
        self.layer_len
    }

    fn for_layer(
        &self,
        _: &S,
        visit: impl FnMut(S::State) -> Result<(), Reason>,
    ) -> Result<(), Reason> {
        self.shards
            .iter()
            .flat_map(|shard| &shard.states()[shard.layer.clone()])
            .cloned()
            .try_for_each(visit)
    }

    #[inline]
    fn contains(&self, _: &S, state: &S::State) -> bool {
        self.find::<S>(state).is_some()
    }

    fn trail<D: Direction<S>>(
        &self,
        state: S::State,
        run: &mut Run<'_, S>,
    ) -> Result<Vec<S::State>, Reason> {
        let places = self.ancestors(&state, run)?;
        self.states_at(&places, run)
    }

    fn path_to(&self, state: S::State, run: &mut Run<'_, S>) -> Result<Path<S>, Reason> {
        if const { S::CLOSURE.is_none() || S::HAS_CLASSES } {
            return replayed_path(self, state, run);
        }
        let mut places = self.ancestors(&state, run)?;
        places.reverse();
        let steps = places[1..].iter().map(|&(shard, id)| self.shards[shard].ancestry.steps[id]);
        replay::numbered(self.states_at(&places, run)?, steps, run)
    }

    fn sample(&self, _: &S, count: usize) -> Vec<S::State> {
        let mut sample = Vec::new();
        for states in self.shards.iter().map(Shard::states) {
            let ids = spot_check::spread(0..states.len(), count.div_ceil(self.shards.len()));
            sample.extend(ids.map(|id| states[id].clone()));
        }
        sample
    }

    #[inline]
    fn spot_check<D: Direction<S>>(&self, _: bool, run: &mut Run<'_, S>) -> Result<(), Reason> {
        if self.sentinels.is_empty() { Ok(()) } else { self.check_sentinels(run) }
    }
}
