//! Every algorithm and store against the naive lock.

use std::assert_matches;

use itertools::{Itertools, iproduct};
use lock_puzzle::{Algorithm, Error, Lock, StoreKind, Wheels, open_lock};
use rstest::rstest;
use search_core::{Check, Limits, Outcome, Reason, Search};

use crate::naive::{Naive, seeds};

const ALGORITHMS: [Algorithm; 4] =
    [Algorithm::Auto, Algorithm::Bfs, Algorithm::Bidirectional, Algorithm::AStar];
const STORES: [StoreKind; 3] = [StoreKind::Hashed, StoreKind::Dense, StoreKind::Swept];

#[rstest]
#[case("0201 0101 0102 1212 2002", "0202", Some(6))]
#[case("8888", "0009", Some(1))]
#[case("8887 8889 8878 8898 8788 8988 7888 9888", "8888", None)]
#[case("0000", "8888", None)]
#[case("", "0000", Some(0))]
#[case("0000", "0000", None)]
#[case("1234 1234", "1234", None)]
fn the_classic_problem(#[case] deadends: &str, #[case] target: &str, #[case] moves: Option<usize>) {
    assert_eq!(open_lock(deadends.split_whitespace(), target), Ok(moves));
}

#[rstest]
#[case::radix_1(&[1, 1, 1])]
#[case::radix_2(&[2; 13])]
#[case::radix_3(&[3; 8])]
#[case::odd(&[7, 7, 7])]
#[case::classic(&[10; 4])]
#[case::word(&[64, 64, 2])]
#[case::over_64(&[67, 131])]
#[case::one_long_wheel(&[9001])]
#[case::long_wheel_last(&[3, 4100])]
#[case::mixed(&[2, 1, 5, 36, 3, 11, 1])]
fn every_engine_agrees_with_the_naive_lock(#[case] radices: &[u32]) {
    for mut rng in seeds(8) {
        let mut naive = Naive::new(radices);
        let count =
            radices.iter().product::<u32>() as f64 * [0.0, 0.001, 0.2, 0.6, 1.3][rng.usize(..5)];
        naive.dead = (0..count as usize).map(|_| naive.random_code(&mut rng)).collect();
        let (lock, start) = (naive.lock(), naive.random_code(&mut rng));
        let (from, depths) = (naive.code(&start), naive.depths(&start));

        for target in [start.clone(), naive.random_code(&mut rng), naive.random_code(&mut rng)] {
            for (algorithm, store) in iproduct!(ALGORITHMS, STORES) {
                let solution = lock
                    .solver()
                    .algorithm(algorithm)
                    .store(store)
                    .solve(&from, &naive.code(&target));
                let path = solution.unwrap().outcome.into_result().unwrap();
                let moves = path.map(|path| naive.replay(&path, &start, &target));
                assert_eq!(moves.as_ref(), depths.get(&target), "{algorithm} on {store:?}");
            }
        }
        let layers = depths
            .values()
            .counts()
            .into_iter()
            .sorted()
            .map(|(_, size)| size as u64)
            .collect_vec();
        let farthest = depths.iter().filter(|(_, depth)| **depth + 1 == layers.len());
        let farthest =
            farthest.map(|(code, _)| code).sorted().map(|code| naive.code(code)).collect_vec();
        for store in STORES {
            let found = lock.solver().store(store).explore(&from).unwrap().unwrap();
            assert_eq!((&found.layers, &found.farthest), (&layers, &farthest), "{store:?}");
        }
        let ranked = lock.ranked().unwrap();
        Check::new(&ranked, ranked.state(&from)).max_states(500).layered().run().unwrap();
        Check::new(&lock, from).max_states(100).guided().run().unwrap();
    }
}

/// Large enough for sparse deadends, and for wheels whose runs span blocks.
#[rstest]
#[case(&[10; 6])]
#[case(&[2; 19])]
#[case(&[23; 4])]
#[case(&[5, 300, 7, 41])]
fn a_sweep_agrees_with_the_dense_store(#[case] radices: &[u32]) {
    let (mut naive, mut rng) = (Naive::new(radices), fastrand::Rng::with_seed(7));
    naive.dead = (0..300).map(|_| naive.random_code(&mut rng)).collect();
    let (lock, start) = (naive.lock(), naive.code(&naive.random_code(&mut rng)));
    let layers = |store| lock.solver().store(store).explore(&start).unwrap().unwrap().layers;
    assert_eq!(layers(StoreKind::Swept), layers(StoreKind::Dense));
    assert_eq!(
        layers(StoreKind::Swept).iter().sum::<u64>() as usize,
        radices.iter().product::<u32>() as usize - naive.dead.len()
    );
}

