//! The builder from which every algorithm starts.

pub(crate) mod closure;
pub(crate) mod iteration;
pub(crate) mod setting;
pub(crate) mod watch;

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use self::setting::{Setting, Starts, outcome};
use self::watch::{Observed, Reported, Watch};
use crate::answer::outcome::Outcome;
use crate::answer::run::{Answer, Run};
use crate::budget::account::Account;
use crate::budget::limits::Limits;
use crate::budget::stats::Progress;
use crate::flood::Terms;
use crate::flood::team::Team;
use crate::pool::Pool;
use crate::space::adapter::{Classes, Held, Undoable};
use crate::space::{Layered, Ranked, Side, StateSpace};
use crate::store::{Dense, Hashed, Parts, Store, Swept};
use crate::tree::best_first::BestFirst;
use crate::tree::parents::Parents;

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
///
/// `K` is its [`Store`], and `W` stands for its callbacks.
#[must_use]
pub struct Search<'a, S: StateSpace, K: Store<S> = Hashed, W = ()> {
    pub(crate) setting: Setting<'a, S, W>,
    scratch: Scratch<S, K>,
    /// Made by `threads`, in case `symmetric` is called after it and so changes the space's type.
    undoable_team: Option<MakeUndoableTeam<S>>,
}

type MakeUndoableTeam<S> = for<'a> fn(Arc<Pool>, PhantomData<&'a S>) -> Team<Undoable<'a, S>>;
pub(crate) type PathSearch<S, K> = BestFirst<S, Parents<S, <K as Parts<S>>::Registry>>;

/// The buffers that one query leaves for the next.
pub(crate) struct Scratch<S: StateSpace, K: Store<S>> {
    pub flood: Option<Box<K::Flood>>,
    pub floods: Option<Box<(K::Flood, K::Flood)>>,
    pub best_first: Option<Box<PathSearch<S, K>>>,
    bytes: usize,
}

impl<S: StateSpace, K: Store<S>> Default for Scratch<S, K> {
    #[inline]
    fn default() -> Self {
        Self { flood: None, floods: None, best_first: None, bytes: 0 }
    }
}

impl<'a, S: StateSpace> Search<'a, S> {
    /// A search from `start`, with the [`Hashed`] store and no limits.
    #[inline]
    pub fn new(space: &'a S, start: S::State) -> Self {
        Self::holding(Held::Borrowed(space), Starts::One(start))
    }

    /// A search from whichever of `starts` is best.
    pub fn from_many(space: &'a S, starts: impl IntoIterator<Item = S::State>) -> Self {
        Self::holding(Held::Borrowed(space), Starts::Many(starts.into_iter().collect()))
    }

    /// Like [`from_many`](Self::from_many), but the search owns the space, and so does any table
    /// or query that it turns into.
    pub fn owning(space: S, starts: impl IntoIterator<Item = S::State>) -> Self {
        Self::holding(Held::Owned(space), Starts::Many(starts.into_iter().collect()))
    }

    #[inline]
    pub(crate) fn holding(space: Held<'a, S>, starts: Starts<S::State>) -> Self {
        let terms = Terms { is_symmetric: false, is_graded: false, team: None };
        let setting = Setting { space, starts, limits: Limits::new(), terms, watch: () };
        Self { setting, scratch: Scratch::default(), undoable_team: None }
    }
}

impl<'a, S: StateSpace, W> Search<'a, S, Hashed, W> {
    /// Uses the [`Dense`] store.
    pub fn dense(self) -> Search<'a, S, Dense, W>
    where
        S: Ranked,
    {
        self.with_store()
    }

    /// Uses the [`Swept`] store.
    pub fn swept(self) -> Search<'a, S, Swept, W>
    where
        S: Layered,
    {
        self.with_store()
    }

    fn with_store<K: Store<S>>(self) -> Search<'a, S, K, W> {
        let Self { setting, undoable_team, .. } = self;
        Search { setting, scratch: Scratch::default(), undoable_team }
    }
}

