//! Searches as most people write them: a closure that returns a `Vec`, tuples and structs as states,
//! and a fresh search for each query.
//!
//! Each has a *floor* too: the user's own successor and estimate code, called as often and on the
//! same states as the peer calls it.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::hash::Hash;
use std::hint::black_box;

use fastrand::Rng;
use ordered_float::OrderedFloat;
use pathfinding::prelude as peer;
use puzzles::rush_hour::RushHour;
use search_core::{StateSpace, from_fn, from_weighted_fn};

use crate::{Case, Row, Sample, Side, Trial};

type Race = fn(Trial) -> Sample;
type Turns = Vec<(Reindeer, u32)>;
type Cell = (i32, i32);
const SIDE: i32 = 141;
const CORNER: Cell = (SIDE - 1, SIDE - 1);
const STEPS: [Cell; 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];

pub fn rows() -> Vec<Row> {
    let cases: [(&str, Race); 12] = [
        ("BFS on a 141x141 grid", grid_bfs),
        ("A* on it, costs 1 to 9", grid_astar),
        ("position and facing, costs 1 and 1,000", facing),
        ("5,000 A* queries of radius 2", |trial| short_queries(trial, 2)),
        ("5,000 A* queries of radius 10", |trial| short_queries(trial, 10)),
        ("8-way A*, `f32` costs", eight_ways),
        ("the grid's whole table", grid_table),
        ("a table of 20,000 nodes, costs to 10^6", graph_table),
        ("states that hold a `BTreeSet`", keys),
        ("all shortest paths", all_paths),
        ("Rush Hour", rush_hour),
        ("Klotski", klotski),
    ];
    let cases =
        cases.into_iter().map(|(name, run)| -> Case { (name.into(), Box::new(run)) }).collect();
    vec![Row { mean_speedup: 1.7, above_floor: Some(2.0), ..Row::worst_of("Everyday", 1.0, cases) }]
}

/// Races `ours` and `peer`, two expressions that use `next` and perhaps `estimate`.
macro_rules! race {
    ($trial:expr, $next:ident, $estimate:ident, $ours:expr, $peer:expr) => {
        if $trial.side == Side::Floor {
            let (expanded, estimated) = (RefCell::new(Vec::new()), RefCell::new(Vec::new()));
            let answer = {
                let ($next, $estimate) =
                    (noting(&expanded, &$next), noting(&estimated, &$estimate));
                let _ = &$estimate;
                $peer
            };
            let floor = || {
                expanded.borrow().iter().for_each(|state| drop(black_box($next(state))));
                estimated.borrow().iter().for_each(|state| _ = black_box($estimate(state)));
                answer
            };
            $trial.race(floor, floor)
        } else {
            $trial.race(|| $ours, || $peer)
        }
    };
}

fn noting<'a, T: Clone, R>(
    calls: &'a RefCell<Vec<T>>,
    f: &'a impl Fn(&T) -> R,
) -> impl Fn(&T) -> R + Copy + 'a {
    move |argument| {
        calls.borrow_mut().push(argument.clone());
        f(argument)
    }
}

/// A cost of 1 to 9 to enter each cell, or 0 for a wall. The border is open, so the corners connect.
struct Map(Vec<Vec<u32>>);

impl Map {
    fn new(seed: u64, walls: f64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut cost = |x, y| {
            if x % (SIDE - 1) != 0 && y % (SIDE - 1) != 0 && rng.f64() < walls {
                0
            } else {
                rng.u32(1..=9)
            }
        };
        Self((0..SIDE).map(|y| (0..SIDE).map(|x| cost(x, y)).collect()).collect())
    }

    fn cost(&self, (x, y): Cell) -> Option<u32> {
        self.0.get(y as usize)?.get(x as usize).copied().filter(|&cost| cost > 0)
    }

    fn steps(&self, &(x, y): &Cell) -> Vec<(Cell, u32)> {
        STEPS
            .iter()
            .filter_map(|(dx, dy)| Some(((x + dx, y + dy), self.cost((x + dx, y + dy))?)))
            .collect()
    }

    fn neighbours(&self, &(x, y): &Cell) -> Vec<Cell> {
        STEPS
            .iter()
            .map(|(dx, dy)| (x + dx, y + dy))
            .filter(|&cell| self.cost(cell).is_some())
            .collect()
    }
}

fn manhattan(a: Cell, b: Cell) -> u32 {
    a.0.abs_diff(b.0) + a.1.abs_diff(b.1)
}

fn bfs<T: Clone + Eq + Hash>(
    trial: Trial,
    start: T,
    next: impl Fn(&T) -> Vec<T> + Copy,
    is_goal: impl Fn(&T) -> bool + Copy,
) -> Sample {
    let none = |_: &()| ();
    race!(
        trial,
        next,
        none,
        from_fn(start.clone(), next).bfs(is_goal).unwrap().states.len() as u64,
        peer::bfs(&start, next, is_goal).unwrap().len() as u64
    )
}

