//! The picture of a graph: where its cards stand, and the marks that show them.
//!
//! The editor and `wireplay draw` paint the same marks.

mod area;
mod arrange;
mod card;
mod curve;
mod face;
mod geometry;
mod marks;
mod png;
mod sheet;
mod svg;
#[cfg(test)]
mod tests;
mod text;
pub mod theme;

pub use area::Area;
pub use arrange::arrange;
pub use card::card_marks;
pub use curve::{curve_between, point_on};
pub use geometry::{Geometry, Places};
pub use marks::{Mark, comment_marks, pin_color, wire_mark};
pub use sheet::Sheet;
pub use text::width as text_width;
