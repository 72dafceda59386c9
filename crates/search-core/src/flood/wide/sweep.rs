//! Sweeping: the space's own kernel shifts whole words.

use super::{Scope, WORD_TASKS, Wide};
use crate::answer::run::Run;
use crate::budget::reason::Reason;
use crate::flood::bitmap::Bitmap;
use crate::flood::slab::{Found, write_blocked};
use crate::space::block::Block;
use crate::space::{Layered, Ranked};

/// The sweep kernel of a store, if it has one.
pub trait Kernel<S> {
    const EXISTS: bool;

    /// Marks the states of block `index` that are one move from `layer`. Returns whether it may
    /// have marked any.
    fn reach(space: &S, layer: &Bitmap, index: usize, found: &mut Found) -> bool;
}

#[derive(Default)]
pub struct NoKernel;
#[derive(Default)]
pub struct SpaceKernel;

impl<S> Kernel<S> for NoKernel {
    const EXISTS: bool = false;

    fn reach(_: &S, _: &Bitmap, _: usize, _: &mut Found) -> bool {
        false
    }
}

impl<S: Layered> Kernel<S> for SpaceKernel {
    const EXISTS: bool = true;

    #[inline(always)]
    fn reach(space: &S, layer: &Bitmap, index: usize, found: &mut Found) -> bool {
        let mut block = Block::new(layer.padded(), index, &mut found.reached);
        space.expand(&mut block);
        let is_touched = block.is_touched();
        if is_touched {
            write_blocked(space, index, &mut found.blocked);
        }
        is_touched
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
            |space, layer, before, found, _| Ok(K::reach(space, layer, before.index, found)),
            run,
        )
    }
}
