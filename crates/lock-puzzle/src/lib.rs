//! Open the Lock: the fewest one-step wheel turns from a start code to a target that never enter
//! a deadend.
//!
//! ```
//! let deadends = ["0201", "0101", "0102", "1212", "2002"];
//! assert_eq!(lock_puzzle::open_lock(deadends, "0202")?, Some(6));
//! # Ok::<(), lock_puzzle::Error>(())
//! ```
//!
//! For any other lock, describe its [`Wheels`], build a [`Lock`] and ask its [`Solver`]:
//!
//! ```
//! use lock_puzzle::{Lock, Wheels};
//!
//! let wheels = Wheels::lettered(3, "abcdefghijklmnopqrstuvwxyz")?;
//! let lock = Lock::parse(&wheels, ["bat", "cbt"])?;
//! let path = lock.solver().solve(&wheels.parse("cat")?, &wheels.parse("bbt")?)?.outcome.unwrap();
//! assert_eq!(path.moves.len(), 4);
//! assert_eq!(wheels.format(&path.states[4]), "bbt");
//! # Ok::<(), lock_puzzle::Error>(())
//! ```

mod deadends;
mod dial;
mod engine;
mod error;
mod kernel;
mod limb;
mod lock;
mod notation;
mod ranked;
mod ring;
mod solver;
mod turns;
mod wheels;

pub use dial::Turn;
pub use engine::{Algorithm, StoreKind};
pub use error::{CodeFault, Error};
pub use lock::Lock;
pub use ranked::RankedLock;
pub use solver::{Solution, Solver};
pub use wheels::{Code, Wheels};

/// The most wheels that a lock may have.
pub const MAX_WHEELS: usize = 10_000;

/// The farthest apart that a start and a target may be, in moves with no deadends.
pub const MAX_MOVES: u64 = 10_000_000;

/// Solves the classic problem: decimal wheels, as many as `target` has digits, starting at all
/// zeros. `None` means that the target is proved unreachable, which the problem writes as -1.
pub fn open_lock(
    deadends: impl IntoIterator<Item = impl AsRef<str>>,
    target: &str,
) -> Result<Option<usize>, Error> {
    let wheels = Wheels::uniform(target.chars().count(), 10)?;
    let target = wheels.parse(target)?;
    let solution = Lock::parse(&wheels, deadends)?.solver().solve(&wheels.zero(), &target)?;
    let path = solution.outcome.into_result().map_err(|stopped| Error::Stopped(stopped.reason))?;
    Ok(path.map(|path| path.moves.len()))
}
