//! Every algorithm and store against Bellman-Ford, on random directed multigraphs.

use std::assert_matches;

use fastrand::Rng;
use rstest::rstest;
use search_core::{Outcome, Reason, Search, Store, from_weighted_fn};

use crate::models::{Graph, Number, real, replay, seeds, stopped};

struct Query<C> {
    graph: Graph<C>,
    starts: Vec<usize>,
    goals: Vec<usize>,
}

impl<C: Number> Query<C> {
    /// Estimates are random shares of the truth: admissible, and mostly inconsistent.
    fn random(rng: &mut Rng, most_nodes: usize, costs: &[C]) -> Self {
        let mut graph = Graph::random(rng, most_nodes, costs);
        let mut share = |truth: f64| {
            let share = [0.0, 0.5, 1.0, 1.0][rng.usize(..4)];
            C::from((truth.min((real(C::max_value()) - 1.0).min(1e15)) * share).floor()).unwrap()
        };
        let row = |from| graph.reference(&[from], real).into_iter().map(&mut share).collect();
        graph.estimates = (0..graph.nodes).map(row).collect();
        let mut some = || {
            (0..[0, 1, 1, 1, 1, 2, 3][rng.usize(..7)]).map(|_| rng.usize(..graph.nodes)).collect()
        };
        Self { starts: some(), goals: some(), graph }
    }

    fn estimate(&self, &node: &usize) -> C {
        let estimates = self.goals.iter().map(|&goal| self.graph.estimates[node][goal]);
        estimates.reduce(num_traits::clamp_max).unwrap_or(C::zero())
    }

    fn optimum(&self, goals: &[usize], weigh: impl Fn(C) -> f64) -> f64 {
        let best = self.graph.reference(&self.starts, weigh);
        goals.iter().map(|&goal| best[goal]).fold(f64::INFINITY, f64::min)
    }

    /// Whether some path that repeats no node could overflow.
    fn may_overflow(&self) -> bool {
        self.graph.edges.iter().map(|edge| real(edge.2)).sum::<f64>() > real(C::max_value()) / 2.0
    }

    #[track_caller]
    fn expect_cheapest(&self, goals: &[usize], outcome: Outcome<Graph<C>>) {
        let optimum = self.optimum(goals, real);
        match outcome {
            Outcome::Found(path, _) => {
                assert_eq!(real(path.cost), optimum, "{:?}", self.graph);
                let is_new = |(nth, state)| !path.states[..nth].contains(state);
                assert!(path.states.iter().enumerate().all(is_new), "{path:?}");
                replay(&self.graph, &path, &self.starts, goals);
            }
            Outcome::Unreachable(_) => assert_eq!(optimum, f64::INFINITY, "{:?}", self.graph),
            Outcome::Stopped(stopped) => {
                assert_eq!(stopped.reason, Reason::CostOverflow);
                assert!(optimum > real(C::max_value()) && self.may_overflow(), "{:?}", self.graph);
            }
        }
    }

    #[track_caller]
    fn expect_fewest(&self, goals: &[usize], outcome: Outcome<Graph<C>>) {
        let optimum = self.optimum(goals, |_| 1.0);
        match outcome {
            Outcome::Found(path, _) => {
                assert_eq!(path.moves.len() as f64, optimum);
                replay(&self.graph, &path, &self.starts, goals);
            }
            Outcome::Unreachable(_) => assert_eq!(optimum, f64::INFINITY),
            Outcome::Stopped(stopped) => {
                assert!(stopped.reason == Reason::CostOverflow && self.may_overflow())
            }
        }
    }

