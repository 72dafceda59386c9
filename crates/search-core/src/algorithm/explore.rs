//! Counting everything that can be reached.

use crate::direction::Forward;
use crate::store::{Advance, Flood, Plain};
use crate::{Outcome, Reason, Search, StateSpace, Stats, Store};

/// How the reachable states lie around the starts.
#[derive(Clone, Debug)]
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
}

/// An exploration that was stopped.
#[derive(Clone, Debug, thiserror::Error)]
#[error("stopped after {} layers: {reason}", layers.len())]
pub struct Unfinished {
    /// Why it stopped.
    pub reason: Reason,
    /// The sizes of the layers that were complete by then.
    pub layers: Vec<u64>,
    /// The work done.
    pub stats: Stats,
}

impl<S: StateSpace, K: Store<S>> Search<'_, S, K> {
    /// Counts the states at each number of moves from the starts. To look up single states
    /// afterwards, use [`distances`](Self::distances).
    ///
    /// ```
    /// let ring = search_core::from_fn(0, |&n| [(n + 1) % 6, (n + 5) % 6]).explore().unwrap();
    /// assert_eq!((ring.layers, ring.farthest), (vec![1, 2, 2, 1], vec![3]));
    /// ```
    ///
    /// # Complexity
    /// Time is linear in the reachable states. The dense and swept stores keep no paths here, so
    /// they need only their bitsets and two layers.
    pub fn explore(&mut self) -> Result<Exploration<S::State>, Unfinished> {
        let mut layers = Vec::new();
        let outcome = self.run(|space, starts, scratch, meter| {
            if starts.is_empty() {
                return Ok(None);
            }
            let flood = &mut scratch.forward;
            flood.reset(space, starts, false, meter)?;
            loop {
                meter.reserve_answer(&mut layers, 1)?;
                layers.push(flood.layer_len());
                meter.deepen(layers.len() as u64, flood.layer_len())?;
                if let Advance::Dry = flood.advance::<Forward>(space, &mut Plain::Dry, meter)? {
                    return flood.layer(space, meter).map(Some);
                }
            }
        });
        match outcome {
            Outcome::Found(farthest, stats) => Ok(Exploration { layers, farthest, stats }),
            Outcome::Unreachable(stats) => Ok(Exploration { layers, farthest: Vec::new(), stats }),
            Outcome::Stopped(stop) => {
                Err(Unfinished { reason: stop.reason, layers, stats: stop.stats })
            }
        }
    }
}
