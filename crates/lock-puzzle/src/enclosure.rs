//! A quick guess at whether deadends shut an end in. It steers the plan, and proves nothing.

use search_core::{Guided, Side, StateSpace};

use crate::{RankedLock, Turn};

/// Guessing runs outside a search's limits, so it must be over in a moment.
const MAX_RADIUS: u64 = 4096;

/// An end that seems to be shut in, and about how far off its wall is.
#[derive(Clone, Copy)]
pub struct Enclosure {
    pub side: Side,
    pub radius: u64,
}

impl Enclosure {
    /// Walks straight from both ends at once, for at most `reach` moves, and measures the end
    /// whose walk is blocked first.
    pub fn find(lock: &RankedLock<'_>, start: u64, target: u64, reach: u64) -> Option<Self> {
        let mut walks =
            [(Side::Forward, start, start, target), (Side::Backward, target, target, start)];
        for radius in 0..reach.min(MAX_RADIUS) {
            for (side, end, at, goal) in &mut walks {
                let Some((_, next, _)) = lock.toward(at, goal, |_| true) else {
                    // An end may lie off the middle, with most of its room behind it.
                    let behind = longest_ray(lock, *end, 4 * radius);
                    return Some(Self { side: *side, radius: radius.max(behind) });
                };
                *at = next;
            }
        }
        None
    }
}

/// The most times, up to `limit`, that one turn can be made from `from` before it meets a deadend.
fn longest_ray(lock: &RankedLock<'_>, from: u64, limit: u64) -> u64 {
    let again = |turn: Turn, state: &u64| {
        let mut found = None;
        lock.successors(state, |other, next, _| found = found.or((other == turn).then_some(next)));
        found
    };
    let mut longest = 0;
    lock.successors(&from, |turn, first, _| {
        let ray = std::iter::successors(Some(first), |state| again(turn, state));
        let len = ray.take(limit as usize + 1).count() as u64;
        if len <= limit {
            longest = longest.max(len);
        }
    });
    longest
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::{Lock, Wheels};

    /// On two wheels of 100, where state 4750 is row 47 and column 50, a wall lies six from 5050.
    #[rstest]
    #[case::round_the_start(5050, 0, Some((Side::Forward, 5)))]
    #[case::round_the_target(0, 5050, Some((Side::Backward, 5)))]
    #[case::with_room_behind(4750, 1050, Some((Side::Forward, 8)))]
    #[case::a_mere_obstacle(4150, 5950, Some((Side::Forward, 2)))]
    #[case::out_of_the_way(0, 2020, None)]
    fn measures_a_wall(
        #[case] start: u64,
        #[case] target: u64,
        #[case] expected: Option<(Side, u64)>,
    ) {
        let wheels = Wheels::mixed([100, 100]).unwrap();
        let open = Lock::new(&wheels, []).unwrap();
        let open = open.ranked().unwrap();
        let wall = (0..10_000).filter(|state| open.estimate(state, &5050) == 6);
        let lock = Lock::new(&wheels, wall.map(|state| open.code(state))).unwrap();
        let found = Enclosure::find(&lock.ranked().unwrap(), start, target, 20);
        assert_eq!(found.map(|Enclosure { side, radius }| (side, radius)), expected);
    }
}
