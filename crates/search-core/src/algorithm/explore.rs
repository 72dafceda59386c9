//! Counting everything that can be reached.

use crate::answer::outcome::Outcome;
use crate::answer::run::Run;
use crate::budget::reason::Reason;
use crate::budget::stats::Stats;
use crate::flood::{AdmitAll, Advance, FixedGoal, Flood, Keep};
use crate::search::Search;
use crate::search::watch::Watch;
use crate::space::StateSpace;
use crate::space::direction::Forward;
use crate::store::Store;

/// How the reachable states lie around the starts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exploration<State> {
    /// `layers[d]` states are exactly `d` moves away.
    pub layers: Vec<u64>,
    /// The states of the last layer, in no particular order.
    pub farthest: Vec<State>,
    /// The work done.
    pub stats: Stats,
}

impl<State> Exploration<State> {
    /// The number of reachable states, the starts included.
    pub fn reachable(&self) -> u64 {
        self.layers.iter().sum()
    }

    /// The same exploration, with each of the farthest states converted.
    pub fn map_states<T>(self, convert: impl FnMut(State) -> T) -> Exploration<T> {
        let Self { layers, farthest, stats } = self;
        Exploration { layers, farthest: farthest.into_iter().map(convert).collect(), stats }
    }
}

/// An exploration that was stopped.
#[derive(Clone, Debug, thiserror::Error)]
#[error("stopped after {} layers: {reason}", layers.len())]
#[non_exhaustive]
pub struct Unfinished {
    /// Why it stopped.
    pub reason: Reason,
    /// The sizes of the layers that were complete by then. There are none after a broken promise.
    pub layers: Vec<u64>,
    /// The work done.
    pub stats: Stats,
}

impl<S: StateSpace, K: Store<S>, W: Watch<S::State>> Search<'_, S, K, W> {
    /// Counts the states at each number of moves from the starts. To look up single states
    /// afterwards, use [`distances`](Self::distances).
    ///
    /// ```
    /// let ring = search_core::from_fn(0, |&n| [(n + 1) % 6, (n + 5) % 6]).explore().unwrap();
    /// assert_eq!((ring.layers, ring.farthest), (vec![1, 2, 2, 1], vec![3]));
    /// ```
    ///
    /// # Complexity
    /// Time is linear in the reachable states. The dense and swept stores need three bits a rank.
    /// The hashed store keeps every state, unless [`symmetric`](Self::symmetric) lets it keep three
    /// layers or [`graded`](Self::graded) two.
    pub fn explore(&mut self) -> Result<Exploration<S::State>, Unfinished> {
        self.explore_and(|_, _| Ok(()))
    }

    /// [`explore`](Self::explore) after [`up_to_symmetry`](Self::up_to_symmetry), whose layers count
    /// classes. It also returns the number of states in each layer, given the size of each class.
    /// Those are the layers around the whole classes of the starts.
    pub fn explore_classes(
        &mut self,
        mut class_size: impl FnMut(&S::State) -> u64,
    ) -> Result<(Exploration<S::State>, Vec<u64>), Unfinished> {
        let mut states = Vec::new();
        let classes = self.explore_and(|flood, run| {
            let mut count = 0;
            flood.for_layer(run.space, |state| {
                run.ticker.tick().map(|()| count += class_size(&state))
            })?;
            states.push(count);
            Ok(())
        })?;
        Ok((classes, states))
    }

    fn explore_and(
        &mut self,
        mut on_layer: impl FnMut(&K::Flood, &mut Run<'_, S>) -> Result<(), Reason>,
    ) -> Result<Exploration<S::State>, Unfinished> {
        let (mut layers, mut farthest) = (Vec::new(), Vec::new());
        let outcome = self.run_reusing(
            |scratch| &mut scratch.flood,
            |flood, terms, run| {
                flood.reset(run.starts, Keep::Layer, terms, run)?;
                while flood.layer_len() > 0 {
                    run.reserve_answer(&mut layers, 1)?;
                    layers.push(flood.layer_len());
                    on_layer(flood, run)?;
                    run.deepen(flood.depth() + 1, flood.layer_len())?;
                    flood.forget::<Forward>(terms, run)?;
                    if let Advance::Exhausted =
                        flood.advance::<Forward>(&mut FixedGoal::Nothing, &AdmitAll, terms, run)?
                    {
                        break;
                    }
                }
                flood.spot_check::<Forward>(false, run)?;
                flood.for_layer(run.space, |state| {
                    run.ticker.tick()?;
                    run.push_answer(&mut farthest, state)
                })?;
                Ok(Some(()))
            },
        );
        match outcome {
            Outcome::Stopped(stop) => {
                layers.retain(|_| !matches!(stop.reason, Reason::BrokenPromise(_)));
                Err(Unfinished { reason: stop.reason, layers, stats: stop.stats })
            }
            outcome => Ok(Exploration { layers, farthest, stats: *outcome.stats() }),
        }
    }
}
