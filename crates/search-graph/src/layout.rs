//! Where nodes stand and how edges run.

use itertools::Itertools;
use petgraph::graph::NodeIndex;
use petgraph::{EdgeType, Graph};
use search_core::{Ranked, Search, StateSpace};

pub type Point = (f64, f64);

/// How an edge is drawn between nodes that have positions. See [`Picture::route`](crate::Picture::route).
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Route {
    /// A straight line.
    Straight,
    /// A curve, for an edge that would otherwise seem to pass through other nodes.
    Arc,
    /// Two stubs that point away from each other, for an edge that wraps round the picture.
    Wrap,
    /// In the file but invisible, unless it is on the marked path.
    Hidden,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Engine {
    /// Graphviz ranks the nodes from left to right.
    Dot,
    /// Graphviz treats the edges as springs.
    Neato,
    /// Every node has its position in the file, so Graphviz takes linear time.
    Pinned,
}

impl Engine {
    /// Past these sizes Graphviz takes seconds, and then minutes.
    pub fn choose(nodes: usize, edges: usize, is_flow: bool) -> Self {
        match is_flow {
            true if nodes <= 150 && edges <= 350 => Self::Dot,
            false if nodes <= 750 && edges <= 2500 => Self::Neato,
            _ => Self::Pinned,
        }
    }
}

/// A graph as a space, to measure distances in it.
struct Walk<'a, N, E, Ty>(&'a Graph<N, E, Ty>);

impl<N, E, Ty: EdgeType> StateSpace for Walk<'_, N, E, Ty> {
    type State = NodeIndex;
    type Move = ();
    type Cost = u32;

    fn successors(&self, &node: &NodeIndex, mut emit: impl FnMut((), NodeIndex, u32)) {
        self.0.neighbors(node).for_each(|next| emit((), next, 1));
    }
}

impl<N, E, Ty: EdgeType> Ranked for Walk<'_, N, E, Ty> {
    fn rank_count(&self) -> u64 {
        self.0.node_count() as u64
    }
    fn rank(&self, node: &NodeIndex) -> u64 {
        node.index() as u64
    }
    fn unrank(&self, rank: u64) -> NodeIndex {
        NodeIndex::new(rank as usize)
    }
}

/// Each node's number of moves from the nearest of `starts`.
pub fn depths<N, E, Ty: EdgeType>(
    graph: &Graph<N, E, Ty>,
    starts: &[NodeIndex],
) -> std::io::Result<Vec<Option<u32>>> {
    let walk = Walk(graph);
    let table = Search::from_many(&walk, starts.iter().copied()).dense().distances();
    // With no limits and unit costs, only an allocation can fail.
    let table = table.map_err(|_| std::io::ErrorKind::OutOfMemory)?;
    Ok(graph.node_indices().map(|node| table.distance(&node)).collect())
}

/// A column for each depth, then one for what is unreached. A node stands near its neighbours
/// in the columns before it, and a tall column is folded to keep the picture in proportion.
pub fn columns<N, E, Ty: EdgeType>(graph: &Graph<N, E, Ty>, depths: &[Option<u32>]) -> Vec<Point> {
    let depth = |node: &NodeIndex| depths[node.index()].unwrap_or(u32::MAX);
    let mut nodes = graph.node_indices().sorted_by_key(depth).collect_vec();
    let layer_count = nodes.iter().map(depth).dedup().count();
    let tallest = (3 * nodes.len().isqrt() / 2).max(layer_count).max(40);
    let gap = (tallest as f64 / layer_count as f64).clamp(1.0, 4.0).floor();
    let (mut points, mut x) = (vec![(0.0, 0.0); nodes.len()], 0.0);
    for layer in nodes.chunk_by_mut(|a, b| depth(a) == depth(b)) {
        layer.sort_by_cached_key(|node| {
            let earlier =
                graph.neighbors_undirected(*node).filter(|other| depth(other) < depth(node));
            let (sum, count) = earlier.fold((0.0, 0.0), |(sum, count), other| {
                (sum + points[other.index()].1, count + 1.0)
            });
            (1000.0 * sum / f64::max(count, 1.0)) as i64
        });
        let width = layer.len().div_ceil(tallest);
        let middle = (layer.len().div_ceil(width) - 1) as f64 / 2.0;
        for (nth, node) in layer.iter().enumerate() {
            points[node.index()] = (x + (nth % width) as f64, (nth / width) as f64 - middle);
        }
        x += width as f64 + gap - 1.0;
    }
    points
}

/// A cubic Bézier curve, and the tip of the arrow that follows it, if there is one.
pub struct Curve {
    pub points: [Point; 4],
    pub tip: Option<Point>,
}

/// The curves for an edge between two ellipses with these `radii`. Empty for a straight line,
/// which Graphviz draws itself.
pub fn curves(
    route: Route,
    from: Point,
    to: Point,
    radii: Point,
    arrow: Option<f64>,
) -> Vec<Curve> {
    let unit = |(x, y): Point| (x / x.hypot(y), y / x.hypot(y));
    let along = |at: Point, way: Point, length: f64| (at.0 + way.0 * length, at.1 + way.1 * length);
    let rim =
        |at: Point, way: Point| along(at, way, (way.0 / radii.0).hypot(way.1 / radii.1).recip());
    let (forth, length) =
        (unit((to.0 - from.0, to.1 - from.1)), (to.0 - from.0).hypot(to.1 - from.1));
    let back = (-forth.0, -forth.1);
    match route {
        _ if length == 0.0 => Vec::new(),
        Route::Straight | Route::Hidden => Vec::new(),
        Route::Wrap => {
            let stub = 0.9 * radii.0.min(radii.1);
            let (leaves, arrives) = (rim(from, back), rim(to, forth));
            let line = |a, b| [a, a, b, b];
            let last = along(arrives, forth, arrow.unwrap_or(0.0));
            vec![
                Curve { points: line(leaves, along(leaves, back, stub)), tip: None },
                Curve { points: line(along(last, forth, stub), last), tip: arrow.map(|_| arrives) },
            ]
        }
        Route::Arc => {
            let (side, bulge) =
                ((forth.1, -forth.0), (0.12 * length).clamp(2.4 * radii.1, 8.0 * radii.1));
            let first = along(along(from, forth, length / 5.0), side, bulge);
            let second = along(along(to, back, length / 5.0), side, bulge);
            let leaves = rim(from, unit((first.0 - from.0, first.1 - from.1)));
            let outward = unit((second.0 - to.0, second.1 - to.1));
            let arrives = rim(to, outward);
            let last = along(arrives, outward, arrow.unwrap_or(0.0));
            vec![Curve { points: [leaves, first, second, last], tip: arrow.map(|_| arrives) }]
        }
    }
}
