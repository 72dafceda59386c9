//! Every cheapest path at once.

use num_traits::{CheckedAdd, One, Zero};

use super::astar::BestFirst;
use crate::direction::Forward;
use crate::meter::Meter;
use crate::search::Answer;
use crate::store::{Id, Index};
use crate::{Cost, Outcome, Path, Reason, Search, StateSpace, Store};

impl<S: StateSpace, K: Store<S>> Search<'_, S, K> {
    /// Finds all cheapest paths to the goals. `estimate` is as for [`astar`](Self::astar); pass
    /// `|_| 0` for none.
    ///
    /// A path ends at the first goal that it meets, and parallel moves make different paths.
    /// Ties are exact, so prefer integer costs: rounding can split equal float paths.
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
        mut estimate: impl FnMut(&S::State) -> S::Cost,
    ) -> Outcome<S, ShortestPaths<S>> {
        let (space, starts, mut meter) = self.begin();
        let mut search = |meter: &mut Meter<'_, S>| {
            let mut tree = BestFirst::<S, K::Index>::default();
            let estimate = &mut |state: &_, _: &mut Meter<'_, S>| Ok(estimate(state));
            let (mut roles, mut optimum) = (Vec::new(), None);
            tree.reset(space, starts, estimate, meter)?;
            // A*, except that it finishes the level on which it first meets a goal.
            loop {
                while let Some(id) = tree.pop_at_floor(space, estimate, meter)? {
                    let extra = tree.len() - roles.len();
                    meter.reserve(&mut roles, extra)?;
                    roles.resize(tree.len(), Role::Irrelevant);
                    if is_goal(tree.state(id)) {
                        roles[id as usize] = Role::Goal;
                        optimum = Some(tree.cost(id));
                    } else {
                        roles[id as usize] = Role::Expanded;
                        tree.expand::<Forward>(space, id, meter)?;
                    }
                }
                if let Some(cost) = optimum {
                    return extract(space, starts, &tree, roles, cost, meter);
                }
                if !tree.rise(meter)? {
                    return tree.exhausted(space);
                }
            }
        };
        let answer = search(&mut meter);
        meter.finish(answer)
    }
}

/// A move, where it leads, and its cost.
type Edge<S> = (<S as StateSpace>::Move, Id, <S as StateSpace>::Cost);

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Irrelevant,
    Expanded,
    Goal,
    /// On the depth-first stack, and whether a move from below has come back to it.
    Visiting {
        is_on_cycle: bool,
    },
    /// On a shortest path, at this position in the DAG.
    Placed(Id),
}

/// Walks the moves that keep g exact, depth first, and keeps the states that lead to a goal.
fn extract<S: StateSpace>(
    space: &S,
    starts: &[S::State],
    tree: &BestFirst<S, impl Index<S>>,
    mut roles: Vec<Role>,
    cost: S::Cost,
    meter: &mut Meter<'_, S>,
) -> Answer<ShortestPaths<S>> {
    let mut dag = ShortestPaths { nodes: Vec::new(), edges: Vec::new(), starts: Vec::new(), cost };
    let roots: Vec<Id> = starts.iter().filter_map(|start| tree.find(space, start)).collect();
    // A state appears once to be entered, and again, with where its moves begin, to be left.
    let mut stack: Vec<(Id, Option<usize>)> = roots.iter().map(|&id| (id, None)).collect();
    let mut moves: Vec<Edge<S>> = Vec::new();
    let place = |id: Id, dag: &mut ShortestPaths<S>, meter: &mut Meter<'_, S>| {
        meter.charge(space.heap_bytes(tree.state(id)))?;
        meter.push(&mut dag.nodes, (tree.state(id).clone(), dag.edges.len()))?;
        Ok(Role::Placed(dag.nodes.len() as Id - 1))
    };
    while let Some((id, first_move)) = stack.pop() {
        meter.tick()?;
        let Some(&role) = roles.get(id as usize) else { continue };
        roles[id as usize] = match (role, first_move) {
            (Role::Goal, _) => place(id, &mut dag, meter)?,
            (Role::Expanded, _) => {
                let (first, mut verdict) = (moves.len(), Ok(()));
                space.successors(tree.state(id), |action, next, cost| {
                    let is_exact =
                        |&to: &Id| tree.cost(id).checked_sum(cost) == Some(tree.cost(to));
                    if let Some(to) =
                        tree.find(space, &next).filter(|&to| to != id).filter(is_exact)
                    {
                        verdict = verdict.and(meter.push(&mut moves, (action, to, cost)));
                    }
                });
                verdict?;
                meter.reserve(&mut stack, 1 + moves.len() - first)?;
                stack.push((id, Some(first)));
                stack.extend(moves[first..].iter().map(|&(_, to, _)| (to, None)));
                Role::Visiting { is_on_cycle: false }
            }
            (Role::Visiting { .. }, None) => Role::Visiting { is_on_cycle: true },
            (Role::Visiting { is_on_cycle }, Some(first)) => {
                let known = dag.edges.len();
                for (action, to, cost) in moves.drain(first..) {
                    if let Some(&Role::Placed(to)) = roles.get(to as usize) {
                        meter.push(&mut dag.edges, (action, to, cost))?;
                    }
                }
                match (dag.edges.len() > known, is_on_cycle) {
                    (false, _) => Role::Irrelevant,
                    (true, true) => return Err(Reason::ZeroCostCycle),
                    (true, false) => place(id, &mut dag, meter)?,
                }
            }
            (Role::Irrelevant | Role::Placed(_), _) => role,
        };
    }
    for root in roots {
        // Taking the role drops a repeated start.
        if let Some(Role::Placed(node)) =
            roles.get_mut(root as usize).map(|role| std::mem::replace(role, Role::Irrelevant))
        {
            dag.starts.push(node);
        }
    }
    Ok(Some(dag))
}

