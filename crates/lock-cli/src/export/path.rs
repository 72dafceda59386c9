//! The path view: one shortest solution, with each turn on its edge.

use foldhash::HashMap;
use itertools::izip;
use lock_puzzle::Code;

use super::{Job, solutions};
use crate::failure::Failure;

/// Up to this many codes stand in one row. More wind back and forth, in about a slide's shape.
const ROW: usize = 7;

pub fn draw(job: &Job<'_>) -> Result<(), Failure> {
    let (Some(path), title) = job.solve()? else { return solutions::draw(job) };
    let steps = izip!(&path.states, &path.moves, &path.states[1..])
        .map(|(from, &turn, to)| (from.clone(), turn, to.clone(), 1));
    let graph = job
        .export(&job.puzzle.lock)
        .flow([job.puzzle.start.clone()], steps)
        .map_err(|error| job.refusal(error))?;
    let places: HashMap<&Code, usize> = path.states.iter().zip(0..).collect();
    let columns = if places.len() <= ROW { ROW } else { (places.len() * 3 / 2).isqrt().max(5) };
    let position = |code: &Code| {
        let (row, along) = (places[code] / columns, places[code] % columns);
        (1.9 * if row % 2 == 0 { along } else { columns - 1 - along } as f64, 1.3 * row as f64)
    };
    let picture =
        job.picture(&graph, |code| job.wheels().format(code)).title(title).positions(position);
    let picture = picture
        .edge_labels(ToString::to_string)
        .goals(|code| code == &path.states[path.moves.len()]);
    job.write(|out| picture.path(&path.states).write(out))
}
