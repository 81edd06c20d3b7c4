//! Tilesets: the tiles that a tilemap can hold, and how each one looks.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Flips, Tile};
use crate::base::vectors::{Vector, plus};
use crate::base::{Color, Picture, Region, Text};

/// One entry of a legend.
#[derive(Clone, Debug)]
pub struct TileLook {
    /// The code of its character, or its ID in a Tiled tileset.
    pub id: u32,
    /// With none, the tile is a rectangle of its colour.
    pub image: Option<TileImage>,
    /// The images that take the place of `image` in turn, each until this millisecond of the loop.
    pub animation: Vec<(TileImage, u64)>,
    pub color: Color,
    pub blocks: u8,
    /// 0 if it lies flat, 1 if it stands on the bottom of its cell, 2 on that of the cell below, and so on.
    pub storey: u8,
    pub ty: Text,
}

#[derive(Clone, Debug)]
pub struct TileImage {
    pub picture: Arc<Picture>,
    pub source: Region,
}

/// How an image is sized for its cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fit {
    Stretch,
    /// As large as the cell holds, in the image's own proportions.
    Contain,
    /// At its own size, from the cell's bottom left corner.
    Natural,
}

/// The tiles of an entry of `tilesets`, or of one Tiled tileset.
#[derive(Debug)]
pub struct Legend {
    /// In order of id.
    looks: Vec<TileLook>,
    /// The position of the first look of each type.
    types: FxHashMap<Text, usize>,
    fit: Fit,
    /// Moves every image, by the image's own pixels.
    offset: Vector,
    /// The shortest and the longest side of any image.
    sides: [f64; 2],
}

/// One or more legends, whose looks are numbered on from one to the next.
#[derive(Debug)]
pub struct Tileset {
    /// Of one cell, in game pixels.
    pub size: Vector,
    /// How far an image may reach out of its cell.
    pub overhang: f64,
    parts: Vec<Part>,
}

#[derive(Debug)]
struct Part {
    /// With none, its ids are characters.
    name: Option<Text>,
    /// The number of its first look.
    first: u32,
    legend: Arc<Legend>,
}

/// What identifies a look from one tileset to another: the name of its legend, and its id.
pub type LookKey<'a> = (Option<&'a str>, u32);

impl TileLook {
    /// Empty in every legend that does not say otherwise. Pasting passes over the first.
    pub const EMPTY: [char; 2] = [' ', '.'];

    pub fn empty(id: u32) -> Self {
        let (animation, ty) = Default::default();
        Self { id, image: None, animation, color: Color::CLEAR, blocks: 0, storey: 0, ty }
    }

    pub fn image_at(&self, millisecond: u64) -> Option<&TileImage> {
        let Some(&(_, length @ 1..)) = self.animation.last() else { return self.image.as_ref() };
        let frame = self.animation.partition_point(|(_, end)| *end <= millisecond % length);
        Some(&self.animation[frame].0)
    }
}

impl Legend {
    /// `looks` are in order of id.
    pub fn new(looks: Vec<TileLook>, fit: Fit, offset: Vector) -> Self {
        let typed = looks.iter().enumerate().rev().filter(|(_, look)| !look.ty.is_empty());
        let mut types = FxHashMap::default();
        types.extend(typed.map(|(position, look)| (look.ty.clone(), position)));
        let sources = looks.iter().flat_map(|look| &look.image).map(|image| image.source);
        let sides = sources
            .flat_map(|source| [source.width, source.height])
            .fold([f64::INFINITY, 0.0], |[least, most], side| [least.min(side), side.max(most)]);
        Self { looks, types, fit, offset, sides }
    }

    pub fn position(&self, id: u32) -> Option<usize> {
        self.looks.binary_search_by_key(&id, |look| look.id).ok()
    }

    pub fn count(&self) -> usize {
        self.looks.len()
    }

