//! Tilemaps: layers of tiles on one grid, which are drawn and may block what moves.

mod tile;
mod tileset;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub use tile::{ALL_SIDES, Flips, SIDES, Tile};
pub use tileset::{Fit, Legend, TileImage, TileLook, Tileset};

use super::arithmetic::mix;
use super::vectors::{Vector, plus};
use super::{Color, Picture, Region, Text};

#[derive(Clone, Debug)]
pub struct Tilemap {
    pub name: Text,
    pub tileset: Arc<Tileset>,
    pub bounds: Bounds,
    /// From back to front.
    layers: Vec<Layer>,
    /// Whether columns, and rows, are drawn from the last to the first.
    pub is_reversed: [bool; 2],
    /// With the camera on this point, parallax moves no layer.
    pub parallax_origin: Vector,
    /// Its part of a state's checksum, once that has been worked out.
    sum: OnceLock<u64>,
}

/// A rectangle of cells. In an infinite Tiled map, it may start before column or row 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub first: [i64; 2],
    pub size: [u32; 2],
}

#[derive(Clone, Debug, Default)]
pub struct Layer {
    /// No two layers of a tilemap have the same.
    pub name: Text,
    pub style: LayerStyle,
    /// In rows from the top. An image layer has none.
    pub tiles: Vec<Tile>,
    /// An image layer's picture, and whether it repeats across and down.
    pub image: Option<(Arc<Picture>, [bool; 2])>,
}

#[derive(Clone, Copy, Debug)]
pub struct LayerStyle {
    /// In game pixels.
    pub offset: Vector,
    /// How fast it scrolls, as a share of the camera's speed.
    pub parallax: Vector,
    pub tint: Color,
    pub opacity: f64,
}

impl Default for LayerStyle {
    fn default() -> Self {
        Self { offset: [0.0; 2], parallax: [1.0; 2], tint: Color::WHITE, opacity: 1.0 }
    }
}

impl Bounds {
    pub fn count(self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1])
    }

    /// Where a cell is among them all, in rows from the top.
    pub fn position(self, at: [i64; 2]) -> Option<usize> {
        let [width, height] = self.size.map(i64::from);
        let [x, y] = [0, 1].map(|axis| at[axis].saturating_sub(self.first[axis]));
        ((0..width).contains(&x) && (0..height).contains(&y)).then(|| (y * width + x) as usize)
    }

    pub fn cells(self) -> impl Iterator<Item = [i64; 2]> {
        let [columns, rows] = [0, 1].map(|axis| self.along(axis));
        rows.flat_map(move |y| columns.clone().map(move |x| [x, y]))
    }

    /// The least that holds both.
    pub fn union(self, other: Bounds) -> Bounds {
        let first = [0, 1].map(|axis| self.first[axis].min(other.first[axis]));
        let size = [0, 1].map(|axis| self.along(axis).end.max(other.along(axis).end) - first[axis]);
        Bounds { first, size: size.map(|side| side.try_into().unwrap_or(u32::MAX)) }
    }

    fn along(self, axis: usize) -> Range<i64> {
        self.first[axis]..self.first[axis] + i64::from(self.size[axis])
    }
}

impl Tilemap {
    pub const LONGEST_SIDE: usize = 2048;

    pub fn new(name: Text, tileset: Arc<Tileset>, bounds: Bounds, layers: Vec<Layer>) -> Self {
        let (is_reversed, parallax_origin, sum) = Default::default();
        Self { name, tileset, bounds, layers, is_reversed, parallax_origin, sum }
    }

    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    pub fn layer_named(&self, name: &str) -> Option<usize> {
        self.layers.iter().position(|layer| &*layer.name == name)
    }

    /// The layers that objects meet, each with the corner of its tile `[0, 0]` if the tilemap is at
    /// `position`. One with parallax is not where it is seen, so it is only scenery.
    pub fn ground(&self, position: Vector) -> impl Iterator<Item = (&Layer, Vector)> {
        let is_ground = |layer: &&Layer| layer.image.is_none() && layer.style.parallax == [1.0; 2];
        let layers = self.layers.iter().filter(is_ground);
        layers.map(move |layer| (layer, plus(position, layer.style.offset)))
    }

    pub fn get(&self, layer: &Layer, at: [i64; 2]) -> Option<Tile> {
        layer.tiles.get(self.bounds.position(at)?).copied()
    }

    /// The tiles of one cell from front to back, each with the index of its layer.
    pub fn stack(&self, at: [i64; 2]) -> impl Iterator<Item = (usize, Tile)> {
        let layers = self.layers.iter().enumerate().rev();
        layers.filter_map(move |(index, layer)| Some((index, self.get(layer, at)?)))
    }

