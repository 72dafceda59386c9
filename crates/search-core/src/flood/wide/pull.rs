//! Pulling: each state that is not yet reached looks for a neighbour in the layer. It needs
//! symmetric moves, and is faster than pushing once few such states are left.

use super::{STATE_TASKS, Scope, Wide};
use crate::answer::run::Run;
use crate::budget::reason::Reason;
use crate::flood::Filter;
use crate::flood::slab::{Found, add_past_end};
use crate::space::Ranked;
use crate::space::block::{WORDS, locate, ranks_in};
use crate::space::direction::{Direction, leads_to};

impl Wide {
    pub fn pull<S: Ranked, D: Direction<S>>(
        &mut self,
        scope: Scope<'_, S>,
        filter: &impl Filter<S>,
        run: &mut Run<'_, S>,
    ) -> Result<(), Reason> {
        self.settle(
            scope,
            STATE_TASKS,
            #[inline(always)]
            |space, layer, before, Found { reached, blocked }, ticker| {
                add_past_end(space.rank_count(), before.index, blocked);
                let layer = layer.blocks().0.as_flattened();
                for w in 0..WORDS {
                    let unreached = !(before.low[w] | before.high[w] | blocked[w]);
                    for rank in ranks_in(before.index * WORDS + w, unreached) {
                        ticker.tick()?;
                        let is_next = is_beside::<S, D>(space, rank, layer, filter);
                        reached[w] |= u64::from(is_next) << (rank % 64);
                    }
                }
                Ok(true)
            },
            run,
        )
    }
}

/// Whether a state of `layer` has a step to the state of this `rank`.
#[inline(always)]
fn is_beside<S: Ranked, D: Direction<S>>(
    space: &S,
    rank: u64,
    layer: &[u64],
    filter: &impl Filter<S>,
) -> bool {
    let (state, mut nearer) = (space.unrank(rank), None);
    D::steps(
        space,
        &state,
        #[inline(always)]
        |_, next, cost| {
            if filter.admits(&next, cost) && nearer.is_none() {
                let (word, bit) = locate(space.rank(&next));
                if layer.get(word).is_some_and(|word| word & bit != 0) {
                    nearer = Some(next);
                }
            }
        },
    );
    // The rank may be unused, or a wall's that has steps out but none in. Only a real step counts.
    nearer.is_some_and(
        #[inline(always)]
        |nearer| leads_to::<S, D>(space, &nearer, &state) && space.rank(&state) == rank,
    )
}
