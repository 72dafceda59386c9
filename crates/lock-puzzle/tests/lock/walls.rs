//! Generated walls: thick, gapped, tunnelled, off centre, at either end or both.

use std::collections::HashSet;

use fastrand::Rng;
use itertools::Itertools;
use lock_puzzle::Algorithm;
use rstest::rstest;
use search_core::{Limits, Outcome, Search};

use crate::naive::{Digits, Naive, seeds};

/// Kills the codes `inner` to `outer` turns from `centre`, but for `tunnels` ways straight out.
fn wall(
    naive: &mut Naive,
    rng: &mut Rng,
    centre: &Digits,
    (inner, outer): (usize, usize),
    tunnels: usize,
) {
    let mut shells = vec![HashSet::new(), HashSet::from([centre.clone()])];
    for radius in 1..=outer {
        let around = shells[radius].iter().flat_map(|code| naive.neighbours(code));
        shells.push(
            around
                .filter(|code| !shells[radius].contains(code) && !shells[radius - 1].contains(code))
                .collect(),
        );
    }
    let mut dead: HashSet<_> = shells[inner + 1..].iter().flatten().cloned().collect();
    for _ in 0..tunnels {
        let mut code = centre.clone();
        for shell in &shells[2..] {
            let outward = naive
                .neighbours(&code)
                .into_iter()
                .filter(|next| shell.contains(next))
                .collect_vec();
            code = rng.choice(outward).unwrap_or(code);
            dead.remove(&code);
        }
    }
    naive.dead.extend(dead);
}

fn walled(radices: &[u32], rng: &mut Rng, thickest: usize) -> (Naive, Digits, Digits) {
    let mut naive = Naive::new(radices);
    let ends = [naive.random_code(rng), naive.random_code(rng)];
    for end in &ends {
        let outer = rng.usize(1..=thickest);
        let inner = rng.usize(1..=outer);
        let is_off_centre = inner > 1 && rng.bool();
        let centre = naive.turn(end, rng.usize(..radices.len()), is_off_centre.into());
        let tunnels = [0, 1, 1, 1, 2, 5, 30][rng.usize(..7)];
        if rng.u8(..5) > 0 {
            wall(&mut naive, rng, &centre, (inner, outer), tunnels);
        }
    }
    let [start, target] = ends;
    (naive, start, target)
}

#[rstest]
#[case(&[10; 4])]
#[case(&[2; 12])]
#[case(&[5; 5])]
#[case(&[40, 31])]
fn perimeter_search_agrees_with_bfs(#[case] radices: &[u32]) {
    for mut rng in seeds(60) {
        let (naive, start, target) = walled(radices, &mut rng, 4);
        if start != target {
            let lock = naive.lock();
            let path = Search::new(&lock, naive.code(&start))
                .perimeter(naive.code(&target))
                .into_result()
                .unwrap();
            let moves = path.map(|path| naive.replay(&path, &start, &target));
            assert_eq!(moves.as_ref(), naive.depths(&start).get(&target));
        }
    }
}

/// These are large enough for `auto` to try every engine in turn.
#[rstest]
#[case(&[10; 6], 3)]
#[case(&[700, 900], 12)]
fn auto_agrees_with_a_flood_in_less_work(#[case] radices: &[u32], #[case] thickest: usize) {
    let mut work = [0; 2];
    for mut rng in seeds(20) {
        let (naive, start, target) = walled(radices, &mut rng, thickest);
        let lock = naive.lock();
        let mut moves = |nth: usize, algorithm| {
            let solution =
                lock.solver().algorithm(algorithm).solve(&naive.code(&start), &naive.code(&target));
            let outcome = solution.unwrap().outcome;
            work[nth] += outcome.stats().expanded;
            outcome.into_result().unwrap().map(|path| naive.replay(&path, &start, &target))
        };
        assert_eq!(moves(0, Algorithm::Auto), moves(1, Algorithm::Bidirectional));
    }
    assert!(work[0] < work[1], "{work:?}");
}