impl<'a, S: StateSpace, K: Store<S>, W> Search<'a, S, K, W> {
    /// Sets the limits, which apply afresh to each query.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.setting.limits = limits;
        self
    }

    /// Lets a search use up to this many threads. The default is 1. No count or cost depends on it,
    /// but which of several optimal paths is found may.
    ///
    /// Threads serve BFS, bidirectional BFS, exploring, counting by layers, most
    /// [tables](Self::distances), and [`idastar_with`](Self::idastar_with). The other algorithms
    /// use one thread, as do a search with an observer, a closure given to
    /// [`from_fn`](crate::from_fn), and a build without the `rayon` feature. A goal predicate is
    /// called on the calling thread only.
    pub fn threads(mut self, threads: usize) -> Self
    where
        S: StateSpace<State: Send + Sync, Cost: Send + Sync> + Sync,
    {
        let is_shared = threads > 1 && cfg!(feature = "rayon") && S::CLOSURE.is_none();
        self.setting.terms.team =
            is_shared.then(|| Team::new(Arc::new(Pool::new(threads.min(1024)))));
        self.undoable_team = Some(|pool, _| Team::new(pool));
        self.scratch = Scratch::default();
        self
    }

    /// Promises that every move can be undone at the same cost.
    ///
    /// That lets a closure be searched from both ends. It also lets a hashed exploration forget old
    /// layers, and a dense one look back from the few states that are left. Call it for those gains
    /// even if the space is [`Symmetric`](crate::Symmetric), which a search cannot detect.
    ///
    /// ```
    /// let line = search_core::from_fn(0i32, |&n| [n - 1, n + 1, n - 7, n + 7]);
    /// assert_eq!(line.symmetric().bidirectional_bfs(20).unwrap().moves.len(), 4);
    /// ```
    pub fn symmetric(self) -> Search<'a, Undoable<'a, S>, K, W>
    where
        K: Store<Undoable<'a, S>>,
    {
        let pool = self.setting.terms.team.as_ref().map(|team| team.pool.clone());
        let team = self.undoable_team.zip(pool).map(|(make, pool)| make(pool, PhantomData));
        let mut search = self.adapt(|inner| Undoable { inner }, team);
        search.setting.terms.is_symmetric = true;
        search
    }

    /// Promises that no state lies at two depths, as when every move removes a piece. Exploring and
    /// counting then keep only two layers of hashed states.
    pub fn graded(mut self) -> Self {
        self.setting.terms.is_graded = true;
        self
    }

    /// Stores one state for each class of symmetric states.
    ///
    /// `canonical` must give the same member for every state of a class. Symmetric states must have
    /// symmetric moves of the same costs, and must all be goals if one is.
    /// [`Check::canonical`](crate::Check::canonical) tests that. Paths are still real moves from the
    /// real start, but counts and tables are of classes.
    ///
    /// ```
    /// // The eight rotations and reflections of a plane change no distance from its centre.
    /// let steps = |&(x, y): &(i32, i32)| [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
    /// let fold = |&(x, y): &(i32, i32)| (x.abs().max(y.abs()), x.abs().min(y.abs()));
    /// let mut search = search_core::from_fn((-1, 0), steps).up_to_symmetry(fold);
    /// let path = search.bfs(|&(x, y)| x.abs() == 3 && y.abs() == 3).unwrap();
    /// assert_eq!((path.states[0], path.moves.len()), ((-1, 0), 5));
    /// ```
    pub fn up_to_symmetry<F>(self, canonical: F) -> Search<'a, Classes<'a, S, F>, K, W>
    where
        S: StateSpace<State: Send + Sync, Cost: Send + Sync> + Sync,
        F: Fn(&S::State) -> S::State + Sync,
        K: Store<Classes<'a, S, F>>,
    {
        let team = self.setting.terms.team.as_ref().map(|team| Team::new(team.pool.clone()));
        let mut search = self.adapt(|inner| Classes { inner, canonical }, team);
        search.undoable_team = Some(|pool, _| Team::new(pool));
        search
    }

    fn adapt<T>(
        self,
        wrap: impl FnOnce(Held<'a, S>) -> T,
        team: Option<Team<T>>,
    ) -> Search<'a, T, K, W>
    where
        T: StateSpace<State = S::State>,
        K: Store<T>,
    {
        let Setting { space, starts, limits, terms, watch } = self.setting;
        let terms = Terms { is_symmetric: terms.is_symmetric, is_graded: terms.is_graded, team };
        let setting = Setting { space: Held::Owned(wrap(space)), starts, limits, terms, watch };
        Search { setting, scratch: Scratch::default(), undoable_team: None }
    }

    /// Calls `observer` with each state as it is expanded.
    pub fn observe<F: FnMut(&S::State, Side)>(
        self,
        observer: F,
    ) -> Search<'a, S, K, Observed<W, F>> {
        self.observe_if(Some(observer))
    }

    /// [`observe`](Self::observe), if there is an observer. With `None` it costs nothing.
    pub fn observe_if<F: FnMut(&S::State, Side)>(
        self,
        observer: Option<F>,
    ) -> Search<'a, S, K, Observed<W, F>> {
        self.rewatch(|watch| Observed(watch, observer))
    }

    /// Calls `report` about twenty times a second while a query runs.
    pub fn on_progress<F: FnMut(&Progress)>(self, report: F) -> Search<'a, S, K, Reported<W, F>> {
        self.on_progress_if(Some(report))
    }

    /// [`on_progress`](Self::on_progress), if there is a callback.
    pub fn on_progress_if<F: FnMut(&Progress)>(
        self,
        report: Option<F>,
    ) -> Search<'a, S, K, Reported<W, F>> {
        self.rewatch(|watch| Reported(watch, report))
    }

    fn rewatch<V>(self, wrap: impl FnOnce(W) -> V) -> Search<'a, S, K, V> {
        let Setting { space, starts, limits, terms, watch } = self.setting;
        let setting = Setting { space, starts, limits, terms, watch: wrap(watch) };
        Search { setting, scratch: self.scratch, undoable_team: self.undoable_team }
    }

    /// Frees the buffers of earlier queries.
    pub(crate) fn into_setting(self) -> Setting<'a, S, W> {
        self.setting
    }

    /// Replaces the start, for the next query.
    pub fn start_at(&mut self, start: S::State) -> &mut Self {
        self.setting.starts = Starts::One(start);
        self
    }

    /// Replaces the starts, for the next query.
    pub fn start_at_any(&mut self, starts: impl IntoIterator<Item = S::State>) -> &mut Self {
        self.setting.starts = Starts::Many(starts.into_iter().collect());
        self
    }
}

