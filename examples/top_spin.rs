//! Takes one hard puzzle from too slow to solved, and times each step. docs/hard-puzzles.md walks
//! through it: `cargo run --release --example top_spin`.

use std::error::Error;
use std::time::{Duration, Instant};

use search_core::{
    Guide, Heuristic, Limits, Outcome, PatternDatabase, Ranked, Search, StateSpace, Symmetric,
    permutation,
};

const RING: u8 = 14;
const FLIP: u8 = 4;

/// Tokens lie in a ring, and a move reverses four neighbours. A state holds the places of `N` of
/// the tokens, so one type is both the puzzle and its pattern.
struct TopSpin<const N: usize>;

type Places = [u8; RING as usize];

/// Where each move sends each place.
const MOVES: [Places; RING as usize] = {
    let (mut moves, mut nth) = ([[0; RING as usize]; RING as usize], 0);
    while nth < RING * RING {
        let (first, place) = (nth / RING, nth % RING);
        let offset = (RING + place - first) % RING;
        moves[first as usize][place as usize] =
            if offset < FLIP { (first + FLIP - 1 - offset) % RING } else { place };
        nth += 1;
    }
    moves
};

impl<const N: usize> StateSpace for TopSpin<N> {
    type State = [u8; N];
    /// The first of the places that are reversed.
    type Move = u8;
    type Cost = u8;

    fn successors(&self, places: &[u8; N], mut emit: impl FnMut(u8, [u8; N], u8)) {
        for (first, sends) in (0..).zip(&MOVES) {
            emit(first, places.map(|place| sends[usize::from(place)]), 1);
        }
    }
}

impl<const N: usize> Symmetric for TopSpin<N> {}

impl<const N: usize> Ranked for TopSpin<N> {
    fn rank_count(&self) -> u64 {
        permutation::count(RING.into(), N).expect("14! fits")
    }

    fn rank(&self, places: &[u8; N]) -> u64 {
        permutation::rank(RING.into(), places)
    }

    fn unrank(&self, rank: u64) -> [u8; N] {
        let mut places = [0; N];
        permutation::unrank(RING.into(), rank, &mut places);
        places
    }
}

fn solved<const N: usize>() -> [u8; N] {
    std::array::from_fn(|token| token as u8)
}

/// The places of six tokens from `first` on, with the ring turned so that one table serves any six.
fn six_from(first: u8, places: &Places) -> [u8; 6] {
    std::array::from_fn(|nth| {
        (RING + places[(usize::from(first) + nth) % places.len()] - first) % RING
    })
}

/// Skips a move that undoes the last, and tries moves that do not overlap in one order only.
struct InOrder<F>(F);

impl<F: Fn(&Places) -> u8> Guide<TopSpin<14>> for InOrder<F> {
    /// The last move.
    type Memo = Option<u8>;

    fn is_goal(&self, places: &Places) -> bool {
        *places == solved()
    }

    fn start(&self, places: &Places) -> (Option<u8>, u8) {
        (None, self.0(places))
    }

    fn allows(&self, last: &Option<u8>, &next: &u8) -> bool {
        last.is_none_or(|last| {
            next > last || next < last && !(FLIP..=RING - FLIP).contains(&(last - next))
        })
    }

    fn follow(&self, _: &Option<u8>, &action: &u8, next: &Places) -> (Option<u8>, u8) {
        (Some(action), self.0(next))
    }
}

fn report(step: &str, outcome: Outcome<TopSpin<14>>) {
    let stats = *outcome.stats();
    let answer = match outcome {
        Outcome::Found(path, _) => format!("{} moves", path.cost),
        Outcome::Unreachable(_) => "unreachable".into(),
        Outcome::Stopped(stop) => format!("stopped, at least {} moves", stop.min_cost),
    };
    println!("| {step} | {answer} | {} | {:.2?} |", stats.expanded, stats.elapsed);
}

fn main() -> Result<(), Box<dyn Error>> {
    let turn = |places: Places, first: usize| places.map(|place| MOVES[first][usize::from(place)]);
    let start = [3, 5, 8, 6, 11, 13, 1, 2, 10, 7, 4, 12, 9, 0, 2].into_iter().fold(solved(), turn);
    let search =
        || Search::new(&TopSpin, start).limits(Limits::new().max_time(Duration::from_secs(5)));
    let is_solved = |places: &Places| *places == solved();
    report("IDA* with no estimate", search().idastar(is_solved, |_| 0));

    let file = std::env::temp_dir().join(format!("top-spin-{}.table", std::process::id()));
    let table = || Search::new(&TopSpin, solved()).symmetric().dense().table().cached(&file);
    let began = Instant::now();
    table()?;
    let (built, table) = (began.elapsed(), table()?);
    let loaded = began.elapsed() - built;
    let six = PatternDatabase::with_table(table, |places: &[u8; 6]| *places);

    let one = |places: &Places| six.estimate(&six_from(0, places));
    report("A pattern database", search().idastar(is_solved, one));
    let four = |places: &Places| {
        [4, 7, 11]
            .iter()
            .fold(one(places), |most, &first| most.max(six.estimate(&six_from(first, places))))
    };
    report("The same table, read four ways", search().idastar(is_solved, four));
    report("Pruning by the last move", search().idastar_with(&InOrder(four)));
    report("Two threads", search().threads(2).idastar_with(&InOrder(four)));
    println!("The table took {built:.2?} to build and save, and {loaded:.2?} to load.");
    drop(six);
    Ok(std::fs::remove_file(file)?)
}
