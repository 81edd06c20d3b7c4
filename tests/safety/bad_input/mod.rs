//! No file can crash the real binary, hang it, flood its terminal or lead it out of the game's folder.
//!
//! The tests that a debug build would take minutes over are ignored, and `.ci/run` runs them on an optimised
//! binary. To run all on a release build: `cargo test --release --test safety bad_input -- --include-ignored`.

mod capped;
mod depth;
mod folder;
mod limits;
mod messages;
mod mistakes;
mod shapes;
mod writers;
