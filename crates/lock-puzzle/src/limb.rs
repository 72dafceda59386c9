//! A *limb* is one `u64` that holds the positions of several wheels as a mixed-radix number.

use std::ops::ControlFlow;

use crate::Turn;
use crate::dial::Dial;

/// The most states in a limb. Past this, [`Limb::positions`] would need a wider fraction.
const MAX_STATES: u64 = 1 << 63;

/// The wheels that share a limb.
#[derive(Debug)]
pub struct Limb {
    /// From left to right.
    pub dials: Vec<Dial>,
    pub states: u64,
    /// 2^128 / `states`, rounded up.
    reciprocal: u128,
}

impl Limb {
    /// Packs wheels of these sizes into limbs, from left to right.
    pub fn pack(radices: &[u32]) -> Vec<Self> {
        let (mut limbs, mut dials, mut stride) = (Vec::new(), Vec::new(), 1);
        for (index, &radix) in radices.iter().enumerate().rev() {
            let radix = u64::from(radix);
            if radix.saturating_mul(stride) > MAX_STATES {
                limbs.push(Self::from_right(std::mem::take(&mut dials), stride));
                stride = 1;
            }
            dials.push(Dial { wheel: index as u32 + 1, radix, stride });
            stride *= radix;
        }
        limbs.push(Self::from_right(dials, stride));
        limbs.reverse();
        limbs
    }

    fn from_right(mut dials: Vec<Dial>, states: u64) -> Self {
        dials.reverse();
        Self { dials, states, reciprocal: (u128::MAX / u128::from(states)).wrapping_add(1) }
    }

    /// Each dial with its position in `limb`, from left to right.
    ///
    /// Dividing is slow, so this writes `limb / states` as a binary fraction, from which each
    /// multiplication by a radix carries out one position. The fraction is too high by less than
    /// two units in its last place, and the next limb's is at least two units away.
    #[inline(always)]
    pub fn positions(&self, limb: u64) -> impl Iterator<Item = (&Dial, u64)> {
        let mut fraction = (self.reciprocal.wrapping_mul(limb.into()) >> 64) as u64 + 1;
        self.dials.iter().map(move |dial| {
            let position;
            (fraction, position) = fraction.carrying_mul(dial.radix, 0);
            (dial, position)
        })
    }

    /// Each dial with its positions in two limbs.
    #[inline(always)]
    pub fn pairs(&self, a: u64, b: u64) -> impl Iterator<Item = (&Dial, u64, u64)> {
        self.positions(a).zip(self.positions(b)).map(|((dial, a), (_, b))| (dial, a, b))
    }

    /// Calls `emit` with the turns that bring `from` nearer to `to`, until `emit` breaks.
    #[inline(always)]
    pub fn turns_toward<B>(
        &self,
        from: u64,
        to: u64,
        mut emit: impl FnMut((Turn, u64)) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        if from == to {
            return ControlFlow::Continue(());
        }
        self.pairs(from, to)
            .try_for_each(|(dial, here, there)| dial.turns_toward(from, here, there, &mut emit))
    }

    /// The fewest turns between two limbs, deadends aside.
    #[inline]
    pub fn distance(&self, a: u64, b: u64) -> u64 {
        self.pairs(a, b).map(|(dial, a, b)| dial.distance(a, b)).sum()
    }
}
