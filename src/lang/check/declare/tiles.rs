//! Tilesets, and the tilemaps that are typed with their legends.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Context;
use super::sections::entry_named;
use super::settings::color;
use super::sprites::{check_frame, named_sprite};
use super::tiled::Maps;
use crate::base::tiles::{
    ALL_SIDES, Bounds, Fit, Layer, Legend, SIDES, TileImage, TileLook, Tilemap, Tileset,
};
use crate::base::words::{count, grouped, quoted};
use crate::base::{Access, Color, Diagnostics, Span, SymbolKind};
use crate::content::format::{Json, Spanned, TileEntry, TilemapEntry, TilesetEntry};
use crate::world::Catalog;

const MOST_IN_LEGEND: usize = 4096;
const LARGEST_TILE: u64 = 4096;

pub fn tilesets(catalog: &mut Catalog, context: &mut Context) {
    for (name, entry) in context.game.tilesets.sorted() {
        let tileset = tileset(name.span, entry, catalog, context.diagnostics);
        catalog.tilesets.add(name, Arc::new(tileset));
    }
}

pub fn tilemaps(catalog: &mut Catalog, context: &mut Context) {
    let mut maps = Maps::new();
    for (name, entry) in context.game.tilemaps.sorted() {
        let diagnostics = &mut *context.diagnostics;
        let tilemap = match entry.file {
            Some(_) => maps.tilemap(name, entry, context),
            None => {
                entry_named(&catalog.tilesets, SymbolKind::Tileset, &entry.tileset, diagnostics)
                    .and_then(|tileset| tilemap(name, entry, tileset, diagnostics))
            }
        };
        catalog.tilemaps.add(name, tilemap.map(Arc::new));
    }
}

fn tileset(
    span: Span,
    entry: &TilesetEntry,
    catalog: &Catalog,
    diagnostics: &mut Diagnostics,
) -> Tileset {
    let sprite = entry.sprite.as_ref().and_then(|name| named_sprite(name, catalog, diagnostics));
    let size = match (&entry.size, &sprite) {
        (Some(size), _) if size.iter().all(|side| (1..=LARGEST_TILE).contains(side)) => {
            size.map(|side| side as f64)
        }
        (Some(size), _) => {
            diagnostics
                .error(size.span, format!("each side of a tile is from 1 to {LARGEST_TILE}"));
            [1.0; 2]
        }
        (None, Some(sprite)) => sprite.frame_size().map(|side| side.max(1.0)),
        (None, None) => {
            if entry.sprite.is_none() {
                diagnostics.error(span, "this tileset has neither a `sprite` nor a `size`");
            }
            [1.0; 2]
        }
    };
    let empty = |character: char| (character, TileLook::empty(character.into()));
    let mut legend = BTreeMap::from(TileLook::EMPTY.map(empty));
    for (position, (key, tile)) in entry.legend.iter().enumerate() {
        let Ok(character) = key.parse::<char>() else {
            diagnostics.error(key.span, "each key of a legend is one character");
            continue;
        };
        if position >= MOST_IN_LEGEND {
            diagnostics
                .error(key.span, format!("a legend has at most {MOST_IN_LEGEND} characters"));
            break;
        }
        match (&tile.frame, &entry.sprite) {
            (Some(frame), None) => {
                _ = diagnostics
                    .error(frame.span, "this tileset has no `sprite` to take a frame from")
            }
            (Some(frame), _) => check_frame(frame, sprite.as_deref(), diagnostics),
            _ => {}
        }
        if let Some(ty) = &tile.ty {
            diagnostics.symbols.string(Access::Declare, SymbolKind::TileType, ty, ty.span);
        }
        let plain = if tile.frame.is_some() { Color::WHITE } else { Color::CLEAR };
        let look = TileLook {
            id: character.into(),
            image: sprite.as_ref().zip(tile.frame.as_ref()).and_then(|(sprite, frame)| {
                let source = sprite.frame(frame.value as f64)?;
                Some(TileImage { picture: Arc::clone(&sprite.picture), source })
            }),
            animation: Vec::new(),
            color: tile.color.as_ref().map_or(plain, |written| color(written, diagnostics)),
            blocks: tile.blocks.as_ref().map_or(0, |written| sides(written, diagnostics)),
            storey: tile.tall.as_ref().map_or(0, |written| storey(written, diagnostics)),
            ty: tile.ty.as_ref().map_or("", |ty| ty).into(),
        };
        legend.insert(character, look);
    }
    let fit = if entry.stretch == Some(false) { Fit::Natural } else { Fit::Stretch };
    let legend = Legend::new(legend.into_values().collect(), fit, [0.0; 2]);
    Tileset::new(size, vec![(None, Arc::new(legend))])
}

fn storey(written: &Spanned<Json>, diagnostics: &mut Diagnostics) -> u8 {
    TileEntry::storey(written).unwrap_or_else(|| {
        diagnostics.error_once(written.span, TileEntry::TALL_EXPECTED);
        0
    })
}

fn sides(written: &Spanned<Json>, diagnostics: &mut Diagnostics) -> u8 {
    match &written.value {
        Json::Boolean(blocks) => ALL_SIDES * u8::from(*blocks),
        Json::Array(items) => items.iter().fold(0, |sides, item| {
            let name = item.as_text().unwrap_or_default();
            let side = SIDES.iter().position(|side| *side == name);
            if side.is_none() {
                diagnostics.unknown(item.span, "side", name, SIDES);
            }
            sides | side.map_or(0, |side| 1 << side)
        }),
        other => {
            let message =
                format!("expected `true` or a list of sides, found {}", other.described());
            diagnostics.error(written.span, message).help("a one-way platform is `[\"top\"]`");
            0
        }
    }
}

fn tilemap(
    name: &Spanned<String>,
    entry: &TilemapEntry,
    tileset: &Arc<Tileset>,
    diagnostics: &mut Diagnostics,
) -> Option<Tilemap> {
    let size = [entry.rows.first().map_or(0, |row| row.chars().count()), entry.rows.len()];
    if !size.iter().all(|side| (1..=Tilemap::LONGEST_SIDE).contains(side)) {
        let most = grouped(Tilemap::LONGEST_SIDE as u64);
        diagnostics
            .error(name.span, format!("a tilemap has from 1 to {most} rows, and as many columns"));
        return None;
    }
    let (mut tiles, tile) = (Vec::new(), |character: char| tileset.tile((None, character.into())));
    for row in &entry.rows {
        let length = row.chars().count();
        let unknown = row.chars().enumerate().find(|(_, it)| tile(*it).is_none());
        if length != size[0] {
            let (own, first) = (count(length, "tile"), size[0]);
            diagnostics.error(row.span, format!("this row has {own}, and the first has {first}"));
        } else if let Some((column, character)) = unknown {
            let [character, tileset] =
                [&character.to_string(), &entry.tileset.value].map(|name| quoted(name));
            diagnostics
                .error(row.span, format!("the legend of {tileset} has no {character}"))
                .note(format!("it stands in column {column}, counted from 0"));
        } else {
            tiles.extend(row.chars().filter_map(tile));
        }
    }
    let is_whole = tiles.len() == size[0] * size[1];
    is_whole.then(|| {
        let bounds = Bounds { first: [0; 2], size: size.map(|side| side as u32) };
        let layers = vec![Layer { tiles, ..Layer::default() }];
        Tilemap::new(name.as_str().into(), Arc::clone(tileset), bounds, layers)
    })
}
