//! The three ways to find the next layer when a layer is wide enough to be kept as a bitset.
//!
//! - *Pushing* makes the successors of each state, and sets their bits without testing them.
//! - *Pulling* has each state that is not yet reached look for a neighbour in the layer. It needs
//!   symmetric moves, and is faster once few such states are left.
//! - *Sweeping* has the space's own kernel shift whole words.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::Filter;
use super::bitmap::Bitmap;
use super::slab::{Before, Pass, Slab, blocked, past_end};
use super::team::{Team, share};
use crate::answer::run::Run;
use crate::budget::Budget;
use crate::budget::reason::Reason;
use crate::budget::ticker::Ticker;
use crate::hardware::{Zeroed, as_atomic, prefetch};
use crate::space::block::{Block, WORDS, Words, locate, ranks_in};
use crate::space::direction::{Direction, leads_to};
use crate::space::{Layered, Ranked, checked_rank};

/// Blocks to a task, and tasks to a thread between reports of progress: for work on whole words,
/// and for work on single states.
const WORD_TASKS: (usize, usize) = (128, 64);
const STATE_TASKS: (usize, usize) = (2, 256);
/// A bitset of up to this many words stays in the cache.
const CACHED_WORDS: usize = 1 << 21;
/// Successors whose words are being fetched.
const PENDING: usize = 256;
/// The flag of an occupied block whose states have been pushed.
const PUSHED: u8 = 2;

/// The sweep kernel of a store, if it has one.
pub trait Kernel<S> {
    const EXISTS: bool;

    /// Marks the states of block `index` that are one move from `layer`. See [`Slab::settle`].
    fn reach(space: &S, layer: &Bitmap, index: usize, reached: &mut Words) -> Option<Words>;
}

pub enum NoKernel {}
pub enum SpaceKernel {}

impl<S> Kernel<S> for NoKernel {
    const EXISTS: bool = false;

    fn reach(_: &S, _: &Bitmap, _: usize, _: &mut Words) -> Option<Words> {
        None
    }
}

impl<S: Layered> Kernel<S> for SpaceKernel {
    const EXISTS: bool = true;

    #[inline(always)]
    fn reach(space: &S, layer: &Bitmap, index: usize, reached: &mut Words) -> Option<Words> {
        let mut block = Block::new(layer.padded(), index, reached);
        space.expand(&mut block);
        if block.is_touched() { Some(blocked(space, index)) } else { None }
    }
}

/// Two bits for each rank: zero until the state is reached, and then 1, 2 or 3 by its depth modulo
/// 3. If paths are not kept every label is 1, and `high` is empty.
#[derive(Default)]
pub struct Labels {
    pub low: Zeroed<u64>,
    pub high: Zeroed<u64>,
}

impl Labels {
    #[inline(always)]
    pub fn get(&self, rank: u64) -> u64 {
        let (word, bit) = locate(rank);
        let high = self.high.get(word).is_some_and(|high| high & bit != 0);
        u64::from(self.low[word] & bit != 0) | u64::from(high) << 1
    }

    #[inline(always)]
    pub fn set(&mut self, rank: u64, label: u64) {
        let (word, bit) = locate(rank);
        self.low[word] |= bit * (label & 1);
        if label > 1 {
            self.high[word] |= bit;
        }
    }

    /// The reached ranks in one word.
    #[inline(always)]
    pub fn reached(&self, word: usize) -> u64 {
        self.low[word] | self.high.get(word).unwrap_or(&0)
    }
}

/// The bitsets that only wide layers need.
#[derive(Default)]
pub struct Wide {
    pub layer: Bitmap,
    next: Bitmap,
    stamps: Zeroed<u8>,
    /// The number of passes so far, which gives each its stamp.
    passes: u64,
    /// The new states that the current pass has found.
    found: u64,
}

impl Wide {
    pub fn allocate(&mut self, labels: &Labels, budget: &Budget<'_>) -> Result<(), Reason> {
        let blocks = labels.low.len() / WORDS;
        for bitmap in
            [&mut self.layer, &mut self.next].into_iter().filter(|bitmap| !bitmap.is_allocated())
        {
            *bitmap = Bitmap::new(blocks, budget)?;
        }
        if self.stamps.is_empty() {
            self.stamps = budget.zeroed(blocks as u64)?;
            labels.low.expect_full_use();
            labels.high.expect_full_use();
        }
        Ok(())
    }

    /// Forgets an earlier query.
    pub fn clear(&mut self) {
        if !self.stamps.is_empty() {
            self.stamps.fill(0);
            self.next.clear();
        }
    }

    /// Ends a pass, and returns the size of the new layer. An empty one does not replace the old.
    pub fn finish(&mut self) -> u64 {
        self.passes += 1;
        if self.found > 0 {
            std::mem::swap(&mut self.layer, &mut self.next);
        }
        std::mem::take(&mut self.found)
    }

