//! The arithmetic of wheels that share a *limb*: one `u64` holding their positions as a
//! mixed-radix number. Every lock, whatever its size, turns its wheels through these functions.

use std::fmt;
use std::ops::ControlFlow;

/// One step of one wheel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Turn {
    /// Which wheel. The leftmost is 1.
    pub wheel: u32,
    /// 1 for up and -1 for down. On a wheel of two positions the one move is up.
    pub step: i8,
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "wheel {} {}", self.wheel, if self.step > 0 { "up" } else { "down" })
    }
}

/// A wheel's place in its limb.
#[derive(Clone, Copy, Debug)]
pub struct Dial {
    pub wheel: u32,
    pub radix: u64,
    /// What one step adds to the limb.
    pub stride: u64,
}

impl Dial {
    /// The distance from the first position to the last, which a wrapping turn crosses.
    #[inline(always)]
    pub fn span(&self) -> u64 {
        (self.radix - 1) * self.stride
    }

    #[inline(always)]
    fn up(&self, limb: u64, position: u64) -> (Turn, u64) {
        let change =
            if position + 1 == self.radix { self.span().wrapping_neg() } else { self.stride };
        (Turn { wheel: self.wheel, step: 1 }, limb.wrapping_add(change))
    }

    #[inline(always)]
    fn down(&self, limb: u64, position: u64) -> (Turn, u64) {
        let change = if position == 0 { self.span() } else { self.stride.wrapping_neg() };
        (Turn { wheel: self.wheel, step: -1 }, limb.wrapping_add(change))
    }

    /// Calls `emit` with each turn from `position`, and the limb that it gives.
    #[inline(always)]
    pub fn turns(&self, limb: u64, position: u64, mut emit: impl FnMut((Turn, u64))) {
        if self.radix > 1 {
            emit(self.up(limb, position));
        }
        if self.radix > 2 {
            emit(self.down(limb, position));
        }
    }

    /// The number of steps up from one position to another.
    #[inline(always)]
    fn steps_up(&self, from: u64, to: u64) -> u64 {
        (to + if to < from { self.radix } else { 0 }) - from
    }
}

/// Each dial with its position in `limb`, from left to right.
#[inline(always)]
pub fn positions(dials: &[Dial], mut limb: u64) -> impl Iterator<Item = (&Dial, u64)> {
    dials.iter().map(move |dial| {
        let position = limb / dial.stride;
        limb %= dial.stride;
        (dial, position)
    })
}

/// Calls `emit` with the turns that bring `from` nearer to `to`, until `emit` breaks.
#[inline(always)]
pub fn turns_toward<B>(
    dials: &[Dial],
    from: u64,
    to: u64,
    mut emit: impl FnMut((Turn, u64)) -> ControlFlow<B>,
) -> ControlFlow<B> {
    if from == to {
        return ControlFlow::Continue(());
    }
    for ((dial, here), (_, there)) in positions(dials, from).zip(positions(dials, to)) {
        let up = dial.steps_up(here, there);
        if up > 0 && 2 * up <= dial.radix {
            emit(dial.up(from, here))?;
        }
        if 2 * up >= dial.radix && dial.radix > 2 {
            emit(dial.down(from, here))?;
        }
    }
    ControlFlow::Continue(())
}

/// The fewest turns between two limbs, deadends aside.
#[inline]
pub fn distance(dials: &[Dial], a: u64, b: u64) -> u64 {
    let pairs = positions(dials, a).zip(positions(dials, b));
    let shorter_way = |((dial, a), (_, b)): ((&Dial, u64), (&Dial, u64))| {
        a.abs_diff(b).min(dial.radix - a.abs_diff(b))
    };
    pairs.map(shorter_way).sum()
}
