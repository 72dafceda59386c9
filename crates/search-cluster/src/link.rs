//! Rounds in which every process sends one message to every other.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::Thread;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::courier::{self, Event};
use crate::{Error, Hosts};

/// How long a process that has finished waits for its last messages to go out.
const LINGER: Duration = Duration::from_secs(2);

pub struct Link {
    pub process: usize,
    pub count: usize,
    outbox: Option<Sender<(usize, Vec<u8>)>>,
    courier: Thread,
    events: Receiver<Event>,
    /// What each process has sent. `None` marks that it has left.
    inboxes: Vec<VecDeque<Option<Vec<u8>>>>,
}

impl Link {
    pub fn connect(hosts: &Hosts, patience: Duration) -> Result<Self, Error> {
        let ((outbox, posted), (to_search, events)) = (channel(), channel());
        courier::spawn(hosts, posted, to_search);
        let (process, count) = (hosts.process, hosts.count());
        let cause = match events.recv_timeout(patience) {
            Ok(Event::Ready(courier)) => {
                let inboxes = vec![VecDeque::new(); count];
                return Ok(Self { process, count, outbox: Some(outbox), courier, events, inboxes });
            }
            Ok(Event::Failed(cause)) => format!("{}: {cause}", hosts.addresses[process]),
            Err(RecvTimeoutError::Timeout) => format!("not all had joined after {patience:?}"),
            _ => "something connected that is not in this list of hosts".into(),
        };
        Err(Error::Start(cause))
    }

    /// Sends `messages[p]` to each process `p`, and returns what each has sent to this one.
    pub fn exchange<T>(&mut self, mut messages: Vec<T>) -> Result<Vec<T>, Error>
    where
        T: Serialize + DeserializeOwned,
    {
        let (process, count) = (self.process, self.count);
        let others = (0..count).filter(|&other| other != process);
        for to in others.clone() {
            let bytes = postcard::to_stdvec(&messages[to])?;
            // If the courier is gone, receiving will say so.
            let _ = self.outbox.as_ref().map(|outbox| outbox.send((to, bytes)));
        }
        self.courier.unpark();
        for from in others {
            messages[from] = postcard::from_bytes(&self.receive(from)?)?;
        }
        Ok(messages)
    }

    /// Tells every process `message`, and returns what each has said.
    pub fn share<T>(&mut self, message: T) -> Result<Vec<T>, Error>
    where
        T: Clone + Serialize + DeserializeOwned,
    {
        self.exchange(vec![message; self.count])
    }

    fn receive(&mut self, from: usize) -> Result<Vec<u8>, Error> {
        loop {
            if let Some(message) = self.inboxes[from].pop_front() {
                return message.ok_or(Error::Lost(Some(from)));
            }
            match self.events.recv() {
                Ok(Event::Message(from, bytes)) => self.inboxes[from].push_back(Some(bytes)),
                Ok(Event::Left(from)) => self.inboxes[from].push_back(None),
                _ => return Err(Error::Lost(None)),
            }
        }
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.outbox = None;
        self.courier.unpark();
        let deadline = Instant::now() + LINGER;
        let left = || deadline.saturating_duration_since(Instant::now());
        while self.events.recv_timeout(left()).is_ok() {}
    }
}
