//! Ranks for combinations, to implement [`Ranked`](crate::Ranked) with.
//!
//! A *combination* is a choice of `k` out of `n` places, such as the cells that hold pegs. It is
//! written as the bits of a `u64`, and ranks follow the order of those numbers.
//!
//! ```
//! use search_core::combination;
//!
//! assert_eq!(combination::count(5, 2), Some(10));
//! assert_eq!(combination::rank(0b10010), 7);
//! assert_eq!(combination::unrank(5, 2, 7), 0b10010);
//! ```

/// Pascal's triangle: `CHOOSE[k][n]` is the number of ways to choose `k` of `n`.
static CHOOSE: [[u64; 65]; 65] = {
    let mut choose = [[0; 65]; 65];
    choose[0] = [1; 65];
    let mut k = 1;
    while k <= 64 {
        let mut n = k;
        while n <= 64 {
            choose[k][n] = choose[k][n - 1] + choose[k - 1][n - 1];
            n += 1;
        }
        k += 1;
    }
    choose
};

/// The number of ways to choose `k` of `n` places. `None` if `k > n` or `n > 64`.
pub fn count(n: usize, k: usize) -> Option<u64> {
    (k <= n && n <= 64).then(|| CHOOSE[k][n])
}

/// The rank of `places` among the combinations of as many. It does not depend on `n`.
#[inline]
pub fn rank(mut places: u64) -> u64 {
    let mut rank = 0;
    for choose in &CHOOSE[1..] {
        if places == 0 {
            break;
        }
        rank += choose[places.trailing_zeros() as usize];
        places &= places - 1;
    }
    rank
}

/// The choice of `k` of `n` places that has this `rank`.
///
/// # Panics
/// If `rank` is not below the [`count`].
#[inline]
pub fn unrank(n: usize, mut k: usize, mut rank: u64) -> u64 {
    assert!(
        count(n, k).is_some_and(|count| rank < count),
        "no choice of {k} of {n} has rank {rank}"
    );
    let mut places = 0;
    for place in (0..n).rev() {
        // This many combinations leave the place empty, and all of them come first.
        let without = CHOOSE[k][place];
        let is_taken = rank >= without;
        places |= u64::from(is_taken) << place;
        rank -= without * u64::from(is_taken);
        k -= usize::from(is_taken);
    }
    places
}