    /// Where an image is drawn, from the top left corner of a cell of this size.
    pub fn area(&self, source: Region, cell: Vector, flips: Flips) -> Region {
        let own = [source.width, source.height];
        let scale = match (self.fit, [0, 1].map(|axis| cell[axis] / own[axis])) {
            (Fit::Stretch, scale) => scale,
            (Fit::Contain, [across, down]) => [across.min(down); 2],
            (Fit::Natural, _) => [1.0; 2],
        };
        let scaled = |vector: Vector| [vector[0] * scale[0], vector[1] * scale[1]];
        let room = flips.transposed(if self.fit == Fit::Natural { own } else { cell });
        let size = if self.fit == Fit::Contain { flips.transposed(scaled(own)) } else { room };
        let middle = [room[0] / 2.0, cell[1] - room[1] / 2.0];
        Region::around(plus(middle, scaled(self.offset)), size)
    }

    fn overhang(&self, [width, height]: Vector) -> f64 {
        let (offset, [shortest, longest]) = (self.offset.map(f64::abs), self.sides);
        let (longest, scale) = match self.fit {
            Fit::Natural => (longest, 1.0),
            _ => (width.max(height), width.max(height) / shortest),
        };
        (longest - width.min(height)).max(0.0) + offset[0].max(offset[1]) * scale
    }
}

impl Tileset {
    /// Each legend comes with a name of its own, unless its ids are characters.
    pub fn new(size: Vector, legends: Vec<(Option<Text>, Arc<Legend>)>) -> Self {
        let (mut parts, mut first, mut overhang) = (Vec::new(), 0, 0.0);
        for (name, legend) in legends {
            let count = legend.count() as u32;
            overhang = legend.overhang(size).max(overhang);
            parts.push(Part { name, first, legend });
            first += count;
        }
        Self { size, overhang, parts }
    }

    pub fn legend_count(&self) -> usize {
        self.parts.len()
    }

    fn part(&self, tile: Tile) -> &Part {
        &self.parts[self.parts.partition_point(|part| part.first <= tile.look()) - 1]
    }

    pub fn legend(&self, tile: Tile) -> &Legend {
        &self.part(tile).legend
    }

    pub fn look(&self, tile: Tile) -> &TileLook {
        let part = self.part(tile);
        &part.legend.looks[(tile.look() - part.first) as usize]
    }

    pub fn key(&self, tile: Tile) -> LookKey<'_> {
        (self.part(tile).name.as_deref(), self.look(tile).id)
    }

    /// A tile's character, or a name such as `Terrain/12`.
    pub fn name(&self, tile: Tile) -> Text {
        match self.key(tile) {
            (Some(legend), id) => format!("{legend}/{id}").into(),
            (None, code) => char::from_u32(code).unwrap_or_default().into(),
        }
    }

    /// A number for a tile's look which no renaming changes.
    pub fn code(&self, tile: Tile) -> u32 {
        match self.key(tile) {
            (Some(_), _) => u32::from(char::MAX) + tile.look(),
            (None, code) => code,
        }
    }

    pub fn tile(&self, (name, id): LookKey) -> Option<Tile> {
        self.tile_in(self.parts.iter().position(|part| part.name.as_deref() == name)?, id)
    }

    /// The tile with this id in the nth legend.
    pub fn tile_in(&self, legend: usize, id: u32) -> Option<Tile> {
        let part = &self.parts[legend];
        Some(part.tile(part.legend.position(id)?))
    }

    /// The tile that has this [`name`](Self::name), or else the first of a Tiled class.
    pub fn tile_named(&self, name: &str) -> Option<Tile> {
        let by_character = || self.tile((None, name.parse::<char>().ok()?.into()));
        let by_id = || {
            let (legend, id) = name.rsplit_once('/')?;
            self.tile((Some(legend), id.parse().ok()?))
        };
        let by_class = || {
            let mut named = self.parts.iter().filter(|part| part.name.is_some());
            named.find_map(|part| Some(part.tile(*part.legend.types.get(name)?)))
        };
        by_character().or_else(by_id).or_else(by_class)
    }
}

impl Part {
    fn tile(&self, position: usize) -> Tile {
        let TileLook { blocks, color, .. } = self.legend.looks[position];
        Tile::new(self.first + position as u32, blocks, color)
    }
}
