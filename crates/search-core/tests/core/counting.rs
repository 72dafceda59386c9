//! Counting paths, against enumeration and against binomial coefficients.

use num_bigint::BigUint;
use rstest::rstest;
use search_core::{Limits, Promise, Reason, Search, from_fn, from_sync_fn};

use crate::models::{Graph, seeds, stopped};

/// The paths from `node` that end at their first goal, by their number of moves.
fn by_length(graph: &Graph<u32>, node: usize, goals: &[usize], depth: usize, counts: &mut [u64]) {
    if goals.contains(&node) {
        counts[depth] += 1;
    } else if depth + 1 < counts.len() {
        graph
            .edges
            .iter()
            .filter(|edge| edge.0 == node)
            .for_each(|edge| by_length(graph, edge.1, goals, depth + 1, counts));
    }
}

#[test]
fn counts_agree_with_enumeration() {
    for mut rng in seeds(600) {
        let mut graph = Graph::random(&mut rng, 7, &[1u32]);
        let goals = [rng.usize(..graph.nodes), rng.usize(..graph.nodes)];
        let is_goal = |node: &usize| goals.contains(node);
        let lengths = |graph: &Graph<u32>| {
            let mut counts = [0; 7];
            by_length(graph, 0, &goals, 0, &mut counts);
            counts
        };
        let shortest = (0..).zip(lengths(&graph)).find(|&(_, count)| count > 0);
        for threads in [1, 3] {
            assert_eq!(
                Search::from_many(&graph, [0, 0])
                    .threads(threads)
                    .count_shortest(is_goal, |_| 0)
                    .into_result()
                    .unwrap(),
                shortest
            );
        }
        graph.edges.retain(|edge| edge.0 < edge.1);
        let all = Some(lengths(&graph).iter().sum::<u64>()).filter(|&count| count > 0);
        assert_eq!(
            Search::from_many(&graph, [0, 0]).count_paths(is_goal).into_result().unwrap(),
            all
        );
    }
}

#[test]
fn a_cycle_and_a_false_promise_are_stops() {
    let graph = Graph::new(4, &[(0, 1, 1u32), (1, 2, 1), (2, 1, 1), (2, 3, 1)]);
    let stop = stopped(Search::new(&graph, 0).count_paths::<u8>(|&node| node == 3));
    assert_eq!((stop.reason, stop.culprit), (Reason::Cycle, Some(1)));
    let stop = stopped(Search::new(&graph, 0).graded().count_paths::<u8>(|&node| node == 3));
    assert_eq!(stop.reason, Reason::BrokenPromise(Promise::Graded));
}

#[rstest]
fn a_lattice_is_counted_in_two_layers(#[values(1, 16)] threads: usize) {
    const SIDE: u32 = 60;
    let steps = |&(x, y, z): &(u32, u32, u32)| {
        [(x + 1, y, z), (x, y + 1, z), (x, y, z + 1)]
            .into_iter()
            .filter(|&(x, y, z)| x.max(y).max(z) <= SIDE)
    };
    let (search, is_goal) =
        (|| from_sync_fn((0, 0, 0), steps).threads(threads), |&at: &_| at == (SIDE, SIDE, SIDE));
    let factorial = |n: u32| (1..=n).product::<BigUint>();
    let (graded, whole) = (
        search().graded().count_paths::<BigUint>(is_goal),
        search().count_paths::<BigUint>(is_goal),
    );
    assert!(
        threads > 1 || graded.stats().peak_memory < whole.stats().peak_memory / 2,
        "{:?} {:?}",
        graded.stats(),
        whole.stats()
    );
    assert_eq!(
        [graded.unwrap(), whole.unwrap()],
        [(); 2].map(|()| factorial(3 * SIDE) / factorial(SIDE).pow(3))
    );
    assert_eq!(
        stopped(search().graded().count_paths::<u128>(is_goal)).reason,
        Reason::CountOverflow
    );
}

#[test]
fn paths_end_at_their_first_goal_and_an_overflow_elsewhere_does_no_harm() {
    let lattice = || {
        from_fn((0u32, 0u32), |&(x, y)| {
            [(x + 1, y), (x, y + 1)].into_iter().filter(|&(x, y)| x + y < 40)
        })
    };
    let is_goal = |&at: &_| [(2, 2), (3, 2), (39, 0)].contains(&at);
    assert_eq!(
        [
            lattice().graded().count_paths::<u8>(is_goal).unwrap(),
            lattice().count_paths(is_goal).unwrap()
        ],
        [6 + 4 + 1; 2]
    );
}

#[test]
fn an_estimate_narrows_a_count_to_the_states_that_matter() {
    let plane = |most: u64| {
        let steps = |&(x, y): &(i64, i64)| [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
        let mut search =
            from_fn((0, 0), steps).symmetric().limits(Limits::new().max_distance(most));
        search
            .count_shortest::<u64>(|&at| at == (300, 2), |&(x, y)| x.abs_diff(300) + y.abs_diff(2))
    };
    assert_eq!(
        (plane(302).stats().discovered, plane(302).unwrap()),
        (301 * 3, (302, 302 * 301 / 2))
    );
    assert_eq!(stopped(plane(301)).reason, Reason::Distance);
}
