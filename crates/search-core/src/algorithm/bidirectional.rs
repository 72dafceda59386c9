//! Breadth-first search from both ends.

use std::fmt;

use super::bfs::ending_at;
use super::query::{Query, Resumable};
use crate::answer::outcome::Outcome;
use crate::answer::path::Path;
use crate::answer::run::{Answer, Run};
use crate::answer::{replay, spot_check};
use crate::budget::reason::{Promise, Reason};
use crate::flood::{AdmitAll, Advance, FixedGoal, Flood, Keep, Terms};
use crate::search::Search;
use crate::search::watch::Watch;
use crate::space::direction::{Backward, Forward, roots};
use crate::space::{Reversible, StateSpace};
use crate::store::{Hashed, Store};

// The bound is on each method, since only there does a missing one get its helpful message.
impl<'a, S: StateSpace, K: Store<S>, W: Watch<S::State>> Search<'a, S, K, W> {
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
        self.run_reusing(
            |scratch| &mut scratch.floods,
            |floods, terms, run| {
                let meeting = match begin(floods, targets, terms, run)? {
                    Some(start) => Some(start),
                    None => meet(floods, terms, run)?,
                };
                conclude(floods, meeting, targets, run)
            },
        )
    }

    /// [`bidirectional_bfs`](Self::bidirectional_bfs) as a query that runs in slices. Once it has
    /// an answer, it gives that again.
    pub fn into_bidirectional_bfs(self, target: S::State) -> Query<'a, S, Bidirectional<S, K>, W>
    where
        S: Reversible,
    {
        Query::new(
            self.into_setting(),
            Bidirectional { floods: Default::default(), target, has_begun: false, meeting: None },
        )
    }
}

/// Starts both floods, and returns a state that is in both already.
fn begin<S: Reversible, F: Flood<S>>(
    (forward, backward): &mut (F, F),
    targets: &[S::State],
    terms: &Terms<S>,
    run: &mut Run<'_, S>,
) -> Answer<S::State> {
    forward.reset(run.starts, Keep::Paths, terms, run)?;
    backward.reset(targets, Keep::Paths, terms, run)?;
    Ok(roots(run.space, targets).find(|target| forward.contains(run.space, target)))
}

/// Advances the smaller frontier until the floods meet. While they are apart, every path is longer
/// than their depths together. So the first meeting, one layer later, is on a shortest path.
fn meet<S: Reversible, F: Flood<S>>(
    (forward, backward): &mut (F, F),
    terms: &Terms<S>,
    run: &mut Run<'_, S>,
) -> Answer<S::State> {
    loop {
        run.deepen(
            forward.depth() + backward.depth() + 1,
            forward.layer_len().min(backward.layer_len()),
        )?;
        let advance = if forward.layer_len() <= backward.layer_len() {
            forward.advance::<Forward>(&mut FixedGoal::Meets(backward), &AdmitAll, terms, run)?
        } else {
            backward.advance::<Backward>(&mut FixedGoal::Meets(forward), &AdmitAll, terms, run)?
        };
        match advance {
            Advance::Deeper => {}
            Advance::Hit(state) => return Ok(Some(state)),
            Advance::Exhausted => return Ok(None),
        }
    }
}

/// The path through the meeting, if there was one.
fn conclude<S: Reversible, F: Flood<S>>(
    floods: &(F, F),
    meeting: Option<S::State>,
    targets: &[S::State],
    run: &mut Run<'_, S>,
) -> Answer<Path<S>> {
    check_promises(floods, meeting.is_some(), run)?;
    let Some(meeting) = meeting else { return Ok(None) };
    let mut states = floods.0.trail::<Forward>(meeting.clone(), run)?;
    states.reverse();
    states.extend(floods.1.trail::<Backward>(meeting, run)?.into_iter().skip(1));
    let path = replay::from_start(states, Promise::Reversible, run)?;
    ending_at(Some(path), targets, run)
}

fn check_promises<S: Reversible, F: Flood<S>>(
    (forward, backward): &(F, F),
    has_path: bool,
    run: &mut Run<'_, S>,
) -> Result<(), Reason> {
    forward.spot_check::<Forward>(has_path, run)?;
    backward.spot_check::<Backward>(has_path, run)?;
    let count = spot_check::reversible_states(
        spot_check::allowance(F::effort(run.ticker.counts.expanded), has_path) / 2,
    );
    spot_check::reversible::<S, Forward, Backward>(&forward.sample(run.space, count), run)?;
    spot_check::reversible::<S, Backward, Forward>(&backward.sample(run.space, count), run)
}

/// The algorithm of the [`Query`] that [`Search::into_bidirectional_bfs`] makes.
pub struct Bidirectional<S: StateSpace, K: Store<S> = Hashed> {
    floods: (K::Flood, K::Flood),
    target: S::State,
    has_begun: bool,
    /// Once the floods have finished, where they met, if they did.
    meeting: Option<Option<S::State>>,
}

impl<S: Reversible, K: Store<S>> Resumable<S> for Bidirectional<S, K> {
    fn resume(&mut self, terms: &Terms<S>, run: &mut Run<'_, S>) -> Answer<Path<S>> {
        let targets = std::slice::from_ref(&self.target);
        if !self.has_begun {
            self.meeting = begin(&mut self.floods, targets, terms, run)?.map(Some);
            self.has_begun = true;
        }
        let meeting = match &self.meeting {
            Some(meeting) => meeting,
            None => self.meeting.insert(meet(&mut self.floods, terms, run)?),
        };
        run.budget().check_cancel()?;
        conclude(&self.floods, meeting.clone(), targets, run)
    }
}

impl<S: StateSpace, K: Store<S>> fmt::Debug for Bidirectional<S, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bidirectional").finish_non_exhaustive()
    }
}
