//! The flood over hashed states, on one thread or on many.

mod forget;
mod rounds;

use std::hash::Hash;

use super::shard::{Shard, Tally, owner, unpack};
use super::team::Team;
use super::{Advance, Filter, Flood, Goal, Keep, Terms, replayed_path};
use crate::answer::path::Path;
use crate::answer::run::Run;
use crate::answer::{replay, spot_check};
use crate::budget::reason::{Promise, Reason};
use crate::registry::hashed::hash;
use crate::registry::{NO_ID, Registry};
use crate::space::StateSpace;
use crate::space::cost::Cost;
use crate::space::direction::{Direction, roots};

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
