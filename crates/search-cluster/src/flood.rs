//! One process's part in the breadth-first search.
//!
//! The processes move in step. Each expands a slice of its share of the layer, sends every successor
//! to its owner, and stores what it receives. Every message carries a [`Status`], so all make the
//! same decision to go on, to begin the next layer or to stop.

use std::time::{Duration, Instant};

use search_core::{Limits, Promise, Reason, Registry, StateSpace};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::checkpoint::Checkpoints;
use crate::fingerprint::{fingerprint, owner};
use crate::link::Link;
use crate::{Census, Cluster, Error};

/// A slice ends when its successors take this much memory, or when it has taken this long.
const SLICE_BYTES: usize = 1 << 20;
const SLICE_TIME: Duration = Duration::from_millis(100);
/// How many states of each forgotten layer are kept to test the promise, and how many in all.
const WITNESSES_A_LAYER: usize = 256;
const WITNESSES: usize = 8192;

/// The reasons that one process can have for stopping all. Messages hold a place in this list.
const REASONS: [Reason; 9] = [
    Reason::BrokenPromise(Promise::Reversible),
    Reason::BrokenPromise(Promise::Graded),
    Reason::Cancelled,
    Reason::Memory,
    Reason::StoreFull,
    Reason::Time,
    Reason::Expansions,
    Reason::Distance,
    Reason::Frontier,
];

/// What is kept about how a state was reached.
pub trait Note: Copy + Serialize + DeserializeOwned {
    /// The note for a successor of the state `id` of `process`.
    fn child_of(process: usize, id: usize) -> Self;
}

impl Note for () {
    fn child_of(_: usize, _: usize) {}
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Status {
    /// How many states of its share of the layer the process has yet to expand.
    waiting: u64,
    expanded: u64,
    stop: Option<usize>,
}

pub struct Flood<'a, S: StateSpace, N> {
    pub link: Link,
    pub registry: Registry<'a, S, N>,
    space: &'a S,
    limits: &'a Limits,
    promise: Option<Promise>,
    checkpoints: Option<Checkpoints>,
    began: Instant,
    /// The sizes of the layers that all processes have completed.
    pub layers: Vec<u64>,
    /// Where the newest layer starts in the registry, and the one before it.
    newest: usize,
    previous: usize,
    /// Forgotten states. If one is reached again, the promise is broken.
    witnesses: Vec<S::State>,
    expanded_here: u64,
    expanded: u64,
    /// Why this process will ask all to stop.
    stop: Option<Reason>,
}

impl<'a, S: StateSpace<State: Serialize + DeserializeOwned>, N: Note> Flood<'a, S, N> {
    /// Connects, makes sure that all have the same job, and stores the start or the checkpoint.
    pub fn join(
        cluster: &'a Cluster<'a, S>,
        promise: Option<Promise>,
        is_goal: &dyn Fn(&S::State) -> bool,
    ) -> Result<Self, Error> {
        let mut link = Link::connect(&cluster.hosts, cluster.patience)?;
        let terms = (&cluster.label, link.count, size_of::<N>(), kept_layers(promise));
        let job = fingerprint(cluster.space, &cluster.start, is_goal, terms);
        if let Some(other) = link.share(job)?.iter().position(|&theirs| theirs != job) {
            return Err(Error::Disagreement(other));
        }
        let open = |folder| Checkpoints::open(folder, job, link.process);
        let mut flood = Self {
            checkpoints: cluster.folder.as_deref().map(open).transpose()?,
            link,
            registry: Registry::new(cluster.space, cluster.limits.clone()),
            space: cluster.space,
            limits: &cluster.limits,
            promise,
            began: Instant::now(),
            layers: Vec::new(),
            newest: 0,
            previous: 0,
            witnesses: Vec::new(),
            expanded_here: 0,
            expanded: 0,
            stop: None,
        };
        if !flood.restore(is_goal)? {
            let is_mine = owner(&cluster.start, flood.link.count) == flood.link.process;
            let start = is_mine.then(|| (cluster.start.clone(), N::child_of(0, 0)));
            flood.stop = flood.registry.add(start).err();
            flood.save()?;
        }
        Ok(flood)
    }

