//! Any [`search_core::StateSpace`] as a [`petgraph`] graph, and as a picture for Graphviz.
//!
//! ```
//! use search_core::{StateSpace, Symmetric};
//! use search_graph::{Export, Picture};
//!
//! /// Three switches.
//! struct Switches;
//! impl StateSpace for Switches {
//!     type State = u8;
//!     type Move = u8;
//!     type Cost = u32;
//!     fn successors(&self, &lit: &u8, mut emit: impl FnMut(u8, u8, u32)) {
//!         (0..3).for_each(|switch| emit(switch, lit ^ 1 << switch, 1));
//!     }
//! }
//! impl Symmetric for Switches {}
//!
//! let cube = Export::new(&Switches).undirected().reachable(0)?;
//! assert_eq!((cube.graph().node_count(), cube.graph().edge_count()), (8, 12));
//!
//! let mut dot = Vec::new();
//! Picture::new(&cube).title("A cube").goals(|&lit| lit == 7).write(&mut dot)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The DOT names its own layout engine, so plain `dot -Tsvg` draws it.

mod dot;
mod export;
mod graph;
mod layout;
mod legend;
mod picture;
mod render;

pub use export::{Error, Export, MAX_EDGES, MAX_NODES};
pub use graph::{StateGraph, Transition};
pub use layout::Route;
pub use legend::Colour;
pub use petgraph;
pub use picture::Picture;
