//! Measure 4 litres with a 3-litre and a 5-litre jug. Copy this to start your own puzzle.
use search_core::{Search, StateSpace};

struct Jugs(u32, u32);

impl StateSpace for Jugs {
    type State = (u32, u32);
    type Move = &'static str;
    type Cost = u32;

    fn successors(&self, &(a, b): &(u32, u32), mut emit: impl FnMut(Self::Move, Self::State, u32)) {
        let (to_b, to_a) = (a.min(self.1 - b), b.min(self.0 - a));
        emit("fill A", (self.0, b), 1);
        emit("fill B", (a, self.1), 1);
        emit("empty A", (0, b), 1);
        emit("empty B", (a, 0), 1);
        emit("pour A into B", (a - to_b, b + to_b), 1);
        emit("pour B into A", (a + to_a, b - to_a), 1);
    }
}

fn main() {
    let path = Search::new(&Jugs(3, 5), (0, 0)).bfs(|&(_, b)| b == 4).unwrap();
    assert_eq!(path.moves.len(), 6);
    println!("{}", path.moves.join(", "));
}
