//! What things look like: the figures of one object for a renderer, and whether it covers a point.

use std::sync::Arc;

use super::draw_tiles::TilemapView;
use super::pixel_art::add_snapped;
use super::{Screen, Shape, Transform};
use crate::base::tiles::Flips;
use crate::base::vectors::{Vector, minus, plus, rotated, times};
use crate::base::{Color, Picture, Region};
use crate::content::fonts::TextBlock;

/// One picture of the game, in game pixels.
#[derive(Debug)]
pub struct Drawing<'a> {
    pub screen: Screen,
    /// From back to front.
    pub figures: Vec<Figure<'a>>,
    /// The grid, if a figure shows it.
    pub cells: Option<Picture>,
}

#[derive(Clone, Debug)]
pub enum Figure<'a> {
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
        picture: &'a Arc<Picture>,
        source: Region,
        flips: Flips,
        tint: Color,
    },
    Text {
        center: [f64; 2],
        block: TextBlock,
        color: Color,
    },
    /// Turns the next `count` figures, of which none is `Turned`, clockwise about a point. What can be seen of
    /// them lies in `bounds` before that.
    Turned {
        center: [f64; 2],
        degrees: f64,
        bounds: Region,
        count: usize,
    },
    /// The drawing's cells, each a sharp rectangle.
    Cells {
        area: Region,
        tint: Color,
    },
}

/// How the world, or the screen layer, is seen in one frame.
#[derive(Clone, Copy)]
pub(super) struct Sight {
    /// What takes a position to the screen, once the sum is multiplied by `zoom`.
    pub scroll: Vector,
    /// The part of the screen that it is seen in, divided by `zoom`.
    pub view: Region,
    pub zoom: f64,
    pub has_parallax: bool,
    pub is_pixel_art: bool,
}

impl Sight {
    /// Adds a figure as the screen shows it. Only what lies in `view` matters.
    pub fn add<'a>(&self, mut figure: Figure<'a>, view: Region, figures: &mut Vec<Figure<'a>>) {
        if self.zoom != 1.0 {
            figure.magnify(self.zoom);
        }
        if self.is_pixel_art {
            add_snapped(figure, view.scaled(self.zoom, self.zoom), figures)
        } else {
            figures.push(figure)
        }
    }
}

impl Figure<'_> {
    pub fn plain(area: Region, fill: Color) -> Self {
        Self::Shape { area, radii: [0.0; 2], fill, border_width: 0.0, border_color: Color::CLEAR }
    }

    pub fn shift(&mut self, by: Vector) {
        match self {
            Self::Shape { area, .. } | Self::Sprite { area, .. } | Self::Cells { area, .. } => {
                [area.x, area.y] = plus([area.x, area.y], by)
            }
            Self::Text { center, .. } | Self::Turned { center, .. } => *center = plus(*center, by),
        }
    }

    /// Scales it about the screen's top left corner.
    fn magnify(&mut self, zoom: f64) {
        match self {
            Self::Shape { area, radii, border_width, .. } => {
                (*area, *radii) = (area.scaled(zoom, zoom), times(*radii, zoom));
                *border_width *= zoom;
            }
            Self::Sprite { area, .. } | Self::Cells { area, .. } => *area = area.scaled(zoom, zoom),
            Self::Text { center, block, .. } => {
                *center = times(*center, zoom);
                let zoom = zoom.min(Transform::LARGEST_TEXT / f64::from(block.size)) as f32;
                (block.size, block.width) = (block.size * zoom, block.width * zoom);
            }
            Self::Turned { center, bounds, .. } => {
                (*center, *bounds) = (times(*center, zoom), bounds.scaled(zoom, zoom))
            }
        }
    }

    pub(super) fn shows_cells(&self) -> bool {
        matches!(self, Self::Cells { .. })
    }
}

impl Transform {
    /// Sizes are held to this, which renderers can still work with exactly.
    const LARGEST: f64 = 1e6;
    /// Laying text out is slow, and every move of the pointer asks each object whether it is hit.
    pub(super) const LONGEST_HIT_TEXT: usize = 256;

    pub fn shows(&self) -> bool {
        self.is_visible()
            && self.opacity > 0.0
            && (self.shape != Shape::None
                || self.sprite.is_some()
                || self.tilemap.is_some()
                || !self.text.is_empty())
    }

    /// Its width and height on the screen, or those of `instead` where that has any.
    pub fn scaled_size(&self, instead: Vector) -> Vector {
        [0, 1].map(|axis| {
            let natural = || self.sprite.as_ref().map_or(0.0, |sprite| sprite.frame_size()[axis]);
            let side = [instead[axis], self.size[axis]].into_iter().find(|side| *side != 0.0);
            (side.unwrap_or_else(natural) * self.world_scale()[axis]).abs().min(Self::LARGEST)
        })
    }

