//! Fonts, and the layout of text in lines. It never knows where a text is drawn, or by which renderer.

mod font;
mod font_file;
mod outline;
pub mod pixel_font;
mod sans;
mod shaping;
mod text_bounds;
mod text_layout;

pub use font::{Face, Font};
pub use font_file::FontFile;
pub use outline::Outline;
pub use text_layout::{Align, TextBlock};
