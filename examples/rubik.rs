//! Solves Rubik's cube in the fewest face turns. It reads a scramble a line, and prints the length
//! of a solution and then its turns:
//! `echo "R U' F2" | cargo run --release --example rubik -- --tables tables --threads 2`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use puzzles::cube::{self, Cube, solver::Reid};
use search_core::{Progress, Search};

/// Solves each scramble on standard input in the fewest face turns.
#[derive(Parser)]
struct Options {
    /// Keep the table of 35 MB in this folder, so that it is built only once
    #[arg(long, value_name = "DIR")]
    tables: Option<PathBuf>,
    /// How many threads to use [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

fn run(options: Options) -> Result<(), Box<dyn std::error::Error>> {
    let threads = options
        .threads
        .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
    let report = |progress: &Progress| {
        if io::stderr().is_terminal() {
            eprint!("building the table: depth {}\r", progress.lower_bound);
        }
    };
    let cube = Cube::new();
    let guide = Reid::new(&cube, options.tables.as_deref(), threads, report)?;
    if io::stderr().is_terminal() {
        eprint!("{:30}\r", "");
    }
    let mut search = Search::new(&cube, cube.solved()).threads(threads);
    for scramble in cube::scrambles(io::stdin().lock()) {
        let position = cube.after(cube.solved(), &scramble?);
        let path = search.start_at(position).idastar_with(&guide).unwrap();
        let turns: String = path.moves.iter().map(|turn| format!(" {turn}")).collect();
        writeln!(io::stdout(), "{}{turns}", path.cost)?;
    }
    Ok(())
}

fn main() -> ExitCode {
    run(Options::parse()).map_or_else(
        |error| {
            eprintln!("rubik: {error}");
            ExitCode::from(2)
        },
        |()| ExitCode::SUCCESS,
    )
}
