//! The swept store against a textbook queue, and against the other stores.

use std::time::{Duration, Instant};

use rstest::rstest;
use search_core::{Limits, Outcome, Reason, Search, Side, Store};

use crate::models::{Line, replay, seeds};

fn agrees<K: Store<Line>>(
    line: &Line,
    starts: &[u64],
    goal: u64,
    search: &mut Search<'_, Line, K>,
) {
    let depths = line.reference(starts);
    let search = search.start_at_any(starts.iter().copied());
    for outcome in
        [search.bfs(|&cell| cell == goal), search.bfs_to(goal), search.bidirectional_bfs(goal)]
    {
        let path = outcome.into_result().unwrap();
        assert_eq!(path.as_ref().map(|path| path.moves.len()), depths[goal as usize]);
        path.inspect(|path| replay(line, path, starts, &[goal]));
    }
    let mut layers = vec![0; depths.iter().flatten().max().unwrap() + 1];
    depths.iter().flatten().for_each(|&depth| layers[depth] += 1);
    let mut found = search.explore().unwrap();
    found.farthest.sort();
    let farthest = (0..).zip(&depths).filter(|(_, depth)| **depth == Some(layers.len() - 1));
    assert_eq!(found.farthest, farthest.map(|(cell, _)| cell).collect::<Vec<u64>>());
    assert_eq!(found.layers, layers);
    assert_eq!([found.stats.expanded, found.stats.discovered], [found.reachable(); 2]);
}

#[test]
fn every_store_agrees_with_a_plain_queue() {
    for mut rng in seeds(150) {
        let cells = [rng.usize(1..200), 4096, 8192, rng.usize(4000..30_000)][rng.usize(..4)];
        let step = |_| [1, 64, 4096, rng.i64(1..70), rng.i64(1..=cells as i64)][rng.usize(..5)];
        let mut line = Line::new(cells, &[(); 3].map(step));
        let density = [0.0, 0.1, 0.5][rng.usize(..3)];
        line.walls.fill_with(|| rng.f64() < density);
        let search = || Search::new(&line, 0);
        let (mut swept, mut dense, mut hashed) = (search().swept(), search().dense(), search());
        for _ in 0..2 {
            let starts: Vec<_> = (0..rng.usize(1..3)).map(|_| rng.u64(..cells as u64)).collect();
            let goal = rng.u64(..cells as u64);
            agrees(&line, &starts, goal, &mut swept);
            agrees(&line, &starts, goal, &mut dense);
            agrees(&line, &starts, goal, &mut hashed);
        }
    }
}

/// Large enough for several threads, and for the hash table to batch.
#[test]
fn large_searches_agree_whatever_the_threads() {
    let mut line = Line::new(2_200_000, &[1, 7, 61, 509, 4001, 32_003, 250_007]);
    let mut rng = fastrand::Rng::with_seed(1);
    line.walls[1..].fill_with(|| rng.u8(..) < 140);
    let goal = line.reference(&[0]).iter().rposition(Option::is_some).unwrap() as u64;
    let search = |threads| Search::new(&line, 0).threads(threads).swept();
    agrees(&line, &[0], goal, &mut search(3));
    let path = search(1).bfs_to(goal).unwrap();
    assert_eq!(search(2).bfs_to(goal).unwrap(), path);
    assert_eq!(Search::new(&line, 0).bfs_to(goal).unwrap().cost, path.cost);
    assert_eq!(Search::new(&line, 0).dijkstra(|&cell| cell == goal).unwrap().cost, path.cost);
    assert_eq!(Search::new(&line, 0).dense().distances().unwrap().distance(&goal), Some(path.cost));
}

#[rstest]
fn a_sweep_keeps_to_the_expansion_limit_and_shows_every_state(
    #[values(0, 1, 100, 1234)] most: u64,
) {
    let line = Line::new(5000, &[1, 70]);
    let mut seen = Vec::new();
    let search = || Search::new(&line, 0).swept().limits(Limits::new().max_expansions(most));
    let watched = search().observe(|&cell, side| seen.push((cell, side))).explore().unwrap_err();
    for unfinished in [watched, search().explore().unwrap_err()] {
        assert_eq!((unfinished.reason, unfinished.stats.expanded), (Reason::Expansions, most));
    }
    let depths = line.reference(&[0]);
    assert!(seen.iter().all(|&(_, side)| side == Side::Forward));
    assert!(seen.is_sorted_by_key(|&(cell, _)| depths[cell as usize]));
    assert_eq!(
        seen.iter().map(|seen| seen.0).collect::<std::collections::HashSet<_>>().len() as u64,
        most
    );
}

