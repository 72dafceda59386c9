//! The rows on locks.

use std::io::{BufWriter, Write};

use lock_puzzle::{Algorithm, Lock, RankedLock};
use pathfinding::prelude as peer;
use petgraph::dot::{Config, Dot};
use search_core::{Guided, Search};
use search_graph::{Export, Picture, Route};

use crate::common::{classic, lock_with, moves, neighbours, random_lock};
use crate::{Memory, Row, Sample, Trial};

pub fn rows() -> Vec<Row> {
    let sweep = |name: &str, run: fn(Trial) -> Sample| Row {
        rounds: 1,
        is_slow: true,
        ..Row::new(format!("Explore {name}"), 60.0, run)
    };
    vec![
        Row::new("Classic lock, 1,000 targets: `auto` against A*", 2.0, |trial| {
            targets(trial, Algorithm::Auto, |lock, to| {
                Some(
                    peer::astar(
                        &0,
                        |s| moves::<8, _>(lock, s),
                        |s| lock.estimate(s, &to),
                        |&s| s == to,
                    )?
                    .0,
                )
            })
        }),
        Row::new("Classic lock: BFS", 25.0, |trial| {
            targets(trial, Algorithm::Bfs, |lock, to| {
                peer::bfs(&0, |s| neighbours::<8, _>(lock, s), |&s| s == to)
            })
        }),
        Row::new("Classic lock: bidirectional BFS", 4.0, |trial| {
            targets(trial, Algorithm::Bidirectional, |lock, to| {
                let next = |state: &u64| neighbours::<8, _>(lock, state);
                peer::bfs_bidirectional(&0, &to, next, next)
            })
        }),
        Row {
            speedup: 200.0,
            is_slow: false,
            ..sweep("7x10, 20% deadends", |trial| crowded::<14>(trial, &[10; 7]))
        },
        sweep("23x2", |trial| crowded::<23>(trial, &[2; 23])),
        sweep("15x3", |trial| crowded::<30>(trial, &[3; 15])),
        sweep("8x7", |trial| crowded::<16>(trial, &[7; 8])),
        sweep("6x16", |trial| crowded::<12>(trial, &[16; 6])),
        sweep("5x23", |trial| crowded::<10>(trial, &[23; 5])),
        sweep("radix 8, 100, 100, 100", |trial| crowded::<8>(trial, &[8, 100, 100, 100])),
        sweep("radix 5, 36, 2, 11, 60, 3, 9", |trial| {
            crowded::<13>(trial, &[5, 36, 2, 11, 60, 3, 9])
        }),
        Row::new("Explore 9x10: two threads against our one", 1.7, threads),
        Row::new("Explore a maze of over 10,000 layers", 5.0, maze),
        Row {
            memory: Memory::BytesPerState(4.0),
            ..Row::new("Dense BFS with paths, no sweep, 7x10", 15.0, dense)
        },
        Row::new("Export 6x10: time per 100 MB, against petgraph's `Dot`", 1.5, export),
    ]
}

