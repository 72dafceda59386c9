//! Labels that keep all of each state's cheapest parents, and the graph of paths that they give.

use std::marker::PhantomData;

use super::{ArrivalIn, Change, Labels, Tree, WaitingIn};
use crate::answer::run::{Answer, Run};
use crate::answer::shortest_paths::ShortestPaths;
use crate::budget::reason::{Promise, Reason};
use crate::budget::spares::Recycled;
use crate::budget::{Budget, with_room};
use crate::hardware::prefetch;
use crate::registry::{Id, NO_ID, Registry};
use crate::space::StateSpace;
use crate::space::cost::Cost;

/// Keeps every move by which a state is reached at its lowest cost.
pub struct AllParents<S: StateSpace, R> {
    /// Each state's cost, and its latest link.
    nodes: Recycled<(S::Cost, Id)>,
    links: Recycled<Link<S>>,
    /// Whether every link has found room.
    pub verdict: Result<(), Reason>,
    registry: PhantomData<R>,
}

/// A move into a state, and the link that came before it.
struct Link<S: StateSpace> {
    parent: Id,
    earlier: Id,
    /// The parent's cost at the time. If that has fallen since, the move was made again.
    parent_cost: S::Cost,
    action: Option<S::Move>,
    cost: S::Cost,
}

impl<S: StateSpace, R> Default for AllParents<S, R> {
    fn default() -> Self {
        let (nodes, links) = Default::default();
        Self { nodes, links, verdict: Ok(()), registry: PhantomData }
    }
}

impl<S: StateSpace, R: Registry<S>> Labels<S> for AllParents<S, R> {
    type Registry = R;
    type Id = Id;

    fn reset(&mut self, _: &S, _: &Budget<'_>) -> Result<(), Reason> {
        Ok(())
    }

    fn reserve(
        &mut self,
        room: usize,
        _: &[WaitingIn<S>],
        budget: &Budget<'_>,
    ) -> Result<(), Reason> {
        budget.reserve(&mut self.nodes, room)
    }

    #[inline(always)]
    fn relax(
        &mut self,
        id: usize,
        is_new: bool,
        arrival: ArrivalIn<S>,
        _: bool,
        budget: &Budget<'_>,
    ) -> Change {
        let change = if is_new {
            with_room(&mut self.nodes).push((arrival.g, NO_ID));
            Change::First
        } else if arrival.g > self.nodes[id].0 {
            return Change::None;
        } else if arrival.g < self.nodes[id].0 {
            self.nodes[id] = (arrival.g, NO_ID);
            Change::Cheaper
        } else {
            Change::None
        };
        self.link(id, arrival, budget);
        change
    }

    #[inline(always)]
    fn cost(&self, id: usize) -> S::Cost {
        self.nodes[id].0
    }

    #[inline(always)]
    fn prefetch(&self, id: usize) {
        prefetch(&self.nodes, id);
    }
}

impl<S: StateSpace, R> AllParents<S, R> {
    #[inline]
    fn link(
        &mut self,
        id: usize,
        ArrivalIn::<S> { parent, action, cost, .. }: ArrivalIn<S>,
        budget: &Budget<'_>,
    ) {
        if parent == NO_ID || parent as usize == id {
            return;
        }
        let link = Link {
            parent,
            earlier: self.nodes[id].1,
            parent_cost: self.nodes[parent as usize].0,
            action,
            cost,
        };
        match budget.push(&mut self.links, link) {
            Ok(()) if self.links.len() < NO_ID as usize => {
                self.nodes[id].1 = self.links.len() as Id - 1
            }
            result => self.verdict = result.and(Err(Reason::StoreFull)),
        }
    }

    /// The first link from `link` on that is still on a cheapest way to `id`.
    fn exact(&self, mut link: Id, id: Id) -> Id {
        while let Some(Link { parent, earlier, parent_cost, cost, .. }) =
            self.links.get(link as usize)
        {
            let is_current = *parent_cost == self.nodes[*parent as usize].0;
            if is_current && parent_cost.checked_sum(*cost) == Some(self.nodes[id as usize].0) {
                break;
            }
            link = *earlier;
        }
        link
    }
}

