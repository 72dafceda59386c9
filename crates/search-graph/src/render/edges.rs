//! Edge statements.

use std::io::{self, Write};

use petgraph::EdgeType;
use petgraph::graph::NodeIndex;
use search_core::StateSpace;

use super::{Mark, Scene};
use crate::Route;
use crate::dot::{Context, Dot};
use crate::layout::{self, Engine};
use crate::legend::PATH;

impl<S: StateSpace, Ty: EdgeType> Scene<'_, '_, S, Ty> {
    pub(super) fn write_edges(&self, dot: &mut Dot<impl Write>) -> io::Result<()> {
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
            dot.raw(self.ids.get(edge.source())).raw(operator).raw(self.ids.get(edge.target()));
            if let Some((action, cost)) = &picture.edge_data {
                dot.text("move=", &action(&edge.weight.action), Context::Data);
                dot.text("cost=", &cost(&edge.weight.cost), Context::Data);
            }

            let route = match &picture.route {
                Some(route) if !self.points.is_empty() => route(&graph[from], &graph[to]),
                _ if self.hides_edges => Route::Hidden,
                _ => Route::Straight,
            };
            if route != Route::Hidden || is_on_path {
                self.write_visible_edge(dot, (from, to), route, is_on_path, from != edge.source());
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

    /// `ends` are in the order of play. If `is_reversed`, the edge was written the other way round.
    fn write_visible_edge(
        &self,
        dot: &mut Dot<impl Write>,
        ends: (NodeIndex, NodeIndex),
        route: Route,
        is_on_path: bool,
        is_reversed: bool,
    ) {
        if self.hides_edges {
            dot.attributes("style=solid");
        }
        if is_on_path {
            dot.attributes("penwidth=2.5,dir=")
                .raw(if is_reversed { "back" } else { "forward" })
                .colour("color=", PATH);
            if self.engine == Engine::Dot {
                // Keeps the path straight.
                dot.attributes("weight=8");
            }
            if !self.is_labelled {
                dot.attributes(if self.is_path_long() {
                    "arrowhead=none,arrowtail=none,headclip=false,tailclip=false"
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
        let mut curves =
            layout::curves(route, self.in_points(from), self.in_points(to), self.radii, arrow);
        if is_reversed {
            curves.reverse();
            curves.iter_mut().for_each(|curve| curve.points.reverse());
        }
        for (nth, curve) in curves.iter().enumerate() {
            if nth == 0 {
                dot.attributes("pos=\"")
            } else {
                dot.raw(";")
            };
            if let Some(tip) = curve.tip {
                dot.raw(if is_reversed { "s," } else { "e," }).point(tip).raw(" ");
            }
            let [first, rest @ ..] = curve.points;
            rest.into_iter().fold(dot.point(first), |dot, point| dot.raw(" ").point(point));
        }
        if !curves.is_empty() {
            dot.raw("\"");
        }
    }
}