    /// One search runs everything in turn, which also tests its reuse.
    fn run_all<K: Store<Graph<C>>>(&self, mut search: Search<'_, Graph<C>, K>) {
        let is_goal = |node: &usize| self.goals.contains(node);
        let depths = self.graph.reference(&self.starts, |_| 1.0);
        let at = |depth: usize| {
            (0..self.graph.nodes).filter(|&n| depths[n] == depth as f64).collect::<Vec<_>>()
        };
        for _ in 0..2 {
            self.expect_fewest(&self.goals, search.bfs(is_goal));
            self.expect_cheapest(&self.goals, search.astar(is_goal, |node| self.estimate(node)));
            self.expect_fewest(&self.goals, search.bidirectional_bfs_to_any(&self.goals));
            self.expect_cheapest(&self.goals, search.dijkstra(is_goal));

            let mut found = search.explore().unwrap();
            let sizes = (0..).map(|depth| at(depth).len() as u64).take_while(|&size| size > 0);
            assert_eq!(found.layers, sizes.collect::<Vec<_>>());
            assert_eq!(
                (found.stats.expanded, found.stats.discovered),
                (found.reachable(), found.reachable())
            );
            found.farthest.sort();
            assert_eq!(found.farthest, at(found.layers.len().saturating_sub(1)));
        }
        if let Outcome::Found(paths, _) = search.all_shortest(is_goal, |node| self.estimate(node)) {
            let first = paths.iter().next().expect("there is a shortest path");
            replay(&self.graph, &first, &self.starts, &self.goals);
            assert_eq!(real(first.cost), self.optimum(&self.goals, real));
        }
        for &goal in &self.goals {
            self.expect_fewest(&[goal], search.bfs_to(goal));
            self.expect_cheapest(&[goal], search.perimeter(goal));
        }
        if self.graph.nodes <= 10 {
            self.expect_cheapest(&self.goals, search.idastar(is_goal, |node| self.estimate(node)));
        }
    }

    /// These may miss the optimum, but must stay on the right side of it.
    fn run_good_enough(&self) {
        let mut search = Search::from_many(&self.graph, self.starts.iter().copied());
        let (is_goal, estimate) =
            (|node: &usize| self.goals.contains(node), |node: &usize| self.estimate(node));
        let optimum = self.optimum(&self.goals, real);
        for (most, outcome) in [
            (1.5, search.weighted_astar(is_goal, estimate, 1.5)),
            (1.0, search.anytime(is_goal, estimate)),
            (f64::INFINITY, search.greedy(is_goal, estimate)),
            (f64::INFINITY, search.beam(is_goal, estimate, 2)),
            (f64::INFINITY, search.dfs(is_goal)),
        ] {
            match outcome {
                Outcome::Found(good, _) => {
                    replay(&self.graph, &good.path, &self.starts, &self.goals);
                    assert!(real(good.lower_bound) <= optimum && (most > 1.0 || good.is_optimal()));
                    assert!(
                        most.is_infinite() || real(good.path.cost) <= most * optimum,
                        "{:?}",
                        self.graph
                    );
                }
                Outcome::Unreachable(_) => assert_eq!(optimum, f64::INFINITY),
                Outcome::Stopped(stop) => {
                    assert!(stop.reason == Reason::BeamDied || self.may_overflow(), "{stop}")
                }
            }
        }
    }

    /// Every path that repeats no node and ends at its first goal, as edge indices.
    fn walks(
        &self,
        path: &mut Vec<usize>,
        edges: &mut Vec<usize>,
        found: &mut Vec<(usize, Vec<usize>)>,
    ) {
        let node = *path.last().unwrap();
        if self.goals.contains(&node) {
            return found.push((path[0], edges.clone()));
        }
        for (index, &(from, to, _)) in self.graph.edges.iter().enumerate() {
            if from == node && !path.contains(&to) {
                path.push(to);
                edges.push(index);
                self.walks(path, edges, found);
                path.pop();
                edges.pop();
            }
        }
    }
}

#[rstest]
#[case::unit(&[1u32])]
#[case::free_cycles(&[0u32, 0, 1, 2])]
#[case::weighted(&[1u32, 2, 3, 7, 40])]
#[case::huge(&[1u128, 1_000_000_000, 999_999_999, 3_000_000_000_000])]
#[case::near_overflow(&[0u8, 1, 100, 127, 128, 254, 255])]
#[case::signed_overflow(&[1i8, 60, 67, 127])]
#[case::floats(&[-0.0f64, 0.25, 1.5, 2.0, 1e9])]
#[case::small_floats(&[0.5f32, 1.0, 3.75])]
fn algorithms_agree_with_bellman_ford<C: Number>(#[case] costs: &[C]) {
    for mut rng in seeds(400) {
        let most_nodes = [4, 10, 60][rng.usize(..3)];
        let query = Query::random(&mut rng, most_nodes, costs);
        let search = || Search::from_many(&query.graph, query.starts.iter().copied());
        query.run_all(search());
        query.run_all(search().dense());
        query.run_all(search().threads(3));
    }
}

