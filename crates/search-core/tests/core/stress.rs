//! Spaces at the extremes.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rstest::rstest;
use search_core::{Cost, Limits, Outcome, Ranked, Reason, Search, StateSpace};
use search_core::{Promise, from_weighted_fn};

use crate::models::{Line, stopped};

#[test]
fn a_million_step_path_needs_no_recursion() {
    const END: u64 = 1_000_000;
    let line = Line::new(END as usize + 1, &[1]);
    let (is_goal, estimate) = (|&cell: &u64| cell == END, |&cell: &u64| (END - cell) as u32);
    let search = || Search::new(&line, 0);
    for outcome in [
        search().bfs(is_goal),
        search().dense().bidirectional_bfs(END),
        search().swept().bfs(is_goal),
        search().dense().astar(is_goal, estimate),
        search().idastar(is_goal, estimate),
    ] {
        assert_eq!(outcome.unwrap().moves.len() as u64, END);
    }
    let paths = search().all_shortest(is_goal, estimate).unwrap();
    assert_eq!((paths.count(), paths.iter().count()), (Ok(1u8), 1));
}

#[test]
fn a_state_may_have_100_000_successors() {
    // Only the hub's last spoke leads on, and every spoke costs something different.
    let spokes = |&node: &u64| match node {
        0 => (1..=100_000).map(|spoke| (spoke, spoke * 7919 % 100_003)).collect(),
        100_000 => vec![(100_001, 1_000_000_000_000)],
        _ => vec![],
    };
    let mut search = from_weighted_fn(0, spokes);
    let (is_goal, cost) =
        (|&node: &u64| node == 100_001, 100_000 * 7919 % 100_003 + 1_000_000_000_000);
    assert_eq!(search.bfs(is_goal).unwrap().cost, cost);
    let Outcome::Found(path, stats) = search.dijkstra(is_goal) else { panic!() };
    assert!(path.cost == cost && stats.peak_memory < 40 << 20, "{stats:?}");
    let estimate =
        |&node: &u64| if node == 0 { cost } else { u64::from(node <= 100_000) * 1_000_000_000_000 };
    assert_eq!(search.idastar(is_goal, estimate).unwrap().cost, cost);
}

/// In each case a lap of the ring leaves f as it was.
#[rstest]
#[case::free_moves(0u64, 0)]
#[case::saturated_f(1u64, u64::MAX - 1)]
#[case::swallowed_cost(1.0f64, 1e300)]
fn idastar_never_circles<C: Cost>(#[case] cost: C, #[case] estimate: C) {
    let ring = from_weighted_fn(0, |n| [((n + 1) % 5, cost)]);
    let outcome = ring.limits(Limits::new().max_expansions(100)).idastar(|_| false, |_| estimate);
    assert!(matches!(outcome, Outcome::Unreachable(_)));
}

#[test]
fn a_search_survives_a_panic_in_a_callback() {
    let line = Line::new(9000, &[1, 90]);
    let mut search = Search::new(&line, 0).swept();
    let explode = |&cell: &u64| if cell == 4000 { panic!("on purpose") } else { false };
    assert!(catch_unwind(AssertUnwindSafe(|| search.bfs(explode).unwrap())).is_err());
    assert!(catch_unwind(AssertUnwindSafe(|| search.dijkstra(explode).unwrap())).is_err());
    assert_eq!(search.bfs_to(901).unwrap().cost, 11);
    assert_eq!(search.dijkstra(|&cell| cell == 901).unwrap().cost, 11);
}

/// The whole numbers, claiming to be this many.
struct Counter(u64);

impl StateSpace for Counter {
    type State = u64;
    type Move = ();
    type Cost = u32;

    fn successors(&self, &n: &u64, mut emit: impl FnMut((), u64, u32)) {
        emit((), n + 1, 1);
    }
}

impl Ranked for Counter {
    fn rank_count(&self) -> u64 {
        self.0
    }
    fn rank(&self, &n: &u64) -> u64 {
        n
    }
    fn unrank(&self, rank: u64) -> u64 {
        rank
    }
}

#[test]
fn ranks_may_pass_32_bits() {
    let start = (1 << 32) - 25;
    let path = Search::new(&Counter(1 << 33), start).dense().bfs_to(start + 50).unwrap();
    assert_eq!(path.states, (start..=start + 50).collect::<Vec<_>>());
}

#[test]
fn an_impossible_allocation_is_a_stop() {
    let search = || Search::new(&Counter(u64::MAX), 0).dense();
    assert_eq!(stopped(search().bfs_to(9)).reason, Reason::Memory);
    assert_eq!(stopped(search().dijkstra(|&n| n == 9)).reason, Reason::Memory);
    assert_eq!(search().distances().err().unwrap().reason, Reason::Memory);
}

#[test]
#[should_panic = "`Ranked::rank` gave 10, which is not below `rank_count` (10)"]
fn a_rank_out_of_range_is_a_clear_panic() {
    let _ = Search::new(&Counter(10), 0).dense().explore();
}

#[test]
fn unsteady_successors_are_a_stop_that_says_so() {
    struct Drifting(std::cell::Cell<u32>);
    impl StateSpace for Drifting {
        type State = u32;
        type Move = ();
        type Cost = u32;
        fn successors(&self, _: &u32, mut emit: impl FnMut((), u32, u32)) {
            emit((), self.0.replace(self.0.get() + 1) + 1, 1);
        }
    }
    let stop = stopped(Search::new(&Drifting(0.into()), 0).bfs(|&n| n == 3));
    assert_eq!((stop.reason, stop.culprit), (Reason::BrokenPromise(Promise::Steady), Some(0)));
}
