//! What both benchmarks share: locks to search, and a way to hand a space to the peer.

use arrayvec::ArrayVec;
use fastrand::Rng;
use lock_puzzle::{Lock, Wheels};
use search_core::StateSpace;

/// The states one move away, from our own successor code and with no allocation.
#[inline(always)]
pub fn neighbours<const MOST: usize, S: StateSpace>(
    space: &S,
    state: &S::State,
) -> ArrayVec<S::State, MOST> {
    let mut next = ArrayVec::new();
    space.successors(
        state,
        #[inline(always)]
        |_, state, _| next.push(state),
    );
    next
}

/// Like [`neighbours`], with each move's cost.
#[inline(always)]
pub fn moves<const MOST: usize, S: StateSpace>(
    space: &S,
    state: &S::State,
) -> ArrayVec<(S::State, S::Cost), MOST> {
    let mut next = ArrayVec::new();
    space.successors(
        state,
        #[inline(always)]
        |_, state, cost| next.push((state, cost)),
    );
    next
}

/// A lock whose deadends are these ranks.
pub fn lock_with(radices: &[u32], dead: impl IntoIterator<Item = u64>) -> Lock {
    let open = Lock::new(&Wheels::mixed(radices).unwrap(), []).unwrap();
    let ranks = open.ranked().unwrap();
    Lock::new(open.wheels(), dead.into_iter().map(|rank| ranks.code(rank))).unwrap()
}

/// A lock in which about `share` of the states are dead. State 0, and one way out of it, are not.
pub fn random_lock(radices: &[u32], share: f64, seed: u64) -> Lock {
    let (mut rng, count) =
        (Rng::with_seed(seed), radices.iter().map(|&radix| u64::from(radix)).product());
    lock_with(radices, (2..count).filter(|_| rng.f64() < share))
}

/// Four decimal wheels with 500 deadends, and 1,000 live targets.
pub fn classic(seed: u64) -> (Lock, Vec<u64>) {
    let (mut rng, mut states) = (Rng::with_seed(seed), (1..10_000).collect::<Vec<_>>());
    rng.shuffle(&mut states);
    (lock_with(&[10; 4], states[..500].iter().copied()), states[500..1500].to_vec())
}
