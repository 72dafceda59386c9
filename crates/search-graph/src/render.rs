//! Turns a [`Picture`] into DOT statements.

use std::io::{self, Write};

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use petgraph::EdgeType;
use petgraph::graph::NodeIndex;
use search_core::StateSpace;

use crate::dot::{Context, Dot, escape};
use crate::layout::{self, Engine, Point};
use crate::legend::{self, BLOCKED, GOAL, PATH, PATH_FILL, START, Scale, UNREACHED};
use crate::{Color, Picture, Route};

/// More edges than this only blacken a picture.
const MAX_VISIBLE_EDGES: usize = 5000;
const MAX_CALLOUTS: usize = 2;
const FONT_SIZE: f64 = 12.0;

/// What a node is marked as. Later marks outrank earlier ones, and are drawn over them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    Plain,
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
            Some(id) => escape(&mut ids.text, &id(state), Context::Id),
            None => escape(&mut ids.text, itoa::Buffer::new().format(nth), Context::Id),
        }
        ids.bounds.push(ids.text.len());
    }
    // Graphviz would merge nodes with the same id, and show a graph that is not ours.
    if picture.id.is_some() {
        let captions = (0..picture.captions.len() + MAX_CALLOUTS).map(caption_id).collect_vec();
        let mut seen = HashSet::with_capacity_and_hasher(graph.node_count(), Default::default());
        let all = graph.node_indices().map(|node| ids.get(node));
        if let Some(id) =
            all.chain(captions.iter().map(String::as_bytes)).find(|&id| !seen.insert(id))
        {
            return Err(invalid(format!("two nodes have the id {}", String::from_utf8_lossy(id))));
        }
    }
    Ok(ids)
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
            () => Mark::Plain,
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

    /// Text grows with a large picture, so that it can be read when the whole is in view.
    fn text_size(&self) -> f64 {
        let extent = |axis: fn(&Point) -> f64| {
            self.points
                .iter()
                .map(axis)
                .minmax()
                .into_option()
                .map_or(0.0, |(least, most)| most - least)
        };
        let (width, height) = self.in_points((extent(|point| point.0), extent(|point| point.1)));
        (width.max(height) / 75.0).min(height / 25.0).clamp(FONT_SIZE + 1.0, 200.0)
    }

    fn write_header(&self, dot: &mut Dot<impl Write>) -> io::Result<()> {
        let picture = self.picture;
        let has = |mark| self.marks.contains(&mark);
        let is_unreached =
            |(mark, depth): (&Mark, &Option<u32>)| *mark == Mark::Plain && depth.is_none();
        let has_unreached =
            self.scale.is_some() && self.marks.iter().zip(&self.depths).any(is_unreached);
        let own_keys = [
            (has(Mark::Start), START, "start"),
            (has(Mark::Goal), GOAL, &picture.names[0]),
            (!self.steps.is_empty(), PATH, "path"),
            (has(Mark::Blocked), BLOCKED, &picture.names[1]),
            (has_unreached, UNREACHED, "unreachable"),
        ];
        let own_keys =
            own_keys.into_iter().filter(|key| key.0).map(|(_, colour, name)| (colour, name));
        let keys = own_keys
            .chain(picture.keys.iter().map(|(colour, name)| (*colour, &name[..])))
            .collect_vec();
        let size = self.text_size();
        let heading = legend::heading(&picture.title, &keys, self.scale, &picture.notes, size);

        dot.raw(if Ty::is_directed() { "digraph {" } else { "graph {" }).end()?;
        dot.raw("graph").attributes(match self.engine {
            Engine::Dot => "layout=dot,rankdir=LR,nodesep=0.2,ranksep=0.55",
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
            .attributes("color=\"#a9b5c4\",arrowsize=0.6,fontname=Helvetica,fontsize=10");
        if self.engine == Engine::Neato {
            let labels = if picture.edge_label.is_some() { 1.0 } else { 0.0 };
            let length = if self.is_labelled { width.min(3.0) + 0.25 } else { 0.25 };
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

    fn fill(&self, node: NodeIndex, state: &S::State) -> Color {
        match (self.marks[node.index()], &self.picture.fill) {
            (Mark::Start | Mark::Goal, _) if (self.picture.is_blocked)(state) => BLOCKED,
            (Mark::Start, _) => START,
            (Mark::Goal, _) => GOAL,
            (Mark::OnPath, _) if self.is_labelled => PATH_FILL,
            (Mark::OnPath, _) if !self.is_path_long() => PATH,
            (Mark::Blocked, _) => BLOCKED,
            (_, Some(fill)) => fill(state),
            (_, None) => self
                .scale
                .zip(self.depths[node.index()])
                .map_or(UNREACHED, |(scale, depth)| scale.colour(depth)),
        }
    }

    fn write_nodes(&self, dot: &mut Dot<impl Write>) -> io::Result<()> {
        let (picture, graph) = (self.picture, self.picture.graph.graph());
        // Marked dots come last, to lie on top. Elsewhere the order guides Graphviz's layout.
        let is_late =
            |node: &NodeIndex| !self.is_labelled && self.marks[node.index()] > Mark::Blocked;
        let late =
            graph.node_indices().filter(is_late).sorted_by_key(|node| self.marks[node.index()]);
        for node in graph.node_indices().filter(|node| !is_late(node)).chain(late) {
            let (state, mark) = (&graph[node], self.marks[node.index()]);
            let fill = self.fill(node, state);
            dot.raw(self.ids.get(node)).colour("fillcolor=", fill);
            if let Some(&point) = self.points.get(node.index()) {
                dot.attributes("pos=\"").point(self.in_points(point)).raw("\"");
            }
            if self.is_labelled {
                dot.text("label=", &(picture.label)(state), Context::Label);
                if fill.is_dark() {
                    dot.attributes("fontcolor=white");
                }
            }
            let fallback = (!self.is_labelled && picture.id.is_none()).then_some(&picture.label);
            if let Some(tooltip) = picture.tooltip.as_ref().or(fallback) {
                dot.text("tooltip=", &tooltip(state), Context::Tooltip);
            }
            let ring = if mark == Mark::Start { START } else { GOAL };
            match (mark, self.is_labelled) {
                (Mark::Plain, _) | (Mark::Blocked, false) => &mut *dot,
                (Mark::Blocked, true) => {
                    dot.attributes("shape=octagon,style=filled").colour("color=", BLOCKED)
                }
                (Mark::OnPath, true) => dot.attributes("penwidth=2").colour("color=", PATH),
                (Mark::OnPath, false) if self.is_path_long() => &mut *dot,
                (Mark::OnPath, false) => dot.attributes("shape=circle"),
                (_, true) => dot.attributes("peripheries=2,penwidth=1.5").colour("color=", ring),
                (_, false) if (picture.is_blocked)(state) => {
                    dot.attributes("shape=circle,penwidth=3").colour("color=", ring)
                }
                (_, false) => {
                    dot.attributes("shape=circle,width=0.22,height=0.22,penwidth=2.5,color=white")
                }
            }
            .end()?;
        }
        self.write_captions(dot)
    }

    /// The user's captions and, since a dot is easy to miss, the names of a few starts and goals.
    fn write_captions(&self, dot: &mut Dot<impl Write>) -> io::Result<()> {
        let (picture, graph, size) = (self.picture, self.picture.graph.graph(), self.text_size());
        let ends = graph
            .node_indices()
            .filter(|node| self.marks[node.index()] >= Mark::Goal)
            .take(MAX_CALLOUTS + 1)
            .collect_vec();
        if !self.is_labelled && !self.points.is_empty() && ends.len() <= MAX_CALLOUTS {
            for (nth, node) in (picture.captions.len()..).zip(ends) {
                // Opposite sides, in case the two are close.
                let (role, colour, side) = match self.marks[node.index()] {
                    Mark::Start => ("start", START, -1.0),
                    _ => (&picture.names[0][..], GOAL, 1.0),
                };
                let (x, y) = self.in_points(self.points[node.index()]);
                dot.raw(caption_id(nth)).text(
                    "label=",
                    &format!("{role} {}", (picture.label)(&graph[node])),
                    Context::Label,
                );
                dot.attributes("shape=box,style=\"filled,rounded\",fillcolor=\"#ffffffe0\",fixedsize=false,margin=0.03,penwidth=1");
                dot.colour("color=", colour).attributes(&format!("fontsize={size:.0},pos=\""));
                dot.point((x, y + side * (18.0 + 0.7 * size))).raw("\"").end()?;
            }
        }
        for (nth, (at, text, scale)) in
            picture.captions.iter().enumerate().filter(|_| !self.points.is_empty())
        {
            dot.raw(caption_id(nth)).text("label=", text, Context::Label);
            let size = (scale * size).max(1.0);
            dot.attributes(&format!(
                "shape=plain,style=solid,fixedsize=false,fontsize={size:.0},pos=\""
            ));
            dot.point(self.in_points(*at)).raw("\"").end()?;
        }
        Ok(())
    }

    fn write_edges(&self, dot: &mut Dot<impl Write>) -> io::Result<()> {
        let (picture, graph) = (self.picture, self.picture.graph.graph());
        let operator = if Ty::is_directed() { " -> " } else { " -- " };
        let mut steps = self.steps.clone();
        for edge in graph.raw_edges() {
            let (mut from, mut to) = (edge.source(), edge.target());
            let mut is_on_path = false;
            if self.marks[from.index()] >= Mark::OnPath {
                if !Ty::is_directed() && steps.get(&to) == Some(&from) {
                    (from, to) = (to, from);
                }
                // Of parallel edges, only the first is marked.
                is_on_path = steps.get(&from) == Some(&to) && steps.remove(&from).is_some();
            }
            dot.raw(self.ids.get(from)).raw(operator).raw(self.ids.get(to));

            let route = match &picture.route {
                Some(route) if !self.points.is_empty() => route(&graph[from], &graph[to]),
                _ if self.hides_edges => Route::Hidden,
                _ => Route::Straight,
            };
            if route != Route::Hidden || is_on_path {
                self.write_visible_edge(dot, (from, to), route, is_on_path);
                if let Some(label) = &picture.edge_label {
                    dot.text("label=", &label(&edge.weight.action), Context::Label);
                }
            } else if !self.hides_edges {
                dot.attributes("style=invis");
            }
            dot.end()?;
        }
        Ok(())
    }

    fn write_visible_edge(
        &self,
        dot: &mut Dot<impl Write>,
        ends: (NodeIndex, NodeIndex),
        route: Route,
        is_on_path: bool,
    ) {
        if self.hides_edges {
            dot.attributes("style=solid");
        }
        if is_on_path {
            dot.attributes("penwidth=2.5,dir=forward,weight=8").colour("color=", PATH);
            if !self.is_labelled {
                dot.attributes(if self.is_path_long() {
                    "arrowhead=none"
                } else {
                    "arrowsize=0.4"
                });
            }
        } else if self.marks[ends.1.index()] == Mark::Blocked {
            dot.attributes("style=dashed,arrowhead=tee,color=\"#c9504c\"");
        }
        let Some((&from, &to)) =
            self.points.get(ends.0.index()).zip(self.points.get(ends.1.index()))
        else {
            return;
        };
        let is_far = (from.0 - to.0).hypot(from.1 - to.1) > 1.5;
        let route = if route == Route::Hidden && is_far { Route::Arc } else { route };
        let arrow = (is_on_path && !self.is_path_long() || !is_on_path && Ty::is_directed())
            .then_some(self.radii.1.min(7.0));
        let curves =
            layout::curves(route, self.in_points(from), self.in_points(to), self.radii, arrow);
        for (nth, curve) in curves.iter().enumerate() {
            if nth == 0 {
                dot.attributes("pos=\"")
            } else {
                dot.raw(";")
            };
            if let Some(tip) = curve.tip {
                dot.raw("e,").point(tip).raw(" ");
            }
            let [first, rest @ ..] = curve.points;
            rest.into_iter().fold(dot.point(first), |dot, point| dot.raw(" ").point(point));
        }
        if !curves.is_empty() {
            dot.raw("\"");
        }
    }
}
