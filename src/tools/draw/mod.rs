//! The picture of a graph: where its cards stand, and the draw list that shows them.
//!
//! The editor and `wireplay draw` paint the same draw list.
//!
//! It never knows about egui.

mod align;
mod area;
mod arrange;
mod card;
mod curve;
mod draw_list;
mod face;
mod frame;
mod geometry;
mod png;
mod sheet;
mod svg;
#[cfg(test)]
mod tests;
mod text;
pub mod theme;
mod zoomed;

pub use align::{Alignment, aligned};
pub use area::Area;
pub use arrange::{arrange, tidy};
pub use curve::{curve_between, point_on};
pub use draw_list::{DrawList, Primitive, pin_color, wire_primitive};
pub use frame::{frame_around, frame_ground, frame_header, frame_title};
pub use geometry::{Geometry, Places};
pub use sheet::Sheet;
pub use text::width as text_width;
pub use zoomed::{card_at_zoom, comment_at_zoom};
