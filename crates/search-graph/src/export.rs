//! Choosing the part of a space that becomes a graph.

use std::marker::PhantomData;
use std::sync::OnceLock;

use foldhash::HashMap;
use petgraph::graph::NodeIndex;
use petgraph::{Directed, EdgeType, Graph, Undirected};
use search_core::{Cost, Ranked, ShortestPaths, StateSpace, Symmetric};

use crate::graph::{Petgraph, StateGraph, Transition};

/// The default limit on nodes.
pub const MAX_NODES: u32 = 2_000_000;
/// The default limit on edges.
pub const MAX_EDGES: u32 = 25_000_000;

const ADVICE: &str = "raise the limit, or export less: the states within a few moves of the \
                      start, the shortest paths, or what a search expanded";

/// Why there is no graph. A graph is never cut short to fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There are more nodes than this limit.
    #[error("the graph has more than {0} nodes; {ADVICE}")]
    TooManyNodes(u32),
    /// There are more edges than this limit.
    #[error("the graph has more than {0} edges; {ADVICE}")]
    TooManyEdges(u32),
    /// This rank is out of range, or is no state's, so there is no full graph.
    #[error("rank {0} belongs to no state, but a full graph needs `rank` and `unrank` to match")]
    BadRank(u64),
}

/// Builds [`StateGraph`]s of a space. The same call always gives the same graph, in the same order.
#[derive(Debug)]
#[must_use]
pub struct Export<'a, S, Ty = Directed> {
    space: &'a S,
    max_nodes: u32,
    max_edges: u32,
    edge_type: PhantomData<Ty>,
}

impl<'a, S: StateSpace> Export<'a, S> {
    /// An export with one directed edge for each move.
    pub fn new(space: &'a S) -> Self {
        Self { space, max_nodes: MAX_NODES, max_edges: MAX_EDGES, edge_type: PhantomData }
    }

    /// Makes a move and its undoing one edge.
    pub fn undirected(self) -> Export<'a, S, Undirected>
    where
        S: Symmetric,
    {
        let Self { space, max_nodes, max_edges, .. } = self;
        Export { space, max_nodes, max_edges, edge_type: PhantomData }
    }

    /// The acyclic graph of all shortest paths.
    pub fn shortest_paths(&self, paths: &ShortestPaths<S>) -> Result<StateGraph<S>, Error>
    where
        S::Move: Clone,
    {
        self.check_nodes(paths.states().len() as u64)?;
        let moves = paths
            .moves()
            .map(|(from, action, to, cost)| (from.clone(), action.clone(), to.clone(), cost));
        self.flow(paths.starts().cloned(), moves)
    }

    /// Just these moves, each given as `(from, move, to, cost)`, flowing from `starts`.
    pub fn flow(
        &self,
        starts: impl IntoIterator<Item = S::State>,
        moves: impl IntoIterator<Item = (S::State, S::Move, S::State, S::Cost)>,
    ) -> Result<StateGraph<S>, Error> {
        let mut builder = self.builder();
        let starts =
            starts.into_iter().map(|start| builder.node(start)).collect::<Result<_, _>>()?;
        for (from, action, to, cost) in moves {
            let (from, to) = (builder.node(from)?, builder.node(to)?);
            builder.edge(from, to, Transition { action, cost })?;
        }
        Ok(StateGraph { is_flow: true, ..builder.finish(starts) })
    }
}

impl<'a, S: StateSpace, Ty: EdgeType> Export<'a, S, Ty> {
    /// Sets the limit on nodes. The default is [`MAX_NODES`].
    pub fn max_nodes(self, nodes: u32) -> Self {
        // petgraph keeps the greatest index for itself.
        Self { max_nodes: nodes.min(u32::MAX - 1), ..self }
    }

    /// Sets the limit on edges. The default is [`MAX_EDGES`].
    pub fn max_edges(self, edges: u32) -> Self {
        Self { max_edges: edges.min(u32::MAX - 1), ..self }
    }

    /// Every state, reachable or not; node `n` has rank `n`. The limits are checked before
    /// anything is stored.
    pub fn full(&self) -> Result<StateGraph<S, Ty>, Error>
    where
        S: Ranked,
    {
        let (space, count) = (self.space, self.space.rank_count());
        self.check_nodes(count)?;
        let mut edges = 0;
        for rank in 0..count {
            let state = space.unrank(rank);
            let mut stray = (space.rank(&state) != rank).then_some(rank);
            moves(space, &state, |_, next, _| {
                let to = space.rank(&next);
                stray = stray.or((to >= count).then_some(to));
                edges += u64::from(is_kept::<Ty, _>(rank, to));
            });
            stray.map_or(Ok(()), |rank| Err(Error::BadRank(rank)))?;
            self.check_edges(edges)?;
        }

        let mut graph = Graph::with_capacity(count as usize, edges as usize);
        (0..count).for_each(|rank| _ = graph.add_node(space.unrank(rank)));
        for from in graph.node_indices() {
            moves(space, &space.unrank(from.index() as u64), |action, next, cost| {
                let to = NodeIndex::new(space.rank(&next) as usize);
                if is_kept::<Ty, _>(from, to) {
                    graph.add_edge(from, to, Transition { action, cost });
                }
            });
        }
        Ok(StateGraph { graph, index: OnceLock::new(), starts: Vec::new(), is_flow: false })
    }

