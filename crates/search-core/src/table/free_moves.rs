//! Fills a dense table whose moves cost 0 or 1, as those of additive pattern databases do.
//!
//! The flood follows only free moves. Wherever a paid move leads is noted in a bitset, and once the
//! flood has run dry it goes on from there at the next cost.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::cells::Cells;
use super::dense::{COST_BITS, record_layer};
use super::{Filled, Summary, nearby_costs};
use crate::answer::run::Run;
use crate::budget::reason::Reason;
use crate::flood::ranks::{NoKernel, RankFlood};
use crate::flood::{Advance, Filter, FixedGoal, Flood, Keep, Terms};
use crate::hardware::as_atomic;
use crate::space::block::{BITS, WORDS, locate, ranks_in};
use crate::space::cost::key;
use crate::space::direction::Direction;
use crate::space::{Ranked, StateSpace};

/// Lets free moves pass, and notes where paid ones lead.
struct Toll<'a> {
    ranks: &'a [AtomicU64],
    /// A bit for each block of `ranks` that is not clear, so that few ranks take little time.
    blocks: &'a [AtomicU64],
    has_other_cost: AtomicBool,
}

impl<S: StateSpace> Filter<S> for Toll<'_> {
    const DEFERS: bool = true;

    #[inline(always)]
    fn admits(&self, _: &S::State, cost: S::Cost) -> bool {
        if key(cost) > 1 {
            self.has_other_cost.store(true, Relaxed);
        }
        key(cost) == 0
    }

    #[inline(always)]
    fn defer(&self, rank: u64) {
        set_bit(self.ranks, rank);
        set_bit(self.blocks, rank / BITS);
    }
}

impl Toll<'_> {
    /// Gives the words of ranks that were noted, each with its index, and forgets them.
    fn take(&self) -> impl Iterator<Item = (usize, u64)> {
        let blocks = take_words(self.blocks, 0..self.blocks.len())
            .flat_map(|(index, word)| ranks_in(index, word).map(|block| block as usize));
        blocks.flat_map(|block| take_words(self.ranks, block * WORDS..(block + 1) * WORDS))
    }
}

#[inline(always)]
fn set_bit(words: &[AtomicU64], position: u64) {
    // An atomic write is slow, and the bit is often set already.
    let (word, bit) = locate(position);
    if words[word].load(Relaxed) & bit == 0 {
        words[word].fetch_or(bit, Relaxed);
    }
}

fn take_words(words: &[AtomicU64], indices: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    // Writing to a word that is clear would bring its page into memory.
    let used = indices.map(|index| (index, words[index].load(Relaxed))).filter(|word| word.1 != 0);
    used.inspect(|&(index, _)| words[index].store(0, Relaxed))
}

/// `None` if no move near the starts is free, or if any move turns out to cost more than 1.
pub fn fill<S: Ranked, D: Direction<S>>(
    within: Option<S::Cost>,
    terms: &Terms<S>,
    run: &mut Run<'_, S>,
) -> Result<Option<Filled<Cells, S>>, Reason> {
    if !nearby_costs::<S, D>(run)?.is_some_and(|costs| costs.contains(&0)) {
        return Ok(None);
    }
    let (budget, blocks) = (run.budget(), run.space.rank_count().div_ceil(BITS));
    let mut cells = Cells::new(run.space.rank_count(), COST_BITS, budget)?;
    let (mut ranks, mut blocks) =
        (budget.zeroed(blocks * WORDS as u64)?, budget.zeroed(blocks.div_ceil(64))?);
    let (ranks, blocks) = (as_atomic(&mut ranks), as_atomic(&mut blocks));
    let toll = Toll { ranks, blocks, has_other_cost: false.into() };

    let (mut flood, mut summary, mut cost) = (RankFlood::<NoKernel>::default(), Summary::EMPTY, 0);
    flood.reset(run.starts, Keep::Layer, terms, run)?;
    while let len @ 1.. = Flood::<S>::layer_len(&flood) {
        summary.add(cost, len, run)?;
        record_layer(&mut cells, &flood, cost + 1, terms, run)?;
        let advance = flood.advance::<D>(&mut FixedGoal::Nothing, &toll, terms, run)?;
        if toll.has_other_cost.load(Relaxed) {
            return Ok(None);
        }
        if let Advance::Exhausted = advance {
            flood.go_on_from(toll.take(), &mut run.ticker)?;
            if Flood::<S>::layer_len(&flood) > 0 && summary.ends_at(cost, within) {
                break;
            }
            cost += 1;
        }
    }
    Flood::<S>::spot_check::<D>(&flood, false, run)?;
    Ok(Some((cells, summary)))
}
