//! Heuristics as values that can be combined.

use crate::space::cost::{self, Cost, hopeful, is_hopeless, saturating_sum};

/// A lower bound on the cost from a `State` to a goal. Closures are heuristics too, and so is a
/// reference to a [`PatternDatabase`](crate::PatternDatabase).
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
        move |state: &State| cost::max(self.estimate(state), other.estimate(state))
    }

    /// The sum of two bounds. It is a bound only if no move's cost is counted by both.
    fn plus(
        self,
        other: impl Heuristic<State, Cost = Self::Cost>,
    ) -> impl Heuristic<State, Cost = Self::Cost>
    where
        Self: Sized,
    {
        move |state: &State| {
            let (a, b) = (self.estimate(state), other.estimate(state));
            // The greatest cost says that no goal lies ahead, which a large sum must not come to say.
            match a.checked_sum(b) {
                Some(sum) if !is_hopeless(sum) => sum,
                _ if is_hopeless(a) || is_hopeless(b) => cost::max(a, b),
                _ => hopeful(saturating_sum(a, b)),
            }
        }
    }
}

impl<State, C: Cost, F: Fn(&State) -> C> Heuristic<State> for F {
    type Cost = C;

    #[inline]
    fn estimate(&self, state: &State) -> C {
        self(state)
    }
}
