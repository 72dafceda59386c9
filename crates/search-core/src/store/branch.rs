//! The current path of a depth-first search, which knows in constant time whether it already
//! holds a state.
//!
//! Frames with the same hash bucket are chained from shallow to deep. Backtracking leaves stale
//! links behind rather than spend time on them: a link counts only if it points at a live frame
//! of the same bucket.

use super::Index;
use super::hashed::HashIndex;
use crate::meter::Meter;
use crate::{Reason, StateSpace};

const MIN_BUCKETS: usize = 1 << 11;
const NONE: u32 = u32::MAX;

struct Frame<State> {
    state: State,
    /// `NONE` if the state is not watched.
    bucket: u32,
    next: u32,
}

pub struct Branch<S: StateSpace> {
    frames: Vec<Frame<S::State>>,
    /// For each bucket, its shallowest frame.
    heads: Vec<u32>,
    /// The greatest depth whose state's own memory has been charged for.
    charged: usize,
}

impl<S: StateSpace> Default for Branch<S> {
    fn default() -> Self {
        Self { frames: Vec::new(), heads: Vec::new(), charged: 0 }
    }
}

impl<S: StateSpace> Branch<S> {
    /// Cuts the branch to `depth` states and appends `state`, unless it is watched and so is an
    /// equal state among them.
    #[inline(always)]
    pub fn place(
        &mut self,
        state: S::State,
        depth: usize,
        is_watched: bool,
        space: &S,
        meter: &mut Meter<'_, S>,
    ) -> Result<bool, Reason> {
        self.frames.truncate(depth);
        if depth == self.charged {
            self.deepen(&state, space, meter)?;
        }
        Ok(self.append(state, is_watched, space))
    }

    #[inline(always)]
    fn append(&mut self, state: S::State, is_watched: bool, space: &S) -> bool {
        if !is_watched {
            super::append(&mut self.frames, || Frame { state, bucket: NONE, next: NONE });
            return true;
        }
        let depth = self.frames.len() as u32;
        let bucket = (HashIndex::key(space, &state) as usize & (self.heads.len() - 1)) as u32;
        let (mut last, mut link) = (None, self.heads[bucket as usize]);
        // Stale links often point at live frames, so test both conditions without a branch.
        while let Some(frame) = self.frames.get(link.min(depth.wrapping_sub(1)) as usize)
            && (frame.bucket == bucket) & (link < depth)
        {
            if frame.state == state {
                return false;
            }
            (last, link) = (Some(link), frame.next);
        }
        match last {
            Some(last) => self.frames[last as usize].next = depth,
            None => self.heads[bucket as usize] = depth,
        }
        self.frames.push(Frame { state, bucket, next: NONE });
        true
    }

    /// Makes room for a depth that the branch has not had before.
    #[cold]
    fn deepen(
        &mut self,
        state: &S::State,
        space: &S,
        meter: &mut Meter<'_, S>,
    ) -> Result<(), Reason> {
        self.charged += 1;
        if self.charged >= NONE as usize {
            return Err(Reason::StoreFull);
        }
        meter.charge(space.heap_bytes(state))?;
        meter.reserve(&mut self.frames, 1)?;
        if self.charged > self.heads.len() {
            let buckets = (2 * self.heads.len()).max(MIN_BUCKETS);
            self.heads.clear();
            meter.reserve(&mut self.heads, buckets)?;
            self.heads.resize(buckets, NONE);
            let mut emptied = Vec::new();
            meter.reserve(&mut emptied, self.frames.capacity())?;
            let mut frames = std::mem::replace(&mut self.frames, emptied);
            for frame in frames.drain(..) {
                meter.tick()?;
                self.append(frame.state, frame.bucket != NONE, space);
            }
            meter.release(frames);
        }
        Ok(())
    }

    /// The deepest state and the one before it. A start comes from itself.
    #[inline(always)]
    pub fn tip(&self) -> (&S::State, &S::State) {
        let last = self.frames.len() - 1;
        (&self.frames[last].state, &self.frames[last.saturating_sub(1)].state)
    }

    pub fn states(&self) -> impl Iterator<Item = &S::State> {
        self.frames.iter().map(|frame| &frame.state)
    }
}
