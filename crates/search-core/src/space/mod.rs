//! The traits that describe a puzzle, and the spaces that the crate makes out of closures and
//! out of other spaces.

pub(crate) mod adapter;
pub(crate) mod block;
pub(crate) mod closure;
pub(crate) mod cost;
pub(crate) mod direction;
pub(crate) mod guide;
mod size;

use std::hash::Hash;

use self::block::Block;
use self::cost::{Cost, is_straight};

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
    /// Any primitive integer or float, or an ordered type of your own.
    type Cost: Cost;

    /// Calls `emit(move, next state, cost)` for each move out of `state`.
    ///
    /// The same state must always give the same moves in the same order. A negative or NaN cost
    /// stops the search that meets it. A move whose cost is a float's infinity does not exist.
    fn successors(
        &self,
        state: &Self::State,
        emit: impl FnMut(Self::Move, Self::State, Self::Cost),
    );

    /// The heap memory that `state` owns, which counts toward a memory limit.
    ///
    /// The default is a guess from what the state feeds to its `Hash`. It is close for a `Vec`, a
    /// `String`, a `BTreeSet` and nestings of them, but cannot see spare capacity or sharing.
    #[inline]
    fn heap_bytes(&self, state: &Self::State) -> usize {
        if const { std::mem::needs_drop::<Self::State>() } { size::heap_bytes(state) } else { 0 }
    }

    /// Set by the spaces that wrap a closure which may have state of its own.
    #[doc(hidden)]
    const CLOSURE: Option<ClosureMoves<Self::Move>> = None;

    /// Set by the space that `Search::up_to_symmetry` makes.
    #[doc(hidden)]
    const HAS_CLASSES: bool = false;

    /// The state that is stored in place of `state` and all that are symmetric to it.
    #[doc(hidden)]
    #[inline(always)]
    fn representative(&self, state: Self::State) -> Self::State {
        state
    }
}

/// How to record the moves of a closure. It may answer differently if it is asked again, so a
/// search keeps each move's position in the closure's list.
pub struct ClosureMoves<Move> {
    pub(crate) number: fn(&Move) -> u32,
    pub(crate) numbered: fn(u32) -> Move,
    /// Whether every move costs 1.
    pub(crate) is_unit: bool,
}

/// The end from which an expanded state was reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Along moves, from a start.
    Forward,
    /// Against moves, from a target.
    Backward,
}

impl Side {
    /// The estimate from `here` to `there`, for a search that grows on this side.
    #[inline]
    pub(crate) fn estimate<S>(self, space: &S, here: &S::State, there: &S::State) -> S::Cost
    where
        S: Guided + ?Sized,
    {
        match self {
            Self::Forward => space.estimate(here, there),
            Self::Backward => space.estimate(there, here),
        }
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
/// [`Search::dense`](crate::Search::dense) and the helpers in [`permutation`](crate::permutation),
/// [`combination`](crate::combination) and [`mixed_radix`](crate::mixed_radix).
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
    /// ranks cost nothing but memory. The one exception is a search that was promised
    /// [`symmetric`](crate::Search::symmetric) moves: it may ask for any rank below the count, and
    /// any state will do as the answer for an unused one.
    fn unrank(&self, rank: u64) -> Self::State;
}

/// A space whose moves add constants to ranks, so that a whole BFS layer can move at once as a
/// bitset. See [`Search::swept`](crate::Search::swept), and [`Block`] for an example.
///
/// Moves must be [`Symmetric`], because a sweep keeps only each depth modulo 3. That finds the way
/// back only if the depths of neighbours differ by at most one.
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
#[inline(always)]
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
