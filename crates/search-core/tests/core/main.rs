//! search-core through its public API. One binary, so that the models compile once.

mod astar;
mod checker;
mod counting;
mod everyday;
mod free_moves;
mod guides;
mod hashing;
mod heuristics;
mod kernels;
mod layering;
mod limits;
mod models;
mod promises;
mod random_graphs;
mod stress;
mod sweeps;
mod tables;
mod threads;
