//! The sweep kernel, for every radix.
//!
//! Turning a wheel adds its stride to a rank, or takes away its span when it wraps. So each wheel
//! is four shifted copies of the frontier, each valid for the ranks with that wheel in certain
//! positions. Those ranks form long runs for a slow wheel, and a repeating mask for a fast one.

use std::ops::Range;

use search_core::Block;

use crate::dial::Dial;

/// A wheel that comes round within this many ranks is given masks.
const MASKED_PERIOD: u64 = 2048;

#[derive(Debug)]
pub struct Kernel {
    fast: Vec<FastWheel>,
    slow: Vec<SlowWheel>,
}

#[derive(Debug)]
struct FastWheel {
    /// After this many words the masks repeat.
    period_words: u64,
    /// Each mask runs one block past its period, so that any block's part of it is one slice.
    pulls: Vec<(Vec<u64>, i64)>,
}

#[derive(Debug)]
struct SlowWheel {
    period: u64,
    pulls: Vec<(Range<u64>, i64)>,
}

/// For each way into a rank: where in the wheel's period it applies, and where it comes from.
fn pulls(dial: &Dial) -> Vec<(Range<u64>, i64)> {
    let (stride, span, period) = (dial.stride, dial.span, dial.stride * dial.radix);
    let mut pulls = vec![(stride..period, -(stride as i64)), (0..span, stride as i64)];
    // With two positions, wrapping is the same move again.
    if dial.radix > 2 {
        pulls.extend([(0..stride, span as i64), (span..period, -(span as i64))]);
    }
    pulls
}

impl Kernel {
    pub fn new(dials: &[Dial]) -> Self {
        let (mut fast, mut slow) = (Vec::new(), Vec::new());
        for dial in dials.iter().filter(|dial| dial.radix > 1) {
            let period = dial.stride * dial.radix;
            if period > MASKED_PERIOD {
                slow.push(SlowWheel { period, pulls: pulls(dial) });
                continue;
            }
            let period_words = period >> period.trailing_zeros().min(6);
            let words = period_words as usize + Block::WORDS;
            let masked = |(run, offset)| (repeat(run, period, words), offset);
            fast.push(FastWheel {
                period_words,
                pulls: pulls(dial).into_iter().map(masked).collect(),
            });
        }
        Self { fast, slow }
    }

    #[inline(always)]
    pub fn expand(&self, block: &mut Block<'_>) {
        let Range { start, end } = block.ranks();
        if block.is_near_frontier(MASKED_PERIOD) {
            for wheel in &self.fast {
                let phase = (start / 64 % wheel.period_words) as usize;
                for (mask, offset) in &wheel.pulls {
                    block
                        .pull_where(mask[phase..].first_chunk().expect("a block's worth"), *offset);
                }
            }
        }
        for wheel in &self.slow {
            let mut base = start - start % wheel.period;
            while base < end {
                for (run, offset) in &wheel.pulls {
                    block.pull(base + run.start..base + run.end, *offset);
                }
                base += wheel.period;
            }
        }
    }
}

/// A bitset in which `run` is set in every `period`.
fn repeat(run: Range<u64>, period: u64, words: usize) -> Vec<u64> {
    let mut mask = vec![0; words];
    let bits = words as u64 * 64;
    for base in (0..bits).step_by(period as usize) {
        let (mut from, to) = (base + run.start, bits.min(base + run.end));
        while from < to {
            let len = (to - from).min(64 - from % 64);
            mask[(from / 64) as usize] |= u64::MAX >> (64 - len) << (from % 64);
            from += len;
        }
    }
    mask
}
