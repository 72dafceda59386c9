//! Threads, and a way to hand work out to them.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The calling thread and some helpers, which start only when they are first needed.
#[derive(Debug)]
pub struct Pool {
    pub threads: usize,
    #[cfg(feature = "rayon")]
    helpers: std::sync::OnceLock<Option<rayon::ThreadPool>>,
}

impl Pool {
    pub fn new(threads: usize) -> Self {
        Self {
            threads,
            #[cfg(feature = "rayon")]
            helpers: std::sync::OnceLock::new(),
        }
    }

    /// Calls `job` once on each thread, with the thread's number, and passes any panic on. If no
    /// helpers can be had, it is called only once, so jobs must take their work from a [`Tasks`]
    /// until that is empty.
    pub fn run(&self, job: &(dyn Fn(usize) + Sync)) {
        #[cfg(feature = "rayon")]
        {
            let start =
                || rayon::ThreadPoolBuilder::new().num_threads(self.threads - 1).build().ok();
            if let Some(helpers) = self.helpers.get_or_init(start) {
                return helpers.in_place_scope(|scope| {
                    scope.spawn_broadcast(|_, helper| job(helper.index() + 1));
                    job(0);
                });
            }
        }
        job(0);
    }
}

/// Pieces of work, each of which goes to the first thread that asks. Each has a lock of its own,
/// for which nobody ever waits.
pub struct Tasks<T> {
    tasks: Vec<Mutex<T>>,
    next: AtomicUsize,
}

impl<T> FromIterator<T> for Tasks<T> {
    fn from_iter<I: IntoIterator<Item = T>>(tasks: I) -> Self {
        Self { tasks: tasks.into_iter().map(Mutex::new).collect(), next: AtomicUsize::new(0) }
    }
}

impl<T> Tasks<T> {
    pub fn is_empty(&self) -> bool {
        self.tasks.is_empty()
    }

    pub fn take(&self) -> Option<MutexGuard<'_, T>> {
        self.tasks.get(self.next.fetch_add(1, Ordering::Relaxed)).map(lock)
    }
}

/// A panic in one thread reaches the caller by itself, so the others need not notice it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
