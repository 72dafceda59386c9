//! What a move costs.
//!
//! Any ordered type with a zero is a cost. The primitive types are recognised at compile time, and
//! get what a type of the user's cannot give: checked sums, a greatest value, and integer keys for
//! fast queues and small tables.

use castaway::cast;
use num_traits::Zero;

/// The cost of a move: any primitive integer or float, or any other `Copy` type that has an order
/// and a zero, such as `OrderedFloat` or a pair of transfers and minutes. There is nothing to
/// implement. Valid costs are zero or more.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a cost",
    note = "a cost must be `Copy`, `PartialOrd` and `num_traits::Zero`"
)]
pub trait Cost: Copy + PartialOrd + Zero {
    /// `self + other` for valid costs, or `None` if the sum overflows. A sum of your own type is
    /// taken to have overflowed if it is less than an operand.
    fn checked_sum(self, other: Self) -> Option<Self>;

    /// Whether a move of this cost does not exist, which is what a primitive float's infinity means.
    #[inline]
    fn is_absent(self) -> bool {
        is_infinite(self)
    }
}

/// If `$cost` has one of the listed types, binds `$it` to it and returns `$result`. The size test
/// is constant, so the compiler never even builds most of the cases.
macro_rules! return_if {
    ($it:ident = $cost:ident is integer => $result:expr) => {
        return_if!($it = $cost is [u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize] => $result)
    };
    ($it:ident = $cost:ident is float => $result:expr) => {
        return_if!($it = $cost is [f32 f64] => $result)
    };
    ($it:ident = $cost:ident is [$($primitive:ty)*] => $result:expr) => {{$(
        if const { size_of::<C>() == size_of::<$primitive>() } {
            if let Ok($it) = cast!(&mut $cost, &mut $primitive) {
                #[allow(clippy::unnecessary_cast, reason = "one expression serves every type")]
                return $result;
            }
        }
    )*}};
}

impl<C: Copy + PartialOrd + Zero> Cost for C {
    #[inline]
    fn checked_sum(mut self, other: Self) -> Option<Self> {
        return_if!(it = self is integer => {
            *it = it.checked_add(key(other) as _)?;
            Some(self)
        });
        let sum = self + other;
        let fits = if is_float::<C>() { !is_infinite(sum) } else { sum >= self && sum >= other };
        fits.then_some(sum)
    }
}

/// Whether `C` is a primitive integer.
#[inline]
pub fn is_integer<C: Cost>() -> bool {
    let mut zero = C::zero();
    return_if!(_it = zero is integer => true);
    false
}

#[inline]
pub fn is_float<C: Cost>() -> bool {
    let mut zero = C::zero();
    return_if!(_it = zero is float => true);
    false
}

#[inline]
pub fn is_primitive<C: Cost>() -> bool {
    is_integer::<C>() || is_float::<C>()
}

/// Maps valid primitive costs to integers in the same order. Any other cost maps to zero.
#[inline]
pub fn key<C: Cost>(mut cost: C) -> u128 {
    return_if!(it = cost is integer => *it as u128);
    // IEEE 754 orders non-negative floats as it orders their bits. `abs` turns -0.0 into 0.0.
    return_if!(it = cost is float => it.abs().to_bits().into());
    0
}

/// The bits of a primitive cost. They are its [`key`], unless it is a float's -0.0.
#[inline]
pub fn bits<C: Cost>(mut cost: C) -> u128 {
    return_if!(it = cost is float => it.to_bits().into());
    key(cost)
}

/// The inverse of [`key`].
#[inline]
pub fn from_key<C: Cost>(key: u128) -> C {
    let mut cost = C::zero();
    return_if!(it = cost is integer => { *it = key as _; cost });
    return_if!(it = cost is [f32] => { *it = f32::from_bits(key as u32); cost });
    return_if!(it = cost is [f64] => { *it = f64::from_bits(key as u64); cost });
    cost
}

/// The value of a primitive cost.
pub fn to_f64<C: Cost>(mut cost: C) -> Option<f64> {
    return_if!(it = cost is integer => Some(*it as f64));
    return_if!(it = cost is float => Some(*it as f64));
    None
}

/// The greatest finite value of a primitive type.
#[inline]
pub fn greatest<C: Cost>() -> Option<C> {
    let mut cost = C::zero();
    return_if!(it = cost is integer => { *it = num_traits::Bounded::max_value(); Some(cost) });
    return_if!(it = cost is float => { *it = num_traits::Bounded::max_value(); Some(cost) });
    None
}

/// Whether a cost is a float's positive infinity. A move of that cost does not exist.
#[inline]
pub fn is_infinite<C: Cost>(cost: C) -> bool {
    is_float::<C>() && is_hopeless(cost) && Some(cost) != greatest()
}

/// Whether an estimate is the greatest cost or infinity, which says that no goal lies ahead.
#[inline]
pub fn is_hopeless<C: Cost>(estimate: C) -> bool {
    greatest().is_some_and(|greatest| estimate >= greatest)
}

/// `cost`, lowered just enough that it is not [hopeless](is_hopeless) as an estimate.
#[inline]
pub fn hopeful<C: Cost>(cost: C) -> C {
    match greatest::<C>() {
        Some(greatest) if cost >= greatest => from_key(key(greatest) - 1),
        _ => cost,
    }
}

/// False for negative costs and for NaN.
#[inline]
pub fn is_valid<C: Cost>(cost: C) -> bool {
    cost >= C::zero()
}

/// A sum that is still a lower bound on the true sum when it overflows.
#[inline]
pub fn saturating_sum<C: Cost>(a: C, b: C) -> C {
    a.checked_sum(b).or_else(greatest).unwrap_or_else(|| max(a, b))
}

#[inline]
pub fn max<C: Cost>(a: C, b: C) -> C {
    if b > a { b } else { a }
}

#[inline]
pub fn min<C: Cost>(a: C, b: C) -> C {
    if b < a { b } else { a }
}

/// Whether a move lowers an estimate from `before` to `after` by its whole `cost`. The estimate
/// must really fall, because a float sum can swallow a small cost.
#[inline]
pub fn is_straight<C: Cost>(before: C, cost: C, after: C) -> bool {
    after < before && cost.checked_sum(after) == Some(before)
}

/// Shows a cost in a message, although a cost need not be `Debug`.
pub struct Shown<C>(pub C);

impl<C: Cost> std::fmt::Debug for Shown<C> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut cost = self.0;
        return_if!(it = cost is integer => it.fmt(f));
        return_if!(it = cost is float => it.fmt(f));
        write!(f, "<{}>", std::any::type_name::<C>())
    }
}
