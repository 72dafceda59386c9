//! The scoreboard: ours and the peer in turn on the same work, as one Markdown table.
//!
//! `cargo bench --bench versus -- [FILTER...] [--seed N] [--rounds N] [--slow]`
//!
//! Each measurement is a process of its own, so that neither side inherits the other's heap and
//! each has its own peak memory. Each round uses the next seed. A shared machine changes speed from
//! one second to the next, so within a round the sides take short turns, and each keeps its best.

mod auto;
#[path = "../common/mod.rs"]
mod common;
mod everyday;
mod hard;
mod locks;
mod others;
mod small;

use std::process::Command;
use std::time::{Duration, Instant};

use itertools::Itertools;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Ours,
    Peer,
    /// Only the code that the user wrote.
    Floor,
}

const SIDES: [Side; 3] = [Side::Ours, Side::Peer, Side::Floor];

/// The sides take turns of this length, until a round has lasted that long.
const TURN: Duration = Duration::from_millis(20);
const ROUND: Duration = Duration::from_millis(1500);
/// A turn goes on for up to this long to get five runs, since the first is cold.
const LONGEST_TURN: Duration = Duration::from_millis(250);

/// One measurement's side, seed and length.
#[derive(Clone, Copy)]
struct Trial {
    side: Side,
    seed: u64,
    turn: Duration,
}

struct Sample {
    /// A digest of the result, which both sides must agree on.
    answer: u64,
    seconds: f64,
    bytes: f64,
}

impl Trial {
    /// Times this trial's side. Quick work is repeated for a while, and gives its median.
    fn race(self, mut ours: impl FnMut() -> u64, mut peer: impl FnMut() -> u64) -> Sample {
        // Forget the peak that setting up left behind.
        let _ = std::fs::write("/proc/self/clear_refs", "5");
        let (before, began, mut times) = (memory("VmRSS:"), Instant::now(), Vec::new());
        let mut run = || {
            let began = Instant::now();
            let answer =
                std::hint::black_box(if self.side == Side::Ours { ours() } else { peer() });
            times.push(began.elapsed().as_secs_f64());
            answer
        };
        let (answer, bytes) = (run(), memory("VmHWM:") - before);
        let mut runs = 1;
        while began.elapsed() < if runs < 5 { LONGEST_TURN } else { self.turn } {
            assert_eq!(run(), answer);
            runs += 1;
        }
        Sample { answer, seconds: median(times), bytes }
    }
}

/// A field of Linux's process status, in bytes. NaN elsewhere.
fn memory(field: &str) -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kilobytes = status
        .lines()
        .find_map(|line| line.strip_prefix(field)?.split_whitespace().next()?.parse().ok());
    1024.0 * kilobytes.unwrap_or(f64::NAN)
}

fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let sorted = values.into_iter().sorted_by(f64::total_cmp).collect_vec();
    sorted[sorted.len() / 2]
}

type Case = (String, Box<dyn Fn(Trial) -> Sample>);

#[derive(Clone, Copy)]
enum Memory {
    Any,
    ShareOfPeer(f64),
    /// The answer must be the number of states reached.
    BytesPerState(f64),
}

struct Row {
    name: String,
    /// The row shows its worst case.
    cases: Vec<Case>,
    speedup: f64,
    /// A target for the geometric mean over the cases.
    mean_speedup: f64,
    /// A target for the geometric mean of the time above the floor, where that is measured.
    above_floor: Option<f64>,
    memory: Memory,
    /// Whether it runs only with `--slow`.
    is_slow: bool,
    /// The most rounds, for work that takes long.
    rounds: u64,
}

impl Row {
    fn new(name: impl Into<String>, speedup: f64, run: impl Fn(Trial) -> Sample + 'static) -> Self {
        Self::worst_of(name, speedup, vec![(String::new(), Box::new(run))])
    }

    fn worst_of(name: impl Into<String>, speedup: f64, cases: Vec<Case>) -> Self {
        Self {
            name: name.into(),
            cases,
            speedup,
            mean_speedup: 0.0,
            above_floor: None,
            memory: Memory::Any,
            is_slow: false,
            rounds: u64::MAX,
        }
    }
}

fn measure(row: usize, case: usize, side: Side, seed: u64) -> Sample {
    let args = [row as u64, case as u64, side as u64, seed, TURN.as_millis() as u64]
        .map(|number| number.to_string());
    let output =
        Command::new(std::env::current_exe().unwrap()).arg("--one").args(args).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8(output.stdout).unwrap();
    let (answer, seconds, bytes) = text.split_whitespace().collect_tuple().unwrap();
    Sample {
        answer: answer.parse().unwrap(),
        seconds: seconds.parse().unwrap(),
        bytes: bytes.parse().unwrap(),
    }
}

/// The best turn of ours, of the peer and of any floor, on one seed.
fn round(nth: usize, row: &Row, case: usize, seed: u64) -> Vec<Sample> {
    let sides = &SIDES[..2 + usize::from(row.above_floor.is_some())];
    let (began, mut turns) = (Instant::now(), Vec::new());
    while began.elapsed() < ROUND {
        let turn = sides.iter().map(|&side| measure(nth, case, side, seed)).collect_vec();
        let (name, case) = (&row.name, &row.cases[case].0);
        assert_eq!(turn[0].answer, turn[1].answer, "the answers differ: {name} {case}");
        turns.push(turn);
    }
    let best = |side: usize| Sample {
        answer: turns[0][side].answer,
        seconds: turns.iter().map(|turn| turn[side].seconds).fold(f64::MAX, f64::min),
        bytes: median(turns.iter().map(|turn| turn[side].bytes)),
    };
    (0..sides.len()).map(best).collect()
}

