//! Memory limits against what the allocator really hands out.
#![allow(unsafe_code, reason = "counting allocations takes a global allocator")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::collections::BTreeSet;
use std::hash::Hash;

use rstest::rstest;
use search_core::{Limits, Outcome, Ranked, Reason, Search, StateSpace, from_fn};

thread_local!(static HELD_AND_PEAK: Cell<(isize, isize)> = const { Cell::new((0, 0)) });

/// Counts each thread's allocations as glibc sizes them.
struct Counting;

fn count(bytes: usize, sign: isize) {
    let (held, peak) = HELD_AND_PEAK.get();
    let held = held + sign * (bytes + 8).next_multiple_of(16).max(32) as isize;
    HELD_AND_PEAK.set((held, peak.max(held)));
}

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size(), 1);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(layout.size(), -1);
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(layout.size(), -1);
        count(size, 1);
        // SAFETY: as above.
        unsafe { System.realloc(pointer, layout, size) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Small enough that no array is mapped behind the allocator's back.
const LIMIT: usize = 8 << 20;

/// The share of the limit that a search really takes before it is stopped.
fn share<S: StateSpace>(
    search: Search<'_, S>,
    run: impl FnOnce(&mut Search<'_, S>) -> Outcome<S>,
) -> f64 {
    // Buffers that the thread has kept from an earlier search count too, until they are freed.
    HELD_AND_PEAK.set((HELD_AND_PEAK.get().0, 0));
    let stop =
        run(&mut search.limits(Limits::new().max_memory(LIMIT))).into_result().err().unwrap();
    assert_eq!(stop.reason, Reason::Memory);
    HELD_AND_PEAK.get().1 as f64 / LIMIT as f64
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Robot {
    at: (u8, u8),
    keys: BTreeSet<(u32, u32)>,
}

#[rstest]
#[case::words(|n: u32| (0..20).map(|word| (n + word).to_string()).collect::<Vec<_>>())]
#[case::short_words(|n: u32| format!("{n:08}").chars().map(String::from).collect::<Vec<_>>())]
#[case::rows(|n: u32| vec![n.to_le_bytes().repeat(2); 6])]
#[case::ragged_rows(|n: u32| vec![vec![], n.to_le_bytes().to_vec(), vec![1], vec![]])]
#[case::small_set(|n: u32| (n..n + 3).collect::<BTreeSet<_>>())]
#[case::large_set(|n: u32| (n..n + 40).fold(BTreeSet::new(), |mut set, n| { set.insert(u64::from(n)); set }))]
#[case::set_in_a_struct(|n: u32| Robot { at: (1, 2), keys: [(n, 1), (n, 2)].into() })]
#[case::pairs(|n: u32| vec![(n, n); 9])]
#[case::arrays(|n: u32| vec![n.to_le_bytes(); 12])]
#[case::numbers(|n: u32| vec![n; 50])]
#[case::text(|n: u32| format!("{n:030}").as_str().to_owned())]
fn states_that_own_memory_are_measured<T: Clone + Eq + Hash>(#[case] make: fn(u32) -> T) {
    let mut made = 0;
    let search = from_fn(make(0), |_| {
        [(); 2].map(|()| {
            made += 1;
            make(made)
        })
    });
    let share = share(search, |search| search.bfs(|_| false));
    assert!((0.7..1.3).contains(&share), "{share}");
}

#[test]
fn a_closure_can_supply_a_states_size() {
    let roomy = |state: &Vec<u32>| {
        let mut next = Vec::with_capacity(500);
        next.push(state[0] + 1);
        [next]
    };
    let share = share(from_fn(vec![0], roomy).heap_bytes(|state| 4 * state.capacity()), |search| {
        search.bfs(|_| false)
    });
    assert!((0.9..1.1).contains(&share), "{share}");
}

#[test]
fn the_nearest_path_and_waiting_states_count() {
    let line = from_fn(0u64, |&n| [n + 1]);
    let nearest = share(line, |search| search.astar(|_| false, |&n| 1_000_000_000 - n as u32));
    let bush = from_fn(vec![0u32; 100], |state| {
        (0..50).map(|nth| vec![state[0] + 1 + nth; 100]).collect::<Vec<_>>()
    });
    let waiting = share(bush, |search| {
        search.idastar(|_| false, |state| if state[0] == 0 { 1_000_000 } else { 0 })
    });
    assert!((0.8..1.1).contains(&nearest) && (0.8..1.1).contains(&waiting), "{nearest} {waiting}");
}

/// Ten states, spread over 2^30 ranks.
struct Sparse(u32);

impl StateSpace for Sparse {
    type State = u64;
    type Move = ();
    type Cost = u32;
    fn successors(&self, &n: &u64, mut emit: impl FnMut((), u64, u32)) {
        emit((), (n + 100_000_000) % 1_000_000_000, self.0);
    }
}

impl Ranked for Sparse {
    fn rank_count(&self) -> u64 {
        1 << 30
    }
    fn rank(&self, &n: &u64) -> u64 {
        n
    }
    fn unrank(&self, rank: u64) -> u64 {
        rank
    }
}

#[cfg(target_os = "linux")]
#[rstest]
fn a_dense_table_is_paged_in_only_where_it_is_touched(#[values(0, 1, 2, 100)] cost: u32) {
    let space = Sparse(cost);
    let table = Search::new(&space, 0).dense().distances().unwrap();
    assert_eq!(table.distance(&900_000_000), Some(9 * cost));
    // The other tests of this process hold a few times `LIMIT` meanwhile.
    let resident_pages: u64 = std::fs::read_to_string("/proc/self/statm")
        .unwrap()
        .split(' ')
        .nth(1)
        .unwrap()
        .parse()
        .unwrap();
    assert!(resident_pages * 4096 < 250 << 20, "{resident_pages}");
}
