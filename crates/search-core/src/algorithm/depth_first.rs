//! Depth-first search, for any path at all and for counting the paths of an acyclic space.

use std::borrow::Cow;
use std::cmp::Reverse;

use num_traits::{CheckedAdd, One, Zero};

use crate::answer::outcome::Outcome;
use crate::answer::path::Bounded;
use crate::answer::replay;
use crate::answer::run::{Answer, Run};
use crate::budget::Budget;
use crate::budget::reason::{Promise, Reason};
use crate::registry::batch::{Batch, Columns, Waiting};
use crate::registry::hashed::HashRegistry;
use crate::registry::{Id, NO_ID};
use crate::search::Search;
use crate::search::watch::Watch;
use crate::space::direction::{Forward, roots};
use crate::space::{Side, StateSpace};
use crate::store::Store;

impl<S: StateSpace, K: Store<S>, W: Watch<S::State>> Search<'_, S, K, W> {
    /// Finds any path to a goal, by following each state's first untried move as far as it leads.
    /// The lower bound is zero. It always hashes its states, and enters each at most once.
    ///
    /// ```
    /// let mut search = search_core::from_fn(1u32, |&n| [n * n, n + 1].into_iter().filter(|&n| n <= 17));
    /// assert_eq!(search.dfs(|&n| n == 17).unwrap().path.states, [1, 2, 4, 16, 17]);
    /// ```
    pub fn dfs(&mut self, mut is_goal: impl FnMut(&S::State) -> bool) -> Outcome<S, Bounded<S>> {
        self.run(|_, run| {
            let mut walk = Walk::new(run)?;
            while let Some(visit) = walk.next() {
                match visit {
                    Visit::Enter(id) if is_goal(walk.state(id)) => return walk.path(run).map(Some),
                    Visit::Enter(id) => walk.expand(id, run)?,
                    Visit::Again(_) | Visit::Leave(_) => {}
                }
            }
            walk.too_far.map_or(Ok(None), Err)
        })
    }
}

/// The number of paths from the starts to the goals, remembering that number for each state.
pub fn count_paths<S: StateSpace, N: Zero + One + CheckedAdd>(
    mut is_goal: impl FnMut(&S::State) -> bool,
    run: &mut Run<'_, S>,
) -> Answer<N> {
    let (mut walk, mut counts, mut total) = (Walk::new(run)?, Vec::<N>::new(), N::zero());
    while let Some(visit) = walk.next() {
        let extra = walk.columns.marks.len() - counts.len();
        run.budget().reserve(&mut counts, extra)?;
        counts.resize_with(walk.columns.marks.len(), N::zero);
        let finished = match visit {
            Visit::Enter(id) if is_goal(walk.state(id)) => {
                counts[id] = N::one();
                continue;
            }
            Visit::Enter(id) => {
                walk.expand(id, run)?;
                continue;
            }
            Visit::Again(id) if walk.columns.marks[id] == Mark::OnPath => {
                return Err(run.blame(walk.state(id), Reason::Cycle));
            }
            Visit::Again(id) | Visit::Leave(id) => id,
        };
        let parent = walk.path.last().map(|frame| frame.step.id as usize);
        let sum = parent
            .map_or(&total, |parent| &counts[parent])
            .checked_add(&counts[finished])
            .ok_or(Reason::CountOverflow)?;
        *parent.map_or(&mut total, |parent| &mut counts[parent]) = sum;
    }
    walk.too_far.map_or(Ok(Some(total).filter(|total| !total.is_zero())), Err)
}

enum Visit {
    /// A state is entered for the first time, and is now the end of the path.
    Enter(usize),
    /// A step leads to a state that has been entered before.
    Again(usize),
    /// All steps from a state have been tried, and it has left the path.
    Leave(usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Unentered,
    OnPath,
    Left,
}

struct Step<S: StateSpace> {
    id: Id,
    /// A start has no move.
    action: Option<S::Move>,
    cost: S::Cost,
}

struct Frame<S: StateSpace> {
    step: Step<S>,
    /// Where the steps from this state begin among the untried ones.
    first_untried: usize,
}

type Arrival<S> = (Option<<S as StateSpace>::Move>, <S as StateSpace>::Cost);

struct WalkColumns<'a, S: StateSpace> {
    marks: Vec<Mark>,
    /// The steps that are still to be tried, with the next one last.
    untried: Vec<Step<S>>,
    budget: &'a Budget<'a>,
    verdict: Result<(), Reason>,
}

