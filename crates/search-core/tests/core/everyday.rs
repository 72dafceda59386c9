//! What a program that comes from `pathfinding` needs: closures with state, its own costs,
//! iterators, and queries that run in slices.

use std::assert_matches;
use std::error::Error;
use std::ops::Add;

use num_traits::Zero;
use ordered_float::{NotNan, OrderedFloat};
use rstest::rstest;
use search_core::{Cost, Limits, Outcome, Reason, Search, from_fn, from_weighted_fn};

use crate::models::{Graph, Line, real, replay, seeds, stopped};

#[rstest]
fn a_closure_is_called_once_for_each_expansion(
    #[values("bfs", "astar", "idastar", "all", "table", "weighted", "beam", "dfs", "reach")]
    algorithm: &str,
) {
    let mut calls = 0;
    // Asked again, it would offer other moves.
    let mut search = from_weighted_fn(0u32, |&n| {
        calls += 1;
        vec![(u32::MAX, 9); calls % 3]
            .into_iter()
            .chain([(n.saturating_add(1), 2u32)])
            .filter(move |_| n < 9)
    });
    let is_goal = |&n: &u32| n == 9;
    let parts = |outcome: Outcome<_>| (outcome.stats().expanded, outcome.unwrap());
    let good = |outcome: Outcome<_, search_core::BoundedPath<_, _, _>>| {
        (outcome.stats().expanded, outcome.unwrap().path)
    };
    let (expanded, path) = match algorithm {
        "bfs" => parts(search.bfs(is_goal)),
        "astar" => parts(search.astar(is_goal, |_| 0)),
        "idastar" => parts(search.idastar(is_goal, |_| 0)),
        "weighted" => good(search.weighted_astar(is_goal, |_| 0, 2.0)),
        "beam" => good(search.beam(is_goal, |_| 0, 2)),
        "dfs" => good(search.dfs(is_goal)),
        "all" => {
            let outcome = search.all_shortest(is_goal, |_| 0);
            (outcome.stats().expanded, outcome.unwrap().iter().next().unwrap())
        }
        "table" => {
            let table = search.distances().unwrap();
            (table.stats().expanded, table.path(&9).unwrap())
        }
        _ => {
            let mut reach = search.dijkstra_reach();
            reach.find(|item| matches!(item, Ok((9, _))));
            (reach.stats().expanded, reach.path(&9).unwrap())
        }
    };
    assert_eq!((calls as u64, path.cost, path.states), (expanded, 18, (0..=9).collect()));
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Journey {
    transfers: u8,
    minutes: u32,
}

impl Add for Journey {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self {
            transfers: self.transfers.wrapping_add(other.transfers),
            minutes: self.minutes + other.minutes,
        }
    }
}

impl Zero for Journey {
    fn zero() -> Self {
        Self { transfers: 0, minutes: 0 }
    }
    fn is_zero(&self) -> bool {
        *self == Self::zero()
    }
}

#[rstest]
#[case::ordered(OrderedFloat, |cost: OrderedFloat<f64>| cost.0)]
#[case::not_nan(|cost| NotNan::new(cost).unwrap(), NotNan::into_inner)]
#[case::pair(
    |cost| Journey { transfers: (cost / 1000.0) as u8, minutes: cost as u32 % 1000 },
    |cost: Journey| f64::from(cost.transfers) * 1000.0 + f64::from(cost.minutes),
)]
fn any_ordered_type_is_a_cost<C: Cost>(#[case] wrap: fn(f64) -> C, #[case] unwrap: fn(C) -> f64) {
    for mut rng in seeds(200) {
        let graph = Graph::random(&mut rng, 10, &[0.0, 1.0, 7.0, 1000.0, 1003.0]);
        let (truth, goal) = (graph.reference(&[0], real), graph.nodes - 1);
        let steps = |&node: &usize| {
            graph.edges.iter().filter(move |edge| edge.0 == node).map(|edge| (edge.1, wrap(edge.2)))
        };
        let (mut search, is_goal) = (from_weighted_fn(0, steps), |&node: &usize| node == goal);
        let anytime =
            search.anytime(is_goal, |_| C::zero()).into_result().unwrap().map(|good| good.path);
        let optimal = [search.dijkstra(is_goal), search.idastar(is_goal, |_| C::zero())]
            .map(|outcome| outcome.into_result().unwrap());
        let table = search.distances().unwrap();
        for path in optimal.into_iter().chain([anytime, table.path(&goal)]) {
            assert_eq!(path.map_or(f64::INFINITY, |path| unwrap(path.cost)), truth[goal]);
        }
    }
}

