//! IDA* with a guide, and searches up to symmetry.

use std::collections::BTreeSet;

use rstest::rstest;
use search_core::{
    Check, Guide, Limits, Promise, Ranked, Reason, Search, StateSpace, Symmetric, Violation,
};

use crate::models::{replay, seeds, stopped};

/// Five wheels of five positions. A move is a wheel and a step, and the last wheel is stiff.
struct Wheels;

type Code = [u8; 5];
const OPEN: Code = [0; 5];

impl StateSpace for Wheels {
    type State = Code;
    type Move = (usize, u8);
    type Cost = u32;

    fn successors(&self, code: &Code, mut emit: impl FnMut((usize, u8), Code, u32)) {
        for (wheel, step) in (0..5).flat_map(|wheel| [(wheel, 1), (wheel, 4)]) {
            let mut next = *code;
            next[wheel] = (next[wheel] + step) % 5;
            emit((wheel, step), next, 1 + u32::from(wheel == 4));
        }
    }
}

impl Symmetric for Wheels {}

impl Ranked for Wheels {
    fn rank_count(&self) -> u64 {
        3125
    }
    fn rank(&self, code: &Code) -> u64 {
        search_core::mixed_radix::rank(&[5; 5], code)
    }
    fn unrank(&self, rank: u64) -> Code {
        let mut code = OPEN;
        search_core::mixed_radix::unrank(&[5; 5], rank, &mut code);
        code
    }
}

fn turns(code: &Code, wheel: usize) -> u32 {
    code[wheel].min(5 - code[wheel]).into()
}

fn optimum(code: &Code) -> u32 {
    (0..5).map(|wheel| turns(code, wheel)).sum::<u32>() + turns(code, 4)
}

/// Its slow estimates look at one wheel each. The memo is the last wheel turned, and a note.
struct InOrder {
    allows: fn(usize, usize) -> bool,
    weight: u32,
}

impl Guide<Wheels> for InOrder {
    type Memo = (Option<usize>, u32);
    const LOOKUPS: usize = 2;

    fn is_goal(&self, code: &Code) -> bool {
        *code == OPEN
    }
    fn start(&self, _: &Code) -> (Self::Memo, u32) {
        ((None, 0), 0)
    }
    fn allows(&self, memo: &Self::Memo, &(wheel, _): &(usize, u8)) -> bool {
        memo.0.is_none_or(|last| (self.allows)(last, wheel))
    }
    fn follow(&self, _: &Self::Memo, &(wheel, _): &(usize, u8), _: &Code) -> (Self::Memo, u32) {
        ((Some(wheel), 0), 0)
    }
    fn prepare(&self, nth: usize, code: &Code, memo: &mut Self::Memo) {
        memo.1 = turns(code, nth);
    }
    fn look_up(&self, _: usize, _: &Code, memo: &mut Self::Memo) -> u32 {
        memo.1 * self.weight
    }
}

const RISING: InOrder = InOrder { allows: |last, wheel| last <= wheel, weight: 1 };
const ANY_ORDER: InOrder = InOrder { allows: |_, _| true, weight: 1 };

#[rstest]
fn a_guide_keeps_the_optimum(#[values(1, 2, 16)] threads: usize) {
    for mut rng in seeds(6) {
        let code = [2, 3, rng.u8(..5), rng.u8(..5), 0];
        let outcomes = [RISING, ANY_ORDER]
            .map(|guide| Search::new(&Wheels, code).threads(threads).idastar_with(&guide));
        // The last pass ends at a goal, wherever that happens to lie, so only earlier ones compare.
        let [pruned, unpruned] = [RISING, ANY_ORDER].map(|guide| {
            let limits = Limits::new().max_distance(optimum(&code) - 1);
            let mut search = Search::new(&Wheels, code).threads(threads).limits(limits);
            stopped(search.idastar_with(&guide)).stats.expanded
        });
        assert!(pruned < unpruned, "{pruned} against {unpruned} from {code:?}");
        for path in outcomes.map(|outcome| outcome.unwrap()) {
            replay(&Wheels, &path, &[code], &[OPEN]);
            assert_eq!(path.cost, optimum(&code));
        }
    }
}

