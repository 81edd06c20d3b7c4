//! A game's tests: running one, comparing it with its snapshots, and changing its files.
//!
//! It never prints, and never decides whether a snapshot is accepted.

mod case;
pub mod diff;
pub mod files;

pub use case::*;
