//! The front door: runs the chosen engine, and gives its answer in the lock's own terms.

use std::cell::RefCell;

use search_core::{Count, Exploration, Guided, Hashed, Limits, Outcome, Progress, Search, Side};
use search_core::{Stats, Store, Watch};

use crate::engine::flood_store;
use crate::turns::{Engine, take_turns};
use crate::{Algorithm, Code, Error, Lock, MAX_MOVES, RankedLock, StoreKind, Turn};

// Several engines may be under way at once, and they share the callbacks.
type Observer<'a> = RefCell<Box<dyn FnMut(&Code, Side) + 'a>>;
type Reporter<'a> = RefCell<Box<dyn FnMut(&Progress) + 'a>>;

/// Solves or explores a [`Lock`]. By default it picks the algorithm and the store itself.
#[must_use]
pub struct Solver<'a> {
    lock: &'a Lock,
    algorithm: Algorithm,
    store: Option<StoreKind>,
    limits: Limits,
    threads: usize,
    observer: Option<Observer<'a>>,
    reporter: Option<Reporter<'a>>,
}

/// An answer, and the engine that gave it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Solution {
    /// The answer. Its statistics cover every engine that was tried. If it is stopped, both of
    /// its bounds are in moves.
    pub outcome: Outcome<Lock>,
    /// The algorithm that gave the answer, or ran last. It is `Auto` only if a dead start or target
    /// made searching needless.
    pub algorithm: Algorithm,
    /// The store that it used.
    pub store: StoreKind,
}

/// Either view of a lock, so that each engine is driven once.
trait View: Guided<State: Send + Sync, Move = Turn, Cost = u64> + Sync {
    fn state(&self, code: &Code) -> Self::State;
    fn code(&self, state: Self::State) -> Code;
}

impl View for Lock {
    fn state(&self, code: &Code) -> Code {
        code.clone()
    }
    fn code(&self, state: Code) -> Code {
        state
    }
}

impl View for RankedLock<'_> {
    fn state(&self, code: &Code) -> u64 {
        RankedLock::state(self, code)
    }
    fn code(&self, state: u64) -> Code {
        RankedLock::code(self, state)
    }
}

/// Something to do with a search, whatever its view and store.
trait Job {
    type Output;
    fn run<V: View, K: Store<V>>(
        self,
        view: &V,
        search: Search<'_, V, K, impl Watch<V::State>>,
    ) -> Self::Output;
}

impl<'a> Solver<'a> {
    pub(crate) fn new(lock: &'a Lock) -> Self {
        let (algorithm, limits) = Default::default();
        Self { lock, algorithm, store: None, limits, threads: 1, observer: None, reporter: None }
    }

    /// Overrides the choice of algorithm.
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// Overrides the choice of store.
    pub fn store(self, store: StoreKind) -> Self {
        Self { store: Some(store), ..self }
    }

    /// See [`Search::limits`].
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// See [`Search::threads`].
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// See [`Search::observe`].
    pub fn observe(self, observer: impl FnMut(&Code, Side) + 'a) -> Self {
        Self { observer: Some(RefCell::new(Box::new(observer))), ..self }
    }

    /// See [`Search::on_progress`].
    pub fn on_progress(self, report: impl FnMut(&Progress) + 'a) -> Self {
        Self { reporter: Some(RefCell::new(Box::new(report))), ..self }
    }

    /// Finds the fewest turns from `start` to `target`. A dead start or target is unreachable,
    /// even if they are the same code.
    pub fn solve(&mut self, start: &Code, target: &Code) -> Result<Solution, Error> {
        let wheels = self.lock.wheels();
        if !wheels.holds(start) || !wheels.holds(target) {
            return Err(Error::ForeignCode);
        }
        if self.lock.is_dead(start) || self.lock.is_dead(target) {
            let outcome = Outcome::Unreachable(Stats::default());
            return Ok(Solution { outcome, algorithm: self.algorithm, store: StoreKind::Hashed });
        }
        let distance = wheels.distance(start, target);
        if distance > MAX_MOVES {
            return Err(Error::TooFar(distance));
        }

        let bitsets = if self.algorithm == Algorithm::Bfs { 4 } else { 8 };
        let floods_in = flood_store(wheels, bitsets, &self.limits);
        let store = self.store.unwrap_or(match self.algorithm {
            Algorithm::AStar => StoreKind::Hashed,
            _ => floods_in,
        });
        let job =
            Solve { solver: self, ends: (start, target), can_flood: floods_in == StoreKind::Swept };
        let (mut outcome, engine) = self.dispatch(store, start, job)?;
        if let Outcome::Stopped(stopped) = &mut outcome {
            let bound = distance.max(stopped.min_moves).max(stopped.min_cost);
            (stopped.min_moves, stopped.min_cost) = (bound, bound);
        }
        let (algorithm, store) = match (self.algorithm, engine) {
            (Algorithm::Auto, Engine::Flood) => (Algorithm::Bidirectional, store),
            (Algorithm::Auto, Engine::HashedFlood) => (Algorithm::Bidirectional, StoreKind::Hashed),
            (Algorithm::Auto, _) => (Algorithm::AStar, StoreKind::Hashed),
            (fixed, _) => (fixed, store),
        };
        Ok(Solution { outcome, algorithm, store })
    }

