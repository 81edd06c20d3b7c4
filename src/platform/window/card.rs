//! The graphics card, as the painter needs it. A game's window reaches it through macroquad, and the
//! editor through egui.

use macroquad::models::Vertex;

use crate::base::{Color, Picture};

/// Triangles with one texture, or with none. Lengths are real pixels, and colours are not premultiplied.
pub struct Mesh<Texture> {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u16>,
    pub texture: Option<Texture>,
}

pub trait Card {
    /// It is freed with its last clone.
    type Texture: Clone + PartialEq;

    /// The longest side that a texture may have.
    fn largest_texture(&self) -> u32;

    fn upload(&self, size: [u32; 2], rgba: &[u8], is_sharp: bool) -> Self::Texture;

    /// Writes over a part of a texture.
    fn update(texture: &Self::Texture, corner: [u32; 2], size: [u32; 2], rgba: Vec<u8>);

    /// Starts a drawing of this size.
    fn clear(&mut self, size: [f64; 2], background: Color);

    /// The mesh is mutable only so that its parts can be lent.
    fn draw(&mut self, mesh: &mut Mesh<Self::Texture>);

    /// What is too large for the card would be drawn black, with no error, so it is halved until it fits.
    fn texture(&self, [width, height]: [u32; 2], rgba: &[u8], is_sharp: bool) -> Self::Texture {
        if width.max(height) <= self.largest_texture() {
            return self.upload([width, height], rgba, is_sharp);
        }
        let whole = Picture::new(width, height, rgba.into());
        self.texture(whole.half().size(), &whole.half().rgba, is_sharp)
    }
}
