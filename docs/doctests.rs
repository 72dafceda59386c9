//! Makes `cargo test` compile and run the Rust code in the README and the manual.

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("puzzles.md")]
#[doc = include_str!("algorithms.md")]
#[doc = include_str!("tables.md")]
#[doc = include_str!("cluster.md")]
#[doc = include_str!("lock.md")]
#[doc = include_str!("export.md")]
struct Manual;
