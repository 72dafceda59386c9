//! What a search does when a space breaks its word, or a limit meets a reused search.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rstest::rstest;
use search_core::{
    Guided, Limits, Promise, Ranked, Reason, Search, StateSpace, Symmetric, from_fn,
};

use crate::models::{Line, stopped};

#[test]
fn successors_that_see_the_cancel_flag_do_not_prove_anything() {
    let flag = Arc::new(AtomicBool::new(false));
    let search = || {
        flag.store(false, Ordering::Relaxed);
        let give_up = |_: &u8| {
            flag.store(true, Ordering::Relaxed);
            None
        };
        from_fn(0, give_up).limits(Limits::new().cancel_on(flag.clone()))
    };
    let reasons = [
        stopped(search().bfs_to(1)).reason,
        stopped(search().dijkstra(|_| false)).reason,
        stopped(search().idastar(|_| false, |_| 0)).reason,
        stopped(search().symmetric().bidirectional_bfs(1)).reason,
        stopped(search().all_shortest(|_| false, |_| 0)).reason,
        stopped(search().anytime(|_| false, |_| 0)).reason,
        stopped(search().count_paths::<u8>(|_| false)).reason,
        stopped(search().into_astar(|_| false, |_| 0).resume(Limits::new())).reason,
        search().bfs_reach().last().unwrap().unwrap_err().reason,
        search().dijkstra_reach().last().unwrap().unwrap_err().reason,
        search().explore().unwrap_err().reason,
        search().distances().unwrap_err().reason,
    ];
    assert_eq!(reasons, [Reason::Cancelled; 12]);
}

#[rstest]
fn one_way_moves_that_were_promised_symmetric_are_a_stop(
    #[values(&[0], &[0, 1, 2])] starts: &[u32],
) {
    let mut search = from_fn(0, |&n| [n + 1, n + 2].into_iter().filter(|&n| n <= 10)).symmetric();
    assert_eq!(
        stopped(search.start_at_any(starts.to_vec()).bidirectional_bfs(10)).reason,
        Reason::BrokenPromise(Promise::Reversible)
    );
}

/// A square of cells with one wall, which has steps out of it but none in, as is natural to write.
struct Room {
    side: u64,
    wall: u64,
    /// Two cells share a rank if this is 2.
    cells_per_rank: u64,
}

impl StateSpace for Room {
    type State = u64;
    type Move = ();
    type Cost = u32;

    fn successors(&self, &cell: &u64, mut emit: impl FnMut((), u64, u32)) {
        let (x, y) = (cell % self.side, cell / self.side);
        // Any cell of the same row or column is one move away, so the last layer is wide.
        let line = (0..self.side).flat_map(|n| [y * self.side + n, n * self.side + x]);
        line.filter(|&next| next != self.wall && next != cell).for_each(|next| emit((), next, 1));
    }
}

impl Symmetric for Room {}

impl Guided for Room {
    fn estimate(&self, from: &u64, to: &u64) -> u32 {
        (from != to).into()
    }
}

impl Ranked for Room {
    fn rank_count(&self) -> u64 {
        self.side * self.side
    }
    fn rank(&self, cell: &u64) -> u64 {
        cell / self.cells_per_rank
    }
    fn unrank(&self, rank: u64) -> u64 {
        rank * self.cells_per_rank
    }
}

#[test]
fn colliding_ranks_are_a_stop() {
    let room = Room { side: 10, wall: 50, cells_per_rank: 2 };
    let search = || Search::new(&room, 0).dense();
    let reasons = [
        stopped(search().bfs(|&cell| cell == 99)).reason,
        stopped(search().bfs_to(99)).reason,
        stopped(search().dijkstra(|_| false)).reason,
        search().explore().unwrap_err().reason,
        search().distances().unwrap_err().reason,
    ];
    assert_eq!(reasons, [Reason::BrokenPromise(Promise::Ranked); 5]);
}

#[test]
fn a_target_in_a_wall_is_unreachable_or_a_stop_that_says_why() {
    let room = Room { side: 10, wall: 55, cells_per_rank: 1 };
    let search = || Search::new(&room, 0);
    for outcome in [
        search().bidirectional_bfs(55),
        search().dense().bidirectional_bfs(55),
        search().perimeter(55),
    ] {
        match outcome.into_result() {
            Ok(path) => assert_eq!(path, None),
            Err(stop) => assert_eq!(stop.reason, Reason::BrokenPromise(Promise::Reversible)),
        }
    }
}

#[test]
fn looking_back_from_the_last_states_does_not_count_a_wall() {
    let room = Room { side: 40, wall: 777, cells_per_rank: 1 };
    assert_eq!(
        Search::new(&room, 0).symmetric().dense().explore().unwrap().layers,
        [1, 78, 39 * 39 - 1]
    );
}

#[test]
fn forgotten_states_that_come_back_are_a_stop() {
    // A tube of 300 rings, whose end leads back to its beginning.
    let tube = || {
        from_fn((0u32, 0u32), |&(ring, at)| {
            (0..4).map(move |way| ((ring + 1) % 300, (4 * at + way) % 500))
        })
    };
    let limits = Limits::new().max_distance(2000);
    assert_eq!(tube().explore().unwrap().reachable(), 150_000);
    assert_eq!(
        tube().graded().limits(limits.clone()).explore().unwrap_err().reason,
        Reason::BrokenPromise(Promise::Graded)
    );
    let stop = tube().symmetric().limits(limits).explore().unwrap_err();
    assert_eq!((stop.reason, stop.layers), (Reason::BrokenPromise(Promise::Reversible), vec![]));
}

#[test]
fn a_reused_search_meets_a_memory_limit_as_a_fresh_one_does() {
    let line = Line::new(60_000, &[1, 200]);
    let need = Search::new(&line, 0).dijkstra(|_| false).stats().peak_memory;
    let search = || Search::new(&line, 0).limits(Limits::new().max_memory(need));
    let (fresh, mut reused) = (*search().dijkstra(|&cell| cell == 59_999).stats(), search());
    assert_eq!(reused.bfs_to(59_999).unwrap().cost, 301);
    let again = reused.dijkstra(|&cell| cell == 59_999);
    assert_eq!((again.stats().peak_memory, again.unwrap().cost), (fresh.peak_memory, 301));
}