#[rstest]
fn threads_keep_to_the_limits(#[values(1, 16)] threads: usize) {
    let limits = Limits::new().max_expansions(150_001);
    let stop = stopped(
        Search::new(&Wheels, [2; 5]).threads(threads).limits(limits).idastar_with(&ANY_ORDER),
    );
    assert_eq!((stop.reason, stop.stats.expanded), (Reason::Expansions, 150_001));
    assert!((6..12).contains(&stop.min_cost));
}

#[test]
fn all_solutions_are_those_of_the_dag() {
    let code = [2, 4, 0, 1, 1];
    let dag = Search::new(&Wheels, code).all_shortest(|&code| code == OPEN, |_| 0).unwrap();
    let listed: Vec<_> = Search::new(&Wheels, code)
        .idastar_all(&ANY_ORDER)
        .map(|path| path.unwrap().moves)
        .collect();
    assert_eq!(listed.len(), 60);
    assert_eq!(BTreeSet::from_iter(listed), dag.iter().map(|path| path.moves).collect());
    assert_eq!(Search::new(&Wheels, code).idastar_all(&RISING).count(), 1);
}

#[rstest]
#[case(RISING, None)]
#[case(InOrder { allows: |last, wheel| last < wheel, ..RISING }, Some("prunes every such path"))]
#[case(InOrder { weight: 2, ..RISING }, Some("overestimates on every such path that it allows"))]
fn a_guide_that_loses_the_optimum_is_found(
    #[case] guide: InOrder,
    #[case] expected: Option<&str>,
    #[values(300, 10_000)] states: usize,
) {
    let fault = match Check::new(&Wheels, OPEN).max_states(states).guide(&guide).run() {
        Err(Violation::LostPath { fault, .. }) => Some(fault),
        verdict => verdict.map(|_| None).unwrap(),
    };
    assert_eq!(fault, expected);
}

/// The four loose wheels may change places, and any wheel may be mirrored.
fn canonical(code: &Code) -> Code {
    let mut code = std::array::from_fn(|wheel| turns(code, wheel) as u8);
    code[..4].sort_unstable();
    code
}

#[test]
fn paths_up_to_symmetry_are_real() {
    Check::new(&Wheels, OPEN).canonical(canonical, |&code| code == OPEN).run().unwrap();
    let backward =
        Search::new(&Wheels, OPEN).up_to_symmetry(canonical).dense().distances_backward().unwrap();
    for mut rng in seeds(30) {
        let (code, is_goal) = (Wheels.unrank(rng.u64(..3125)), |&code: &Code| code == OPEN);
        let search = || Search::new(&Wheels, code).threads(2).up_to_symmetry(canonical);
        let cheapest = search().dijkstra(is_goal);
        assert!(cheapest.stats().discovered <= 45);
        let paths = [
            cheapest.unwrap(),
            search().bfs(is_goal).unwrap(),
            search().dense().bfs_to(OPEN).unwrap(),
            search().bidirectional_bfs(OPEN).unwrap(),
            search().anytime(is_goal, |_| 0).unwrap().path,
            search().distances().unwrap().path(&OPEN).unwrap(),
            backward.path(&code).unwrap(),
        ];
        for path in paths {
            replay(&Wheels, &path, &[code], &[OPEN]);
            assert_eq!(path.cost, optimum(&code));
        }
        replay(&Wheels, &search().dfs(is_goal).unwrap().path, &[code], &[OPEN]);
    }
}

#[test]
fn classes_and_states_are_both_counted() {
    let size = |class: &Code| {
        (0..3125).filter(|&rank| canonical(&Wheels.unrank(rank)) == *class).count() as u64
    };
    let (classes, states) =
        Search::new(&Wheels, OPEN).up_to_symmetry(canonical).explore_classes(size).unwrap();
    assert_eq!(
        (classes.reachable(), states),
        (45, Search::new(&Wheels, OPEN).explore().unwrap().layers)
    );
}

#[test]
fn a_target_that_is_not_symmetric_is_a_stop() {
    let outcome = Search::new(&Wheels, OPEN).up_to_symmetry(canonical).bfs_to([0, 0, 4, 0, 0]);
    assert_eq!(stopped(outcome).reason, Reason::BrokenPromise(Promise::Canonical));
}
