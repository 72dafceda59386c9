//! The traits that describe a puzzle.

use std::hash::{Hash, Hasher};

use crate::cost::is_straight;
use crate::{Block, Cost, Side};

/// A puzzle's rules: which moves lead out of a state, and what each costs.
///
/// Starts, goals and heuristics belong to the [`Search`](crate::Search), so one space serves
/// many queries. The [crate docs](crate) open with a whole example.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a state space",
    note = "implement `StateSpace`, or pass a closure to `search_core::from_fn`"
)]
pub trait StateSpace {
    /// A position. Small states search faster: pack it into an integer if you can.
    type State: Clone + Eq + Hash;
    /// What a [`Path`](crate::Path) reports for each step. `()` will do.
    type Move;
    /// Any primitive integer or float.
    type Cost: Cost;

    /// Calls `emit(move, next state, cost)` for each move out of `state`.
    ///
    /// The same state must always give the same moves in the same order. A negative or NaN cost
    /// stops the search that meets it.
    fn successors(
        &self,
        state: &Self::State,
        emit: impl FnMut(Self::Move, Self::State, Self::Cost),
    );

    /// The heap memory that `state` owns, which counts toward a memory limit.
    ///
    /// The default is the number of bytes that a state with a destructor feeds to its `Hash`,
    /// plus an allocator's overhead. That is close for `Vec`, `String` and `Box<[T]>`.
    #[inline]
    fn heap_bytes(&self, state: &Self::State) -> usize {
        if !std::mem::needs_drop::<Self::State>() {
            return 0;
        }
        let mut counter = ByteCounter(0);
        state.hash(&mut counter);
        (counter.0 + 8).next_multiple_of(16).max(32)
    }
}

struct ByteCounter(usize);

impl Hasher for ByteCounter {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0 += bytes.len();
    }

    fn finish(&self) -> u64 {
        self.0 as u64
    }
}

/// A space that can be searched backwards. If every move can be undone, implement
/// [`Symmetric`] instead.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be searched backwards",
    note = "if every move can be undone at the same cost, add `impl Symmetric for {Self} {{}}`",
    note = "otherwise implement `Reversible::predecessors`"
)]
pub trait Reversible: StateSpace {
    /// Calls `emit(previous state, cost)` for each move into `state`.
    fn predecessors(&self, state: &Self::State, emit: impl FnMut(Self::State, Self::Cost));
}

/// A promise that every move can be undone by one move of the same cost. It makes the space
/// [`Reversible`] in one line: `impl Symmetric for MyPuzzle {}`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not promise that its moves can be undone",
    note = "if they can, at the same cost, add `impl Symmetric for {Self} {{}}`"
)]
pub trait Symmetric: StateSpace {}

#[diagnostic::do_not_recommend]
impl<S: Symmetric> Reversible for S {
    #[inline]
    fn predecessors(&self, state: &S::State, mut emit: impl FnMut(S::State, S::Cost)) {
        self.successors(state, |_, previous, cost| emit(previous, cost));
    }
}

/// A space whose states are numbered, so that arrays can replace hashing. See
/// [`Search::dense`](crate::Search::dense) and [`permutation`](crate::permutation).
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not number its states",
    note = "implement `Ranked`, or keep the default hashed store"
)]
pub trait Ranked: StateSpace {
    /// Every rank is below this.
    fn rank_count(&self) -> u64;

    /// The number of `state`. Different states have different ranks.
    fn rank(&self, state: &Self::State) -> u64;

    /// The inverse of [`rank`](Self::rank). A search only unranks what it has ranked, so unused
    /// ranks cost nothing but memory.
    fn unrank(&self, rank: u64) -> Self::State;
}

/// A space whose moves add constants to ranks, so that a whole BFS layer can move at once as a
/// bitset. See [`Search::swept`](crate::Search::swept), and [`Block`] for an example.
///
/// Moves must be [`Symmetric`]: a sweep keeps only each depth modulo 3, which finds the way
/// back only if neighbours' depths differ by at most one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no sweep kernel",
    note = "implement `Layered`, or use `.dense()`, which needs only `Ranked`"
)]
pub trait Layered: Ranked + Symmetric + Sync {
    /// Marks every state in `block` that is one move from the frontier. It may also mark
    /// [`blocked`](Self::blocked) ranks.
    fn expand(&self, block: &mut Block<'_>);

    /// Sets the bit of each rank that can never be entered, such as a wall. Bit `b` of
    /// `words[w]` stands for rank `64 * (first_word + w) + b`; all bits start clear.
    fn blocked(&self, first_word: usize, words: &mut [u64]) {
        let _ = (first_word, words);
    }
}

/// A space that can estimate the cost between any two states. See
/// [`Search::perimeter`](crate::Search::perimeter).
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no state-to-state estimate",
    note = "implement `Guided::estimate`, or use `astar` with a heuristic"
)]
pub trait Guided: Reversible {
    /// A cost that no path from `from` to `to` beats.
    fn estimate(&self, from: &Self::State, to: &Self::State) -> Self::Cost;

    /// The first move out of `from` that has a positive cost, lowers the estimate to `to` by all
    /// of that cost, and leads to a state that `accept` takes.
    ///
    /// The default tries every successor. Override it where there are thousands.
    fn toward(
        &self,
        from: &Self::State,
        to: &Self::State,
        mut accept: impl FnMut(&Self::State) -> bool,
    ) -> Option<Step<Self>> {
        let before = self.estimate(from, to);

        let mut step = None;
        self.successors(from, |action, next, cost| {
            if step.is_none()
                && is_straight(before, cost, self.estimate(&next, to))
                && accept(&next)
            {
                step = Some((action, next, cost));
            }
        });
        step
    }

    /// Prepares to compare many states with all of `ring`, whose states lie near `centre`.
    ///
    /// The function that it returns takes a state, and writes the estimate from it to each state
    /// of the ring or, if `side` is backward, from each to it. It says how many calls of
    /// `estimate` would take as long, so that the search can share out its time.
    ///
    /// The default makes those calls. Override it where states are large, and what they have in
    /// common with `centre` need only be measured once.
    fn ring_estimator<'a>(
        &'a self,
        centre: &'a Self::State,
        ring: &'a [&'a Self::State],
        side: Side,
    ) -> impl FnMut(&Self::State, &mut [Self::Cost]) -> u64 {
        let _ = centre;
        move |state, estimates| {
            for (estimate, other) in estimates.iter_mut().zip(ring) {
                *estimate = side.estimate(self, state, other);
            }
            ring.len() as u64
        }
    }
}

/// A move, the state that it leads to, and its cost.
pub type Step<S> = (<S as StateSpace>::Move, <S as StateSpace>::State, <S as StateSpace>::Cost);

/// The rank of `state`, checked so that a wrong impl cannot alias another state's bits.
#[inline]
pub(crate) fn checked_rank<S: Ranked>(space: &S, state: &S::State) -> u64 {
    #[cold]
    fn out_of_range(rank: u64, count: u64) -> ! {
        panic!("`Ranked::rank` gave {rank}, which is not below `rank_count` ({count})")
    }
    let (rank, count) = (space.rank(state), space.rank_count());
    if rank >= count {
        out_of_range(rank, count);
    }
    rank
}
