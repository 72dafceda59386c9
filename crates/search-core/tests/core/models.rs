//! Tiny spaces, and naive references to hold the algorithms to.

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::ThreadId;
use std::time::Instant;

use fastrand::Rng;
use num_traits::{Bounded, NumCast};
use search_core::{
    Block, Cost, Guided, Layered, Outcome, Path, Ranked, Reversible, StateSpace, Symmetric,
};

/// One generator for each of `count` seeds, times `SOAK` if that variable is set.
pub fn seeds(count: u64) -> impl Iterator<Item = Rng> {
    let soak: u64 = std::env::var("SOAK").map_or(1, |times| times.parse().unwrap());
    (0..count * soak).map(Rng::with_seed)
}

/// A directed multigraph. A move is an index into `edges`.
#[derive(Clone, Debug)]
pub struct Graph<C> {
    pub nodes: usize,
    pub edges: Vec<(usize, usize, C)>,
    /// Estimates between pairs of nodes. Empty means zero.
    pub estimates: Vec<Vec<C>>,
}

impl<C: Cost> Graph<C> {
    pub fn new(nodes: usize, edges: &[(usize, usize, C)]) -> Self {
        Self { nodes, edges: edges.to_vec(), estimates: Vec::new() }
    }

    pub fn random(rng: &mut Rng, most_nodes: usize, costs: &[C]) -> Self {
        let nodes = rng.usize(1..=most_nodes);
        let count = rng.usize(0..=3 * nodes);
        let edge = |_| (rng.usize(..nodes), rng.usize(..nodes), costs[rng.usize(..costs.len())]);
        Self::new(nodes, &(0..count).map(edge).collect::<Vec<_>>())
    }

    pub fn reversed(&self) -> Self {
        Self::new(
            self.nodes,
            &self.edges.iter().map(|&(a, b, cost)| (b, a, cost)).collect::<Vec<_>>(),
        )
    }

    /// Bellman-Ford, in floats wide enough that no test's costs overflow or round.
    pub fn reference(&self, starts: &[usize], weigh: impl Fn(C) -> f64) -> Vec<f64> {
        let mut best = vec![f64::INFINITY; self.nodes];
        starts.iter().for_each(|&start| best[start] = 0.0);
        for _ in 0..self.nodes {
            let before = best.clone();
            for &(from, to, cost) in &self.edges {
                best[to] = best[to].min(best[from] + weigh(cost));
            }
            if best == before {
                break;
            }
        }
        best
    }
}

/// A primitive cost.
pub trait Number: Cost + NumCast + Bounded + std::fmt::Debug + Send + Sync {}

impl<C: Cost + NumCast + Bounded + std::fmt::Debug + Send + Sync> Number for C {}

pub fn real(cost: impl Number) -> f64 {
    cost.to_f64().unwrap()
}

impl<C: Cost> StateSpace for Graph<C> {
    type State = usize;
    type Move = usize;
    type Cost = C;

    fn successors(&self, &node: &usize, mut emit: impl FnMut(usize, usize, C)) {
        for (index, &(_, to, cost)) in
            self.edges.iter().enumerate().filter(|(_, edge)| edge.0 == node)
        {
            emit(index, to, cost);
        }
    }
}

impl<C: Cost> Reversible for Graph<C> {
    fn predecessors(&self, &node: &usize, mut emit: impl FnMut(usize, C)) {
        self.edges
            .iter()
            .filter(|edge| edge.1 == node)
            .for_each(|&(from, _, cost)| emit(from, cost));
    }
}

impl<C: Cost> Guided for Graph<C> {
    fn estimate(&self, &from: &usize, &to: &usize) -> C {
        self.estimates.get(from).map_or(C::zero(), |row| row[to])
    }
}

/// Ranks are spread out, so that they need several bytes and words.
impl<C: Cost> Ranked for Graph<C> {
    fn rank_count(&self) -> u64 {
        self.nodes as u64 * 37
    }
    fn rank(&self, &node: &usize) -> u64 {
        node as u64 * 37 + 36
    }
    fn unrank(&self, rank: u64) -> usize {
        rank as usize / 37
    }
}

