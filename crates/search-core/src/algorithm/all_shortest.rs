//! Every cheapest path at once.

use crate::answer::outcome::Outcome;
use crate::answer::shortest_paths::ShortestPaths;
use crate::registry::Id;
use crate::search::Search;
use crate::search::watch::Watch;
use crate::space::StateSpace;
use crate::space::cost::min;
use crate::space::direction::Literal;
use crate::store::Store;
use crate::tree::Labels;
use crate::tree::all_parents::{AllParents, shortest_paths};
use crate::tree::best_first::{BestFirst, ByTotal};

impl<S: StateSpace, K: Store<S>, W: Watch<S::State>> Search<'_, S, K, W> {
    /// Finds all cheapest paths to the goals. `estimate` is as for [`astar`](Self::astar); pass
    /// `|_| 0` for none.
    ///
    /// A path ends at the first goal that it meets, and parallel moves make different paths.
    /// Symmetric states are kept apart. Ties are exact, so prefer integer costs: rounding can split
    /// equal float paths.
    ///
    /// ```
    /// let steps = |&(x, y): &(u32, u32)| [(x + 1, y), (x, y + 1)];
    /// let paths = search_core::from_fn((0, 0), steps).all_shortest(|&at| at == (8, 8), |_| 0).unwrap();
    /// assert_eq!(paths.count::<u32>(), Ok(12_870));
    /// assert!(paths.count::<u8>().is_err());
    /// assert_eq!(paths.iter().next().unwrap().moves.len(), 16);
    /// ```
    ///
    /// # Complexity
    /// Linear in the states whose f is at most the optimum, however many paths there are.
    pub fn all_shortest(
        &mut self,
        mut is_goal: impl FnMut(&S::State) -> bool,
        estimate: impl FnMut(&S::State) -> S::Cost,
    ) -> Outcome<S, ShortestPaths<S>> {
        self.run(|_, run| {
            let (mut search, order) =
                (BestFirst::<S, AllParents<S, K::Registry>>::default(), &mut ByTotal(estimate));
            let (mut goals, mut optimum) = (Vec::new(), None);
            search.reset(run.starts.iter().cloned(), order, run)?;
            // A*, except that it goes on until f passes the cost of the first goal.
            while let Some(node) =
                search.best(order, run)?.filter(|node| optimum.is_none_or(|cost| node.f <= cost))
            {
                search.tree.labels.verdict?;
                run.raise_bound(node.f)?;
                if is_goal(&search.tree.state(run.space, node.id)) {
                    run.budget().push(&mut goals, node.id as Id)?;
                    optimum = Some(optimum.map_or(node.g, |cost| min(cost, node.g)));
                    search.skip();
                } else {
                    search.expand::<Literal>(node, order, run)?;
                }
            }
            search.tree.labels.verdict?;
            let Some(cost) = optimum else {
                return search.tree.confirm_complete::<Literal>(run).map(|()| None);
            };
            search.tree.spot_check::<Literal>(true, run)?;
            goals.retain(|&goal| search.tree.labels.cost(goal as usize) == cost);
            shortest_paths(search.tree, &goals, cost, run)
        })
    }
}
