//! A search that yields its answers one at a time, under limits that cover all of them.

use super::setting::{Setting, unlimited};
use super::watch::Watch;
use crate::answer::outcome::Stopped;
use crate::answer::path::Path;
use crate::answer::run::{Answer, Run};
use crate::budget::account::Account;
use crate::budget::reason::Reason;
use crate::flood::Terms;
use crate::space::StateSpace;

pub struct Iteration<'a, S: StateSpace, W> {
    pub setting: Setting<'a, S, W>,
    pub account: Account,
    pub has_ended: bool,
}

impl<'a, S: StateSpace, W: Watch<S::State>> Iteration<'a, S, W> {
    pub fn new(setting: Setting<'a, S, W>) -> Self {
        Self { setting, account: Account::begin(0), has_ended: false }
    }

    #[inline]
    pub fn next<T>(
        &mut self,
        step: impl FnOnce(&Terms<S>, &mut Run<'_, S>) -> Answer<T>,
    ) -> Option<Result<T, Box<Stopped<S>>>> {
        if self.has_ended {
            return None;
        }
        let item = self.setting.query(&mut self.account, step).transpose();
        self.has_ended = !matches!(item, Some(Ok(_)));
        item
    }

    pub fn path(&self, build: impl FnOnce(&mut Run<'_, S>) -> Result<Path<S>, Reason>) -> Path<S> {
        unlimited(&*self.setting.space, &self.setting.starts, build)
            .unwrap_or_else(|reason| panic!("{reason}"))
    }
}