/// Cells on a line, joined to those at fixed offsets, with some walled off.
#[derive(Debug)]
pub struct Line {
    pub offsets: Vec<i64>,
    pub walls: Vec<bool>,
    /// What the kernel uses: `offsets`, unless a test breaks it.
    pub kernel: Vec<i64>,
    /// How often `successors` has been called.
    pub calls: AtomicU64,
    /// The threads that have run the kernel.
    pub sweepers: Mutex<HashSet<ThreadId>>,
    /// Until then the kernel waits for a second thread, which may be slow to wake on a busy machine.
    pub waits_until: Option<Instant>,
}

impl Line {
    pub fn new(cells: usize, steps: &[i64]) -> Self {
        let offsets: Vec<_> = steps.iter().flat_map(|&step| [step, -step]).collect();
        let (calls, sweepers, waits_until) = Default::default();
        Self {
            kernel: offsets.clone(),
            offsets,
            walls: vec![false; cells],
            calls,
            sweepers,
            waits_until,
        }
    }

    /// Each cell's depth, by the textbook queue.
    pub fn reference(&self, starts: &[u64]) -> Vec<Option<usize>> {
        let mut depths = vec![None; self.walls.len()];
        let mut queue: std::collections::VecDeque<_> =
            starts.iter().map(|&start| (start, 0)).collect();
        while let Some((cell, depth)) = queue.pop_front() {
            if depths[cell as usize].is_none() {
                depths[cell as usize] = Some(depth);
                self.successors(&cell, |_, next, _| queue.push_back((next, depth + 1)));
            }
        }
        depths
    }
}

impl StateSpace for Line {
    type State = u64;
    type Move = i64;
    type Cost = u32;

    fn successors(&self, &cell: &u64, mut emit: impl FnMut(i64, u64, u32)) {
        self.calls.fetch_add(1, Ordering::Relaxed);
        let is_open = |cell: u64| self.walls.get(cell as usize) == Some(&false);
        for &offset in &self.offsets {
            if is_open(cell) && is_open(cell.wrapping_add_signed(offset)) {
                emit(offset, cell.wrapping_add_signed(offset), 1);
            }
        }
    }
}

impl Symmetric for Line {}

impl Ranked for Line {
    fn rank_count(&self) -> u64 {
        self.walls.len() as u64
    }
    fn rank(&self, &cell: &u64) -> u64 {
        cell
    }
    fn unrank(&self, rank: u64) -> u64 {
        rank
    }
}

impl Layered for Line {
    fn expand(&self, block: &mut Block<'_>) {
        self.sweepers.lock().unwrap().insert(std::thread::current().id());
        while self.waits_until.is_some_and(|deadline| Instant::now() < deadline)
            && self.sweepers.lock().unwrap().len() < 2
        {
            std::thread::yield_now();
        }
        self.kernel.iter().for_each(|&offset| block.pull(block.ranks(), offset));
    }

    fn blocked(&self, first_word: usize, words: &mut [u64]) {
        for (word, walls) in words.iter_mut().zip(self.walls[first_word * 64..].chunks(64)) {
            *word = walls.iter().rev().fold(0, |bits, &wall| bits << 1 | wall as u64);
        }
    }
}

/// Checks that each move of `path` exists, and that their costs add up.
#[track_caller]
pub fn replay<S: StateSpace<Move: PartialEq, Cost: Number>>(
    space: &S,
    path: &Path<S>,
    starts: &[S::State],
    goals: &[S::State],
) {
    assert!(starts.contains(&path.states[0]) && goals.contains(path.states.last().unwrap()));
    assert_eq!(path.states.len(), path.moves.len() + 1);
    let mut total = 0.0;
    for (pair, action) in path.states.windows(2).zip(&path.moves) {
        let mut price = None;
        space.successors(&pair[0], |offered, next, cost| {
            if offered == *action && next == pair[1] {
                price = Some(cost);
            }
        });
        total += real(price.expect("the move exists"));
    }
    assert_eq!(total, real(path.cost));
}

#[track_caller]
pub fn stopped<S: StateSpace, T>(outcome: Outcome<S, T>) -> search_core::Stopped<S> {
    *outcome.into_result().err().expect("the search is stopped")
}
