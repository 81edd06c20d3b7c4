//! Sprite sheets, Aseprite files and animated pictures.
