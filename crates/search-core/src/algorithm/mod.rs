//! One algorithm a file. Each adds its entry point to [`Search`](crate::Search).

pub(crate) mod all_shortest;
pub(crate) mod astar;
mod bfs;
mod bidirectional;
mod descent;
pub(crate) mod distances;
pub(crate) mod explore;
mod idastar;
mod perimeter;
