//! Each limit on each algorithm, in an endless space.

use std::assert_matches;
use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rstest::rstest;
use search_core::{
    Guided, Hashed, Limits, Outcome, Reason, Search, Side, StateSpace, Stats, Symmetric, Watch,
    from_fn,
};

use crate::models::{Graph, Line, seeds, stopped};

/// An endless plane of steps by two, so that odd points are never reached.
struct Plane;

impl StateSpace for Plane {
    type State = (i64, i64);
    type Move = ();
    type Cost = u64;

    fn successors(&self, &(x, y): &(i64, i64), mut emit: impl FnMut((), (i64, i64), u64)) {
        [(x + 2, y), (x - 2, y), (x, y + 2), (x, y - 2)]
            .into_iter()
            .for_each(|next| emit((), next, 1));
    }
}

impl Symmetric for Plane {}

impl Guided for Plane {
    fn estimate(&self, from: &(i64, i64), to: &(i64, i64)) -> u64 {
        from.0.abs_diff(to.0) / 2 + from.1.abs_diff(to.1) / 2
    }
}

const ALGORITHMS: [&str; 8] = [
    "bfs",
    "bidirectional",
    "astar",
    "idastar",
    "perimeter",
    "all_shortest",
    "explore",
    "distances",
];

/// Why the search for an odd point stopped, its lower bound, and its work.
fn run(
    algorithm: &str,
    mut search: Search<'_, Plane, Hashed, impl Watch<(i64, i64)>>,
) -> (Reason, u64, Stats) {
    let target = (1, 1);
    let (is_goal, estimate) = (|&at: &_| at == target, |at: &_| Plane.estimate(at, &target));
    let stop = match algorithm {
        "bfs" => stopped(search.bfs(is_goal)),
        "bidirectional" => stopped(search.bidirectional_bfs(target)),
        "astar" => stopped(search.astar(is_goal, estimate)),
        "idastar" => stopped(search.idastar(is_goal, estimate)),
        "perimeter" => stopped(search.perimeter(target)),
        "all_shortest" => stopped(search.all_shortest(is_goal, estimate)),
        "distances" => *search.distances().err().unwrap(),
        _ => {
            let stop = search.explore().unwrap_err();
            return (stop.reason, stop.layers.len() as u64, stop.stats);
        }
    };
    (stop.reason, stop.min_moves.max(stop.min_cost), stop.stats)
}

fn limited<'a>(limits: Limits) -> Search<'a, Plane> {
    Search::new(&Plane, (0, 0)).limits(limits)
}

#[rstest]
fn expansions_are_capped_and_observed_exactly(#[values(0, 1, 777)] most: u64) {
    for algorithm in ALGORITHMS {
        let (search, calls) = (|| limited(Limits::new().max_expansions(most)), Cell::new(0));
        let observed = run(algorithm, search().observe(|_, _| calls.set(calls.get() + 1)));
        for (reason, _, stats) in
            [run(algorithm, search()), run(algorithm, search().threads(4)), observed]
        {
            assert_eq!((reason, stats.expanded), (Reason::Expansions, most), "{algorithm}");
            assert!(stats.discovered >= most / 2, "{algorithm}");
        }
        assert_eq!(calls.get(), most, "{algorithm}");
    }
}

#[test]
fn a_distance_limit_proves_a_bound_just_past_it() {
    for algorithm in ALGORITHMS {
        let (reason, bound, _) = run(algorithm, limited(Limits::new().max_distance(6.5)));
        assert_eq!((reason, bound), (Reason::Distance, 7), "{algorithm}");
    }
}

#[test]
fn an_answer_exactly_at_the_distance_limit_is_found() {
    let mut search = limited(Limits::new().max_distance(5));
    assert_eq!(search.bfs_to((10, 0)).unwrap().cost, 5);
    assert_eq!(search.bidirectional_bfs((10, 0)).unwrap().cost, 5);
    assert_eq!(search.dijkstra(|&at| at == (10, 0)).unwrap().cost, 5);
    let graph = Graph::new(3, &[(0, 1, 2.5), (1, 2, 0.25)]);
    let mut search = Search::new(&graph, 0).limits(Limits::new().max_distance(2.5));
    assert_eq!(search.dijkstra(|&node| node == 1).unwrap().cost, 2.5);
    assert_eq!(stopped(search.dijkstra(|&node| node == 2)).min_cost, 2.75);
}

#[test]
fn a_wide_frontier_stops_a_flood() {
    let (reason, bound, _) = run("bfs", limited(Limits::new().max_frontier(12)));
    assert_eq!((reason, bound), (Reason::Frontier, 5));
}

#[rstest]
fn memory_is_capped_and_well_used(#[values(0, 8_000, 3_000_000)] most: usize) {
    for algorithm in ALGORITHMS.into_iter().filter(|&name| name != "idastar" || most == 0) {
        let (reason, _, stats) = run(algorithm, limited(Limits::new().max_memory(most)));
        assert_eq!(reason, Reason::Memory, "{algorithm}");
        assert!(stats.peak_memory <= most, "{algorithm}: {stats:?}");
        assert!(most < 10_000 || stats.peak_memory > most / 2, "{algorithm}: {stats:?}");
    }
}

