//! The rules for moves, ranks, kernels and symmetries.

use foldhash::{HashMap, HashSet};

use super::sample::{Checkable, Verdict, moves};
use super::violation::Violation;
use crate::budget::Budget;
use crate::budget::account::Account;
use crate::budget::limits::Limits;
use crate::flood::bitmap::Bitmap;
use crate::flood::slab::write_blocked;
use crate::space::block::{BITS, Block, WORDS, ranks_in};
use crate::space::cost::{is_infinite, is_valid};
use crate::space::{Layered, Ranked, Reversible};

pub fn steady<S: Checkable>(space: &S, sample: &[S::State]) -> Verdict<S> {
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

pub fn mirrors<S: Reversible + Checkable>(space: &S, sample: &[S::State]) -> Verdict<S> {
    let moves_into = |state: &S::State| {
        let mut moves = Vec::new();
        space.predecessors(state, |previous, cost| {
            moves.extend((!is_infinite(cost)).then_some((previous, cost)))
        });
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

pub fn ranks<S: Ranked + Checkable>(space: &S, sample: &[S::State]) -> Verdict<S> {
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
pub fn kernel<S: Layered + Checkable>(space: &S, sample: &[S::State]) -> Verdict<S> {
    // Each sweep visits every block, so a large space gets fewer of them.
    const BLOCK_VISITS: usize = 1 << 22;
    let blocks = space.rank_count().div_ceil(BITS) as usize;
    let frontier = Bitmap::new(blocks, &Budget::new(&Limits::new(), &Account::default()));
    let mut frontier = frontier.or(Err(Violation::Inconclusive {
        reason: "a bitset of the ranks does not fit in memory",
    }))?;
    let blocked = |index| {
        let mut words = [0; WORDS];
        write_blocked(space, index, &mut words);
        words
    };
    for state in sample.iter().step_by((sample.len() * blocks).div_ceil(BLOCK_VISITS).max(1)) {
        let own = space.rank(state);
        if blocked((own / BITS) as usize)[(own % BITS / 64) as usize] >> (own % 64) & 1 == 1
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
            let mut block = Block::new(frontier.padded(), index, &mut reached);
            space.expand(&mut block);
            if block.is_touched() {
                let words = reached.into_iter().zip(blocked(index)).zip(index * WORDS..);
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

/// Gives each state that the sample leads to the depth of the first way to it, and looks for a
/// second way of another length.
pub fn graded<S: Checkable>(space: &S, starts: &[S::State], sample: &[S::State]) -> Verdict<S> {
    let mut depths: HashMap<_, _> = starts.iter().map(|start| (start.clone(), 0)).collect();
    // Each state of the sample comes after one that moves to it.
    for from in sample {
        let Some(&depth) = depths.get(from) else { continue };
        for (to, _) in moves(space, from) {
            let other = *depths.entry(to.clone()).or_insert(depth + 1);
            if other != depth + 1 {
                return Err(Violation::NotGraded { from: from.clone(), to, depth, other });
            }
        }
    }
    Ok(())
}

pub fn canonical<S: Checkable>(
    space: &S,
    sample: &[S::State],
    form: impl Fn(&S::State) -> S::State,
    mut is_goal: impl FnMut(&S::State) -> bool,
) -> Verdict<S> {
    let classes = |state: &S::State| {
        moves(space, state).into_iter().map(|(next, cost)| (form(&next), cost)).collect::<Vec<_>>()
    };
    for state in sample {
        let canonical = form(state);
        let (own, its) = (classes(state), classes(&canonical));
        let times = |moves: &[(S::State, S::Cost)], wanted| {
            moves.iter().filter(|&step| step == wanted).count()
        };
        let has_same_moves =
            own.len() == its.len() && own.iter().all(|step| times(&own, step) == times(&its, step));
        let difference = if form(&canonical) != canonical {
            "their canonical forms"
        } else if is_goal(state) != is_goal(&canonical) {
            "being a goal"
        } else if !has_same_moves {
            "their moves"
        } else {
            continue;
        };
        return Err(Violation::NotCanonical { state: state.clone(), canonical, difference });
    }
    Ok(())
}
