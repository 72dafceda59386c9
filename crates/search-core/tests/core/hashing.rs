//! The hashed store, under good hashes and bad.

use std::hash::{Hash, Hasher};
use std::panic::{AssertUnwindSafe, catch_unwind};

use rstest::rstest;
use search_core::{Cost, Limits, Outcome, from_fn, from_weighted_fn};

use crate::models::{Graph, real, seeds};

#[derive(Clone, PartialEq, Eq)]
struct Colliding(u32);

impl Hash for Colliding {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

#[test]
fn a_constant_hash_is_slow_but_right() {
    let ring = |state: &Colliding| [(Colliding((state.0 + 1) % 3000), 0u32)];
    let mut search = from_weighted_fn(Colliding(0), ring);
    assert_eq!(search.explore().unwrap().reachable(), 3000);
    assert_eq!(search.dijkstra(|state| state.0 == 2999).unwrap().moves.len(), 2999);
    let Outcome::Unreachable(stats) = search.idastar(|_| false, |_| 0) else { panic!() };
    assert_eq!(stats.expanded, 3000);
}

/// A node whose hash is its number modulo the second field.
#[derive(Clone, PartialEq, Eq)]
struct Coarse(usize, usize);

impl Hash for Coarse {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.0 % self.1).hash(hasher);
    }
}

/// Sizes for each way of probing, and for IDA*'s own table.
#[rstest]
#[case(9, 1, 200)]
#[case(9, 2, 200)]
#[case(300, 7, 5)]
#[case(3000, 600, 1)]
fn colliding_states_keep_their_own_costs(
    #[case] nodes: usize,
    #[case] hashes: usize,
    #[case] cases: u64,
) {
    for mut rng in seeds(cases) {
        let edge = |nth| (nth / 3, rng.usize(..nodes), rng.u32(1..9));
        let graph = Graph::new(nodes, &(0..3 * nodes).map(edge).collect::<Vec<_>>());
        let moves = |node: &Coarse| {
            graph.edges[3 * node.0..][..3].iter().map(|&(_, to, cost)| (Coarse(to, hashes), cost))
        };
        let mut search = from_weighted_fn(Coarse(0, hashes), moves);
        let truth: Vec<_> = graph
            .reference(&[0], real)
            .into_iter()
            .map(|cost| cost.is_finite().then_some(cost as u32))
            .collect();
        let cost = |outcome: Outcome<_>| outcome.into_result().unwrap().map(|path| path.cost);
        for goal in (0..nodes).step_by(nodes / 9) {
            assert_eq!(cost(search.dijkstra(|node| node.0 == goal)), truth[goal]);
            if nodes < 10 {
                assert_eq!(cost(search.idastar(|node| node.0 == goal, |_| 0)), truth[goal]);
            }
        }
        let table = search.distances().unwrap();
        assert!((0..nodes).all(|node| table.distance(&Coarse(node, hashes)) == truth[node]));
    }
}

/// States that own memory are not copied, and in a large table they are hashed later.
#[rstest]
#[case(9, 9, 200)]
#[case(4000, 40, 1)]
#[case(120_000, 4, 1)]
fn boxed_states_get_the_same_answers(
    #[case] nodes: usize,
    #[case] goals: usize,
    #[case] cases: u64,
) {
    for mut rng in seeds(cases) {
        let edge = |nth| (nth / 3, rng.usize(..nodes), rng.u32(0..9));
        let graph = Graph::new(nodes, &(0..3 * nodes).map(edge).collect::<Vec<_>>());
        let mut search = from_weighted_fn(Box::new(0), |node| {
            graph.edges[3 * **node..][..3].iter().map(|&(_, to, cost)| (Box::new(to), cost))
        });
        let (costs, moves) = (graph.reference(&[0], real), graph.reference(&[0], |_| 1.0));
        for goal in (0..nodes).step_by(nodes / goals) {
            let cheapest = search.dijkstra(|node| **node == goal).into_result().unwrap();
            assert_eq!(cheapest.map_or(f64::INFINITY, |path| path.cost.into()), costs[goal]);
            let shortest = search.bfs(|node| **node == goal).into_result().unwrap();
            assert_eq!(shortest.map_or(f64::INFINITY, |path| path.moves.len() as f64), moves[goal]);
        }
    }
}

