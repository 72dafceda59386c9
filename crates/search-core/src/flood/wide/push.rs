//! Pushing: the successors of each state have their bits set, with no test. Those that were reached
//! before are masked out afterwards, a word at a time.
//!
//! An atomic write is slow, so each thread sets bits in a bitset of its own where that takes little
//! memory. Otherwise all share one.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::{STATE_TASKS, Scope, WORD_TASKS, Wide};
use crate::answer::run::Run;
use crate::budget::Budget;
use crate::budget::reason::Reason;
use crate::budget::ticker::Ticker;
use crate::flood::Filter;
use crate::flood::slab::add_past_end;
use crate::flood::team::{Team, share};
use crate::hardware::{as_atomic, prefetch, with_modern_instructions};
use crate::space::block::{WORDS, Words, locate, ranks_in};
use crate::space::direction::Direction;
use crate::space::{Ranked, StateSpace, checked_rank};

/// The most bytes that the helper threads' own bitsets may take together.
const HELPERS_BYTES: usize = 64 << 20;
/// A bitset of up to this many words stays in the cache.
const CACHED_WORDS: usize = 1 << 21;
/// Successors whose words are being fetched.
const PENDING: usize = 256;
/// The flag of an occupied block whose states have been pushed.
const PUSHED: u8 = 2;

/// The bitset in which a thread sets bits.
#[derive(Clone, Copy)]
struct Marks<'a> {
    words: &'a [AtomicU64],
    is_shared: bool,
}

impl Wide {
    /// Counts each state of the layer as expanded.
    pub fn push<S: Ranked, D: Direction<S>>(
        &mut self,
        scope: Scope<'_, S>,
        filter: &impl Filter<S>,
        run: &mut Run<'_, S>,
    ) -> Result<(), Reason> {
        let team = STATE_TASKS.worth(scope.team, self.layer.blocks().0.len());
        let helpers = team.map_or(0, |team| team.pool.threads - 1);
        let is_shared = !self.equip(helpers, run.budget())?;
        let (layer, flags) = self.layer.blocks_mut();
        let next = self.next.blocks_mut().0.as_flattened_mut();
        if is_shared && !flags.contains(&PUSHED) {
            // Threads that share test a bit before they set it. Reached states then test as set.
            add_words(next, |index| scope.labels.reached(index), team, run)?;
        }

        let own = self.helpers_marks.iter_mut().map(|words| as_atomic(words));
        let bitsets: Vec<_> = std::iter::once(as_atomic(next)).chain(own).collect();
        let blocks = STATE_TASKS.blocks;
        let tasks = (0..).step_by(blocks).zip(layer.chunks(blocks).zip(flags.chunks_mut(blocks)));
        share(
            team,
            tasks.filter(|(_, (_, flags))| flags.contains(&1)),
            STATE_TASKS.per_round,
            |space, (first, (layer, flags)), ticker| {
                let marks =
                    Marks { words: bitsets[if is_shared { 0 } else { ticker.thread }], is_shared };
                for (index, (words, flag)) in (*first..).zip(layer.iter().zip(flags.iter_mut())) {
                    if *flag == 1 {
                        with_modern_instructions(
                            #[inline(always)]
                            || push_block::<S, D>(space, index, words, marks, filter, ticker),
                        )?;
                        *flag = PUSHED;
                    }
                }
                Ok(())
            },
            run,
        )?;
        // What a helper marked for earlier layers has been reached, so it need not be cleared.
        for marks in &self.helpers_marks {
            add_words(next, |index| marks[index], team, run)?;
        }

        self.settle(
            Scope { is_marked: true, ..scope },
            WORD_TASKS,
            |space, _, before, found, _| {
                if before.next.iter().fold(0, |any, word| any | word) == 0 {
                    return Ok(false);
                }
                found.reached = *before.next;
                add_past_end(space.rank_count(), before.index, &mut found.blocked);
                Ok(true)
            },
            run,
        )
    }