/// The acyclic graph of all cheapest paths. See [`Search::all_shortest`].
pub struct ShortestPaths<S: StateSpace> {
    /// Each state, after all that it leads to, and where its run of `edges` ends.
    nodes: Vec<(S::State, usize)>,
    edges: Vec<Edge<S>>,
    starts: Vec<Id>,
    cost: S::Cost,
}

/// The number of paths does not fit the type that was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the number of paths overflows its type")]
pub struct CountOverflow;

impl<S: StateSpace> ShortestPaths<S> {
    /// What each of the paths costs.
    pub fn cost(&self) -> S::Cost {
        self.cost
    }

    /// The states on any of the paths, each before all that it leads to.
    pub fn states(&self) -> impl ExactSizeIterator<Item = &S::State> {
        self.nodes.iter().rev().map(|(state, _)| state)
    }

    /// The starts at which a path begins.
    pub fn starts(&self) -> impl Iterator<Item = &S::State> {
        self.starts.iter().map(|&node| self.state(node))
    }

    /// The moves on any of the paths, as `(from, move, to, cost)`.
    pub fn moves(&self) -> impl Iterator<Item = (&S::State, &S::Move, &S::State, S::Cost)> {
        (0..self.nodes.len() as Id).rev().flat_map(move |from| {
            let edges = self.edges_of(from).iter();
            edges.map(move |(action, to, cost)| (self.state(from), action, self.state(*to), *cost))
        })
    }

    /// The exact number of paths, in any integer type, big integers included.
    pub fn count<N: Zero + One + CheckedAdd>(&self) -> Result<N, CountOverflow> {
        let sum = |counts: &[N], nodes: &mut dyn Iterator<Item = Id>| {
            let mut terms = nodes.map(|node| &counts[node as usize]);
            terms.try_fold(N::zero(), |total, term| total.checked_add(term)).ok_or(CountOverflow)
        };
        let mut counts = Vec::with_capacity(self.nodes.len());
        for node in 0..self.nodes.len() as Id {
            counts.push(match self.edges_of(node) {
                [] => N::one(),
                edges => sum(&counts, &mut edges.iter().map(|edge| edge.1))?,
            });
        }
        sum(&counts, &mut self.starts.iter().copied())
    }

    /// The paths, each built only when it is asked for.
    pub fn iter(&self) -> impl Iterator<Item = Path<S>>
    where
        S::Move: Clone,
    {
        self.starts.iter().flat_map(move |&start| {
            // For each step, the move taken and those still to try.
            let mut choices: Vec<&[Edge<S>]> = Vec::new();
            let mut is_done = false;
            std::iter::from_fn(move || {
                if is_done {
                    return None;
                }
                let mut node = choices.last().map_or(start, |edges| edges[0].1);
                while let edges @ [first, ..] = self.edges_of(node) {
                    choices.push(edges);
                    node = first.1;
                }
                let nodes = std::iter::once(start).chain(choices.iter().map(|edges| edges[0].1));
                let states = nodes.map(|node| self.state(node).clone()).collect();
                let moves = choices.iter().map(|edges| edges[0].0.clone()).collect();
                while choices.pop_if(|edges| edges.len() == 1).is_some() {}
                match choices.last_mut() {
                    Some(edges) => *edges = &edges[1..],
                    None => is_done = true,
                }
                Some(Path { states, moves, cost: self.cost })
            })
        })
    }

    fn state(&self, node: Id) -> &S::State {
        &self.nodes[node as usize].0
    }

    fn edges_of(&self, node: Id) -> &[Edge<S>] {
        let first = node.checked_sub(1).map_or(0, |before| self.nodes[before as usize].1);
        &self.edges[first..self.nodes[node as usize].1]
    }
}
