//! Ranks for permutations, to implement [`Ranked`](crate::Ranked) with.
//!
//! An *arrangement* is `k` different values below `n`, in order; with `k == n` it is a whole
//! permutation. Ranks follow dictionary order.
//!
//! ```
//! use search_core::permutation;
//!
//! assert_eq!(permutation::count(4, 2), Some(12));
//! assert_eq!(permutation::rank(4, &[2, 3]), 8);
//! let mut values = [0; 2];
//! permutation::unrank(4, 8, &mut values);
//! assert_eq!(values, [2, 3]);
//! ```

/// The number of arrangements of `k` values below `n`. `None` if `k > n`, `n > 64` or the count
/// passes `u64`; [`rank`] and [`unrank`] need it to be `Some`.
pub fn count(n: usize, k: usize) -> Option<u64> {
    let unused = n.checked_sub(k).filter(|_| n <= 64)?;
    (unused + 1..=n).try_fold(1u64, |product, factor| product.checked_mul(factor as u64))
}

/// The rank of `values` among the arrangements of as many values below `n`.
///
/// # Panics
/// If a value is repeated or not below `n`.
#[inline]
pub fn rank(n: usize, values: &[u8]) -> u64 {
    let (mut rank, mut free) = (0, all_below(n));
    for (place, &value) in values.iter().enumerate() {
        let bit = 1u64.unbounded_shl(value.into());
        assert!(free & bit != 0, "{values:?} is not an arrangement of values below {n}");
        rank = rank * (n - place) as u64 + u64::from((free & (bit - 1)).count_ones());
        free ^= bit;
    }
    rank
}

/// Fills `values` with the arrangement of that `rank`.
///
/// # Panics
/// If `rank` is not below the [`count`].
#[inline]
pub fn unrank(n: usize, rank: u64, values: &mut [u8]) {
    let mut rest = rank;
    for (place, value) in values.iter_mut().enumerate().rev() {
        let choices = (n - place) as u64;
        (*value, rest) = ((rest % choices) as u8, rest / choices);
    }
    assert!(rest == 0, "there is no arrangement of rank {rank}");
    // Each digit counts the smaller values that were still free. Going backwards, make room for
    // each value among those that follow it.
    for place in (0..values.len()).rev() {
        let (value, later) = values[place..].split_first_mut().expect("`place` is in range");
        later.iter_mut().for_each(|other| *other += u8::from(*other >= *value));
    }
}

#[inline]
fn all_below(n: usize) -> u64 {
    assert!(n <= 64, "arrangements hold values below 64, not below {n}");
    1u64.unbounded_shl(n as u32).wrapping_sub(1)
}
