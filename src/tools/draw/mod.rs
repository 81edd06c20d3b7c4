//! The picture of a graph: where its cards stand, and the draw list that shows them.
//!
//! The editor and `wireplay draw` paint the same draw list.
//!
//! It never knows about egui.

mod area;
mod arrange;
mod card;
mod curve;
mod draw_list;
mod face;
mod geometry;
mod png;
mod sheet;
mod svg;
#[cfg(test)]
mod tests;
mod text;
pub mod theme;

pub use area::Area;
pub use arrange::arrange;
pub use card::card_draw_list;
pub use curve::{curve_between, point_on};
pub use draw_list::{DrawList, Primitive, comment_draw_list, pin_color, wire_primitive};
pub use geometry::{Geometry, Places};
pub use sheet::Sheet;
pub use text::width as text_width;
