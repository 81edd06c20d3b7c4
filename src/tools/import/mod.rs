//! Turns other tools' files into games.
//!
//! It never writes a file: it gives the new game to its caller.

pub mod sandspiel;
