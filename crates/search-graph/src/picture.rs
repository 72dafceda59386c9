//! What to draw, said with plain closures.

use std::fmt::Debug;
use std::io::{self, Write};

use petgraph::EdgeType;
use search_core::StateSpace;

use crate::layout::Point;
use crate::{Colour, Route, StateGraph, render};

type OfState<'a, S, T> = Box<dyn Fn(&<S as StateSpace>::State) -> T + 'a>;
type OfEdge<'a, S> =
    Box<dyn Fn(&<S as StateSpace>::State, &<S as StateSpace>::State) -> Route + 'a>;
type OfCost<S> = fn(&<S as StateSpace>::Cost) -> String;
type OfMove<'a, S> = Box<dyn Fn(&<S as StateSpace>::Move) -> String + 'a>;

/// A drawing of a [`StateGraph`], written as DOT.
///
/// By default nodes are coloured by their distance from the start, and laid out according to
/// the graph's size. Up to 256 nodes are labelled; more are drawn as dots. Any text is safe to
/// pass: it is shown as it is, with control characters made visible.
///
/// For other programs, each node that a start reaches has a `distance` attribute, in moves. Each marked
/// node has a `role`: `start`, `goal`, `path` or `deadend`.
#[must_use]
pub struct Picture<'a, S: StateSpace, Ty> {
    pub(crate) graph: &'a StateGraph<S, Ty>,
    pub(crate) label: OfState<'a, S, String>,
    pub(crate) id: Option<OfState<'a, S, String>>,
    pub(crate) tooltip: Option<OfState<'a, S, String>>,
    pub(crate) fill: Option<OfState<'a, S, Colour>>,
    pub(crate) position: Option<OfState<'a, S, Point>>,
    pub(crate) route: Option<OfEdge<'a, S>>,
    pub(crate) edge_label: Option<OfMove<'a, S>>,
    pub(crate) edge_data: Option<(OfMove<'a, S>, OfCost<S>)>,
    pub(crate) has_captions: bool,
    pub(crate) is_start: Option<OfState<'a, S, bool>>,
    pub(crate) is_goal: OfState<'a, S, bool>,
    pub(crate) is_blocked: OfState<'a, S, bool>,
    pub(crate) path: &'a [S::State],
    pub(crate) max_labelled: usize,
    pub(crate) title: String,
    pub(crate) notes: Vec<String>,
    pub(crate) keys: Vec<(Colour, String)>,
    pub(crate) captions: Vec<(Point, String, f64)>,
    pub(crate) legend_words: [String; 2],
}

