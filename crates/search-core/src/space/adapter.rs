//! Spaces that add a promise to another space.

use std::fmt;
use std::ops::Deref;

use super::block::Block;
use super::{ClosureMoves, Layered, Ranked, Reversible, StateSpace, Symmetric};

/// A space that was lent by the caller, or that a search owns.
pub enum Held<'a, S> {
    Borrowed(&'a S),
    Owned(S),
}

impl<S> Deref for Held<'_, S> {
    type Target = S;

    #[inline]
    fn deref(&self) -> &S {
        match self {
            Self::Borrowed(space) => space,
            Self::Owned(space) => space,
        }
    }
}

/// The space behind [`Search::symmetric`](crate::Search::symmetric).
pub struct Undoable<'a, S> {
    pub(crate) inner: Held<'a, S>,
}

impl<S> Undoable<'_, S> {
    /// The space about which the promise was made.
    #[inline(always)]
    pub fn inner(&self) -> &S {
        &self.inner
    }
}

/// The space behind [`Search::up_to_symmetry`](crate::Search::up_to_symmetry).
pub struct Classes<'a, S, F> {
    pub(crate) inner: Held<'a, S>,
    pub(crate) canonical: F,
}

/// The items of an impl of `StateSpace` that pass straight to the inner space.
macro_rules! same_moves {
    () => {
        type State = S::State;
        type Move = S::Move;
        type Cost = S::Cost;
        const CLOSURE: Option<ClosureMoves<S::Move>> = S::CLOSURE;

        #[inline(always)]
        fn successors(&self, state: &S::State, emit: impl FnMut(S::Move, S::State, S::Cost)) {
            self.inner.successors(state, emit);
        }

        #[inline]
        fn heap_bytes(&self, state: &S::State) -> usize {
            self.inner.heap_bytes(state)
        }
    };
}

macro_rules! same_ranks {
    () => {
        #[inline(always)]
        fn rank_count(&self) -> u64 {
            self.inner.rank_count()
        }

        #[inline(always)]
        fn rank(&self, state: &S::State) -> u64 {
            self.inner.rank(state)
        }

        #[inline(always)]
        fn unrank(&self, rank: u64) -> S::State {
            self.inner.unrank(rank)
        }
    };
}

impl<S: StateSpace> StateSpace for Undoable<'_, S> {
    same_moves!();
    const HAS_CLASSES: bool = S::HAS_CLASSES;

    #[inline(always)]
    fn representative(&self, state: S::State) -> S::State {
        self.inner.representative(state)
    }
}

impl<S: StateSpace> Symmetric for Undoable<'_, S> {}

impl<S: Ranked> Ranked for Undoable<'_, S> {
    same_ranks!();
}

impl<S: Layered> Layered for Undoable<'_, S> {
    #[inline(always)]
    fn expand(&self, block: &mut Block<'_>) {
        self.inner.expand(block);
    }

    #[inline(always)]
    fn blocked(&self, first_word: usize, words: &mut [u64]) {
        self.inner.blocked(first_word, words);
    }
}

impl<S: StateSpace, F: Fn(&S::State) -> S::State> StateSpace for Classes<'_, S, F> {
    same_moves!();
    const HAS_CLASSES: bool = true;

    #[inline(always)]
    fn representative(&self, state: S::State) -> S::State {
        (self.canonical)(&self.inner.representative(state))
    }
}

impl<S: Reversible, F: Fn(&S::State) -> S::State> Reversible for Classes<'_, S, F> {
    #[inline(always)]
    fn predecessors(&self, state: &S::State, emit: impl FnMut(S::State, S::Cost)) {
        self.inner.predecessors(state, emit);
    }
}

impl<S: Ranked, F: Fn(&S::State) -> S::State> Ranked for Classes<'_, S, F> {
    same_ranks!();
}

impl<S> fmt::Debug for Undoable<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Undoable").finish_non_exhaustive()
    }
}

impl<S, F> fmt::Debug for Classes<'_, S, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Classes").finish_non_exhaustive()
    }
}
