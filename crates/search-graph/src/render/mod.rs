//! Turns a [`Picture`] into DOT statements.

mod edges;
mod nodes;

use std::fmt::NumBuffer;
use std::io::{self, Write};

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use petgraph::EdgeType;
use petgraph::graph::NodeIndex;
use search_core::StateSpace;

use crate::Picture;
use crate::dot::{Context, Dot, escape};
use crate::layout::{self, Engine, Point};
use crate::legend::{self, BLOCKED, GOAL, PATH, START, Scale, UNREACHED};

/// More edges than this only blacken a picture.
const MAX_VISIBLE_EDGES: usize = 5000;
const MAX_CALLOUTS: usize = 2;
const FONT_SIZE: f64 = 12.0;

/// What a node is marked as. Later marks outrank earlier ones, and are drawn over them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    Unmarked,
    Blocked,
    OnPath,
    Goal,
    Start,
}

/// A picture with every decision made.
struct Scene<'p, 'a, S: StateSpace, Ty> {
    picture: &'p Picture<'a, S, Ty>,
    engine: Engine,
    is_labelled: bool,
    /// Whether edges are hidden unless they say otherwise.
    hides_edges: bool,
    /// Half a node's width and height, and the distance between neighbours, in points.
    radii: Point,
    pitch: Point,
    text_size: f64,
    ids: Ids,
    marks: Vec<Mark>,
    /// Each node on the path, and the next.
    steps: HashMap<NodeIndex, NodeIndex>,
    depths: Vec<Option<u32>>,
    scale: Option<Scale>,
    /// Empty unless the nodes are pinned.
    points: Vec<Point>,
}

/// Every node's id, escaped once, since each edge repeats two of them.
struct Ids {
    text: Vec<u8>,
    bounds: Vec<usize>,
}

impl Ids {
    #[inline]
    fn get(&self, node: NodeIndex) -> &[u8] {
        &self.text[self.bounds[node.index()]..self.bounds[node.index() + 1]]
    }
}

fn caption_id(nth: usize) -> String {
    format!("\"_caption {nth}\"")
}

fn invalid(message: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, message)
}

pub fn write<S: StateSpace, Ty: EdgeType>(
    picture: &Picture<'_, S, Ty>,
    out: impl Write,
) -> io::Result<()> {
    let scene = Scene::new(picture)?;
    let mut dot = Dot::new(out);
    scene.write_header(&mut dot)?;
    scene.write_nodes(&mut dot)?;
    scene.write_edges(&mut dot)?;
    dot.raw("}").end()?;
    dot.finish()
}

fn ids<S: StateSpace, Ty: EdgeType>(picture: &Picture<'_, S, Ty>) -> io::Result<Ids> {
    let graph = picture.graph.graph();
    let mut ids = Ids { text: Vec::new(), bounds: vec![0] };
    for (nth, state) in graph.node_weights().enumerate() {
        match &picture.id {
            Some(id) => escape(&mut ids.text, &id(state), Context::Data),
            None => escape(&mut ids.text, nth.format_into(&mut NumBuffer::new()), Context::Data),
        }
        ids.bounds.push(ids.text.len());
    }
    // Graphviz would merge nodes with the same id, and show a graph that is not ours.
    if picture.id.is_some() {
        let captions = (0..picture.captions.len() + MAX_CALLOUTS).map(caption_id).collect_vec();
        let mut seen: HashSet<_> = captions.iter().map(String::as_bytes).collect();
        let mut all = graph.node_indices().map(|node| ids.get(node));
        // Ids that rise, as they often do with ranks, need not be remembered.
        let repeated = if all.clone().is_sorted_by(|a, b| a < b) {
            all.find(|id| seen.contains(id))
        } else {
            seen.reserve(graph.node_count());
            all.find(|&id| !seen.insert(id))
        };
        if let Some(id) = repeated {
            return Err(invalid(format!("two nodes have the id {}", String::from_utf8_lossy(id))));
        }
    }
    Ok(ids)
}