#[rstest]
#[case(&[3000, 3000], 20)]
#[case(&[100; 3], 8)]
#[case(&[10; 7], 3)]
fn auto_finds_a_shut_end_in_thrice_the_work_of_filling_it(
    #[case] radices: &[u32],
    #[case] radius: usize,
) {
    for mut rng in seeds(2) {
        let mut naive = Naive::new(radices);
        let inside = naive.random_code(&mut rng);
        let outside = (0..radices.len()).fold(inside.clone(), |code, wheel| {
            naive.turn(&code, wheel, i64::from(radices[wheel] / 2))
        });
        wall(&mut naive, &mut rng, &inside, (radius, radius), 0);
        let (lock, room) = (naive.lock(), naive.depths(&inside).len() as u64);
        for (start, target, ends) in [(&inside, &outside, 1), (&outside, &inside, 2)] {
            let solution = lock.solver().solve(&naive.code(start), &naive.code(target)).unwrap();
            let Outcome::Unreachable(stats) = solution.outcome else { panic!("{solution:?}") };
            let descent = naive.wheels.distance(&naive.code(start), &naive.code(target));
            assert!(stats.expanded < descent + 3 * ends * room, "{stats:?} for {room} states");
        }
    }
}

/// A ball of this radius in this many wheels would have more than 2^64 points.
#[test]
fn auto_plans_for_a_far_wall_among_many_wheels() {
    let mut naive = Naive::new(&[&[1000][..], &[2; 12]].concat());
    let start = vec![0; 13];
    let along = |step| naive.turn(&start, 0, step);
    let (target, dead) = (along(500), (200..400).chain(600..800).map(along).collect_vec());
    naive.dead.extend(dead);
    let solution = naive.lock().solver().solve(&naive.code(&start), &naive.code(&target));
    // One other wheel turns to pass the deadends, and turns back.
    assert_eq!(naive.replay(&solution.unwrap().outcome.unwrap(), &start, &target), 502);
}

/// No other search can check these, so the answer must at least be a real path, the same in
/// both directions, and found in little work.
#[rstest]
#[case(20, 10, 3, 20)]
#[case(12, 16, 4, 10)]
#[case(60, 2, 2, 20)]
#[case(50, 7, 2, 20)]
#[case(1000, 10, 1, 4)]
fn auto_solves_wide_walled_locks(
    #[case] count: usize,
    #[case] radix: u32,
    #[case] thickest: usize,
    #[case] cases: u64,
) {
    for mut rng in seeds(cases) {
        let (naive, start, target) = walled(&vec![radix; count], &mut rng, thickest);
        let lock = naive.lock();
        let moves = |from, to| {
            let mut solver =
                lock.solver().limits(Limits::new().max_expansions(200_000).max_memory(150 << 20));
            let outcome = solver.solve(&naive.code(from), &naive.code(to)).unwrap().outcome;
            outcome.into_result().unwrap().map(|path| naive.replay(&path, from, to))
        };
        assert_eq!(moves(&start, &target), moves(&target, &start));
    }
}

/// Each end's wall is open on its whole far side, so the proof must weigh every pair of exits. The
/// target is 2 or 3 turns up on every wheel. So a path must leave by turning `radius` wheels down,
/// arrive by doing the same, and undo all of those turns in between.
#[rstest]
#[case::checked_by_bfs(4, 1)]
#[case::checked_by_bfs(4, 2)]
#[case(60, 2)]
#[case(1000, 1)]
fn perimeter_search_solves_walls_with_thousands_of_exits(
    #[case] count: usize,
    #[case] radius: usize,
) {
    let (mut naive, mut rng) = (Naive::new(&vec![14; count]), Rng::with_seed(0));
    let (start, target) = (vec![0; count], (0..count).map(|_| rng.u32(2..=3)).collect_vec());
    for (end, inward) in [(&start, 1), (&target, -1)] {
        for turns in (0..count).cartesian_product([1, -1]).combinations_with_replacement(radius) {
            let code =
                turns.iter().fold(end.clone(), |code, &(at, step)| naive.turn(&code, at, step));
            if code != *end && turns.iter().any(|&(_, step)| step == inward) {
                naive.dead.insert(code);
            }
        }
    }
    let fewest = target.iter().sum::<u32>() as usize + 4 * radius;
    if count == 4 {
        assert_eq!(naive.depths(&start)[&target], fewest);
    }
    let lock = naive.lock();
    let mut search =
        Search::new(&lock, naive.code(&start)).limits(Limits::new().max_memory(100 << 20));
    assert_eq!(
        naive.replay(&search.perimeter(naive.code(&target)).unwrap(), &start, &target),
        fewest
    );
}
