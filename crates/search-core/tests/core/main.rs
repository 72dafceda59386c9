//! search-core through its public API. One binary, so that the models compile once.

mod checker;
mod hashing;
mod heuristics;
mod kernels;
mod limits;
mod models;
mod random_graphs;
mod stress;
mod sweeps;