#[test]
fn memory_owned_by_states_counts() {
    let grow = |state: &Vec<u64>| [vec![state[0] + 1; 1000]];
    let mut search = from_fn(vec![0], grow).limits(Limits::new().max_memory(1 << 20));
    for stop in [stopped(search.bfs(|_| false)), stopped(search.idastar(|_| false, |_| 0))] {
        assert_eq!(stop.reason, Reason::Memory);
        assert!((118..=133).contains(&stop.min_moves.max(stop.min_cost.into())), "{stop:?}");
    }
}

#[test]
fn a_reused_search_holds_no_more_memory_than_at_first() {
    let mut search = from_fn(vec![0u32], |state| [vec![state[0] + 1], vec![state[0] * 2]]);
    let mut peak = || {
        let _ = search.dijkstra(|state| state[0] == 500);
        search.bfs(|state| state[0] == 500).stats().peak_memory
    };
    let peaks: Vec<_> = (0..200).map(|_| peak()).collect();
    assert!(
        peaks[100..].iter().all(|&peak| peak == peaks[100] && peak < 2 * peaks[0]),
        "{peaks:?}"
    );
}

#[test]
fn time_is_capped_and_progress_is_reported() {
    for algorithm in ALGORITHMS {
        let (limit, mut reports) = (Duration::from_millis(240), Vec::new());
        let search =
            limited(Limits::new().max_time(limit)).on_progress(|report| reports.push(*report));
        let (reason, bound, stats) = run(algorithm, search);
        assert!(reason == Reason::Time && stats.elapsed >= limit, "{algorithm}");
        let times: Vec<_> = reports.iter().map(|report| report.stats.elapsed).collect();
        let is_spaced = times.is_sorted_by(|a, b| *b - *a >= Duration::from_millis(50));
        assert!(!times.is_empty() && is_spaced, "{algorithm}: {times:?}");
        assert!(
            reports[0].lower_bound <= bound as f64 && reports[0].stats.expanded <= stats.expanded
        );
    }
}

#[test]
fn another_thread_can_cancel_at_any_moment() {
    for (mut rng, algorithm) in seeds(40).zip(ALGORITHMS.into_iter().cycle()) {
        let (flag, delay) =
            (Arc::new(AtomicBool::new(false)), Duration::from_micros(rng.u64(..5000)));
        let search = limited(Limits::new().cancel_on(flag.clone()));
        let canceller = std::thread::spawn(move || {
            std::thread::sleep(delay);
            flag.store(true, Ordering::Relaxed);
        });
        assert_eq!(run(algorithm, search).0, Reason::Cancelled, "{algorithm}");
        canceller.join().unwrap();
    }
}

#[test]
fn a_stopped_astar_gives_its_bound_and_its_nearest_state() {
    let mut search = limited(Limits::new().max_expansions(10));
    let stop = stopped(search.astar(|&at| at == (100, 0), |at| Plane.estimate(at, &(100, 0))));
    assert_eq!(stop.to_string(), "stopped after 10 expansions: the expansion limit was reached");
    assert_eq!((stop.min_cost, stop.nearest.unwrap().states.pop()), (50, Some((20, 0))));
}

#[test]
fn astar_breaks_ties_toward_the_higher_g() {
    let target = (60, 40);
    let outcome =
        limited(Limits::new()).astar(|&at| at == target, |at| Plane.estimate(at, &target));
    assert_eq!(outcome.stats().expanded, 50);
    // The long move and the short ones tie on f, whichever comes first.
    for edges in [[(0, 2, 2u32), (0, 1, 1), (1, 2, 1)], [(0, 1, 1), (0, 2, 2), (1, 2, 1)]] {
        let outcome = Search::new(&Graph::new(3, &edges), 0).astar(|&n| n == 2, |&n| 2 - n as u32);
        assert_eq!(outcome.stats().expanded, 1);
    }
}

#[test]
fn bidirectional_search_expands_the_smaller_frontier_and_stops_when_it_dries() {
    let mut line = Line::new(10_000, &[1, 100]);
    [4_900, 4_999, 5_002, 5_100, 4_901, 5_101].into_iter().for_each(|cell| line.walls[cell] = true);
    let mut sides = Vec::new();
    let outcome =
        Search::new(&line, 505).observe(|_, side| sides.push(side)).bidirectional_bfs(5_000);
    assert_matches!(outcome, Outcome::Unreachable(_));
    assert_eq!(sides, [Side::Forward, Side::Backward, Side::Backward]);
}

#[test]
fn limits_can_be_shared_between_searches() {
    let limits = Limits::new().max_expansions(100).max_memory(1 << 20);
    let first = *limited(limits.clone()).bfs_to((6, 0)).stats();
    let second = stopped(limited(limits.after(&first)).bfs_to((1, 1))).stats;
    assert_eq!((first.then(&second).expanded, limits.after(&first).memory()), (100, Some(1 << 20)));
}
