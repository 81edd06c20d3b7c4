//! A game's own fonts.
