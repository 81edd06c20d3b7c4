//! What the world looks like: a list of figures for a renderer, and what lies under a point.

use std::sync::Arc;

use super::objects::Object;
use super::pixel_art::add_snapped;
use super::{Screen, Shape, Transform, World};
use crate::assets::TextBlock;
use crate::base::{Color, ObjectId, Picture, Region};

/// One picture of the game, in game pixels.
#[derive(Debug)]
pub struct Drawing {
    pub screen: Screen,
    /// From back to front.
    pub figures: Vec<Figure>,
    /// The grid, if a figure shows it.
    pub cells: Option<Picture>,
}

#[derive(Clone, Debug)]
pub enum Figure {
    /// A rectangle whose corners are quarters of an ellipse with these radii.
    Shape {
        area: Region,
        radii: [f64; 2],
        fill: Color,
        border_width: f64,
        border_color: Color,
    },
    Sprite {
        area: Region,
        picture: Arc<Picture>,
        source: Region,
        flipped: [bool; 2],
        tint: Color,
    },
    Text {
        center: [f64; 2],
        block: TextBlock,
        color: Color,
    },
    /// The drawing's cells, each a sharp rectangle.
    Cells {
        area: Region,
        tint: Color,
    },
}

impl World {
    pub fn drawing(&self) -> Drawing {
        let mut shown: Vec<&Object> =
            self.objects.iter().filter(|object| object.transform.shows()).collect();
        shown.sort_unstable_by(|a, b| stacking(a, b));
        let screen = self.catalog.screen;
        let [width, height] = screen.size.map(f64::from);
        let mut figures = Vec::with_capacity(shown.len());
        let whole = Region { x: 0.0, y: 0.0, width, height };
        shown.into_iter().for_each(|object| object.transform.draw(whole, &mut figures));
        if screen.is_pixel_art {
            std::mem::take(&mut figures)
                .into_iter()
                .for_each(|figure| add_snapped(figure, whole, &mut figures));
        }
        let shows_cells = !self.grid.cells.is_empty()
            && figures.iter().any(|figure| matches!(figure, Figure::Cells { .. }));
        Drawing { screen, figures, cells: shows_cells.then(|| self.grid_picture()) }
    }

    /// The topmost of `candidates` that is visible and covers `point`.
    pub fn hit(
        &self,
        point: [f64; 2],
        candidates: impl Iterator<Item = ObjectId>,
    ) -> Option<ObjectId> {
        candidates
            .filter(|&id| self.objects.exists(id))
            .map(|id| (id, &self.objects.slots[id.slot as usize]))
            .filter(|(_, object)| object.transform.visible && object.transform.covers(point))
            .max_by(|(_, a), (_, b)| stacking(a, b))
            .map(|(id, _)| id)
    }
}

fn stacking(a: &Object, b: &Object) -> std::cmp::Ordering {
    // Adding 0 turns -0 into 0, and every NaN counts as one depth whatever its bits.
    let depth = |object: &Object| object.transform.depth.max(f64::NEG_INFINITY) + 0.0;
    depth(a).total_cmp(&depth(b)).then(a.serial.cmp(&b.serial))
}

impl Transform {
    /// Sizes are held to this, which renderers can still work with exactly.
    const LARGEST: f64 = 1e6;
    const LARGEST_TEXT: f64 = 512.0;
    /// Laying text out is slow, and every move of the pointer asks each object whether it is hit.
    const LONGEST_HIT_TEXT: usize = 256;

    fn shows(&self) -> bool {
        self.visible
            && self.opacity > 0.0
            && (self.shape != Shape::None || self.sprite.is_some() || !self.text.is_empty())
    }

    fn area(&self) -> Region {
        let natural = self.sprite.as_ref().map_or([0.0; 2], |sprite| sprite.frame_size());
        let side = |axis: usize| {
            let size = if self.size[axis] == 0.0 { natural[axis] } else { self.size[axis] };
            (size * self.scale[axis]).abs().min(Self::LARGEST)
        };
        Region::around(self.position, [side(0), side(1)])
    }

    fn even_scale(&self) -> f64 {
        self.scale[0].abs().min(self.scale[1].abs())
    }

    pub fn text_block(&self) -> Option<TextBlock> {
        let size = (self.text_size * self.even_scale()).min(Self::LARGEST_TEXT) as f32;
        (size > 0.0 && !self.text.is_empty()).then(|| TextBlock {
            text: Arc::clone(&self.text),
            font: self.font,
            size,
            align: self.align,
            width: self.area().width as f32,
        })
    }

    fn covers(&self, [x, y]: [f64; 2]) -> bool {
        let area = self.area();
        let [across, down] = [x - self.position[0], y - self.position[1]];
        if area.width == 0.0 || area.height == 0.0 {
            return self
                .text_block()
                .filter(|block| block.text.len() <= Self::LONGEST_HIT_TEXT)
                .is_some_and(|block| block.layout().bounds().contains([across, down]));
        }
        let [across, down] = [2.0 * across / area.width, 2.0 * down / area.height];
        area.contains([x, y])
            && (self.shape != Shape::Ellipse || across * across + down * down <= 1.0)
    }

    fn draw(&self, screen: Region, figures: &mut Vec<Figure>) {
        let area = self.area();
        let has_shape = self.shape != Shape::None;
        let tint = if has_shape { Color::WHITE } else { self.color }.faded(self.opacity);
        if area.overlaps(screen) && area.width > 0.0 && area.height > 0.0 {
            figures.extend(has_shape.then(|| self.shape_figure(area)));
            figures.extend(self.sprite.as_ref().and_then(|sprite| {
                let (picture, source) = (Arc::clone(&sprite.picture), sprite.frame(self.frame)?);
                Some(Figure::Sprite {
                    area,
                    picture,
                    source,
                    flipped: self.scale.map(|by| by < 0.0),
                    tint,
                })
            }));
        }
        if self.position.iter().all(|along| along.abs() < Self::LARGEST) {
            let (center, color) = (self.position, self.text_color.tinted(tint));
            figures.extend(self.text_block().map(|block| Figure::Text { center, block, color }));
        }
    }

    fn shape_figure(&self, area: Region) -> Figure {
        if self.shape == Shape::Grid {
            return Figure::Cells { area, tint: self.color.faded(self.opacity) };
        }
        let within = |length: f64| {
            (length * self.even_scale()).max(0.0).min(area.width.min(area.height) / 2.0)
        };
        Figure::Shape {
            area,
            radii: match self.shape {
                Shape::Ellipse => [area.width / 2.0, area.height / 2.0],
                _ => [within(self.corner_radius); 2],
            },
            fill: self.color.faded(self.opacity),
            border_width: within(self.border_width),
            border_color: self.border_color.faded(self.opacity),
        }
    }
}
