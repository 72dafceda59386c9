//! Floods on many threads against the textbook queue, on symmetric and on directed spaces.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::time::Duration;

use rstest::rstest;
use search_core::{Limits, Ranked, Reason, Reversible, Search, StateSpace, Store, from_sync_fn};

use crate::models::{Line, replay, seeds};

/// Multiplications and additions modulo a prime. Hardly any move can be undone.
struct Mixer(u64);

impl StateSpace for Mixer {
    type State = u64;
    type Move = u8;
    type Cost = u32;

    fn successors(&self, &n: &u64, mut emit: impl FnMut(u8, u64, u32)) {
        emit(0, n * 2 % self.0, 1);
        emit(1, (n + 12_345) % self.0, 1);
    }
}

impl Reversible for Mixer {
    fn predecessors(&self, &n: &u64, mut emit: impl FnMut(u64, u32)) {
        emit((n + n % 2 * self.0) / 2, 1);
        emit((n + self.0 - 12_345) % self.0, 1);
    }
}

impl Ranked for Mixer {
    fn rank_count(&self) -> u64 {
        self.0
    }
    fn rank(&self, &n: &u64) -> u64 {
        n
    }
    fn unrank(&self, rank: u64) -> u64 {
        rank
    }
}

fn depths(space: &impl Ranked<State = u64>) -> Vec<Option<u32>> {
    let (mut depths, mut queue) =
        (vec![None; space.rank_count() as usize], std::collections::VecDeque::from([(0, 0)]));
    while let Some((state, depth)) = queue.pop_front() {
        if depths[state as usize].is_none() {
            depths[state as usize] = Some(depth);
            space.successors(&state, |_, next, _| queue.push_back((next, depth + 1)));
        }
    }
    depths
}

fn agrees<S, K>(
    space: &impl StateSpace<State = u64, Move = S::Move, Cost = u32>,
    depths: &[Option<u32>],
    mut search: Search<'_, S, K>,
) where
    S: Reversible<State = u64, Move: PartialEq, Cost = u32>,
    K: Store<S>,
{
    let deepest = depths.iter().flatten().max().copied();
    let goal = depths.iter().position(|&depth| depth == deepest).unwrap() as u64;
    for outcome in
        [search.bfs(|&state| state == goal), search.bfs_to(goal), search.bidirectional_bfs(goal)]
    {
        let path = outcome.unwrap();
        replay(space, &path, &[0], &[goal]);
        assert_eq!(Some(path.cost), deepest);
    }
    let mut layers = vec![0; deepest.unwrap() as usize + 1];
    depths.iter().flatten().for_each(|&depth| layers[depth as usize] += 1);
    let found = search.explore().unwrap();
    assert_eq!(
        (found.stats.expanded, found.stats.discovered),
        (found.reachable(), found.reachable())
    );
    assert!(found.farthest.iter().all(|&state| depths[state as usize] == deepest));
    assert_eq!((found.farthest.len() as u64, found.layers), (layers[layers.len() - 1], layers));
    let table = search.distances().unwrap();
    assert!((0..).zip(depths).all(|(state, &depth)| table.distance(&state) == depth));
}

#[rstest]
fn a_directed_space_gives_the_same_answers(#[values(1, 2, 16)] threads: usize) {
    let space = Mixer(300_007);
    let (depths, search) = (depths(&space), || Search::new(&space, 0).threads(threads));
    agrees(&space, &depths, search());
    agrees(&space, &depths, search().dense());
}

#[rstest]
fn a_symmetric_space_gives_the_same_answers(#[values(1, 3, 16)] threads: usize) {
    for mut rng in seeds(2) {
        let mut line =
            Line::new(200_000, &[1, 9, rng.i64(50..90), 700, 5003, rng.i64(20_000..60_000)]);
        line.walls[10..].fill_with(|| rng.u8(..) < 12);
        let (depths, search) = (depths(&line), || Search::new(&line, 0));
        agrees(&line, &depths, search().threads(threads).symmetric());
        agrees(&line, &depths, search().symmetric().dense().threads(threads));
        agrees(&line, &depths, search().dense().threads(threads));
    }
}

/// A limit that leaves no room for a bitset for each thread makes them all share one.
#[test]
fn threads_that_share_a_bitset_give_the_same_answers() {
    let space = Mixer(300_007);
    let search = |limits| Search::new(&space, 0).dense().threads(16).limits(limits);
    let tight = || Limits::new().max_memory(4 << 20);
    let peak = |limits| search(limits).explore().unwrap().stats.peak_memory;
    assert!(peak(tight()) + 15 * 300_007 / 8 <= peak(Limits::new()));
    agrees(&space, &depths(&space), search(tight()));
}

#[test]
fn a_symmetric_exploration_forgets_old_layers() {
    let line = Line::new(1_000_000, &[1, 1000]);
    let found = Search::new(&line, 0).symmetric().explore().unwrap();
    assert!(
        found.reachable() == 1_000_000 && found.stats.peak_memory < 4 << 20,
        "{:?}",
        found.stats
    );
}

#[rstest]
fn limits_and_panics_reach_the_caller(#[values(1, 16)] threads: usize) {
    let tree = |limits| from_sync_fn(1u64, |&n| [2 * n, 2 * n + 1]).threads(threads).limits(limits);
    let stop = tree(Limits::new().max_expansions(100_000)).explore().unwrap_err();
    assert_eq!(
        (stop.reason, stop.stats.expanded, stop.layers.len()),
        (Reason::Expansions, 100_000, 17)
    );
    let stop = tree(Limits::new().max_memory(20 << 20)).explore().unwrap_err();
    assert!(
        stop.reason == Reason::Memory && (10 << 20..=20 << 20).contains(&stop.stats.peak_memory),
        "{stop:?}"
    );
    let mut reports = 0;
    let stop = tree(Limits::new().max_time(Duration::from_millis(300)))
        .on_progress(|_| reports += 1)
        .explore()
        .unwrap_err();
    assert!(stop.reason == Reason::Time && reports > 0);

    let mut search =
        from_sync_fn(
            1u64,
            |&n| if n == 50_000 { panic!("on purpose") } else { [2 * n, 2 * n + 1] },
        )
        .threads(threads);
    let panic = catch_unwind(AssertUnwindSafe(|| search.explore().is_ok())).unwrap_err();
    assert_eq!((panic.downcast_ref(), search.bfs_to(100).unwrap().cost), (Some(&"on purpose"), 6));
}

#[test]
fn the_work_is_shared() {
    let workers = Mutex::new(HashSet::new());
    let search = from_sync_fn(0u64, |&n| {
        workers.lock().unwrap().insert(std::thread::current().id());
        [n * 2 % 1_000_003, (n + 12_345) % 1_000_003]
    });
    assert_eq!(search.threads(2).explore().unwrap().reachable(), 1_000_003);
    assert_eq!(workers.into_inner().unwrap().len() > 1, cfg!(feature = "rayon"));
}