impl<S: StateSpace, K: Store<S>, W: Watch<S::State>> Search<'_, S, K, W> {
    #[inline]
    pub(crate) fn free_buffers(&mut self) {
        if self.scratch.bytes > 0 {
            self.scratch = Scratch::default();
        }
    }

    /// Runs a query that brings its own buffers.
    #[inline]
    pub(crate) fn run<T>(
        &mut self,
        algorithm: impl FnOnce(&Terms<S>, &mut Run<'_, S>) -> Answer<T>,
    ) -> Outcome<S, T> {
        self.free_buffers();
        let mut account = Account::begin(0);
        outcome(self.setting.query(&mut account, algorithm), &account)
    }

    /// Runs a query on the buffers in `slot`, and keeps them for the next.
    #[inline]
    pub(crate) fn run_reusing<B: Default, T>(
        &mut self,
        slot: impl Fn(&mut Scratch<S, K>) -> &mut Option<Box<B>>,
        algorithm: impl FnOnce(&mut B, &Terms<S>, &mut Run<'_, S>) -> Answer<T>,
    ) -> Outcome<S, T> {
        // Buffers that were sized for another query must not use up this one's memory.
        if self.setting.limits.memory.is_some_and(|most| self.scratch.bytes > most / 64) {
            self.scratch = Scratch::default();
        }
        // They are taken out, so that a panic in a callback cannot leave them half updated.
        let mut scratch = std::mem::take(&mut self.scratch);
        let mut account = Account::begin(scratch.bytes);
        let buffers = slot(&mut scratch).get_or_insert_default();
        let result = self.setting.query(&mut account, |terms, run| algorithm(buffers, terms, run));
        // A stopped query may leave its buffers half updated too, so they are dropped.
        if result.is_ok() {
            scratch.bytes = account.held;
            self.scratch = scratch;
        }
        outcome(result, &account)
    }
}

impl<S: StateSpace, K: Store<S>, W> fmt::Debug for Search<'_, S, K, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search").field("limits", &self.setting.limits).finish_non_exhaustive()
    }
}
