//! The builder from which every algorithm starts.

use std::marker::PhantomData;
use std::ops::Deref;

use crate::algorithm::astar::BestFirst;
use crate::meter::{Meter, Reporter};
use crate::{Dense, Hashed, Layered, Limits, Outcome, Progress, Ranked, Reason, Side};
use crate::{StateSpace, Store, Swept};

/// A space, where to start in it, how to store its states, and what a query may spend.
///
/// Configure it, then call an algorithm. Keep it to ask again: a `Search` holds on to its
/// memory, and clears only what the last query touched.
///
/// ```
/// let mut search = search_core::from_fn(0u32, |&n| [(n + 3) % 100, (n * 2) % 100]);
/// for start in 0..100 {
///     let path = search.start_at(start).bfs(|&n| n == 42).unwrap();
///     assert_eq!(path.states[0], start);
/// }
/// ```
#[must_use]
pub struct Search<'a, S: StateSpace, K: Store<S> = Hashed> {
    pub(crate) space: Held<'a, S>,
    starts: Vec<S::State>,
    options: Options<'a, S::State>,
    scratch: Option<Box<Scratch<S, K>>>,
    store: PhantomData<K>,
}

struct Options<'a, State> {
    limits: Limits,
    threads: usize,
    observer: Option<Box<StateObserver<'a, State>>>,
    reporter: Option<Box<Reporter<'a>>>,
}

type StateObserver<'a, State> = dyn FnMut(&State, Side) + 'a;

/// A space that was lent by the caller or built from a closure.
pub(crate) enum Held<'a, S> {
    Borrowed(&'a S),
    Owned(S),
}

impl<S> Deref for Held<'_, S> {
    type Target = S;

    #[inline]
    fn deref(&self) -> &S {
        match self {
            Self::Borrowed(space) => space,
            Self::Owned(space) => space,
        }
    }
}

/// The buffers that one query leaves for the next. Each is empty until it is used.
pub(crate) struct Scratch<S: StateSpace, K: Store<S>> {
    pub forward: K::Flood,
    pub backward: K::Flood,
    pub best_first: BestFirst<S, K::Index>,
    bytes: usize,
}

impl<'a, S: StateSpace> Search<'a, S> {
    /// A search from `start`, with the [`Hashed`] store and no limits.
    pub fn new(space: &'a S, start: S::State) -> Self {
        Self::holding(Held::Borrowed(space), vec![start])
    }

    /// A search from whichever of `starts` is best.
    pub fn from_many(space: &'a S, starts: impl IntoIterator<Item = S::State>) -> Self {
        Self::holding(Held::Borrowed(space), starts.into_iter().collect())
    }

    pub(crate) fn owning(space: S, starts: Vec<S::State>) -> Self {
        Self::holding(Held::Owned(space), starts)
    }

    fn holding(space: Held<'a, S>, starts: Vec<S::State>) -> Self {
        let options = Options { limits: Limits::new(), threads: 1, observer: None, reporter: None };
        Self { space, starts, options, scratch: None, store: PhantomData }
    }

    /// Uses the [`Dense`] store.
    pub fn dense(self) -> Search<'a, S, Dense>
    where
        S: Ranked,
    {
        self.rebuild(|space| space)
    }

    /// Uses the [`Swept`] store.
    pub fn swept(self) -> Search<'a, S, Swept>
    where
        S: Layered,
    {
        self.rebuild(|space| space)
    }

    pub(crate) fn rebuild<T: StateSpace<State = S::State>, K: Store<T>>(
        self,
        wrap: impl FnOnce(Held<'a, S>) -> Held<'a, T>,
    ) -> Search<'a, T, K> {
        let Self { space, starts, options, .. } = self;
        Search { space: wrap(space), starts, options, scratch: None, store: PhantomData }
    }
}

impl<'a, S: StateSpace, K: Store<S>> Search<'a, S, K> {
    /// Sets the limits, which apply afresh to each query.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.options.limits = limits;
        self
    }

    /// Lets a sweep use up to this many threads, if the `rayon` feature is on. The default is 1.
    /// No answer depends on it.
    pub fn threads(mut self, threads: usize) -> Self {
        self.options.threads = threads.clamp(1, 1024);
        self
    }

    /// Calls `observer` with each state as it is expanded. Unused, it costs nothing.
    pub fn observe(mut self, observer: impl FnMut(&S::State, Side) + 'a) -> Self {
        self.options.observer = Some(Box::new(observer));
        self
    }

    /// Calls `report` about twenty times a second while a query runs.
    pub fn on_progress(mut self, report: impl FnMut(&Progress) + 'a) -> Self {
        self.options.reporter = Some(Box::new(report));
        self
    }

    /// Replaces the start, for the next query.
    pub fn start_at(&mut self, start: S::State) -> &mut Self {
        self.start_at_any([start])
    }

    /// Replaces the starts, for the next query.
    pub fn start_at_any(&mut self, starts: impl IntoIterator<Item = S::State>) -> &mut Self {
        self.starts.clear();
        self.starts.extend(starts);
        self
    }

    /// Begins a query that brings its own buffers.
    pub(crate) fn begin(&mut self) -> (&S, &[S::State], Meter<'_, S>) {
        self.scratch = None;
        (&self.space, &self.starts, self.options.meter())
    }

    /// Runs a query on the reusable buffers.
    pub(crate) fn run<T>(
        &mut self,
        algorithm: impl FnOnce(&S, &[S::State], &mut Scratch<S, K>, &mut Meter<'_, S>) -> Answer<T>,
    ) -> Outcome<S, T> {
        // Taken out, so that a panic in a callback cannot leave half-updated buffers behind.
        let mut scratch = self.scratch.take().unwrap_or_else(|| {
            let (forward, backward, best_first) = Default::default();
            Box::new(Scratch { forward, backward, best_first, bytes: 0 })
        });
        let mut meter = self.options.meter();
        meter.memory = scratch.bytes;
        let answer = algorithm(&self.space, &self.starts, &mut scratch, &mut meter);
        // So can a stop, so only a finished query's buffers are kept.
        if answer.is_ok() {
            scratch.bytes = meter.memory - meter.answer_bytes;
            self.scratch = Some(scratch);
        }
        meter.finish(answer)
    }
}

/// Found, unreachable or stopped, in the shape that `?` understands.
pub(crate) type Answer<T> = Result<Option<T>, Reason>;

impl<State> Options<'_, State> {
    fn meter<S: StateSpace<State = State>>(&mut self) -> Meter<'_, S> {
        let mut meter = Meter::new(&self.limits);
        meter.observer = self.observer.as_deref_mut().map(|observer| observer as _);
        meter.reporter = self.reporter.as_deref_mut().map(|reporter| reporter as _);
        meter.threads = self.threads;
        meter
    }
}
