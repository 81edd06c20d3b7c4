//! The page of pictures, sounds, fonts and tiles.

#[allow(dead_code)]
pub mod pictures;