#[test]
fn a_cost_of_ones_own_that_wraps_or_meets_a_distance_limit_is_a_stop() {
    let search = || from_weighted_fn(0, |&n| [(n + 1, Journey { transfers: 100, minutes: 0 })]);
    assert_eq!(stopped(search().dijkstra(|&n| n == 3)).reason, Reason::CostOverflow);
    assert_eq!(
        stopped(search().limits(Limits::new().max_distance(5)).dijkstra(|&n| n == 1)).reason,
        Reason::NeedsPrimitiveCost
    );
}

#[test]
fn the_iterators_agree_with_bellman_ford() {
    for mut rng in seeds(300) {
        let graph = Graph::random(&mut rng, 30, &[0u32, 1, 2, 50]);
        let search = || Search::from_many(&graph, [0, graph.nodes / 2]);
        let starts = [0, graph.nodes / 2];
        let (moves, costs) = (graph.reference(&starts, |_| 1.0), graph.reference(&starts, real));
        let (mut by_moves, mut by_cost) = (search().bfs_reach(), search().dense().dijkstra_reach());
        let (mut depths, mut totals) = (Vec::new(), Vec::new());
        while let Some((node, depth)) = by_moves.next().transpose().unwrap() {
            let (other, cost) = by_cost.next().unwrap().unwrap();
            let paths = [by_moves.path(&node).unwrap(), by_cost.path(&other).unwrap()];
            replay(&graph, &paths[0], &starts, &[node]);
            replay(&graph, &paths[1], &starts, &[other]);
            assert_eq!([depth as f64, paths[0].moves.len() as f64], [moves[node]; 2]);
            assert_eq!([real(cost), real(paths[1].cost)], [costs[other]; 2]);
            depths.push(depth);
            totals.push(cost);
        }
        assert!(by_cost.next().is_none() && depths.is_sorted() && totals.is_sorted());
        assert_eq!(depths.len(), moves.iter().filter(|moves| moves.is_finite()).count());
    }
}

#[test]
fn an_iterator_is_lazy_and_ends_with_its_stop() {
    let tree =
        || from_fn(1u64, |&n| [2 * n, 2 * n + 1]).limits(Limits::new().max_expansions(100_000));
    let mut reach = tree().bfs_reach();
    assert_eq!(
        (reach.nth(6).unwrap().unwrap(), reach.stats().expanded, reach.path(&8)),
        ((7, 2), 3, None)
    );
    assert_eq!(reach.by_ref().last().unwrap().unwrap_err().reason, Reason::Expansions);
    assert!(reach.next().is_none());
    let items: Vec<_> = tree().dijkstra_reach().collect();
    assert_eq!((items.len(), items.iter().position(Result::is_err)), (100_002, Some(100_001)));
}

#[rstest]
#[case::expansions(|slice| Limits::new().max_expansions(slice % 150))]
#[case::memory(|slice| Limits::new().max_memory(1000 * (slice * slice) as usize))]
#[case::distance(|slice| Limits::new().max_distance(slice))]
fn in_slices_a_query_does_the_same_work(#[case] limits: fn(u64) -> Limits) {
    let (line, goal) = (Line::new(100_000, &[1, 301, 1000]), 99_850);
    let (is_goal, search) = (|&cell: &u64| cell == goal, || Search::new(&line, 0));
    fn in_slices(
        limits: fn(u64) -> Limits,
        mut resume: impl FnMut(Limits) -> Outcome<Line>,
    ) -> (u64, u32) {
        let (slices, outcome) = (0..)
            .map(|slice| (slice, resume(limits(slice))))
            .find(|(_, outcome)| !matches!(outcome, Outcome::Stopped(_)))
            .unwrap();
        assert!(slices > 1);
        (outcome.stats().expanded, outcome.unwrap().cost)
    }
    let whole = |outcome: Outcome<Line>| (outcome.stats().expanded, outcome.unwrap().cost);
    let mut astar = search().into_astar(is_goal, |_| 0);
    assert_eq!(
        in_slices(limits, |limits| astar.resume(limits)),
        whole(search().astar(is_goal, |_| 0))
    );
    let mut hashed = search().into_bidirectional_bfs(goal);
    assert_eq!(
        in_slices(limits, |limits| hashed.resume(limits)),
        whole(search().bidirectional_bfs(goal))
    );
    let mut swept = search().swept().into_bidirectional_bfs(goal);
    assert_eq!(in_slices(limits, |limits| swept.resume(limits)).1, whole(search().bfs_to(goal)).1);
}

