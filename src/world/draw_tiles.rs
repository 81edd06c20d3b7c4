//! The figures of a tilemap. Only the cells in view are read, so a frame costs the same on any map.

use std::ops::Range;
use std::sync::Arc;

use super::Figure;
use crate::base::tiles::{Flips, Layer, Tilemap};
use crate::base::vectors::{Vector, minus, plus};
use crate::base::{Color, Picture, Region, STEPS_PER_SECOND};

/// How one object's tilemap is seen in a frame.
pub struct TilemapView<'a> {
    pub tilemap: &'a Tilemap,
    /// Where on the screen the corner of tile `[0, 0]` is.
    pub corner: Vector,
    pub view: Region,
    pub has_parallax: bool,
    /// By the object's own clock.
    pub steps: u64,
    pub color: Color,
    pub opacity: f64,
}

impl<'a> TilemapView<'a> {
    /// Gives each figure, and for a tall tile how far below `corner` it stands.
    pub fn draw(&self, mut add: impl FnMut(Figure<'a>, Option<f64>)) {
        let from_origin =
            minus(self.view.center(), plus(self.corner, self.tilemap.parallax_origin));
        for layer in self.tilemap.layers() {
            let mut corner = plus(self.corner, layer.style.offset);
            for axis in
                (0..2).filter(|&axis| self.has_parallax && layer.style.parallax[axis] != 1.0)
            {
                corner[axis] += (1.0 - layer.style.parallax[axis]) * from_origin[axis];
            }
            match &layer.image {
                Some((picture, repeats)) => {
                    let tint = self.tint(Color::WHITE, layer);
                    self.image(picture, *repeats, corner, tint, |figure| add(figure, None))
                }
                None => self.tiles(layer, corner, &mut add),
            }
        }
    }

    fn tint(&self, own: Color, Layer { style, .. }: &Layer) -> Color {
        own.tinted(style.tint).tinted(self.color).faded(self.opacity.min(1.0) * style.opacity)
    }

    fn tiles(&self, layer: &Layer, corner: Vector, mut add: impl FnMut(Figure<'a>, Option<f64>)) {
        let Self { tilemap, view, .. } = *self;
        let (tileset, cell @ [width, height]) = (&*tilemap.tileset, tilemap.tileset.size);
        let (start, size) = (minus([view.x, view.y], corner), [view.width, view.height]);
        let [columns, rows] = [0, 1].map(|axis| {
            let (from, to) = (start[axis], start[axis] + size[axis]);
            let span = tilemap.span(axis, from - tileset.overhang, to + tileset.overhang);
            in_order(span, tilemap.is_reversed[axis])
        });
        let millisecond = self.steps.wrapping_mul(1000) / STEPS_PER_SECOND as u64;
        for at in rows.flat_map(|y| columns.clone().map(move |x| [x, y])) {
            let Some(tile) = tilemap.get(layer, at).filter(|tile| !tile.color.is_clear()) else {
                continue;
            };
            let [x, y] = [0, 1].map(|axis| corner[axis] + at[axis] as f64 * cell[axis]);
            let (tint, flips) = (self.tint(tile.color, layer), tile.flips());
            let look = tileset.look(tile);
            let foot = (look.storey > 0)
                .then(|| layer.style.offset[1] + (at[1] + i64::from(look.storey)) as f64 * height);
            let image = look.image_at(millisecond);
            let area = image.map_or(Region { x: 0.0, y: 0.0, width, height }, |image| {
                tileset.legend(tile).area(image.source, cell, flips)
            });
            let area = Region { x: x + area.x, y: y + area.y, ..area };
            match image {
                _ if !area.overlaps(view) => {}
                Some(image) => add(
                    Figure::Sprite {
                        area,
                        picture: &image.picture,
                        source: image.source,
                        flips,
                        tint,
                    },
                    foot,
                ),
                None => add(Figure::plain(area, tint), foot),
            }
        }
    }

    fn image(
        &self,
        picture: &'a Arc<Picture>,
        repeats: [bool; 2],
        corner: Vector,
        tint: Color,
        mut add: impl FnMut(Figure<'a>),
    ) {
        let (view, size @ [width, height]) = (self.view, picture.size().map(f64::from));
        let [columns, rows] = [0, 1].map(|axis| {
            let (start, length) = [(view.x, view.width), (view.y, view.height)][axis];
            let (side, mut first, mut copies) = (size[axis], corner[axis], 1);
            if repeats[axis] {
                first = start - (start - first).rem_euclid(side);
                copies += (length / side).ceil() as u32;
            }
            (0..copies).map(move |copy| first + f64::from(copy) * side)
        });
        let source = Region { x: 0.0, y: 0.0, width, height };
        let areas = rows.flat_map(|y| columns.clone().map(move |x| Region { x, y, ..source }));
        for area in areas.filter(|area| area.overlaps(view)) {
            add(Figure::Sprite { area, picture, source, flips: Flips::default(), tint });
        }
    }
}

fn in_order(span: Range<i64>, is_reversed: bool) -> impl Iterator<Item = i64> + Clone {
    span.clone().map(move |at| if is_reversed { span.start + span.end - 1 - at } else { at })
}