fn grid_bfs(trial: Trial) -> Sample {
    let map = Map::new(trial.seed, 0.2);
    bfs(trial, (0, 0), |cell| map.neighbours(cell), |&cell| cell == CORNER)
}

fn grid_astar(trial: Trial) -> Sample {
    let map = Map::new(trial.seed, 0.0);
    let (next, estimate, is_goal) = (
        |cell: &Cell| map.steps(cell),
        |&cell: &Cell| manhattan(cell, CORNER),
        |&cell: &Cell| cell == CORNER,
    );
    race!(
        trial,
        next,
        estimate,
        from_weighted_fn((0, 0), next).astar(is_goal, estimate).unwrap().cost.into(),
        u64::from(peer::astar(&(0, 0), next, estimate, is_goal).unwrap().1)
    )
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Reindeer {
    at: Cell,
    facing: u8,
}

/// A step costs 1 and a turn 1,000. The goal is near the centre.
fn reindeer(map: &Map) -> (impl Fn(&Reindeer) -> Turns + Copy, impl Fn(&Reindeer) -> bool + Copy) {
    let next = move |&Reindeer { at, facing }: &Reindeer| {
        let ahead = (at.0 + STEPS[usize::from(facing)].0, at.1 + STEPS[usize::from(facing)].1);
        let mut next = Vec::with_capacity(3);
        next.extend([1, 3].map(|turn| (Reindeer { at, facing: (facing + turn) % 4 }, 1000)));
        next.extend(map.cost(ahead).map(|_| (Reindeer { at: ahead, facing }, 1)));
        next
    };
    let reached: BTreeSet<Cell> = peer::bfs_reach((0, 0), |cell| map.neighbours(cell)).collect();
    let goal = (SIDE / 2..SIDE).map(|n| (n, n)).find(|cell| reached.contains(cell)).unwrap();
    (next, move |deer: &Reindeer| deer.at == goal)
}

fn facing(trial: Trial) -> Sample {
    let (map, start, none) =
        (Map::new(trial.seed, 0.25), Reindeer { at: (0, 0), facing: 0 }, |_: &()| ());
    let (next, is_goal) = reindeer(&map);
    race!(
        trial,
        next,
        none,
        from_weighted_fn(start, next).dijkstra(is_goal).unwrap().cost.into(),
        u64::from(peer::dijkstra(&start, next, is_goal).unwrap().1)
    )
}

fn all_paths(trial: Trial) -> Sample {
    let (map, start, estimate) =
        (Map::new(trial.seed, 0.25), Reindeer { at: (0, 0), facing: 0 }, |_: &Reindeer| 0);
    let (next, is_goal) = reindeer(&map);
    race!(
        trial,
        next,
        estimate,
        from_weighted_fn(start, next)
            .all_shortest(is_goal, estimate)
            .unwrap()
            .iter()
            .take(100)
            .count() as u64,
        peer::astar_bag(&start, next, estimate, is_goal).unwrap().0.take(100).count() as u64
    )
}

fn short_queries(trial: Trial, radius: i32) -> Sample {
    let (map, mut rng) = (Map::new(trial.seed, 0.0), Rng::with_seed(trial.seed));
    let query = |_| {
        let from = (rng.i32(radius..SIDE - radius), rng.i32(radius..SIDE - radius));
        (from, (from.0 + rng.i32(-radius..=radius), from.1 + rng.i32(-radius..=radius)))
    };
    let queries: Vec<(Cell, Cell)> = (0..5000).map(query).collect();
    let (next, estimate) =
        (|cell: &Cell| map.steps(cell), |&(from, to): &(Cell, Cell)| manhattan(from, to));
    let total = |solve: &dyn Fn(Cell, Cell) -> u32| {
        queries.iter().map(|&(from, to)| u64::from(solve(from, to))).sum::<u64>()
    };
    race!(
        trial,
        next,
        estimate,
        total(&|from, to| from_weighted_fn(from, next)
            .astar(|&at| at == to, |&at| estimate(&(at, to)))
            .unwrap()
            .cost),
        total(&|from, to| peer::astar(&from, next, |&at| estimate(&(at, to)), |&at| at == to)
            .unwrap()
            .1)
    )
}

fn eight_ways(trial: Trial) -> Sample {
    let map = Map::new(trial.seed, 0.1);
    let next = |&(x, y): &Cell| -> Vec<(Cell, OrderedFloat<f32>)> {
        let steps = itertools::iproduct!(-1..=1, -1..=1).filter(|&step| step != (0, 0));
        let length = |dx, dy| if dx == 0 || dy == 0 { 1.0 } else { std::f32::consts::SQRT_2 };
        steps
            .filter_map(|(dx, dy)| {
                Some((
                    (x + dx, y + dy),
                    OrderedFloat(length(dx, dy) * map.cost((x + dx, y + dy))? as f32),
                ))
            })
            .collect()
    };
    let estimate = |&(x, y): &Cell| {
        OrderedFloat((((CORNER.0 - x).pow(2) + (CORNER.1 - y).pow(2)) as f32).sqrt())
    };
    let is_goal = |&cell: &Cell| cell == CORNER;
    // The peer needs its floats wrapped, and we do not.
    let plain = |cell: &Cell| next(cell).into_iter().map(|(next, cost)| (next, cost.0));
    race!(
        trial,
        next,
        estimate,
        from_weighted_fn((0, 0), plain)
            .astar(is_goal, |cell| estimate(cell).0)
            .unwrap()
            .cost
            .round() as u64,
        peer::astar(&(0, 0), next, estimate, is_goal).unwrap().1.round() as u64
    )
}

fn table<T: Clone + Eq + Hash>(
    trial: Trial,
    start: T,
    next: impl Fn(&T) -> Vec<(T, u32)> + Copy,
) -> Sample {
    let none = |_: &()| ();
    race!(
        trial,
        next,
        none,
        from_weighted_fn(start.clone(), next)
            .distances()
            .unwrap()
            .iter()
            .map(|(_, cost)| u64::from(cost))
            .sum(),
        peer::dijkstra_all(&start, next).values().map(|&(_, cost)| u64::from(cost)).sum::<u64>()
    )
}

fn grid_table(trial: Trial) -> Sample {
    let map = Map::new(trial.seed, 0.0);
    table(trial, (0, 0), |cell| map.steps(cell))
}

fn graph_table(trial: Trial) -> Sample {
    let mut rng = Rng::with_seed(trial.seed);
    let edges: Vec<Vec<(usize, u32)>> = (0..20_000)
        .map(|_| (0..5).map(|_| (rng.usize(..20_000), rng.u32(1..=1_000_000))).collect())
        .collect();
    table(trial, 0, |&node| edges[node].clone())
}

/// Collects six keys in a small room.
fn keys(trial: Trial) -> Sample {
    let mut rng = Rng::with_seed(trial.seed);
    let places: Vec<Cell> = (0..6).map(|nth| (rng.i32(1..20), 3 * nth + rng.i32(0..3))).collect();
    let next = |((x, y), held): &(Cell, BTreeSet<char>)| {
        let cells = STEPS
            .iter()
            .map(|(dx, dy)| (x + dx, y + dy))
            .filter(|(x, y)| (0..20).contains(x) && (0..20).contains(y));
        let visit = |cell| {
            let mut held = held.clone();
            held.extend(
                places.iter().zip('a'..).find(|(place, _)| **place == cell).map(|(_, key)| key),
            );
            (cell, held)
        };
        cells.map(visit).collect()
    };
    bfs(trial, ((0, 0), BTreeSet::new()), next, |(_, held)| held.len() == 6)
}

fn rush_hour(trial: Trial) -> Sample {
    let (board, start) = RushHour::parse("IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM").unwrap();
    let next = |state: &u64| {
        let mut next = Vec::new();
        board.successors(state, |_, state, _| next.push(state));
        next
    };
    bfs(trial, start, next, |state| board.is_solved(state))
}

/// The classic layout, which has 25,955 positions. A cell holds the shape of the piece whose top left
/// corner it is, 9 for the rest of a piece, or 0.
fn klotski(trial: Trial) -> Sample {
    const SIZES: [(usize, usize); 5] = [(0, 0), (1, 1), (1, 2), (2, 1), (2, 2)];
    type Board = [[u8; 4]; 5];
    let next = |board: &Board| {
        let mut next = Vec::new();
        for (y, x) in
            itertools::iproduct!(0..5, 0..4).filter(|&(y, x)| !board[y][x].is_multiple_of(9))
        {
            let (shape, mut lifted) = (board[y][x], *board);
            let (width, height) = SIZES[usize::from(shape)];
            lifted[y..y + height].iter_mut().for_each(|row| row[x..x + width].fill(0));
            for (x, y) in STEPS.map(|(dx, dy)| {
                (x.wrapping_add_signed(dx as isize), y.wrapping_add_signed(dy as isize))
            }) {
                if x <= 4 - width
                    && y <= 5 - height
                    && lifted[y..y + height]
                        .iter()
                        .all(|row| row[x..x + width].iter().all(|&cell| cell == 0))
                {
                    let mut moved = lifted;
                    moved[y..y + height].iter_mut().for_each(|row| row[x..x + width].fill(9));
                    moved[y][x] = shape;
                    next.push(moved);
                }
            }
        }
        next
    };
    bfs(
        trial,
        [[2, 4, 9, 2], [9, 9, 9, 9], [2, 3, 9, 2], [9, 1, 1, 9], [1, 0, 0, 1]],
        next,
        |board| board[3][1] == 4,
    )
}
