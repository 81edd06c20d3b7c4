//! Tools that read and write a game's files for its author.

pub mod format;
pub mod reference;
pub mod rename;
pub mod schema;
