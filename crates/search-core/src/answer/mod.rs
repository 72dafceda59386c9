//! What a search returns, and how that is put together.

pub(crate) mod outcome;
pub(crate) mod path;
pub(crate) mod replay;
pub(crate) mod run;
pub(crate) mod shortest_paths;
pub(crate) mod spot_check;
