//! The flood over ranks, which keeps wide layers as bitsets and thin ones as lists.

mod list;

use std::marker::PhantomData;
use std::ops::Range;

use self::list::Expansion;
use super::history::History;
use super::labels::DepthLabels;
use super::team::{Team, share};
use super::wide::sweep::Kernel;
pub use super::wide::sweep::{NoKernel, SpaceKernel};
use super::wide::{Scope, Wide};
use super::{Advance, Filter, Flood, Goal, Keep, Terms};
use crate::answer::run::Run;
use crate::answer::spot_check;
use crate::budget::Budget;
use crate::budget::reason::{Promise, Reason};
use crate::budget::ticker::Ticker;
use crate::space::block::{BITS, WORDS, Words, locate, ranks_in};
use crate::space::direction::{Direction, leads_to, neighbours, roots};
use crate::space::{Ranked, checked_rank};

/// With few moves a state, a pass over the bitsets beats the list once a layer has one state for
/// this many ranks.
const RANKS_PER_LISTED_STATE: u64 = 1024;
/// Without a kernel, a pass also has to be worth setting up.
const LEAST_PUSHED: u64 = 64;

#[derive(Default)]
pub struct RankFlood<K> {
    labels: DepthLabels,
    keeps_paths: bool,
    is_symmetric: bool,
    history: History,
    depth: u64,
    layer_len: u64,
    reached: u64,

    /// Ranks in order of discovery.
    list: Vec<u64>,
    /// Where the newest layer lies in `list`, unless it is in `wide`.
    listed: Option<Range<usize>>,
    /// The next rank in `list` to expand.
    cursor: usize,
    /// The successors of the last states that were expanded, until they are admitted.
    successors: Vec<u64>,
    /// Whether `list` lacks some reached state, so that only a full wipe clears the labels.
    is_list_partial: bool,
    /// The most successors that a listed state has had.
    branching: u64,

    wide: Wide,
    /// Whether a limit has stopped a pass over the bitsets half way.
    is_in_pass: bool,
    kernel: PhantomData<K>,
}

impl<K> RankFlood<K> {
    fn label_at(&self, depth: u64) -> u64 {
        if self.keeps_paths { depth % 3 + 1 } else { 1 }
    }

    fn is_wide<S: Ranked>(&self, space: &S) -> bool
    where
        K: Kernel<S>,
    {
        let least = space.rank_count() / RANKS_PER_LISTED_STATE;
        // Many moves make a listed state dearer, but not a kernel, so they call for it sooner.
        self.layer_len
            > if K::EXISTS {
                least / (self.branching.min(32).pow(2) / 40).max(1)
            } else {
                least.max(LEAST_PUSHED)
            }
    }

    /// Expands the whole layer in one pass over the bitsets, and returns the size of the next.
    fn advance_bitsets<S: Ranked, D: Direction<S>, F: Filter<S>>(
        &mut self,
        filter: &F,
        team: Option<&Team<S>>,
        run: &mut Run<'_, S>,
    ) -> Result<u64, Reason>
    where
        K: Kernel<S>,
    {
        // The bitsets are made only now, because a search with thin layers never needs them.
        self.wide.allocate(&self.labels, run.budget())?;
        if let Some(layer) = self.listed.take() {
            self.wide.layer.clear();
            self.list[layer].iter().for_each(|&rank| self.wide.layer.insert(rank));
        }
        (self.is_in_pass, self.is_list_partial) = (true, true);
        let label = self.label_at(self.depth + 1);
        let scope = Scope { labels: &mut self.labels, label, is_marked: false, team };
        let unreached = run.space.rank_count() - self.reached;
        if const { K::EXISTS } {
            self.wide.sweep::<S, K>(scope, run)?;
            run.ticker.counts.expanded += self.layer_len;
        } else if const { !F::DEFERS } && self.is_symmetric && unreached < self.layer_len {
            self.wide.pull::<S, D>(scope, filter, run)?;
            run.ticker.counts.expanded += self.layer_len;
        } else {
            self.wide.push::<S, D>(scope, filter, run)?;
        }
        self.is_in_pass = false;
        let count = self.wide.finish();
        run.ticker.counts.discovered += count;
        Ok(count)
    }

    /// A goal in the newest layer, which is a bitset.
    fn search_bitset<S: Ranked>(
        &self,
        goal: &mut Goal<'_, S::State, impl FnMut(&S::State) -> bool, Self>,
        run: &mut Run<'_, S>,
    ) -> Result<Option<u64>, Reason> {
        let layer = &self.wide.layer;
        Ok(match goal {
            Goal::Nothing => None,
            Goal::Is(target) => {
                Some(checked_rank(run.space, target)).filter(|&rank| self.labels.get(rank) != 0)
            }
            Goal::Meets(other) => layer.words().find_map(|(index, word)| {
                ranks_in(index, word & other.labels.reached(index)).next()
            }),
            Goal::Matches(is_goal) => {
                for (index, word) in layer.words().filter(|&(_, word)| word != 0) {
                    run.ticker.tick()?;
                    if let Some(rank) =
                        ranks_in(index, word).find(|&rank| is_goal(&run.space.unrank(rank)))
                    {
                        return Ok(Some(rank));
                    }
                }
                None
            }
        })
    }

