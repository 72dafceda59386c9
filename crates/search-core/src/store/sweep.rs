//! A flood that moves wide layers as bitsets and thin ones as lists.
//!
//! Each reached state carries a label of 1, 2 or 3, its depth modulo 3, in two bit planes. With
//! symmetric moves that is enough to tell a neighbour one step nearer the start from the rest.

use super::block::{BITS, Bitmap, WORDS, ranks_in};
use super::region::Region;
use super::{Advance, BATCH, Flood, Until, locate, zeroed};
use crate::direction::Direction;
use crate::hardware::Zeroed;
use crate::meter::Meter;
use crate::space::checked_rank;
use crate::{Layered, Reason, Side};

/// With few moves a state, a sweep beats the list once the layer has one state for this many ranks.
const RANKS_PER_LISTED_STATE: u64 = 1024;
/// Blocks swept between two looks at the limits.
const SLAB: usize = 1 << 13;

#[derive(Default)]
pub struct SweptFlood {
    /// The labels' low and high bits. Without paths every label is 1, and `high` is not needed.
    low: Zeroed<u64>,
    high: Zeroed<u64>,
    paths: bool,
    depth: u64,
    layer_len: u64,

    /// Ends with the newest layer, unless that is in `layer`.
    list: Vec<u64>,
    is_listed: bool,
    /// Whether `list` lacks some reached state, so that only a full wipe clears the planes.
    has_forgotten: bool,
    batch: Vec<u64>,
    /// The most successors that a listed state has had.
    branching: u64,

    layer: Bitmap,
    next: Bitmap,
    /// For each block, whether all its states are reached or blocked.
    finished: Zeroed<u8>,
    #[cfg(feature = "rayon")]
    pool: Option<rayon::ThreadPool>,
}

impl SweptFlood {
    fn label_at(&self, depth: u64) -> u64 {
        if self.paths { depth % 3 + 1 } else { 1 }
    }

    /// Zero for a state that is not reached.
    #[inline(always)]
    fn label(&self, rank: u64) -> u64 {
        let (word, bit) = locate(rank);
        let high = self.high.get(word).is_some_and(|high| high & bit != 0);
        u64::from(self.low[word] & bit != 0) | u64::from(high) << 1
    }

    /// Many moves make a listed state dearer, and keep a layer within few blocks, so they call
    /// for a sweep sooner.
    fn is_wide(&self, ranks: u64) -> bool {
        self.layer_len
            > ranks / RANKS_PER_LISTED_STATE / (self.branching.min(32).pow(2) / 40).max(1)
    }

    fn listed_layer(&self) -> &[u64] {
        &self.list[self.list.len() - self.layer_len as usize..]
    }

    /// Labels and lists the ranks in the batch that are new.
    #[inline(always)]
    fn admit<S: Layered>(&mut self, label: u64, meter: &mut Meter<'_, S>) -> Result<(), Reason> {
        meter.reserve(&mut self.list, self.batch.len())?;
        for &rank in &self.batch {
            if self.label(rank) == 0 {
                let (word, bit) = locate(rank);
                self.low[word] |= bit * (label & 1);
                if label > 1 {
                    self.high[word] |= bit;
                }
                self.list.push(rank);
            }
        }
        self.batch.clear();
        Ok(())
    }