    /// Goes on to the end of the space or to a goal, whose process and id it returns.
    pub fn run(
        &mut self,
        is_goal: &dyn Fn(&S::State) -> bool,
    ) -> Result<Option<(usize, usize)>, Error> {
        loop {
            let layer = self.newest..self.registry.states().len();
            let goal = layer.clone().find(|&id| is_goal(&self.registry.states()[id]));
            let (statuses, goals): (Vec<_>, Vec<_>) =
                self.link.share((self.status(layer.len()), goal))?.into_iter().unzip();
            let size = self.agree(&statuses)?;
            if size == 0 {
                return Ok(None);
            }
            self.layers.push(size);
            if let Some(goal) =
                goals.iter().enumerate().find_map(|(process, id)| Some((process, (*id)?)))
            {
                return Ok(Some(goal));
            }
            if self.limits.distance().is_some_and(|most| self.layers.len() as f64 > most) {
                self.stop = Some(Reason::Distance);
            } else if self.limits.frontier().is_some_and(|most| size > most) {
                self.stop = Some(Reason::Frontier);
            }
            self.forget()?;
            self.advance()?;
            self.save()?;
        }
    }

    pub fn into_census(self) -> Census {
        Census { layers: self.layers, expanded: self.expanded }
    }

    /// Makes the next layer.
    fn advance(&mut self) -> Result<(), Error> {
        let mut waiting = self.newest..self.registry.states().len();
        (self.previous, self.newest) = (waiting.start, waiting.end);
        let mut received = Vec::new();
        loop {
            let outboxes = self.expand_slice(&mut waiting);
            let status = self.status(waiting.len());
            let messages: Vec<_> = outboxes.into_iter().map(|states| (status, states)).collect();
            self.link.scatter(&messages)?;
            // Storing the last slice while this one travels spares waiting for the others.
            self.store(received);
            let statuses: Vec<_>;
            (statuses, received) = self.link.gather(messages)?.into_iter().unzip();
            if self.agree(&statuses)? == 0 {
                break;
            }
        }
        self.store(received);
        let is_back = |state| self.registry.find(state).is_some();
        if self.stop.is_none() && self.witnesses.iter().any(is_back) {
            self.stop = self.promise.map(Reason::BrokenPromise);
        }
        Ok(())
    }

    fn store(&mut self, inboxes: Vec<Vec<(S::State, N)>>) {
        for inbox in inboxes {
            self.stop = self.stop.or_else(|| self.registry.add(inbox).err());
        }
    }

    /// Expands some of the `waiting` states, and sorts their successors by owner.
    fn expand_slice(&mut self, waiting: &mut std::ops::Range<usize>) -> Vec<Vec<(S::State, N)>> {
        let (process, count) = (self.link.process, self.link.count);
        // Shares differ a little, and growing an outbox would copy it.
        let room = SLICE_BYTES / size_of::<(S::State, N)>().max(1) / count * 9 / 8;
        let mut outboxes: Vec<_> = (0..count).map(|_| Vec::with_capacity(room)).collect();
        let left =
            self.limits.expansions().map_or(u64::MAX, |most| most.saturating_sub(self.expanded));
        if left == 0 && waiting.start < waiting.end {
            self.stop = self.stop.or(Some(Reason::Expansions));
        }
        let (began, mut bytes) = (Instant::now(), 0);
        for nth in 1..=left.div_ceil(count as u64) {
            let is_late = || nth % 16 == 0 && began.elapsed() > SLICE_TIME;
            if self.stop.is_some() || bytes >= SLICE_BYTES || is_late() {
                break;
            }
            let Some(id) = waiting.next() else { break };
            self.registry.expand(id, |_, next, _| {
                bytes += size_of::<(S::State, N)>() + self.space.heap_bytes(&next);
                outboxes[owner(&next, count)].push((next, N::child_of(process, id)));
            });
            self.expanded_here += 1;
        }
        outboxes
    }

