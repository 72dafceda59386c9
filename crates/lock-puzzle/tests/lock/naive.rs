//! A lock written the obvious way, sharing no code with the real one.

use std::collections::{HashMap, HashSet, VecDeque};

use fastrand::Rng;
use itertools::Itertools;
use lock_puzzle::{Code, Lock, Wheels};
use search_core::Path;

pub type Digits = Vec<u32>;

/// One generator for each of `count` seeds, times `SOAK` if that variable is set.
pub fn seeds(count: u64) -> impl Iterator<Item = Rng> {
    (0..count * std::env::var("SOAK").map_or(1, |times| times.parse().unwrap())).map(Rng::with_seed)
}

pub struct Naive {
    pub radices: Vec<u32>,
    pub dead: HashSet<Digits>,
    pub wheels: Wheels,
}

impl Naive {
    pub fn new(radices: &[u32]) -> Self {
        Self {
            radices: radices.to_vec(),
            dead: HashSet::new(),
            wheels: Wheels::mixed(radices).unwrap(),
        }
    }

    pub fn random_code(&self, rng: &mut Rng) -> Digits {
        self.radices.iter().map(|&radix| rng.u32(..radix)).collect()
    }

    pub fn turn(&self, code: &Digits, wheel: usize, step: i64) -> Digits {
        let mut next = code.clone();
        next[wheel] = (i64::from(code[wheel]) + step).rem_euclid(self.radices[wheel].into()) as u32;
        next
    }

    pub fn neighbours(&self, code: &Digits) -> Vec<Digits> {
        (0..code.len()).flat_map(|wheel| [1, -1].map(|step| self.turn(code, wheel, step))).collect()
    }

    pub fn depths(&self, start: &Digits) -> HashMap<Digits, usize> {
        let (mut depths, mut queue) = (HashMap::new(), VecDeque::from([(start.clone(), 0)]));
        while let Some((code, depth)) = queue.pop_front() {
            if !self.dead.contains(&code) && !depths.contains_key(&code) {
                queue.extend(self.neighbours(&code).into_iter().map(|next| (next, depth + 1)));
                depths.insert(code, depth);
            }
        }
        depths
    }

    pub fn code(&self, digits: &Digits) -> Code {
        self.wheels.parse(&digits.iter().join("-")).unwrap()
    }

    pub fn lock(&self) -> Lock {
        Lock::new(&self.wheels, self.dead.iter().map(|digits| self.code(digits))).unwrap()
    }

    /// Turns the wheels as `path` says, and returns its length.
    #[track_caller]
    pub fn replay(&self, path: &Path<Lock>, start: &Digits, target: &Digits) -> usize {
        let mut digits = start.clone();
        assert_eq!((&path.states[0], path.states.len()), (&self.code(start), path.moves.len() + 1));
        for (turn, code) in path.moves.iter().zip(&path.states[1..]) {
            digits = self.turn(&digits, turn.wheel as usize - 1, turn.step.into());
            assert!(turn.step.abs() == 1 && !self.dead.contains(&digits));
            assert!(self.wheels.positions(code).eq(digits.iter().copied()));
        }
        assert_eq!((&digits, path.cost), (target, path.moves.len() as u64));
        path.moves.len()
    }
}
