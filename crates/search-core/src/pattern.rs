//! Pattern databases: heuristics looked up in the distance table of a simpler puzzle.

use num_traits::Bounded;

use crate::cost::saturating_sum;
use crate::{Cost, Dense, Distances, Ranked, Reversible, Search, Stopped, Store};

/// A lower bound on the cost from a `State` to a goal. Closures are heuristics too.
pub trait Heuristic<State> {
    /// The type of the bound.
    type Cost: Cost;

    /// The bound for `state`.
    fn estimate(&self, state: &State) -> Self::Cost;

    /// The greater of two bounds, which is always a bound too.
    fn max(
        self,
        other: impl Heuristic<State, Cost = Self::Cost>,
    ) -> impl Heuristic<State, Cost = Self::Cost>
    where
        Self: Sized,
    {
        move |state: &State| num_traits::clamp_min(self.estimate(state), other.estimate(state))
    }

    /// The sum of two bounds. It is a bound only if no move's cost is counted by both.
    fn plus(
        self,
        other: impl Heuristic<State, Cost = Self::Cost>,
    ) -> impl Heuristic<State, Cost = Self::Cost>
    where
        Self: Sized,
    {
        move |state: &State| saturating_sum(self.estimate(state), other.estimate(state))
    }
}

impl<State, C: Cost, F: Fn(&State) -> C> Heuristic<State> for F {
    type Cost = C;

    #[inline]
    fn estimate(&self, state: &State) -> C {
        self(state)
    }
}

/// The exact cost to the goal in a small abstract space, used as a [`Heuristic`] for the real one.
///
/// It never overestimates, provided that `abstraction` maps every real goal to an abstract goal,
/// and every real move to an abstract move that costs no more, or to no change. To add databases
/// up, make each real move free in all of them but one. A state whose image reaches no goal gets
/// the greatest cost there is.
///
/// ```
/// use search_core::{Heuristic, PatternDatabase, Ranked, StateSpace, Symmetric};
///
/// /// One of a robot's two coordinates.
/// struct Axis;
/// impl StateSpace for Axis {
///     type State = u8;
///     type Move = ();
///     type Cost = u32;
///     fn successors(&self, &x: &u8, mut emit: impl FnMut((), u8, u32)) {
///         emit((), x.wrapping_add(1), 1);
///         emit((), x.wrapping_sub(1), 1);
///     }
/// }
/// impl Symmetric for Axis {}
/// impl Ranked for Axis {
///     fn rank_count(&self) -> u64 { 256 }
///     fn rank(&self, &x: &u8) -> u64 { x.into() }
///     fn unrank(&self, rank: u64) -> u8 { rank as u8 }
/// }
///
/// let across = PatternDatabase::new(Axis, [40], |&(x, _): &(u8, u8)| x).unwrap();
/// let down = PatternDatabase::new(Axis, [250], |&(_, y): &(u8, u8)| y).unwrap();
/// assert_eq!(across.plus(down).estimate(&(0, 0)), 40 + 6);
/// ```
pub struct PatternDatabase<'a, A: Reversible, F, K: Store<A> = Dense> {
    table: Distances<'a, A, K>,
    abstraction: F,
}

impl<A: Ranked + Reversible, F> PatternDatabase<'_, A, F> {
    /// Builds the dense table of `space` backwards from `goals`.
    pub fn new<State>(
        space: A,
        goals: impl IntoIterator<Item = A::State>,
        abstraction: F,
    ) -> Result<Self, Box<Stopped<A>>>
    where
        F: Fn(&State) -> A::State,
    {
        Self::with_search(Search::owning(space, goals.into_iter().collect()).dense(), abstraction)
    }
}

impl<'a, A: Reversible, F, K: Store<A>> PatternDatabase<'a, A, F, K> {
    /// Builds the table with a search whose starts are the abstract goals. Use it to set limits,
    /// or for a space without ranks.
    pub fn with_search<State>(
        search: Search<'a, A, K>,
        abstraction: F,
    ) -> Result<Self, Box<Stopped<A>>>
    where
        F: Fn(&State) -> A::State,
    {
        Ok(Self { table: search.distances_backward()?, abstraction })
    }
}

impl<State, A, F, K> Heuristic<State> for PatternDatabase<'_, A, F, K>
where
    A: Reversible,
    F: Fn(&State) -> A::State,
    K: Store<A>,
{
    type Cost = A::Cost;

    #[inline]
    fn estimate(&self, state: &State) -> A::Cost {
        self.table.distance(&(self.abstraction)(state)).unwrap_or_else(A::Cost::max_value)
    }
}
