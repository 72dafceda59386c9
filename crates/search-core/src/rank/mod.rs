//! Ways to number common kinds of state.

pub mod combination;
pub mod mixed_radix;
pub mod permutation;
