//! Who owns a state, and how processes and checkpoints recognise the same job.

use std::hash::{Hash, Hasher};

use search_core::{Limits, Registry, StateSpace};

/// The sample has this many states around the start, and as many along a walk away from it.
const SAMPLE: usize = 2048;

/// A hash whose values are the same in every release, since checkpoints depend on them.
#[derive(Default)]
struct StableHasher(u64);

impl Hasher for StableHasher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0 = xxhash_rust::xxh3::xxh3_64_with_seed(bytes, self.0);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}

/// Which of `count` processes owns `state`.
#[inline]
pub fn owner(state: &impl Hash, count: usize) -> usize {
    let mut hasher = StableHasher::default();
    state.hash(&mut hasher);
    (((hasher.finish() >> 32) * count as u64) >> 32) as usize
}

/// A hash of the `terms` and of a sample of the moves and goals. It is made with the hash that
/// chooses owners, so it also differs between builds that would choose differently.
pub fn fingerprint<S: StateSpace>(
    space: &S,
    start: &S::State,
    is_goal: &dyn Fn(&S::State) -> bool,
    terms: impl Hash,
) -> u64 {
    let mut hasher = StableHasher::default();
    terms.hash(&mut hasher);
    let mut sample = Registry::new(space, Limits::new());
    let (mut found, mut id) = (vec![(start.clone(), ())], 0);
    for step in 0..2 * SAMPLE {
        if step >= SAMPLE && !found.is_empty() {
            let next = found.swap_remove(hasher.finish() as usize % found.len());
            sample = Registry::new(space, Limits::new());
            (found, id) = (vec![next], 0);
        }
        let room = SAMPLE.saturating_sub(sample.states().len());
        if sample.add(found.drain(..).take(room)).is_err() || id == sample.states().len() {
            break;
        }
        (&sample.states()[id], is_goal(&sample.states()[id])).hash(&mut hasher);
        sample.expand(id, |_, next, _| found.push((next, ())));
        found.hash(&mut hasher);
        id += 1;
    }
    hasher.finish()
}