    /// The frontmost tile of a cell that is not empty, or else the hindmost that objects can meet.
    pub fn top(&self, at: [i64; 2]) -> Option<(usize, Tile)> {
        let is_filled = |&(_, tile): &(usize, Tile)| {
            !tile.color.is_clear() || tile.blocks() != 0 || self.tileset.look(tile).image.is_some()
        };
        let rank =
            |&(layer, _): &(usize, _)| (self.layers[layer].style.parallax != [1.0; 2], layer);
        self.stack(at).find(is_filled).or_else(|| self.stack(at).min_by_key(rank))
    }

    /// Does nothing outside the bounds.
    pub fn set(&mut self, layer: usize, at: [i64; 2], tile: Tile) {
        let Some(position) = self.bounds.position(at) else { return };
        let Some(place) = self.layers[layer].tiles.get_mut(position) else { return };
        let old = std::mem::replace(place, tile);
        // A recording takes a checksum in each step, which must not read a large map again.
        if let Some(sum) = self.sum.take() {
            let [old, new] = [old, tile].map(|tile| self.sum_of(layer, position, tile));
            self.sum = sum.wrapping_sub(old).wrapping_add(new).into();
        }
    }

    /// Recordings store it, so the method is part of the format.
    pub fn checksum(&self) -> u64 {
        *self.sum.get_or_init(|| {
            let sums = self.layers.iter().enumerate().flat_map(|(index, layer)| {
                let tiles = layer.tiles.iter().enumerate();
                tiles.map(move |(position, &tile)| self.sum_of(index, position, tile))
            });
            sums.fold(0, u64::wrapping_add)
        })
    }

    fn sum_of(&self, layer: usize, position: usize, tile: Tile) -> u64 {
        let place = 2 * (layer as u64 * self.bounds.count() + position as u64);
        let look = u64::from(self.tileset.code(tile)) << 4 | u64::from(tile.blocks());
        let words =
            [u32::from_le_bytes(tile.color.0).into(), u64::from(tile.flips().0) << 32 | look];
        let sums = (place..).zip(words).filter(|(_, word)| *word != 0);
        sums.fold(0, |sum, (place, word)| sum.wrapping_add(mix(place, word)))
    }

    /// The columns or the rows that lie partly between two distances from the corner of tile `[0, 0]`.
    pub fn span(&self, axis: usize, from: f64, to: f64) -> Range<i64> {
        let (side, Range { start, end }) = (self.tileset.size[axis], self.bounds.along(axis));
        let within = |cell: f64| (cell as i64).clamp(start, end);
        within((from / side).floor())..within((to / side).ceil())
    }

    /// What its cells cover in game pixels, with the corner of tile `[0, 0]` at `corner`.
    pub fn area(&self, corner: Vector) -> Region {
        let (Bounds { first, size }, cell) = (self.bounds, self.tileset.size);
        let [x, y] = [0, 1].map(|axis| corner[axis] + first[axis] as f64 * cell[axis]);
        let [width, height] = [0, 1].map(|axis| f64::from(size[axis]) * cell[axis]);
        Region { x, y, width, height }
    }

    /// What finding a cell's tile, or a look, counts as beyond a node's own work.
    pub fn search_work(&self) -> u64 {
        (self.layers.len() + self.tileset.legend_count()) as u64 / 4
    }

    pub fn tile_count(&self) -> u64 {
        self.layers.iter().map(|layer| layer.tiles.len() as u64).sum()
    }

    pub fn bytes(&self) -> u64 {
        const TILE_BYTES: u64 = 8;
        const LAYER_BYTES: u64 = 128;
        self.tile_count() * TILE_BYTES + self.layers.len().saturating_sub(1) as u64 * LAYER_BYTES
    }
}

impl PartialEq for Tilemap {
    fn eq(&self, other: &Self) -> bool {
        let is_same = |(own, other): (&Layer, &Layer)| own.tiles == other.tiles;
        Arc::ptr_eq(&self.tileset, &other.tileset)
            && (std::ptr::eq(self, other)
                || (self.bounds == other.bounds
                    && self.layers.iter().zip(&other.layers).all(is_same)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_checksum_that_is_kept_up_to_date_equals_a_fresh_one() {
        let legend = Legend::new(vec![TileLook::empty(46)], Fit::Stretch, [0.0; 2]);
        let tileset = Arc::new(Tileset::new([1.0; 2], vec![(None, Arc::new(legend))]));
        let empty = tileset.tile_named(".").unwrap();
        let layers = vec![Layer { tiles: vec![empty; 4], ..Layer::default() }; 2];
        let bounds = Bounds { first: [-1, -1], size: [2, 2] };
        let [mut kept, mut fresh] =
            [(); 2].map(|()| Tilemap::new("".into(), Arc::clone(&tileset), bounds, layers.clone()));
        let before = kept.checksum();
        for tilemap in [&mut kept, &mut fresh] {
            tilemap.set(0, [-1, 0], empty.blocking(3));
            tilemap.set(1, [0, 0], empty.flipped(Flips(5)));
        }
        assert_eq!(kept.checksum(), fresh.checksum());
        assert_ne!(kept.checksum(), before);
    }
}