    /// Gives each helper a bitset of its own, unless they would take too much memory.
    fn equip(&mut self, helpers: usize, budget: &Budget<'_>) -> Result<bool, Reason> {
        let words = self.next.blocks().0.len() * WORDS;
        let affordable = HELPERS_BYTES.min(budget.limits.memory.unwrap_or(usize::MAX) / 16);
        while self.helpers_marks.len() < helpers && words <= affordable / 8 / helpers {
            let marks = budget.zeroed(words as u64)?;
            marks.expect_full_use();
            self.helpers_marks.push(marks);
        }
        Ok(self.helpers_marks.len() >= helpers)
    }
}

/// Sets the bits in each of `words` that `more` gives for its index.
fn add_words<S: StateSpace>(
    words: &mut [u64],
    more: impl Fn(usize) -> u64 + Sync,
    team: Option<&Team<S>>,
    run: &mut Run<'_, S>,
) -> Result<(), Reason> {
    let len = WORD_TASKS.blocks * WORDS;
    share(
        WORD_TASKS.worth(team, words.len() / WORDS),
        (0..).step_by(len).zip(words.chunks_mut(len)),
        WORD_TASKS.per_round,
        |_, (first, words), _| {
            (*first..).zip(words.iter_mut()).for_each(|(index, word)| *word |= more(index));
            Ok(())
        },
        run,
    )
}

/// Sets the bit of every successor of the states in block number `index`.
#[inline(always)]
fn push_block<S: Ranked, D: Direction<S>>(
    space: &S,
    index: usize,
    words: &Words,
    marks: Marks<'_>,
    filter: &impl Filter<S>,
    ticker: &mut Ticker<'_>,
) -> Result<(), Reason> {
    let is_direct = !marks.is_shared && marks.words.len() <= CACHED_WORDS;
    let (mut pending, mut len, mut expanded) = ([0; PENDING], 0, 0);
    for (index, &word) in (index * WORDS..).zip(words) {
        for rank in ranks_in(index, word) {
            ticker.tick()?;
            expanded += 1;
            let state = space.unrank(rank);
            if is_direct {
                for_ranks::<S, D, _>(space, &state, filter, |rank| marks.set_alone(rank));
                continue;
            }
            for_ranks::<S, D, _>(space, &state, filter, |rank| {
                if len >= PENDING {
                    marks.set_all(&mut pending);
                    len = 0;
                }
                prefetch(marks.words, locate(rank).0);
                pending[len] = rank;
                len += 1;
            });
        }
    }
    marks.set_all(&mut pending[..len]);
    ticker.counts.expanded += expanded;
    Ok(())
}

/// Calls `visit` with the rank of each state one step from `state`.
#[inline(always)]
pub fn for_ranks<S: Ranked, D: Direction<S>, F: Filter<S>>(
    space: &S,
    state: &S::State,
    filter: &F,
    mut visit: impl FnMut(u64),
) {
    D::steps(
        space,
        state,
        #[inline(always)]
        |_, next, cost| {
            if filter.admits(&next, cost) {
                visit(checked_rank(space, &next));
            } else if const { F::DEFERS } {
                filter.defer(checked_rank(space, &next));
            }
        },
    );
}

impl Marks<'_> {
    /// Sets a bit that no other thread can be touching.
    #[inline(always)]
    fn set_alone(self, rank: u64) {
        let (word, bit) = locate(rank);
        self.words[word].store(self.words[word].load(Relaxed) | bit, Relaxed);
    }

    #[inline(never)]
    fn set_all(self, ranks: &mut [u64]) {
        if !self.is_shared {
            return ranks.iter().for_each(|&rank| self.set_alone(rank));
        }
        // Whether a bit is set cannot be predicted, so the clear ones are sifted out with no branch.
        let mut clear = 0;
        for nth in 0..ranks.len() {
            let (word, bit) = locate(ranks[nth]);
            ranks[clear] = ranks[nth];
            clear += usize::from(self.words[word].load(Relaxed) & bit == 0);
        }
        for &rank in &ranks[..clear] {
            self.words[locate(rank).0].fetch_or(locate(rank).1, Relaxed);
        }
    }
}