fn targets(
    trial: Trial,
    algorithm: Algorithm,
    peer: impl Fn(&RankedLock<'_>, u64) -> Option<Vec<u64>>,
) -> Sample {
    let (lock, targets) = classic(trial.seed);
    let (ranked, start, mut solver) =
        (lock.ranked().unwrap(), lock.wheels().zero(), lock.solver().algorithm(algorithm));
    let mut ours =
        |to| solver.solve(&start, &ranked.code(to)).unwrap().outcome.into_result().unwrap();
    trial.race(
        || targets.iter().map(|&to| ours(to).map_or(0, |path| path.states.len() as u64)).sum(),
        || targets.iter().map(|&to| peer(&ranked, to).map_or(0, |path| path.len() as u64)).sum(),
    )
}

fn reachable(lock: &Lock, threads: usize) -> u64 {
    lock.solver().threads(threads).explore(&lock.wheels().zero()).unwrap().unwrap().reachable()
}

fn explore<const MOST: usize>(trial: Trial, lock: &Lock) -> Sample {
    let ranked = lock.ranked().unwrap();
    trial.race(
        || reachable(lock, 1),
        || peer::bfs_reach(0, |s| neighbours::<MOST, _>(&ranked, s)).count() as u64,
    )
}

fn crowded<const MOST: usize>(trial: Trial, radices: &[u32]) -> Sample {
    explore::<MOST>(trial, &random_lock(radices, 0.2, trial.seed))
}

fn threads(trial: Trial) -> Sample {
    let lock = lock_with(&[10; 9], []);
    trial.race(|| reachable(&lock, 2), || reachable(&lock, 1))
}

fn maze(trial: Trial) -> Sample {
    let lock = corridors(trial.seed);
    assert!(
        Search::new(&lock.ranked().unwrap(), 0).dense().explore().unwrap().layers.len() > 10_000
    );
    explore::<4>(trial, &lock)
}

/// The goal is never met, so both sides hold a way back from every state.
fn dense(trial: Trial) -> Sample {
    let lock = random_lock(&[10; 7], 0.2, trial.seed);
    let lock = lock.ranked().unwrap();
    trial.race(
        || Search::new(&lock, 0).dense().bfs(|&state| state == u64::MAX).stats().expanded,
        || crate::others::exhaust::<14, _>(&lock, 0),
    )
}

/// Counts what it is given.
struct Tally(u64);

impl Write for Tally {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0 += std::hint::black_box(bytes).len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// Both write the same graph, with a name, a colour and a position for each node.
fn export(trial: Trial) -> Sample {
    let lock = random_lock(&[10; 6], 0.05, trial.seed);
    let (wheels, lock) = (lock.wheels(), lock.ranked().unwrap());
    let states = Export::new(&lock).undirected().full().unwrap();
    let (graph, name) = (states.graph(), |&state: &u64| wheels.format(&lock.code(state)));
    let bytes = std::cell::Cell::new(0);
    let tally = |write: &dyn Fn(&mut Tally)| {
        let mut out = Tally(0);
        write(&mut out);
        bytes.set(out.0);
        graph.edge_count() as u64
    };
    let ours = |out: &mut Tally| {
        let picture = Picture::labelled(&states, name)
            .ids(name)
            .colours(|&state| search_graph::Colour(state as u32));
        let picture = picture.positions(|&state| ((state % 1000) as f64, (state / 1000) as f64));
        picture.route(|_, _| Route::Hidden).write(out).unwrap();
    };
    let theirs = |out: &mut Tally| {
        let node = |_, (_, state): (_, &u64)| {
            format!(
                "label=\"{}\",fillcolor=\"#{state:06x}\",pos=\"{},{}\"",
                name(state),
                state % 1000 * 11,
                state / 1000 * 11
            )
        };
        let dot = Dot::with_attr_getters(
            graph,
            &[Config::NodeNoLabel, Config::EdgeNoLabel],
            &|_, _| String::new(),
            &node,
        );
        write!(BufWriter::with_capacity(1 << 16, out), "{dot:?}").unwrap();
    };
    let sample = trial.race(|| tally(&ours), || tally(&theirs));
    Sample { seconds: sample.seconds * 1e8 / bytes.get() as f64, ..sample }
}

/// Corridors three cells wide, each joined to the next by one door near an end.
pub fn corridors(seed: u64) -> Lock {
    const SIDE: u64 = 1000;
    let mut rng = fastrand::Rng::with_seed(seed);
    let doors: Vec<_> = (0..SIDE / 4).map(|nth| nth % 2 * 800 + rng.u64(..199)).collect();
    let is_dead = |row: u64, column: u64| {
        column == SIDE - 1 || row == SIDE - 1 || row % 4 == 3 && column != doors[row as usize / 4]
    };
    lock_with(&[SIDE as u32; 2], (0..SIDE * SIDE).filter(|rank| is_dead(rank / SIDE, rank % SIDE)))
}
