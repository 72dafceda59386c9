//! Breadth-first search.

use crate::direction::Forward;
use crate::store::{Advance, Flood, Plain, Until};
use crate::{Outcome, Path, Search, StateSpace, Store};

impl<S: StateSpace, K: Store<S>> Search<'_, S, K> {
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
    pub fn bfs(&mut self, is_goal: impl FnMut(&S::State) -> bool) -> Outcome<S> {
        self.breadth_first(Until::Matches(is_goal))
    }

    /// [`bfs`](Self::bfs) to one state. A sweep tests for it once a layer, where a predicate
    /// must see every state.
    pub fn bfs_to(&mut self, target: S::State) -> Outcome<S> {
        self.breadth_first(Plain::Is(&target))
    }

    fn breadth_first(
        &mut self,
        mut goal: Until<'_, S::State, impl FnMut(&S::State) -> bool, K::Flood>,
    ) -> Outcome<S> {
        self.run(|space, starts, scratch, meter| {
            if let Some(start) = starts.iter().find(|start| goal.holds(space, start)) {
                return Ok(Some(Path::at(start.clone())));
            }
            let flood = &mut scratch.forward;
            flood.reset(space, starts, true, meter)?;
            let mut depth = 0;
            let found = loop {
                depth += 1;
                meter.deepen(depth, flood.layer_len())?;
                match flood.advance::<Forward>(space, &mut goal, meter)? {
                    Advance::Deeper => {}
                    Advance::Hit(state) => break state,
                    Advance::Dry => return Ok(None),
                }
            };
            let mut states = flood.trail(space, found, meter)?;
            states.reverse();
            Path::replay(space, states, meter).map(Some)
        })
    }
}
