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

    /// Sends `messages[p]` to each other process `p`. Each call must be followed by one of `gather`.
    pub fn scatter(&mut self, messages: &[impl Serialize]) -> Result<(), Error> {
        for to in self.others() {
            let bytes =
                postcard::to_vec(&messages[to]).map_err(|cause| Error::Encoding(cause.into()))?;
            // If the courier is gone, receiving will say so.
            let _ = self.outbox.as_ref().map(|outbox| outbox.send((to, bytes)));
        }
        self.courier.unpark();
        Ok(())
    }

    /// Replaces each of the `messages` that were scattered with the one that came the other way.
    pub fn gather<T: DeserializeOwned>(&mut self, mut messages: Vec<T>) -> Result<Vec<T>, Error> {
        for from in self.others() {
            messages[from] = postcard::from_bytes_exact(&self.receive(from)?)
                .map_err(|cause| Error::Encoding(cause.into()))?;
        }
        Ok(messages)
    }

    /// Tells every process `message`, and returns what each has said.
    pub fn share<T>(&mut self, message: T) -> Result<Vec<T>, Error>
    where
        T: Clone + Serialize + DeserializeOwned,
    {
        let messages = vec![message; self.count];
        self.scatter(&messages)?;
        self.gather(messages)
    }

    fn others(&self) -> impl Iterator<Item = usize> + use<> {
        let process = self.process;
        (0..self.count).filter(move |&other| other != process)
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
