//! Tests a space against the contracts that the algorithms rely on.

mod estimates;
mod violation;

use std::fmt::Debug;

use foldhash::{HashMap, HashSet};
pub use violation::Violation;

use self::estimates::{admissible, consistent, guided};
use crate::cost::is_valid;
use crate::meter::Meter;
use crate::store::block::{BITS, Bitmap, Block, WORDS, ranks_in};
use crate::store::region::blocked;
use crate::{Guided, Layered, Limits, Ranked, Reversible, StateSpace};

type Verdict<S> = Result<(), Violation<<S as StateSpace>::State, <S as StateSpace>::Cost>>;
type Rule<'a, S> = Box<dyn FnOnce(&[<S as StateSpace>::State]) -> Verdict<S> + 'a>;

/// Looks for a counterexample to a space's contracts. Put one in your puzzle's tests.
///
/// It walks the whole space if that is small. Otherwise it samples the states nearest the start,
/// and seeded random walks beyond them. Steady successors and valid costs are always checked;
/// name the other contracts that apply.
///
/// ```
/// use search_core::{Check, StateSpace, Symmetric, Violation};
///
/// struct Ratchet;
/// impl StateSpace for Ratchet {
///     type State = u8;
///     type Move = ();
///     type Cost = u32;
///     fn successors(&self, &tooth: &u8, mut emit: impl FnMut((), u8, u32)) {
///         emit((), (tooth + 1) % 12, 1);
///     }
/// }
/// impl Symmetric for Ratchet {} // Wrong: it turns one way.
///
/// let violation = Check::new(&Ratchet, 0).reversible().run().unwrap_err();
/// assert_eq!(violation, Violation::MissingPredecessor { from: 0, to: 1, cost: 1 });
/// ```
#[must_use]
pub struct Check<'a, S: StateSpace<State: Debug>> {
    space: &'a S,
    start: S::State,
    max_states: usize,
    rules: Vec<Rule<'a, S>>,
}

impl<'a, S: StateSpace<State: Debug>> Check<'a, S> {
    /// A check of up to 10,000 states that can be reached from `start`.
    pub fn new(space: &'a S, start: S::State) -> Self {
        Self { space, start, max_states: 10_000, rules: Vec::new() }
    }

    /// Sets the size of the sample.
    pub fn max_states(mut self, states: usize) -> Self {
        self.max_states = states;
        self
    }