#[rstest]
#[case::free_cycles(&[0u32, 0, 1, 2, 40])]
#[case::near_overflow(&[0u8, 1, 100, 127, 255])]
#[case::floats(&[0.25f64, 1.5, 2.0])]
fn good_paths_are_real_and_their_bounds_are_true<C: Number>(#[case] costs: &[C]) {
    seeds(400).for_each(|mut rng| Query::random(&mut rng, 30, costs).run_good_enough());
}

#[rstest]
#[case::unit(&[1u32])]
#[case::nearly_unit(&[1u8, 1, 1, 1, 1, 1, 1, 1, 2])]
#[case::free_cycles(&[0u32, 0, 1])]
#[case::past_a_byte(&[1u32, 100, 254, 70_000])]
#[case::near_overflow(&[0u8, 1, 127, 128, 255])]
#[case::floats(&[0.0f64, 0.25, 1.5])]
fn distance_tables_agree_with_bellman_ford<C: Number>(#[case] costs: &[C]) {
    for mut rng in seeds(300) {
        let Query { graph, starts, .. } = Query::random(&mut rng, 30, costs);
        let search = || Search::from_many(&graph, starts.iter().copied());
        for is_backward in [false, true] {
            let truth =
                if is_backward { graph.reversed() } else { graph.clone() }.reference(&starts, real);
            let tables = match is_backward {
                false => (search().distances(), search().dense().distances()),
                true => (search().distances_backward(), search().dense().distances_backward()),
            };
            let finite = || truth.iter().copied().filter(|cost| cost.is_finite());
            let greatest = finite().fold(0.0, f64::max);
            if greatest > real(C::max_value()) {
                assert_eq!(tables.0.err().unwrap().reason, Reason::CostOverflow);
                assert_eq!(tables.1.err().unwrap().reason, Reason::CostOverflow);
                continue;
            }
            let (hashed, dense) = (tables.0.unwrap(), tables.1.unwrap());
            for (node, &cost) in truth.iter().enumerate() {
                let cost = cost.is_finite().then_some(cost);
                assert_eq!(
                    [hashed.distance(&node).map(real), dense.distance(&node).map(real)],
                    [cost; 2]
                );
                for path in [hashed.path(&node), dense.path(&node)] {
                    assert_eq!(path.as_ref().map(|path| real(path.cost)), cost);
                    let (from, to) = if is_backward {
                        (&[node][..], &starts[..])
                    } else {
                        (&starts[..], &[node][..])
                    };
                    path.inspect(|path| replay(&graph, path, from, to));
                }
            }
            assert_eq!(hashed.layers(), dense.layers());
            let listed = || {
                truth
                    .iter()
                    .enumerate()
                    .filter(|entry| entry.1.is_finite())
                    .map(|(node, &cost)| (node, cost))
            };
            assert!(dense.iter().map(|(node, cost)| (node, real(cost))).eq(listed()));
            assert_eq!(
                hashed.iter().filter(|&(node, cost)| truth[node] == real(cost)).count(),
                listed().count()
            );
            let listed =
                dense.layers().iter().flat_map(|&(cost, count)| vec![real(cost); count as usize]);
            let mut expected: Vec<_> = finite().collect();
            expected.sort_by(f64::total_cmp);
            assert_eq!(listed.collect::<Vec<_>>(), expected);
            assert!(dense.layers().iter().all(|layer| layer.1 > 0));
            assert_eq!(
                [dense.stats().expanded, hashed.stats().discovered],
                [expected.len() as u64; 2]
            );
            let farthest: Vec<_> =
                (0..graph.nodes).filter(|&node| truth[node] == greatest).collect();
            assert_eq!(dense.farthest().collect::<Vec<_>>(), farthest);
            assert_eq!(hashed.farthest().count(), farthest.len());
        }
    }
}

