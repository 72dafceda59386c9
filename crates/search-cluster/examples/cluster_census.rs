//! Counts a puzzle's positions across processes. Run this on each machine, with its own number:
//! `cluster_census pancakes 10 --hosts FILE --process N`.

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use puzzles::pegs::{self, Pegs};
use puzzles::{pancakes::Pancakes, tiles::Tiles};
use search_cluster::{Census, Cluster, Hosts};
use search_core::{Limits, StateSpace};

/// Counts a puzzle's positions by their distance from its start.
#[derive(Parser)]
struct Options {
    #[command(subcommand)]
    puzzle: Puzzle,
    /// A file with one host:port a line. Without it, one process does all the work
    #[arg(long, global = true)]
    hosts: Option<PathBuf>,
    /// This process's line among the hosts, from 0
    #[arg(long, global = true, default_value_t = 0, requires = "hosts")]
    process: usize,
    /// A folder in which to save each layer, and from which to go on
    #[arg(long, global = true)]
    checkpoints: Option<PathBuf>,
    /// Stop rather than use more gigabytes than this in this process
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
    /// English peg solitaire
    Pegs,
}

fn census(
    mut cluster: Cluster<'_, impl StateSpace<State = u64>>,
    options: &Options,
) -> Result<Census, Box<dyn Error>> {
    if let Some(path) = &options.hosts {
        let named = |cause: &dyn Error| format!("{path:?}: {cause}");
        let text = std::fs::read_to_string(path).map_err(|cause| named(&cause))?;
        cluster =
            cluster.hosts(Hosts::parse(&text, options.process).map_err(|cause| named(&cause))?);
    }
    if let Some(folder) = &options.checkpoints {
        cluster = cluster.checkpoints(folder);
    }
    let limits = Limits::new().max_memory(options.gigabytes.saturating_mul(1 << 30));
    Ok(cluster.limits(limits).explore()?)
}

fn run(options: &Options) -> Result<Census, Box<dyn Error>> {
    match options.puzzle {
        Puzzle::Pancakes { count } => {
            let stacks = Pancakes::new(count.into());
            census(Cluster::new(&stacks, stacks.sorted()).symmetric(), options)
        }
        Puzzle::Tiles { rows, columns } => {
            let tiles = Tiles::new(rows, columns)?;
            census(Cluster::new(&tiles, tiles.goal()).symmetric(), options)
        }
        Puzzle::Pegs => census(Cluster::new(&Pegs, pegs::START).graded(), options),
    }
}

fn main() -> ExitCode {
    let options = Options::parse();
    match run(&options) {
        Ok(Census { layers, expanded, .. }) if options.process == 0 => {
            let total: u64 = layers.iter().sum();
            println!(r#"{{"layers": {layers:?}, "reachable": {total}, "expanded": {expanded}}}"#);
        }
        Ok(_) => {}
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
