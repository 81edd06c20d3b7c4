//! Makes tilemaps of Tiled maps.

mod legends;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Context;
use crate::base::tiles::{Fit, Layer, Legend, Tile, TileLook, Tilemap, Tileset};
use crate::base::words::{grouped, quoted};
use crate::base::{FileId, Text};
use crate::content::format::tiled::{
    self, Content, Map, Quota, Reading, refusal, reported, resolve_gid,
};
use crate::content::format::{Spanned, TilemapEntry};
use legends::Legends;

/// What a game's maps share.
pub struct Maps {
    legends: Legends,
    /// By the file of the map.
    tilesets: FxHashMap<FileId, Option<Arc<Tileset>>>,
    cells: Quota,
}

impl Maps {
    pub fn new() -> Self {
        Self { legends: Legends::new(), tilesets: FxHashMap::default(), cells: Quota::cells() }
    }

    pub fn tilemap(
        &mut self,
        name: &str,
        entry: &TilemapEntry,
        context: &mut Context,
    ) -> Option<Tilemap> {
        let (map, file) = (entry.map.as_deref()?, entry.file.as_ref()?);
        let within = entry.layer.as_ref().map(|name| map.layer_named(name)).transpose();
        let within = reported(within, context.diagnostics)?;
        let tileset = self.tilesets.entry(map.span.file);
        let tileset =
            tileset.or_insert_with(|| self::tileset(map, &mut self.legends, context)).clone()?;
        let shown = (0..map.layers.len()).filter(|&index| map.shows(index, within));
        let (mut layers, mut names) = (Vec::new(), DistinctNames::default());
        for layer in shown.map(|index| &map.layers[index]) {
            let (tiles, image) = match &layer.content {
                Content::Tiles(_) => {
                    let tiles =
                        self.take_cells(map, file).and_then(|()| tiles(map, layer, &tileset));
                    (reported(tiles, context.diagnostics)?, None)
                }
                Content::Image(Some(image), repeats) => {
                    (Vec::new(), Some((self.legends.picture(image, *repeats, context)?, *repeats)))
                }
                _ => continue,
            };
            layers.push(Layer { name: names.next(&layer.name), style: layer.style, tiles, image });
        }
        let mut tilemap = Tilemap::new(name.into(), tileset, map.bounds, layers);
        (tilemap.is_reversed, tilemap.parallax_origin) = (map.is_reversed, map.parallax_origin);
        Some(tilemap)
    }

    fn take_cells(&mut self, map: &Map, file: &Spanned<String>) -> Reading<()> {
        self.cells.take(map.bounds.count(), file.span).map_err(|mut error| {
            let [width, height] = map.bounds.size.map(|side| grouped(side.into()));
            error.note(format!(
                "each layer of this map spans {width} by {height}, with its empty cells"
            ));
            error
        })
    }
}

/// Numbers the names that come again, since Tiled lets layers and tilesets share one.
#[derive(Default)]
struct DistinctNames(FxHashMap<Text, usize>);

impl DistinctNames {
    fn next(&mut self, name: &str) -> Text {
        let mut distinct = Text::from(name);
        while let Some(count) = self.0.get_mut(&distinct) {
            *count += 1;
            distinct = format!("{distinct} {count}").into();
        }
        self.0.insert(distinct.clone(), 1);
        distinct
    }
}

/// The empty tiles, and then a legend for each of the map's tilesets.
fn tileset(map: &Map, legends: &mut Legends, context: &mut Context) -> Option<Arc<Tileset>> {
    let empty = TileLook::EMPTY.map(|character| TileLook::empty(character.into()));
    let mut parts = vec![(None, Arc::new(Legend::new(empty.into(), Fit::Natural, [0.0; 2])))];
    let found = Vec::from_iter(map.tilesets.iter().map(|(_, it)| legends.legend(it, context)));
    // A map could name one tileset again and again.
    let (mut names, mut tiles) = (DistinctNames::default(), Legends::quota());
    for ((_, tileset), legend) in map.tilesets.iter().zip(found) {
        let legend = legend?;
        reported(tiles.take(legend.count() as u64, tileset.span), context.diagnostics)?;
        parts.push((Some(names.next(&tileset.name)), legend));
    }
    Some(Arc::new(Tileset::new(map.tile_size, parts)))
}

fn tiles(map: &Map, layer: &tiled::Layer, tileset: &Tileset) -> Reading<Vec<Tile>> {
    let empty = tileset.tile_in(0, TileLook::EMPTY[0].into());
    let mut tiles = empty.map_or(Vec::new(), |empty| vec![empty; map.bounds.count() as usize]);
    for chunk in layer.chunks() {
        for (at, &gid) in chunk.bounds.cells().zip(&chunk.gids).filter(|(_, gid)| **gid != 0) {
            let unknown = |message: String| {
                let mut error = refusal(chunk.span, message, None);
                error.note(format!(
                    "it stands in column {} and row {} of {}",
                    at[0],
                    at[1],
                    quoted(&layer.name)
                ));
                error
            };
            let found = resolve_gid(gid, &map.tilesets);
            let found = found.map_err(|gid| unknown(format!("no tileset has the tile {gid}")))?;
            let Some(((index, id, flips), position)) = found.zip(map.bounds.position(at)) else {
                continue;
            };
            let tile = tileset.tile_in(1 + index, id).ok_or_else(|| {
                unknown(format!(
                    "the tileset {} has no tile {id}",
                    quoted(&map.tilesets[index].1.name)
                ))
            })?;
            tiles[position] = tile.flipped(flips);
        }
    }
    Ok(tiles)
}
