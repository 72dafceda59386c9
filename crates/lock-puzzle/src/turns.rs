//! The `auto` algorithm: a bidirectional flood, A* and perimeter search take turns.
//!
//! No guess is made about which suits a lock. The next turn always goes to the engine that has had
//! the least, and lasts until it has had an eighth more than another. So when the better of the flood
//! and A* finishes, the other has had at most 9/8 of its time, and perimeter search a quarter.
//!
//! The flood must first clear its bitsets. So that a lock which needs little work does not wait for
//! that, a hashed flood stands in for half as long as it takes. That adds at most a half, and the
//! whole stays under three times the better engine's time.
//!
//! Time is counted in the flood's expansions, not on a clock, so that a lock always gets the same
//! path.

use search_core::{Guided, Hashed, Limits, Outcome, Reason, Search, StateSpace, Stats};
use search_core::{Stopped, Store, Watch};

/// How many of the flood's expansions take as long as one of perimeter search.
const PERIMETER_COST: u64 = 16;
/// Perimeter search is there only for walls near the ends, so its time is counted this many times.
const PERIMETER_HANDICAP: u64 = 8;
/// A pass over the bitsets takes one expansion for this many codes.
const CODES_PER_EXPANSION: u64 = 1024;
/// Clearing them takes one for this many, up to a size from which they come clear from the
/// operating system.
const CODES_CLEARED_PER_EXPANSION: u64 = 4096;
const MOST_CLEARED: u64 = 1 << 25;
/// A shorter turn would not repay starting it.
const SHORTEST_TURN: u64 = 64;

/// The algorithms that take turns.
#[derive(Clone, Copy, PartialEq)]
pub enum Engine {
    Flood,
    HashedFlood,
    AStar,
    Perimeter,
}

/// Solves with `flood` and with searches from `fresh`, in a lock of this many `states` and
/// `wheels`. Returns the engine that ran last too.
pub fn take_turns<'a, S: Guided<Move: Clone, Cost = u64> + 'a, K: Store<S>, W: Watch<S::State>>(
    space: &S,
    (flood, fresh): (Search<'_, S, K, impl Watch<S::State>>, impl Fn() -> Search<'a, S, Hashed, W>),
    target: S::State,
    (states, wheels): (u64, u64),
    limits: &Limits,
) -> (Outcome<S>, Engine) {
    // A straight path solves most locks at once.
    let opening = fresh().straight_path(target.clone());
    if !matches!(opening, Outcome::Stopped(_)) {
        return (opening, Engine::Perimeter);
    }

    let mut flood = flood.into_bidirectional_bfs(target.clone());
    let mut hashed = fresh().into_bidirectional_bfs(target.clone());
    let mut astar =
        fresh().into_astar(|state| *state == target, |state| space.estimate(state, &target));
    let perimeter = |limits| fresh().limits(limits).perimeter(target.clone());
    let pass = (states / CODES_PER_EXPANSION).max(SHORTEST_TURN);
    let clearing = states.min(MOST_CLEARED) / CODES_CLEARED_PER_EXPANSION;
    let descent = opening.stats().expanded;
    let runners = vec![
        Runner::new(Engine::HashedFlood, 0, move |limits| hashed.resume(limits)),
        Runner::new(Engine::Flood, clearing, move |limits| flood.resume(limits)),
        // The look for a straight path was the work with which A* begins.
        Runner::new(Engine::AStar, descent, move |limits| astar.resume(limits)),
        Runner::new(Engine::Perimeter, descent * PERIMETER_HANDICAP, perimeter),
    ];
    let costs = Costs { pass, clearing, wheels, descent };
    Race { runners, limits, costs, freed: *opening.stats(), bound: 0, wide_layer: None }
        .run(opening)
}

/// What things take in one lock, in expansions of the flood.
struct Costs {
    /// A pass over the bitsets. A layer with more states than this is *wide*.
    pass: u64,
    /// Clearing the bitsets.
    clearing: u64,
    wheels: u64,
    /// The look for a straight path, with which each try of perimeter search begins.
    descent: u64,
}

impl Costs {
    /// How many expansions a hashed `engine` makes in this much `time`. Hashing is paid for each
    /// successor, so it grows with the number of wheels, and A* has its open list besides.
    fn hashed_expansions(&self, engine: Engine, time: u64) -> u64 {
        let quarters = self.wheels + if engine == Engine::AStar { 8 } else { 4 };
        4 * time / quarters + 1
    }
}

struct Runner<'a, S: StateSpace> {
    engine: Engine,
    resume: Box<dyn FnMut(Limits) -> Outcome<S> + 'a>,
    /// The time that it has had.
    time: u64,
    /// The work of the search that it holds in memory between turns.
    held: Stats,
}

impl<'a, S: StateSpace> Runner<'a, S> {
    fn new(engine: Engine, time: u64, resume: impl FnMut(Limits) -> Outcome<S> + 'a) -> Self {
        Self { engine, resume: Box::new(resume), time, held: Stats::default() }
    }
}

