//! The tile painter, and the palette that it shares with the page of a tileset.

mod edges;
mod map_view;
mod painter;
mod palette;
mod strokes;

pub use painter::TilePainter;
