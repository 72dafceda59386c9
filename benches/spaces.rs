//! Whole spaces, one for each run: `cargo bench --bench spaces -- ROW [THREADS]`. It prints the
//! answer, the seconds and the peak megabytes. `benches/against-released` builds it with
//! `--cfg released` against the first release too, and runs both side by side.

// The first release lacks these puzzles, so both builds take them from the source.
#[allow(dead_code)]
#[path = "../crates/puzzles/src/pegs.rs"]
mod pegs;

use std::time::Instant;

use puzzles::cube::corners::Corners;
use puzzles::pancakes::Pancakes;
use search_core::{Ranked, Search, StateSpace, Symmetric, permutation};

/// Makes a promise that the first release cannot use.
macro_rules! promised {
    ($search:expr, $promise:ident) => {{
        let search = $search;
        #[cfg(not(released))]
        let search = search.$promise();
        search
    }};
}

/// Pancakes as a newcomer would write them.
struct Stack;

impl StateSpace for Stack {
    type State = [u8; 11];
    type Move = ();
    type Cost = u32;

    fn successors(&self, stack: &[u8; 11], mut emit: impl FnMut((), [u8; 11], u32)) {
        for flipped in 2..=11 {
            let mut next = *stack;
            next[..flipped].reverse();
            emit((), next, 1);
        }
    }
}

impl Symmetric for Stack {}

impl Ranked for Stack {
    fn rank_count(&self) -> u64 {
        39_916_800
    }

    fn rank(&self, stack: &[u8; 11]) -> u64 {
        permutation::rank(11, stack)
    }

    fn unrank(&self, rank: u64) -> [u8; 11] {
        let mut stack = [0; 11];
        permutation::unrank(11, rank, &mut stack);
        stack
    }
}

/// Numbers below a bound, and two ways to get from each to another.
struct Numbers<F>(u64, F);

impl<F: Fn(u64) -> [Option<u64>; 2]> StateSpace for Numbers<F> {
    type State = u64;
    type Move = ();
    type Cost = u32;

    fn successors(&self, &n: &u64, mut emit: impl FnMut((), u64, u32)) {
        self.1(n).into_iter().flatten().for_each(|next| emit((), next, 1));
    }
}

impl<F: Fn(u64) -> [Option<u64>; 2]> Ranked for Numbers<F> {
    fn rank_count(&self) -> u64 {
        self.0
    }

    fn rank(&self, &n: &u64) -> u64 {
        n
    }

    fn unrank(&self, rank: u64) -> u64 {
        rank
    }
}

#[cfg(not(released))]
fn peg_solutions(threads: usize) -> u64 {
    let search = Search::new(&pegs::Pegs, pegs::START).graded().threads(threads);
    search.up_to_symmetry(pegs::canonical).count_paths(|&board| board == pegs::GOAL).unwrap()
}

#[cfg(released)]
fn peg_solutions(_: usize) -> u64 {
    let classes = |board: &u64| {
        let mut next = arrayvec::ArrayVec::<_, 76>::new();
        pegs::Pegs.successors(board, |_, board, _| next.push(pegs::canonical(&board)));
        next
    };
    let mut search = search_core::from_fn(pegs::START, classes);
    search.all_shortest(|&board| board == pegs::GOAL, |_| 0).unwrap().count().unwrap()
}

fn main() {
    let mut args = std::env::args().skip(1).filter(|arg| arg != "--bench");
    let Some(row) = args.next() else { return };
    let threads = args.next().map_or(1, |threads| threads.parse().expect("a number of threads"));
    let (corners, began) = (Corners::new(), Instant::now());
    let corners =
        || promised!(Search::new(&corners, Corners::SOLVED), symmetric).dense().threads(threads);
    let (eleven, twelve) = (Pancakes::new(11), Pancakes::new(12));
    let answer = match &row[..] {
        "corners" => corners().explore().unwrap().reachable(),
        "corners-table" => {
            corners().distances().unwrap().layers().iter().map(|layer| layer.1).sum()
        }
        "arrays-11" => promised!(Search::new(&Stack, Stack.unrank(0)), symmetric)
            .dense()
            .threads(threads)
            .explore()
            .unwrap()
            .reachable(),
        "pancakes-12" => promised!(Search::new(&twelve, twelve.sorted()), symmetric)
            .dense()
            .threads(threads)
            .explore()
            .unwrap()
            .reachable(),
        "hashed-11" => promised!(Search::new(&eleven, eleven.sorted()), symmetric)
            .threads(threads)
            .explore()
            .unwrap()
            .reachable(),
        "pegs" => promised!(Search::new(&pegs::Pegs, pegs::START), graded)
            .threads(threads)
            .explore()
            .unwrap()
            .reachable(),
        "peg-solutions" => peg_solutions(threads),
        "directed" => {
            const PRIME: u64 = 100_000_007;
            let mixer = Numbers(PRIME, |n| [Some(n * 5 % PRIME), Some((n + 12_345) % PRIME)]);
            Search::new(&mixer, 0).dense().threads(threads).bfs_to(77_777_777).unwrap().cost.into()
        }
        "thin-layers" => {
            const SIDE: u64 = 5000;
            let lattice = Numbers(SIDE * SIDE, |n| {
                [Some(n + 1).filter(|n| n % SIDE > 0), Some(n + SIDE).filter(|&n| n < SIDE * SIDE)]
            });
            Search::new(&lattice, 0).dense().threads(threads).explore().unwrap().reachable()
        }
        _ => panic!("there is no row {row:?}"),
    };
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<f64>().ok()
    });
    println!(
        "{answer} {:.2} {:.0}",
        began.elapsed().as_secs_f64(),
        peak.unwrap_or(f64::NAN) * 1024e-6
    );
}