    /// Expands the layer state by state. Returns the size of the next, and any hit in it.
    fn step<S: Layered>(
        &mut self,
        space: &S,
        side: Side,
        until: &mut Until<'_, S::State, impl FnMut(&S::State) -> bool, Self>,
        meter: &mut Meter<'_, S>,
    ) -> Result<(u64, Option<u64>), Reason> {
        if !self.is_listed {
            self.list.clear();
            meter.reserve(&mut self.list, self.layer_len as usize)?;
            self.list.extend(self.layer.ranks());
            self.is_listed = true;
        } else if self.list.len() - self.layer_len as usize > self.low.len() / 16 + BATCH {
            self.list.drain(..self.list.len() - self.layer_len as usize);
            self.has_forgotten = true;
        }
        let (label, end) = (self.label_at(self.depth + 1), self.list.len());
        let mut hit = None;
        for position in end - self.layer_len as usize..end {
            let state = space.unrank(self.list[position]);
            meter.expand(&state, side)?;
            space.successors(&state, |_, next, _| self.batch.push(checked_rank(space, &next)));
            self.branching = self.branching.max(self.batch.len() as u64);
            let first_new = self.list.len();
            self.admit(label, meter)?;
            let mut new = self.list[first_new..].iter().copied();
            hit = new.find(|&rank| until.holds(space, &space.unrank(rank)));
            if hit.is_some() {
                break;
            }
        }
        Ok(((self.list.len() - end) as u64, hit))
    }

    /// Expands the whole layer with the kernel. Returns the size of the next, and any hit in it.
    fn sweep<S: Layered>(
        &mut self,
        space: &S,
        side: Side,
        until: &mut Until<'_, S::State, impl FnMut(&S::State) -> bool, Self>,
        meter: &mut Meter<'_, S>,
    ) -> Result<(u64, Option<u64>), Reason> {
        self.prepare_bitmaps(meter)?;
        if meter.observer.is_some() {
            self.layer.ranks().try_for_each(|rank| meter.expand(&space.unrank(rank), side))?;
        } else {
            meter.stats.expanded += self.layer_len;
        }

        let label = self.label_at(self.depth + 1);
        let (next, occupied) = self.next.blocks_mut();
        let (low, high) = (self.low.as_chunks_mut().0, self.high.as_chunks_mut().0);
        let finished = &mut *self.finished;
        let mut rest = Region { first: 0, next, occupied, low, high, finished };
        let mut count = 0;
        while !rest.next.is_empty() {
            meter.poll()?;
            let len = rest.next.len().min(SLAB * meter.threads);
            let slab;
            (slab, rest) = rest.split_at(len);
            #[cfg(feature = "rayon")]
            if let Some(pool) = &self.pool {
                count += pool.install(|| slab.sweep_in_parallel(space, &self.layer, label));
                continue;
            }
            count += slab.sweep(space, &self.layer, label);
        }
        if count == 0 {
            return Ok((0, None));
        }
        std::mem::swap(&mut self.layer, &mut self.next);

        let hit = match until {
            Until::Dry => None,
            Until::Is(target) => Some(checked_rank(space, target)).filter(|&r| self.label(r) != 0),
            Until::Meets(other) => self.layer.words().find_map(|(index, word)| {
                ranks_in(index, word & (other.low[index] | other.high[index])).next()
            }),
            Until::Matches(is_goal) => {
                let mut hit = None;
                for rank in self.layer.ranks() {
                    meter.tick()?;
                    if is_goal(&space.unrank(rank)) {
                        hit = Some(rank);
                        break;
                    }
                }
                hit
            }
        };
        Ok((count, hit))
    }

    /// Gets the newest layer into `layer`. The bitmaps are made only now, as a search with thin
    /// layers never needs them.
    fn prepare_bitmaps<S: Layered>(&mut self, meter: &mut Meter<'_, S>) -> Result<(), Reason> {
        let blocks = self.low.len() / WORDS;
        if !self.layer.is_allocated() {
            (self.layer, self.next) = (Bitmap::new(blocks, meter)?, Bitmap::new(blocks, meter)?);
            self.finished = zeroed(blocks as u64, meter)?;
            self.low.expect_full_use();
            self.high.expect_full_use();
        }
        #[cfg(feature = "rayon")]
        if meter.threads == 1 || blocks < 4 * Region::BLOCKS_PER_TASK {
            self.pool = None;
        } else if self.pool.as_ref().is_none_or(|pool| pool.current_num_threads() != meter.threads)
        {
            // If threads cannot be had, one gives the same answer.
            self.pool = rayon::ThreadPoolBuilder::new().num_threads(meter.threads).build().ok();
        }
        if self.is_listed {
            self.layer.clear();
            let first = self.list.len() - self.layer_len as usize;
            self.list[first..].iter().for_each(|&rank| self.layer.insert(rank));
            (self.is_listed, self.has_forgotten) = (false, true);
        }
        Ok(())
    }
}

