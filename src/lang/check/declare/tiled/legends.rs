//! Loads the pictures of Tiled tilesets, and cuts them into tiles.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Context;
use crate::base::tiles::{Legend, TileImage, TileLook};
use crate::base::words::quoted;
use crate::base::{Access, Color, Picture, Region, Span, SymbolKind};
use crate::content::format::tiled::{Image, Quota, Reading, Tileset, refusal, reported};
use crate::content::pictures::game_picture;

/// A picture's path, its transparent colour, and whether it repeats across and down.
type PictureKey = (String, Option<[u8; 4]>, [bool; 2]);

pub struct Legends {
    /// By where the tileset is written.
    legends: FxHashMap<Span, Option<Arc<Legend>>>,
    pictures: FxHashMap<PictureKey, Option<Arc<Picture>>>,
    tiles: Quota,
}

impl Legends {
    pub fn new() -> Self {
        Self { legends: FxHashMap::default(), pictures: FxHashMap::default(), tiles: Self::quota() }
    }

    pub fn quota() -> Quota {
        Quota::new(1_000_000, "tiles in their tilesets")
    }

    pub fn picture(
        &mut self,
        image: &Image,
        repeats: [bool; 2],
        context: &mut Context,
    ) -> Option<Arc<Picture>> {
        let decode = |file: &[u8]| {
            let picture = repeated(keyed(game_picture(file)?, image.transparent), repeats);
            Ok((Arc::clone(&picture), picture.rgba.len()))
        };
        let key = (image.path.value.clone(), image.transparent.map(|color| color.0), repeats);
        let load = || context.pictures.load(&image.path, context.diagnostics, decode);
        self.pictures.entry(key).or_insert_with(load).clone()
    }

    pub fn legend(&mut self, tileset: &Tileset, context: &mut Context) -> Option<Arc<Legend>> {
        if !self.legends.contains_key(&tileset.span) {
            let images = self.images(tileset, context);
            let looks = images.and_then(|it| reported(looks(tileset, &it), context.diagnostics));
            let legend = looks.map(|looks| Legend::new(looks, tileset.fit, tileset.offset));
            self.legends.insert(tileset.span, legend.map(Arc::new));
            for class in tileset.tiles.values().flat_map(|tile| &tile.class) {
                let symbols = &mut context.diagnostics.symbols;
                symbols.string(Access::Declare, SymbolKind::TileType, class, class.span);
            }
        }
        self.legends[&tileset.span].clone()
    }

    /// The image of each tile, by ID.
    fn images(
        &mut self,
        tileset: &Tileset,
        context: &mut Context,
    ) -> Option<BTreeMap<u32, TileImage>> {
        let mut images = BTreeMap::new();
        if let Some(image) = &tileset.image {
            let (picture, Tileset { tile_size, margin, spacing, .. }) =
                (self.picture(image, [false; 2], context)?, tileset);
            let strides = tile_size.map(|side| side + spacing);
            let fitting = |axis: usize, length: u32| {
                length.saturating_add(*spacing).saturating_sub(*margin) / strides[axis]
            };
            let [columns, rows] = [0, 1].map(|axis| fitting(axis, picture.size()[axis]));
            if let Some(width) =
                image.size[0].filter(|&width| width > 0 && fitting(0, width) != columns)
            {
                let message = format!(
                    "this picture was {width} pixels wide and is now {}, which renumbers its tiles",
                    picture.width
                );
                let help = "open the map in Tiled, let it adjust the tiles, and save the map and the tileset";
                context.diagnostics.error(image.path.span, message).help(help);
                return None;
            }
            reported(self.tiles.take((columns * rows).into(), tileset.span), context.diagnostics)?;
            images.extend((0..columns * rows).map(|id| {
                let corner =
                    [margin + id % columns * strides[0], margin + id / columns * strides[1]];
                (id, cut(&picture, corner, *tile_size))
            }));
        }
        for (&id, tile) in &tileset.tiles {
            let Some(image) = &tile.image else { continue };
            reported(self.tiles.take(1, tile.span), context.diagnostics)?;
            let (picture, (corner, size)) = (self.picture(image, [false; 2], context)?, tile.crop);
            let room = [0, 1].map(|axis| picture.size()[axis].saturating_sub(corner[axis]));
            let size = [0, 1].map(|axis| size[axis].unwrap_or(u32::MAX).min(room[axis]));
            if size.contains(&0) {
                context.diagnostics.error(tile.span, "this tile lies outside its picture");
                return None;
            }
            images.insert(id, cut(&picture, corner, size));
        }
        Some(images)
    }
}

fn cut(picture: &Arc<Picture>, corner: [u32; 2], size: [u32; 2]) -> TileImage {
    let ([x, y], [width, height]) = (corner.map(f64::from), size.map(f64::from));
    TileImage { picture: Arc::clone(picture), source: Region { x, y, width, height } }
}

fn looks(tileset: &Tileset, images: &BTreeMap<u32, TileImage>) -> Reading<Vec<TileLook>> {
    let look = |(&id, image): (&u32, &TileImage)| {
        let mut look =
            TileLook { image: Some(image.clone()), color: Color::WHITE, ..TileLook::empty(id) };
        let Some(tile) = tileset.tiles.get(&id) else { return Ok(look) };
        (look.blocks, look.ty) = (tile.blocks, tile.class.as_ref().map_or("", |it| it).into());
        look.storey = tile.storey;
        let mut end = 0;
        for (frame, milliseconds) in &tile.animation {
            let image = images.get(frame).ok_or_else(|| {
                let message =
                    format!("the tileset {} has no tile {}", quoted(&tileset.name), frame.value);
                refusal(frame.span, message, None)
            })?;
            end += u64::from(*milliseconds);
            look.animation.push((image.clone(), end));
        }
        Ok(look)
    };
    images.iter().map(look).collect()
}

/// The picture with every pixel of one colour made clear.
fn keyed(picture: Arc<Picture>, transparent: Option<Color>) -> Arc<Picture> {
    let Some(Color(key)) = transparent else { return picture };
    let mut picture = Arc::unwrap_or_clone(picture);
    picture.pixels_mut().iter_mut().filter(|pixel| **pixel == key).for_each(|it| *it = [0; 4]);
    Arc::new(picture)
}

/// Lays copies of a small picture side by side, or filling the screen would take a figure for each pixel.
fn repeated(picture: Arc<Picture>, repeats: [bool; 2]) -> Arc<Picture> {
    const SHORTEST_SIDE: u32 = 128;
    let own = picture.size();
    let size @ [width, height] = [0, 1].map(|axis| match repeats[axis] {
        true => SHORTEST_SIDE.next_multiple_of(own[axis]),
        false => own[axis],
    });
    if size == own {
        return picture;
    }
    let places = (0..height).flat_map(|y| (0..width).map(move |x| [x % own[0], y % own[1]]));
    let rgba = places.flat_map(|at| picture.pixel(at.map(i64::from)).0);
    Arc::new(Picture::new(width, height, rgba.collect()))
}
