//! lock-puzzle through its public API.

mod codes;
mod naive;
mod solving;
mod walls;
