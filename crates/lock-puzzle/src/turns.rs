//! The `auto` algorithm: a bidirectional flood, A* and perimeter search take turns.
//!
//! No guess is made about which suits a lock. The next turn always goes to the engine that has had
//! the least, and a turn adds at most an eighth to that. So when the best engine finishes, the other
//! has had at most 9/8 of its time, and perimeter search a quarter: under three times in all.
//!
//! Time is counted in the flood's expansions, not on a clock, so that a lock always gets the same
//! path.

use search_core::{Guided, Hashed, Limits, Outcome, Reason, Search, Stats, Store, Watch};

/// What one expansion of A* takes, and what one of perimeter search is counted as.
const ASTAR_COST: u64 = 4;
const PERIMETER_COST: u64 = 16 * 8;
/// A pass over the bitsets takes one expansion for this many codes.
const CODES_PER_EXPANSION: u64 = 2048;
/// Touching the first pages of large bitsets takes as long as this many expansions.
const FLOOD_START: u64 = 1024;
/// A shorter turn would not repay starting it.
const SHORTEST_TURN: u64 = 64;

/// The kind of engine that gave an answer.
#[derive(Clone, Copy)]
pub enum Winner {
    Flood,
    Heuristic,
}

#[derive(Clone, Copy, PartialEq)]
enum Engine {
    Flood,
    AStar,
    Perimeter,
}

/// Solves with `flood` and with searches from `fresh`, in a lock of this many `states` whose ends
/// are `distance` moves apart, deadends aside.
pub fn take_turns<'a, S: Guided<Move: Clone, Cost = u64> + 'a, K: Store<S>, W: Watch<S::State>>(
    space: &S,
    (flood, fresh): (Search<'_, S, K, impl Watch<S::State>>, impl Fn() -> Search<'a, S, Hashed, W>),
    target: S::State,
    (states, distance): (u64, u64),
    limits: &Limits,
) -> (Outcome<S>, Winner) {
    let within = |spent: &Stats, expansions: u64| {
        let left = limits.after(spent);
        let most = left.expansions().map_or(expansions, |left| left.min(expansions));
        left.max_expansions(most)
    };
    // Perimeter search opens with a straight descent, which solves most locks at once.
    let no_detour = limits.distance().unwrap_or(f64::MAX).min(distance as f64);
    let opening = within(&Stats::default(), distance + SHORTEST_TURN).max_distance(no_detour);
    let mut last = fresh().limits(opening).perimeter(target.clone());
    if !matches!(last, Outcome::Stopped(_)) {
        return (last, Winner::Heuristic);
    }

    let pass = (states / CODES_PER_EXPANSION).max(SHORTEST_TURN);
    let mut flood = Some(flood.into_bidirectional_bfs(target.clone()));
    let mut astar =
        Some(fresh().into_astar(|state| *state == target, |state| space.estimate(state, &target)));
    // What each engine has had. One that is out of the race has had `u64::MAX`.
    let mut had = [
        (pass.min(FLOOD_START), Engine::Flood),
        (0, Engine::AStar),
        ((distance + SHORTEST_TURN) * PERIMETER_COST, Engine::Perimeter),
    ];
    let (mut engine, mut finished, mut bound, mut wide_layer) =
        (Engine::Perimeter, *last.stats(), 0, None);
    loop {
        let running = [
            flood.as_ref().map(|query| *query.stats()),
            astar.as_ref().map(|query| *query.stats()),
        ]
        .map(Option::unwrap_or_default);
        let spent = running[0].then(&running[1]).then(&finished);
        let winner = if engine == Engine::Flood { Winner::Flood } else { Winner::Heuristic };
        let stop = match &mut last {
            Outcome::Found(_, stats) | Outcome::Unreachable(stats) => {
                *stats = spent;
                return (last, winner);
            }
            Outcome::Stopped(stop) => stop,
        };
        bound = stop.min_moves.max(stop.min_cost).max(bound);
        let is_users = match stop.reason {
            Reason::Expansions => limits.after(&spent).expansions() == Some(0),
            Reason::Distance => limits.distance().is_some_and(|most| bound as f64 > most),
            // The first such stop is at the limit that marks a wide layer.
            Reason::Frontier => wide_layer.replace(stop.min_moves).is_some(),
            Reason::Memory => {
                // The flood needs the least memory, so the others make way for it first.
                let is_flood_out = engine == Engine::Flood && astar.is_none();
                finished = finished.then(&running[usize::from(!is_flood_out)]);
                if is_flood_out {
                    (flood, had[0].0) = (None, u64::MAX);
                } else {
                    (astar, had[1].0, had[2].0) = (None, u64::MAX, u64::MAX);
                }
                flood.is_none() && astar.is_none()
            }
            _ => true,
        };
        if is_users {
            (stop.min_moves, stop.stats) = (bound, spent);
            return (last, winner);
        }
        if engine == Engine::Flood && stop.reason == Reason::Distance {
            wide_layer = None;
        }

        let (so_far, next) =
            had.iter_mut().min_by_key(|(so_far, _)| *so_far).expect("there are three");
        let turn = (*so_far / 8).max(SHORTEST_TURN);
        let beside = |limits: Limits, others: usize| match limits.memory() {
            Some(most) => limits.max_memory(most.saturating_sub(others)),
            None => limits,
        };
        engine = *next;
        last = match (engine, &mut flood, &mut astar) {
            (Engine::Flood, Some(flood), _) => {
                // A wide layer takes one pass however many states it has, so it is a turn by itself.
                let left = match wide_layer {
                    Some(depth) => limits
                        .after(&spent)
                        .max_distance(limits.distance().unwrap_or(f64::MAX).min(depth as f64)),
                    None => within(&spent, turn)
                        .max_frontier(limits.frontier().unwrap_or(u64::MAX).min(pass)),
                };
                let outcome = flood.resume(beside(left, running[1].peak_memory));
                *so_far += if wide_layer.is_some() {
                    pass
                } else {
                    outcome.stats().expanded - running[0].expanded
                };
                outcome
            }
            (Engine::AStar, _, Some(astar)) => {
                *so_far += turn;
                astar.resume(beside(within(&spent, turn / ASTAR_COST), running[0].peak_memory))
            }
            _ => {
                // It starts afresh each time, so each try is as long as all before it.
                let left = within(&spent, *so_far / PERIMETER_COST);
                let outcome = fresh()
                    .limits(beside(left, running[0].peak_memory + running[1].peak_memory))
                    .perimeter(target.clone());
                (*so_far, finished) = (2 * *so_far, finished.then(outcome.stats()));
                outcome
            }
        };
    }
}