impl<S: Layered> Flood<S> for SweptFlood {
    fn reset(
        &mut self,
        space: &S,
        starts: &[S::State],
        paths: bool,
        meter: &mut Meter<'_, S>,
    ) -> Result<(), Reason> {
        for plane in [&mut self.low, &mut self.high].into_iter().filter(|plane| !plane.is_empty()) {
            if self.has_forgotten {
                plane.fill(0);
            } else {
                self.list.iter().for_each(|&rank| plane[locate(rank).0] = 0);
            }
        }
        if self.has_forgotten {
            self.finished.fill(0);
        }
        let words = space.rank_count().div_ceil(BITS) * WORDS as u64;
        if self.low.is_empty() {
            self.low = zeroed(words, meter)?;
        }
        // Only exploring keeps no paths. Small pages that its first layers touched would stay small.
        if !paths {
            self.low.expect_full_use();
        }
        if paths && self.high.is_empty() {
            self.high = zeroed(words, meter)?;
        }
        (self.paths, self.depth, self.is_listed, self.has_forgotten) = (paths, 0, true, false);
        self.branching = 0;
        self.list.clear();
        self.batch.reserve(BATCH);
        self.batch.extend(starts.iter().map(|start| checked_rank(space, start)));
        self.admit(self.label_at(0), meter)?;
        self.layer_len = self.list.len() as u64;
        meter.stats.discovered += self.layer_len;
        Ok(())
    }

    fn advance<D: Direction<S>>(
        &mut self,
        space: &S,
        until: &mut Until<'_, S::State, impl FnMut(&S::State) -> bool, Self>,
        meter: &mut Meter<'_, S>,
    ) -> Result<Advance<S::State>, Reason> {
        // A start may be blocked, which only `successors` knows how to treat. And only the list
        // can stop in the middle of a layer.
        let should_sweep = self.depth > 0
            && self.is_wide(space.rank_count())
            && self.layer_len <= meter.expansions_left();
        let (count, hit) = if should_sweep {
            self.sweep(space, D::SIDE, until, meter)?
        } else {
            self.step(space, D::SIDE, until, meter)?
        };
        if count == 0 {
            return Ok(Advance::Dry);
        }
        meter.stats.discovered += count;
        self.depth += 1;
        self.layer_len = count;
        Ok(hit.map_or(Advance::Deeper, |rank| Advance::Hit(space.unrank(rank))))
    }

    fn layer_len(&self) -> u64 {
        self.layer_len
    }

    fn layer(&self, space: &S, meter: &mut Meter<'_, S>) -> Result<Vec<S::State>, Reason> {
        if self.is_listed {
            meter.collect(space, self.listed_layer().iter().map(|&rank| space.unrank(rank)))
        } else {
            meter.collect(space, self.layer.ranks().map(|rank| space.unrank(rank)))
        }
    }

    #[inline]
    fn contains(&self, space: &S, state: &S::State) -> bool {
        self.label(checked_rank(space, state)) != 0
    }

    fn trail(
        &self,
        space: &S,
        state: S::State,
        meter: &mut Meter<'_, S>,
    ) -> Result<Vec<S::State>, Reason> {
        let mut depth = self.depth;
        let states = std::iter::successors(Some(state), |state| {
            depth = depth.checked_sub(1)?;
            let (label, mut nearer) = (self.label_at(depth), None);
            space.successors(state, |_, next, _| {
                if self.label(checked_rank(space, &next)) == label {
                    nearer = Some(next);
                }
            });
            Some(nearer.expect("the sweep kernel reached a state that `successors` cannot leave"))
        });
        meter.collect(space, states)
    }
}
