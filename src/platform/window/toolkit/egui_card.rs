//! Turns the painter's batches into egui's meshes.

use egui::epaint::{Vertex, WHITE_UV};
use egui::{Color32, ColorImage, Pos2, TextureHandle, TextureOptions, vec2};

use crate::base::Color;
use crate::platform::window::Painter;
use crate::platform::window::card::{Card, Mesh};

pub struct EguiCard {
    /// Where to draw. Pixels are counted from the corner of its clip rectangle.
    target: egui::Painter,
}

/// A painter that keeps its textures from frame to frame, while its target changes.
#[derive(Default)]
pub struct KeptPainter(Option<Painter<EguiCard>>);

impl KeptPainter {
    pub fn on(&mut self, target: &egui::Painter) -> &mut Painter<EguiCard> {
        let card = || EguiCard { target: target.clone() };
        let painter = self.0.get_or_insert_with(|| Painter::new(card()));
        *painter.card() = card();
        painter
    }
}

fn color([red, green, blue, alpha]: [u8; 4]) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

fn image(size: [u32; 2], rgba: &[u8]) -> ColorImage {
    ColorImage::from_rgba_unmultiplied(size.map(|side| side as usize), rgba)
}

impl Card for EguiCard {
    /// egui must be told a texture's options again with each change.
    type Texture = (TextureHandle, TextureOptions);

    fn largest_texture(&self) -> u32 {
        self.target.ctx().input(|input| input.max_texture_side) as u32
    }

    fn upload(&self, size: [u32; 2], rgba: &[u8], is_sharp: bool) -> Self::Texture {
        let options = if is_sharp { TextureOptions::NEAREST } else { TextureOptions::LINEAR };
        (self.target.ctx().load_texture("game", image(size, rgba), options), options)
    }

    fn update((texture, options): &Self::Texture, corner: [u32; 2], size: [u32; 2], rgba: Vec<u8>) {
        let corner = corner.map(|along| along as usize);
        texture.clone().set_partial(corner, image(size, &rgba), *options);
    }

    fn clear(&mut self, _: [f64; 2], background: Color) {
        self.target.rect_filled(self.target.clip_rect(), 0, color(background.0).to_opaque());
    }

    fn draw(&mut self, Mesh { vertices, indices, texture }: &mut Mesh<Self::Texture>) {
        let (corner, scale) = (self.target.clip_rect().min, self.target.pixels_per_point());
        let vertices = vertices.iter().map(|vertex| Vertex {
            pos: corner + vec2(vertex.position.x, vertex.position.y) / scale,
            uv: if texture.is_some() { Pos2::new(vertex.uv.x, vertex.uv.y) } else { WHITE_UV },
            color: color(vertex.color),
        });
        self.target.add(egui::Mesh {
            vertices: vertices.collect(),
            indices: indices.iter().map(|&index| index.into()).collect(),
            texture_id: texture.as_ref().map(|(texture, _)| texture.id()).unwrap_or_default(),
        });
    }
}