    /// Everything that can be reached from `start`.
    pub fn reachable(&self, start: S::State) -> Result<StateGraph<S, Ty>, Error> {
        self.within(start, usize::MAX)
    }

    /// The states at most `moves` moves from `start`, and every move among them.
    pub fn within(&self, start: S::State, moves: usize) -> Result<StateGraph<S, Ty>, Error> {
        let mut builder = self.builder();
        let start = builder.node(start)?;
        let (mut layer, mut depth) = (0..1, 0);
        while !layer.is_empty() {
            for node in layer.clone() {
                builder.expand(NodeIndex::new(node), depth < moves)?;
            }
            (layer, depth) = (layer.end..builder.graph.node_count(), depth + 1);
        }
        Ok(builder.finish(vec![start]))
    }

    /// The states that a search expanded, as `Search::observe` reports them, with their moves
    /// and the states that those discovered. The first counts as the start.
    pub fn expanded(
        &self,
        states: impl IntoIterator<Item = S::State>,
    ) -> Result<StateGraph<S, Ty>, Error> {
        let mut builder = self.builder();
        states.into_iter().try_for_each(|state| builder.node(state).map(drop))?;
        let starts = builder.graph.node_indices().take(1).collect();
        builder.graph.node_indices().try_for_each(|node| builder.expand(node, true))?;
        Ok(builder.finish(starts))
    }

    fn builder(&self) -> Builder<'_, 'a, S, Ty> {
        Builder { export: self, graph: Graph::default(), index: HashMap::default() }
    }

    fn check_nodes(&self, nodes: u64) -> Result<(), Error> {
        if nodes > self.max_nodes.into() {
            Err(Error::TooManyNodes(self.max_nodes))
        } else {
            Ok(())
        }
    }

    fn check_edges(&self, edges: u64) -> Result<(), Error> {
        if edges > self.max_edges.into() {
            Err(Error::TooManyEdges(self.max_edges))
        } else {
            Ok(())
        }
    }
}

/// The moves out of `state`. One of infinite cost does not exist.
fn moves<S: StateSpace>(
    space: &S,
    state: &S::State,
    mut emit: impl FnMut(S::Move, S::State, S::Cost),
) {
    space.successors(state, |action, next, cost| {
        if !cost.is_absent() {
            emit(action, next, cost);
        }
    });
}

/// An undirected graph keeps each pair of opposite moves as the one from the earlier node.
fn is_kept<Ty: EdgeType, Node: Ord>(from: Node, to: Node) -> bool {
    Ty::is_directed() || from <= to
}

/// A graph that grows within the limits.
struct Builder<'e, 'a, S: StateSpace, Ty> {
    export: &'e Export<'a, S, Ty>,
    graph: Petgraph<S, Ty>,
    index: HashMap<S::State, NodeIndex>,
}

impl<S: StateSpace, Ty: EdgeType> Builder<'_, '_, S, Ty> {
    fn node(&mut self, state: S::State) -> Result<NodeIndex, Error> {
        if let Some(&node) = self.index.get(&state) {
            return Ok(node);
        }
        self.export.check_nodes(self.graph.node_count() as u64 + 1)?;
        let node = self.graph.add_node(state.clone());
        self.index.insert(state, node);
        Ok(node)
    }

    fn edge(
        &mut self,
        from: NodeIndex,
        to: NodeIndex,
        weight: Transition<S::Move, S::Cost>,
    ) -> Result<(), Error> {
        if is_kept::<Ty, _>(from, to) {
            self.export.check_edges(self.graph.edge_count() as u64 + 1)?;
            self.graph.add_edge(from, to, weight);
        }
        Ok(())
    }

    /// Adds the moves out of `from`: all of them if it may `discover` states, else those that
    /// stay in the graph.
    fn expand(&mut self, from: NodeIndex, discover: bool) -> Result<(), Error> {
        let mut verdict = Ok(());
        moves(self.export.space, &self.graph[from].clone(), |action, next, cost| {
            if verdict.is_ok() && (discover || self.index.contains_key(&next)) {
                verdict =
                    self.node(next).and_then(|to| self.edge(from, to, Transition { action, cost }));
            }
        });
        verdict
    }

    fn finish(self, starts: Vec<NodeIndex>) -> StateGraph<S, Ty> {
        StateGraph { graph: self.graph, index: self.index.into(), starts, is_flow: false }
    }
}
