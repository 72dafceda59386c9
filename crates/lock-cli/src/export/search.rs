//! The search view: what each algorithm expanded, side by side.

use lock_puzzle::{Algorithm, RankedLock, StoreKind};
use search_core::{Outcome, Ranked, Side, StateSpace, Symmetric};
use search_graph::{Colour, Picture};

use super::Job;
use super::grid::Grid;
use crate::failure::{Failure, Proved};
use crate::output::counted;
use crate::solve::at_least;

const UNTOUCHED: Colour = Colour(0xeceef2);
const DISCOVERED: Colour = Colour(0xb4d6ea);
const FROM_START: Colour = Colour(0x2166ac);
const FROM_TARGET: Colour = Colour(0xe08214);

/// Copies of the lock, as one space. A state is its panel and its rank there.
struct Panels<'a> {
    lock: RankedLock<'a>,
    count: u64,
    /// A heat map would hide its edges, so it gets none.
    has_edges: bool,
}

impl StateSpace for Panels<'_> {
    type State = (u64, u64);
    type Move = ();
    type Cost = u64;

    fn successors(&self, &(panel, state): &(u64, u64), mut emit: impl FnMut((), (u64, u64), u64)) {
        if self.has_edges {
            self.lock.successors(&state, |_, next, cost| emit((), (panel, next), cost));
        }
    }
}

impl Symmetric for Panels<'_> {}

impl Ranked for Panels<'_> {
    fn rank_count(&self) -> u64 {
        self.count * self.lock.rank_count()
    }
    fn rank(&self, &(panel, state): &(u64, u64)) -> u64 {
        panel * self.lock.rank_count() + state
    }
    fn unrank(&self, rank: u64) -> (u64, u64) {
        (rank / self.lock.rank_count(), rank % self.lock.rank_count())
    }
}

pub fn draw(job: &Job<'_>) -> Result<(), Failure> {
    let mut algorithms = vec![
        (Algorithm::Bfs, "BFS"),
        (Algorithm::Bidirectional, "Bidirectional"),
        (Algorithm::AStar, "A*"),
    ];
    algorithms.retain(|&(algorithm, _)| {
        [Algorithm::Auto, algorithm].contains(&job.args.algorithm.into())
    });
    let (target, count) = (job.puzzle.target()?, algorithms.len() as u64);
    let (lock, wheels, start) = (job.whole_lock(count)?, job.wheels(), &job.puzzle.start);
    let grid = Grid::new(wheels, start);
    let panels = Panels { lock, count, has_edges: grid.is_labelled };
    let graph = job.export(&panels).undirected().full().map_err(|error| job.refusal(error))?;
    let traces: Vec<_> = algorithms
        .iter()
        .map(|&(algorithm, _)| trace(job, lock, algorithm))
        .collect::<Result<_, _>>()?;

    // Panels stand side by side, unless the lock is much wider than it is tall.
    let (width, height) = grid.size;
    let gap = 1.5 + width.max(height) / 14.0;
    let stride =
        if width > 2.5 * height { (0.0, height + gap) } else { (width.max(3.0) + gap, 0.0) };
    let corner = |panel: u64| (panel as f64 * stride.0, panel as f64 * stride.1);
    let name = |&(_, state): &(u64, u64)| wheels.format(&lock.code(state));
    let phrase = job.solve()?.1;
    let mut picture = Picture::labelled(&graph, name)
        .ids(|at| {
            if count == 1 {
                name(at)
            } else {
                format!("{} {}", algorithms[at.0 as usize].0, name(at))
            }
        })
        .title(format!("What was searched: {phrase}"))
        .max_labelled(if grid.is_labelled { usize::MAX } else { 0 })
        .positions(|&(panel, state)| {
            let (x, y) = grid.position(&lock.code(state));
            (x + corner(panel).0, y + corner(panel).1)
        })
        .route(|a, b| grid.route(&lock.code(a.1), &lock.code(b.1)))
        .colours(|&(panel, state)| traces[panel as usize].0[state as usize])
        .starts(|at| at.1 == lock.state(start))
        .goals(|at| at.1 == lock.state(target))
        .blocked(|at| lock.is_dead(at.1))
        .legend_words("target", "deadend");
    for (colour, meaning) in [
        (FROM_START, "expanded from the start"),
        (FROM_TARGET, "expanded from the target"),
        (DISCOVERED, "discovered"),
    ] {
        if traces.iter().any(|trace| trace.0.contains(&colour)) {
            picture = picture.key(colour, meaning);
        }
    }
    for (panel, ((_, title), (_, expanded))) in (0..).zip(algorithms.iter().zip(&traces)) {
        let at = (corner(panel).0 + (width - 1.0) / 2.0, corner(panel).1 - 0.2 - gap / 2.0);
        picture =
            picture.caption(at, format!("{title}: {} expanded", counted(*expanded, "state")), 1.2);
    }
    picture = grid.explain().into_iter().fold(picture, Picture::note);
    job.write(|out| picture.captions(!job.args.no_captions).write(out))
}

/// Each state's colour after `algorithm` has run, and how many expansions it made.
fn trace(
    job: &Job<'_>,
    lock: RankedLock<'_>,
    algorithm: Algorithm,
) -> Result<(Vec<Colour>, u64), Failure> {
    let target = job.puzzle.target()?;
    let mut colours = vec![UNTOUCHED; lock.rank_count() as usize];
    // A sweep would finish its last layer, and so show more than the textbook algorithm does.
    let solver = job
        .supervisor
        .solver(&job.puzzle.lock, at_least(job.puzzle, target))
        .algorithm(algorithm)
        .store(StoreKind::Hashed);
    let paint = |code: &_, side| {
        let state = lock.state(code);
        colours[state as usize] = if side == Side::Forward { FROM_START } else { FROM_TARGET };
        lock.successors(&state, |_, next, _| {
            if colours[next as usize] == UNTOUCHED {
                colours[next as usize] = DISCOVERED;
            }
        });
    };
    let solution = solver.observe(paint).solve(&job.puzzle.start, target);
    match solution.map_err(|error| Failure::from_lock(&job.puzzle.place, error))?.outcome {
        Outcome::Stopped(stop) => {
            Err(Failure::Stopped(stop.reason, Proved::AtLeast(stop.min_moves)))
        }
        outcome => Ok((colours, outcome.stats().expanded)),
    }
}
