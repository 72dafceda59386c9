//! Prints how many positions of a puzzle lie at each distance:
//! `cargo run --release --example census -- pancakes 10 --threads 2`.

use std::error::Error;
use std::io::{self, IsTerminal};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use puzzles::cube::corners::Corners;
use puzzles::pegs::{self, Pegs};
use puzzles::{hanoi::Hanoi, pancakes::Pancakes, rush_hour::RushHour, tiles::Tiles};
use search_core::{Limits, Progress, Ranked, Search, StateSpace, Store};

/// Counts a puzzle's positions by their distance from its start.
#[derive(Parser)]
struct Options {
    #[command(subcommand)]
    puzzle: Puzzle,
    /// How many threads to use
    #[arg(long, global = true, default_value_t = 1)]
    threads: usize,
    /// Stop rather than use more gigabytes than this
    #[arg(long, global = true, default_value_t = 8)]
    gigabytes: usize,
}

#[derive(Subcommand)]
enum Puzzle {
    /// Stacks of pancakes
    Pancakes {
        #[arg(value_parser = clap::value_parser!(u8).range(1..=16))]
        count: u8,
    },
    /// Sliding tiles, from a blank in the corner
    Tiles { rows: usize, columns: usize },
    /// The Towers of Hanoi, from one tower
    Hanoi { pegs: u64, discs: u32 },
    /// Rush Hour, from a board of 36 cells
    RushHour { board: String },
    /// The corners of Rubik's cube
    Corners,
    /// English peg solitaire
    Pegs {
        /// Count rotations and reflections of a board as one
        #[arg(long)]
        up_to_symmetry: bool,
    },
}

fn census<S, K>(search: Search<'_, S, K>, options: &Options) -> Result<(), Box<dyn Error>>
where
    S: StateSpace<State: Send + Sync, Cost: Send + Sync> + Sync,
    K: Store<S>,
{
    let show = |at: &Progress| {
        eprint!("depth {}, {} positions expanded\r", at.lower_bound, at.stats.expanded)
    };
    let search = search
        .threads(options.threads)
        .limits(Limits::new().max_memory(options.gigabytes.saturating_mul(1 << 30)));
    let found = search.on_progress_if(io::stderr().is_terminal().then_some(show)).explore();
    if io::stderr().is_terminal() {
        eprint!("{:60}\r", "");
    }
    let found = found?;
    found.layers.iter().enumerate().for_each(|(depth, size)| println!("{depth}\t{size}"));
    println!("total\t{}", found.reachable());
    eprintln!("{:.1?}, {} MB", found.stats.elapsed, found.stats.peak_memory / 1_000_000);
    Ok(())
}

fn ranked<S>(space: &S, start: S::State, options: &Options) -> Result<(), Box<dyn Error>>
where
    S: Ranked<State: Send + Sync, Cost: Send + Sync> + Sync,
{
    census(Search::new(space, start).symmetric().dense(), options)
}

fn run(options: &Options) -> Result<(), Box<dyn Error>> {
    let solitaire = || Search::new(&Pegs, pegs::START).graded();
    match options.puzzle {
        Puzzle::Pancakes { count } => {
            let stacks = Pancakes::new(count.into());
            ranked(&stacks, stacks.sorted(), options)
        }
        Puzzle::Tiles { rows, columns } => {
            let tiles = Tiles::new(rows, columns)?;
            ranked(&tiles, tiles.goal(), options)
        }
        Puzzle::Hanoi { pegs, discs } => ranked(&Hanoi::new(pegs, discs)?, 0, options),
        Puzzle::RushHour { ref board } => {
            let (board, start) = RushHour::parse(board)?;
            census(Search::new(&board, start), options)
        }
        Puzzle::Corners => ranked(&Corners::new(), Corners::SOLVED, options),
        Puzzle::Pegs { up_to_symmetry: false } => census(solitaire(), options),
        Puzzle::Pegs { up_to_symmetry: true } => {
            census(solitaire().up_to_symmetry(pegs::canonical), options)
        }
    }
}

fn main() -> ExitCode {
    let Err(error) = run(&Options::parse()) else { return ExitCode::SUCCESS };
    eprintln!("census: {error}");
    ExitCode::FAILURE
}
