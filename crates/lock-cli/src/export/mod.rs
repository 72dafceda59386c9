//! `openlock export`.

mod destination;
mod full;
mod graphviz;
mod grid;
mod path;
mod search;
mod solutions;

use std::io::{self, Write};

use lock_puzzle::{Algorithm, Lock, RankedLock, Turn, Wheels};
use search_core::{Path, StateSpace};
use search_graph::petgraph::EdgeType;
use search_graph::{Export, Picture, StateGraph};

use self::destination::Destination;
use crate::args::{self, Format, View};
use crate::failure::Failure;
use crate::output::counted;
use crate::puzzle::{Puzzle, Puzzles};
use crate::solve::shortest;
use crate::supervisor::Supervisor;

/// Up to this many states are drawn with their codes.
const MAX_LABELLED: usize = 256;

pub fn run(args: &args::Export, supervisor: &Supervisor) -> Result<(), Failure> {
    if args.common.format != Format::Text {
        return Err(Failure::at("--format", "`export` always writes DOT"));
    }
    if Algorithm::from(args.algorithm) != Algorithm::Auto && args.view != View::Search {
        return Err(Failure::at("--algorithm", "only --view search shows an algorithm"));
    }
    let destination = Destination::choose(args)?;
    let (_, puzzle) = Puzzles::open(&args.common)?.only(supervisor)?;
    let job = Job { args, puzzle: &puzzle, supervisor, destination };
    match args.view {
        View::Full => full::draw(&job),
        View::Solutions => solutions::draw(&job),
        View::Path => path::draw(&job),
        View::Search => search::draw(&job),
    }
}

/// What every view needs.
struct Job<'a> {
    args: &'a args::Export,
    puzzle: &'a Puzzle,
    supervisor: &'a Supervisor,
    destination: Destination,
}

impl<'a> Job<'a> {
    fn wheels(&self) -> &'a Wheels {
        self.puzzle.lock.wheels()
    }

    fn export<'s, S: StateSpace>(&self, space: &'s S) -> Export<'s, S> {
        Export::new(space).max_nodes(self.args.max_nodes).max_edges(self.args.max_edges)
    }

    /// A picture in which each state is labelled and identified by its `name`.
    fn picture<'p, S: StateSpace<Move = Turn, Cost = u64>, Ty: EdgeType>(
        &self,
        graph: &'p StateGraph<S, Ty>,
        name: impl Fn(&S::State) -> String + Copy + 'p,
    ) -> Picture<'p, S, Ty> {
        let picture = Picture::labelled(graph, name).ids(name).legend_words("target", "deadend");
        picture.moves(ToString::to_string).captions(!self.args.no_captions)
    }

    /// The lock by ranks, if `copies` of all its states are within the limit.
    fn whole_lock(&self, copies: u64) -> Result<RankedLock<'a>, Failure> {
        let fits = |count: u64| count.saturating_mul(copies) <= self.args.max_nodes.into();
        let ranked =
            self.puzzle.lock.ranked().filter(|_| self.wheels().state_count().is_some_and(fits));
        ranked.ok_or_else(|| self.refusal(search_graph::Error::TooManyNodes(self.args.max_nodes)))
    }

    fn refusal(&self, error: search_graph::Error) -> Failure {
        let (what, most) = match error {
            search_graph::Error::TooManyNodes(most) => ("node", most),
            search_graph::Error::TooManyEdges(most) => ("edge", most),
            error => return Failure::at(&self.puzzle.place, error),
        };
        let smaller = match self.args.view {
            View::Full => {
                "--view solutions, which shows only the shortest solutions, or --view search, which has no edges"
            }
            View::Search => {
                "one --algorithm, or --view solutions, which shows only the shortest solutions"
            }
            View::Solutions => "--view path, which shows one solution",
            View::Path => "a nearer target",
        };
        let size = counted(most.into(), what);
        Failure::Bad(format!(
            "this view has more than {size}; raise --max-{what}s, or try {smaller}"
        ))
    }

    /// A shortest path or why there is none, and a phrase that says so.
    fn solve(&self) -> Result<(Option<Path<Lock>>, String), Failure> {
        let path = shortest(self.puzzle, Algorithm::Auto, self.supervisor)?.path;
        let (from, to) =
            (self.wheels().format(&self.puzzle.start), self.wheels().format(self.puzzle.target()?));
        Ok(match path {
            Ok(path) => {
                let phrase = format!("{from} to {to} in {}", counted(path.cost, "move"));
                (Some(path), phrase)
            }
            Err(reason) => (None, format!("no solution, since {reason}")),
        })
    }

    fn write(&self, dot: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
        self.destination.write(self.supervisor, dot)
    }
}
