//! Turns the bytes of a game's files into data: documents, pictures, fonts and sounds.
//!
//! It never knows about a running game, and never touches the file system.

#[cfg(feature = "window")]
pub mod bundle;
pub mod fonts;
pub mod format;
pub mod pictures;
pub mod sound;
