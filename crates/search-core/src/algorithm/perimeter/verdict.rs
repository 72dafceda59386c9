//! How a step of perimeter search ends, and the paths that it finds.

use crate::answer::path::Path;
use crate::answer::run::Run;
use crate::answer::{replay, spot_check};
use crate::budget::reason::{Promise, Reason};
use crate::registry::hashed::HashRegistry;
use crate::space::direction::{Backward, Direction, Forward};
use crate::space::{Guided, Side, StateSpace};
use crate::tree::best_first::BestFirst;
use crate::tree::parents::Parents;

pub type HashedSearch<S> = BestFirst<S, Parents<S, HashRegistry<<S as StateSpace>::State>>>;

pub enum Verdict<S: Guided> {
    Decided(Option<Path<S>>),
    Undecided,
}

/// The path between `id` and the root of a search that grew on `side`, in the order of play.
pub fn branch<S: Guided>(
    search: &HashedSearch<S>,
    id: usize,
    side: Side,
    run: &mut Run<'_, S>,
) -> Result<Path<S>, Reason> {
    match side {
        Side::Forward => search.tree.path_from_root(id, run),
        Side::Backward => {
            replay::through(search.tree.states_to_root(id, run)?, Promise::Reversible, run)
        }
    }
}

/// The verdict of a search that has nothing left to expand. If it grew backward, that rests on
/// `predecessors`.
pub fn exhausted<S: Guided, D: Direction<S>>(
    search: &HashedSearch<S>,
    run: &mut Run<'_, S>,
) -> Result<Verdict<S>, Reason> {
    search.tree.confirm_complete::<D>(run)?;
    if D::SIDE == Side::Backward {
        let count =
            spot_check::reversible_states(spot_check::allowance(run.ticker.counts.expanded, false));
        let mut sample = search.tree.sample(run.space, count);
        spot_check::reversible::<S, Backward, Forward>(&sample, run)?;
        sample.extend(run.starts.iter().take(count).cloned());
        spot_check::reversible::<S, Forward, Backward>(&sample, run)?;
    }
    Ok(Verdict::Decided(None))
}