    pub fn area(&self) -> Region {
        Region::around(self.middle(), self.scaled_size([0.0; 2]))
    }

    fn is_turned(&self) -> bool {
        // A remainder is slow, and most objects can do without it.
        let rotation = self.world_rotation();
        rotation != 0.0 && rotation.is_finite() && rotation % 360.0 != 0.0
    }

    pub(super) fn even_scale(&self) -> f64 {
        let [across, down] = self.world_scale();
        across.abs().min(down.abs())
    }

    pub(super) fn covers(&self, point: Vector) -> bool {
        let middle = self.middle();
        let [x, y] = match self.is_turned() {
            true => plus(middle, rotated(minus(point, middle), -self.world_rotation())),
            false => point,
        };
        let area = self.area();
        let [across, down] = minus([x, y], middle);
        if area.width == 0.0 || area.height == 0.0 {
            return self
                .text_block()
                .filter(|block| block.text.len() <= Self::LONGEST_HIT_TEXT)
                .is_some_and(|block| block.bounds().contains([across, down]));
        }
        let [across, down] = [2.0 * across / area.width, 2.0 * down / area.height];
        area.contains([x, y])
            && (self.shape != Shape::Ellipse || across * across + down * down <= 1.0)
    }

    /// Its tiles, when its object's clock reads `steps`.
    pub(super) fn tiles(&self, sight: &Sight, steps: u64) -> Option<TilemapView<'_>> {
        let (Self { color, opacity, .. }, Sight { view, has_parallax, .. }) = (self, *sight);
        let (tilemap, corner) = (self.tilemap.as_deref()?, plus(self.position, sight.scroll));
        Some(TilemapView {
            tilemap,
            corner,
            view,
            has_parallax,
            steps,
            color: *color,
            opacity: *opacity,
        })
    }

    /// Adds the figures that may be seen, other than its tiles.
    pub(super) fn draw<'a>(&'a self, sight: &Sight, figures: &mut Vec<Figure<'a>>) {
        let (center, view) = (plus(self.middle(), sight.scroll), sight.view);
        if !self.is_turned() {
            return self.draw_upright(center, view, |figure| sight.add(figure, view, figures));
        }
        let [cosine, sine] = rotated([1.0, 0.0], -self.world_rotation());
        let turned_back = |[x, y]: Vector| [x * cosine - y * sine, x * sine + y * cosine];
        let [across, down] =
            [[view.width, 0.0], [0.0, view.height]].map(|side| turned_back(side).map(f64::abs));
        let view = Region::around(
            plus(center, turned_back(minus(view.center(), center))),
            plus(across, down),
        );
        let first = figures.len();
        self.draw_upright(center, view, |figure| sight.add(figure, view, figures));
        let reach = self.text_block().map_or([0.0; 2], |block| block.bounds().reach());
        let size = self.scaled_size([0.0; 2]);
        let bounds =
            Region::around(center, [0, 1].map(|axis| size[axis].max(2.4 * reach[axis]) + 4.0));
        let (degrees, count) = (self.world_rotation(), figures.len() - first);
        match bounds.intersection(view).filter(|_| count > 0) {
            Some(bounds) => {
                let mut turned = Figure::Turned { center, degrees, bounds, count };
                turned.magnify(sight.zoom);
                figures.insert(first, turned)
            }
            None => figures.truncate(first),
        }
    }

    fn draw_upright<'a>(&'a self, center: Vector, screen: Region, mut add: impl FnMut(Figure<'a>)) {
        let area = Region::around(center, self.scaled_size([0.0; 2]));
        let has_shape = self.shape != Shape::None;
        let tint = if has_shape { Color::WHITE } else { self.color }.faded(self.opacity);
        if area.overlaps(screen) && area.width > 0.0 && area.height > 0.0 {
            if has_shape {
                add(self.shape_figure(area));
            }
            if let Some(sprite) = &self.sprite
                && let Some(source) = sprite.frame(self.frame)
            {
                let flips = Flips::mirrored(self.world_scale().map(|by| by < 0.0));
                add(Figure::Sprite { area, picture: &sprite.picture, source, flips, tint });
            }
        }
        if !self.text.is_empty()
            && center.iter().all(|along| along.abs() < Self::LARGEST)
            && let Some(block) = self.text_block()
        {
            add(Figure::Text { center, block, color: self.text_color.tinted(tint) });
        }
    }

    fn shape_figure(&self, area: Region) -> Figure<'static> {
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