#[rstest]
#[case::unit(&[1u32])]
#[case::weighted(&[1u32, 2, 3])]
#[case::free(&[0u32, 1, 1])]
fn all_shortest_paths_agree_with_enumeration(#[case] costs: &[u32]) {
    for mut rng in seeds(1500) {
        let query = Query::random(&mut rng, 8, costs);
        let (graph, optimum) = (&query.graph, query.optimum(&query.goals, real));
        let mut expected = Vec::new();
        query
            .starts
            .iter()
            .for_each(|&start| query.walks(&mut vec![start], &mut Vec::new(), &mut expected));
        expected.retain(|(_, edges)| {
            edges.iter().map(|&edge| real(graph.edges[edge].2)).sum::<f64>() == optimum
        });
        expected.sort();
        expected.dedup();

        // A free cycle matters if a shortest path can go round it before it meets a goal.
        let mut open = graph.clone();
        open.edges.retain(|edge| !query.goals.contains(&edge.0));
        let (before, after) =
            (open.reference(&query.starts, real), open.reversed().reference(&query.goals, real));
        let has_free_cycle = optimum.is_finite()
            && open.edges.iter().any(|&(a, b, cost)| {
                a != b
                    && cost == 0
                    && open.reference(&[b], real)[a] == 0.0
                    && before[a] + after[a] == optimum
            });

        let mut search = Search::from_many(graph, query.starts.iter().copied());
        let outcome =
            search.all_shortest(|node| query.goals.contains(node), |node| query.estimate(node));
        if has_free_cycle {
            assert_eq!(stopped(outcome).reason, Reason::ZeroCostCycle);
        } else if let Some(paths) = outcome.into_result().unwrap() {
            let mut listed: Vec<_> =
                paths.iter().map(|path| (path.states[0], path.moves)).collect();
            listed.sort();
            assert_eq!(listed, expected);
            assert_eq!((paths.count(), real(paths.cost())), (Ok(expected.len()), optimum));
            paths.iter().for_each(|path| replay(graph, &path, &query.starts, &query.goals));
            let used: std::collections::BTreeSet<_> =
                expected.iter().flat_map(|(_, edges)| edges).collect();
            assert_eq!(
                paths.moves().map(|(_, edge, ..)| edge).collect::<std::collections::BTreeSet<_>>(),
                used
            );
            let place = |node| paths.states().position(|state| state == node).unwrap();
            assert!(paths.moves().all(|(from, _, to, _)| place(from) < place(to)));
            assert!(
                paths.starts().all(|start| query.starts.contains(start))
                    && paths.starts().count() > 0
            );
        } else {
            assert_eq!(expected, []);
        }
    }
}

#[rstest]
fn invalid_costs_and_estimates_are_refused(#[values(-1.0, f64::NAN, f64::NEG_INFINITY)] bad: f64) {
    let broken = Graph::new(3, &[(0, 1, 1.0), (1, 2, 1.0), (1, 2, bad)]);
    let mut search = Search::new(&broken, 0);
    let is_goal = |&node: &usize| node == 2;
    for refusal in [
        stopped(search.bfs(is_goal)),
        stopped(search.bidirectional_bfs(2)),
        stopped(search.dijkstra(is_goal)),
        stopped(search.idastar(is_goal, |_| 0.0)),
        stopped(search.all_shortest(is_goal, |_| 0.0)),
        *search.distances().err().unwrap(),
    ] {
        assert_eq!(refusal.reason.to_string(), Reason::BadCost(bad).to_string());
        assert_eq!((refusal.culprit, refusal.min_cost), (Some(1), 0.0));
    }

    let sound = Graph::new(3, &[(0, 1, 1.0), (1, 2, 1.0)]);
    let (mut search, estimate) =
        (Search::new(&sound, 0), |&node: &usize| if node == 1 { bad } else { 0.0 });
    for refusal in
        [stopped(search.astar(is_goal, estimate)), stopped(search.idastar(is_goal, estimate))]
    {
        assert!(matches!(refusal.reason, Reason::BadEstimate(_)) && refusal.culprit == Some(1));
    }
}

