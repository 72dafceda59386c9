//! Searching with a closure instead of a trait impl.

use std::hash::Hash;

use super::Search;
use super::setting::Starts;
use crate::space::StateSpace;
use crate::space::adapter::Held;
use crate::space::closure::{Exclusive, FnSpace, SyncFn, UnitFn, WeightedFn};
use crate::space::cost::Cost;
use crate::store::Hashed;

/// A search in which `successors` lists the states one move away. Every move costs 1, and is
/// reported as its position in that list.
///
/// ```
/// let path = search_core::from_fn(1u32, |&n| [n + 1, n * 2]).bfs(|&n| n == 100).unwrap();
/// assert_eq!(path.states, [1, 2, 3, 6, 12, 24, 25, 50, 100]);
/// ```
///
/// The closure may have state of its own, such as a cache or a counter. It is called once for each
/// expansion, and again only if the search is promised a symmetry. It is called from one thread
/// only: to use [`threads`](Search::threads), pass it to [`from_sync_fn`].
#[inline]
pub fn from_fn<'a, T, F, I>(start: T, successors: F) -> Search<'a, UnitFn<T, F>>
where
    T: Clone + Eq + Hash,
    F: FnMut(&T) -> I,
    I: IntoIterator<Item = T>,
{
    Search::holding(Held::Owned(FnSpace::new(Exclusive::new(successors))), Starts::One(start))
}

/// Like [`from_fn`], but `successors` lists pairs of a state and the cost of moving there.
///
/// ```
/// let mut search = search_core::from_weighted_fn(1u32, |&n| [(n + 1, 1.0), (n * 2, 2.5)]);
/// assert_eq!(search.dijkstra(|&n| n == 12).unwrap().cost, 7.0);
/// ```
#[inline]
pub fn from_weighted_fn<'a, T, C, F, I>(start: T, successors: F) -> Search<'a, WeightedFn<T, F>>
where
    T: Clone + Eq + Hash,
    C: Cost,
    F: FnMut(&T) -> I,
    I: IntoIterator<Item = (T, C)>,
{
    Search::holding(Held::Owned(FnSpace::new(Exclusive::new(successors))), Starts::One(start))
}

/// Like [`from_fn`], for a closure that several [`threads`](Search::threads) may call at once. The
/// same state must always give the same list.
///
/// ```
/// let ring = search_core::from_sync_fn(0u32, |&n| [(n + 1) % 9000, n * 2 % 9000]);
/// assert_eq!(ring.threads(2).explore().unwrap().reachable(), 9000);
/// ```
pub fn from_sync_fn<'a, T, F, I>(start: T, successors: F) -> Search<'a, SyncFn<T, F>>
where
    T: Clone + Eq + Hash,
    F: Fn(&T) -> I + Sync,
    I: IntoIterator<Item = T>,
{
    Search::holding(Held::Owned(FnSpace::new(successors)), Starts::One(start))
}

impl<T, F, Kind, W> Search<'_, FnSpace<T, F, Kind>, Hashed, W>
where
    FnSpace<T, F, Kind>: StateSpace,
{
    /// Says how much heap memory a state owns, in place of the guess that
    /// [`StateSpace::heap_bytes`] makes for a memory limit.
    ///
    /// ```
    /// let longer = |word: &String| [word.clone() + "a", word.clone() + "b"];
    /// let mut search = search_core::from_fn(String::new(), longer).heap_bytes(String::capacity);
    /// assert!(search.bfs(|word| word == "abba").stats().peak_memory > 0);
    /// ```
    pub fn heap_bytes(mut self, heap_bytes: fn(&T) -> usize) -> Self {
        if let Held::Owned(space) = &mut self.setting.space {
            space.heap_bytes = Some(heap_bytes);
        }
        self
    }
}
