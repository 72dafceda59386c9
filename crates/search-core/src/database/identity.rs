//! What a saved table remembers of the space that it was built for.
//!
//! A table of the wrong space gives a wrong optimum and no other sign. Comparing every move would
//! take as long as building the table, so two samples of the moves are hashed. The first is made
//! from the starts alone, so that no rank from a stale file ever reaches `unrank`.

use foldhash::HashSet;
use xxhash_rust::xxh3::Xxh3Default;

use crate::space::Ranked;
use crate::space::cost::key;
use crate::space::direction::{Direction, roots};
use crate::table::cells::Cells;

/// How many states near the starts, and how many from all over the table, have their moves hashed.
const NEAR: usize = 1 << 8;
const SPREAD: usize = 1 << 17;

fn hash_moves<S: Ranked, D: Direction<S>>(
    space: &S,
    state: &S::State,
    hasher: &mut Xxh3Default,
    mut visit: impl FnMut(u64, S::State),
) {
    // The order of a state's moves does not change the table, so their hashes are summed.
    let mut sum = 0u64;
    D::steps(space, state, |_, next, cost| {
        let (rank, mut step) = (space.rank(&next), [0; 24]);
        step[..8].copy_from_slice(&rank.to_le_bytes());
        step[8..].copy_from_slice(&key(cost).to_le_bytes());
        sum = sum.wrapping_add(xxhash_rust::xxh3::xxh3_64(&step));
        visit(rank, next);
    });
    hasher.update(&space.rank(state).to_le_bytes());
    hasher.update(&sum.to_le_bytes());
}

/// A hash of the ranks of the starts, in any order.
pub fn starts<S: Ranked>(space: &S, starts: &[S::State]) -> u64 {
    let mut ranks: Vec<_> = roots(space, starts).map(|start| space.rank(&start)).collect();
    ranks.sort_unstable();
    ranks.dedup();
    let mut hasher = Xxh3Default::new();
    ranks.iter().for_each(|rank| hasher.update(&rank.to_le_bytes()));
    hasher.digest()
}

/// A hash of the moves near the starts. States are taken in order of rank, a layer at a time.
pub fn near_moves<S: Ranked, D: Direction<S>>(space: &S, starts: &[S::State]) -> u64 {
    let mut layer: Vec<_> = roots(space, starts).map(|start| (space.rank(&start), start)).collect();
    let (mut hasher, mut seen) = (Xxh3Default::new(), HashSet::default());
    while !layer.is_empty() {
        layer.sort_unstable_by_key(|(rank, _)| *rank);
        for (rank, state) in std::mem::take(&mut layer) {
            if seen.len() < NEAR && seen.insert(rank) {
                hash_moves::<S, D>(space, &state, &mut hasher, |rank, next| {
                    layer.push((rank, next))
                });
            }
        }
    }
    hasher.digest()
}

/// A hash of the moves of evenly spread states of the table, or of all its `states` if they are few.
pub fn spread_moves<S: Ranked, D: Direction<S>>(space: &S, cells: &Cells, states: u64) -> u64 {
    let mut hasher = Xxh3Default::new();
    let mut hash =
        |rank: usize| hash_moves::<S, D>(space, &space.unrank(rank as u64), &mut hasher, |_, _| ());
    if states <= SPREAD as u64 {
        cells.entries().for_each(|(rank, _)| hash(rank));
    } else {
        // An odd stride does not keep in step with the digits of a rank.
        let stride = cells.len().div_ceil(SPREAD) | 1;
        let first_reached =
            |first| (first..cells.len().min(first + stride)).find(|&rank| cells.get(rank) != 0);
        (0..cells.len()).step_by(stride).filter_map(first_reached).for_each(hash);
    }
    hasher.digest()
}
