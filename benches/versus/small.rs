//! The rows on small searches, where setting up and the states' own cost count most.

use std::hash::Hash;
use std::marker::PhantomData;

use itertools::iproduct;
use pathfinding::prelude as peer;
use search_core::{Search, StateSpace, from_fn, from_weighted_fn};

use crate::common::{moves, neighbours};
use crate::{Case, Row, Sample, Trial};

pub fn rows() -> Vec<Row> {
    let mut rows = Vec::new();
    for (name, is_astar) in [("BFS", false), ("A*", true)] {
        rows.push(row::<u64>(name, "integer", is_astar));
        rows.push(row::<Vec<u8>>(name, "`Vec`", is_astar));
        rows.push(row::<String>(name, "`String`", is_astar));
    }
    rows
}

/// Decimal wheels, in one of the types that people choose.
trait Digits: Clone + Eq + Hash + 'static {
    fn all(digit: u8, wheels: usize) -> Self;
    fn get(&self, wheel: usize) -> u8;
    fn with(&self, wheel: usize, digit: u8) -> Self;
}

impl Digits for u64 {
    fn all(digit: u8, wheels: usize) -> Self {
        (0..wheels).fold(0, |all, wheel| all.with(wheel, digit))
    }
    fn get(&self, wheel: usize) -> u8 {
        (self >> (4 * wheel)) as u8 & 15
    }
    fn with(&self, wheel: usize, digit: u8) -> Self {
        self ^ u64::from(self.get(wheel) ^ digit) << (4 * wheel)
    }
}

impl Digits for Vec<u8> {
    fn all(digit: u8, wheels: usize) -> Self {
        vec![digit; wheels]
    }
    fn get(&self, wheel: usize) -> u8 {
        self[wheel]
    }
    fn with(&self, wheel: usize, digit: u8) -> Self {
        let mut next = self.clone();
        next[wheel] = digit;
        next
    }
}

impl Digits for String {
    fn all(digit: u8, wheels: usize) -> Self {
        digit.to_string().repeat(wheels)
    }
    fn get(&self, wheel: usize) -> u8 {
        self.as_bytes()[wheel] - b'0'
    }
    fn with(&self, wheel: usize, digit: u8) -> Self {
        let mut next = self.clone().into_bytes();
        next[wheel] = b'0' + digit;
        String::from_utf8(next).unwrap()
    }
}

/// A lock on which each turn has a random cost of 1 to 4.
struct Wheels<T> {
    costs: Vec<[u32; 10]>,
    state: PhantomData<T>,
}

impl<T: Digits> StateSpace for Wheels<T> {
    type State = T;
    type Move = ();
    type Cost = u32;

    #[inline]
    fn successors(&self, state: &T, mut emit: impl FnMut((), T, u32)) {
        for (wheel, costs) in self.costs.iter().enumerate() {
            for digit in [(state.get(wheel) + 1) % 10, (state.get(wheel) + 9) % 10] {
                emit((), state.with(wheel, digit), costs[usize::from(digit)]);
            }
        }
    }
}

fn row<T: Digits>(algorithm: &str, states: &str, is_astar: bool) -> Row {
    let case = |(wheels, by_closure): (usize, bool)| -> Case {
        let name = format!(
            "{} by {}",
            10u32.pow(wheels as u32),
            if by_closure { "closure" } else { "trait" }
        );
        (name, Box::new(move |trial| race::<T>(trial, wheels, is_astar, by_closure)))
    };
    Row::worst_of(
        format!("Small {algorithm}, {states} states"),
        1.0,
        iproduct!(2..=5, [false, true]).map(case).collect(),
    )
}

/// The goal is the farthest state, and the heuristic is weak, so nearly all are searched.
fn race<T: Digits>(trial: Trial, wheels: usize, is_astar: bool, by_closure: bool) -> Sample {
    let mut rng = fastrand::Rng::with_seed(trial.seed);
    let space = Wheels::<T> {
        costs: (0..wheels).map(|_| [(); 10].map(|()| rng.u32(1..=4))).collect(),
        state: PhantomData,
    };
    let (start, goal) = (T::all(0, wheels), T::all(5, wheels));
    let is_goal = |state: &T| *state == goal;
    let estimate =
        |state: &T| (0..wheels).map(|wheel| u32::from(state.get(wheel).abs_diff(5))).sum();
    let (next, steps) = (|s: &T| neighbours::<10, _>(&space, s), |s: &T| moves::<10, _>(&space, s));
    trial.race(
        || match (is_astar, by_closure) {
            (false, false) => {
                Search::new(&space, start.clone()).bfs(is_goal).unwrap().states.len() as u64
            }
            (false, true) => from_fn(start.clone(), next).bfs(is_goal).unwrap().states.len() as u64,
            (true, false) => {
                Search::new(&space, start.clone()).astar(is_goal, estimate).unwrap().cost.into()
            }
            (true, true) => {
                from_weighted_fn(start.clone(), steps).astar(is_goal, estimate).unwrap().cost.into()
            }
        },
        || match is_astar {
            false => peer::bfs(&start, next, is_goal).unwrap().len() as u64,
            true => peer::astar(&start, steps, estimate, is_goal).unwrap().1.into(),
        },
    )
}
