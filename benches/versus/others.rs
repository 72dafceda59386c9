//! The rows on large hashed searches, the 15-puzzle and grids.

use std::time::Instant;

use fastrand::Rng;
use pathfinding::prelude as peer;
use puzzles::grid::{Cell, Grid};
use puzzles::{korf, pancakes::Pancakes, tile_patterns::Patterns, tiles::Tiles};
use search_core::{Guided, Ranked, Search, StateSpace};
use search_graph::Export;

use crate::common::{moves, neighbours, random_lock};
use crate::{Case, Memory, Row, Sample, Trial};

pub fn rows() -> Vec<Row> {
    let case = |name: &str, run: fn(Trial) -> Sample| -> Case { (name.into(), Box::new(run)) };
    let large = vec![
        case("10 pancakes", |trial| hashed::<9, _>(trial, &Pancakes::new(10))),
        case("2x5 tiles", |trial| hashed::<4, _>(trial, &Tiles::new(2, 5).unwrap())),
        case("7x10", |trial| {
            hashed::<14, _>(trial, &random_lock(&[10; 7], 0.2, trial.seed).ranked().unwrap())
        }),
    ];
    vec![
        Row {
            mean_speedup: 4.0,
            memory: Memory::ShareOfPeer(0.7),
            ..Row::worst_of("Hashed BFS", 2.0, large)
        },
        Row::new("Hashed bidirectional BFS, 14 pancakes", 3.0, bidirectional),
        Row {
            memory: Memory::ShareOfPeer(0.6),
            ..Row::new("A*, Korf's instance 2", 5.0, |trial| korf_2(trial, false))
        },
        Row::new("IDA*, Korf's instance 2", 7.0, |trial| korf_2(trial, true)),
        Row {
            rounds: 1,
            ..Row::new("Korf's 100 with pattern databases, against instance 3 alone", 2.0, korf_100)
        },
        Row::new("A* on a 512x512 grid, 100 queries, against the faster of two peers", 3.0, grid),
    ]
}

/// The peer's BFS, with parents, over everything. Returns the states that it expanded.
pub fn exhaust<const MOST: usize, S: StateSpace<State = u64>>(space: &S, start: u64) -> u64 {
    let mut expanded = 0;
    let next = |state: &u64| {
        expanded += 1;
        neighbours::<MOST, _>(space, state)
    };
    assert!(peer::bfs(&start, next, |&state| state == u64::MAX).is_none());
    expanded
}

fn hashed<const MOST: usize, S: Ranked<State = u64>>(trial: Trial, space: &S) -> Sample {
    let start = space.unrank(0);
    trial.race(
        || Search::new(space, start).bfs(|&state| state == u64::MAX).stats().expanded,
        || exhaust::<MOST, _>(space, start),
    )
}

/// A random stack that needs 13 flips, which makes both sides store millions of states.
fn bidirectional(trial: Trial) -> Sample {
    let (stacks, mut rng) = (Pancakes::new(14), Rng::with_seed(trial.seed));
    let (goal, next) = (stacks.sorted(), |stack: &u64| neighbours::<13, _>(&stacks, stack));
    let flips = |&stack: &u64| {
        Search::new(&stacks, stack).idastar(|&s| s == goal, |s| stacks.gaps(s)).unwrap().cost
    };
    let start = std::iter::repeat_with(|| stacks.unrank(rng.u64(..stacks.rank_count())))
        .find(|s| flips(s) == 13)
        .unwrap();
    trial.race(
        || Search::new(&stacks, start).bidirectional_bfs(goal).unwrap().states.len() as u64,
        || peer::bfs_bidirectional(&start, &goal, next, next).unwrap().len() as u64,
    )
}