/// Where a state stands in the walk back from the goals, unless it has its place in the result.
const UNSEEN: Id = NO_ID;
const ON_STACK: Id = NO_ID - 1;

/// The states that lead to `goals`, each after its parents, and every state's place in that list.
fn ancestors<S: StateSpace, R>(
    labels: &AllParents<S, R>,
    goals: &[Id],
    run: &mut Run<'_, S>,
) -> Result<(Vec<Id>, Vec<Id>), Reason> {
    let (budget, mut order, mut places, mut stack) =
        (run.budget(), Vec::new(), Vec::new(), Vec::new());
    budget.reserve(&mut places, labels.nodes.len())?;
    places.resize(labels.nodes.len(), UNSEEN);
    let mut goals = goals.iter().copied();
    loop {
        run.ticker.tick()?;
        let next = match stack.last_mut() {
            None => match goals.next() {
                Some(goal) => goal,
                None => return Ok((order, places)),
            },
            Some((id, link)) => match labels.links.get(labels.exact(*link, *id) as usize) {
                Some(found) => {
                    *link = found.earlier;
                    found.parent
                }
                None => {
                    places[*id as usize] = order.len() as Id;
                    budget.push(&mut order, *id)?;
                    stack.pop();
                    continue;
                }
            },
        };
        match places[next as usize] {
            ON_STACK => return Err(Reason::ZeroCostCycle),
            UNSEEN => {
                places[next as usize] = ON_STACK;
                budget.push(&mut stack, (next, labels.nodes[next as usize].1))?;
            }
            _ => {}
        }
    }
}

/// Turns the links into each state into the moves out of each, for the states that lead to `goals`.
pub fn shortest_paths<S: StateSpace, R: Registry<S>>(
    mut tree: Tree<S, AllParents<S, R>>,
    goals: &[Id],
    cost: S::Cost,
    run: &mut Run<'_, S>,
) -> Answer<ShortestPaths<S>> {
    let (budget, (order, places)) = (run.budget(), ancestors(&tree.labels, goals, run)?);
    // The result lists each state after all that it leads to.
    let node = |id: usize| (order.len() as Id - 1).checked_sub(places[id]);
    let mut dag = ShortestPaths { nodes: Vec::new(), edges: Vec::new(), starts: Vec::new(), cost };
    dag.starts.extend(run.starts.iter().filter_map(|start| node(tree.find(run.space, start)?)));
    dag.starts.sort_unstable_by(|a, b| b.cmp(a));
    dag.starts.dedup();

    // Each link is taken off its state's list and put on its parent's. From then on, its `parent`
    // field holds the place of the state that it leads to.
    let mut first_moves = Vec::new();
    budget.reserve(&mut first_moves, order.len())?;
    first_moves.resize(order.len(), NO_ID);
    budget.reserve(&mut dag.nodes, order.len())?;
    for (here, &id) in (0..).zip(order.iter().rev()) {
        run.ticker.tick()?;
        let labels = &mut tree.labels;
        let mut outgoing = first_moves[here as usize];
        while let Some(link) = labels.links.get_mut(outgoing as usize) {
            let action = link.action.take().expect("a link is used once");
            budget.push(&mut dag.edges, (action, link.parent, link.cost))?;
            outgoing = link.earlier;
        }
        let mut incoming = labels.exact(labels.nodes[id as usize].1, id);
        while let Some(link) = labels.links.get_mut(incoming as usize) {
            let parent = node(link.parent as usize).expect("a parent leads to a goal") as usize;
            let earlier = link.earlier;
            (link.parent, link.earlier) = (here, first_moves[parent]);
            first_moves[parent] = incoming;
            incoming = labels.exact(earlier, id);
        }
        let state = tree.state(run.space, id as usize).into_owned();
        budget.charge(budget.limits.memory.map_or(0, |_| run.space.heap_bytes(&state)))?;
        dag.nodes.push((state, dag.edges.len()));
    }
    // Only an estimate that overestimates can leave a goal with no exact way back to a start.
    if dag.starts.is_empty() {
        Err(Reason::BrokenPromise(Promise::Admissible))
    } else {
        Ok(Some(dag))
    }
}
