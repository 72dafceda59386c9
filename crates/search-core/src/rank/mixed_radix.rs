//! Ranks for tuples of digits, to implement [`Ranked`](crate::Ranked) with.
//!
//! Each digit has a *radix*, its number of values. The first digit is the most significant. A digit
//! may itself be the rank of a part of the state, which is how ranks are combined.
//!
//! ```
//! use search_core::mixed_radix;
//!
//! let radices: [u8; 3] = [24, 60, 60];
//! assert_eq!(mixed_radix::count(&radices), Some(86_400));
//! assert_eq!(mixed_radix::rank(&radices, &[1, 1, 5]), 3665);
//! let mut time = [0; 3];
//! mixed_radix::unrank(&radices, 3665, &mut time);
//! assert_eq!(time, [1, 1, 5]);
//! ```

use num_traits::{AsPrimitive, Unsigned};

/// The number of tuples, or `None` if that passes `u64`.
pub fn count<D: Unsigned + AsPrimitive<u64>>(radices: &[D]) -> Option<u64> {
    radices.iter().try_fold(1u64, |product, radix| product.checked_mul(radix.as_()))
}

/// The rank of `digits`.
///
/// # Panics
/// If a digit is not below its radix, or there are not as many digits as radices.
#[inline(always)]
pub fn rank<D: Unsigned + AsPrimitive<u64>>(radices: &[D], digits: &[D]) -> u64 {
    assert!(
        radices.len() == digits.len(),
        "there are {} radices, but {} digits",
        radices.len(),
        digits.len()
    );
    radices.iter().zip(digits).fold(0, |rank, (radix, digit)| {
        let (radix, digit) = (radix.as_(), digit.as_());
        assert!(digit < radix, "the digit {digit} is not below its radix, {radix}");
        rank * radix + digit
    })
}

/// Fills `digits` with the tuple of that `rank`.
///
/// # Panics
/// If `rank` is not below the [`count`], or there are not as many digits as radices.
#[inline(always)]
pub fn unrank<D: Unsigned + AsPrimitive<u64>>(radices: &[D], rank: u64, digits: &mut [D])
where
    u64: AsPrimitive<D>,
{
    assert!(
        radices.len() == digits.len(),
        "there are {} radices, but {} digits",
        radices.len(),
        digits.len()
    );
    let mut rest = rank;
    for (radix, digit) in radices.iter().zip(digits).rev() {
        (*digit, rest) = ((rest % radix.as_()).as_(), rest / radix.as_());
    }
    assert!(rest == 0, "there is no tuple of rank {rank}");
}
