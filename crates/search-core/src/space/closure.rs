//! The spaces that stand for closures.

use std::fmt;
use std::hash::Hash;
use std::marker::PhantomData;

use spin::mutex::SpinMutex;

use super::cost::Cost;
use super::{ClosureMoves, StateSpace, size};

/// A closure as a space. `Kind` says what the closure lists, and how it may be called.
pub struct FnSpace<T, F, Kind> {
    successors: F,
    pub(crate) heap_bytes: Option<fn(&T) -> usize>,
    kind: PhantomData<Kind>,
}

/// The space behind [`from_fn`](crate::from_fn).
pub type UnitFn<T, F> = FnSpace<T, Exclusive<F>, Unit>;
/// The space behind [`from_weighted_fn`](crate::from_weighted_fn).
pub type WeightedFn<T, F> = FnSpace<T, Exclusive<F>, Weighted>;
/// The space behind [`from_sync_fn`](crate::from_sync_fn).
pub type SyncFn<T, F> = FnSpace<T, F, Pure>;

/// A closure that lists states, and may have state of its own.
pub enum Unit {}
/// A closure that lists states with costs, and may have state of its own.
pub enum Weighted {}
/// A closure that lists states, and always gives the same answer.
pub enum Pure {}

/// Lets `successors`, which takes `&self`, call an `FnMut`. Unlike a `RefCell` it is `Sync`, so a
/// search can move between threads and a table can be shared. A search calls it from one thread,
/// so it does not wait, and releasing this lock costs less than releasing a `Mutex`.
pub struct Exclusive<F>(SpinMutex<F>);

impl<F> Exclusive<F> {
    pub(crate) fn new(closure: F) -> Self {
        Self(SpinMutex::new(closure))
    }
}

impl<T: Hash, F, Kind> FnSpace<T, F, Kind> {
    pub(crate) fn new(successors: F) -> Self {
        Self { successors, heap_bytes: None, kind: PhantomData }
    }

    fn measure(&self, state: &T) -> usize {
        match self.heap_bytes {
            Some(heap_bytes) => heap_bytes(state),
            None if const { std::mem::needs_drop::<T>() } => size::heap_bytes(state),
            None => 0,
        }
    }
}

impl<T, F, Kind> fmt::Debug for FnSpace<T, F, Kind> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FnSpace").finish_non_exhaustive()
    }
}

const fn numbered_moves(is_unit: bool) -> Option<ClosureMoves<usize>> {
    Some(ClosureMoves { number: |&nth| nth as u32, numbered: |nth| nth as usize, is_unit })
}

/// Emits the state and the cost that `step` gives for each item of a closure's list, with the item's
/// position.
#[inline(always)]
fn emit_all<I: IntoIterator, T, C>(
    list: I,
    step: impl Fn(I::Item) -> (T, C),
    mut emit: impl FnMut(usize, T, C),
) {
    // Each adapter would copy the iterator, which may hold the whole list.
    let mut nth = 0;
    #[expect(clippy::explicit_counter_loop)]
    for item in list {
        let (next, cost) = step(item);
        emit(nth, next, cost);
        nth += 1;
    }
}

impl<T: Clone + Eq + Hash, F: FnMut(&T) -> I, I: IntoIterator<Item = T>> StateSpace
    for UnitFn<T, F>
{
    type State = T;
    type Move = usize;
    type Cost = u32;
    const CLOSURE: Option<ClosureMoves<usize>> = numbered_moves(true);

    #[inline(always)]
    fn successors(&self, state: &T, emit: impl FnMut(usize, T, u32)) {
        let list = self.successors.0.lock()(state);
        emit_all(list, |next| (next, 1), emit);
    }

    #[inline]
    fn heap_bytes(&self, state: &T) -> usize {
        self.measure(state)
    }
}

impl<T: Clone + Eq + Hash, C: Cost, F: FnMut(&T) -> I, I: IntoIterator<Item = (T, C)>> StateSpace
    for WeightedFn<T, F>
{
    type State = T;
    type Move = usize;
    type Cost = C;
    const CLOSURE: Option<ClosureMoves<usize>> = numbered_moves(false);

    #[inline(always)]
    fn successors(&self, state: &T, emit: impl FnMut(usize, T, C)) {
        let list = self.successors.0.lock()(state);
        emit_all(list, |step| step, emit);
    }

    #[inline]
    fn heap_bytes(&self, state: &T) -> usize {
        self.measure(state)
    }
}

impl<T: Clone + Eq + Hash, F: Fn(&T) -> I, I: IntoIterator<Item = T>> StateSpace for SyncFn<T, F> {
    type State = T;
    type Move = usize;
    type Cost = u32;

    #[inline(always)]
    fn successors(&self, state: &T, emit: impl FnMut(usize, T, u32)) {
        let list = (self.successors)(state);
        emit_all(list, |next| (next, 1), emit);
    }

    #[inline]
    fn heap_bytes(&self, state: &T) -> usize {
        self.measure(state)
    }
}
