//! The front door: runs the chosen engine, and gives its answer in the lock's own terms.

use search_core::{Exploration, Guided, Limits, Outcome, Path, Progress, Reason, Search, Side};
use search_core::{Stats, Stopped, Store};

use crate::engine::{self, Method};
use crate::plan::plan;
use crate::{Algorithm, Code, Error, Lock, MAX_MOVES, RankedLock, StoreKind, Turn};

type Observer<'a> = Box<dyn FnMut(&Code, Side) + 'a>;
type Reporter<'a> = Box<dyn FnMut(&Progress) + 'a>;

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
pub struct Solution {
    /// The answer. Its statistics cover every engine that was tried. If it is stopped, both of
    /// its bounds are in moves.
    pub outcome: Outcome<Lock>,
    /// The algorithm that ran last. It is `Auto` only if a dead start or target made searching
    /// needless.
    pub algorithm: Algorithm,
    /// The store that it used.
    pub store: StoreKind,
}

/// Either view of a lock, so that each engine is driven once.
trait View: Guided<Move = Turn, Cost = u64> {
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
    fn run<V: View, K: Store<V>>(self, view: &V, search: Search<'_, V, K>) -> Self::Output;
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
        Self { observer: Some(Box::new(observer)), ..self }
    }

    /// See [`Search::on_progress`].
    pub fn on_progress(self, report: impl FnMut(&Progress) + 'a) -> Self {
        Self { reporter: Some(Box::new(report)), ..self }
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

        let (mut spent, mut bound) = (Stats::default(), distance);
        let mut attempts = plan(self.algorithm, self.lock, (start, target), distance, &self.limits);
        loop {
            let attempt = attempts.remove(0);
            let (method, store) = (attempt.method, self.store.unwrap_or(attempt.store));
            let limits = attempt.within(self.limits.after(&spent));
            let mut outcome = self.dispatch(store, start, limits, Solve { method, target })?;
            spent = spent.then(outcome.stats());
            match &mut outcome {
                Outcome::Found(_, stats) | Outcome::Unreachable(stats) => *stats = spent,
                Outcome::Stopped(stopped) => {
                    bound = bound.max(stopped.min_moves).max(stopped.min_cost);
                    (stopped.min_moves, stopped.min_cost, stopped.stats) = (bound, bound, spent);
                    // A frontier is as wide in one store as in another.
                    if stopped.reason == Reason::Frontier {
                        attempts.retain(|later| later.frontier.is_none());
                    }
                    // The next engine may need less memory, and will meet a user's limit itself.
                    let may_pass = matches!(
                        stopped.reason,
                        Reason::Expansions | Reason::Frontier | Reason::Memory
                    );
                    if may_pass && !attempts.is_empty() {
                        continue;
                    }
                }
            }
            let store = if method == Method::Perimeter { StoreKind::Hashed } else { store };
            return Ok(Solution { outcome, algorithm: method.algorithm(), store });
        }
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
        let store =
            self.store.unwrap_or_else(|| engine::flood_store(self.lock.wheels(), 3, &self.limits));
        self.dispatch(store, start, self.limits.clone(), Explore)
    }

    fn dispatch<J: Job>(
        &mut self,
        store: StoreKind,
        start: &Code,
        limits: Limits,
        job: J,
    ) -> Result<J::Output, Error> {
        let lock = self.lock;
        Ok(match (&lock.ranked(), store) {
            (Some(view), StoreKind::Hashed) => job.run(view, self.search(view, start, limits)),
            (Some(view), StoreKind::Dense) => {
                job.run(view, self.search(view, start, limits).dense())
            }
            (Some(view), StoreKind::Swept) => {
                job.run(view, self.search(view, start, limits).swept())
            }
            (None, StoreKind::Hashed) => job.run(lock, self.search(lock, start, limits)),
            (None, _) => return Err(Error::Unranked),
        })
    }

    fn search<'s, V: View>(
        &'s mut self,
        view: &'s V,
        start: &Code,
        limits: Limits,
    ) -> Search<'s, V> {
        let mut search = Search::new(view, view.state(start)).limits(limits).threads(self.threads);
        if let Some(observer) = &mut self.observer {
            search = search.observe(move |state, side| observer(&view.code(state.clone()), side));
        }
        if let Some(reporter) = &mut self.reporter {
            search = search.on_progress(reporter);
        }
        search
    }
}

type Explored = Result<Exploration<Code>, search_core::Unfinished>;

struct Explore;

impl Job for Explore {
    type Output = Explored;

    fn run<V: View, K: Store<V>>(self, view: &V, mut search: Search<'_, V, K>) -> Explored {
        let Exploration { layers, farthest, stats } = search.explore()?;
        drop(search);
        let mut farthest: Vec<_> = farthest.into_iter().map(|state| view.code(state)).collect();
        farthest.sort_unstable();
        Ok(Exploration { layers, farthest, stats })
    }
}

struct Solve<'a> {
    method: Method,
    target: &'a Code,
}

impl Job for Solve<'_> {
    type Output = Outcome<Lock>;

    fn run<V: View, K: Store<V>>(self, view: &V, mut search: Search<'_, V, K>) -> Outcome<Lock> {
        let target = view.state(self.target);
        let outcome = match self.method {
            Method::Bfs => search.bfs_to(target),
            Method::Bidirectional => search.bidirectional_bfs(target),
            Method::AStar => {
                search.astar(|state| *state == target, |state| view.estimate(state, &target))
            }
            Method::Perimeter => search.perimeter(target),
        };
        drop(search);
        let in_codes = |Path { states, moves, cost }: Path<V>| Path::<Lock> {
            states: states.into_iter().map(|state| view.code(state)).collect(),
            moves,
            cost,
        };
        match outcome {
            Outcome::Found(path, stats) => Outcome::Found(in_codes(path), stats),
            Outcome::Unreachable(stats) => Outcome::Unreachable(stats),
            Outcome::Stopped(stopped) => {
                let Stopped { reason, min_moves, min_cost, nearest, stats, .. } = *stopped;
                let nearest = nearest.map(in_codes);
                Outcome::Stopped(Box::new(Stopped {
                    reason,
                    min_moves,
                    min_cost,
                    nearest,
                    culprit: None,
                    stats,
                }))
            }
        }
    }
}