#[rstest]
#[case::the_last_with_ranks(&[2; 63])]
#[case::exactly_64_bits(&[2; 64])]
#[case::past_64_bits(&[10; 25])]
#[case::past_128_bits(&[u32::MAX; 7])]
fn wide_locks_work_through_the_same_type(#[case] radices: &[u32]) {
    let mut naive = Naive::new(radices);
    let (start, last) = (vec![0; radices.len()], radices.len() - 1);
    let target = naive.turn(&naive.turn(&start, 0, -1), last, -1);
    naive.dead.insert(naive.turn(&start, 0, -1));
    let (lock, from, to) = (naive.lock(), naive.code(&start), naive.code(&target));
    for algorithm in ALGORITHMS {
        let solution = lock.solver().algorithm(algorithm).solve(&from, &to).unwrap();
        assert_eq!(
            (naive.replay(&solution.outcome.unwrap(), &start, &target), solution.store),
            (2, StoreKind::Hashed)
        );
    }
    let estimate = |code: &_| naive.wheels.distance(code, &to);
    let check = Check::new(&lock, to.clone()).max_states(200).guided();
    check.consistent(estimate).admissible(|code| *code == to, estimate).run().unwrap();
    if lock.ranked().is_none() {
        assert_eq!(
            lock.solver().store(StoreKind::Dense).solve(&from, &to).err(),
            Some(Error::Unranked)
        );
    }
}

#[rstest]
#[case("0201 0101 0102 1212 2002", "0202", 58)]
#[case("", "5555", 187_723_920_384)]
fn shortest_solutions_are_counted(
    #[case] deadends: &str,
    #[case] target: &str,
    #[case] count: u64,
) {
    let wheels = Wheels::uniform(4, 10).unwrap();
    let (lock, target) =
        (Lock::parse(&wheels, deadends.split_whitespace()).unwrap(), wheels.parse(target).unwrap());
    let paths = Search::new(&lock, wheels.zero())
        .all_shortest(|code| *code == target, |code| wheels.distance(code, &target));
    assert_eq!(paths.unwrap().count(), Ok(count));
}

#[test]
fn one_budget_covers_every_attempt_and_bounds_are_sound() {
    let mut naive = Naive::new(&[40, 40]);
    naive.dead = (0..39).flat_map(|column| [vec![5, column], vec![35, column]]).collect();
    let (lock, start, target) = (naive.lock(), vec![0, 20], vec![20, 20]);
    let truth = naive.depths(&start)[&target] as u64;
    for (algorithm, most) in iproduct!(ALGORITHMS, [0, 10, 50, 200]) {
        let mut seen = 0;
        let solver = lock.solver().algorithm(algorithm).limits(Limits::new().max_expansions(most));
        let solution =
            solver.observe(|_, _| seen += 1).solve(&naive.code(&start), &naive.code(&target));
        let Outcome::Stopped(stop) = solution.unwrap().outcome else {
            panic!("{algorithm} with {most}")
        };
        assert_eq!((stop.reason, stop.stats.expanded, seen), (Reason::Expansions, most, most));
        assert!((20..=truth).contains(&stop.min_moves));
    }
}

#[test]
fn a_callers_frontier_limit_holds_in_every_attempt() {
    let wheels = Wheels::uniform(2, 100).unwrap();
    // Two walls cut the lock in two, which only a flood proves quickly.
    let walls = (0..100).flat_map(|nth| [format!("20-{nth}"), format!("80-{nth}")]);
    let (lock, target) = (Lock::parse(&wheels, walls).unwrap(), wheels.parse("50-50").unwrap());
    let mut solver = lock.solver().limits(Limits::new().max_frontier(3));
    let outcome = solver.solve(&wheels.zero(), &target).unwrap().outcome;
    assert_matches!(outcome, Outcome::Stopped(stop) if stop.reason == Reason::Frontier);
}

#[test]
fn a_path_past_the_limit_is_refused() {
    let wheels = Wheels::uniform(1, u32::MAX).unwrap();
    let (lock, target) = (Lock::new(&wheels, []).unwrap(), wheels.parse("2000000000").unwrap());
    assert_eq!(
        lock.solver().solve(&wheels.zero(), &target).err(),
        Some(Error::TooFar(2_000_000_000))
    );
    let small = Lock::new(&Wheels::uniform(2, 3).unwrap(), []).unwrap();
    assert_eq!(small.solver().solve(&target, &target).err(), Some(Error::ForeignCode));
    assert_eq!(Lock::new(small.wheels(), [target]).err(), Some(Error::ForeignCode));
}
