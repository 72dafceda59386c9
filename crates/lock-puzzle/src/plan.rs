//! Which engines to try, and for how long. A plan may change the time, never the answer.
//!
//! Times are counted in A* expansions. The constants are fitted to the scoreboard's `auto` rows.

use search_core::{Limits, Ranked, Side};
use smallvec::{SmallVec, smallvec};

use crate::enclosure::Enclosure;
use crate::engine::{Attempt, Method, flood_store};
use crate::{Algorithm, Code, Lock, StoreKind};

/// Attempts to make in turn. The last is unlimited.
pub type Plan = SmallVec<[Attempt; 8]>;

const FLOOD: Attempt = Attempt::unlimited(Method::Bidirectional, StoreKind::Swept);

/// The plan for reaching `target`, which would be `distance` turns away with no deadends.
pub fn plan(
    algorithm: Algorithm,
    lock: &Lock,
    (start, target): (&Code, &Code),
    distance: u64,
    limits: &Limits,
) -> Plan {
    let store = |bitsets| flood_store(lock.wheels(), bitsets, limits);
    let only = |method, store| smallvec![Attempt::unlimited(method, store)];
    match (algorithm, lock.ranked()) {
        (Algorithm::Bfs, _) => only(Method::Bfs, store(4)),
        (Algorithm::Bidirectional, _) => only(Method::Bidirectional, store(8)),
        (Algorithm::AStar, _) => only(Method::AStar, StoreKind::Hashed),
        (Algorithm::Auto, Some(ranked)) if store(8) == StoreKind::Swept => {
            let wheels = lock.wheels().radices().iter().filter(|&&radix| radix > 1).count() as u64;
            let (states, dead) = (ranked.rank_count() as f64, lock.dead_count() as f64);
            let (start, target) = (ranked.state(start), ranked.state(target));
            // A wall takes at least a deadend for each step of its radius. Dense deadends block
            // any longer walk by chance, and the plan for a crowd floods small pockets anyway.
            let widest = if dead > states / 10.0 { 1 } else { dead as u64 };
            let reach = (distance / 2).min(widest);
            let enclosure = Enclosure::find(&ranked, start, target, reach);
            Query { wheels, states, dead, distance }.plan(enclosure)
        }
        // Where bitsets do not fit, only a heuristic has a chance.
        (Algorithm::Auto, _) => only(Method::Perimeter, StoreKind::Hashed),
    }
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
    fn plan(&self, enclosure: Option<Enclosure>) -> Plan {
        let mut plan = Plan::new();
        if let Some(enclosure) = enclosure {
            self.fill(enclosure, &mut plan);
        }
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

    /// Floods a little more than the enclosure holds, which is the cheapest proof that it is shut.
    fn fill(&self, Enclosure { side, radius }: Enclosure, plan: &mut Plan) {
        let (method, ends) = match side {
            Side::Forward => (Method::Bfs, 1.0),
            Side::Backward => (Method::Bidirectional, 2.0),
        };
        let expansions = (1.25 * ends * self.ball(radius) + self.straight() as f64) as u64;
        let time = expansions / 4;
        if time > self.flood_time() {
            return;
        }
        // The wall may be a mere obstacle, which A* would pass sooner.
        let detour = time / self.wheels;
        if detour > self.straight() {
            plan.push(Attempt::hashed(Method::AStar, detour));
        }
        let store =
            if expansions > self.short_flood() { StoreKind::Swept } else { StoreKind::Hashed };
        plan.push(Attempt { store, ..Attempt::hashed(method, expansions) });
    }

    /// Chance leaves small pockets and narrow mazes, where nothing beats a flood, and a frontier
    /// stays thin. Otherwise A* does best, unless a wall hides in the crowd.
    fn get_through_crowd(&self, plan: &mut Plan) {
        let flood_time = self.flood_time();
        let frontier = Some(3 * self.wheels);
        if self.short_flood() > 16 {
            plan.push(Attempt {
                frontier,
                ..Attempt::hashed(Method::Bidirectional, self.short_flood())
            });
        }
        plan.push(Attempt { frontier, ..FLOOD });
        for budget in budgets(50_000, flood_time / 4) {
            plan.push(Attempt::hashed(Method::AStar, budget));
            plan.push(Attempt::hashed(Method::Perimeter, budget / 2));
        }
        plan.push(Attempt::hashed(Method::AStar, flood_time * 5 / 8));
    }

    /// A few deadends that stop a descent are a wall. Perimeter search is best if it stands near an
    /// end, and A* if it is small.
    fn get_past_wall(&self, plan: &mut Plan) {
        let flood_time = self.flood_time();
        if flood_time <= 12 * self.straight() {
            return;
        }
        for budget in budgets(4 * self.straight(), flood_time / 4) {
            plan.push(Attempt::hashed(Method::AStar, budget));
            plan.push(Attempt::hashed(Method::Perimeter, budget));
        }
        plan.push(Attempt::hashed(Method::AStar, flood_time / 2));
    }

    /// The most expansions that take less time to hash than the bitsets take to clear.
    fn short_flood(&self) -> u64 {
        ((self.states / 2048.0) as u64).min(1 << 13)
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

    /// Roughly how long a bidirectional search takes.
    fn flood_time(&self) -> u64 {
        let Self { states, distance, .. } = *self;
        let ball = self.ball(distance / 2);
        // A listed state takes a quarter as long as an expansion. A sweep's time follows the
        // lock's size and its number of layers, to which deadends add.
        let swept = states * (distance * distance / 40).clamp(8, 2048) as f64 / 16384.0;
        (((8 * distance) as f64 + swept.min(ball / 2.0)) / self.live_share()) as u64
    }

    /// About the states within `radius`: lattice points, summed by how many wheels they have turned.
    fn ball(&self, radius: u64) -> f64 {
        let (mut term, mut ball) = (1.0, 1.0);
        for turned in 0..self.wheels.min(radius) {
            term *= 2.0 * ((self.wheels - turned) * (radius - turned)) as f64
                / ((turned + 1) as f64).powi(2);
            ball += term;
        }
        self.states.min(ball)
    }
}
