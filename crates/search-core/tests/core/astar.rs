//! A* and IDA* under estimates of every kind, against a plain binary-heap A*.

use std::assert_matches;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use fastrand::Rng;
use ordered_float::OrderedFloat;
use rstest::rstest;
use search_core::{
    Heuristic, Limits, Outcome, PatternDatabase, Reason, Search, from_fn, from_weighted_fn,
};

use crate::models::{Graph, Number, real, seeds, stopped};

/// A square of cells, each with a cost to enter. The goal is the last.
struct Field<C> {
    side: usize,
    costs: Vec<C>,
}

impl<C: Number> Field<C> {
    fn random(rng: &mut Rng, side: usize, most: u32, scale: f64) -> Self {
        Self {
            side,
            costs: (0..side * side)
                .map(|_| C::from(f64::from(rng.u32(1..=most)) * scale).unwrap())
                .collect(),
        }
    }

    fn steps(&self, &cell: &usize) -> Vec<(usize, C)> {
        let (side, x) = (self.side, cell % self.side);
        let beside = [
            (x > 0).then(|| cell - 1),
            (x + 1 < side).then_some(cell + 1),
            cell.checked_sub(side),
            Some(cell + side),
        ];
        beside
            .into_iter()
            .flatten()
            .filter_map(|next| Some((next, *self.costs.get(next)?)))
            .collect()
    }

    fn goal(&self) -> usize {
        self.costs.len() - 1
    }

    fn manhattan(&self, cell: usize) -> f64 {
        (2 * (self.side - 1) - cell % self.side - cell / self.side) as f64
    }

    /// The textbook A*, which takes the highest g among equal f or else the lowest. It returns the
    /// cost at the goal, and the expansions.
    fn reference(&self, estimate: impl Fn(usize) -> f64, prefers_high_g: bool) -> (f64, u64) {
        let entry = |g: f64, cell| {
            let tie = OrderedFloat(if prefers_high_g { g } else { -g });
            (Reverse(OrderedFloat(g + estimate(cell))), tie, cell)
        };
        let (mut best, mut open, mut expanded) =
            (HashMap::from([(0, 0.0)]), BinaryHeap::from([entry(0.0, 0)]), 0);
        while let Some((_, tie, cell)) = open.pop() {
            if cell == self.goal() {
                return (best[&cell], expanded);
            }
            if tie.abs() == best[&cell] {
                expanded += 1;
                for (next, cost) in self.steps(&cell) {
                    let g = tie.abs() + real(cost);
                    if best.get(&next).is_none_or(|&known| g < known) {
                        best.insert(next, g);
                        open.push(entry(g, next));
                    }
                }
            }
        }
        unreachable!("a field has no walls")
    }
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Consistent,
    Inconsistent,
    ExactAtTheStart,
    InfiniteAtTheStart,
    Inflated,
}

fn estimates<C: Number>(field: &Field<C>, kind: Kind, scale: f64, rng: &mut Rng) -> Vec<C> {
    let optimum = field.reference(|_| 0.0, true).0;
    let infinite = C::from(f64::INFINITY).unwrap_or(C::max_value());
    let estimate = |cell| match kind {
        Kind::Consistent => C::from(field.manhattan(cell) * scale),
        Kind::Inconsistent => C::from((field.manhattan(cell) * rng.f64()).floor() * scale),
        Kind::ExactAtTheStart => C::from(if cell == 0 { optimum } else { 0.0 }),
        Kind::InfiniteAtTheStart => {
            (cell == 0).then_some(infinite).or(C::from(field.manhattan(cell) * scale))
        }
        Kind::Inflated => C::from(5.0 * field.manhattan(cell) * scale),
    };
    (0..field.costs.len()).map(estimate).map(Option::unwrap).collect()
}

