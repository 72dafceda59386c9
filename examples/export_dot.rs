//! Draws a small lock: `cargo run --example export_dot | dot -Tsvg > lock.svg`.

use lock_puzzle::{Lock, Wheels};
use search_core::Search;
use search_graph::{Export, Picture};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let wheels = Wheels::uniform(2, 5)?;
    let lock = Lock::parse(&wheels, ["01", "10", "11", "21"])?;
    let target = wheels.parse("22")?;
    let path = Search::new(&lock, wheels.zero()).bfs_to(target.clone()).unwrap();

    // `states.graph()` is a petgraph graph, ready for any of petgraph's algorithms.
    let states = Export::new(&lock).undirected().reachable(wheels.zero())?;
    eprintln!("{} states, {} turns", states.graph().node_count(), states.graph().edge_count());

    Picture::labelled(&states, |code| wheels.format(code))
        .title("Two wheels of five")
        .goals(|code| *code == target)
        .path(&path.states)
        .write(std::io::stdout())?;
    Ok(())
}
