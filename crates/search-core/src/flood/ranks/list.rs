//! Advances a thin layer as a list of ranks, so that it does not pay for the whole space.

use std::ops::Range;

use super::RankFlood;
use crate::answer::run::Run;
use crate::budget::Budget;
use crate::budget::reason::Reason;
use crate::budget::ticker::Ticker;
use crate::flood::wide::push::for_ranks;
use crate::flood::{Filter, Goal};
use crate::hardware::prefetch;
use crate::space::Ranked;
use crate::space::block::locate;
use crate::space::direction::Direction;

impl<K> RankFlood<K> {
    /// Labels and lists the successors that are new.
    #[inline(always)]
    pub(super) fn admit(&mut self, label: u64, ticker: &mut Ticker<'_>) -> Result<(), Reason> {
        ticker.budget.reserve(&mut self.list, self.successors.len())?;
        let known = self.list.len();
        for &rank in &self.successors {
            if self.labels.get(rank) == 0 {
                self.labels.set(rank, label);
                self.list.push(rank);
            }
        }
        ticker.counts.discovered += (self.list.len() - known) as u64;
        self.successors.clear();
        Ok(())
    }

    /// Gets the newest layer into the list, and drops older ones if they take much room.
    fn prepare_list(&mut self, budget: &Budget<'_>) -> Result<Range<usize>, Reason> {
        match &self.listed {
            Some(layer)
                if self.cursor > layer.start || layer.start <= self.labels.low.len() / 16 + 128 =>
            {
                return Ok(layer.clone());
            }
            Some(layer) => drop(self.list.drain(..layer.start)),
            None => {
                self.list.clear();
                budget.reserve(&mut self.list, self.layer_len as usize)?;
                self.list.extend(self.wide.layer.ranks());
            }
        }
        (self.cursor, self.tested, self.is_list_partial) = (0, self.list.len(), true);
        Ok(self.listed.insert(0..self.list.len()).clone())
    }

    /// Expands the layer state by state. Returns a goal, or else the size of the next layer.
    pub(super) fn advance_list<S: Ranked, D: Direction<S>>(
        &mut self,
        goal: &mut Goal<'_, S::State, impl FnMut(&S::State) -> bool, Self>,
        filter: &impl Filter<S>,
        run: &mut Run<'_, S>,
    ) -> Result<Result<u64, u64>, Reason> {
        let (space, label) = (run.space, self.label_at(self.depth + 1));
        let layer = self.prepare_list(run.budget())?;
        loop {
            self.admit(label, &mut run.ticker)?;
            let mut new = self.list[self.tested..].iter().copied();
            self.tested = self.list.len();
            let hit = match goal {
                Goal::Nothing => None,
                Goal::Matches(is_goal) => new.find(|&rank| is_goal(&space.unrank(rank))),
                Goal::Is(target) => new.find(|&rank| rank == space.rank(target)),
                Goal::Meets(other) => new.find(|&rank| other.labels.get(rank) != 0),
            };
            if let Some(rank) = hit {
                return Ok(Err(rank));
            }
            if self.cursor == layer.end {
                break;
            }
            let state = space.unrank(self.list[self.cursor]);
            run.expand(&state, D::SIDE)?;
            self.cursor += 1;
            for_ranks::<S, D>(space, &state, filter, |rank| {
                prefetch(&self.labels.low, locate(rank).0);
                self.successors.push(rank);
            });
            self.branching = self.branching.max(self.successors.len() as u64);
        }
        if self.list.len() > layer.end {
            self.listed = Some(layer.end..self.list.len());
        }
        Ok(Ok((self.list.len() - layer.end) as u64))
    }
}
