//! Sweeping: the space's own kernel shifts whole words.

use super::{Scope, WORD_TASKS, Wide};
use crate::answer::run::Run;
use crate::budget::reason::Reason;
use crate::flood::bitmap::Bitmap;
use crate::flood::slab::blocked;
use crate::space::block::{Block, Words};
use crate::space::{Layered, Ranked};

/// The sweep kernel of a store, if it has one.
pub trait Kernel<S> {
    const EXISTS: bool;

    /// Marks the states of block `index` that are one move from `layer`. Returns the ranks
    /// that can never be entered, or `None` if it marked nothing.
    fn reach(space: &S, layer: &Bitmap, index: usize, reached: &mut Words) -> Option<Words>;
}

pub enum NoKernel {}
pub enum SpaceKernel {}

impl<S> Kernel<S> for NoKernel {
    const EXISTS: bool = false;

    fn reach(_: &S, _: &Bitmap, _: usize, _: &mut Words) -> Option<Words> {
        None
    }
}

impl<S: Layered> Kernel<S> for SpaceKernel {
    const EXISTS: bool = true;

    #[inline(always)]
    fn reach(space: &S, layer: &Bitmap, index: usize, reached: &mut Words) -> Option<Words> {
        let mut block = Block::new(layer.padded(), index, reached);
        space.expand(&mut block);
        if block.is_touched() { Some(blocked(space, index)) } else { None }
    }
}

impl Wide {
    pub fn sweep<S: Ranked, K: Kernel<S>>(
        &mut self,
        scope: Scope<'_, S>,
        run: &mut Run<'_, S>,
    ) -> Result<(), Reason> {
        self.settle(
            scope,
            WORD_TASKS,
            #[inline(always)]
            |space, layer, before, reached, _| Ok(K::reach(space, layer, before.index, reached)),
            run,
        )
    }
}
