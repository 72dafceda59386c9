//! The rows that hold the lock's `auto` choice to the best fixed algorithm.

use fastrand::Rng;
use lock_puzzle::{Algorithm, Code, Lock};
use search_core::{Limits, Search, Side};

use crate::common::{lock_with, random_lock};
use crate::locks::corridors;
use crate::{Case, Row, Sample, Trial};

pub fn rows() -> Vec<Row> {
    let case = |name: &str, lock: fn(u64) -> Lock| -> Case {
        (name.into(), Box::new(move |trial| race(trial, &lock(trial.seed), 0, Side::Backward)))
    };
    let walled = |name: &str, radices: &'static [u32], radius, side| -> Case {
        (name.into(), Box::new(move |trial| race(trial, &lock_with(radices, []), radius, side)))
    };
    let row =
        |kind: &str, cases| Row::worst_of(format!("`auto` against our best, {kind}"), 0.33, cases);
    vec![
        row(
            "open",
            vec![
                case("4x10", |_| lock_with(&[10; 4], [])),
                case("7x10", |_| lock_with(&[10; 7], [])),
                case("2x1000", |_| lock_with(&[1000; 2], [])),
            ],
        ),
        row(
            "crowded",
            vec![
                case("4x10, 50% dead", |seed| random_lock(&[10; 4], 0.5, seed)),
                case("7x10, 50% dead", |seed| random_lock(&[10; 7], 0.5, seed)),
                case("7x10, 80% dead", |seed| random_lock(&[10; 7], 0.8, seed)),
                case("3x100, 40% dead", |seed| random_lock(&[100; 3], 0.4, seed)),
                case("2x1000, 20% dead", |seed| random_lock(&[1000; 2], 0.2, seed)),
            ],
        ),
        row(
            "maze-like",
            vec![
                case("corridors", corridors),
                case("2x1000, 38% dead", |seed| random_lock(&[1000; 2], 0.38, seed)),
                case("3x100, 66% dead", |seed| random_lock(&[100; 3], 0.66, seed)),
            ],
        ),
        row(
            "unsolvable",
            vec![
                walled("4x10, target walled in", &[10; 4], 1, Side::Backward),
                walled("7x10, target walled in", &[10; 7], 1, Side::Backward),
                walled("7x10, a wall 3 from the target", &[10; 7], 3, Side::Backward),
                walled("2x1000, a wall 20 from the target", &[1000; 2], 20, Side::Backward),
                walled("2x3000, a wall 20 from the target", &[3000; 2], 20, Side::Backward),
                walled("7x10, a wall 2 from the start", &[10; 7], 2, Side::Forward),
                walled("2x1000, a wall 20 from the start", &[1000; 2], 20, Side::Forward),
                case("6x10, cut in two", |_| {
                    lock_with(&[10; 6], (100_000..200_000).chain(900_000..1_000_000))
                }),
            ],
        ),
    ]
}

/// Solves for ten random live targets, from a start with room around it. If `radius` is not zero,
/// the only deadends are the codes that far from a target. `Side::Forward` swaps the ends, so that
/// the wall is round the start.
fn race(trial: Trial, lock: &Lock, radius: u64, side: Side) -> Sample {
    let (wheels, ranked, mut rng) =
        (lock.wheels(), lock.ranked().unwrap(), Rng::with_seed(trial.seed));
    let codes = std::iter::repeat_with(|| ranked.code(rng.u64(..wheels.state_count().unwrap())));
    let mut live = codes.filter(|code| !lock.is_dead(code));
    let is_roomy = |code: &Code| lock.solver().explore(code).unwrap().unwrap().reachable() > 1000;
    let start = std::iter::once(wheels.zero()).chain(&mut live).find(is_roomy).unwrap();
    let targets: Vec<_> = live.take(10).collect();
    let wall = |centre: &Code| {
        let around =
            Search::new(lock, centre.clone()).limits(Limits::new().max_distance(radius + 1));
        let mut near = Vec::new();
        let _ = around.observe(|code, _| near.push(code.clone())).explore();
        near.retain(|code| wheels.distance(code, centre) == radius);
        near
    };
    let is_walled = radius > 0;
    let walled = Lock::new(wheels, targets.iter().flat_map(wall)).unwrap();

    let time = |algorithm| {
        let mut solver = if is_walled { &walled } else { lock }.solver().algorithm(algorithm);
        let mut moves = |end| {
            let (from, to) = if side == Side::Forward { (end, &start) } else { (&start, end) };
            solver
                .solve(from, to)
                .unwrap()
                .outcome
                .into_result()
                .unwrap()
                .map_or(0, |path| path.cost)
        };
        Trial { side: crate::Side::Ours, ..trial }
            .race(|| targets.iter().map(&mut moves).sum(), || unreachable!())
    };
    if trial.side == crate::Side::Ours {
        return time(Algorithm::Auto);
    }
    // A* would visit the whole lock for each walled-in target, and so cannot be the best there.
    let fixed = [Algorithm::Bfs, Algorithm::Bidirectional, Algorithm::AStar];
    fixed[..if is_walled && side == Side::Backward { 2 } else { 3 }]
        .iter()
        .copied()
        .map(time)
        .min_by(|a, b| a.seconds.total_cmp(&b.seconds))
        .unwrap()
}