#[test]
fn a_needless_overflow_does_not_spoil_a_proof() {
    let graph = Graph::new(4, &[(0, 1, 200u8), (1, 2, 200), (0, 2, 250)]);
    assert_matches!(Search::new(&graph, 0).dijkstra(|&node| node == 3), Outcome::Unreachable(_));
}

#[test]
fn an_overflowing_float_path_is_not_called_unreachable() {
    let graph = Graph::new(3, &[(0, 1, f32::MAX), (1, 2, f32::MAX)]);
    assert_eq!(
        stopped(Search::new(&graph, 0).dijkstra(|&node| node == 2)).reason,
        Reason::CostOverflow
    );
}

/// Levels this large are found by scanning, while free moves add to them behind the scan.
#[test]
fn large_tables_with_free_moves_agree_with_bellman_ford() {
    for mut rng in seeds(2) {
        let edge =
            |_| (rng.usize(..900), rng.usize(..900), [0u32, 1, 1, 1, 1, 1, 2, 400][rng.usize(..8)]);
        let graph = Graph::new(900, &(0..4000).map(edge).collect::<Vec<_>>());
        let (truth, search) =
            (graph.reference(&[0, 1], real), || Search::from_many(&graph, [0, 1]));
        let (hashed, dense) =
            (search().distances().unwrap(), search().dense().distances().unwrap());
        for (node, cost) in truth.iter().enumerate() {
            let cost = cost.is_finite().then_some(*cost as u32);
            assert_eq!([hashed.distance(&node), dense.distance(&node)], [cost; 2]);
        }
        let reached = truth.iter().filter(|cost| cost.is_finite()).count() as u64;
        assert_eq!([hashed.stats().expanded, dense.stats().expanded], [reached; 2]);
    }
}

/// The overflowing way into the target's region ties with the one that costs exactly 255.
#[rstest]
fn an_optimum_at_the_greatest_cost_is_not_lost_among_overflows(#[values(0, 1)] first: usize) {
    // Cheap dead ends around both ends keep either region from reaching the other first.
    let mut edges = vec![
        (0, 2 + first, 200u8),
        (0, 3 - first, 200),
        (2, 4, 55),
        (3, 5, 55),
        (4, 1, 0),
        (5, 1, 1),
    ];
    edges.extend(
        (6..46).flat_map(|node| {
            [(0, node, 1), (node + 40, 1, 2), (node + 80, 1, 3), (0, node + 120, 2)]
        }),
    );
    assert_eq!(Search::new(&Graph::new(166, &edges), 0).perimeter(1).unwrap().cost, 255);
}

/// A free move to the very next state lands where the scan is about to look.
#[test]
fn a_free_move_just_ahead_of_the_scan_counts_once() {
    let hub = (1..200).map(|node| (0, node, 1u32));
    let graph = Graph::new(201, &hub.chain([(199, 200, 0)]).collect::<Vec<_>>());
    assert_eq!(Search::new(&graph, 0).distances().unwrap().layers(), [(0, 1), (1, 200)]);
}

/// Each scale of cost uses other rows of the open list, and a bucket may hold thousands.
#[rstest]
fn dijkstra_expands_in_order_of_cost(#[values(3, 6, 9, 11, 12, 13, 17, 19, 40, 62)] bits: u32) {
    let mut rng = Rng::with_seed(bits.into());
    let offset = rng.u64(..1 << bits);
    let mut costs: Vec<_> =
        (0..3000).map(|_| (1 << bits) + offset + rng.u64(..1 << bits)).collect();
    costs.extend((0..3000).map(|_| (7 << bits >> 1) + rng.u64(..4)));
    let spokes = |node: &Option<usize>| {
        let spokes = if node.is_none() { &costs[..] } else { &[] };
        spokes.iter().enumerate().map(|(nth, &cost)| (Some(nth), cost))
    };
    let mut order = Vec::new();
    let observer = |node: &Option<usize>, _| order.extend(node.map(|nth| costs[nth]));
    let _ = from_weighted_fn(None, spokes).observe(observer).dijkstra(|_| false);
    assert!(order.len() == costs.len() && order.is_sorted());
}
