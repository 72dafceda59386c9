//! The arithmetic of one wheel. Every lock, whatever its size, turns its wheels through it.

use std::fmt;
use std::hint::select_unpredictable;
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
    /// Bit 0 is set if it turns up, and bit 1 if down is another move.
    pub ways: u32,
    pub radix: u64,
    /// What one step adds to the limb.
    pub stride: u64,
    /// The distance from the first position to the last, which a wrapping turn crosses.
    pub span: u64,
}

impl Dial {
    pub fn new(wheel: u32, radix: u64, stride: u64) -> Self {
        let ways = u32::from(radix > 1) | u32::from(radix > 2) << 1;
        Self { wheel, ways, radix, stride, span: (radix - 1) * stride }
    }

    /// `limb` with this wheel, which is at `position`, one step up.
    #[inline(always)]
    pub fn up(&self, limb: u64, position: u64) -> u64 {
        let wrapped = limb.wrapping_sub(self.span);
        select_unpredictable(position + 1 == self.radix, wrapped, limb.wrapping_add(self.stride))
    }

    #[inline(always)]
    pub fn down(&self, limb: u64, position: u64) -> u64 {
        let wrapped = limb.wrapping_add(self.span);
        select_unpredictable(position == 0, wrapped, limb.wrapping_sub(self.stride))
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
            emit((Turn { wheel: self.wheel, step: 1 }, self.up(limb, position)))?;
        }
        if 2 * steps_up >= self.radix && self.radix > 2 {
            emit((Turn { wheel: self.wheel, step: -1 }, self.down(limb, position)))?;
        }
        ControlFlow::Continue(())
    }

    /// The fewest turns between two positions.
    #[inline(always)]
    pub fn distance(&self, a: u64, b: u64) -> u64 {
        a.abs_diff(b).min(self.radix - a.abs_diff(b))
    }
}
