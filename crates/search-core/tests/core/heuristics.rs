//! Pattern databases, permutation ranks, big counts and perimeter search.

use num_bigint::BigUint;
use rstest::rstest;
use search_core::{CountOverflow, Guided, Heuristic, Limits, Outcome, PatternDatabase, Search};
use search_core::{StateSpace, Symmetric, combination, from_fn, mixed_radix, permutation};

use crate::models::{Graph, replay};

#[test]
fn a_pattern_database_measures_backwards_over_free_moves() {
    let graph = Graph::new(5, &[(0, 1, 3u32), (1, 2, 0), (2, 1, 0), (2, 3, 4), (3, 4, 1)]);
    let dense = PatternDatabase::new(graph.clone(), [3], |&tenfold: &usize| tenfold / 10).unwrap();
    assert_eq!([0, 10, 20, 30, 40].map(|state| dense.estimate(&state)), [7, 4, 4, 0, u32::MAX]);

    let hashed =
        PatternDatabase::with_search(Search::new(&graph, 4), |&state: &usize| state % 10).unwrap();
    let sum = dense.plus(hashed);
    assert_eq!([2, 34, 41].map(|state| sum.estimate(&state)), [7 + 5, 0, u32::MAX]);
    let greater = sum.max(|_: &usize| 9);
    assert_eq!([2, 34].map(|state| greater.estimate(&state)), [12, 9]);
}

#[rstest]
#[case(0, 0)]
#[case(5, 5)]
#[case(7, 3)]
#[case(16, 3)]
#[case(17, 2)]
#[case(64, 2)]
fn arrangements_are_ranked_in_dictionary_order(#[case] n: usize, #[case] k: usize) {
    let extend = |all: Vec<Vec<u8>>, _| {
        let longer = |head: &Vec<u8>| {
            (0..n as u8)
                .filter(|v| !head.contains(v))
                .map(|v| [&head[..], &[v]].concat())
                .collect::<Vec<_>>()
        };
        all.iter().flat_map(longer).collect()
    };
    let all = (0..k).fold(vec![vec![]], extend);
    assert_eq!(permutation::count(n, k), Some(all.len() as u64));
    for (rank, values) in (0..).zip(all) {
        let mut unranked = vec![0; k];
        permutation::unrank(n, rank, &mut unranked);
        assert_eq!((permutation::rank(n, &values), unranked), (rank, values));
    }
}

#[rstest]
#[case(21, 21)]
#[case(3, 4)]
#[case(65, 1)]
fn impossible_arrangements_have_no_count(#[case] n: usize, #[case] k: usize) {
    assert_eq!(permutation::count(n, k), None);
}

#[rstest]
#[case(3, &[0, 0, 2])]
#[case(3, &[0, 1, 3])]
#[case(16, &[17, 0])]
#[case(4, &[1, 1, 1, 0])]
#[case(20, &[5, 5])]
#[case(3, &[1, 1, 1])]
#[case(3, &[0, 1, 18])]
#[case(2, &[0, 1, 2])]
#[case(15, &[0; 15])]
#[should_panic = "is not an arrangement"]
fn only_arrangements_have_ranks(#[case] n: usize, #[case] values: &[u8]) {
    permutation::rank(n, values);
}

#[rstest]
fn the_last_permutation_has_the_last_rank(#[values(11, 16, 17, 20)] n: usize) {
    let (falling, mut unranked): (Vec<u8>, _) = ((0..n as u8).rev().collect(), vec![0; n]);
    let last = permutation::count(n, n).unwrap() - 1;
    permutation::unrank(n, last, &mut unranked);
    assert_eq!((permutation::rank(n, &falling), unranked), (last, falling));
}

#[rstest]
fn combinations_are_ranked_in_the_order_of_their_bits(#[values(0, 1, 4, 11)] k: u32) {
    let all: Vec<u64> = (0..1u64 << 11).filter(|bits| bits.count_ones() == k).collect();
    assert_eq!(combination::count(11, k as usize), Some(all.len() as u64));
    for (rank, bits) in (0..).zip(all) {
        assert_eq!(
            (combination::rank(bits), combination::unrank(11, k as usize, rank)),
            (rank, bits)
        );
    }
    assert_eq!(combination::rank(u64::MAX << 32), combination::count(64, 32).unwrap() - 1);
}

#[test]
fn tuples_are_ranked_in_dictionary_order() {
    let all = (0..3).flat_map(|a| (0..200).flat_map(move |b| (0..2).map(move |c| [a, 0, b, c])));
    for (rank, digits) in (0..).zip(all) {
        let mut unranked = [9u8; 4];
        mixed_radix::unrank(&[3, 1, 200, 2], rank, &mut unranked);
        assert_eq!((mixed_radix::rank(&[3, 1, 200, 2], &digits), unranked), (rank, digits));
    }
    assert_eq!(mixed_radix::count(&[u32::MAX; 3]), None);
}

#[test]
fn a_sum_of_estimates_that_saturates_does_not_say_that_no_goal_lies_ahead() {
    let sum = |a: u8, b: u8| (move |_: &()| a).plus(move |_: &()| b).estimate(&());
    assert_eq!([sum(200, 55), sum(200, 200), sum(255, 1), sum(0, 255)], [254, 254, 255, 255]);
    let exact =
        PatternDatabase::new(Graph::new(2, &[(0, 1, 255u8)]), [1], |&node: &usize| node).unwrap();
    assert_eq!((|_: &usize| 7).max(&exact).estimate(&0), 254);
}

