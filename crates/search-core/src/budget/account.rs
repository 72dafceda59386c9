//! What a query remembers of its spending while it is not running.

use std::time::{Duration, Instant};

use super::stats::Stats;

/// A stopwatch, which stands at zero where there is no clock.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock(Option<Instant>);

impl Clock {
    /// `Instant::now` traps on WebAssembly without an operating system.
    pub const EXISTS: bool = cfg!(not(all(target_family = "wasm", target_os = "unknown")));

    #[inline]
    pub fn start() -> Self {
        Self(Self::EXISTS.then(Instant::now))
    }

    #[inline]
    pub fn elapsed(&self) -> Duration {
        self.0.map_or(Duration::ZERO, |started| started.elapsed())
    }
}

/// A query runs in one *slice*, or in several if it is resumed. Limits apply to a slice, and
/// statistics add up over all of them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Account {
    /// The work so far. Its time is that of the earlier slices.
    pub counts: Stats,
    /// Bytes in use.
    pub held: usize,
    pub clock: Clock,
    /// The number of expansions before this slice.
    pub first_expansion: u64,
    /// When progress was last reported in this slice.
    pub reported: Duration,
}

impl Account {
    /// A first slice, with `held` bytes left over from earlier queries.
    #[inline]
    pub fn begin(held: usize) -> Self {
        Self { held, clock: Clock::start(), ..Self::default() }
    }

    pub fn begin_slice(&mut self) {
        (self.clock, self.reported) = (Clock::start(), Duration::ZERO);
        self.first_expansion = self.counts.expanded;
    }

    #[inline]
    pub fn stats(&self) -> Stats {
        Stats { elapsed: self.counts.elapsed + self.clock.elapsed(), ..self.counts }
    }
}