    fn record_layer(&mut self, ranks: u64, budget: &Budget<'_>) -> Result<(), Reason> {
        match &self.listed {
            Some(layer) => self.history.add_list(self.list[layer.clone()].iter().copied(), budget),
            None if self.layer_len < ranks / 32 => {
                self.history.add_list(self.wide.layer.ranks(), budget)
            }
            None => self.history.add_bits(self.wide.layer.blocks().0.as_flattened(), budget),
        }
    }

    /// A state at `depth` that has a step to `state`.
    fn step_back<S: Ranked, D: Direction<S>>(
        &self,
        state: &S::State,
        depth: u64,
        run: &mut Run<'_, S>,
    ) -> Result<S::State, Reason>
    where
        K: Kernel<S>,
    {
        let (space, label, mut nearer) = (run.space, self.label_at(depth), None);
        let is_labelled = |other: &S::State| self.labels.get(checked_rank(space, other)) == label;
        run.ticker.tick()?;
        if self.is_symmetric {
            D::steps(space, state, |_, other, _| {
                if is_labelled(&other) {
                    nearer = Some(other);
                }
            });
            return nearer.ok_or_else(|| {
                run.broken(state, if K::EXISTS { Promise::Layered } else { Promise::Reversible })
            });
        }
        // Many moves can be undone although nothing says so, which spares a search of the layer.
        let undoes = |other: &S::State| {
            is_labelled(other)
                && self.history.contains(depth, space.rank(other))
                && leads_to::<S, D>(space, other, state)
        };
        if let Some(other) = neighbours::<S, D>(space, state).into_iter().find(undoes) {
            return Ok(other);
        }
        for other in self.history.ranks(depth).map(|rank| space.unrank(rank)) {
            run.ticker.tick()?;
            if leads_to::<S, D>(space, &other, state) {
                return Ok(other);
            }
        }
        Err(run.broken(state, Promise::Ranked))
    }

    /// Has the threads call `write` with each rank of the newest layer, as an offset into the part
    /// of `cells` that covers it. `cells` has `bits` for each rank.
    pub fn write_layer<S: Ranked>(
        &self,
        (cells, bits): (&mut [u8], usize),
        write: impl Fn(&mut [u8], usize) + Sync,
        team: Option<&Team<S>>,
        run: &mut Run<'_, S>,
    ) -> Result<(), Reason> {
        const BLOCKS: usize = 64;
        if let Some(layer) = &self.listed {
            self.list[layer.clone()].iter().for_each(|&rank| write(cells, rank as usize));
            return Ok(());
        }
        let (blocks, occupied) = self.wide.layer.blocks();
        let tasks = blocks
            .chunks(BLOCKS)
            .zip(occupied.chunks(BLOCKS))
            .zip(cells.chunks_mut(BLOCKS * BITS as usize / 8 * bits));
        let job = |_: &S,
                   ((blocks, occupied), cells): &mut ((&[Words], &[u8]), &mut [u8]),
                   _: &mut Ticker<'_>| {
            for (nth, words) in blocks.iter().enumerate().filter(|(nth, _)| occupied[*nth] != 0) {
                for (index, &word) in (nth * WORDS..).zip(words) {
                    ranks_in(index, word).for_each(|offset| write(cells, offset as usize));
                }
            }
            Ok(())
        };
        share(team.filter(|_| blocks.len() >= 4 * BLOCKS), tasks, 256, job, run)
    }
}

impl<S: Ranked, K: Kernel<S> + Default> Flood<S> for RankFlood<K> {
    fn reset(
        &mut self,
        ends: &[S::State],
        keep: Keep,
        terms: &Terms<S>,
        run: &mut Run<'_, S>,
    ) -> Result<(), Reason> {
        let (space, budget) = (run.space, run.budget());
        let DepthLabels { low, high } = &mut self.labels;
        for plane in [&mut *low, &mut *high].into_iter().filter(|plane| !plane.is_empty()) {
            if self.is_list_partial {
                plane.fill(0);
            } else {
                self.list.iter().for_each(|&rank| plane[locate(rank).0] = 0);
            }
        }
        if self.is_list_partial {
            self.wide.clear();
        }
        let words = space.rank_count().div_ceil(BITS) * WORDS as u64;
        if low.is_empty() {
            *low = budget.zeroed(words)?;
        }
        self.keeps_paths = keep == Keep::Paths;
        if self.keeps_paths && high.is_empty() {
            *high = budget.zeroed(words)?;
        }
        // A swept space is likely to be explored in full, and small pages that the first layers
        // touched would stay small.
        if K::EXISTS && !self.keeps_paths {
            low.expect_full_use();
        }
        self.history.clear(budget);
        self.list.clear();
        self.successors.clear();
        self.successors.reserve(2 * list::BATCH);
        self.successors.extend(roots(space, ends).map(|root| checked_rank(space, &root)));
        (self.depth, self.branching, self.is_list_partial, self.is_in_pass) = (0, 0, false, false);
        self.is_symmetric = K::EXISTS || terms.is_symmetric;
        self.reached = 0;
        self.begin_with_successors(&mut run.ticker)
    }

