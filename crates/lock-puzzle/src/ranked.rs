//! A lock whose states are plain numbers.

use std::ops::ControlFlow;

use search_core::{Block, Guided, Layered, Ranked, StateSpace, Step, Symmetric};
use smallvec::SmallVec;

use crate::deadends::DeadRanks;
use crate::limb::Limb;
use crate::{Code, Turn, Wheels};

/// A view of a [`Lock`](crate::Lock) in which a state is its rank: the code read as a number, so
/// that `0202` is 202. It can use the dense and swept stores.
#[derive(Clone, Copy, Debug)]
pub struct RankedLock<'a> {
    wheels: &'a Wheels,
    limb: &'a Limb,
    dead: &'a DeadRanks,
}

impl<'a> RankedLock<'a> {
    pub(crate) fn new(wheels: &'a Wheels, dead: &'a DeadRanks) -> Self {
        Self { wheels, limb: &wheels.limbs()[0], dead }
    }

    /// The state that stands for `code`.
    pub fn state(&self, code: &Code) -> u64 {
        code.0[0]
    }

    /// The code that `state` stands for.
    pub fn code(&self, state: u64) -> Code {
        Code(SmallVec::inline([state]))
    }

    /// Whether `state` is a deadend.
    #[inline]
    pub fn is_dead(&self, state: u64) -> bool {
        self.dead.contains(state)
    }
}

impl StateSpace for RankedLock<'_> {
    type State = u64;
    type Move = Turn;
    type Cost = u64;

    #[inline(always)]
    fn successors(&self, &state: &u64, mut emit: impl FnMut(Turn, u64, u64)) {
        if self.is_dead(state) {
            return;
        }
        // Choosing the set out here keeps the test itself free of branches.
        match self.dead {
            DeadRanks::Bits(bits) => self.limb.turns(
                state,
                |next| bits.contains(next),
                #[inline(always)]
                |turn, next| emit(turn, next, 1),
            ),
            sparse => self.limb.turns(
                state,
                |next| sparse.contains(next),
                #[inline(always)]
                |turn, next| emit(turn, next, 1),
            ),
        }
    }
}

impl Symmetric for RankedLock<'_> {}

impl Ranked for RankedLock<'_> {
    #[inline]
    fn rank_count(&self) -> u64 {
        self.limb.states
    }

    #[inline]
    fn rank(&self, &state: &u64) -> u64 {
        state
    }

    #[inline]
    fn unrank(&self, rank: u64) -> u64 {
        rank
    }
}

impl Layered for RankedLock<'_> {
    #[inline(always)]
    fn expand(&self, block: &mut Block<'_>) {
        self.wheels.kernel().expand(block);
    }

    #[inline(always)]
    fn blocked(&self, first_word: usize, words: &mut [u64]) {
        self.dead.write_words(first_word, words);
    }
}

impl Guided for RankedLock<'_> {
    #[inline]
    fn estimate(&self, &from: &u64, &to: &u64) -> u64 {
        self.limb.distance(from, to)
    }

    #[inline]
    fn toward(
        &self,
        &from: &u64,
        &to: &u64,
        mut accept: impl FnMut(&u64) -> bool,
    ) -> Option<Step<Self>> {
        if self.is_dead(from) {
            return None;
        }
        let found = self.limb.turns_toward(from, to, |(turn, next)| {
            if self.is_dead(next) || !accept(&next) {
                return ControlFlow::Continue(());
            }
            ControlFlow::Break((turn, next, 1))
        });
        found.break_value()
    }
}