/// Replays the expansions on a naive open list, in which each must have the lowest f.
#[rstest]
#[case::integers(1u32, 9, 1.0)]
#[case::wide_integers(1u64, 100_000, 1.0)]
#[case::floats(1.0f32, 9, 0.25)]
#[case::doubles(1.0f64, 1000, 0.125)]
fn astar_always_expands_the_lowest_f<C: Number>(
    #[case] _cost: C,
    #[case] most: u32,
    #[case] scale: f64,
    #[values(
        Kind::Consistent,
        Kind::Inconsistent,
        Kind::ExactAtTheStart,
        Kind::InfiniteAtTheStart,
        Kind::Inflated
    )]
    kind: Kind,
) {
    for mut rng in seeds(12) {
        let side = rng.usize(2..45);
        let field = Field::<C>::random(&mut rng, side, most, scale);
        let (h, mut order) = (estimates(&field, kind, scale, &mut rng), Vec::new());
        let search = from_weighted_fn(0, |cell| field.steps(cell));
        let path = search
            .observe(|&cell, _| order.push(cell))
            .astar(|&cell| cell == field.goal(), |&cell| h[cell])
            .unwrap();

        let (mut best, mut open) = (HashMap::from([(0, 0.0)]), HashMap::from([(0, 0.0)]));
        for &cell in order.iter().chain([&field.goal()]) {
            let f = open.remove(&cell).expect("only an open state is expanded");
            assert!(open.values().all(|&other| f <= other), "{kind:?}");
            for (next, cost) in field.steps(&cell) {
                let g = best[&cell] + real(cost);
                if best.get(&next).is_none_or(|&known| g < known) {
                    best.insert(next, g);
                    open.insert(next, g + real(h[next]));
                }
            }
        }
        assert_eq!(
            real(path.cost),
            path.states[1..].iter().map(|&cell| real(field.costs[cell])).sum::<f64>()
        );
        let [eager, reluctant] =
            [true, false].map(|high| field.reference(|cell| real(h[cell]), high));
        if !matches!(kind, Kind::Inflated) {
            assert_eq!(real(path.cost), eager.0);
            assert!(order.len() as u64 <= eager.1.max(reluctant.1) * 21 / 20 + 2, "{kind:?}");
        }
    }
}

/// The larger field is past the size from which successors wait in batches.
#[rstest]
#[case(141, Kind::ExactAtTheStart)]
#[case(141, Kind::InfiniteAtTheStart)]
#[case(330, Kind::Consistent)]
#[case(330, Kind::Inconsistent)]
fn large_searches_expand_as_much_as_the_textbook(#[case] side: usize, #[case] kind: Kind) {
    let mut rng = Rng::with_seed(7);
    let field = Field::<u32>::random(&mut rng, side, 9, 1.0);
    let h = estimates(&field, kind, 1.0, &mut rng);
    let outcome = from_weighted_fn(0, |cell| field.steps(cell))
        .astar(|&cell| cell == field.goal(), |&cell| h[cell]);
    let (cost, expanded) = field.reference(|cell| real(h[cell]), true);
    assert!(
        outcome.stats().expanded.abs_diff(expanded) < expanded / 50,
        "{:?} {expanded}",
        outcome.stats()
    );
    assert_eq!(real(outcome.unwrap().cost), cost);
}

#[test]
fn an_inflated_estimate_goes_straight_across_an_open_plane() {
    let mut plane =
        from_fn((0, 0), |&(x, y): &(i32, i32)| [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]);
    let outcome =
        plane.astar(|&at| at == (20, 20), |&(x, y)| 5 * (x.abs_diff(20) + y.abs_diff(20)));
    assert_eq!((outcome.stats().expanded, outcome.unwrap().cost), (40, 40));
}

#[test]
fn a_hopeless_estimate_prunes() {
    let diagonals = |&(x, y): &(i32, i32)| {
        let squares =
            (-199..200).filter(|&n| n != 0).flat_map(move |n| [(x + n, y + n), (x + n, y - n)]);
        squares.filter(|(x, y)| (0..200).contains(x) && (0..200).contains(y))
    };
    let colours = PatternDatabase::new(Graph::<u32>::new(2, &[]), [1], |&(x, y): &(i32, i32)| {
        (x + y) as usize % 2
    })
    .unwrap();
    let (mut bishop, is_goal, estimate) =
        (from_fn((0, 0), diagonals), |&at: &_| at == (0, 1), |at: &_| colours.estimate(at));
    for outcome in [bishop.astar(is_goal, estimate), bishop.idastar(is_goal, estimate)] {
        assert_matches!(outcome, Outcome::Unreachable(stats) if stats.expanded == 1);
    }
}

