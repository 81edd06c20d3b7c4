//! The graph language: what nodes there are, and how graphs are checked, compiled and run.
//!
//! It never knows the order of a step, or anything of files, windows and clocks.

pub mod check;
pub mod compile;
pub mod frame;
pub mod nodes;
pub mod program;
pub mod registry;
pub mod vm;
