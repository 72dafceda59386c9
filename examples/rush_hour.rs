//! Rush Hour by BFS. Give the 36 cells:
//! `cargo run --release --example rush_hour -- IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM`.

use itertools::Itertools;
use puzzles::rush_hour::RushHour;
use search_core::Search;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (board, start) = RushHour::parse(&std::env::args().skip(1).join(""))?;
    let mut search = Search::new(&board, start);
    match search.bfs(|state| board.is_solved(state)).into_result()? {
        Some(path) => {
            let moves =
                path.moves.iter().map(|(piece, cells)| format!("{piece}{cells:+}")).join(" ");
            println!("{} moves: {moves}", path.cost);
        }
        None => println!("unsolvable"),
    }
    println!("{} reachable states", search.explore()?.reachable());
    Ok(())
}
