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
            dials.push(Dial::new(index as u32 + 1, radix, stride));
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

    /// Calls `emit` with each turn from `limb` whose result is not dead, and that result.
    ///
    /// The processor cannot predict deadends, so a group of wheels is tested without branching.
    #[inline(always)]
    pub fn turns(&self, limb: u64, is_dead: impl Fn(u64) -> bool, mut emit: impl FnMut(Turn, u64)) {
        const GROUP: usize = 8;
        let mut positions = self.positions(limb);
        for group in self.dials.chunks(GROUP) {
            let (mut results, mut live) = ([[0; 2]; GROUP], 0u32);
            for (nth, (result, (dial, at))) in results.iter_mut().zip(&mut positions).enumerate() {
                *result = [dial.up(limb, at), dial.down(limb, at)];
                let dead = u32::from(is_dead(result[0])) | u32::from(is_dead(result[1])) << 1;
                live |= (dial.ways & !dead) << (2 * nth);
            }
            while live != 0 {
                let (nth, way) = (live.trailing_zeros() / 2, live.trailing_zeros() % 2);
                let turn = Turn { wheel: group[0].wheel + nth, step: 1 - 2 * way as i8 };
                emit(turn, results.as_flattened()[live.trailing_zeros() as usize % (2 * GROUP)]);
                live &= live - 1;
            }
        }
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
