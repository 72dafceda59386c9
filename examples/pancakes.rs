//! Pancake sorting by A*. Give the sizes from the top down:
//! `cargo run --release --example pancakes -- 3 7 1 8 2 6 4 5`.

use itertools::Itertools;
use puzzles::{BadInput, pancakes::Pancakes};
use search_core::Search;

fn main() -> Result<(), BadInput> {
    let (pancakes, stack) = Pancakes::parse(&std::env::args().skip(1).join(" "))?;
    let sorted = pancakes.sorted();
    let path = Search::new(&pancakes, stack).astar(|&s| s == sorted, |s| pancakes.gaps(s)).unwrap();
    println!("{} flips: {}", path.cost, path.moves.iter().join(" "));
    Ok(())
}
