//! The solutions view: all shortest solutions or, if there are none, the wall that shows why.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use lock_puzzle::{Code, Lock, Turn};
use num_bigint::BigUint;
use search_core::{Limits, Path, Search, ShortestPaths, StateSpace};
use search_graph::{Picture, Route};

use super::grid::Grid;
use super::{Job, MAX_LABELLED, full};
use crate::failure::{Failure, Proved};
use crate::solve::count_solutions;

/// A large graph is drawn on the lock's own grid, if that has at most this many cells.
const MAX_GRID: u64 = 100_000;

type Move = (Code, Turn, Code, u64);

pub fn draw(job: &Job<'_>) -> Result<(), Failure> {
    let (lock, wheels, start, target) =
        (&job.puzzle.lock, job.wheels(), &job.puzzle.start, job.puzzle.target()?);
    let (path, phrase) = job.solve()?;
    let has_grid = wheels.state_count().is_some_and(|count| count <= MAX_GRID);
    let (root, mut moves, title) = match &path {
        Some(path) => {
            let paths = all_like(path, job)?;
            let count = paths.count::<BigUint>().expect("a big integer cannot overflow");
            let moves =
                paths.moves().map(|(from, &turn, to, cost)| (from.clone(), turn, to.clone(), cost));
            (start, moves.collect_vec(), format!("{phrase}: {}", count_solutions(&count)))
        }
        None => match enclosure(
            job,
            if has_grid { MAX_LABELLED as u32 / 4 } else { job.args.max_nodes },
        )? {
            Some((root, moves)) => (root, moves, phrase[..1].to_uppercase() + &phrase[1..]),
            None => return full::draw(job),
        },
    };
    add_deadends(lock, root, path.as_ref().map(|_| target), &mut moves);
    let graph = job.export(lock).flow([root, start, target].into_iter().unique().cloned(), moves);
    let graph = graph.map_err(|error| job.refusal(error))?;

    let is_large = graph.graph().node_count() > MAX_LABELLED;
    let grid = is_large
        .then(|| Grid::around(wheels, start, graph.graph().node_weights(), MAX_GRID))
        .flatten();
    let mut picture = job
        .picture(&graph, |code| wheels.format(code))
        .title(title)
        .starts(|code| code == start)
        .goals(|code| code == target)
        .blocked(|code| lock.is_dead(code))
        .path(path.as_ref().map_or(&[], |path| &path.states));
    if let Some(grid) = &grid {
        picture = picture.positions(|code| grid.position(code)).route(|_, _| Route::Hidden);
        picture = grid.explain().into_iter().fold(grid.add_axes(picture), Picture::note);
        picture = picture.note("a blank code is on no shortest solution");
    }
    job.write(|out| picture.write(out))
}

/// All the solutions that are as short as `path`, unless they have too many codes.
fn all_like(path: &Path<Lock>, job: &Job<'_>) -> Result<ShortestPaths<Lock>, Failure> {
    let (lock, supervisor, most) = (&job.puzzle.lock, job.supervisor, job.args.max_nodes as usize);
    let too_many = || job.refusal(search_graph::Error::TooManyNodes(job.args.max_nodes));
    if has_more_codes(path, lock, most) {
        return Err(too_many());
    }
    let (target, proved) = (job.puzzle.target()?, Proved::Moves(path.cost));
    let search = Search::new(lock, job.puzzle.start.clone()).limits(supervisor.limits());
    let mut search = search.on_progress(|progress| supervisor.note(progress, proved));
    let outcome =
        search.all_shortest(|code| code == target, |code| lock.wheels().distance(code, target));
    let paths = outcome.into_result().map_err(|stop| Failure::Stopped(stop.reason, proved))?;
    paths.filter(|paths| paths.states().len() <= most).ok_or_else(too_many)
}

