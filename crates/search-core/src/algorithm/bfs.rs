//! Breadth-first search.

use crate::answer::outcome::Outcome;
use crate::answer::path::Path;
use crate::answer::run::{Answer, Run};
use crate::budget::reason::Promise;
use crate::flood::{AdmitAll, Advance, FixedGoal, Flood, Goal, Keep, Terms};
use crate::search::Search;
use crate::search::watch::Watch;
use crate::space::StateSpace;
use crate::space::direction::Forward;
use crate::store::Store;

impl<S: StateSpace, K: Store<S>, W: Watch<S::State>> Search<'_, S, K, W> {
    /// Finds a path of the fewest moves to a goal. Costs do not steer it.
    ///
    /// ```
    /// // A knight needs six moves to cross a chessboard.
    /// let leaps = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];
    /// let mut knight = search_core::from_fn((0, 0), |&(x, y)| leaps.map(|(a, b)| (x + a, y + b)));
    /// assert_eq!(knight.bfs(|&square| square == (7, 7)).unwrap().moves.len(), 6);
    /// ```
    ///
    /// # Complexity
    /// Time and memory are linear in the states no farther than the goal.
    pub fn bfs(&mut self, mut is_goal: impl FnMut(&S::State) -> bool) -> Outcome<S> {
        self.run_reusing(
            |scratch| &mut scratch.flood,
            |flood, terms, run| match run.starts.iter().find(|start| is_goal(start)) {
                Some(start) => Ok(Some(Path::<S>::at(start.clone()))),
                None => bfs(flood, &mut Goal::Matches(is_goal), terms, run),
            },
        )
    }

    /// [`bfs`](Self::bfs) to one state. A bitset tests for it once a layer, where a predicate must
    /// see every state.
    pub fn bfs_to(&mut self, target: S::State) -> Outcome<S> {
        self.run_reusing(
            |scratch| &mut scratch.flood,
            |flood, terms, run| {
                let stored = run.space.representative(target.clone());
                let is_target =
                    |start: &&S::State| run.space.representative((*start).clone()) == stored;
                let path = match run.starts.iter().find(is_target) {
                    Some(start) => Some(Path::<S>::at(start.clone())),
                    None => bfs(flood, &mut FixedGoal::Is(&stored), terms, run)?,
                };
                ending_at(path, std::slice::from_ref(&target), run)
            },
        )
    }
}

fn bfs<S: StateSpace, F: Flood<S>>(
    flood: &mut F,
    goal: &mut Goal<'_, S::State, impl FnMut(&S::State) -> bool, F>,
    terms: &Terms<S>,
    run: &mut Run<'_, S>,
) -> Answer<Path<S>> {
    flood.reset(run.starts, Keep::Paths, terms, run)?;
    let found = loop {
        run.deepen(flood.depth() + 1, flood.layer_len())?;
        match flood.advance::<Forward>(goal, &AdmitAll, terms, run)? {
            Advance::Deeper => {}
            Advance::Hit(state) => break Some(state),
            Advance::Exhausted => break None,
        }
    };
    flood.spot_check::<Forward>(found.is_some(), run)?;
    found.map(|state| flood.path_to(state, run)).transpose()
}

/// Passes `path` on if it ends at one of `targets`. It may end at a mere mirror image of one if the
/// targets are not as symmetric as the space.
pub fn ending_at<S: StateSpace>(
    path: Option<Path<S>>,
    targets: &[S::State],
    run: &mut Run<'_, S>,
) -> Answer<Path<S>> {
    match path {
        Some(path) if !targets.contains(path.end()) => Err(run
            .broken(path.end(), if S::HAS_CLASSES { Promise::Canonical } else { Promise::Ranked })),
        path => Ok(path),
    }
}
