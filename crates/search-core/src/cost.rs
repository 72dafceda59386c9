//! Costs that never wrap.

use std::fmt::Debug;

use num_traits::{Bounded, Num, ToPrimitive};

/// The cost of a move: any primitive integer or float. Valid costs are zero or more.
pub trait Cost: Copy + PartialOrd + Debug + Num + Bounded + ToPrimitive + Key + 'static {
    /// `self + other` for valid costs, or `None` if that is past the type's greatest finite value.
    fn checked_sum(self, other: Self) -> Option<Self>;
}

/// Maps valid costs to integers in the same order, for bucket queues and packed tables.
/// Being unnameable, it also seals [`Cost`].
pub trait Key {
    const IS_INTEGER: bool;
    fn key(self) -> u128;
    fn from_key(key: u128) -> Self;
}

macro_rules! integer_costs {
    ($($int:ty)*) => {$(
        impl Cost for $int {
            #[inline]
            fn checked_sum(self, other: Self) -> Option<Self> {
                self.checked_add(other)
            }
        }

        impl Key for $int {
            const IS_INTEGER: bool = true;
            #[inline]
            fn key(self) -> u128 {
                self as u128
            }
            #[inline]
            fn from_key(key: u128) -> Self {
                key as Self
            }
        }
    )*};
}
integer_costs!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

macro_rules! float_costs {
    ($($float:ty)*) => {$(
        impl Cost for $float {
            #[inline]
            fn checked_sum(self, other: Self) -> Option<Self> {
                Some(self + other).filter(|sum| sum.is_finite())
            }
        }

        // IEEE 754 orders non-negative floats as it orders their bits; `abs` folds in -0.0.
        impl Key for $float {
            const IS_INTEGER: bool = false;
            #[inline]
            fn key(self) -> u128 {
                self.abs().to_bits().into()
            }
            #[inline]
            fn from_key(key: u128) -> Self {
                Self::from_bits(key as _)
            }
        }
    )*};
}
float_costs!(f32 f64);

/// False for negative costs and for NaN.
#[inline]
pub(crate) fn is_valid<C: Cost>(cost: C) -> bool {
    cost >= C::zero()
}

/// A sum that is still a lower bound when it overflows.
#[inline]
pub(crate) fn saturating_sum<C: Cost>(a: C, b: C) -> C {
    a.checked_sum(b).unwrap_or_else(C::max_value)
}

/// Whether a move lowers an estimate from `before` to `after` by its whole `cost`. The estimate
/// must really fall: a float sum can swallow a small cost.
#[inline]
pub(crate) fn is_straight<C: Cost>(before: C, cost: C, after: C) -> bool {
    after < before && cost.checked_sum(after) == Some(before)
}

pub(crate) fn to_f64(cost: impl Cost) -> f64 {
    cost.to_f64().unwrap_or(f64::NAN)
}
