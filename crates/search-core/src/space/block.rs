//! What a sweep kernel reads and writes.

use std::ops::Range;

pub(crate) const WORDS: usize = Block::WORDS;
pub(crate) const BITS: u64 = 64 * WORDS as u64;
pub(crate) type Words = [u64; WORDS];

/// The word and the mask of bit number `bit` in a bitset.
#[inline(always)]
pub(crate) fn locate(bit: u64) -> (usize, u64) {
    ((bit / 64) as usize, 1 << (bit % 64))
}

/// The ranks whose bits are set in word number `index`.
#[inline(always)]
pub(crate) fn ranks_in(index: usize, mut word: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(index as u64 * 64 + u64::from(bit))
    })
}

/// A run of consecutive ranks, which [`Layered::expand`](crate::Layered::expand) fills by pulling
/// from the frontier. A block writes only to itself, so threads share nothing.
///
/// ```
/// use search_core::{Block, Layered, Ranked, Search, StateSpace, Symmetric};
///
/// /// Cells on a line, joined to those 1 and 100 away.
/// struct Line(u64);
///
/// impl StateSpace for Line {
///     type State = u64;
///     type Move = ();
///     type Cost = u32;
///     fn successors(&self, &cell: &u64, mut emit: impl FnMut((), u64, u32)) {
///         let cells = [-100, -1, 1, 100].map(|step| cell.wrapping_add_signed(step));
///         cells.into_iter().filter(|&next| next < self.0).for_each(|next| emit((), next, 1));
///     }
/// }
/// impl Symmetric for Line {}
/// impl Ranked for Line {
///     fn rank_count(&self) -> u64 { self.0 }
///     fn rank(&self, &cell: &u64) -> u64 { cell }
///     fn unrank(&self, rank: u64) -> u64 { rank }
/// }
/// impl Layered for Line {
///     #[inline(always)] // lets the sweep compile it for the processor's widest vectors
///     fn expand(&self, block: &mut Block<'_>) {
///         for step in [-100, -1, 1, 100] {
///             block.pull(block.ranks(), step);
///         }
///     }
/// }
/// assert_eq!(Search::new(&Line(10_000), 0).swept().bfs_to(5_003).unwrap().moves.len(), 53);
/// ```
#[derive(Debug)]
pub struct Block<'a> {
    frontier_words: &'a [u64],
    frontier_occupied: &'a [u8],
    first: u64,
    reached: &'a mut Words,
    is_touched: bool,
}

impl<'a> Block<'a> {
    /// The number of 64-bit words in a block.
    pub const WORDS: usize = 64;

    /// Block number `index`. `reached` must be clear. The frontier's words, and its flags that say
    /// which blocks are occupied, have an empty block at each end.
    #[inline(always)]
    pub(crate) fn new(
        (frontier_words, frontier_occupied): (&'a [u64], &'a [u8]),
        index: usize,
        reached: &'a mut Words,
    ) -> Self {
        Self {
            frontier_words,
            frontier_occupied,
            first: index as u64 * BITS,
            reached,
            is_touched: false,
        }
    }

    pub(crate) fn is_touched(&self) -> bool {
        self.is_touched
    }

    /// The ranks in this block. The last block runs past the end of the space; marks there are
    /// ignored.
    #[inline(always)]
    pub fn ranks(&self) -> Range<u64> {
        self.first..self.first + BITS
    }

    /// False if the frontier has no state within `reach` ranks of this block. It is a quick way
    /// to skip a group of short pulls.
    #[inline(always)]
    pub fn is_near_frontier(&self, reach: u64) -> bool {
        let own = (self.first / BITS) as usize + 1;
        let span = reach.div_ceil(BITS) as usize;
        let near = own.saturating_sub(span)..self.frontier_occupied.len().min(own + span + 1);
        self.frontier_occupied[near].iter().any(|&flag| flag != 0)
    }

    /// Marks each rank `r` of `ranks` in this block for which `r + offset` is in the frontier.
    #[inline(always)]
    pub fn pull(&mut self, ranks: Range<u64>, offset: i64) {
        let from = ranks.start.saturating_sub(self.first);
        let to = ranks.end.saturating_sub(self.first).min(BITS);
        if from >= to {
            return;
        }
        let Some((source, shift)) = self.source(offset) else { return };
        self.is_touched = true;
        if to - from == BITS {
            each_shifted(source, shift, |w, word| self.reached[w] |= word);
            return;
        }
        // Pull whole words, then undo the bits outside the range.
        let (first, last) = ((from / 64) as usize, ((to - 1) / 64) as usize);
        let before = (self.reached[first], self.reached[last]);
        for (w, word) in (first..).zip(&mut self.reached[first..=last]) {
            *word |= shifted(source, w, shift);
        }
        self.reached[first] &= before.0 | u64::MAX << (from % 64);
        self.reached[last] &= before.1 | u64::MAX >> (63 - (to - 1) % 64);
    }

    /// Like [`pull`](Self::pull), for the ranks whose bits are set in `mask`. Bit `b` of
    /// `mask[w]` stands for rank `ranks().start + 64 * w + b`.
    #[inline(always)]
    pub fn pull_where(&mut self, mask: &[u64; Block::WORDS], offset: i64) {
        let Some((source, shift)) = self.source(offset) else { return };
        self.is_touched = true;
        each_shifted(source, shift, |w, word| self.reached[w] |= word & mask[w]);
    }

    /// The frontier's words from `offset` ranks away and the bit at which they start, unless
    /// they are all zero.
    #[inline(always)]
    fn source(&self, offset: i64) -> Option<(&'a [u64; WORDS + 1], u32)> {
        let start = (self.first + BITS).wrapping_add_signed(offset);
        let flags = self.frontier_occupied.get((start / BITS) as usize..)?.first_chunk::<2>()?;
        if flags[0] == 0 && (flags[1] == 0 || start.is_multiple_of(BITS)) {
            return None;
        }
        Some((self.frontier_words[(start / 64) as usize..].first_chunk()?, (start % 64) as u32))
    }
}

/// Calls `visit` with the position and the bits of each word that begins `shift` bits into `source`.
#[inline(always)]
fn each_shifted(source: &[u64; WORDS + 1], shift: u32, mut visit: impl FnMut(usize, u64)) {
    if shift == 0 || shift.is_multiple_of(8) && cfg!(target_endian = "little") {
        // Whole bytes need no shifting, only a load that is not aligned.
        let bytes = &bytemuck::cast_slice(source)[shift as usize / 8..][..8 * WORDS];
        (0..WORDS).for_each(|w| visit(w, u64::from_ne_bytes(bytes.as_chunks().0[w])));
    } else {
        (0..WORDS).for_each(|w| visit(w, source[w] >> shift | source[w + 1] << (64 - shift)));
    }
}

#[inline(always)]
fn shifted(source: &[u64; WORDS + 1], word: usize, shift: u32) -> u64 {
    // Two steps, since a shift by 64 would overflow.
    source[word] >> shift | source[word + 1] << 1 << (63 - shift)
}