/// Text grows with a large picture, so that it can be read when the whole is in view.
fn text_size(points: &[Point], pitch: Point) -> f64 {
    let extent = |axis: fn(&Point) -> f64| {
        points.iter().map(axis).minmax().into_option().map_or(0.0, |(least, most)| most - least)
    };
    let (width, height) = (extent(|point| point.0) * pitch.0, extent(|point| point.1) * pitch.1);
    (width.max(height) / 75.0).min(height / 25.0).clamp(FONT_SIZE + 1.0, 200.0)
}

impl<'p, 'a, S: StateSpace, Ty: EdgeType> Scene<'p, 'a, S, Ty> {
    fn new(picture: &'p Picture<'a, S, Ty>) -> io::Result<Self> {
        let graph = picture.graph.graph();
        let states = || graph.node_indices().zip(graph.node_weights());
        let starts = match &picture.is_start {
            Some(is_start) => {
                states().filter(|(_, state)| is_start(state)).map(|(node, _)| node).collect()
            }
            None => picture.graph.starts.clone(),
        };
        let on_path: HashSet<_> = picture.path.iter().collect();
        let path_nodes: HashMap<_, _> = states()
            .filter(|(_, state)| on_path.contains(state))
            .map(|(node, state)| (state, node))
            .collect();
        let step = |(from, to)| Some((*path_nodes.get(from)?, *path_nodes.get(to)?));
        let mark = |state| match () {
            () if (picture.is_goal)(state) => Mark::Goal,
            () if on_path.contains(state) => Mark::OnPath,
            () if (picture.is_blocked)(state) => Mark::Blocked,
            () => Mark::Unmarked,
        };
        let mut marks = graph.node_weights().map(mark).collect_vec();
        starts.iter().for_each(|start| marks[start.index()] = Mark::Start);

        let engine = match picture.position {
            Some(_) => Engine::Pinned,
            None => Engine::choose(graph.node_count(), graph.edge_count(), picture.graph.is_flow),
        };
        let is_labelled = graph.node_count() <= picture.max_labelled;
        let (radii, pitch) = if is_labelled {
            let labels = graph.node_weights().map(&picture.label).collect_vec();
            let columns = labels
                .iter()
                .flat_map(|label| label.lines())
                .map(|line| line.chars().count())
                .max();
            let rows = labels.iter().map(|label| label.lines().count()).max();
            let (columns, rows) = (columns.unwrap_or(0) as f64, rows.unwrap_or(1) as f64);
            let radii = ((4.4 * columns + 5.0).max(18.0), (9.0 * rows).max(18.0));
            (radii, (2.0 * radii.0 + 30.0, 2.0 * radii.1 + 30.0))
        } else {
            ((5.0, 5.0), (11.0, 11.0))
        };

        let depths = layout::depths(graph, &starts)?;
        let greatest = depths.iter().flatten().max().filter(|_| picture.fill.is_none());
        let points = match (&picture.position, engine) {
            (Some(position), _) => graph.node_weights().map(position).collect(),
            (None, Engine::Pinned) => layout::columns(graph, &depths),
            (None, _) => Vec::new(),
        };
        let mut places = points.iter().chain(picture.captions.iter().map(|caption| &caption.0));
        if let Some(point) = places.find(|(x, y)| !(x * pitch.0 + y * pitch.1).is_finite()) {
            return Err(invalid(format!("the position {point:?} is not finite")));
        }
        let is_crowded = graph.edge_count() > MAX_VISIBLE_EDGES;
        Ok(Self {
            picture,
            engine,
            is_labelled,
            hides_edges: engine == Engine::Pinned
                && (is_crowded || picture.route.is_some() && !is_labelled),
            radii,
            pitch,
            text_size: text_size(&points, pitch),
            ids: ids(picture)?,
            marks,
            steps: picture.path.iter().tuple_windows().filter_map(step).collect(),
            scale: greatest.map(|&greatest| Scale { greatest, is_pale: is_labelled }),
            depths,
            points,
        })
    }

