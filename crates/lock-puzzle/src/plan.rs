//! Which engines to try, and for how long. A plan may change the time, never the answer.
//!
//! Times are counted in A* expansions. The constants are fitted to the scoreboard's `auto` rows.

use search_core::{Limits, Ranked, StateSpace};
use smallvec::{SmallVec, smallvec};

use crate::engine::{Attempt, Method, flood_store};
use crate::{Algorithm, Code, Lock, RankedLock, StoreKind};

/// Attempts to make in turn. The last is unlimited.
pub type Plan = SmallVec<[Attempt; 8]>;

const FLOOD: Attempt = Attempt::unlimited(Method::Bidirectional, StoreKind::Swept);

/// The plan for reaching `target`, which would be `distance` turns away with no deadends.
pub fn plan(
    algorithm: Algorithm,
    lock: &Lock,
    target: &Code,
    distance: u64,
    limits: &Limits,
) -> Plan {
    let store = |bitsets| flood_store(lock.wheels(), bitsets, limits);
    let only = |method, store| smallvec![Attempt::unlimited(method, store)];
    match (algorithm, lock.ranked()) {
        (Algorithm::Bfs, _) => only(Method::Bfs, store(4)),
        (Algorithm::Bidirectional, _) => only(Method::Bidirectional, store(8)),
        (Algorithm::AStar, _) => only(Method::AStar, StoreKind::Hashed),
        // The classic way to make a lock unsolvable, which a descent would find only at its end.
        (Algorithm::Auto, Some(ranked)) if is_stuck(&ranked, ranked.state(target)) => {
            only(Method::Bidirectional, StoreKind::Hashed)
        }
        (Algorithm::Auto, Some(ranked)) if store(8) == StoreKind::Swept => {
            let wheels = lock.wheels().radices().iter().filter(|&&radix| radix > 1).count() as u64;
            let (states, dead) = (ranked.rank_count() as f64, lock.dead_count() as f64);
            Query { wheels, states, dead, distance }.plan()
        }
        // Where bitsets do not fit, only a heuristic has a chance.
        (Algorithm::Auto, _) => only(Method::Perimeter, StoreKind::Hashed),
    }
}

fn is_stuck(lock: &RankedLock<'_>, state: u64) -> bool {
    let mut is_stuck = true;
    lock.successors(&state, |_, _, _| is_stuck = false);
    is_stuck
}

/// Budgets from `first` up to `limit`. They grow so fast that all before the last add little.
fn budgets(first: u64, limit: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(first), |budget| Some(6 * budget))
        .take_while(move |&budget| budget < limit)
}

/// What is known, before any search, of a lock whose bitsets fit in memory.
struct Query {
    wheels: u64,
    states: f64,
    dead: f64,
    distance: u64,
}

impl Query {
    fn plan(&self) -> Plan {
        let mut plan = Plan::new();
        // Perimeter search opens with a straight descent, which solves most locks. Among many
        // deadends it needs a choice of live wheels to turn at each step.
        if !self.is_crowded() || self.wheels as f64 * self.live_share() > 2.5 {
            plan.push(Attempt::hashed(Method::Perimeter, 2 * self.straight()));
        }
        // Rent before buying: other engines get about as long as the flood would take.
        if self.is_crowded() {
            self.get_through_crowd(&mut plan);
        } else {
            self.get_past_wall(&mut plan);
        }
        plan.push(FLOOD);
        plan
    }

    /// Chance leaves small pockets and narrow mazes, where nothing beats a flood, and a frontier
    /// stays thin. Otherwise A* does best, unless a wall hides in the crowd.
    fn get_through_crowd(&self, plan: &mut Plan) {
        let flood_time = self.flood_time();
        self.try_flood(u64::MAX, Some(3 * self.wheels), plan);
        for budget in budgets(50_000, flood_time / 4) {
            plan.push(Attempt::hashed(Method::AStar, budget));
            plan.push(Attempt::hashed(Method::Perimeter, budget / 2));
        }
        plan.push(Attempt::hashed(Method::AStar, flood_time * 5 / 8));
    }

    /// A few deadends that stop a descent are a wall. A flood is best if it shuts an end in,
    /// perimeter search if it has gaps, and A* if it is small.
    fn get_past_wall(&self, plan: &mut Plan) {
        let flood_time = self.flood_time();
        if flood_time <= 32 * self.straight() {
            return;
        }
        let mut enclosed = Some(self.most_enclosed().min(flood_time));
        for budget in budgets(4 * self.straight(), flood_time / 4) {
            if let Some(expansions) = enclosed.take_if(|states| *states <= 32 * budget) {
                self.try_flood(expansions, None, plan);
            }
            plan.push(Attempt::hashed(Method::AStar, budget));
            plan.push(Attempt::hashed(Method::Perimeter, (3 * budget).min(flood_time / 4)));
        }
        plan.push(Attempt::hashed(Method::AStar, flood_time / 2));
    }

    /// Adds a limited flood. A short one takes less time to hash than large bitsets take to clear.
    fn try_flood(&self, expansions: u64, frontier: Option<u64>, plan: &mut Plan) {
        let short = ((self.states / 2048.0) as u64).min(1 << 13);
        if short > 16 {
            let hashed = Attempt::hashed(Method::Bidirectional, short.min(expansions));
            plan.push(Attempt { frontier, ..hashed });
        }
        if short <= 16 || expansions > short {
            plan.push(Attempt { expansions: Some(expansions), frontier, ..FLOOD });
        }
    }

    /// About the expansions that a straight descent needs.
    fn straight(&self) -> u64 {
        self.distance + self.wheels
    }

    /// Whether a straight path would meet a deadend, if they were spread evenly.
    fn is_crowded(&self) -> bool {
        self.dead / self.states * self.distance as f64 > 1.0
    }

    fn live_share(&self) -> f64 {
        (1.0 - self.dead / self.states).max(0.1)
    }

    /// A wall encloses most if it is a ball's surface. This is a few times that volume, since a
    /// flood also grows from the other end.
    fn most_enclosed(&self) -> u64 {
        self.dead.powf(1.0 + 1.0 / (self.wheels.max(2) - 1) as f64) as u64
    }

    /// Roughly how long a bidirectional search takes.
    fn flood_time(&self) -> u64 {
        let Self { wheels, states, distance, .. } = *self;
        let (radius, mut term, mut ball) = (distance / 2, 1.0, 1.0);
        // The lattice points within the radius, by how many wheels they have turned.
        for turned in 0..wheels.min(radius) {
            term *= 2.0 * ((wheels - turned) * (radius - turned)) as f64
                / ((turned + 1) as f64).powi(2);
            ball += term;
        }
        // A listed state takes a quarter as long as an expansion. A sweep's time follows the
        // lock's size and its number of layers, to which deadends add.
        let swept = states * (distance * distance / 40).clamp(8, 2048) as f64 / 16384.0;
        (((8 * distance) as f64 + swept.min(ball / 2.0)) / self.live_share()) as u64
    }
}
