//! Tests a space against the contracts that the algorithms rely on.

mod estimates;
mod promises;
mod sample;
mod violation;

use std::fmt::{self, Debug};

pub use violation::Violation;

use self::estimates::{admissible, consistent, guide, guided};
use self::promises::{canonical, graded, kernel, mirrors, ranks, steady};
use self::sample::{Verdict, sample};
use crate::search::Search;
use crate::space::adapter::Held;
use crate::space::guide::Guide;
use crate::space::{Guided, Layered, Ranked, Reversible, StateSpace};
use crate::store::Store;

type Rule<'a, S> = Box<dyn FnOnce(&S, &[<S as StateSpace>::State]) -> Verdict<S> + 'a>;

/// Looks for a counterexample to a space's contracts. Put one in your puzzle's tests.
///
/// It walks the whole space if that is small. Otherwise it samples the states nearest the start,
/// and seeded random walks beyond them. Steady successors and valid costs are always checked;
/// name the other contracts that apply.
///
/// ```
/// use search_core::{Check, StateSpace, Symmetric, Violation};
///
/// struct Ratchet;
/// impl StateSpace for Ratchet {
///     type State = u8;
///     type Move = ();
///     type Cost = u32;
///     fn successors(&self, &tooth: &u8, mut emit: impl FnMut((), u8, u32)) {
///         emit((), (tooth + 1) % 12, 1);
///     }
/// }
/// impl Symmetric for Ratchet {} // Wrong: it turns one way.
///
/// let violation = Check::new(&Ratchet, 0).reversible().run().unwrap_err();
/// assert_eq!(violation, Violation::MissingPredecessor { from: 0, to: 1, cost: 1 });
/// ```
#[must_use]
pub struct Check<'a, S: StateSpace<State: Debug, Cost: Debug>> {
    space: Held<'a, S>,
    starts: Vec<S::State>,
    max_states: usize,
    rules: Vec<Rule<'a, S>>,
}

impl<'a, S: StateSpace<State: Debug, Cost: Debug> + 'a> Check<'a, S> {
    /// A check of up to 10,000 states that can be reached from `start`.
    pub fn new(space: &'a S, start: S::State) -> Self {
        Search::new(space, start).check()
    }

    /// Sets the size of the sample.
    pub fn max_states(mut self, states: usize) -> Self {
        self.max_states = states;
        self
    }

    fn rule(mut self, rule: impl FnOnce(&S, &[S::State]) -> Verdict<S> + 'a) -> Self {
        self.rules.push(Box::new(rule));
        self
    }

    /// Checks that `predecessors` mirrors `successors`, and so any promise of symmetry.
    pub fn reversible(self) -> Self
    where
        S: Reversible,
    {
        self.rule(mirrors)
    }

    /// Checks that ranks are in range and distinct, and that `unrank` undoes them.
    pub fn ranked(self) -> Self
    where
        S: Ranked,
    {
        self.rule(ranks)
    }

    /// Checks symmetry, ranks, and that the sweep kernel agrees with `successors`.
    pub fn layered(self) -> Self
    where
        S: Layered,
    {
        self.reversible().ranked().rule(kernel)
    }

    /// Checks, toward a few states of the sample, that [`Guided::estimate`] is admissible and that
    /// the trait's other methods agree with it.
    pub fn guided(self) -> Self
    where
        S: Guided,
    {
        self.reversible().rule(guided)
    }

    /// Checks that `estimate` never overestimates a path that stays within the sample. In a
    /// large space, start at or near a goal: with none in the sample, the check is
    /// [inconclusive](Violation::Inconclusive).
    pub fn admissible(
        self,
        is_goal: impl FnMut(&S::State) -> bool + 'a,
        estimate: impl FnMut(&S::State) -> S::Cost + 'a,
    ) -> Self {
        self.rule(|space, sample| admissible(space, sample, is_goal, estimate))
    }

    /// Checks that no move lowers `estimate` by more than its cost.
    pub fn consistent(self, estimate: impl FnMut(&S::State) -> S::Cost + 'a) -> Self {
        self.rule(|space, sample| consistent(space, sample, estimate))
    }

    /// Checks the promise of [`Search::graded`]: that no state lies at two depths.
    pub fn graded(self) -> Self {
        let starts = self.starts.clone();
        self.rule(move |space, sample| graded(space, &starts, sample))
    }

    /// Checks that `form` suits [`Search::up_to_symmetry`]: that each state and its canonical form
    /// have the same moves up to symmetry, and are both goals or neither.
    pub fn canonical(
        self,
        form: impl Fn(&S::State) -> S::State + 'a,
        is_goal: impl FnMut(&S::State) -> bool + 'a,
    ) -> Self {
        self.rule(|space, sample| canonical(space, sample, form, is_goal))
    }

    /// Checks that a [`Guide`] leaves a cheapest path from each state of the sample: that its pruning
    /// allows one, on which its estimates do not overestimate. As for
    /// [`admissible`](Self::admissible), start at or near a goal.
    pub fn guide(self, to_check: &'a impl Guide<S>) -> Self {
        self.rule(move |space, sample| guide(space, sample, to_check))
    }

    /// Returns the first violation, or else the number of states that were checked.
    pub fn run(self) -> Result<usize, Violation<S::State, S::Cost>> {
        let sample = sample(&*self.space, self.starts, self.max_states);
        if sample.is_empty() {
            return Err(Violation::Inconclusive { reason: "there is no start" });
        }
        steady(&*self.space, &sample)?;
        self.rules.into_iter().try_for_each(|rule| rule(&self.space, &sample))?;
        Ok(sample.len())
    }
}

impl<'a, S: StateSpace<State: Debug, Cost: Debug>, K: Store<S>, W> Search<'a, S, K, W> {
    /// A [`Check`] of this search's space from its starts, which is how to check a closure.
    ///
    /// ```
    /// let ratchet = search_core::from_fn(0u8, |&tooth| [(tooth + 1) % 12]);
    /// assert!(ratchet.symmetric().check().reversible().run().is_err());
    /// ```
    pub fn check(self) -> Check<'a, S> {
        let setting = self.into_setting();
        Check {
            starts: setting.starts.to_vec(),
            space: setting.space,
            max_states: 10_000,
            rules: Vec::new(),
        }
    }
}

impl<S: StateSpace<State: Debug, Cost: Debug>> Debug for Check<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Check").field("starts", &self.starts).finish_non_exhaustive()
    }
}
