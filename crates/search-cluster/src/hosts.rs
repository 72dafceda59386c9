//! The list of a cluster's processes.

use crate::Error;

/// Where each process listens, and which of them this one is. The default is one process, which
/// does not listen at all.
#[derive(Clone, Debug, Default)]
pub struct Hosts {
    pub(crate) addresses: Vec<String>,
    pub(crate) process: usize,
}

impl Hosts {
    /// Reads one `host:port` a line. Blank lines and `#` comments are skipped. `process` is this
    /// process's place in the list, from 0, and it listens only on that address.
    pub fn parse(text: &str, process: usize) -> Result<Self, Error> {
        let mut addresses: Vec<String> = Vec::new();
        for (nth, line) in text.trim_start_matches('\u{feff}').lines().enumerate() {
            let address = line.split('#').next().unwrap_or_default().trim().to_lowercase();
            let refuse = |cause| Err(Error::Hosts(format!("line {}: {line:?} {cause}", nth + 1)));
            if address.is_empty() {
                continue;
            } else if !is_address(&address) {
                return refuse("is not one host:port, such as 10.0.0.1:2101");
            } else if addresses.contains(&address) {
                return refuse("is listed twice");
            }
            addresses.push(address);
        }
        if process >= addresses.len() {
            let count = addresses.len();
            let cause = format!("there is no process {process}: {count} hosts are listed, from 0");
            return Err(Error::Hosts(cause));
        }
        Ok(Self { addresses, process })
    }

    pub(crate) fn count(&self) -> usize {
        self.addresses.len().max(1)
    }
}

fn is_address(text: &str) -> bool {
    let is_name = |host: &str| {
        !host.is_empty() && host.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c))
    };
    text.rsplit_once(':').is_some_and(|(host, port)| {
        port.parse::<std::num::NonZeroU16>().is_ok()
            && (is_name(host) || text.parse::<std::net::SocketAddr>().is_ok())
    })
}
