//! What authors do with a game other than play it: edit, format, rename, draw, test, debug, profile, import and export.
//!
//! It never knows who asks: the command line and the editor share all of it.

pub mod assist;
pub mod collapse;
pub mod debug;
pub mod diagram;
pub mod draw;
pub mod edit;
pub mod explore;
pub mod export;
pub mod fmt;
pub mod form;
pub mod import;
mod library;
mod literals;
pub mod mentions;
pub mod merge;
pub mod mutants;
pub mod profile;
pub mod reference;
pub mod rename;
pub mod schema;
#[cfg(test)]
pub mod shipped;
pub mod stage;
pub mod templates;
pub mod testing;
