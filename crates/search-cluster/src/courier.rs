//! The timely worker, which carries bytes between processes and notices when one is lost.
//!
//! It has a thread of its own for two reasons. It can show that its process is alive while the
//! search is busy. And timely reports a broken connection by panicking, which ends only this thread.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender, TryRecvError};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use timely::dataflow::operators::{Exchange, Input, Inspect};
use timely::worker::Worker;
use timely::{CommunicationConfig, Config, WorkerConfig};

use crate::Hosts;

const HEARTBEAT: Duration = Duration::from_millis(500);
/// timely has no timeouts, so a frozen process or a cut cable would otherwise be a hang.
const LONGEST_SILENCE: Duration = Duration::from_secs(7);

#[derive(Clone, Serialize, Deserialize)]
enum Content {
    Bytes(#[serde(with = "serde_bytes")] Vec<u8>),
    Heartbeat,
    Farewell,
}

#[derive(Clone, Serialize, Deserialize)]
struct Parcel {
    from: usize,
    to: usize,
    content: Content,
}

/// What the courier tells the search. A process's messages come in the order in which it sent them.
pub enum Event {
    /// All are connected. Unpark this thread after posting.
    Ready(Thread),
    Failed(String),
    Message(usize, Vec<u8>),
    /// The process will send nothing more.
    Left(usize),
    /// A connection broke. timely does not say whose.
    Broken,
}

/// Connects, and carries each addressed message from `outbox` until that is closed. `events` closes
/// when timely has shut down, or has failed.
pub fn spawn(hosts: &Hosts, outbox: Receiver<(usize, Vec<u8>)>, events: Sender<Event>) {
    let Hosts { addresses, process } = hosts.clone();
    let communication = match hosts.count() {
        1 => CommunicationConfig::Thread,
        _ => CommunicationConfig::Cluster {
            threads: 1,
            process,
            addresses,
            report: false,
            zerocopy: false,
        },
    };
    let config = Config { communication, worker: WorkerConfig::default() };
    thread::spawn(move || {
        let (outbox, to_search) = (Mutex::new(outbox), events.clone());
        let started = timely::execute(config, move |worker| {
            let outbox = outbox.lock().expect("there is one worker");
            let work = AssertUnwindSafe(|| carry(worker, &outbox, &to_search));
            if let Err(panic) = catch_unwind(work) {
                // Shutting down waits for the other connections, so the search is told first.
                let _ = to_search.send(Event::Broken);
                resume_unwind(panic);
            }
        });
        match started {
            Ok(workers) => drop(workers.join()),
            // Sending fails only if the search is over, and then nobody needs to know.
            Err(cause) => drop(events.send(Event::Failed(cause))),
        }
    });
}

fn carry(worker: &mut Worker, outbox: &Receiver<(usize, Vec<u8>)>, events: &Sender<Event>) {
    let (from, peers) = (worker.index(), worker.peers());
    let arrived = Rc::new(RefCell::new(Vec::new()));
    let input = worker.dataflow::<u64, _, _>(|scope| {
        let (input, parcels) = scope.new_input::<Vec<Parcel>>();
        let arrived = Rc::clone(&arrived);
        parcels
            .exchange(|parcel| parcel.to as u64)
            .inspect(move |parcel| arrived.borrow_mut().push(parcel.clone()));
        input
    });
    // Dropping it sends, which while unwinding from a broken connection would abort the process.
    let mut input = ManuallyDrop::new(input);
    let (mut heard, mut beaten) = (vec![Instant::now(); peers], Instant::now());
    let mut is_open = events.send(Event::Ready(thread::current())).is_ok();
    let to_all =
        |content: Content| (0..peers).map(move |to| Parcel { from, to, content: content.clone() });
    while is_open {
        let mut parcels = Vec::new();
        while is_open {
            match outbox.try_recv() {
                Ok((to, bytes)) => {
                    parcels.push(Parcel { from, to, content: Content::Bytes(bytes) })
                }
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => is_open = false,
            }
        }
        if beaten.elapsed() >= HEARTBEAT {
            beaten = Instant::now();
            parcels.extend(to_all(Content::Heartbeat));
        }
        if parcels.is_empty() && is_open {
            worker.step_or_park(Some(HEARTBEAT));
        } else {
            parcels.into_iter().for_each(|parcel| input.send(parcel));
            let next = input.time() + 1;
            input.advance_to(next);
            worker.step();
        }
        for Parcel { from, content, .. } in arrived.take() {
            heard[from] = Instant::now();
            let _ = match content {
                Content::Bytes(bytes) => events.send(Event::Message(from, bytes)),
                Content::Farewell => events.send(Event::Left(from)),
                Content::Heartbeat => Ok(()),
            };
        }
        if let Some(silent) = heard.iter().position(|last| last.elapsed() > LONGEST_SILENCE) {
            let _ = events.send(Event::Left(silent));
        }
    }
    to_all(Content::Farewell).for_each(|parcel| input.send(parcel));
    ManuallyDrop::into_inner(input).close();
}
