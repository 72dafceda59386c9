//! Searching with a closure instead of a trait impl.

use std::hash::Hash;
use std::marker::PhantomData;

use crate::{Cost, Search, StateSpace, Symmetric};

/// A search in which `successors` lists the states one move away. Every move costs 1, and is
/// reported as its position in that list.
///
/// ```
/// let path = search_core::from_fn(1u32, |&n| [n + 1, n * 2]).bfs(|&n| n == 100).unwrap();
/// assert_eq!(path.states, [1, 2, 3, 6, 12, 24, 25, 50, 100]);
/// ```
pub fn from_fn<'a, T, F, I>(start: T, successors: F) -> Search<'a, UnitFn<T, F>>
where
    T: Clone + Eq + Hash,
    F: Fn(&T) -> I,
    I: IntoIterator<Item = T>,
{
    Search::owning(UnitFn(successors, PhantomData), vec![start])
}

/// Like [`from_fn`], but `successors` lists pairs of a state and the cost of moving there.
///
/// ```
/// let mut search = search_core::from_weighted_fn(1u32, |&n| [(n + 1, 1.0), (n * 2, 2.5)]);
/// assert_eq!(search.dijkstra(|&n| n == 12).unwrap().cost, 7.0);
/// ```
pub fn from_weighted_fn<'a, T, C, F, I>(start: T, successors: F) -> Search<'a, WeightedFn<T, F>>
where
    T: Clone + Eq + Hash,
    C: Cost,
    F: Fn(&T) -> I,
    I: IntoIterator<Item = (T, C)>,
{
    Search::owning(WeightedFn(successors, PhantomData), vec![start])
}

/// The space behind [`from_fn`].
pub struct UnitFn<T, F>(F, PhantomData<fn(&T)>);

impl<T: Clone + Eq + Hash, F: Fn(&T) -> I, I: IntoIterator<Item = T>> StateSpace for UnitFn<T, F> {
    type State = T;
    type Move = usize;
    type Cost = u32;

    #[inline(always)]
    fn successors(&self, state: &T, mut emit: impl FnMut(usize, T, u32)) {
        for (nth, next) in (self.0)(state).into_iter().enumerate() {
            emit(nth, next, 1);
        }
    }
}

/// The space behind [`from_weighted_fn`].
pub struct WeightedFn<T, F>(F, PhantomData<fn(&T)>);

impl<T, C, F, I> StateSpace for WeightedFn<T, F>
where
    T: Clone + Eq + Hash,
    C: Cost,
    F: Fn(&T) -> I,
    I: IntoIterator<Item = (T, C)>,
{
    type State = T;
    type Move = usize;
    type Cost = C;

    #[inline(always)]
    fn successors(&self, state: &T, mut emit: impl FnMut(usize, T, C)) {
        for (nth, (next, cost)) in (self.0)(state).into_iter().enumerate() {
            emit(nth, next, cost);
        }
    }
}

/// The space behind [`Search::symmetric`].
pub struct Undoable<'a, S>(crate::search::Held<'a, S>);

impl<S: StateSpace> StateSpace for Undoable<'_, S> {
    type State = S::State;
    type Move = S::Move;
    type Cost = S::Cost;

    #[inline]
    fn successors(&self, state: &S::State, emit: impl FnMut(S::Move, S::State, S::Cost)) {
        self.0.successors(state, emit);
    }

    #[inline]
    fn heap_bytes(&self, state: &S::State) -> usize {
        self.0.heap_bytes(state)
    }
}

impl<S: StateSpace> Symmetric for Undoable<'_, S> {}

impl<'a, S: StateSpace> Search<'a, S> {
    /// Promises that every move can be undone at the same cost, which lets a closure be searched
    /// from both ends.
    ///
    /// ```
    /// let line = search_core::from_fn(0i32, |&n| [n - 1, n + 1, n - 7, n + 7]);
    /// assert_eq!(line.symmetric().bidirectional_bfs(20).unwrap().moves.len(), 4);
    /// ```
    pub fn symmetric(self) -> Search<'a, Undoable<'a, S>> {
        self.rebuild(|space| crate::search::Held::Owned(Undoable(space)))
    }
}