    fn rule(mut self, rule: impl FnOnce(&'a S, &[S::State]) -> Verdict<S> + 'a) -> Self {
        let space = self.space;
        self.rules.push(Box::new(move |sample| rule(space, sample)));
        self
    }

    /// Checks that `predecessors` mirrors `successors`, and so any promise of symmetry.
    pub fn reversible(self) -> Self
    where
        S: Reversible,
    {
        self.rule(mirrors)
    }

    /// Checks that ranks are in range and distinct, and that `unrank` undoes them.
    pub fn ranked(self) -> Self
    where
        S: Ranked,
    {
        self.rule(ranks)
    }

    /// Checks symmetry, ranks, and that the sweep kernel agrees with `successors`.
    pub fn layered(self) -> Self
    where
        S: Layered,
    {
        self.reversible().ranked().rule(kernel)
    }

    /// Checks, toward a few states of the sample, that [`Guided::estimate`] is admissible and that
    /// the trait's other methods agree with it.
    pub fn guided(self) -> Self
    where
        S: Guided,
    {
        self.reversible().rule(guided)
    }

    /// Checks that `estimate` never overestimates a path that stays within the sample. In a
    /// large space, start at or near a goal, so that the sample holds some.
    pub fn admissible(
        self,
        is_goal: impl FnMut(&S::State) -> bool + 'a,
        estimate: impl FnMut(&S::State) -> S::Cost + 'a,
    ) -> Self {
        self.rule(|space, sample| admissible(space, sample, is_goal, estimate))
    }

    /// Checks that no move lowers `estimate` by more than its cost.
    pub fn consistent(self, estimate: impl FnMut(&S::State) -> S::Cost + 'a) -> Self {
        self.rule(|space, sample| consistent(space, sample, estimate))
    }

    /// Returns the first violation, or else the number of states that were checked.
    pub fn run(self) -> Result<usize, Violation<S::State, S::Cost>> {
        let sample = sample(self.space, self.start, self.max_states);
        steady(self.space, &sample)?;
        self.rules.into_iter().try_for_each(|rule| rule(&sample))?;
        Ok(sample.len())
    }
}

fn moves<S: StateSpace>(space: &S, state: &S::State) -> Vec<(S::State, S::Cost)> {
    let mut moves = Vec::new();
    space.successors(state, |_, next, cost| moves.push((next, cost)));
    moves
}

/// A third breadth first, a third by a random walk, and the rest breadth first again, which
/// completes any space that fits.
fn sample<S: StateSpace>(space: &S, start: S::State, size: usize) -> Vec<S::State> {
    let mut seen: HashSet<_> = [start.clone()].into_iter().collect();
    let mut sample = vec![start];
    let mut add = |state: S::State, sample: &mut Vec<_>| {
        if sample.len() < size && seen.insert(state.clone()) {
            sample.push(state);
        }
    };
    let (mut rng, mut expanded, mut has_walked) = (fastrand::Rng::with_seed(0), 0, false);
    while expanded < sample.len() && sample.len() < size {
        for (next, _) in moves(space, &sample[expanded]) {
            add(next, &mut sample);
        }
        expanded += 1;
        if sample.len() > size / 3 && !std::mem::replace(&mut has_walked, true) {
            let mut walker = None;
            for _ in 0..size / 3 {
                let here = walker.unwrap_or_else(|| sample[rng.usize(..sample.len())].clone());
                walker = rng.choice(moves(space, &here)).map(|(next, _)| next);
                walker.iter().for_each(|next| add(next.clone(), &mut sample));
            }
        }
    }
    sample
}

fn steady<S: StateSpace<State: Debug>>(space: &S, sample: &[S::State]) -> Verdict<S> {
    for state in sample {
        let first = moves(space, state);
        if let Some((to, cost)) = first.iter().find(|(_, cost)| !is_valid(*cost)).cloned() {
            return Err(Violation::BadCost { from: state.clone(), to, cost });
        }
        if first != moves(space, state) {
            return Err(Violation::Unsteady { state: state.clone() });
        }
    }
    Ok(())
}

fn mirrors<S: Reversible<State: Debug>>(space: &S, sample: &[S::State]) -> Verdict<S> {
    let moves_into = |state: &S::State| {
        let mut moves = Vec::new();
        space.predecessors(state, |previous, cost| moves.push((previous, cost)));
        moves
    };
    for state in sample {
        for (to, cost) in moves(space, state) {
            if !moves_into(&to).contains(&(state.clone(), cost)) {
                return Err(Violation::MissingPredecessor { from: state.clone(), to, cost });
            }
        }
        for (from, cost) in moves_into(state) {
            if !moves(space, &from).contains(&(state.clone(), cost)) {
                return Err(Violation::FalsePredecessor { from, to: state.clone(), cost });
            }
        }
    }
    Ok(())
}

fn ranks<S: Ranked<State: Debug>>(space: &S, sample: &[S::State]) -> Verdict<S> {
    let (count, mut owners) = (space.rank_count(), HashMap::default());
    for state in sample {
        let rank = space.rank(state);
        if rank >= count {
            return Err(Violation::RankOutOfRange { state: state.clone(), rank, count });
        }
        if let Some(first) = owners.insert(rank, state.clone()) {
            return Err(Violation::RankCollision { first, second: state.clone(), rank });
        }
    }
    for state in sample {
        let rank = space.rank(state);
        let unranked = space.unrank(rank);
        if unranked != *state {
            return Err(Violation::WrongUnrank { state: state.clone(), rank, unranked });
        }
    }
    Ok(())
}

/// Sweeps frontiers of one state each.
fn kernel<S: Layered<State: Debug>>(space: &S, sample: &[S::State]) -> Verdict<S> {
    // Each sweep visits every block, so a large space gets fewer of them.
    const BLOCK_VISITS: usize = 1 << 22;
    let blocks = space.rank_count().div_ceil(BITS) as usize;
    let mut frontier = Bitmap::new::<S>(blocks, &mut Meter::new(&Limits::new()))
        .expect("a space that can be swept has a bitset that fits in memory");
    for state in sample.iter().step_by((sample.len() * blocks).div_ceil(BLOCK_VISITS).max(1)) {
        let own = space.rank(state);
        if blocked(space, (own / BITS) as usize)[(own % BITS / 64) as usize] >> (own % 64) & 1 == 1
            && *state == sample[0]
        {
            // A start may be blocked: its moves are never swept.
            continue;
        }
        frontier.clear();
        frontier.insert(own);
        let mut swept = HashSet::default();
        for index in 0..blocks {
            let mut reached = [0; WORDS];
            let mut block = Block::new(&frontier, index, &mut reached);
            space.expand(&mut block);
            if block.is_touched() {
                let words = reached.into_iter().zip(blocked(space, index)).zip(index * WORDS..);
                swept.extend(words.flat_map(|((word, closed), w)| ranks_in(w, word & !closed)));
            }
        }
        // Reaching the frontier again is harmless.
        swept.insert(own);
        let moves = moves(space, state);
        if let Some((to, _)) = moves.iter().find(|(to, _)| !swept.contains(&space.rank(to))) {
            return Err(Violation::KernelMisses { from: state.clone(), to: to.clone() });
        }
        let is_real = |rank| rank == own || moves.iter().any(|(to, _)| space.rank(to) == rank);
        if let Some(rank) = swept.into_iter().filter(|&rank| !is_real(rank)).min() {
            return Err(Violation::KernelInvents { from: state.clone(), rank });
        }
    }
    Ok(())
}
