//! Lets one pass serve both a pair of closures, which need `&mut`, and a [`Guide`], which threads
//! share.

use crate::space::StateSpace;
use crate::space::guide::Guide;

/// See [`Guide`].
pub trait Steer<S: StateSpace> {
    type Memo: Clone + PartialEq;
    const LOOKUPS: usize = 0;
    /// Whether two moves that lead to the same state at the same cost may differ in any way.
    const TELLS_MOVES_APART: bool = false;

    fn is_goal(&mut self, state: &S::State) -> bool;
    fn start(&mut self, state: &S::State) -> (Self::Memo, S::Cost);
    fn follow(
        &mut self,
        memo: &Self::Memo,
        action: &S::Move,
        next: &S::State,
    ) -> (Self::Memo, S::Cost);

    #[inline(always)]
    fn allows(&self, _: &Self::Memo, _: &S::Move) -> bool {
        true
    }

    fn prepare(&self, _: usize, _: &S::State, _: &mut Self::Memo) {}

    fn look_up(&self, _: usize, _: &S::State, _: &mut Self::Memo) -> S::Cost {
        num_traits::zero()
    }
}

pub struct Closures<G, H> {
    pub is_goal: G,
    pub estimate: H,
}

impl<S: StateSpace, G: FnMut(&S::State) -> bool, H: FnMut(&S::State) -> S::Cost> Steer<S>
    for Closures<G, H>
{
    type Memo = ();

    #[inline(always)]
    fn is_goal(&mut self, state: &S::State) -> bool {
        (self.is_goal)(state)
    }

    fn start(&mut self, state: &S::State) -> ((), S::Cost) {
        ((), (self.estimate)(state))
    }

    #[inline(always)]
    fn follow(&mut self, (): &(), _: &S::Move, next: &S::State) -> ((), S::Cost) {
        ((), (self.estimate)(next))
    }
}

impl<S: StateSpace, G: Guide<S>> Steer<S> for &G {
    type Memo = G::Memo;
    const LOOKUPS: usize = G::LOOKUPS;
    const TELLS_MOVES_APART: bool = true;

    #[inline(always)]
    fn is_goal(&mut self, state: &S::State) -> bool {
        G::is_goal(self, state)
    }

    fn start(&mut self, state: &S::State) -> (G::Memo, S::Cost) {
        G::start(self, state)
    }

    #[inline(always)]
    fn follow(&mut self, memo: &G::Memo, action: &S::Move, next: &S::State) -> (G::Memo, S::Cost) {
        G::follow(self, memo, action, next)
    }

    #[inline(always)]
    fn allows(&self, memo: &G::Memo, action: &S::Move) -> bool {
        G::allows(self, memo, action)
    }

    #[inline(always)]
    fn prepare(&self, nth: usize, state: &S::State, memo: &mut G::Memo) {
        G::prepare(self, nth, state, memo);
    }

    #[inline(always)]
    fn look_up(&self, nth: usize, state: &S::State, memo: &mut G::Memo) -> S::Cost {
        G::look_up(self, nth, state, memo)
    }
}
