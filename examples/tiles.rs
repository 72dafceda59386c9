//! Sliding tiles by IDA* and pattern databases. Give the rows, the columns and the board:
//! `cargo run --release --example tiles -- 3 3 "8 7 6 0 4 1 2 5 3"`.

use itertools::Itertools;
use puzzles::tile_patterns::Patterns;
use puzzles::tiles::Tiles;
use search_core::Search;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut args = std::env::args().skip(1);
    let (rows, columns) =
        args.next_tuple().ok_or("usage: tiles ROWS COLUMNS BOARD, with 0 for the blank")?;
    let tiles = Tiles::new(rows.parse()?, columns.parse()?)?;
    let board = tiles.parse(&args.join(" "))?;

    // IDA* would take for ever to prove this.
    if !tiles.is_solvable(board) {
        println!("unsolvable: the board has the wrong parity");
        return Ok(());
    }
    let patterns = Patterns::new(&tiles, None)?;
    let path = Search::new(&tiles, board).idastar_with(&patterns).unwrap();
    println!("{} moves: slide {}", path.cost, path.moves.iter().join(" "));
    Ok(())
}