#[test]
fn path_counts_are_exact_or_report_overflow() {
    let mut lattice = from_fn((0, 0), |&(x, y)| [(x + 1, y), (x, y + 1)]);
    let paths = lattice.all_shortest(|&at| at == (100, 100), |_| 0).unwrap();
    let factorial = |n: u32| (1..=n).product::<BigUint>();
    assert_eq!(paths.count(), Ok(factorial(200) / factorial(100).pow(2)));
    assert_eq!(paths.count::<u128>(), Err(CountOverflow));
    assert_eq!(paths.iter().take(3).count(), 3);
}

/// A twelve-dimensional lattice, with a wall two steps from each of its centres but for gaps.
struct Walled {
    centres: Vec<Point>,
    gaps: Vec<Point>,
}

type Point = [i8; 12];

impl StateSpace for Walled {
    type State = Point;
    type Move = ();
    type Cost = u32;

    fn successors(&self, point: &Point, mut emit: impl FnMut((), Point, u32)) {
        for (axis, step) in (0..12).flat_map(|axis| [(axis, 1), (axis, -1)]) {
            let mut next = *point;
            next[axis] += step;
            if self.gaps.contains(&next)
                || self.centres.iter().all(|at| self.estimate(at, &next) != 2)
            {
                emit((), next, 1);
            }
        }
    }
}

impl Symmetric for Walled {}

impl Guided for Walled {
    fn estimate(&self, from: &Point, to: &Point) -> u32 {
        from.iter().zip(to).map(|(a, b)| u32::from(a.abs_diff(*b))).sum()
    }
}

/// A gap on the far side costs two moves out and two back.
#[rstest]
#[case::open(&[], &[], Some(60))]
#[case::start_walled(&[0], &[], None)]
#[case::target_walled(&[5], &[], None)]
#[case::start_gap(&[0], &[(0, -2)], Some(64))]
#[case::target_gap(&[5], &[(5, 7)], Some(64))]
#[case::near_gap(&[5], &[(5, 3)], Some(60))]
#[case::both_gaps(&[0, 5], &[(0, -2), (5, 7)], Some(68))]
fn perimeter_search_sees_walls_at_either_end(
    #[case] centres: &[i8],
    #[case] gaps: &[(i8, i8)],
    #[case] expected: Option<u32>,
) {
    let gap = |&(rest, first): &(i8, i8)| {
        std::array::from_fn(|axis| if axis == 0 { first } else { rest })
    };
    let space = Walled {
        centres: centres.iter().map(|&at| [at; 12]).collect(),
        gaps: gaps.iter().map(gap).collect(),
    };
    let outcome =
        Search::new(&space, [0; 12]).limits(Limits::new().max_expansions(3000)).perimeter([5; 12]);
    if let Outcome::Found(path, _) = &outcome {
        replay(&space, path, &[[0; 12]], &[[5; 12]]);
    }
    assert_eq!(outcome.into_result().unwrap().map(|path| path.cost), expected);
}

#[test]
fn a_descent_backs_out_of_a_dead_end() {
    // Nodes 1 and 2 look equally near node 3, but only node 2 leads there.
    let mut graph = Graph::new(4, &[(0, 1, 1u32), (0, 2, 1), (2, 3, 1)]);
    graph.estimates = [2, 1, 1, 0].map(|estimate| vec![0, 0, 0, estimate]).to_vec();
    let mut seen = Vec::new();
    let outcome = Search::new(&graph, 0).observe(|&node, _| seen.push(node)).perimeter(3);
    assert_eq!((seen, outcome.stats().discovered), (vec![0, 1, 0, 2], 3));
    assert_eq!(outcome.unwrap().states, [0, 2, 3]);
}

#[test]
fn a_straight_path_is_the_cheapest_and_its_lack_proves_nothing() {
    let straight = |centres| {
        Search::new(&Walled { centres, gaps: vec![[-2; 12]] }, [0; 12]).straight_path([5; 12])
    };
    assert_eq!(straight(vec![]).unwrap().cost, 60);
    let stop = crate::models::stopped(straight(vec![[0; 12]]));
    assert_eq!((stop.reason, stop.min_cost), (search_core::Reason::NoStraightPath, 60));
}

/// A plane with a wall across the straight way, far from both ends.
struct Barrier;

impl StateSpace for Barrier {
    type State = (i32, i32);
    type Move = ();
    type Cost = u32;

    fn successors(&self, &(x, y): &(i32, i32), mut emit: impl FnMut((), (i32, i32), u32)) {
        let beside = [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].into_iter();
        beside.filter(|&(x, y)| x != 0 || y.abs() > 5).for_each(|next| emit((), next, 1));
    }
}

impl Symmetric for Barrier {}

impl Guided for Barrier {
    fn estimate(&self, from: &(i32, i32), to: &(i32, i32)) -> u32 {
        from.0.abs_diff(to.0) + from.1.abs_diff(to.1)
    }
}

#[rstest]
fn perimeter_search_stays_within_a_constant_of_astar(#[values(100, 300, 1000)] reach: i32) {
    let (mut search, target) = (Search::new(&Barrier, (-reach, 0)), (reach, 0));
    let plain = search.astar(|&at| at == target, |at| Barrier.estimate(at, &target));
    let outcome = search.perimeter(target);
    let work = [outcome.stats().expanded, plain.stats().expanded];
    assert!(work[0] < 12 * work[1], "{work:?}");
    assert_eq!([outcome.unwrap().cost, plain.unwrap().cost], [2 * reach as u32 + 12; 2]);
}
