//! The lock as a state space.

use std::collections::TryReserveError;
use std::ops::ControlFlow;

use foldhash::HashSet;
use search_core::{Guided, Reason, Side, StateSpace, Step, Symmetric};

use crate::deadends::{DeadRanks, Deadends};
use crate::ring::Ring;
use crate::{Code, Error, RankedLock, Solver, Turn, Wheels};

/// Wheels and their deadends, of any size.
///
/// As a [`StateSpace`], a deadend has no moves in or out. Prefer the [`solver`](Self::solver) to
/// a bare `Search`: it picks the fastest engine, and knows that a dead start is unreachable even
/// from itself.
#[derive(Clone, Debug)]
pub struct Lock {
    wheels: Wheels,
    deadends: Deadends,
}

impl Lock {
    /// A lock with these deadends, which may repeat.
    pub fn new(wheels: &Wheels, deadends: impl IntoIterator<Item = Code>) -> Result<Self, Error> {
        let checked = |code| if wheels.holds(&code) { Ok(code) } else { Err(Error::ForeignCode) };
        Self::build(wheels, deadends.into_iter().map(checked))
    }

    /// A lock with deadends given as text.
    pub fn parse(
        wheels: &Wheels,
        deadends: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, Error> {
        Self::build(wheels, deadends.into_iter().map(|text| wheels.parse(text.as_ref())))
    }

    fn build(
        wheels: &Wheels,
        codes: impl Iterator<Item = Result<Code, Error>>,
    ) -> Result<Self, Error> {
        let out_of_memory = |_: TryReserveError| Error::Stopped(Reason::Memory);
        let deadends = if let Some(count) = wheels.state_count() {
            let mut ranks = Vec::new();
            ranks.try_reserve(codes.size_hint().0).map_err(out_of_memory)?;
            for code in codes {
                ranks.try_reserve(1).map_err(out_of_memory)?;
                ranks.push(code?.0[0]);
            }
            Deadends::Ranks(DeadRanks::new(ranks, count).map_err(out_of_memory)?)
        } else {
            let mut set = HashSet::default();
            for code in codes {
                set.try_reserve(1).map_err(out_of_memory)?;
                set.insert(code?);
            }
            Deadends::Codes(set)
        };
        Ok(Self { wheels: wheels.clone(), deadends })
    }

    /// The lock's wheels.
    pub fn wheels(&self) -> &Wheels {
        &self.wheels
    }

    /// Whether `code` is a deadend.
    #[inline]
    pub fn is_dead(&self, code: &Code) -> bool {
        match &self.deadends {
            Deadends::Ranks(ranks) => ranks.contains(code.0[0]),
            Deadends::Codes(set) => !set.is_empty() && set.contains(code),
        }
    }

    /// The same lock with plain numbers as states, if it has at most 2^63 of them.
    pub fn ranked(&self) -> Option<RankedLock<'_>> {
        let Deadends::Ranks(dead) = &self.deadends else { return None };
        Some(RankedLock::new(&self.wheels, dead))
    }

    /// Solves and explores this lock.
    pub fn solver(&self) -> Solver<'_> {
        Solver::new(self)
    }
}

impl StateSpace for Lock {
    type State = Code;
    type Move = Turn;
    type Cost = u64;

    #[inline]
    fn successors(&self, code: &Code, mut emit: impl FnMut(Turn, Code, u64)) {
        if self.is_dead(code) {
            return;
        }
        self.wheels.turns(code, |turn, next| {
            if !self.is_dead(&next) {
                emit(turn, next, 1);
            }
        });
    }

    #[inline]
    fn heap_bytes(&self, code: &Code) -> usize {
        // An allocator adds a word, and rounds up to two.
        if code.0.spilled() { (size_of_val(&code.0[..]) + 8).next_multiple_of(16) } else { 0 }
    }
}

impl Symmetric for Lock {}

impl Guided for Lock {
    fn estimate(&self, from: &Code, to: &Code) -> u64 {
        self.wheels.distance(from, to)
    }

    fn toward(
        &self,
        from: &Code,
        to: &Code,
        mut accept: impl FnMut(&Code) -> bool,
    ) -> Option<Step<Self>> {
        if self.is_dead(from) {
            return None;
        }
        self.wheels.limbs().iter().enumerate().find_map(|(index, limb)| {
            let found = limb.turns_toward(from.0[index], to.0[index], |(turn, limb)| {
                let next = from.with_limb(index, limb);
                if self.is_dead(&next) || !accept(&next) {
                    return ControlFlow::Continue(());
                }
                ControlFlow::Break((turn, next, 1))
            });
            found.break_value()
        })
    }

    fn ring_estimator<'a>(
        &'a self,
        centre: &'a Code,
        ring: &'a [&'a Code],
        _: Side,
    ) -> impl FnMut(&Code, &mut [u64]) -> u64 {
        let mut ring = Ring::new(&self.wheels, centre, ring);
        move |code, distances| ring.measure(code, distances)
    }
}
