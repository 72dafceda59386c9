//! Solves the classic lock three ways, and compares the work.

use lock_puzzle::{Lock, Wheels};
use search_core::{Outcome, Search};

fn main() -> Result<(), lock_puzzle::Error> {
    let wheels = Wheels::uniform(4, 10)?;
    let lock = Lock::parse(&wheels, ["0201", "0101", "0102", "1212", "2002"])?;
    let target = wheels.parse("0202")?;

    // A `Lock` is an ordinary `StateSpace`. (`lock.solver()` would pick an algorithm for us.)
    let mut search = Search::new(&lock, wheels.zero());
    let is_target = |code: &_| *code == target;
    let outcomes = [
        ("BFS", search.bfs(is_target)),
        ("Bidirectional BFS", search.bidirectional_bfs(target.clone())),
        ("A*", search.astar(is_target, |code| wheels.distance(code, &target))),
    ];

    for (name, outcome) in outcomes {
        match outcome {
            Outcome::Found(path, stats) => {
                println!("{name}: {} moves, {} states expanded", path.cost, stats.expanded);
                for (turn, codes) in path.moves.iter().zip(path.states.windows(2)) {
                    println!(
                        "  {turn}: {} -> {}",
                        wheels.format(&codes[0]),
                        wheels.format(&codes[1])
                    );
                }
            }
            Outcome::Unreachable(_) => println!("{name}: -1"),
            Outcome::Stopped(stopped) => println!("{name}: {stopped}"),
        }
    }
    Ok(())
}