impl<'a, S: StateSpace, Ty: EdgeType> Picture<'a, S, Ty> {
    /// A picture whose labels are the states' `Debug` text.
    pub fn new(graph: &'a StateGraph<S, Ty>) -> Self
    where
        S::State: Debug,
    {
        Self::labelled(graph, |state| format!("{state:?}"))
    }

    /// A picture with these labels.
    pub fn labelled(
        graph: &'a StateGraph<S, Ty>,
        label: impl Fn(&S::State) -> String + 'a,
    ) -> Self {
        Self {
            graph,
            label: Box::new(label),
            id: None,
            tooltip: None,
            fill: None,
            position: None,
            route: None,
            edge_label: None,
            edge_data: None,
            has_captions: true,
            is_start: None,
            is_goal: Box::new(|_| false),
            is_blocked: Box::new(|_| false),
            path: &[],
            max_labelled: 256,
            title: String::new(),
            notes: Vec::new(),
            keys: Vec::new(),
            captions: Vec::new(),
            legend_words: ["goal".into(), "blocked".into()],
        }
    }

    /// Sets the DOT node ids, which must differ. By default they are the nodes' numbers.
    pub fn ids(self, id: impl Fn(&S::State) -> String + 'a) -> Self {
        Self { id: Some(Box::new(id)), ..self }
    }

    /// Sets the text shown on hovering. By default a dot with no id of its own shows its label.
    pub fn tooltips(self, tooltip: impl Fn(&S::State) -> String + 'a) -> Self {
        Self { tooltip: Some(Box::new(tooltip)), ..self }
    }

    /// Colours the unmarked nodes, instead of by distance.
    pub fn colours(self, fill: impl Fn(&S::State) -> Colour + 'a) -> Self {
        Self { fill: Some(Box::new(fill)), ..self }
    }

    /// Pins each node at `(x, y)`, where y runs down and neighbouring nodes are 1 apart.
    pub fn positions(self, position: impl Fn(&S::State) -> (f64, f64) + 'a) -> Self {
        Self { position: Some(Box::new(position)), ..self }
    }

    /// Chooses how each edge runs between pinned nodes. By default edges are straight, or hidden
    /// if there are over 5,000.
    pub fn route(self, route: impl Fn(&S::State, &S::State) -> Route + 'a) -> Self {
        Self { route: Some(Box::new(route)), ..self }
    }

    /// Labels the visible edges.
    pub fn edge_labels(self, label: impl Fn(&S::Move) -> String + 'a) -> Self {
        Self { edge_label: Some(Box::new(label)), ..self }
    }

    /// Gives every edge a `move` attribute with this text, and a `cost` attribute. The move leads from
    /// the edge's first node to its second.
    pub fn moves(self, describe: impl Fn(&S::Move) -> String + 'a) -> Self
    where
        S::Cost: Debug,
    {
        Self { edge_data: Some((Box::new(describe), |cost| format!("{cost:?}"))), ..self }
    }

    /// Sets whether captions are drawn. They are nodes too, so without them every node is a state.
    pub fn captions(self, has_captions: bool) -> Self {
        Self { has_captions, ..self }
    }

    /// Marks the starts, in place of the graph's own. A full graph has none.
    pub fn starts(self, is_start: impl Fn(&S::State) -> bool + 'a) -> Self {
        Self { is_start: Some(Box::new(is_start)), ..self }
    }

    /// Marks the goals.
    pub fn goals(self, is_goal: impl Fn(&S::State) -> bool + 'a) -> Self {
        Self { is_goal: Box::new(is_goal), ..self }
    }

    /// Marks the states that cannot be entered.
    pub fn blocked(self, is_blocked: impl Fn(&S::State) -> bool + 'a) -> Self {
        Self { is_blocked: Box::new(is_blocked), ..self }
    }

    /// Sets the legend's words for goals and for blocked states.
    pub fn legend_words(self, goal: &str, blocked: &str) -> Self {
        Self { legend_words: [goal.into(), blocked.into()], ..self }
    }

    /// Marks as much of a path as lies in the graph.
    pub fn path(self, states: &'a [S::State]) -> Self {
        Self { path: states, ..self }
    }

    /// Sets the most nodes that are drawn with labels.
    pub fn max_labelled(self, nodes: usize) -> Self {
        Self { max_labelled: nodes, ..self }
    }

    /// Sets the title.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Adds a colour to the legend.
    pub fn key(mut self, colour: Colour, meaning: impl Into<String>) -> Self {
        self.keys.push((colour, meaning.into()));
        self
    }

    /// Adds a line under the legend.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Adds text among pinned nodes, such as an axis label. `size` scales its font from 1. Its
    /// node id starts with an underscore.
    pub fn caption(mut self, at: (f64, f64), text: impl Into<String>, size: f64) -> Self {
        self.captions.push((at, text.into(), size));
        self
    }

    /// Writes the DOT, buffered. The same picture always gives the same bytes.
    ///
    /// # Errors
    /// Those of `out`. Also, before anything is written, `InvalidInput` if two nodes share an id
    /// or a position is not finite.
    pub fn write(&self, out: impl Write) -> io::Result<()> {
        render::write(self, out)
    }
}

impl<S: StateSpace, Ty> Debug for Picture<'_, S, Ty> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Picture").field("title", &self.title).finish_non_exhaustive()
    }
}
