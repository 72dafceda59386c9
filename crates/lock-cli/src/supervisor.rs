//! Holds the whole process to its limits, and shows progress.
//!
//! Searches keep to their limits themselves, and then say what they proved. Reading, exporting
//! and freeing cannot, so a watchdog thread ends the process, with a proper report, if one of
//! those overruns.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanBytes, HumanCount, ProgressBar};
use lock_puzzle::{Lock, Solver};
use search_core::{Limits, Progress, Reason};
use serde_json::value::RawValue;
use signal_hook::consts::{SIGINT, SIGTERM};
use tempfile::NamedTempFile;

use crate::args::Common;
use crate::failure::{Failure, Proved};
use crate::memory::Gauge;
use crate::output::Output;

const PATROL_INTERVAL: Duration = Duration::from_millis(2);
/// How long a search may take to stop by itself.
const GRACE: Duration = Duration::from_millis(80);
const SHOW_PROGRESS_AFTER: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Supervisor {
    watch: Arc<Mutex<Watch>>,
    cancel: Arc<AtomicBool>,
    /// The signal that set `cancel`.
    signal: Arc<AtomicUsize>,
    timeout: Option<Duration>,
    max_memory: u64,
    threads: usize,
}

struct Watch {
    output: Output,
    gauge: Gauge,
    /// The last reading of the gauge, and when it was taken.
    resident: (u64, Instant),
    /// The puzzle in hand. Between puzzles there is no deadline.
    task: Option<Task>,
    bar: Option<ProgressBar>,
    /// A half-written file to remove, and a program to end, if the watchdog ends the process.
    part_file: Option<PathBuf>,
    child: Option<Child>,
}

struct Task {
    began: Instant,
    id: Option<Box<RawValue>>,
    progress: Option<Progress>,
    proved: Proved,
}

impl Task {
    fn new() -> Self {
        Self { began: Instant::now(), id: None, progress: None, proved: Proved::Nothing }
    }
}

impl Watch {
    /// A batch of small puzzles must not pay for a reading each.
    fn resident(&mut self) -> u64 {
        if self.resident.1.elapsed() >= PATROL_INTERVAL / 2 {
            self.resident = (self.gauge.resident(), Instant::now());
        }
        self.resident.0
    }

    fn hide_progress(&mut self) {
        self.bar.take().inspect(|bar| bar.finish_and_clear());
    }
}

impl Supervisor {
    /// Starts the watchdog, and the first puzzle's clock.
    pub fn start(common: &Common) -> Self {
        let (task, mut gauge) = (Some(Task::new()), Gauge::new());
        let max_memory = gauge.limit(common.max_memory);
        let (output, resident) = (Output::new(common.format), (gauge.resident(), Instant::now()));
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let supervisor = Self {
            watch: Arc::new(Mutex::new(Watch {
                output,
                gauge,
                resident,
                task,
                bar: None,
                part_file: None,
                child: None,
            })),
            cancel: Arc::default(),
            signal: Arc::default(),
            timeout: common.timeout,
            max_memory,
            threads: common.threads.map_or(cores, |threads| threads.get().min(cores)),
        };
        supervisor.catch(SIGINT);
        let watchdog = supervisor.clone();
        let _ = std::thread::Builder::new().stack_size(256 << 10).spawn(move || watchdog.patrol());
        supervisor
    }

    /// Has `signal` cancel the run. A second one ends the process at once.
    fn catch(&self, signal: i32) {
        // If these fail the run still works, and the signal simply kills it.
        let _ = signal_hook::flag::register_conditional_default(signal, self.cancel.clone());
        let _ = signal_hook::flag::register_usize(signal, self.signal.clone(), signal as usize);
        let _ = signal_hook::flag::register(signal, self.cancel.clone());
    }

    /// Dies by the signal that was caught, if any. Only that tells a shell to stop its loop.
    pub fn pass_signal_on(&self) {
        if let signal @ 1.. = self.signal.load(Ordering::Relaxed) {
            let _ = signal_hook::low_level::emulate_default_handler(signal as i32);
        }
    }

    fn watch(&self) -> MutexGuard<'_, Watch> {
        self.watch.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes up a puzzle that has been read. The first one's clock is already running.
    pub fn take_up(&self, id: Option<&RawValue>, is_batch: bool) {
        let mut watch = self.watch();
        watch.output.is_batch = is_batch;
        watch.task.get_or_insert_with(Task::new).id = id.map(ToOwned::to_owned);
    }

    /// What a search that starts now may spend.
    pub fn limits(&self) -> Limits {
        let mut watch = self.watch();
        let memory = (self.max_memory - self.max_memory / 32).saturating_sub(watch.resident());
        let limits = Limits::new()
            .max_memory(memory.try_into().unwrap_or(usize::MAX))
            .cancel_on(self.cancel.clone());
        match self.timeout.zip(watch.task.as_ref()) {
            Some((timeout, task)) => limits.max_time(timeout.saturating_sub(task.began.elapsed())),
            None => limits,
        }
    }