struct Race<'a, S: StateSpace> {
    runners: Vec<Runner<'a, S>>,
    /// The caller's limits, which cover all engines together.
    limits: &'a Limits,
    costs: Costs,
    /// The work of the searches that are no longer in memory.
    freed: Stats,
    /// No solution has fewer moves.
    bound: u64,
    /// The depth of the wide layer that the flood is to make next, if it is wide.
    wide_layer: Option<u64>,
}

impl<S: StateSpace<Cost = u64>> Race<'_, S> {
    fn run(mut self, opening: Outcome<S>) -> (Outcome<S>, Engine) {
        let (mut outcome, mut engine) = (opening, Engine::Perimeter);
        loop {
            match &mut outcome {
                Outcome::Found(_, stats) | Outcome::Unreachable(stats) => *stats = self.spent(),
                Outcome::Stopped(stop) => {
                    if self.can_go_on(engine, stop) {
                        (outcome, engine) = self.next_turn();
                        continue;
                    }
                    (stop.min_moves, stop.stats) = (self.bound, self.spent());
                }
            }
            return (outcome, engine);
        }
    }

    fn spent(&self) -> Stats {
        self.runners.iter().fold(self.freed, |sum, runner| sum.then(&runner.held))
    }

    /// Whether `stop` ends only the turn of `engine`, and not the whole search.
    fn can_go_on(&mut self, engine: Engine, stop: &Stopped<S>) -> bool {
        self.bound = self.bound.max(stop.min_moves).max(stop.min_cost);
        match stop.reason {
            Reason::NoStraightPath => true,
            Reason::Expansions => self.limits.after(&self.spent()).expansions() != Some(0),
            // The first such stop marks a wide layer. A second is at the caller's own limit.
            Reason::Frontier => self.wide_layer.replace(stop.min_moves).is_none(),
            Reason::Distance => {
                self.wide_layer = None;
                self.limits.distance().is_none_or(|most| self.bound as f64 <= most)
            }
            // The flood needs the least memory, so the others make way for it first.
            Reason::Memory if engine != Engine::Flood || self.runners.len() > 1 => {
                self.retire(|runner| runner.engine != Engine::Flood);
                true
            }
            _ => false,
        }
    }

    /// Takes the runners that are `done` out of the race, and frees their memory.
    fn retire(&mut self, done: impl Fn(&Runner<'_, S>) -> bool) {
        for runner in self.runners.extract_if(.., |runner| done(runner)) {
            self.freed = self.freed.then(&runner.held);
        }
    }

    /// Gives a turn to the engine that has had the least time.
    fn next_turn(&mut self) -> (Outcome<S>, Engine) {
        let stand_in = self.costs.clearing / 2;
        self.retire(|runner| {
            runner.engine == Engine::HashedFlood && runner.time + SHORTEST_TURN > stand_in
        });
        let mut left = self.limits.after(&self.spent());
        let held: usize = self.runners.iter().map(|runner| runner.held.peak_memory).sum();
        self.runners.sort_by_key(|runner| runner.time);
        let next = self.runners.get(1).map_or(u64::MAX / 8, |runner| runner.time);
        let Runner { engine, resume, time, held: own } = &mut self.runners[0];
        if let Some(most) = left.memory() {
            left = left.max_memory(most.saturating_sub(held - own.peak_memory));
        }
        let most = if *engine == Engine::HashedFlood { stand_in } else { u64::MAX };
        let turn = (most.min(next + next / 8) - *time).max(SHORTEST_TURN);
        let outcome;
        match (*engine, self.wide_layer) {
            // A wide layer takes one pass however many states it has, so it is a turn by itself.
            (Engine::Flood, Some(depth)) => {
                let depth = left.distance().unwrap_or(f64::MAX).min(depth as f64);
                outcome = resume(left.max_distance(depth));
                (*time, *own) = (*time + self.costs.pass, *outcome.stats());
            }
            (Engine::Flood, None) => {
                let thin = left.frontier().unwrap_or(u64::MAX).min(self.costs.pass);
                outcome = resume(at_most(turn, left).max_frontier(thin));
                *time += outcome.stats().expanded - own.expanded;
                *own = *outcome.stats();
            }
            (Engine::HashedFlood | Engine::AStar, _) => {
                outcome = resume(at_most(self.costs.hashed_expansions(*engine, turn), left));
                (*time, *own) = (*time + turn, *outcome.stats());
            }
            // It starts afresh each time, so each try is as long as all before it.
            (Engine::Perimeter, _) => {
                let expansions = (*time / PERIMETER_HANDICAP).max(SHORTEST_TURN) / PERIMETER_COST;
                outcome = resume(at_most(self.costs.descent + expansions, left));
                *time += (self.costs.descent + expansions * PERIMETER_COST) * PERIMETER_HANDICAP;
                self.freed = self.freed.then(outcome.stats());
            }
        }
        (outcome, *engine)
    }
}

fn at_most(expansions: u64, limits: Limits) -> Limits {
    let most = limits.expansions().map_or(expansions, |most| most.min(expansions));
    limits.max_expansions(most)
}
