//! How much memory the process has, and may have.

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

pub struct Gauge {
    /// `None` where the system does not tell.
    probe: Option<(System, Pid)>,
}

impl Gauge {
    pub fn new() -> Self {
        Self { probe: System::new().ok().zip(sysinfo::get_current_pid().ok()) }
    }

    fn process(&mut self) -> Option<&Process> {
        let only_memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
        let (system, pid) = self.probe.as_mut()?;
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[*pid]), false, only_memory);
        system.process(*pid)
    }

    /// The bytes that the process has in RAM, or 0 where the system does not tell.
    pub fn resident(&mut self) -> u64 {
        self.process().map_or(0, Process::memory)
    }

    /// The limit to keep to: what was `asked` for, else half of what the machine or the
    /// container has available.
    pub fn limit(&mut self, asked: Option<u64>) -> u64 {
        let limit = asked.unwrap_or_else(|| {
            // A container's free memory would count its page cache as taken.
            let container = self.process().and_then(Process::cgroup_limits);
            let container = container.map(|limits| limits.total_memory.saturating_sub(limits.rss));
            let machine = self.probe.as_mut().and_then(|(system, _)| {
                system.refresh_memory();
                Some(system.available_memory()).filter(|&bytes| bytes > 0)
            });
            machine.into_iter().chain(container).min().map_or(u64::MAX, |bytes| bytes / 2)
        });
        // Under `ulimit -v`, stop well before a small allocation, which cannot be caught, fails.
        limit.min(address_space().map_or(u64::MAX, |bytes| bytes / 2))
    }
}

#[cfg(unix)]
fn address_space() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::As).current
}

#[cfg(not(unix))]
fn address_space() -> Option<u64> {
    None
}
