//! Tools that read and write a game's files for its author.

pub mod diagram;
pub mod edit;
pub mod format;
mod library;
mod literals;
pub mod picture;
pub mod reference;
pub mod rename;
pub mod schema;
#[cfg(test)]
mod shipped;