/// Whether a quick look finds more than `most` codes on shortest solutions. Each straight stretch of
/// `path` can be swapped for any other straight way between its ends, so random ones are tried.
fn has_more_codes(path: &Path<Lock>, lock: &Lock, most: usize) -> bool {
    const PATIENCE: usize = 16;
    let (wheels, mut rng) = (lock.wheels(), fastrand::Rng::with_seed(0));
    if wheels.state_count().is_some_and(|count| count <= most as u64) {
        return false;
    }
    let (mut found, mut rest): (HashSet<_>, _) =
        (path.states.iter().cloned().collect(), &path.states[..]);
    while rest.len() > 1 && found.len() <= most {
        let len = (0..)
            .zip(rest)
            .take_while(|&(moves, code)| wheels.distance(&rest[0], code) == moves)
            .count();
        let (from, to, mut misses) = (&rest[0], &rest[len - 1], 0);
        while misses < PATIENCE && found.len() <= most {
            let (mut walk, known) = (vec![from.clone()], found.len());
            // Each walk favours other wheels, so that the walks spread to the far corners.
            let favour: Vec<_> = wheels.radices().iter().map(|_| rng.f64()).collect();
            while let Some(here) = walk.last().filter(|&here| here != to) {
                let (mut best, left) = (None, (len - walk.len()) as u64);
                lock.successors(here, |turn, next, _| {
                    let draw = rng.f64() * favour[turn.wheel as usize - 1];
                    if best.as_ref().is_none_or(|&(most, _)| draw > most)
                        && wheels.distance(&next, to) < left
                    {
                        best = Some((draw, next));
                    }
                });
                match best {
                    Some((_, next)) => walk.push(next),
                    None => walk.clear(),
                }
            }
            found.extend(walk);
            misses = if found.len() > known { 0 } else { misses + 1 };
        }
        rest = &rest[len - 1..];
    }
    found.len() > most
}

/// The end that is shut in with at most `most` states, and the moves outward from it.
fn enclosure<'a>(job: &Job<'a>, most: u32) -> Result<Option<(&'a Code, Vec<Move>)>, Failure> {
    let (lock, ends) = (&job.puzzle.lock, [&job.puzzle.start, job.puzzle.target()?]);
    // Doubling finds the tighter end without exploring far from the other.
    for size in (0..=most.max(1).ilog2()).rev().map(|halvings| most >> halvings) {
        for end in ends.into_iter().sorted_by_key(|end| !lock.is_dead(end)) {
            let limits: Limits = job.supervisor.limits().max_expansions(size.into());
            let mut states = Vec::new();
            let explored = Search::new(lock, end.clone())
                .limits(limits)
                .observe(|code, _| states.push(code.clone()))
                .explore();
            match explored {
                Ok(found) => {
                    let depths = (0..)
                        .zip(found.layers)
                        .flat_map(|(depth, size)| std::iter::repeat_n(depth, size as usize));
                    let depths: HashMap<&Code, u64> = states.iter().zip(depths).collect();
                    let mut moves = Vec::new();
                    for from in &states {
                        lock.successors(from, |turn, to, cost| {
                            moves.extend(
                                (depths[&to] > depths[from])
                                    .then(|| (from.clone(), turn, to, cost)),
                            );
                        });
                    }
                    return Ok(Some((end, moves)));
                }
                Err(stop) if stop.reason == search_core::Reason::Expansions => {}
                Err(stop) => return Err(Failure::Stopped(stop.reason, Proved::Nothing)),
            }
        }
    }
    Ok(None)
}

/// Links each deadend beside the graph from its shallowest neighbours there. `moves` come in
/// order of flow from `root`, and nothing leads on from the `goal`.
fn add_deadends(lock: &Lock, root: &Code, goal: Option<&Code>, moves: &mut Vec<Move>) {
    let mut depths: HashMap<&Code, u64> = [(root, 0)].into_iter().collect();
    for (from, _, to, _) in moves.iter() {
        depths.insert(to, depths[from] + 1);
    }
    let states = depths.into_iter().filter(|&(code, _)| Some(code) != goal && !lock.is_dead(code));
    let (mut linked, mut links) = (HashSet::default(), Vec::new());
    for (_, layer) in &states.map(|(code, depth)| (depth, code)).sorted().chunk_by(|state| state.0)
    {
        let first = links.len();
        for (_, from) in layer {
            let dead = lock
                .wheels()
                .neighbours(from)
                .into_iter()
                .filter(|(_, to)| lock.is_dead(to) && !linked.contains(to));
            links.extend(dead.map(|(turn, to)| (from.clone(), turn, to, 1)));
        }
        linked.extend(links[first..].iter().map(|link| link.2.clone()));
    }
    moves.extend(links);
}