    /// Has the threads settle every block with `reach`.
    #[inline(always)]
    fn settle<S: Ranked>(
        &mut self,
        (labels, label): (&mut Labels, u64),
        ((blocks, per_round), is_marked): ((usize, usize), bool),
        reach: impl Fn(
            &S,
            &Bitmap,
            Before<'_>,
            &mut Words,
            &mut Ticker<'_>,
        ) -> Result<Option<Words>, Reason>
        + Sync,
        team: Option<&Team<S>>,
        run: &mut Run<'_, S>,
    ) -> Result<(), Reason> {
        let pass = Pass { label, stamp: (self.passes % 254) as u8 + 1, is_marked };
        let (next, occupied) = self.next.blocks_mut();
        let team = team.filter(|_| next.len() >= 4 * blocks);
        let mut high = labels.high.as_chunks_mut().0.chunks_mut(blocks);
        let parts = next.chunks_mut(blocks).zip(occupied.chunks_mut(blocks));
        let parts = parts.zip(
            labels.low.as_chunks_mut().0.chunks_mut(blocks).zip(self.stamps.chunks_mut(blocks)),
        );
        let slabs = parts.enumerate().map(|(nth, ((next, occupied), (low, stamps)))| Slab {
            first: nth * blocks,
            next,
            occupied,
            low,
            high: high.next().unwrap_or_default(),
            stamps,
        });
        let (layer, found) = (&self.layer, AtomicU64::new(0));
        let job = |space: &S, slab: &mut Slab<'_>, ticker: &mut Ticker<'_>| {
            let mut count = 0;
            let result = slab.settle(
                pass,
                &mut count,
                #[inline(always)]
                |before, reached| reach(space, layer, before, reached, ticker),
            );
            found.fetch_add(count, Relaxed);
            result
        };
        let result = share(team, slabs, per_round, job, run);
        self.found += found.into_inner();
        result
    }

    pub fn sweep<S: Ranked, K: Kernel<S>>(
        &mut self,
        labels: (&mut Labels, u64),
        team: Option<&Team<S>>,
        run: &mut Run<'_, S>,
    ) -> Result<(), Reason> {
        self.settle(
            labels,
            (WORD_TASKS, false),
            #[inline(always)]
            |space, layer, before, reached, _| Ok(K::reach(space, layer, before.index, reached)),
            team,
            run,
        )
    }

    pub fn pull<S: Ranked, D: Direction<S>>(
        &mut self,
        labels: (&mut Labels, u64),
        filter: &impl Filter<S>,
        team: Option<&Team<S>>,
        run: &mut Run<'_, S>,
    ) -> Result<(), Reason> {
        let reach = |space: &S,
                     layer: &Bitmap,
                     before: Before<'_>,
                     reached: &mut Words,
                     ticker: &mut Ticker<'_>| {
            let outside = past_end(space.rank_count(), before.index, [0; WORDS]);
            let layer = layer.blocks().0.as_flattened();
            for w in 0..WORDS {
                for rank in ranks_in(
                    before.index * WORDS + w,
                    !(before.low[w] | before.high[w] | outside[w]),
                ) {
                    ticker.tick()?;
                    reached[w] |=
                        u64::from(is_beside::<S, D>(space, rank, layer, filter)) << (rank % 64);
                }
            }
            Ok(Some(outside))
        };
        self.settle(labels, (STATE_TASKS, false), reach, team, run)
    }

    /// Counts each state of the layer as expanded.
    pub fn push<S: Ranked, D: Direction<S>>(
        &mut self,
        (labels, label): (&mut Labels, u64),
        filter: &impl Filter<S>,
        team: Option<&Team<S>>,
        run: &mut Run<'_, S>,
    ) -> Result<(), Reason> {
        let (blocks, per_round) = STATE_TASKS;
        let (layer, flags) = self.layer.blocks_mut();
        let team = team.filter(|_| layer.len() >= 4 * blocks);
        let next = self.next.blocks_mut().0.as_flattened_mut();
        if team.is_some() && !flags.contains(&PUSHED) {
            // Threads must pay to set a bit, so they test it first. Reached states then test as set.
            let (words, reached) = (WORD_TASKS.0 * WORDS, &*labels);
            let copy = |_: &S, (nth, next): &mut (usize, &mut [u64]), _: &mut Ticker<'_>| {
                (*nth * words..)
                    .zip(next.iter_mut())
                    .for_each(|(index, word)| *word = reached.reached(index));
                Ok(())
            };
            share(team, next.chunks_mut(words).enumerate(), WORD_TASKS.1, copy, run)?;
        }
        let (next, is_shared) = (as_atomic(next), team.is_some());
        let tasks = layer.chunks(blocks).zip(flags.chunks_mut(blocks)).enumerate();
        let job = |space: &S,
                   (nth, (layer, flags)): &mut (usize, (&[Words], &mut [u8])),
                   ticker: &mut Ticker<'_>| {
            for (index, (words, flag)) in (*nth * blocks..).zip(layer.iter().zip(flags.iter_mut()))
            {
                if *flag == 1 {
                    push_block::<S, D>(space, (index, words), (next, is_shared), filter, ticker)?;
                    *flag = PUSHED;
                }
            }
            Ok(())
        };
        share(team, tasks.filter(|(_, (_, flags))| flags.contains(&1)), per_round, job, run)?;

        let take_marks =
            |space: &S, _: &Bitmap, before: Before<'_>, reached: &mut Words, _: &mut Ticker<'_>| {
                if before.next.iter().fold(0, |any, word| any | word) == 0 {
                    return Ok(None);
                }
                *reached = *before.next;
                Ok(Some(past_end(space.rank_count(), before.index, [0; WORDS])))
            };
        self.settle((labels, label), (WORD_TASKS, true), take_marks, team, run)
    }
}

