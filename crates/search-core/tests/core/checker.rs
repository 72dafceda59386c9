//! One deliberately broken space for each contract.

use std::assert_matches;
use std::cell::Cell;

use rstest::rstest;
use search_core::{
    Check, Guided, Ranked, Reversible, Side, StateSpace, Step, Violation, from_fn, from_weighted_fn,
};

use crate::models::{Graph, Line};

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    None,
    Unsteady,
    NegativeCost,
    LostPredecessor,
    ExtraPredecessor,
    LargeRank,
    SharedRank,
    WrongUnrank,
    HighEstimate,
    FalseMove,
    StrayStep,
    WrongRing,
}

/// A one-way ring of ten states, which goes wrong at state 7.
struct Ring(Flaw, Cell<i32>);

impl Ring {
    fn has(&self, flaw: Flaw, state: u64) -> bool {
        self.0 == flaw && state == 7
    }
}

impl StateSpace for Ring {
    type State = u64;
    type Move = ();
    type Cost = i32;

    fn successors(&self, &state: &u64, mut emit: impl FnMut((), u64, i32)) {
        let drift =
            if self.has(Flaw::Unsteady, state) { self.1.replace(self.1.get() + 1) } else { 0 };
        emit(
            (),
            (state + 1) % 10,
            if self.has(Flaw::NegativeCost, state) { -1 } else { 1 + drift },
        );
    }
}

impl Reversible for Ring {
    fn predecessors(&self, &state: &u64, mut emit: impl FnMut(u64, i32)) {
        if !self.has(Flaw::LostPredecessor, state) {
            emit((state + 9) % 10, 1);
        }
        if self.has(Flaw::ExtraPredecessor, state) {
            emit(2, 1);
        }
    }
}

impl Ranked for Ring {
    fn rank_count(&self) -> u64 {
        10
    }
    fn rank(&self, &state: &u64) -> u64 {
        state + 3 * u64::from(self.has(Flaw::LargeRank, state))
            - u64::from(self.has(Flaw::SharedRank, state))
    }
    fn unrank(&self, rank: u64) -> u64 {
        if self.has(Flaw::WrongUnrank, rank) { 0 } else { rank }
    }
}

impl Guided for Ring {
    fn estimate(&self, &from: &u64, &to: &u64) -> i32 {
        (to + 10 - from) as i32 % 10 + i32::from(self.has(Flaw::HighEstimate, from))
    }

    fn toward(&self, &from: &u64, &to: &u64, _: impl FnMut(&u64) -> bool) -> Option<Step<Self>> {
        let stride = 1 + i32::from(self.has(Flaw::FalseMove, from));
        let steps = from != to || self.has(Flaw::StrayStep, from + 3);
        steps.then_some(((), (from + stride as u64) % 10, stride))
    }

    fn ring_estimator<'a>(
        &'a self,
        _: &'a u64,
        ring: &'a [&'a u64],
        side: Side,
    ) -> impl FnMut(&u64, &mut [i32]) -> u64 {
        move |state, estimates| {
            for (estimate, other) in estimates.iter_mut().zip(ring) {
                let is_forward = side == Side::Forward || self.has(Flaw::WrongRing, *state);
                *estimate = if is_forward {
                    self.estimate(state, other)
                } else {
                    self.estimate(other, state)
                };
            }
            1
        }
    }
}

type Verdict = Result<usize, Violation<u64, i32>>;

#[rstest]
#[case(Flaw::None, Ok(10))]
#[case(Flaw::Unsteady, Err(Violation::Unsteady { state: 7 }))]
#[case(Flaw::NegativeCost, Err(Violation::BadCost { from: 7, to: 8, cost: -1 }))]
#[case(Flaw::LostPredecessor, Err(Violation::MissingPredecessor { from: 6, to: 7, cost: 1 }))]
#[case(Flaw::ExtraPredecessor, Err(Violation::FalsePredecessor { from: 2, to: 7, cost: 1 }))]
#[case(Flaw::LargeRank, Err(Violation::RankOutOfRange { state: 7, rank: 10, count: 10 }))]
#[case(Flaw::SharedRank, Err(Violation::RankCollision { first: 6, second: 7, rank: 6 }))]
#[case(Flaw::WrongUnrank, Err(Violation::WrongUnrank { state: 7, rank: 7, unranked: 0 }))]
#[case(Flaw::HighEstimate, Err(Violation::Overestimate { state: 7, estimate: 4, cost: 3 }))]
#[case(Flaw::FalseMove, Err(Violation::FalseStep { from: 7, to: 0, next: 9 }))]
#[case(Flaw::StrayStep, Err(Violation::FalseStep { from: 4, to: 4, next: 5 }))]
#[case(Flaw::WrongRing, Err(Violation::WrongRingEstimate { state: 7, other: 0, prepared: 3, plain: 7 }))]
fn a_broken_space_gives_its_counterexample(#[case] flaw: Flaw, #[case] expected: Verdict) {
    assert_eq!(Check::new(&Ring(flaw, Cell::new(0)), 0).ranked().guided().run(), expected);
}

