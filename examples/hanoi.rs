//! Hanoi by bidirectional BFS. Give the pegs and each disc's peg, the largest first; add `--dot`
//! for a picture: `cargo run --release --example hanoi -- 3 AAAA --dot | dot -Tsvg > hanoi.svg`.

use itertools::Itertools;
use puzzles::hanoi::Hanoi;
use search_core::{Limits, Search};
use search_graph::{Export, Picture};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut args = std::env::args().skip(1);
    let (pegs, position) = args.next_tuple().ok_or("usage: hanoi PEGS POSITION [--dot]")?;
    let (hanoi, start) = Hanoi::parse(pegs.parse()?, &position)?;
    let mut search = Search::new(&hanoi, start).limits(Limits::new().max_memory(2 << 30));
    let path = search.bidirectional_bfs(hanoi.goal()).into_result()?.ok_or("no solution")?;

    if args.next().is_some_and(|flag| flag == "--dot") {
        let graph = Export::new(&hanoi).undirected().reachable(start)?;
        let picture = Picture::labelled(&graph, |&state| hanoi.format(state));
        let picture = picture.title(format!("Towers of Hanoi in {} moves", path.cost));
        picture.goals(|&state| state == hanoi.goal()).path(&path.states).write(std::io::stdout())?;
    } else {
        let moves = path.moves.iter().map(|(from, to)| format!("{from}{to}")).join(" ");
        println!("{} moves: {moves}", path.cost);
    }
    Ok(())
}