/// Whether a state of `layer` has a step to the state of this `rank`.
#[inline(always)]
fn is_beside<S: Ranked, D: Direction<S>>(
    space: &S,
    rank: u64,
    layer: &[u64],
    filter: &impl Filter<S>,
) -> bool {
    let (state, mut nearer) = (space.unrank(rank), None);
    D::steps(
        space,
        &state,
        #[inline(always)]
        |_, next, cost| {
            if filter.admits(&next, cost) && nearer.is_none() {
                let (word, bit) = locate(space.rank(&next));
                if layer.get(word).is_some_and(|word| word & bit != 0) {
                    nearer = Some(next);
                }
            }
        },
    );
    // The rank may be unused, or a wall's that has steps out but none in. Only a real step counts.
    nearer.is_some_and(|nearer| {
        leads_to::<S, D>(space, &nearer, &state) && space.rank(&state) == rank
    })
}

/// Sets the bit of every successor of the states in one block.
fn push_block<S: Ranked, D: Direction<S>>(
    space: &S,
    (index, words): (usize, &Words),
    (next, is_shared): (&[AtomicU64], bool),
    filter: &impl Filter<S>,
    ticker: &mut Ticker<'_>,
) -> Result<(), Reason> {
    let is_direct = !is_shared && next.len() <= CACHED_WORDS;
    let (mut pending, mut len, mut expanded) = ([0; PENDING], 0, 0);
    for (index, &word) in (index * WORDS..).zip(words) {
        for rank in ranks_in(index, word) {
            ticker.tick()?;
            expanded += 1;
            let state = space.unrank(rank);
            if is_direct {
                for_ranks::<S, D>(space, &state, filter, |rank| set_alone(next, rank));
                continue;
            }
            for_ranks::<S, D>(space, &state, filter, |rank| {
                if len >= PENDING {
                    set_all(next, &mut pending, is_shared);
                    len = 0;
                }
                prefetch(next, locate(rank).0);
                pending[len] = rank;
                len += 1;
            });
        }
    }
    set_all(next, &mut pending[..len], is_shared);
    ticker.counts.expanded += expanded;
    Ok(())
}

/// Calls `visit` with the rank of each state one step from `state`.
#[inline(always)]
pub fn for_ranks<S: Ranked, D: Direction<S>>(
    space: &S,
    state: &S::State,
    filter: &impl Filter<S>,
    mut visit: impl FnMut(u64),
) {
    D::steps(
        space,
        state,
        #[inline(always)]
        |_, next, cost| {
            if filter.admits(&next, cost) {
                visit(checked_rank(space, &next));
            }
        },
    );
}

/// Sets a bit that no other thread can be touching.
#[inline(always)]
fn set_alone(words: &[AtomicU64], rank: u64) {
    let (word, bit) = locate(rank);
    words[word].store(words[word].load(Relaxed) | bit, Relaxed);
}

#[inline(never)]
fn set_all(words: &[AtomicU64], ranks: &mut [u64], is_shared: bool) {
    if !is_shared {
        return ranks.iter().for_each(|&rank| set_alone(words, rank));
    }
    // Whether a bit is set cannot be predicted, so those that are not are sifted out with no branch.
    let mut clear = 0;
    for nth in 0..ranks.len() {
        let (word, bit) = locate(ranks[nth]);
        ranks[clear] = ranks[nth];
        clear += usize::from(words[word].load(Relaxed) & bit == 0);
    }
    for &rank in &ranks[..clear] {
        words[locate(rank).0].fetch_or(locate(rank).1, Relaxed);
    }
}
