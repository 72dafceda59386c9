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

/// Up to this many values, one `u64` holds a nibble for each.
const NIBBLES: usize = 16;
const COUNTING: u64 = 0xfedc_ba98_7654_3210;
/// For each value, a one in the nibble of every greater value.
const ABOVE: [u64; 256] = {
    let (mut above, mut value) = ([0; 256], 0);
    while value < NIBBLES {
        above[value] = 0x1111_1111_1111_1110 << (4 * value);
        value += 1;
    }
    above
};

/// `WEIGHTS[unused][later]` counts the ways to fill `later` places and leave `unused` values over.
/// With these at hand, no multiplication has to wait for the one before.
const WEIGHTS: [[u64; NIBBLES]; NIBBLES + 1] = {
    let (mut weights, mut nth) = ([[1; NIBBLES]; NIBBLES + 1], 0);
    while nth < NIBBLES * NIBBLES {
        let (unused, later) = (nth / NIBBLES, nth % NIBBLES);
        if later > 0 && unused + later < NIBBLES {
            weights[unused][later] = weights[unused][later - 1] * (unused + later) as u64;
        }
        nth += 1;
    }
    weights
};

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
#[inline(always)]
pub fn rank(n: usize, values: &[u8]) -> u64 {
    if n > NIBBLES || values.len() > n {
        return rank_large(n, values);
    }
    // Nibble `v` counts the values below `v` that are still free. Counting the bits of a mask would
    // be slow, because the default x86-64 target has no instruction for it.
    let (mut rank, mut smaller) = (0u64, COUNTING);
    let weights = WEIGHTS[n - values.len()][..values.len()].iter().rev();
    for (&value, weight) in values.iter().zip(weights) {
        rank += weight * (smaller.wrapping_shr(4 * u32::from(value)) & 15);
        smaller = smaller.wrapping_sub(ABOVE[usize::from(value)]);
    }
    // Only a whole permutation leaves nothing free below any value up to `n`.
    let is_whole = n < NIBBLES && values.len() == n && smaller << (60 - 4 * n) == 0;
    if !is_whole && !is_arrangement(n, values) {
        not_an_arrangement(n, values);
    }
    rank
}

/// For `n` up to 16. A repeated value carries, and so leaves fewer bits set than there are values.
#[inline(always)]
fn is_arrangement(n: usize, values: &[u8]) -> bool {
    let (mut used, mut all) = (0u32, 0);
    for &value in values {
        (used, all) = (used.wrapping_add(1 << (value % 16)), all | value);
    }
    all < 16 && used >> n == 0 && used.count_ones() as usize == values.len()
}

fn rank_large(n: usize, values: &[u8]) -> u64 {
    let (mut rank, mut free) = (0, all_below(n));
    for (place, &value) in values.iter().enumerate() {
        let bit = 1u64.unbounded_shl(value.into());
        if free & bit == 0 {
            not_an_arrangement(n, values);
        }
        rank = rank * (n - place) as u64 + u64::from((free & (bit - 1)).count_ones());
        free ^= bit;
    }
    rank
}

#[cold]
#[track_caller]
fn not_an_arrangement(n: usize, values: &[u8]) -> ! {
    panic!("{values:?} is not an arrangement of values below {n}")
}

/// Fills `values` with the arrangement of that `rank`.
///
/// # Panics
/// If `rank` is not below the [`count`].
#[inline(always)]
pub fn unrank(n: usize, rank: u64, values: &mut [u8]) {
    let mut rest = rank;
    for (place, value) in values.iter_mut().enumerate().rev() {
        let choices = (n - place) as u64;
        let quotient = divide(rest, choices);
        (*value, rest) = ((rest - quotient * choices) as u8, quotient);
    }
    assert!(rest == 0, "there is no arrangement of rank {rank}");
    // Each digit counts the smaller values that were still free.
    if n <= NIBBLES {
        let mut free = COUNTING;
        for value in values {
            let shift = 4 * (*value % 16);
            *value = (free >> shift & 15) as u8;
            free ^= (free ^ free >> 4) & u64::MAX << shift;
        }
        return;
    }
    // Going backwards, make room for each value among those that follow it.
    for place in (0..values.len()).rev() {
        let (value, later) = values[place..].split_first_mut().expect("`place` is in range");
        later.iter_mut().for_each(|other| *other += u8::from(*other >= *value));
    }
}

/// Divides by a number from 1 to 64. Below 2^57 a multiplication by the rounded-up reciprocal is
/// exact, and much faster when the divisor is not a constant.
#[inline(always)]
fn divide(number: u64, divisor: u64) -> u64 {
    const RECIPROCALS: [u64; 65] = {
        let (mut reciprocals, mut divisor) = ([0; 65], 2);
        while divisor <= 64 {
            reciprocals[divisor] = u64::MAX / divisor as u64 + 1;
            divisor += 1;
        }
        reciprocals
    };
    match RECIPROCALS.get(divisor as usize) {
        Some(&reciprocal) if reciprocal != 0 && number < 1 << 57 => {
            ((u128::from(number) * u128::from(reciprocal)) >> 64) as u64
        }
        _ if divisor == 1 => number,
        _ => number / divisor,
    }
}

#[inline]
fn all_below(n: usize) -> u64 {
    assert!(n <= 64, "arrangements hold values below 64, not below {n}");
    1u64.unbounded_shl(n as u32).wrapping_sub(1)
}