    fn advance<D: Direction<S>>(
        &mut self,
        goal: &mut Goal<'_, S::State, impl FnMut(&S::State) -> bool, Self>,
        filter: &impl Filter<S>,
        terms: &Terms<S>,
        run: &mut Run<'_, S>,
    ) -> Result<Advance<S::State>, Reason> {
        if self.keeps_paths && !self.is_symmetric && self.history.len() == self.depth {
            self.record_layer(run.space.rank_count(), run.budget())?;
        }
        // A start may be blocked, which only `successors` knows how to treat. And only the list
        // can show each state to an observer, or stop at an exact number of expansions.
        let is_untouched = self.listed.as_ref().is_none_or(|layer| self.cursor == layer.start);
        let uses_bitsets = self.is_in_pass
            || self.depth > 0
                && is_untouched
                && self.is_wide(run.space)
                && !run.is_observed()
                && self.layer_len <= run.ticker.expansions_left();
        let count = match uses_bitsets {
            true => self.advance_bitsets::<S, D, _>(filter, terms.team.as_ref(), run)?,
            false => match self.advance_list::<S, D>(goal, filter, run)? {
                Expansion::Layer(count) => count,
                Expansion::Hit(hit) => return Ok(Advance::Hit(run.space.unrank(hit))),
            },
        };
        if count == 0 {
            return Ok(Advance::Exhausted);
        }
        (self.depth, self.layer_len, self.reached) = (self.depth + 1, count, self.reached + count);
        let hit = if uses_bitsets { self.search_bitset(goal, run)? } else { None };
        Ok(hit.map_or(Advance::Deeper, |rank| Advance::Hit(run.space.unrank(rank))))
    }

    fn depth(&self) -> u64 {
        self.depth
    }

    fn layer_len(&self) -> u64 {
        self.layer_len
    }

    fn for_layer(
        &self,
        space: &S,
        mut visit: impl FnMut(S::State) -> Result<(), Reason>,
    ) -> Result<(), Reason> {
        let visit = |rank| visit(space.unrank(rank));
        match &self.listed {
            Some(layer) => self.list[layer.clone()].iter().copied().try_for_each(visit),
            None => self.wide.layer.ranks().try_for_each(visit),
        }
    }

    #[inline]
    fn contains(&self, space: &S, state: &S::State) -> bool {
        self.labels.get(checked_rank(space, state)) != 0
    }

    fn trail<D: Direction<S>>(
        &self,
        mut state: S::State,
        run: &mut Run<'_, S>,
    ) -> Result<Vec<S::State>, Reason> {
        let is_in_layer =
            self.labels.get(checked_rank(run.space, &state)) == self.label_at(self.depth);
        let (mut states, depth) = (Vec::new(), self.depth + u64::from(!is_in_layer));
        run.reserve_answer(&mut states, depth as usize + 1)?;
        for depth in (0..depth).rev() {
            let nearer = self.step_back::<S, D>(&state, depth, run)?;
            run.push_answer(&mut states, std::mem::replace(&mut state, nearer))?;
        }
        run.push_answer(&mut states, state).map(|()| states)
    }

    fn sample(&self, space: &S, count: usize) -> Vec<S::State> {
        if !self.is_list_partial || count == 0 {
            return spot_check::spread(0..self.list.len(), count)
                .map(|nth| space.unrank(self.list[nth]))
                .collect();
        }
        let (mut sample, mut skip) = (Vec::new(), 0);
        let step = self.reached.div_ceil(count.max(1) as u64) as usize;
        // Of a large bitset only some words are read.
        let stride = (step / 16).max(1);
        for index in (0..self.labels.low.len()).step_by(stride) {
            let word = self.labels.reached(index);
            let ones = if word == 0 { 0 } else { word.count_ones() as usize };
            while skip < ones {
                sample.extend(ranks_in(index, word).nth(skip).map(|rank| space.unrank(rank)));
                skip += step / stride;
            }
            skip -= ones;
        }
        sample.truncate(count);
        sample
    }

    fn effort(expanded: u64) -> u64 {
        if K::EXISTS { expanded / 64 } else { expanded }
    }

    fn spot_check<D: Direction<S>>(
        &self,
        has_path: bool,
        run: &mut Run<'_, S>,
    ) -> Result<(), Reason> {
        let effort = <Self as Flood<S>>::effort(run.ticker.counts.expanded);
        let (space, allowance) = (run.space, spot_check::allowance(effort, has_path));
        if allowance == 0 {
            return Ok(());
        }
        let is_mistaken = |state: &S::State| space.unrank(checked_rank(space, state)) != *state;
        spot_check::ranked::<S, D>(&self.sample(space, allowance), is_mistaken, run)?;
        let count = if self.is_symmetric { spot_check::reversible_states(allowance) } else { 0 };
        spot_check::reversible::<S, D, D>(&self.sample(space, count), run)
    }
}
