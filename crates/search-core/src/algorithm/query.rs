//! A search that can be stopped and continued.

use std::fmt;

use crate::answer::outcome::Outcome;
use crate::answer::path::Path;
use crate::answer::run::{Answer, Run};
use crate::budget::account::Account;
use crate::budget::limits::Limits;
use crate::budget::reason::Reason;
use crate::budget::stats::Stats;
use crate::flood::Terms;
use crate::search::setting::{Setting, outcome};
use crate::search::watch::Watch;
use crate::space::StateSpace;

/// An algorithm that checks its limits before it changes anything, so that it can go on after a
/// stop. Users cannot name this trait.
pub trait Resumable<S: StateSpace> {
    fn resume(&mut self, terms: &Terms<S>, run: &mut Run<'_, S>) -> Answer<Path<S>>;
}

/// A search that runs in slices, made by [`into_astar`](crate::Search::into_astar) or
/// [`into_bidirectional_bfs`](crate::Search::into_bidirectional_bfs).
///
/// It is `Send` and `'static` if its space and closures are. `A` is its algorithm, and `W` stands
/// for its callbacks.
#[must_use]
pub struct Query<'a, S: StateSpace, A, W = ()> {
    setting: Setting<'a, S, W>,
    algorithm: A,
    account: Account,
    /// A rule that the space broke, after which the search cannot go on.
    fault: Option<(Reason, Option<S::State>)>,
}

impl<'a, S: StateSpace, A, W> Query<'a, S, A, W> {
    pub(crate) fn new(setting: Setting<'a, S, W>, algorithm: A) -> Self {
        Self { setting, algorithm, account: Account::default(), fault: None }
    }

    /// The work done in all slices so far.
    pub fn stats(&self) -> &Stats {
        &self.account.counts
    }
}

impl<S: StateSpace, A: Resumable<S>, W: Watch<S::State>> Query<'_, S, A, W> {
    /// Runs until there is an answer, or until one of `limits` is reached. They apply to this call
    /// alone, and the search's own stand in for any that are not set. The outcome's statistics cover
    /// all calls.
    ///
    /// In slices a search does the same work as in one go.
    pub fn resume(&mut self, limits: Limits) -> Outcome<S> {
        let Self { setting, algorithm, account, fault } = self;
        account.begin_slice();
        let result =
            setting.call(Some(&limits.or(&setting.limits)), account, |terms, run| match fault {
                Some((reason, culprit)) => {
                    run.culprit.clone_from(culprit);
                    Err(*reason)
                }
                None => algorithm.resume(terms, run),
            });
        if let Err(stop) = &result
            && !stop.reason.is_limit()
        {
            *fault = Some((stop.reason, stop.culprit.clone()));
        }
        let outcome = outcome(result, account);
        account.counts = *outcome.stats();
        outcome
    }
}

impl<S: StateSpace, A, W> fmt::Debug for Query<'_, S, A, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query").field("stats", self.stats()).finish_non_exhaustive()
    }
}
