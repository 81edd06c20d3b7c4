//! The language and the runtime, mostly through the library, and the shipped games.

mod allocations;
mod cells;
mod collisions;
#[path = "../common/mod.rs"]
mod common;
mod embed;
mod fonts;
mod hover;
mod language;
mod looks;
mod overlaps;
mod pictures;
mod puzzle;
mod reload;
mod routes;
mod sand;
mod sheets;
mod tables;
mod tiled;
mod warnings;
mod world;
