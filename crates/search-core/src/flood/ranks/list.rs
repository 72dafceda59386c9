//! Advances a thin layer as a list of ranks, so that it does not pay for the whole space.

use std::ops::Range;

use super::RankFlood;
use crate::answer::run::Run;
use crate::budget::Budget;
use crate::budget::reason::Reason;
use crate::budget::ticker::Ticker;
use crate::flood::wide::push::for_ranks;
use crate::flood::{Filter, Goal};
use crate::space::Ranked;
use crate::space::block::ranks_in;
use crate::space::direction::Direction;

/// About this many successors are made before they are looked up.
pub const BATCH: usize = 64;

/// How the expansion of a layer has ended.
pub enum Expansion {
    /// At the goal of this rank.
    Hit(u64),
    /// With a next layer of this many states.
    Layer(u64),
}

impl<K> RankFlood<K> {
    /// Labels and lists the successors that are new.
    #[inline(always)]
    fn admit(&mut self, label: u64, ticker: &mut Ticker<'_>) -> Result<(), Reason> {
        ticker.budget.reserve(&mut self.list, self.successors.len())?;

        let known = self.list.len();
        for rank in self.successors.drain(..) {
            if self.labels.insert(rank, label) {
                self.list.push(rank);
            }
        }
        ticker.counts.discovered += (self.list.len() - known) as u64;
        Ok(())
    }

    /// Once the flood has run dry, makes a layer of the ranks in `words` that are new. Each word
    /// comes with its index.
    pub fn go_on_from(
        &mut self,
        mut words: impl Iterator<Item = (usize, u64)>,
        ticker: &mut Ticker<'_>,
    ) -> Result<(), Reason> {
        self.list.clear();
        self.is_list_partial = true;
        words.try_for_each(|(index, word)| {
            ranks_in(index, word & !self.labels.reached(index))
                .for_each(|rank| self.successors.push(rank));
            if self.successors.len() < BATCH {
                return Ok(());
            }
            ticker.tick().and_then(|()| self.admit(self.label_at(self.depth), ticker))
        })?;
        self.begin_with_successors(ticker)
    }

    /// Admits the successors, and makes the whole list the newest layer.
    pub(super) fn begin_with_successors(&mut self, ticker: &mut Ticker<'_>) -> Result<(), Reason> {
        self.admit(self.label_at(self.depth), ticker)?;
        (self.listed, self.cursor) = (Some(0..self.list.len()), 0);
        self.layer_len = self.list.len() as u64;
        self.reached += self.layer_len;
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
        (self.cursor, self.is_list_partial) = (0, true);
        Ok(self.listed.insert(0..self.list.len()).clone())
    }

    /// Expands the layer state by state.
    pub(super) fn advance_list<S: Ranked, D: Direction<S>>(
        &mut self,
        goal: &mut Goal<'_, S::State, impl FnMut(&S::State) -> bool, Self>,
        filter: &impl Filter<S>,
        run: &mut Run<'_, S>,
    ) -> Result<Expansion, Reason> {
        let (space, label) = (run.space, self.label_at(self.depth + 1));
        let layer = self.prepare_list(run.budget())?;
        // An observer should see the search end with the state that finds the goal.
        let batch = if run.is_observed() { 1 } else { BATCH };
        loop {
            let mut verdict = Ok(());
            while self.cursor < layer.end && self.successors.len() < batch {
                let (state, before) = (space.unrank(self.list[self.cursor]), self.successors.len());
                verdict = run.expand(&state, D::SIDE);
                if verdict.is_err() {
                    break;
                }
                self.cursor += 1;
                for_ranks::<S, D, _>(space, &state, filter, |rank| self.successors.push(rank));
                self.branching = self.branching.max((self.successors.len() - before) as u64);
            }
            let known = self.list.len();
            self.admit(label, &mut run.ticker)?;
            let mut new = self.list[known..].iter().copied();
            let hit = match goal {
                Goal::Nothing => None,
                Goal::Matches(is_goal) => new.find(|&rank| is_goal(&space.unrank(rank))),
                Goal::Is(target) => new.find(|&rank| rank == space.rank(target)),
                Goal::Meets(other) => new.find(|&rank| other.labels.get(rank) != 0),
            };
            if let Some(rank) = hit {
                return Ok(Expansion::Hit(rank));
            }
            verdict?;
            if self.cursor == layer.end {
                break;
            }
        }
        if self.list.len() > layer.end {
            self.listed = Some(layer.end..self.list.len());
        }
        Ok(Expansion::Layer((self.list.len() - layer.end) as u64))
    }
}