fn korf_2(trial: Trial, is_iterative: bool) -> Sample {
    let (tiles, board) = (Tiles::new(4, 4).unwrap(), korf::INSTANCES[1].0);
    let (goal, next) = (tiles.goal(), |board: &u64| moves::<4, _>(&tiles, board));
    let (is_goal, estimate) = (|&board: &u64| board == goal, |board: &u64| tiles.manhattan(board));
    let search = || Search::new(&tiles, board);
    if is_iterative {
        let theirs = || peer::idastar(&board, next, estimate, is_goal).unwrap().1.into();
        trial.race(|| search().idastar(is_goal, estimate).unwrap().cost.into(), theirs)
    } else {
        let theirs = || peer::astar(&board, next, estimate, is_goal).unwrap().1.into();
        trial.race(|| search().astar(is_goal, estimate).unwrap().cost.into(), theirs)
    }
}

fn korf_100(trial: Trial) -> Sample {
    let (tiles, third) = (Tiles::new(4, 4).unwrap(), korf::INSTANCES[2].0);
    let goal = tiles.goal();
    let ours = || {
        let patterns = Patterns::new(&tiles, None).unwrap();
        let solve = |board| Search::new(&tiles, board).idastar_with(&patterns).unwrap().cost;
        let solved = korf::INSTANCES.map(|(board, _)| (board, solve(board)));
        assert_eq!(solved, korf::INSTANCES);
        solved[2].1.into()
    };
    let next = |board: &u64| moves::<4, _>(&tiles, board);
    trial.race(ours, || {
        peer::idastar(&third, next, |b| tiles.manhattan(b), |&b| b == goal).unwrap().1.into()
    })
}

/// Rooms of 16x16 cells, with a door in most walls. petgraph gets its graph built for free.
fn grid(trial: Trial) -> Sample {
    let mut rng = Rng::with_seed(trial.seed);
    let doors: Vec<_> = (0..32 * 32).map(|_| (rng.u16(1..20), rng.u16(1..20))).collect();
    let grid = Grid::new(512, 512, |(x, y)| {
        let (north, west) = doors[usize::from(y / 16 * 32 + x / 16)];
        (y % 16 > 0 || x % 16 == north) && (x % 16 > 0 || y % 16 == west)
    });
    let mut cell = || {
        std::iter::repeat_with(|| (rng.u16(..512), rng.u16(..512)))
            .find(|&cell| grid.is_open(cell))
            .unwrap()
    };
    let queries: Vec<(Cell, Cell)> = (0..100).map(|_| (cell(), cell())).collect();
    let total = |solve: &mut dyn FnMut(Cell, Cell) -> Option<u32>| {
        queries.iter().filter_map(|&(a, b)| solve(a, b)).map(u64::from).sum()
    };

    let mut search = Search::new(&grid, (0, 0)).dense();
    let mut ours = |from, to| {
        let outcome =
            search.start_at(from).astar(|&cell| cell == to, |cell| grid.estimate(cell, &to));
        outcome.into_result().unwrap().map(|path| path.cost)
    };
    let mut by_pathfinding = |from, to| {
        Some(
            peer::astar(
                &from,
                |c| moves::<8, _>(&grid, c),
                |c| grid.estimate(c, &to),
                |&c| c == to,
            )?
            .1,
        )
    };
    let sample = trial.race(|| total(&mut ours), || total(&mut by_pathfinding));
    if trial.side == crate::Side::Ours {
        return sample;
    }

    let states = Export::new(&grid).full().unwrap();
    let (graph, node) =
        (states.graph(), |cell| petgraph::graph::NodeIndex::new(grid.rank(&cell) as usize));
    let mut by_petgraph = |from, to| {
        let estimate = |at| grid.estimate(&graph[at], &to);
        Some(
            petgraph::algo::astar(
                graph,
                node(from),
                |at| at == node(to),
                |edge| edge.weight().cost,
                estimate,
            )?
            .0,
        )
    };
    let began = Instant::now();
    assert_eq!(total(&mut by_petgraph), sample.answer);
    Sample { seconds: sample.seconds.min(began.elapsed().as_secs_f64()), ..sample }
}