    /// Counts the solutions of the fewest moves, given that those are at most `moves`. Returns how
    /// many moves they take, and how many they are. Only three layers of codes are held at a time.
    pub fn count<N: Count>(
        &mut self,
        start: &Code,
        target: &Code,
        moves: u64,
    ) -> Result<Outcome<Lock, (u64, N)>, Error> {
        fn count<V: View, N: Count>(
            solver: &Solver<'_>,
            view: &V,
            ends: [&Code; 2],
            moves: u64,
        ) -> Outcome<Lock, (u64, N)> {
            let (target, limits) = (view.state(ends[1]), solver.limits.clone().max_distance(moves));
            let mut search = solver.search(view, ends[0]).limits(limits).symmetric();
            match search
                .count_shortest(|state| *state == target, |state| view.estimate(state, &target))
            {
                Outcome::Found(count, stats) => Outcome::Found(count, stats),
                Outcome::Unreachable(stats) => Outcome::Unreachable(stats),
                Outcome::Stopped(stop) => {
                    Outcome::Stopped(Box::new(stop.map_states(|state| view.code(state))))
                }
            }
        }
        let lock = self.lock;
        if !lock.wheels().holds(start) || !lock.wheels().holds(target) {
            return Err(Error::ForeignCode);
        }
        Ok(match lock.ranked() {
            _ if lock.is_dead(start) || lock.is_dead(target) => {
                Outcome::Unreachable(Stats::default())
            }
            Some(view) => count(self, &view, [start, target], moves),
            None => count(self, lock, [start, target], moves),
        })
    }

    /// Counts the codes at each distance from `start`, and sorts the farthest. A dead start
    /// reaches nothing.
    pub fn explore(&mut self, start: &Code) -> Result<Explored, Error> {
        if !self.lock.wheels().holds(start) {
            return Err(Error::ForeignCode);
        }
        if self.lock.is_dead(start) {
            return Ok(Search::from_many(self.lock, []).explore());
        }
        let store = self.store.unwrap_or_else(|| flood_store(self.lock.wheels(), 3, &self.limits));
        self.dispatch(store, start, Explore)
    }

    fn dispatch<J: Job>(&self, store: StoreKind, start: &Code, job: J) -> Result<J::Output, Error> {
        let lock = self.lock;
        Ok(match (&lock.ranked(), store) {
            (Some(view), StoreKind::Hashed) => job.run(view, self.search(view, start)),
            (Some(view), StoreKind::Dense) => job.run(view, self.search(view, start).dense()),
            (Some(view), StoreKind::Swept) => job.run(view, self.search(view, start).swept()),
            (None, StoreKind::Hashed) => job.run(lock, self.search(lock, start)),
            (None, _) => return Err(Error::Unranked),
        })
    }

    #[inline]
    fn search<'s, V: View>(
        &'s self,
        view: &'s V,
        start: &Code,
    ) -> Search<'s, V, Hashed, impl Watch<V::State> + use<'s, 'a, V>> {
        let observer = self.observer.as_ref().map(|observer| {
            move |state: &V::State, side| observer.borrow_mut()(&view.code(state.clone()), side)
        });
        let reporter = self
            .reporter
            .as_ref()
            .map(|reporter| move |progress: &Progress| reporter.borrow_mut()(progress));
        let search =
            Search::new(view, view.state(start)).limits(self.limits.clone()).threads(self.threads);
        search.observe_if(observer).on_progress_if(reporter)
    }
}

impl std::fmt::Debug for Solver<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solver").field("algorithm", &self.algorithm).finish_non_exhaustive()
    }
}

type Explored = Result<Exploration<Code>, search_core::Unfinished>;

struct Explore;

impl Job for Explore {
    type Output = Explored;

    fn run<V: View, K: Store<V>>(
        self,
        view: &V,
        mut search: Search<'_, V, K, impl Watch<V::State>>,
    ) -> Explored {
        let found = search.explore()?;
        drop(search);
        let mut found = found.map_states(|state| view.code(state));
        found.farthest.sort_unstable();
        Ok(found)
    }
}

#[derive(Clone, Copy)]
struct Solve<'s, 'a> {
    solver: &'s Solver<'a>,
    ends: (&'s Code, &'s Code),

    /// Whether the lock's bitsets fit in memory. If not, only a heuristic has a chance.
    can_flood: bool,
}

impl Job for Solve<'_, '_> {
    type Output = (Outcome<Lock>, Engine);

    fn run<V: View, K: Store<V>>(
        self,
        view: &V,
        mut search: Search<'_, V, K, impl Watch<V::State>>,
    ) -> Self::Output {
        let (Self { solver, ends: (start, target), can_flood }, wheels) =
            (self, self.solver.lock.wheels());
        let target = view.state(target);
        let (outcome, engine) = match (solver.algorithm, wheels.state_count().filter(|_| can_flood))
        {
            (Algorithm::Bfs, _) => ({ search }.bfs_to(target), Engine::Flood),
            (Algorithm::Bidirectional, _) => ({ search }.bidirectional_bfs(target), Engine::Flood),
            (Algorithm::AStar, _) => (
                { search }.astar(|state| *state == target, |state| view.estimate(state, &target)),
                Engine::AStar,
            ),
            (Algorithm::Auto, None) => (search.perimeter(target), Engine::Perimeter),
            (Algorithm::Auto, Some(states)) => take_turns(
                view,
                (search, || solver.search(view, start)),
                target,
                (states, wheels.radices().len() as u64),
                &solver.limits,
            ),
        };
        let code = |state| view.code(state);
        let outcome = match outcome {
            Outcome::Found(path, stats) => Outcome::Found(path.map_states(code), stats),
            Outcome::Unreachable(stats) => Outcome::Unreachable(stats),
            Outcome::Stopped(stopped) => Outcome::Stopped(Box::new(stopped.map_states(code))),
        };
        (outcome, engine)
    }
}
