//! Breadth-first search, one layer at a time. Every use of threads in a search for the fewest moves
//! is here.
//!
//! A [`QueueFlood`](queue::QueueFlood) hashes its states. A [`RankFlood`](ranks::RankFlood) keeps a
//! few bits for each rank.

pub(crate) mod bitmap;
pub(crate) mod counting;
mod history;
mod labels;
pub(crate) mod queue;
pub(crate) mod ranks;
pub(crate) mod shard;
pub(crate) mod slab;
pub(crate) mod team;
mod wide;

use self::team::Team;
use crate::answer::path::Path;
use crate::answer::replay;
use crate::answer::run::Run;
use crate::budget::reason::{Promise, Reason};
use crate::space::StateSpace;
use crate::space::direction::{Direction, Forward};

/// What a flood may assume about the space, and who helps it.
pub struct Terms<S: StateSpace> {
    /// Every move can be undone.
    pub is_symmetric: bool,
    /// No state lies at two depths.
    pub is_graded: bool,
    pub team: Option<Team<S>>,
}

/// What must be possible once a flood has passed.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Keep {
    /// To find the way from any state in the newest layer back to a root.
    #[default]
    Paths,
    /// To read the newest layer. Older ones may be forgotten.
    Layer,
}

/// What a flood is looking for. The cases are spelt out so that a bitset can test whole words.
pub enum Goal<'a, State, F, Other> {
    Nothing,
    Matches(F),
    Is(&'a State),
    Meets(&'a Other),
}

/// A [`Goal`] that is not a predicate.
pub type FixedGoal<'a, State, Other> = Goal<'a, State, fn(&State) -> bool, Other>;

pub enum Advance<State> {
    /// There is a new layer, and the goal is not in it.
    Deeper,
    /// This state of the next layer is a goal.
    Hit(State),
    /// There is nothing left to reach.
    Exhausted,
}

/// Sees every step that a flood takes, and may forbid it.
pub trait Filter<S: StateSpace>: Sync {
    /// Whether a flood over ranks is to tell it where each forbidden step leads.
    const DEFERS: bool = false;

    fn admits(&self, next: &S::State, cost: S::Cost) -> bool;

    fn defer(&self, _rank: u64) {}
}

pub struct AdmitAll;

impl<S: StateSpace> Filter<S> for AdmitAll {
    #[inline(always)]
    fn admits(&self, _: &S::State, _: S::Cost) -> bool {
        true
    }
}

pub trait Flood<S: StateSpace>: Default {
    /// Starts afresh with `ends` as layer 0.
    fn reset(
        &mut self,
        ends: &[S::State],
        keep: Keep,
        terms: &Terms<S>,
        run: &mut Run<'_, S>,
    ) -> Result<(), Reason>;

    /// Expands the newest layer. If a limit stops that, the next call goes on with it.
    fn advance<D: Direction<S>>(
        &mut self,
        goal: &mut Goal<'_, S::State, impl FnMut(&S::State) -> bool, Self>,
        filter: &impl Filter<S>,
        terms: &Terms<S>,
        run: &mut Run<'_, S>,
    ) -> Result<Advance<S::State>, Reason>;

    /// Between two layers, drops those that no step can lead back to, if that saves anything.
    fn forget<D: Direction<S>>(&mut self, _: &Terms<S>, _: &mut Run<'_, S>) -> Result<(), Reason> {
        Ok(())
    }

    /// The depth of the newest whole layer.
    fn depth(&self) -> u64;

    /// The size of that layer.
    fn layer_len(&self) -> u64;

    /// Calls `visit` with each state of that layer.
    fn for_layer(
        &self,
        space: &S,
        visit: impl FnMut(S::State) -> Result<(), Reason>,
    ) -> Result<(), Reason>;

    fn contains(&self, space: &S, state: &S::State) -> bool;

    /// The states from `state`, which was hit or is in the newest layer, back to a root.
    fn trail<D: Direction<S>>(
        &self,
        state: S::State,
        run: &mut Run<'_, S>,
    ) -> Result<Vec<S::State>, Reason>;

    /// The path from a start to such a state, in a flood that grew forward.
    fn path_to(&self, state: S::State, run: &mut Run<'_, S>) -> Result<Path<S>, Reason> {
        replayed_path(self, state, run)
    }

    /// Up to `count` of the states that have been reached.
    fn sample(&self, space: &S, count: usize) -> Vec<S::State>;

    /// How many calls of `successors` would take about as long as `expanded` expansions have.
    fn effort(expanded: u64) -> u64 {
        expanded
    }

    /// Tests some of the promises that the flood has relied on.
    fn spot_check<D: Direction<S>>(
        &self,
        has_path: bool,
        run: &mut Run<'_, S>,
    ) -> Result<(), Reason>;
}

fn replayed_path<S: StateSpace>(
    flood: &impl Flood<S>,
    state: S::State,
    run: &mut Run<'_, S>,
) -> Result<Path<S>, Reason> {
    let mut states = flood.trail::<Forward>(state, run)?;
    states.reverse();
    replay::from_start(states, Promise::Steady, run)
}
