//! The built-in fonts, and the layout of text in lines. It never knows where a text is drawn, or by which renderer.

mod font;
pub mod pixel_font;
mod text_bounds;
mod text_layout;

pub use font::Font;
pub use text_layout::{Align, TextBlock};
