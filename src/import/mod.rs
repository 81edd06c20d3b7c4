//! Turns other tools' files into games.

pub mod sandspiel;