/// How many times as long as ours the peer takes.
fn ratio(sides: &[Sample]) -> f64 {
    sides[1].seconds / sides[0].seconds
}

/// The round whose ratio is the median, or the lower of the middle two.
fn compare(nth: usize, row: &Row, case: usize, seeds: impl Iterator<Item = u64>) -> Vec<Sample> {
    let mut rounds = seeds.map(|seed| round(nth, row, case, seed)).collect_vec();
    rounds.sort_by(|a, b| ratio(a).total_cmp(&ratio(b)));
    rounds.swap_remove((rounds.len() - 1) / 2)
}

fn print_row(row: &Row, results: &[Vec<Sample>]) {
    let fits = |ours: &Sample, peer: &Sample| match row.memory {
        Memory::Any => true,
        Memory::ShareOfPeer(share) => ours.bytes <= share * peer.bytes,
        Memory::BytesPerState(bytes) => ours.bytes <= bytes * ours.answer as f64,
    };
    let line = |name: &str, result: &Vec<Sample>| {
        let (ours, peer) = (&result[0], &result[1]);
        let floor = result
            .get(2)
            .map(|floor| format!(" (floor {:.1?})", Duration::from_secs_f64(floor.seconds)))
            .unwrap_or_default();
        let [our_time, peer_time] = [ours, peer].map(|side| Duration::from_secs_f64(side.seconds));
        let memory = match row.memory {
            Memory::Any => String::new(),
            Memory::ShareOfPeer(share) => format!(", {:.0}% of its memory", 100.0 * share),
            Memory::BytesPerState(bytes) => format!(", {bytes} bytes a state"),
        };
        println!(
            "| {name}{floor} | {our_time:.1?} | {peer_time:.1?} | {:.2}x | {:.1} / {:.1} | {}x{memory} | {} |",
            ratio(result),
            ours.bytes / 1e6,
            peer.bytes / 1e6,
            (row.speedup * 100.0).round() / 100.0,
            verdict(ratio(result) >= row.speedup && fits(ours, peer)),
        );
    };
    let mean = geometric_mean(results.iter().map(|sides| ratio(sides)));
    let (worst, _) =
        results.iter().enumerate().min_by(|a, b| ratio(a.1).total_cmp(&ratio(b.1))).unwrap();
    if row.mean_speedup > 0.0 {
        row.cases
            .iter()
            .zip(results)
            .for_each(|(case, result)| line(&format!("{}: {}", row.name, case.0), result));
        println!(
            "| {}: geometric mean | | | {mean:.2}x | | {}x | {} |",
            row.name,
            row.mean_speedup,
            verdict(mean >= row.mean_speedup)
        );
        if let Some(target) = row.above_floor {
            let above = |sides: &Vec<Sample>| {
                (sides[1].seconds - sides[2].seconds) / (sides[0].seconds - sides[2].seconds)
            };
            let mean = geometric_mean(results.iter().map(above));
            println!(
                "| {}: time above the floor, geometric mean | | | {mean:.2}x | | {target}x | {} |",
                row.name,
                verdict(mean >= target)
            );
        }
    } else if results.len() > 1 {
        line(
            &format!("{} (mean {mean:.1}x); worst: {}", row.name, row.cases[worst].0),
            &results[worst],
        );
    } else {
        line(&row.name, &results[0]);
    }
}

fn geometric_mean(ratios: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = ratios.len() as f64;
    (ratios.map(f64::ln).sum::<f64>() / count).exp()
}

fn verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "MISSED" }
}

/// Prints the numbers that `--one` takes, and the names, for `benches/against-released`.
fn list(rows: &[Row]) {
    for (nth, row) in rows.iter().enumerate() {
        for (case, (name, _)) in row.cases.iter().enumerate() {
            println!("{nth} {case}\t{}\t{name}", row.name);
        }
    }
}

fn main() {
    let rows = [
        everyday::rows(),
        small::rows(),
        others::rows(),
        hard::rows(),
        locks::rows(),
        auto::rows(),
    ]
    .into_iter()
    .flatten()
    .collect_vec();
    let (mut args, mut filters, mut seed, mut rounds, mut runs_slow) =
        (std::env::args().skip(1), Vec::new(), 0, 3, false);
    while let Some(arg) = args.next() {
        let mut number = || {
            args.next()
                .and_then(|text| text.parse::<u64>().ok())
                .expect("a number after the option")
        };
        match &arg[..] {
            "--one" => {
                let run = &rows[number() as usize].cases[number() as usize].1;
                let (side, seed) = (SIDES[number() as usize], number());
                let Sample { answer, seconds, bytes } =
                    run(Trial { side, seed, turn: Duration::from_millis(number()) });
                return println!("{answer} {seconds} {bytes}");
            }
            "--list" => return list(&rows),
            "--seed" => seed = number(),
            "--rounds" => rounds = number().max(1),
            "--slow" => runs_slow = true,
            "--bench" => {}
            _ => filters.push(arg.to_lowercase()),
        }
    }
    println!(
        "| Work | Ours | Peer | Ratio | Peak MB, ours / peer | Target | |\n|---|--:|--:|--:|--:|---|---|"
    );
    for (nth, row) in rows.iter().enumerate().filter(|(_, row)| runs_slow || !row.is_slow) {
        if filters.is_empty()
            || filters.iter().any(|filter| row.name.to_lowercase().contains(filter))
        {
            let seeds = || seed..seed + rounds.min(row.rounds);
            print_row(
                row,
                &(0..row.cases.len()).map(|case| compare(nth, row, case, seeds())).collect_vec(),
            );
        }
    }
}
