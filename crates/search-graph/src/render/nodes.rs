//! Node statements.

use std::fmt::NumBuffer;
use std::io::{self, Write};

use itertools::Itertools;
use petgraph::EdgeType;
use petgraph::graph::NodeIndex;
use search_core::StateSpace;

use super::{MAX_CALLOUTS, Mark, Scene, caption_id};
use crate::Colour;
use crate::dot::{Context, Dot};
use crate::legend::{BLOCKED, GOAL, PATH, PATH_FILL, START, UNREACHED};

impl<S: StateSpace, Ty: EdgeType> Scene<'_, '_, S, Ty> {
    fn fill(&self, node: NodeIndex, state: &S::State) -> Colour {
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

    pub(super) fn write_nodes(&self, dot: &mut Dot<impl Write>) -> io::Result<()> {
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
            if let Some(depth) = self.depths[node.index()] {
                dot.attributes("distance=").raw(depth.format_into(&mut NumBuffer::new()));
            }
            if mark != Mark::Unmarked {
                dot.attributes("role=")
                    .raw(["deadend", "path", "goal", "start"][mark as usize - 1]);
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
                (Mark::Unmarked, _) | (Mark::Blocked, false) => &mut *dot,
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
        if picture.has_captions { self.write_captions(dot) } else { Ok(()) }
    }

    /// The user's captions and, since a dot is easy to miss, the names of a few starts and goals.
    fn write_captions(&self, dot: &mut Dot<impl Write>) -> io::Result<()> {
        let (picture, graph, size) = (self.picture, self.picture.graph.graph(), self.text_size);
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
                    _ => (&picture.legend_words[0][..], GOAL, 1.0),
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
}