#[test]
fn thin_layers_never_pay_for_the_bitmaps() {
    let line = Line::new(1_000_000, &[1]);
    let Outcome::Found(path, stats) = Search::new(&line, 0).swept().bfs_to(2000) else { panic!() };
    assert_eq!(path.cost, 2000);
    assert!((250_000..375_000).contains(&stats.peak_memory), "{stats:?}");
}

#[test]
fn wide_layers_are_left_to_the_kernel() {
    let line = Line::new(200_000, &[1, 20, 400, 8000]);
    let found = Search::new(&line, 0).swept().explore().unwrap();
    assert_eq!(found.reachable(), 200_000);
    // Three bitsets and the lists take under four bits a rank.
    assert!(
        line.calls.into_inner() < 4500 && found.stats.peak_memory < 100_000,
        "{:?}",
        found.stats
    );
}

#[rstest]
#[case(3_000_000, 2, cfg!(feature = "rayon"))]
#[case(3_000_000, 1, false)]
#[case(1_000_000, 2, false)]
fn only_a_large_sweep_is_handed_to_threads(
    #[case] cells: usize,
    #[case] threads: usize,
    #[case] is_handed_over: bool,
) {
    let waits_until = is_handed_over.then(|| Instant::now() + Duration::from_secs(10));
    let line = Line { waits_until, ..Line::new(cells, &[1]) };
    let search = Search::from_many(&line, (0..cells as u64).step_by(300)).threads(threads).swept();
    let layers = search.limits(Limits::new().max_distance(140)).explore().unwrap_err().layers;
    assert_eq!(layers[2], 2 * layers[0] - 1);
    assert_eq!(line.sweepers.into_inner().unwrap().len() > 1, is_handed_over);
}

#[test]
fn a_space_may_have_one_state() {
    assert_eq!(Search::new(&Line::new(1, &[1]), 0).dense().explore().unwrap().layers, [1]);
}

#[test]
fn exploring_forgets_old_layers() {
    let line = Line::new(200_000, &[1, 40, 41]);
    let search = || Search::new(&line, 0);
    for found in [search().dense().explore().unwrap(), search().swept().explore().unwrap()] {
        assert_eq!(found.reachable(), 200_000);
        assert!(found.stats.peak_memory < 200_000, "{:?}", found.stats);
    }
}

#[test]
fn dense_astar_counts_its_states_toward_the_memory_limit() {
    // Four bytes a rank for the index, and sixteen for each state with its cost and parent.
    let line = Line::new(50_000, &[1]);
    let stats = *Search::new(&line, 0).dense().dijkstra(|_| false).stats();
    assert!(stats.peak_memory >= 20 * 50_000, "{stats:?}");
}

#[test]
fn a_dense_flood_with_paths_takes_under_five_bytes_a_state() {
    let line = Line::new(300_000, &[1, 500]);
    let stats = *Search::new(&line, 0).dense().bfs(|_| false).stats();
    assert!(stats.discovered == 300_000 && stats.peak_memory < 5 * 300_000, "{stats:?}");
}

#[test]
fn tables_stay_right_past_depth_255_and_take_a_byte_a_state_below_it() {
    let long = Line::new(70_000, &[1]);
    let table = Search::new(&long, 0).dense().distances().unwrap();
    assert!((0..70_000).all(|cell| table.distance(&cell) == Some(cell as u32)));
    assert_eq!(table.path(&69_999).unwrap().moves, [1; 69_999]);

    let wide = Line::new(500_000, &[1, 30, 900, 27_000]);
    let table = Search::new(&wide, 0).dense().distances().unwrap();
    assert!(table.stats().peak_memory < 1_000_000, "{:?}", table.stats());
    assert!(
        (0..)
            .zip(wide.reference(&[0]))
            .all(|(cell, depth)| table.distance(&cell) == depth.map(|d| d as u32))
    );
}
