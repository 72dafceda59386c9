//! The command line.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};
use lock_puzzle::Algorithm;

const EXAMPLES: &str = "\
Examples:
  openlock solve --target 0202 --deadends 0201,0101,0102,1212,2002
  openlock solve puzzles.jsonl --format json
  openlock solve --alphabet abcdefghijklmnopqrstuvwxyz --start cold --target warm --count
  openlock explore --wheels 7 --deadends-file dead.csv
  openlock export --target 33 --deadends 01,10,11 -o lock.svg

Exit status: 0 done, 1 proved unreachable, 2 bad input, 3 stopped by a limit, 4 a check failed.";

/// Open the Lock: the fewest one-step wheel turns to a target, never entering a deadend.
#[derive(Parser)]
#[command(name = "openlock", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Find the fewest moves, and the moves
    #[command(after_help = EXAMPLES)]
    Solve(Solve),
    /// Count the states at each distance from the start
    #[command(after_help = EXAMPLES)]
    Explore(Common),
    /// Write the state graph as DOT, or draw it
    #[command(after_help = EXAMPLES)]
    Export(Export),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Solve {
    /// How to search
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub algorithm: AlgorithmName,
    /// Also count the shortest solutions, exactly
    #[arg(long)]
    pub count: bool,
    /// Compare each answer with the puzzle's `expected` or `Output:`, and exit 0 only if all agree
    #[arg(long)]
    pub check: bool,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Export {
    /// What to draw
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub view: View,
    /// Whose work the search view shows; `auto` shows all three
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub algorithm: AlgorithmName,
    /// Write to this file, once the graph is complete. Graphviz draws a .svg, .png or .pdf
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Leave out the captions, so that every node is a state
    #[arg(long)]
    pub no_captions: bool,
    /// Refuse a graph with more nodes
    #[arg(long, value_name = "N", default_value_t = search_graph::MAX_NODES)]
    pub max_nodes: u32,
    /// Refuse a graph with more edges
    #[arg(long, value_name = "N", default_value_t = search_graph::MAX_EDGES)]
    pub max_edges: u32,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Common {
    /// A file of JSON, JSON Lines or the problem as pasted, or - for standard input
    pub puzzle: Option<PathBuf>,
    /// How to print results
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub format: Format,

    /// The code to reach, such as 0202, a0f3 or 12-35-7
    #[arg(long, value_name = "CODE", help_heading = "Lock")]
    pub target: Option<String>,
    /// The code to begin at [default: every wheel's first symbol]
    #[arg(long, value_name = "CODE", help_heading = "Lock")]
    pub start: Option<String>,
    /// Codes that are never entered; may be repeated
    #[arg(long, value_name = "CODE,CODE", help_heading = "Lock")]
    pub deadends: Vec<String>,
    /// A file of deadends, separated by line ends, spaces, commas or semicolons
    #[arg(long, value_name = "FILE", help_heading = "Lock")]
    pub deadends_file: Vec<PathBuf>,
    /// The number of wheels [default: read off the codes or the radix list, else 4]
    #[arg(long, value_name = "N", help_heading = "Lock")]
    pub wheels: Option<String>,
    /// The size of every wheel, or of each [default: 10]
    #[arg(long, value_name = "R[,R...]", help_heading = "Lock")]
    pub radix: Option<String>,
    /// A letter lock's symbols, in wheel order
    #[arg(long, value_name = "SYMBOLS", help_heading = "Lock")]
    pub alphabet: Option<String>,

    /// Stop at this much memory, such as 512M [default: half of what is available]
    #[arg(long, value_name = "SIZE", value_parser = size, help_heading = "Limits")]
    pub max_memory: Option<u64>,
    /// Stop each puzzle after this long, such as 30s
    #[arg(long, value_name = "TIME", value_parser = duration, help_heading = "Limits")]
    pub timeout: Option<Duration>,
    /// Use at most this many threads [default: one a core]
    #[arg(long, value_name = "N", help_heading = "Limits")]
    pub threads: Option<NonZeroUsize>,
}

impl Common {
    /// How many of the files are `-`.
    pub fn uses_of_stdin(&self) -> usize {
        self.puzzle.iter().chain(&self.deadends_file).filter(|path| path.as_os_str() == "-").count()
    }
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    /// For people
    #[default]
    Text,
    /// One object a line
    Json,
    /// The bare number of moves, -1 if unreachable
    Moves,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum View {
    /// Every state and every turn
    #[default]
    Full,
    /// All shortest solutions, and the deadends beside them
    Solutions,
    /// One shortest solution, with its turns
    Path,
    /// What each algorithm expanded
    Search,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum AlgorithmName {
    #[default]
    Auto,
    Bfs,
    Bidirectional,
    Astar,
}

impl From<AlgorithmName> for Algorithm {
    fn from(name: AlgorithmName) -> Self {
        match name {
            AlgorithmName::Auto => Self::Auto,
            AlgorithmName::Bfs => Self::Bfs,
            AlgorithmName::Bidirectional => Self::Bidirectional,
            AlgorithmName::Astar => Self::AStar,
        }
    }
}

fn size(text: &str) -> Result<u64, parse_size::Error> {
    parse_size::Config::new().with_binary().parse_size(text)
}

/// A bare number is seconds.
fn duration(text: &str) -> Result<Duration, String> {
    match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).map_err(|error| error.to_string()),
        Err(_) => humantime::parse_duration(text).map_err(|error| error.to_string()),
    }
}
