//! The graph of all cheapest paths.

use std::fmt;

use num_traits::{CheckedAdd, One, Zero};

use super::path::Path;
use crate::space::StateSpace;
use crate::space::cost::Shown;

/// A position in the list of nodes.
type Id = u32;
/// A move, where it leads, and its cost.
pub type Edge<S> = (<S as StateSpace>::Move, Id, <S as StateSpace>::Cost);

/// The acyclic graph of all cheapest paths. See [`Search::all_shortest`](crate::Search::all_shortest).
pub struct ShortestPaths<S: StateSpace> {
    /// Each state, after all that it leads to, and where its run of `edges` ends.
    pub(crate) nodes: Vec<(S::State, usize)>,
    pub(crate) edges: Vec<Edge<S>>,
    pub(crate) starts: Vec<Id>,
    pub(crate) cost: S::Cost,
}

/// The number of paths does not fit the type that was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the number of paths overflows its type")]
pub struct CountOverflow;

impl<S: StateSpace> ShortestPaths<S> {
    /// What each of the paths costs.
    pub fn cost(&self) -> S::Cost {
        self.cost
    }

    /// The states on any of the paths, each before all that it leads to.
    pub fn states(&self) -> impl ExactSizeIterator<Item = &S::State> {
        self.nodes.iter().rev().map(|(state, _)| state)
    }

    /// The starts at which a path begins.
    pub fn starts(&self) -> impl Iterator<Item = &S::State> {
        self.starts.iter().map(|&node| self.state(node))
    }

    /// The moves on any of the paths, as `(from, move, to, cost)`.
    pub fn moves(&self) -> impl Iterator<Item = (&S::State, &S::Move, &S::State, S::Cost)> {
        (0..self.nodes.len() as Id).rev().flat_map(move |from| {
            let edges = self.edges_of(from).iter();
            edges.map(move |(action, to, cost)| (self.state(from), action, self.state(*to), *cost))
        })
    }

    /// The exact number of paths, in any integer type, big integers included.
    pub fn count<N: Zero + One + CheckedAdd>(&self) -> Result<N, CountOverflow> {
        let sum = |counts: &[N], nodes: &mut dyn Iterator<Item = Id>| {
            let mut terms = nodes.map(|node| &counts[node as usize]);
            terms.try_fold(N::zero(), |total, term| total.checked_add(term)).ok_or(CountOverflow)
        };
        let mut counts = Vec::with_capacity(self.nodes.len());
        for node in 0..self.nodes.len() as Id {
            counts.push(match self.edges_of(node) {
                [] => N::one(),
                edges => sum(&counts, &mut edges.iter().map(|edge| edge.1))?,
            });
        }
        sum(&counts, &mut self.starts.iter().copied())
    }

    /// The paths, each built only when it is asked for.
    pub fn iter(&self) -> impl Iterator<Item = Path<S>>
    where
        S::Move: Clone,
    {
        self.starts.iter().flat_map(move |&start| {
            // For each step, the move taken and those still to try.
            let mut choices: Vec<&[Edge<S>]> = Vec::new();
            let mut is_done = false;
            std::iter::from_fn(move || {
                if is_done {
                    return None;
                }
                let mut node = choices.last().map_or(start, |edges| edges[0].1);
                while let edges @ [first, ..] = self.edges_of(node) {
                    choices.push(edges);
                    node = first.1;
                }
                let nodes = std::iter::once(start).chain(choices.iter().map(|edges| edges[0].1));
                let states = nodes.map(|node| self.state(node).clone()).collect();
                let moves = choices.iter().map(|edges| edges[0].0.clone()).collect();
                while choices.pop_if(|edges| edges.len() == 1).is_some() {}
                match choices.last_mut() {
                    Some(edges) => *edges = &edges[1..],
                    None => is_done = true,
                }
                Some(Path::<S> { states, moves, cost: self.cost })
            })
        })
    }

    fn state(&self, node: Id) -> &S::State {
        &self.nodes[node as usize].0
    }

    fn edges_of(&self, node: Id) -> &[Edge<S>] {
        let first = node.checked_sub(1).map_or(0, |before| self.nodes[before as usize].1);
        &self.edges[first..self.nodes[node as usize].1]
    }
}

impl<S: StateSpace> fmt::Debug for ShortestPaths<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("ShortestPaths");
        fields
            .field("cost", &Shown(self.cost))
            .field("states", &self.nodes.len())
            .finish_non_exhaustive()
    }
}
