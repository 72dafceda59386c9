//! The arithmetic of one wheel. Every lock, whatever its size, turns its wheels through it.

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

/// A wheel's place in its [limb](crate::limb).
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

    /// Calls `emit` with the turns that bring `position` nearer to `goal`, until `emit` breaks.
    #[inline(always)]
    pub fn turns_toward<B>(
        &self,
        limb: u64,
        position: u64,
        goal: u64,
        mut emit: impl FnMut((Turn, u64)) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let steps_up = (goal + if goal < position { self.radix } else { 0 }) - position;
        if steps_up > 0 && 2 * steps_up <= self.radix {
            emit(self.up(limb, position))?;
        }
        if 2 * steps_up >= self.radix && self.radix > 2 {
            emit(self.down(limb, position))?;
        }
        ControlFlow::Continue(())
    }

    /// The fewest turns between two positions.
    #[inline(always)]
    pub fn distance(&self, a: u64, b: u64) -> u64 {
        a.abs_diff(b).min(self.radix - a.abs_diff(b))
    }
}