    /// A solver within the limits. `proved` says what a report of progress establishes.
    pub fn solver<'a>(
        &'a self,
        lock: &'a Lock,
        proved: impl Fn(&Progress) -> Proved + 'a,
    ) -> Solver<'a> {
        self.watch().task.iter_mut().for_each(|task| task.proved = proved(&Progress::default()));
        let solver = lock.solver().limits(self.limits()).threads(self.threads);
        solver.on_progress(move |progress| self.note(progress, proved(progress)))
    }

    pub fn note(&self, progress: &Progress, proved: Proved) {
        if let Some(task) = &mut self.watch().task {
            (task.progress, task.proved) = (Some(*progress), proved);
        }
    }

    /// Creates a temporary file that is removed however the run ends, short of being killed outright.
    pub fn guard_part_file(
        &self,
        create: impl FnOnce() -> io::Result<NamedTempFile>,
    ) -> io::Result<NamedTempFile> {
        self.catch(SIGTERM);
        // Away from a terminal a hangup may have been asked to be ignored, as `nohup` does.
        #[cfg(unix)]
        if io::stderr().is_terminal() {
            self.catch(signal_hook::consts::SIGHUP);
        }
        let mut watch = self.watch();
        create().inspect(|part_file| watch.part_file = Some(part_file.path().to_owned()))
    }

    /// Runs a program, which gets as much memory as this process may have, and ends when it does.
    pub fn run_child(&self, command: &mut Command) -> io::Result<ExitStatus> {
        let mut watch = self.watch();
        let child = watch.child.insert(command.spawn()?);
        #[cfg(target_os = "linux")]
        {
            use rustix::process::{Pid, Resource, Rlimit, prlimit};
            // This bounds its address space, much of which libraries take without using.
            let most = Some(self.max_memory.saturating_add(256 << 20));
            let _ = prlimit(
                Some(Pid::from_child(child)),
                Resource::As,
                Rlimit { current: most, maximum: most },
            );
        }
        drop(watch);
        loop {
            if let Some(status) =
                self.watch().child.as_mut().expect("it was just set").try_wait()?
            {
                return Ok(status);
            }
            std::thread::sleep(PATROL_INTERVAL);
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }

    /// Ends the puzzle in hand and prints. The watchdog waits, so nothing is half written.
    pub fn report<T>(&self, print: impl FnOnce(&mut Output) -> T) -> T {
        let mut watch = self.watch();
        watch.task = None;
        watch.hide_progress();
        print(&mut watch.output)
    }

    fn patrol(&self) {
        let is_terminal = std::io::stderr().is_terminal();
        let (mut cancelled, mut drawn) = (None, Instant::now());
        loop {
            std::thread::sleep(PATROL_INTERVAL);
            let mut watch = self.watch();
            if watch.output.is_finished() {
                return;
            }
            let (resident, elapsed) =
                (watch.resident(), watch.task.as_ref().map(|task| task.began.elapsed()));
            // Ending the process would lose the rest of a batch, so there the search must stop itself.
            let is_late = !watch.output.is_batch
                && self
                    .timeout
                    .zip(elapsed)
                    .is_some_and(|(most, elapsed)| elapsed.saturating_sub(GRACE) > most);
            if resident.saturating_sub(self.max_memory) > self.max_memory / 50 {
                self.end_process(&mut watch, Reason::Memory);
            } else if is_late {
                self.end_process(&mut watch, Reason::Time);
            } else if self.is_cancelled()
                && cancelled.get_or_insert_with(Instant::now).elapsed() > GRACE
            {
                self.end_process(&mut watch, Reason::Cancelled);
            }
            if is_terminal && elapsed > Some(SHOW_PROGRESS_AFTER) && drawn.elapsed() > GRACE {
                drawn = Instant::now();
                let progress = watch.task.as_ref().and_then(|task| task.progress);
                let bar = watch.bar.get_or_insert_with(ProgressBar::new_spinner);
                bar.set_message(describe(progress, resident));
                bar.tick();
            }
        }
    }

    fn end_process(&self, watch: &mut Watch, reason: Reason) -> ! {
        watch.hide_progress();
        let _ = watch.child.as_mut().map(Child::kill);
        let _ = watch.part_file.as_ref().map(std::fs::remove_file);
        let task = watch.task.take().unwrap_or_else(Task::new);
        watch.output.failure(task.id.as_deref(), &Failure::Stopped(reason, task.proved));
        let status = watch.output.finish();
        self.pass_signal_on();
        std::process::exit(status as i32)
    }
}

fn describe(progress: Option<Progress>, resident: u64) -> String {
    let Some(Progress { stats, lower_bound, .. }) = progress else {
        return format!("working, {}", HumanBytes(resident));
    };
    let rate = HumanCount((stats.discovered as f64 / stats.elapsed.as_secs_f64()) as u64);
    format!(
        "depth {lower_bound}, {} states, {rate} a second, {}",
        HumanCount(stats.discovered),
        HumanBytes(resident)
    )
}