    fn in_points(&self, (x, y): Point) -> Point {
        (x * self.pitch.0, y * self.pitch.1)
    }

    fn write_header(&self, dot: &mut Dot<impl Write>) -> io::Result<()> {
        let (picture, graph) = (self.picture, self.picture.graph.graph());
        let has = |mark| self.marks.contains(&mark);
        let is_unreached =
            |(mark, depth): (&Mark, &Option<u32>)| *mark == Mark::Unmarked && depth.is_none();
        let has_unreached =
            self.scale.is_some() && self.marks.iter().zip(&self.depths).any(is_unreached);
        let own_keys = [
            (has(Mark::Start), START, "start"),
            (has(Mark::Goal), GOAL, &picture.legend_words[0]),
            (!self.steps.is_empty(), PATH, "path"),
            (has(Mark::Blocked), BLOCKED, &picture.legend_words[1]),
            (has_unreached, UNREACHED, "unreachable"),
        ];
        let own_keys =
            own_keys.into_iter().filter(|key| key.0).map(|(_, colour, name)| (colour, name));
        let keys = own_keys
            .chain(picture.keys.iter().map(|(colour, name)| (*colour, &name[..])))
            .collect_vec();
        let edges_per_node = graph.edge_count() as f64 / graph.node_count() as f64;
        // Marked nodes have colours of their own, except on a long path.
        let scale = self.scale.filter(|_| has(Mark::Unmarked) || self.is_path_long());
        let size = self.text_size;
        let heading = legend::heading(&picture.title, &keys, scale, &picture.notes, size);

        dot.raw(if Ty::is_directed() { "digraph {" } else { "graph {" }).end()?;
        dot.raw("graph").attributes(match self.engine {
            Engine::Dot => "layout=dot,rankdir=LR,nodesep=0.2,ranksep=0.55",
            // Removing overlaps distorts the shape. Only bushy trees and dense graphs need it.
            Engine::Neato if (1.3..=1.5).contains(&edges_per_node) => "layout=neato",
            Engine::Neato => "layout=neato,overlap=false",
            Engine::Pinned => "layout=nop2",
        });
        let is_mosaic = self.hides_edges && !self.is_labelled;
        dot.attributes(if is_mosaic { "outputorder=nodesfirst" } else { "outputorder=edgesfirst" });
        dot.attributes(&format!("pad=0.3,fontname=Helvetica,fontsize={size:.0},labelloc=t,label="));
        dot.raw(heading).end()?;

        let (width, height) = (self.radii.0 / 36.0, self.radii.1 / 36.0);
        dot.raw("node")
            .attributes(&format!("fontname=Helvetica,fontsize={FONT_SIZE},color=\"#8a99ad\""));
        dot.attributes(&match (self.is_labelled, self.engine) {
            (true, Engine::Pinned) => format!("style=filled,fixedsize=shape,width={width:.3},height={height:.3}"),
            (true, _) => "shape=box,style=\"filled,rounded\",width=0.4,height=0.32,margin=\"0.08,0.04\"".into(),
            (false, _) => {
                let shape = if is_mosaic { "box" } else { "circle" };
                format!("shape={shape},style=filled,penwidth=0,label=\"\",fixedsize=true,width={width:.3},height={height:.3}")
            }
        });
        dot.end()?;
        dot.raw("edge")
            .attributes("color=\"#98a6b8\",arrowsize=0.6,fontname=Helvetica,fontsize=10");
        if self.engine == Engine::Neato {
            let labels = if picture.edge_label.is_some() { 1.0 } else { 0.0 };
            let length = if self.is_labelled { width.min(3.0) + 0.2 } else { 0.25 };
            dot.attributes(&format!("len={:.2}", length + labels));
        }
        if self.hides_edges {
            dot.attributes("style=invis");
        }
        dot.end()
    }

    /// A long path is drawn as a bare line, so as not to paint over the picture.
    fn is_path_long(&self) -> bool {
        !self.is_labelled && self.steps.len() > 100
    }
}
