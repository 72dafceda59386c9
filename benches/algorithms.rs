//! Fine-grained benchmarks, with `pathfinding` beside ours. The scoreboard is `versus`.

mod common;

use std::hint::black_box;

use common::{classic, moves, neighbours, random_lock};
use criterion::{Criterion, criterion_group, criterion_main};
use pathfinding::prelude as peer;
use puzzles::{korf, pancakes::Pancakes, tiles::Tiles};
use search_core::{Guided, Search};

fn classic_lock(criterion: &mut Criterion) {
    let (lock, targets) = classic(0);
    let (lock, mut targets) = (lock.ranked().unwrap(), targets.into_iter().cycle());
    let next = |state: &u64| neighbours::<8, _>(&lock, state);
    let search = || Search::new(&lock, 0);
    let mut group = criterion.benchmark_group("classic lock");
    let mut bench = |name: &str, solve: &dyn Fn(u64)| {
        group.bench_function(name, |bencher| bencher.iter(|| solve(targets.next().unwrap())));
    };
    bench("bfs/hashed", &|to| _ = black_box(search().bfs_to(to)));
    bench("bfs/dense", &|to| _ = black_box(search().dense().bfs_to(to)));
    bench("bfs/swept", &|to| _ = black_box(search().swept().bfs_to(to)));
    bench("bfs/pathfinding", &|to| _ = black_box(peer::bfs(&0, next, |&state| state == to)));
    bench("bidirectional/hashed", &|to| _ = black_box(search().bidirectional_bfs(to)));
    bench("bidirectional/swept", &|to| _ = black_box(search().swept().bidirectional_bfs(to)));
    bench("bidirectional/pathfinding", &|to| {
        _ = black_box(peer::bfs_bidirectional(&0, &to, next, next))
    });
    bench("astar/hashed", &|to| {
        _ = black_box(search().astar(|&s| s == to, |s| lock.estimate(s, &to)))
    });
    bench("astar/perimeter", &|to| _ = black_box(search().perimeter(to)));
    bench("astar/pathfinding", &|to| {
        black_box(peer::astar(
            &0,
            |s| moves::<8, _>(&lock, s),
            |s| lock.estimate(s, &to),
            |&s| s == to,
        ));
    });
}

fn exploring(criterion: &mut Criterion) {
    let (lock, stacks) = (random_lock(&[10; 5], 0.2, 0), Pancakes::new(8));
    let (lock, sorted) = (lock.ranked().unwrap(), stacks.sorted());
    let mut group = criterion.benchmark_group("explore");
    let mut bench = |name: &str, explore: &dyn Fn() -> u64| {
        _ = group.bench_function(name, |bencher| bencher.iter(explore))
    };
    bench("5x10/dense", &|| Search::new(&lock, 0).dense().explore().unwrap().reachable());
    bench("5x10/swept", &|| Search::new(&lock, 0).swept().explore().unwrap().reachable());
    bench("5x10/pathfinding", &|| {
        peer::bfs_reach(0, |s| neighbours::<10, _>(&lock, s)).count() as u64
    });
    bench("pancakes/hashed", &|| Search::new(&stacks, sorted).explore().unwrap().reachable());
    bench("pancakes/table", &|| {
        Search::new(&stacks, sorted).dense().distances().unwrap().stats().expanded
    });
    bench("pancakes/pathfinding", &|| {
        peer::bfs_reach(sorted, |s| neighbours::<7, _>(&stacks, s)).count() as u64
    });
}

fn fifteen_puzzle(criterion: &mut Criterion) {
    let (tiles, board) = (Tiles::new(4, 4).unwrap(), korf::INSTANCES[11].0);
    let (goal, next) = (tiles.goal(), |board: &u64| moves::<4, _>(&tiles, board));
    let (is_goal, estimate) = (|&board: &u64| board == goal, |board: &u64| tiles.manhattan(board));
    criterion
        .benchmark_group("Korf 12")
        .bench_function("astar/ours", |b| {
            b.iter(|| Search::new(&tiles, board).astar(is_goal, estimate))
        })
        .bench_function("astar/pathfinding", |b| {
            b.iter(|| peer::astar(&board, next, estimate, is_goal))
        })
        .bench_function("idastar/ours", |b| {
            b.iter(|| Search::new(&tiles, board).idastar(is_goal, estimate))
        })
        .bench_function("idastar/pathfinding", |b| {
            b.iter(|| peer::idastar(&board, next, estimate, is_goal))
        });
}

criterion_group!(benches, classic_lock, exploring, fifteen_puzzle);
criterion_main!(benches);
