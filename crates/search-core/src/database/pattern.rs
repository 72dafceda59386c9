//! Pattern databases: heuristics looked up in the distance table of a simpler puzzle.

use std::fmt;

use num_traits::Zero;

use super::heuristic::Heuristic;
use crate::algorithm::distances::Distances;
use crate::answer::outcome::Stopped;
use crate::search::Search;
use crate::search::watch::Watch;
use crate::space::cost::{greatest, hopeful};
use crate::space::{Ranked, Reversible, Side};
use crate::store::{Dense, Store};

/// The exact cost to the goal in a small abstract space, used as a [`Heuristic`] for the real one.
///
/// It never overestimates, provided that `abstraction` maps every real goal to an abstract goal,
/// and every real move to an abstract move that costs no more, or to no change. To add databases
/// up, make each real move free in all of them but one. A state whose image reaches no goal gets
/// the greatest cost there is, which prunes it. One whose image lies past the end of a table that was
/// cut off gets the least cost that it could have.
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
    /// The estimate for a state that the table lacks.
    missing: A::Cost,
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
        Self::with_search(Search::owning(space, goals).dense(), abstraction)
    }
}

impl<'a, A: Reversible, F, K: Store<A>> PatternDatabase<'a, A, F, K> {
    /// Builds the table with a search whose starts are the abstract goals. Use it to set limits or
    /// threads, or for a space without ranks.
    pub fn with_search<State>(
        search: Search<'a, A, K, impl Watch<A::State>>,
        abstraction: F,
    ) -> Result<Self, Box<Stopped<A>>>
    where
        F: Fn(&State) -> A::State,
    {
        Ok(Self::with_table(search.distances_backward()?, abstraction))
    }

    /// Uses a table of the costs to the abstract goals, such as one that was cut off or
    /// [saved](crate::TableBuilder).
    ///
    /// # Panics
    /// If the table was built forward, and its moves were not promised to be
    /// [`symmetric`](Search::symmetric). It would then hold the costs from the goals.
    pub fn with_table<State>(table: Distances<'a, A, K>, abstraction: F) -> Self
    where
        F: Fn(&State) -> A::State,
    {
        let leads_to_goals = table.origin.side == Side::Backward || table.origin.is_symmetric;
        assert!(
            leads_to_goals,
            "a pattern database needs a backward table, or one of symmetric moves"
        );
        // A cost type of the user's has no greatest value, but any will do where there is no path.
        let farthest = table.layers().last().map_or_else(Zero::zero, |layer| layer.0);
        let missing = table.beyond().map(hopeful).or_else(greatest).unwrap_or(farthest);
        Self { table, abstraction, missing }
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
        self.table.distance(&(self.abstraction)(state)).map_or(self.missing, hopeful)
    }
}

impl<State, A, F, K> Heuristic<State> for &PatternDatabase<'_, A, F, K>
where
    A: Reversible,
    F: Fn(&State) -> A::State,
    K: Store<A>,
{
    type Cost = A::Cost;

    #[inline]
    fn estimate(&self, state: &State) -> A::Cost {
        PatternDatabase::estimate(*self, state)
    }
}

impl<A: Reversible, F, K: Store<A>> fmt::Debug for PatternDatabase<'_, A, F, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PatternDatabase").field("table", &self.table).finish_non_exhaustive()
    }
}