#[test]
fn a_move_of_infinite_cost_does_not_exist() {
    let graph =
        Graph::new(4, &[(0, 2, f64::INFINITY), (0, 1, 1.0), (1, 2, 1.0), (2, 3, f64::INFINITY)]);
    let mut search = Search::new(&graph, 0);
    for (goal, expected) in [(2, Some(2.0)), (3, None)] {
        let is_goal = |&node: &usize| node == goal;
        for outcome in [
            search.bfs(is_goal),
            search.bidirectional_bfs(goal),
            search.dijkstra(is_goal),
            search.idastar(is_goal, |_| 0.0),
            search.perimeter(goal),
        ] {
            assert_eq!(outcome.into_result().unwrap().map(|path| path.cost), expected);
        }
    }
    assert_eq!(search.explore().unwrap().layers, [1, 1, 1]);
    assert_eq!(search.dense().distances().unwrap().layers(), [(0.0, 1), (1.0, 1), (2.0, 1)]);
}

#[rstest]
fn idastar_takes_few_passes_when_every_path_has_its_own_cost(#[values(1, 2, 3)] seed: u64) {
    let field = Field::<f64>::random(&mut Rng::with_seed(seed), 10, 1 << 20, 0.5f64.powi(20));
    let steps = |cell: &usize| field.steps(cell).into_iter().map(|(next, cost)| (next, 1.0 + cost));
    let (is_goal, estimate) = (|&cell: &usize| cell == 99, |&cell: &usize| field.manhattan(cell));
    let (optimum, mut passes) = (from_weighted_fn(0, steps).dijkstra(is_goal).unwrap().cost, 0);
    let outcome = from_weighted_fn(0, steps)
        .observe(|&cell, _| passes += u32::from(cell == 0))
        .idastar(is_goal, estimate);

    // One pass within the optimum is the least that can prove it.
    fn within(field: &Field<f64>, path: &mut Vec<usize>, left: f64) -> u64 {
        let mut count = 1;
        for (next, cost) in field.steps(path.last().unwrap()) {
            if 1.0 + cost + field.manhattan(next) <= left && !path.contains(&next) {
                path.push(next);
                count += within(field, path, left - 1.0 - cost);
                path.pop();
            }
        }
        count
    }
    let least = within(&field, &mut vec![0], optimum);
    assert!(
        passes < 70 && outcome.stats().expanded < 20 * least,
        "{passes} {least} {:?}",
        outcome.stats()
    );
    assert_eq!(outcome.unwrap().cost, optimum);
}

#[test]
fn a_stop_in_time_is_prompt_and_calls_nothing_afterwards() {
    struct Slowing(std::cell::Cell<u32>);
    impl search_core::StateSpace for Slowing {
        type State = u32;
        type Move = ();
        type Cost = u32;
        fn successors(&self, &n: &u32, mut emit: impl FnMut((), u32, u32)) {
            // The limit passes during the first slow call, so the count does not depend on the clock.
            if self.0.replace(self.0.get() + 1) == 600 {
                std::thread::sleep(std::time::Duration::from_millis(300));
            }
            emit((), n + 1, 1);
        }
    }
    let (space, limits) =
        (Slowing(0.into()), Limits::new().max_time(std::time::Duration::from_millis(250)));
    let stop = stopped(Search::new(&space, 0).limits(limits).astar(|_| false, |&n| 1_000_000 - n));
    assert!(stop.reason == Reason::Time && space.0.get() <= 601 + 16);
    assert_eq!(stop.nearest.unwrap().cost, space.0.get());
}
