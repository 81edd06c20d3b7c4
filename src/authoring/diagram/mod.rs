//! Reading a graph as cards and wires, and what may be done to them.

mod model;

pub use model::*;
