//! Drops the layers to which no step can lead back, and keeps watch on the promise that says so.

use std::hash::Hash;

use super::{QueueFlood, team_of};
use crate::answer::run::Run;
use crate::answer::spot_check;
use crate::budget::reason::{Promise, Reason};
use crate::flood::Terms;
use crate::flood::shard::Shard;
use crate::registry::Registry;
use crate::space::StateSpace;
use crate::space::cost::Cost;
use crate::space::direction::Direction;

/// Nothing is forgotten while fewer states than this are stored, so a small space is counted
/// exactly whatever was promised.
const FORGET_FROM: usize = 1 << 16;
/// How many forgotten states are kept, to notice if they turn up again.
const SENTINELS: usize = 4096;

impl<State: Clone + Eq + Hash, C: Cost> QueueFlood<State, C> {
    pub(super) fn forget_old_layers<S: StateSpace<State = State, Cost = C>, D: Direction<S>>(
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
            self.sentinels = self.sentinels.drain(..).step_by(2).collect();
        }
        let (known, each) = (self.sentinels.len(), (SENTINELS / 16).div_ceil(self.shards.len()));
        for shard in &self.shards {
            let last_passed = if is_graded { shard.layer.end } else { shard.previous };
            let ids = spot_check::spread(0..last_passed, each);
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

    /// A forgotten state that has been stored again shows that the promise is broken.
    pub(super) fn check_sentinels<S: StateSpace<State = State>>(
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
