//! The full view: every state, and every turn between live states.

use itertools::Itertools;
use search_graph::{Picture, Route};

use super::Job;
use super::grid::Grid;
use crate::failure::Failure;
use crate::output::counted;

pub fn draw(job: &Job<'_>) -> Result<(), Failure> {
    let (lock, wheels) = (job.whole_lock(1)?, job.wheels());
    let graph = job.export(&lock).undirected().full().map_err(|error| job.refusal(error))?;
    let (path, phrase) = match &job.puzzle.target {
        Some(_) => job.solve()?,
        None => (
            None,
            format!(
                "{} from {}",
                counted(graph.graph().node_count() as u64, "state"),
                wheels.format(&job.puzzle.start)
            ),
        ),
    };
    let path = path.iter().flat_map(|path| &path.states).map(|code| lock.state(code)).collect_vec();
    let (start, target) =
        (lock.state(&job.puzzle.start), job.puzzle.target.as_ref().map(|code| lock.state(code)));

    let (grid, name) =
        (Grid::new(wheels, &job.puzzle.start), |&state: &u64| wheels.format(&lock.code(state)));
    let mut picture = job
        .picture(&graph, name)
        .title(format!("{}: {phrase}", shape(wheels.radices())))
        .positions(|&state| grid.position(&lock.code(state)))
        .route(|&a, &b| {
            if grid.is_labelled { grid.route(&lock.code(a), &lock.code(b)) } else { Route::Hidden }
        })
        .starts(|&state| state == start)
        .goals(|&state| Some(state) == target)
        .blocked(|&state| lock.is_dead(state))
        .path(&path);
    picture = grid.explain().into_iter().fold(grid.add_axes(picture), Picture::note);
    job.write(|out| picture.write(out))
}

fn shape(radices: &[u32]) -> String {
    match radices.iter().all_equal_value() {
        Ok(radix) => format!("{} of {radix}", counted(radices.len() as u64, "wheel")),
        Err(_) if radices.len() <= 12 => format!("Wheels of {}", radices.iter().join(" × ")),
        Err(_) => counted(radices.len() as u64, "wheel"),
    }
}
