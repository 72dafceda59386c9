//! A table of hashed states, which is the finished search itself.

use super::{Summary, Table, fill_by_cost, fill_by_depth, tentatively};
use crate::answer::path::Path;
use crate::answer::replay;
use crate::answer::run::Run;
use crate::budget::reason::{Promise, Reason};
use crate::flood::queue::QueueFlood;
use crate::flood::{Flood, Keep, Terms};
use crate::registry::hashed::HashRegistry;
use crate::space::cost::from_key;
use crate::space::direction::{Direction, Forward};
use crate::space::{ClosureMoves, Side, StateSpace};
use crate::tree::parents::Parents;
use crate::tree::{Labels, Tree};

type HashedParents<S> = Parents<S, HashRegistry<<S as StateSpace>::State>>;

#[expect(clippy::large_enum_variant, reason = "a search makes one, so boxing would save nothing")]
pub enum HashedTable<S: StateSpace> {
    /// A flood, and for each of its shards the id at which each layer ends.
    ByDepth(QueueFlood<S::State, S::Cost>, Vec<Vec<usize>>),
    ByCost(Tree<S, HashedParents<S>>),
}

fn depth_of<S: StateSpace>(ends: &[usize], id: usize) -> S::Cost {
    from_key(ends.partition_point(|&end| end <= id) as u128)
}

impl<S: StateSpace> Table<S> for HashedTable<S> {
    fn fill<D: Direction<S>>(
        within: Option<S::Cost>,
        terms: &Terms<S>,
        run: &mut Run<'_, S>,
    ) -> Result<(Self, Summary<S::Cost>), Reason> {
        // A closure's costs are known from its type, so only one of the two ways is compiled for it.
        if const { !matches!(S::CLOSURE, Some(ClosureMoves { is_unit: false, .. })) } {
            let by_depth = |run: &mut Run<'_, S>| {
                let (mut flood, mut ends) = (QueueFlood::default(), Vec::new());
                let record = |flood: &QueueFlood<S::State, S::Cost>, run: &mut Run<'_, S>| {
                    ends.resize_with(flood.shards.len(), Vec::new);
                    ends.iter_mut()
                        .zip(&flood.shards)
                        .try_for_each(|(ends, shard)| run.budget().push(ends, shard.layer.end))
                };
                let summary = fill_by_depth::<S, _, D>(
                    &mut flood,
                    (within, Keep::Paths),
                    record,
                    terms,
                    run,
                )?;
                Ok(summary.map(|summary| (Self::ByDepth(flood, ends), summary)))
            };
            if let Some(filled) = tentatively(run, by_depth)? {
                return Ok(filled);
            }
        }
        if const { matches!(S::CLOSURE, Some(ClosureMoves { is_unit: true, .. })) } {
            unreachable!("every move of `from_fn` costs 1");
        } else {
            fill_by_cost::<S, _, D>(within, run)
                .map(|(search, summary)| (Self::ByCost(search.tree), summary))
        }
    }

    #[inline]
    fn cost(&self, space: &S, state: &S::State) -> Option<S::Cost> {
        match self {
            Self::ByDepth(flood, ends) => {
                flood.find::<S>(state).map(|(shard, id)| depth_of::<S>(&ends[shard], id))
            }
            Self::ByCost(tree) => tree.find(space, state).map(|id| tree.labels.cost(id)),
        }
    }

    fn entries<'a>(
        &'a self,
        _: &'a S,
        is_wanted: impl Fn(S::Cost) -> bool + Copy + 'a,
    ) -> impl Iterator<Item = (S::State, S::Cost)> + 'a {
        let shards = match self {
            Self::ByDepth(flood, _) => flood.shards.len(),
            Self::ByCost(_) => 1,
        };
        (0..shards).flat_map(move |shard| {
            let states = match self {
                Self::ByDepth(flood, _) => flood.shards[shard].states(),
                Self::ByCost(tree) => tree.registry.states(),
            };
            states.iter().enumerate().filter_map(move |(id, state)| {
                let cost = match self {
                    Self::ByDepth(_, ends) => depth_of::<S>(&ends[shard], id),
                    Self::ByCost(tree) => tree.labels.cost(id),
                };
                is_wanted(cost).then(|| (state.clone(), cost))
            })
        })
    }
}

impl<S: StateSpace> HashedTable<S> {
    /// The path between a start and `state`, which the table holds, in the order of play.
    pub fn path(
        &self,
        state: &S::State,
        side: Side,
        run: &mut Run<'_, S>,
    ) -> Result<Path<S>, Reason> {
        let stored = run.space.representative(state.clone());
        let id = |tree: &Tree<S, _>, run: &Run<'_, S>| {
            tree.find(run.space, &stored).expect("the table holds the state")
        };
        let mut states = match (self, side) {
            (Self::ByDepth(flood, _), Side::Forward) => return flood.path_to(stored, run),
            (Self::ByCost(tree), Side::Forward) => return tree.path_from_root(id(tree, run), run),
            // A hashed flood follows its parents, whichever way it grew.
            (Self::ByDepth(flood, _), Side::Backward) => flood.trail::<Forward>(stored, run)?,
            (Self::ByCost(tree), Side::Backward) => tree.states_to_root(id(tree, run), run)?,
        };
        states[0] = state.clone();
        replay::through(states, Promise::Reversible, run)
    }
}
