//! Reads the maps (`.tmx`), tilesets (`.tsx`) and templates (`.tx`) of the Tiled editor.
//!
//! A placement that names a map is replaced here by the map's objects, so the checker sees only ordinary
//! placements, whose spans lie in Tiled's files.

mod data;
mod files;
mod map;
mod objects;
mod placements;
mod properties;
mod tileset;
mod unused;
mod xml;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use map::{Content, Layer, Map};
pub use tileset::{Image, Tileset, resolve_gid};

use crate::base::words::grouped;
use crate::base::{Diagnostic, Diagnostics, FileId, Lint, Sources, Span};
use crate::content::format::{Folder, GameFile, Spanned, TilemapEntry};
use objects::Object;

/// A file is given up at its first fault.
pub type Reading<T> = Result<T, Box<Diagnostic>>;

pub fn refusal(span: Span, message: impl Into<String>, help: Option<&str>) -> Box<Diagnostic> {
    Box::new(Diagnostic { help: help.map(String::from), ..Diagnostic::error(span, message) })
}

/// Several maps may share a faulty file, which is reported once.
pub fn reported<T>(reading: Reading<T>, diagnostics: &mut Diagnostics) -> Option<T> {
    let report = |error: Box<Diagnostic>| {
        diagnostics.push_unless(diagnostics.is_wrong(error.place.span), *error);
    };
    reading.map_err(report).ok()
}

/// A limit on all of a game's maps together.
pub struct Quota {
    used: u64,
    most: u64,
    what: &'static str,
}

impl Quota {
    pub fn new(most: u64, what: &'static str) -> Self {
        Self { used: 0, most, what }
    }

    pub fn cells() -> Self {
        Self::new(32_000_000, "cells in all their layers")
    }

    pub fn take(&mut self, amount: u64, span: Span) -> Reading<()> {
        self.used = self.used.saturating_add(amount);
        if self.used <= self.most {
            return Ok(());
        }
        let message = format!("a game's maps have at most {} {}", grouped(self.most), self.what);
        Err(refusal(span, message, None))
    }
}

/// What each path has given, so that no file is read twice.
type Known<T> = FxHashMap<String, Reading<Arc<T>>>;

struct Reader<'a> {
    folder: &'a dyn Folder,
    sources: &'a mut Sources,
    diagnostics: &'a mut Diagnostics,
    allowed: &'a [Lint],
    texts: Vec<FileId>,
    maps: Known<Map>,
    tilesets: Known<Tileset>,
    templates: Known<Object>,
    files: Quota,
    bytes: Quota,
    tags: Quota,
    cells: Quota,
    layers: Quota,
    objects_read: objects::Room,
    objects_placed: objects::Room,
    usage: unused::Usage,
}

pub fn read_maps(
    game: &mut GameFile,
    folder: &dyn Folder,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) {
    let mut reader = Reader {
        folder,
        sources,
        diagnostics,
        allowed: &game.allow,
        texts: Vec::new(),
        maps: Known::default(),
        tilesets: Known::default(),
        templates: Known::default(),
        files: Quota::new(10_000, "files"),
        bytes: Quota::new(128 << 20, "bytes in their files"),
        tags: Quota::new(4_000_000, "XML tags"),
        cells: Quota::cells(),
        layers: Quota::new(100_000, "layers"),
        objects_read: objects::Room::new(),
        objects_placed: objects::Room::new(),
        usage: unused::Usage::default(),
    };
    for (_, entry) in &mut game.tilemaps.0 {
        entry.map = reader.tilemap(entry);
    }
    let (locations, on_map) =
        game.map.as_mut().map(|map| (&mut map.locations, &mut map.contents)).unzip();
    let origins = placements::origins(&game.objects);
    let contents = game.objects.0.iter_mut().map(|(_, kind)| &mut kind.contents);
    for list in contents.chain([&mut game.scene]).chain(on_map) {
        reader.expand(list, &origins);
    }
    for list in locations.into_iter().chain([&mut game.scenes]) {
        for file in list.extract_if(.., |it| it.file.is_some()).flat_map(|it| it.file) {
            reader
                .diagnostics
                .error(file.span, "a scene or a location is one object, and not a map's objects")
                .help("put this placement in the `contents` of that object's kind");
        }
    }
    reader.warn_of_unused(&game.tilemaps, game.screen.as_ref());
    game.tiled_files = reader.texts;
}

impl Reader<'_> {
    fn tilemap(&mut self, entry: &TilemapEntry) -> Option<Arc<Map>> {
        let Some(file) = &entry.file else {
            let layer = entry.layer.as_ref()?;
            self.diagnostics.error(layer.span, "only a tilemap with a `file` has layers");
            return None;
        };
        if !entry.tileset.is_empty() || !entry.rows.is_empty() {
            self.diagnostics
                .error(file.span, "a tilemap has a `file`, or a `tileset` and `rows`, not both");
        }
        self.map_named(file)
    }

    /// The map that `game.json` names.
    fn map_named(&mut self, file: &Spanned<String>) -> Option<Arc<Map>> {
        let map = self.load("", file, "map", |reader| &mut reader.maps, Self::map);
        let counted =
            |map: Arc<Map>| self.layers.take(map.layers.len() as u64, file.span).map(|()| map);
        reported(map.and_then(counted), self.diagnostics)
    }
}
