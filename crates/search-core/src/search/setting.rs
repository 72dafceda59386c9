//! All that a search has been told, and the one place where an algorithm is called with it.

use std::ops::Deref;

use super::watch::Watch;
use crate::answer::outcome::{Outcome, Stopped};
use crate::answer::run::Run;
use crate::budget::Budget;
use crate::budget::account::Account;
use crate::budget::limits::Limits;
use crate::budget::reason::Reason;
use crate::budget::ticker::Ticker;
use crate::flood::Terms;
use crate::space::StateSpace;
use crate::space::adapter::Held;

/// Most searches have one start, which needs no allocation.
pub enum Starts<State> {
    One(State),
    Many(Vec<State>),
}

impl<State> Deref for Starts<State> {
    type Target = [State];

    #[inline]
    fn deref(&self) -> &[State] {
        match self {
            Self::One(start) => std::slice::from_ref(start),
            Self::Many(starts) => starts,
        }
    }
}

pub struct Setting<'a, S: StateSpace, W> {
    pub space: Held<'a, S>,
    pub starts: Starts<S::State>,
    pub limits: Limits,
    pub terms: Terms<S>,
    pub watch: W,
}

impl<S: StateSpace, W: Watch<S::State>> Setting<'_, S, W> {
    /// Calls `work` under `limits`, or else the search's own, and enters what it spends in `account`.
    #[inline]
    pub fn call<T>(
        &mut self,
        limits: Option<&Limits>,
        account: &mut Account,
        work: impl FnOnce(&Terms<S>, &mut Run<'_, S>) -> Result<T, Reason>,
    ) -> Result<T, Box<Stopped<S>>> {
        let budget = Budget::new(limits.unwrap_or(&self.limits), account);
        let (observer, reporter) = self.watch.callbacks();
        let ticker = Ticker::new(&budget, account, reporter.map(|reporter| reporter as _));
        let mut run =
            Run::new(&*self.space, &self.starts, ticker, observer.map(|observer| observer as _));
        let result = work(&self.terms, &mut run);
        run.ticker.save(account);
        account.held -= run.answer_bytes;
        result.map_err(|reason| run.stop(reason))
    }

    /// Runs a whole query.
    #[inline]
    pub fn query<T>(
        &mut self,
        account: &mut Account,
        work: impl FnOnce(&Terms<S>, &mut Run<'_, S>) -> Result<T, Reason>,
    ) -> Result<T, Box<Stopped<S>>> {
        self.call(None, account, |terms, run| {
            let answer = work(terms, run)?;
            // Successors that saw the cancel flag may have left moves out.
            run.budget().check_cancel().map(|()| answer)
        })
    }
}

#[inline]
pub fn outcome<S: StateSpace, T>(
    result: Result<Option<T>, Box<Stopped<S>>>,
    account: &Account,
) -> Outcome<S, T> {
    match result {
        Ok(Some(answer)) => Outcome::Found(answer, account.stats()),
        Ok(None) => Outcome::Unreachable(account.stats()),
        Err(stop) => Outcome::Stopped(stop),
    }
}

/// Calls `work` outside any search, with no limits.
pub fn unlimited<S: StateSpace, T>(
    space: &S,
    starts: &[S::State],
    work: impl FnOnce(&mut Run<'_, S>) -> T,
) -> T {
    let (limits, account) = (Limits::new(), Account::default());
    let budget = Budget::new(&limits, &account);
    work(&mut Run::new(space, starts, Ticker::new(&budget, &account, None), None))
}
