//! The callbacks of a search. They are part of its type, so that it is `Send` whenever they are.

use crate::answer::run::Observer;
use crate::budget::stats::Progress;
use crate::budget::ticker::Reporter;
use crate::space::Side;

/// The callbacks that [`observe`](crate::Search::observe) and
/// [`on_progress`](crate::Search::on_progress) have added to a search. A search with none has `()`.
pub trait Watch<State>: Callbacks<State> {}

impl<State, W: Callbacks<State>> Watch<State> for W {}

type Both<'a, State> = (Option<&'a mut Observer<'a, State>>, Option<&'a mut Reporter<'a>>);

/// Users cannot name this trait, so it seals [`Watch`].
pub trait Callbacks<State> {
    fn callbacks(&mut self) -> Both<'_, State>;
}

/// The callbacks `W`, with an observer in place of any that they had.
#[derive(Debug)]
pub struct Observed<W, F>(pub(super) W, pub(super) Option<F>);

/// The callbacks `W`, with a progress callback in place of any that they had.
#[derive(Debug)]
pub struct Reported<W, F>(pub(super) W, pub(super) Option<F>);

impl<State> Callbacks<State> for () {
    #[inline(always)]
    fn callbacks(&mut self) -> Both<'_, State> {
        (None, None)
    }
}

impl<State, W: Callbacks<State>, F: FnMut(&State, Side)> Callbacks<State> for Observed<W, F> {
    fn callbacks(&mut self) -> Both<'_, State> {
        (self.1.as_mut().map(|observer| observer as _), self.0.callbacks().1)
    }
}

impl<State, W: Callbacks<State>, F: FnMut(&Progress)> Callbacks<State> for Reported<W, F> {
    fn callbacks(&mut self) -> Both<'_, State> {
        (self.0.callbacks().0, self.1.as_mut().map(|reporter| reporter as _))
    }
}