#[rstest]
#[case(2, Ok(10))]
#[case(3, Err(Violation::Overestimate { state: 7, estimate: 3, cost: 2 }))]
#[case(0, Err(Violation::Inconsistent { from: 6, to: 7, cost: 1, before: 3, after: 0 }))]
#[case(-1, Err(Violation::BadEstimate { state: 7, estimate: -1 }))]
fn a_broken_heuristic_gives_its_counterexample(#[case] at_seven: i32, #[case] expected: Verdict) {
    let estimate = |&state: &u64| if state == 7 { at_seven } else { 9 - state as i32 };
    let ring = Ring(Flaw::None, Cell::new(0));
    assert_eq!(
        Check::new(&ring, 0).admissible(|&state| state == 9, estimate).consistent(estimate).run(),
        expected
    );
}

#[rstest]
#[case(&[1, -1, 5000, -5000], Ok(9000))]
#[case(&[1, -1, 5000], Err(Violation::KernelMisses { from: 0, to: 5000 }))]
#[case(&[1, -1, 5000, -5000, -3], Err(Violation::KernelInvents { from: 0, rank: 3 }))]
fn a_broken_kernel_gives_its_counterexample(
    #[case] kernel: &[i64],
    #[case] expected: Result<usize, Violation<u64, u32>>,
) {
    let line = Line { kernel: kernel.to_vec(), ..Line::new(9000, &[1, 5000]) };
    assert_eq!(Check::new(&line, 0).layered().run(), expected);
}

#[test]
fn rounding_is_not_an_overestimate() {
    let graph = Graph::new(3, &[(0, 1, 0.1), (1, 2, 0.7)]);
    let estimate = |&node: &usize| [0.8, 0.7, 0.0][node];
    assert_eq!(
        Check::new(&graph, 0).admissible(|&node| node == 2, estimate).consistent(estimate).run(),
        Ok(3)
    );
}

#[test]
fn a_large_space_is_sampled_beyond_its_nearest_states() {
    struct Tree;
    impl StateSpace for Tree {
        type State = (u32, u64);
        type Move = ();
        type Cost = i32;
        fn successors(&self, &(depth, id): &(u32, u64), mut emit: impl FnMut((), (u32, u64), i32)) {
            (0..2).for_each(|child| emit((), (depth + 1, id << 1 | child), 50 - depth as i32));
        }
    }
    assert_matches!(
        Check::new(&Tree, (0, 0)).max_states(300).run(),
        Err(Violation::BadCost { .. })
    );
    assert_eq!(Check::new(&Tree, (0, 0)).max_states(30).run(), Ok(30));
}

#[test]
fn an_estimate_is_checked_even_where_the_costs_overflow() {
    let line = || from_weighted_fn(0u32, |&n| (n < 300).then_some((n + 1, 1u8))).check();
    let verdict = line().admissible(|&n| n == 300, |_| 255).run();
    assert_eq!(verdict, Err(Violation::Overestimate { state: 46, estimate: 255, cost: 254 }));
    let verdict = line().admissible(|&n| n == 300, |&n| if n == 9 { 255 } else { 0 }).run();
    assert_eq!(verdict, Err(Violation::FalseDeadEnd { state: 9, estimate: 255 }));
    assert_eq!(line().admissible(|&n| n == 300, |&n| (300 - n).min(254) as u8).run(), Ok(301));
}

#[test]
fn a_check_with_nothing_to_compare_does_not_pass() {
    let verdict = from_fn(0u32, |&n| [n + 1]).check().admissible(|&n| n == 1 << 30, |_| 5).run();
    assert_matches!(verdict, Err(Violation::Inconclusive { .. }));
}

#[test]
fn a_state_at_two_depths_is_found() {
    let steps = |longest: u32| {
        from_fn(0u32, move |&n| (n + 1..=n + longest).filter(|&n| n < 9)).check().graded().run()
    };
    assert_eq!(
        (steps(1), steps(2)),
        (Ok(9), Err(Violation::NotGraded { from: 1, to: 2, depth: 1, other: 1 }))
    );
}

#[rstest]
#[case(|n: &i32| n.abs(), 25, None)]
#[case(|n: &i32| n.abs(), 5, Some("being a goal"))]
#[case(|n: &i32| n.abs().min(7), 25, Some("their moves"))]
#[case(|n: &i32| -n, 25, Some("their canonical forms"))]
fn a_canonical_form_must_respect_the_moves_and_the_goal(
    #[case] form: fn(&i32) -> i32,
    #[case] goal: i32,
    #[case] expected: Option<&str>,
) {
    let line = from_fn(0, |&n: &i32| [n - 1, n + 1].into_iter().filter(|n| n.abs() < 10));
    let difference = match line.check().canonical(form, |&n| n == goal || n * n == goal).run() {
        Err(Violation::NotCanonical { difference, .. }) => Some(difference),
        verdict => verdict.map(|_| None).unwrap(),
    };
    assert_eq!(difference, expected);
}
