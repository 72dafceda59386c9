//! One algorithm a file. Each adds its entry points to [`Search`](crate::Search).

mod all_shortest;
pub(crate) mod astar;
mod beam;
mod bfs;
pub(crate) mod bidirectional;
mod count;
mod depth_first;
pub(crate) mod distances;
pub(crate) mod explore;
pub(crate) mod idastar;
mod perimeter;
pub(crate) mod query;
pub(crate) mod reach;
mod weighted;
