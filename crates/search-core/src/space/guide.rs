//! What IDA* may be told beyond a goal and an estimate.

use super::StateSpace;

/// Steers [`Search::idastar_with`](crate::Search::idastar_with), as the solvers of hard puzzles do.
///
/// Each state on the current branch has a *memo*, which is made from its parent's. It can hold the
/// last moves, to prune by, and the parts of an estimate, to update. It is no part of the state's
/// identity.
///
/// ```
/// use search_core::{Guide, from_fn};
///
/// /// Steps right and up can be made in either order, so this tries only those that go right first.
/// struct RightFirst;
///
/// impl<S: search_core::StateSpace<State = (u32, u32), Move = usize, Cost = u32>> Guide<S> for RightFirst {
///     /// Whether the last step went up.
///     type Memo = bool;
///
///     fn is_goal(&self, &at: &(u32, u32)) -> bool { at == (20, 20) }
///     fn start(&self, _: &(u32, u32)) -> (bool, u32) { (false, 0) }
///     fn allows(&self, &went_up: &bool, &step: &usize) -> bool { !went_up || step == 1 }
///     fn follow(&self, _: &bool, &step: &usize, _: &(u32, u32)) -> (bool, u32) { (step == 1, 0) }
/// }
///
/// let mut plane = from_fn((0, 0), |&(x, y)| [(x + 1, y), (x, y + 1)]);
/// assert_eq!(plane.idastar_with(&RightFirst).unwrap().cost, 40);
/// ```
pub trait Guide<S: StateSpace> {
    /// What a state's successors need to know of the way to it.
    type Memo: Clone + PartialEq;

    /// How many slow estimates there are, such as entries of tables that do not fit the cache.
    ///
    /// For each in turn, the search calls [`prepare`](Self::prepare) on all of a state's successors,
    /// and then [`look_up`](Self::look_up) on all, so that their cache misses overlap. A successor
    /// is dropped at the first estimate that puts it past the bound.
    const LOOKUPS: usize = 0;

    /// Whether `state` is a goal.
    fn is_goal(&self, state: &S::State) -> bool;

    /// The memo of a start, with every part filled in, and an estimate of the cost that remains.
    fn start(&self, state: &S::State) -> (Self::Memo, S::Cost);

    /// Whether to try `action` from the state that has this memo. At least one cheapest path must
    /// remain, which [`Check::guide`](crate::Check::guide) tests.
    #[inline(always)]
    fn allows(&self, memo: &Self::Memo, action: &S::Move) -> bool {
        let _ = (memo, action);
        true
    }

    /// The memo of the state `next`, to which `action` leads from a state that has `memo`, and a
    /// quick estimate of the cost that remains. Zero will do if all estimates are slow.
    fn follow(&self, memo: &Self::Memo, action: &S::Move, next: &S::State)
    -> (Self::Memo, S::Cost);

    /// Works out where slow estimate number `nth` is, notes that in `memo`, and prefetches it.
    #[inline(always)]
    fn prepare(&self, nth: usize, state: &S::State, memo: &mut Self::Memo) {
        let _ = (nth, state, memo);
    }

    /// Slow estimate number `nth`. It may update `memo` for the state's own successors.
    #[inline(always)]
    fn look_up(&self, nth: usize, state: &S::State, memo: &mut Self::Memo) -> S::Cost {
        let _ = (nth, state, memo);
        num_traits::zero()
    }
}
