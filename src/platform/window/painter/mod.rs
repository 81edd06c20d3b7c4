//! Draws figures with the graphics card, at the display's own resolution.

mod text;

use std::cell::OnceCell;
use std::sync::Arc;

use macroquad::camera::{Camera2D, set_camera};
use macroquad::material::{Material, gl_use_material};
use macroquad::math::{Affine2, Vec2, vec2};
use macroquad::texture::Texture2D;
use macroquad::window::clear_background;

use super::atlas::Patch;
use super::batch::Batch;
use super::card::precise_material;
use super::textures::{Textures, refill};
use super::viewport::Viewport;
use crate::base::tiles::Flips;
use crate::base::{Color, Picture, Region};
use crate::game::render::{Seams, reduced};
use crate::world::{Drawing, Figure};

#[derive(Default)]
pub struct Painter {
    batch: Batch,
    textures: Textures,
    /// The grid of the drawing, which is written over in each frame.
    cells: Option<Texture2D>,
    material: OnceCell<Option<Material>>,
}

impl Painter {
    pub fn draw(&mut self, drawing: &Drawing, viewport: Viewport) {
        let [width, height] = viewport.window;
        let half = vec2(width as f32, height as f32) / 2.0;
        set_camera(&Camera2D { target: half, zoom: half.recip(), ..Camera2D::default() });
        let background = drawing.screen.background;
        clear_background(background.0.into());
        self.material.get_or_init(precise_material).iter().for_each(gl_use_material);
        self.cells = drawing.cells.as_ref().map(|cells| refill(self.cells.take(), cells));
        self.add(&drawing.figures, viewport);
        // Whatever reaches past the game's screen is covered again.
        let Region { x, y, .. } = viewport.area;
        let (right, bottom) = (x + viewport.area.width, y + viewport.area.height);
        for [x, y] in [[x - width, 0.0], [right, 0.0], [0.0, y - height], [0.0, bottom]] {
            self.batch.quad(Region { x, y, width, height }, [[0.0; 2]; 2], background, None);
        }
        self.batch.flush();
    }

    pub fn figures(&mut self, figures: &[Figure], viewport: Viewport) {
        self.add(figures, viewport);
        self.batch.flush();
    }

    pub fn end_frame(&mut self) {
        self.textures.end_frame();
    }

    fn add(&mut self, mut figures: &[Figure], viewport: Viewport) {
        let seams = match self.batch.turn {
            None => Seams::find(figures, viewport.window, |area| viewport.region_to_window(area)),
            Some(_) => Seams::default(),
        };
        while let Some(figure) = figures.split_off_first() {
            match *figure {
                Figure::Shape { area, radii, fill, border_width, border_color } => {
                    let radii = radii.map(|radius| radius * viewport.scale);
                    let area = seams.close(viewport.region_to_window(area), radii);
                    self.batch.shape(area, radii, None, fill);
                    if border_width > 0.0 {
                        let width = border_width * viewport.scale;
                        self.batch.shape(area, radii, Some(width), border_color);
                    }
                }
                Figure::Sprite { area, picture, source, flips, tint } => {
                    let area = viewport.region_to_window(area);
                    self.sprite(area, picture, source, flips, tint, viewport.is_pixel_art);
                }
                Figure::Turned { center, degrees, count, .. } => {
                    let center = Vec2::from(viewport.to_window(center).map(|along| along as f32));
                    let angle = (degrees % 360.0).to_radians() as f32;
                    let turn = Affine2::from_angle_translation(angle, center);
                    let (turned, rest) = figures.split_at(count);
                    self.batch.turn = Some(turn * Affine2::from_translation(-center));
                    self.add(turned, viewport);
                    (self.batch.turn, figures) = (None, rest);
                }
                Figure::Cells { area, tint } => {
                    if let Some(cells) = &self.cells {
                        let area = viewport.region_to_window(area);
                        self.batch.quad(area, Patch::WHOLE, tint, Some(cells));
                    }
                }
                Figure::Text { center, ref block, color } => {
                    self.text(viewport.to_window(center), block, color, viewport)
                }
            }
        }
    }

    fn sprite(
        &mut self,
        area: Region,
        picture: &Arc<Picture>,
        source: Region,
        flips: Flips,
        tint: Color,
        is_sharp: bool,
    ) {
        let (picture, source) = reduced(picture, source, flips.upright(area), is_sharp);
        let texture = self.textures.picture(picture, is_sharp);
        let ends = |(start, length, whole): (f64, f64, u32), is_flipped: bool| {
            // Staying half a pixel inside a frame keeps its neighbours from bleeding in.
            let inset =
                if length < whole.into() && !is_sharp { length.min(1.0) / 2.0 } else { 0.0 };
            let [near, far] =
                [start + inset, start + length - inset].map(|edge| edge / f64::from(whole));
            if is_flipped { [far, near] } else { [near, far] }
        };
        // A graphics card may round an edge either way, so it is given whole pixels. The picture stays put.
        let pixels = if self.batch.turn.is_none() { area.snapped() } else { area };
        let stretch = |[near, far]: [f64; 2], [start, length]: [f64; 2], edges: [f64; 2]| {
            edges.map(|edge| (near + (far - near) * (edge - start) / length) as f32)
        };
        let axes = flips.transposed([
            (source.x, source.width, picture.width),
            (source.y, source.height, picture.height),
        ]);
        let [across, down] = [0, 1].map(|axis| ends(axes[axis], flips.mirrors()[axis]));
        let edges = [
            stretch(across, [area.x, area.width], [pixels.x, pixels.x + pixels.width]),
            stretch(down, [area.y, area.height], [pixels.y, pixels.y + pixels.height]),
        ];
        self.batch.flipped_quad(pixels, edges, flips, tint, Some(texture));
    }
}
