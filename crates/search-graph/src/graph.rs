//! A petgraph graph of states.

use std::sync::OnceLock;

use foldhash::HashMap;
use petgraph::graph::NodeIndex;
use petgraph::{Directed, EdgeType, Graph};
use search_core::StateSpace;

/// The weight of an edge. In an undirected graph it describes the move from the edge's source.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transition<Move, Cost> {
    /// The move.
    pub action: Move,
    /// What it costs.
    pub cost: Cost,
}

pub type Petgraph<S, Ty> = Graph<
    <S as StateSpace>::State,
    Transition<<S as StateSpace>::Move, <S as StateSpace>::Cost>,
    Ty,
>;

/// States as nodes and moves as edges. An [`Export`](crate::Export) builds it.
pub struct StateGraph<S: StateSpace, Ty = Directed> {
    pub(crate) graph: Petgraph<S, Ty>,
    /// A full graph is built by rank, and makes this only if it is asked.
    pub(crate) index: OnceLock<HashMap<S::State, NodeIndex>>,
    pub(crate) starts: Vec<NodeIndex>,
    /// Whether the edges flow from the starts to the goals.
    pub(crate) is_flow: bool,
}

impl<S: StateSpace, Ty: EdgeType> StateGraph<S, Ty> {
    /// The graph, for petgraph's algorithms.
    pub fn graph(&self) -> &Petgraph<S, Ty> {
        &self.graph
    }

    /// Gives up the look-up, for a graph that can be changed.
    pub fn into_graph(self) -> Petgraph<S, Ty> {
        self.graph
    }

    /// The node of `state`, if it is in the graph.
    pub fn node(&self, state: &S::State) -> Option<NodeIndex> {
        let index = || self.graph.node_weights().cloned().zip(self.graph.node_indices()).collect();
        self.index.get_or_init(index).get(state).copied()
    }
}

impl<S: StateSpace, Ty: EdgeType> std::fmt::Debug for StateGraph<S, Ty> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (nodes, edges) = (self.graph.node_count(), self.graph.edge_count());
        f.debug_struct("StateGraph")
            .field("nodes", &nodes)
            .field("edges", &edges)
            .finish_non_exhaustive()
    }
}
