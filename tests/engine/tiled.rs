//! Maps made in Tiled.
