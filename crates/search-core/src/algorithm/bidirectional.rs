//! Breadth-first search from both ends.

use crate::direction::{Backward, Forward};
use crate::search::Scratch;
use crate::store::{Advance, Flood, Plain};
use crate::{Outcome, Path, Reversible, Search, StateSpace, Store};

// The bound is on each method, since only there does a missing one get its helpful message.
impl<S: StateSpace, K: Store<S>> Search<'_, S, K> {
    /// Finds a path of the fewest moves to `target`, by searching from both ends. Costs do not
    /// steer it. A walled-in end is proved unreachable at once, even in an endless space.
    ///
    /// # Complexity
    /// Time and memory are linear in the states within about half the path of either end.
    pub fn bidirectional_bfs(&mut self, target: S::State) -> Outcome<S>
    where
        S: Reversible,
    {
        self.bidirectional_bfs_to_any(&[target])
    }

    /// [`bidirectional_bfs`](Self::bidirectional_bfs) to the nearest of `targets`.
    pub fn bidirectional_bfs_to_any(&mut self, targets: &[S::State]) -> Outcome<S>
    where
        S: Reversible,
    {
        self.run(|space, starts, Scratch { forward, backward, .. }, meter| {
            forward.reset(space, starts, true, meter)?;
            if let Some(target) = targets.iter().find(|target| forward.contains(space, target)) {
                return Ok(Some(Path::at(target.clone())));
            }
            backward.reset(space, targets, true, meter)?;

            // While the floods are apart, every path is longer than their depths together. So
            // the first meeting, one layer later, is on a shortest path.
            let mut depth = 0;
            let meeting = loop {
                depth += 1;
                meter.deepen(depth, forward.layer_len().min(backward.layer_len()))?;
                let advance = if forward.layer_len() <= backward.layer_len() {
                    forward.advance::<Forward>(space, &mut Plain::Meets(backward), meter)?
                } else {
                    backward.advance::<Backward>(space, &mut Plain::Meets(forward), meter)?
                };
                match advance {
                    Advance::Deeper => {}
                    Advance::Hit(state) => break state,
                    Advance::Dry => return Ok(None),
                }
            };

            let mut states = forward.trail(space, meeting.clone(), meter)?;
            states.reverse();
            states.extend(backward.trail(space, meeting, meter)?.into_iter().skip(1));
            Path::replay(space, states, meter).map(Some)
        })
    }
}