    fn status(&self, waiting: usize) -> Status {
        let is_late = self.limits.time().is_some_and(|most| self.began.elapsed() >= most);
        let reason = self
            .stop
            .or(self.limits.is_cancelled().then_some(Reason::Cancelled))
            .or(is_late.then_some(Reason::Time));
        let place =
            |reason| REASONS.iter().position(|&known| known == reason).expect("it is listed");
        Status { waiting: waiting as u64, expanded: self.expanded_here, stop: reason.map(place) }
    }

    /// Stops if any process asks for that. Otherwise it returns how many states are waiting.
    fn agree(&mut self, statuses: &[Status]) -> Result<u64, Error> {
        self.expanded = statuses.iter().map(|status| status.expanded).sum();
        match statuses.iter().filter_map(|status| REASONS.get(status.stop?)).next() {
            Some(&reason) => Err(self.stopped(reason)),
            None => Ok(statuses.iter().map(|status| status.waiting).sum()),
        }
    }

    pub fn stopped(&self, reason: Reason) -> Error {
        let layers = if reason.is_limit() { self.layers.clone() } else { Vec::new() };
        Error::Stopped { reason, layers }
    }

    /// Drops the layers that the next cannot touch, now that all processes have saved the newest.
    fn forget(&mut self) -> Result<(), Error> {
        let Some(kept) = kept_layers(self.promise) else { return Ok(()) };
        if let (Some(files), Some(depth)) =
            (&self.checkpoints, self.layers.len().checked_sub(kept + 1))
        {
            files.discard(depth)?;
        }
        let count = if kept == 1 { self.newest } else { self.previous };
        if self.witnesses.len() >= WITNESSES {
            self.witnesses = self.witnesses.drain(..).step_by(2).collect();
        }
        let step = count.div_ceil(WITNESSES_A_LAYER).max(1);
        self.witnesses.extend(self.registry.states()[..count].iter().step_by(step).cloned());
        self.stop = self.stop.or(self.registry.forget(count).err());
        self.newest -= count;
        Ok(())
    }

    fn save(&self) -> Result<(), Error> {
        // After a stop the layer may lack states.
        let Some(files) = self.checkpoints.as_ref().filter(|_| self.stop.is_none()) else {
            return Ok(());
        };
        let (states, notes) = (self.registry.states(), self.registry.notes());
        files.save(&self.layers, &states[self.newest..], &notes[self.newest..])
    }

    /// Loads the last layers that all processes have saved, and says whether there were any.
    fn restore(&mut self, is_goal: &dyn Fn(&S::State) -> bool) -> Result<bool, Error> {
        let here = self.checkpoints.as_ref().map_or(Ok(0), Checkpoints::saved_layers)?;
        let saved = self.link.share(here)?;
        let whole = saved.iter().fold(here, |least, &count| least.min(count));
        // No process gets more than a layer ahead. Starting again would overwrite the others' work.
        if saved.iter().any(|&count| count > whole + 1) {
            return Err(Error::UnevenCheckpoints(saved));
        }
        let Some(files) = &self.checkpoints else { return Ok(false) };
        for depth in whole.saturating_sub(kept_layers(self.promise).unwrap_or(whole))..whole {
            (self.previous, self.newest) = (self.newest, self.registry.states().len());
            self.layers = files.load(depth, |states: Vec<S::State>, notes: Vec<N>| {
                self.stop =
                    self.stop.or_else(|| self.registry.add(states.into_iter().zip(notes)).err());
            })?;
            // The layers may have been saved by a search for a farther goal.
            let has_goal = self.registry.states()[self.newest..].iter().any(is_goal);
            if self.link.share(has_goal)?.contains(&true) {
                break;
            }
        }
        Ok(whole > 0)
    }
}

/// How many layers must be held while the next is made, if not all.
fn kept_layers(promise: Option<Promise>) -> Option<usize> {
    promise.map(|promise| if promise == Promise::Graded { 1 } else { 2 })
}
