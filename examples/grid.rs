//! A Moving AI map by A*. Give the file, then the start's and the goal's column and row:
//! `cargo run --release --example grid -- arena.map 1 13 4 12`.

use itertools::Itertools;
use puzzles::grid::{Grid, STRAIGHT};
use search_core::{Guided, Search};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (file, x, y, to_x, to_y) =
        std::env::args().skip(1).collect_tuple().ok_or("usage: grid MAP X Y X Y")?;
    let grid = Grid::parse(&std::fs::read_to_string(file)?)?;
    let (start, goal) = ((x.parse()?, y.parse()?), (to_x.parse()?, to_y.parse()?));
    if let Some(cell) = [start, goal].into_iter().find(|&cell| !grid.is_open(cell)) {
        return Err(format!("{cell:?} is not an open cell").into());
    }

    let mut search = Search::new(&grid, start).dense();
    match search.astar(|&cell| cell == goal, |cell| grid.estimate(cell, &goal)).into_result()? {
        Some(path) => {
            println!("length {:.5}: {:?}", f64::from(path.cost) / f64::from(STRAIGHT), path.states)
        }
        None => println!("unreachable"),
    }
    Ok(())
}
