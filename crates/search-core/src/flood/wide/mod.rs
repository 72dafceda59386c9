//! Finds the next layer when a layer is wide enough to be kept as a bitset. There are three ways,
//! each in a file of its own. All end in one pass that labels the new states, block by block.

mod pull;
pub(crate) mod push;
pub(crate) mod sweep;

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::bitmap::Bitmap;
use super::labels::DepthLabels;
use super::slab::{Before, FULL, Found, Pass, Slab};
use super::team::{Team, share};
use crate::answer::run::Run;
use crate::budget::Budget;
use crate::budget::reason::Reason;
use crate::budget::ticker::Ticker;
use crate::hardware::Zeroed;
use crate::space::block::WORDS;
use crate::space::{Ranked, StateSpace};

/// How a pass is cut into tasks.
#[derive(Clone, Copy)]
struct Grain {
    /// The blocks in one task.
    blocks: usize,
    /// The tasks that a thread does between reports of progress.
    per_round: usize,
}

/// For work on whole words, and for work on single states.
const WORD_TASKS: Grain = Grain { blocks: 128, per_round: 64 };
const STATE_TASKS: Grain = Grain { blocks: 2, per_round: 256 };

impl Grain {
    /// The team, if a pass over this many `blocks` is worth sharing.
    fn worth<S: StateSpace>(self, team: Option<&Team<S>>, blocks: usize) -> Option<&Team<S>> {
        team.filter(|_| blocks >= 4 * self.blocks)
    }
}

/// What a pass writes, and who helps it.
pub struct Scope<'a, S: StateSpace> {
    pub labels: &'a mut DepthLabels,
    /// The label of the new layer.
    pub label: u64,
    /// See [`Pass::is_marked`].
    pub is_marked: bool,
    pub team: Option<&'a Team<S>>,
}

/// The bitsets that only wide layers need.
#[derive(Default)]
pub struct Wide {
    pub layer: Bitmap,
    next: Bitmap,
    /// The bits that each helper thread has set in pushing, if it has a bitset of its own.
    helpers_marks: Vec<Zeroed<u64>>,
    stamps: Zeroed<u8>,
    /// The number of passes so far, which gives each its stamp.
    passes: u64,
    /// The new states that the current pass has found.
    found: u64,
}

impl Wide {
    pub fn allocate(&mut self, labels: &DepthLabels, budget: &Budget<'_>) -> Result<(), Reason> {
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
            self.helpers_marks.iter_mut().for_each(|marks| marks.fill(0));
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
        Scope { labels, label, is_marked, team }: Scope<'_, S>,
        grain: Grain,
        reach: impl Fn(&S, &Bitmap, Before<'_>, &mut Found, &mut Ticker<'_>) -> Result<bool, Reason>
        + Sync,
        run: &mut Run<'_, S>,
    ) -> Result<(), Reason> {
        let pass = Pass { label, stamp: (self.passes % u64::from(FULL - 1)) as u8 + 1, is_marked };
        let (next, occupied) = self.next.blocks_mut();
        let (team, blocks) = (grain.worth(team, next.len()), grain.blocks);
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
        let (layer, total) = (&self.layer, AtomicU64::new(0));
        let job = |space: &S, slab: &mut Slab<'_>, ticker: &mut Ticker<'_>| {
            let mut count = 0;
            let result = slab.settle(
                pass,
                &mut count,
                #[inline(always)]
                |before, found| reach(space, layer, before, found, ticker),
            );
            total.fetch_add(count, Relaxed);
            result
        };
        let result = share(team, slabs, grain.per_round, job, run);
        self.found += total.into_inner();
        result
    }
}