#[test]
fn a_query_moves_between_threads_and_goes_on_to_the_next_goal() {
    let mut query = from_fn(0i32, |&n| [n - 1, n + 1]).into_astar(|&n| n % 40 == 30, |_| 0);
    assert_eq!(stopped(query.resume(Limits::new().max_expansions(5))).reason, Reason::Expansions);
    let (mut query, first) =
        std::thread::spawn(move || (query.resume(Limits::new()).unwrap(), query))
            .join()
            .map(|(path, query)| (query, path))
            .unwrap();
    assert_eq!([first.cost, query.resume(Limits::new()).unwrap().cost], [30, 70]);
}

#[test]
fn a_broken_rule_ends_a_query_for_good() {
    let mut query = from_weighted_fn(0, |&n| [(n + 1, 1 - n)]).into_astar(|_| false, |_| 0);
    for _ in 0..2 {
        let stop = stopped(query.resume(Limits::new()));
        assert_eq!((stop.reason, stop.culprit), (Reason::BadCost(-1.0), Some(2)));
    }
}

#[test]
fn searches_and_their_errors_go_where_a_program_needs_them()
-> Result<(), Box<dyn Error + Send + Sync>> {
    let walls = [4];
    let mut search = from_fn(0i32, |&n| [n - 1, n + 1].into_iter().filter(|n| !walls.contains(n)));
    assert_eq!(search.bfs_to(3).into_result()?.map(|path| path.cost), Some(3));
    let mut expanded = 0;
    let mut search = search.observe(|_, _| expanded += 1).on_progress(|_| ());
    assert_eq!(
        std::thread::scope(|scope| scope
            .spawn(move || search.bfs_to(-2).unwrap().cost)
            .join()
            .unwrap()),
        2
    );
    let table = from_fn(0, |&n| [(n + 1) % 5]).distances()?;
    assert_eq!(
        std::thread::scope(|scope| scope.spawn(|| table.distance(&4)).join().unwrap()),
        Some(4)
    );
    assert_eq!(expanded, 2);
    Ok(())
}

#[test]
fn an_anytime_search_improves_with_its_limit() {
    let mut rng = fastrand::Rng::with_seed(3);
    let costs: Vec<u32> = (0..1600).map(|_| rng.u32(1..30)).collect();
    let steps = |&cell: &usize| {
        [cell + 1, cell + 40].into_iter().filter_map(|next| Some((next, *costs.get(next)?)))
    };
    let search = |most| {
        from_weighted_fn(0, steps)
            .limits(Limits::new().max_expansions(most))
            .anytime(|&cell| cell == 1599, |_| 0)
    };
    let optimum = from_weighted_fn(0, steps).dijkstra(|&cell| cell == 1599).unwrap().cost;
    let [early, late] = [150, 1_000_000].map(|most| search(most).unwrap());
    assert!(early.lower_bound < optimum && optimum < early.path.cost && !early.is_optimal());
    assert_eq!(
        (late.lower_bound, late.path.cost, stopped(search(10)).reason),
        (optimum, optimum, Reason::Expansions)
    );
}

#[test]
fn a_beam_that_dies_out_proves_nothing() {
    let graph = Graph::new(4, &[(0, 1, 1u32), (0, 2, 5), (2, 3, 1)]);
    let mut search = Search::new(&graph, 0);
    assert_eq!(stopped(search.beam(|&node| node == 3, |_| 0, 1)).reason, Reason::BeamDied);
    assert_matches!(search.beam(|_| false, |_| 0, 2), Outcome::Unreachable(_));
}

/// Weighted sums are whole numbers up to 2^52, and floats beyond. These lie on both sides.
#[rstest::rstest]
fn weighted_astar_orders_sums_of_any_size(#[values(1, 1 << 50, 1 << 59)] unit: u64) {
    let roads = [(0, 3, 9), (0, 1, 1), (1, 2, 2), (2, 3, 3)];
    let steps = |&at: &u8| {
        roads.iter().filter(move |road| road.0 == at).map(|road| (road.1, road.2 * unit))
    };
    let estimate = |&at: &u8| u64::from(3 - at) * unit;
    let good = from_weighted_fn(0, steps).weighted_astar(|&at| at == 3, estimate, 1.5).unwrap();
    assert_eq!(good.path.cost, 6 * unit);
}
