//! Draws figures with the graphics card, at the display's own resolution.

mod text;

use std::sync::Arc;

use macroquad::math::{Affine2, Vec2};

use super::atlas::WHOLE;
use super::batch::Batch;
use super::card::Card;
use super::textures::Textures;
use super::viewport::Viewport;
use crate::base::tiles::Flips;
use crate::base::{Color, Picture, Region};
use crate::game::render::{Seams, reduced};
use crate::world::{Drawing, Figure};

pub struct Painter<C: Card> {
    batch: Batch<C>,
    textures: Textures<C>,
}

impl<C: Card> Painter<C> {
    pub fn new(card: C) -> Self {
        Self { batch: Batch::new(card), textures: Textures::new() }
    }

    pub fn card(&mut self) -> &mut C {
        &mut self.batch.card
    }

    pub fn draw(&mut self, drawing: &Drawing, viewport: Viewport) {
        let ([width, height], background) = (viewport.window, drawing.screen.background);
        self.card().clear(viewport.window, background);
        self.textures.set_cells(&self.batch.card, drawing.cells.as_ref());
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
                    if let Some((cells, _)) = &self.textures.cells {
                        let area = viewport.region_to_window(area);
                        self.batch.quad(area, WHOLE, tint, Some(cells));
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
        let texture = self.textures.picture(&self.batch.card, picture, is_sharp);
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