thread_local!(static COMPARISONS: std::cell::Cell<u64> = const { std::cell::Cell::new(0) });

#[derive(Clone, Eq)]
struct Counted(u32);

impl Hash for Counted {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

impl PartialEq for Counted {
    fn eq(&self, other: &Self) -> bool {
        COMPARISONS.set(COMPARISONS.get() + 1);
        self.0 == other.0
    }
}

/// While such a state is expanded, a copy of the start holds its place. With one hash for all
/// states, every look-up comes past that place.
#[test]
fn a_state_that_owns_memory_is_found_while_it_is_expanded() {
    let steps = |state: &Colliding| [0, state.0, (state.0 + 1) % 40].map(Colliding);
    let mut search = from_fn(Box::new(Colliding(0)), |state| steps(state).map(Box::new));
    assert_eq!(search.explore().unwrap().layers, [1; 40]);
    let Outcome::Unreachable(stats) = search.dijkstra(|_| false) else { panic!() };
    assert_eq!((stats.expanded, stats.discovered), (40, 40));
}

#[test]
fn a_query_goes_on_rightly_after_its_closure_has_panicked() {
    let mut calls = 0;
    let longer = |word: &String| {
        calls += 1;
        assert_ne!(calls, 3, "this panic is expected");
        [word.clone() + "a"]
    };
    let mut query = from_fn(String::new(), longer).into_astar(|word| word.len() == 4, |_| 0);
    assert!(catch_unwind(AssertUnwindSafe(|| query.resume(Limits::new()))).is_err());
    assert_eq!(query.resume(Limits::new()).unwrap().states, ["", "a", "aa", "aaa", "aaaa"]);
}

#[test]
fn the_hashed_store_is_compact_and_rarely_compares_different_states() {
    const STATES: u32 = 600_000;
    let children = |state: &Counted| {
        [1, 2].map(|nth| 2 * state.0 + nth).into_iter().filter(|&n| n < STATES).map(Counted)
    };
    let found = from_fn(Counted(0), children).explore().unwrap();
    assert_eq!(found.reachable(), STATES.into());
    assert!(COMPARISONS.get() < u64::from(STATES / 100), "{}", COMPARISONS.get());
    assert!(found.stats.peak_memory < 17 * STATES as usize, "{:?}", found.stats);
}

/// A thread's fresh searches take over one another's memory, whatever their types.
#[test]
fn fresh_searches_do_not_see_what_earlier_ones_left() {
    fn diagonal<C: Cost>(side: u16, step: C, limits: Limits) -> (usize, u64, usize) {
        let steps = |&(x, y): &(u16, u16)| [((x + 1, y), step), ((x, y + 1), step)];
        let mut plane = from_weighted_fn((0, 0), steps).limits(limits);
        let outcome = plane.dijkstra(|&(x, y)| x + y == side);
        let stats = *outcome.stats();
        (outcome.unwrap().moves.len(), stats.expanded, stats.peak_memory)
    }
    let limited = || diagonal(200, 1u32, Limits::new().max_memory(50 << 20));
    let first = limited();
    for mut rng in seeds(40) {
        let side = rng.u16(1..300);
        let (moves, expanded, _) = match rng.u8(..4) {
            0 => diagonal(side, 1u16, Limits::new()),
            1 => diagonal(side, 1u32, Limits::new()),
            2 => diagonal(side, 0.5f32, Limits::new()),
            _ => diagonal(side, 1u128, Limits::new()),
        };
        assert_eq!((moves, expanded), (side.into(), u64::from(side) * u64::from(side + 1) / 2));
    }
    assert_eq!(limited(), first);
}
