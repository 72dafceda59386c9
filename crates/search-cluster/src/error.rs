//! Why a cluster has no answer.

use std::path::PathBuf;

use search_core::Reason;

/// Why a cluster has no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A limit or a broken promise stopped every process.
    #[error("stopped after {} layers: {reason}", layers.len())]
    Stopped {
        /// Why it stopped.
        reason: Reason,
        /// The sizes of the layers that were whole by then. There are none after a broken promise.
        layers: Vec<u64>,
    },
    /// The list of hosts is wrong.
    #[error("{0}")]
    Hosts(String),
    /// The processes could not connect.
    #[error("the cluster did not start: {0}")]
    Start(String),
    /// A process ended, failed or fell silent. This is its number, if that is known.
    #[error("{} was lost", .0.map_or("a process".into(), |process| format!("process {process}")))]
    Lost(Option<usize>),
    /// This process was started on a different job.
    #[error("process {0} has another puzzle, start, goal, label, hash or number of hosts")]
    Disagreement(usize),
    /// The checkpoints of the processes are not from one run.
    #[error("the processes have saved {0:?} layers, so one has the wrong checkpoint folder")]
    UnevenCheckpoints(Vec<usize>),
    /// A checkpoint could not be written or read.
    #[error("checkpoint {path:?}: {cause}")]
    Checkpoint {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it.
        cause: std::io::Error,
    },
    /// A state did not survive being serialised.
    #[error("a state could not be serialised and read back: {0}")]
    Encoding(#[source] Box<dyn std::error::Error + Send + Sync>),
}
