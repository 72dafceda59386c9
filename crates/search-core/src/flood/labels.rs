//! What a flood over ranks remembers of each state.

use crate::budget::spares;
use crate::hardware::Zeroed;
use crate::space::block::locate;

/// Two bits for each rank: zero until the state is reached, and then 1, 2 or 3 by its depth modulo
/// 3. If paths are not kept every label is 1, and `high` is empty.
#[derive(Default)]
pub struct DepthLabels {
    pub low: Zeroed<u64>,
    pub high: Zeroed<u64>,
}

impl Drop for DepthLabels {
    fn drop(&mut self) {
        spares::give_zeroed(&mut self.low);
        spares::give_zeroed(&mut self.high);
    }
}

impl DepthLabels {
    #[inline(always)]
    pub fn get(&self, rank: u64) -> u64 {
        let (word, bit) = locate(rank);
        let high = self.high.get(word).is_some_and(|high| high & bit != 0);
        u64::from(self.low[word] & bit != 0) | u64::from(high) << 1
    }

    /// Labels a rank unless it is reached, and says whether it did.
    #[inline(always)]
    pub fn insert(&mut self, rank: u64, label: u64) -> bool {
        let (word, bit) = locate(rank);
        if self.reached(word) & bit != 0 {
            return false;
        }
        self.low[word] |= bit * (label & 1);
        if label > 1 {
            self.high[word] |= bit;
        }
        true
    }

    /// The reached ranks in one word.
    #[inline(always)]
    pub fn reached(&self, word: usize) -> u64 {
        self.low[word] | self.high.get(word).unwrap_or(&0)
    }
}