impl<S: StateSpace> Columns<S> for WalkColumns<'_, S> {
    type Arrival = Arrival<S>;

    fn reserve(&mut self, room: usize, _: &[Waiting<S::State, Arrival<S>>]) -> Result<(), Reason> {
        self.budget.reserve(&mut self.marks, room)
    }

    #[inline]
    fn arrive<'s>(
        &mut self,
        _: impl FnOnce() -> Cow<'s, S::State>,
        id: usize,
        is_new: bool,
        (action, cost): Arrival<S>,
    ) where
        S::State: 's,
    {
        if is_new {
            self.marks.push(Mark::Unentered);
        }
        self.verdict = self
            .verdict
            .and(self.budget.push(&mut self.untried, Step { id: id as Id, action, cost }));
    }
}

/// A depth-first walk that keeps its own stack, so that no path is too long for it.
struct Walk<'a, S: StateSpace> {
    registry: HashRegistry<S::State>,
    batch: Batch<S::State, Arrival<S>>,
    columns: WalkColumns<'a, S>,
    path: Vec<Frame<S>>,
    /// Set if the limit on distance has kept a state from being expanded.
    too_far: Option<Reason>,
}

impl<'a, S: StateSpace> Walk<'a, S> {
    fn new(run: &mut Run<'a, S>) -> Result<Self, Reason> {
        let columns = WalkColumns {
            marks: Vec::new(),
            untried: Vec::new(),
            budget: run.budget(),
            verdict: Ok(()),
        };
        let (registry, batch, path, too_far) = Default::default();
        let mut walk = Self { registry, batch, columns, path, too_far };
        for root in roots(run.space, run.starts) {
            walk.batch.offer(
                run.space,
                &mut walk.registry,
                &mut walk.columns,
                root,
                (None, Zero::zero()),
            );
        }
        walk.settle(0, 0, run)?;
        // A start that is listed twice must be tried once. Starts are numbered in their order.
        walk.columns.untried.sort_by_key(|step| Reverse(step.id));
        walk.columns.untried.dedup_by_key(|step| step.id);
        Ok(walk)
    }

    fn state(&self, id: usize) -> &S::State {
        &self.registry.states()[id]
    }

    /// Finishes adding the steps from number `first` on. Before them `known` states were stored.
    fn settle(&mut self, first: usize, known: usize, run: &mut Run<'_, S>) -> Result<(), Reason> {
        self.batch.flush(run.space, &mut self.registry, &mut self.columns, run.budget())?;
        self.columns.untried[first..].reverse();
        run.ticker.counts.discovered += (self.columns.marks.len() - known) as u64;
        self.columns.verdict.and(run.budget().reserve(&mut self.path, 1))
    }

    /// Adds the steps from the state that has just been entered.
    fn expand(&mut self, id: usize, run: &mut Run<'_, S>) -> Result<(), Reason> {
        if let Err(reason) = run.budget().limits.allow_distance(self.path.len()) {
            self.too_far = Some(reason);
            return Ok(());
        }
        run.expand(self.state(id), Side::Forward)?;
        let (first, known) = (self.columns.untried.len(), self.columns.marks.len());
        let Self { registry, batch, columns, .. } = self;
        batch.expand::<S, Forward, _, _>(
            run.space,
            registry,
            columns,
            (id, NO_ID),
            |action, next, cost| Some((next, (action, cost))),
        );
        self.settle(first, known, run)
    }

    fn next(&mut self) -> Option<Visit> {
        let WalkColumns { marks, untried, .. } = &mut self.columns;
        if let Some(Frame { step, .. }) =
            self.path.pop_if(|frame| frame.first_untried == untried.len())
        {
            marks[step.id as usize] = Mark::Left;
            return Some(Visit::Leave(step.id as usize));
        }
        let step = untried.pop()?;
        let id = step.id as usize;
        if marks[id] != Mark::Unentered {
            return Some(Visit::Again(id));
        }
        marks[id] = Mark::OnPath;
        self.path.push(Frame { step, first_untried: untried.len() });
        Some(Visit::Enter(id))
    }

    fn path(mut self, run: &mut Run<'_, S>) -> Result<Bounded<S>, Reason> {
        let mut states = Vec::new();
        for frame in &self.path {
            run.push_answer(&mut states, self.state(frame.step.id as usize).clone())?;
        }
        let steps =
            self.path.drain(..).filter_map(|frame| Some((frame.step.action?, frame.step.cost)));
        let path = if S::HAS_CLASSES {
            replay::from_start(states, Promise::Steady, run)
        } else {
            replay::recorded(states, steps, run)
        };
        Ok(Bounded::<S> { path: path?, lower_bound: Zero::zero() })
    }
}
