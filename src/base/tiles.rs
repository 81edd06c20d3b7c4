//! Tilemaps: rectangles of tiles, which are drawn and may block what moves.

use std::sync::{Arc, OnceLock};

use super::{Color, Sprite, Text};

/// The sides of a tile, each of which is the bit of its position.
pub const SIDES: [&str; 4] = ["top", "bottom", "left", "right"];
pub const ALL_SIDES: u8 = 15;

/// What one character of a legend stands for.
#[derive(Clone, Debug, PartialEq)]
pub struct TileLook {
    pub character: char,
    pub frame: Option<u32>,
    pub color: Color,
    pub blocks: u8,
    pub ty: Text,
}

#[derive(Debug, PartialEq)]
pub struct Tileset {
    pub sprite: Option<Arc<Sprite>>,
    /// Of one tile, in game pixels.
    pub size: [f64; 2],
    /// In order of character.
    pub legend: Vec<TileLook>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tile {
    /// Its position in the legend.
    pub look: u16,
    pub blocks: u8,
    pub color: Color,
}

#[derive(Clone, Debug)]
pub struct Tilemap {
    pub name: Text,
    pub tileset: Arc<Tileset>,
    pub size: [u32; 2],
    tiles: Vec<Tile>,
    /// Its part of a state's checksum, once that has been worked out.
    pub sum: OnceLock<u64>,
}

impl TileLook {
    /// Empty in every legend that does not say otherwise. Pasting passes over the first.
    pub const EMPTY: [char; 2] = [' ', '.'];
}

impl Tileset {
    pub fn tile(&self, character: char) -> Option<Tile> {
        let at = self.legend.binary_search_by_key(&character, |look| look.character).ok()?;
        let TileLook { blocks, color, .. } = self.legend[at];
        Some(Tile { look: at as u16, blocks, color })
    }
}

impl Tilemap {
    pub const LONGEST_SIDE: usize = 2048;

    pub fn new(name: Text, tileset: Arc<Tileset>, size: [u32; 2], tiles: Vec<Tile>) -> Self {
        Self { name, tileset, size, tiles, sum: OnceLock::new() }
    }

    /// In rows from the top.
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    pub fn look(&self, tile: Tile) -> &TileLook {
        &self.tileset.legend[usize::from(tile.look)]
    }

    fn position(&self, [x, y]: [i64; 2]) -> Option<usize> {
        let [width, height] = self.size.map(i64::from);
        ((0..width).contains(&x) && (0..height).contains(&y)).then(|| (y * width + x) as usize)
    }

    pub fn get(&self, at: [i64; 2]) -> Option<Tile> {
        Some(self.tiles[self.position(at)?])
    }

    pub fn get_mut(&mut self, at: [i64; 2]) -> Option<&mut Tile> {
        self.sum.take();
        self.position(at).map(|position| &mut self.tiles[position])
    }

    /// Each tile, with its column and row.
    pub fn iter(&self) -> impl Iterator<Item = ([i64; 2], Tile)> {
        let width = i64::from(self.size[0]);
        (0..).zip(&self.tiles).map(move |(at, &tile)| ([at % width, at / width], tile))
    }

    /// The columns or the rows that lie partly between two distances from its top left corner.
    pub fn span(&self, axis: usize, from: f64, to: f64) -> std::ops::Range<i64> {
        let (side, count) = (self.tileset.size[axis], f64::from(self.size[axis]));
        (from / side).floor().clamp(0.0, count) as i64..(to / side).ceil().clamp(0.0, count) as i64
    }

    /// In game pixels.
    pub fn extent(&self) -> [f64; 2] {
        [0, 1].map(|axis| f64::from(self.size[axis]) * self.tileset.size[axis])
    }

    pub fn bytes(&self) -> u64 {
        const TILE_BYTES: u64 = 8;
        self.tiles.len() as u64 * TILE_BYTES
    }
}

impl PartialEq for Tilemap {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.tileset, &other.tileset)
            && (std::ptr::eq(self, other) || (self.size, &self.tiles) == (other.size, &other.tiles))
    }
}
