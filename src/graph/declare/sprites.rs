//! Loads the pictures that `sprites` names.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Context;
use crate::assets;
use crate::base::words::quoted;
use crate::base::{Diagnostics, Picture, Sprite};
use crate::format::{Folder, Spanned, is_inside};
use crate::world::Catalog;

/// The most that all of a game's pictures may take once decoded.
const MAX_PICTURE_MEGABYTES: usize = 512;

pub const OUTSIDE: &str = "a path stays inside the game's folder, with `/` between its parts";

pub fn declare(catalog: &mut Catalog, folder: &dyn Folder, context: &mut Context) {
    let paths: BTreeSet<&str> =
        context.game.sprites.iter().map(|(_, entry)| entry.picture.as_str()).collect();
    let files = paths.into_iter().filter(|path| is_inside(path)).map(|path| folder.read(path));
    let _decoded = assets::decode_ahead(files.flatten());
    let mut pictures = BTreeMap::new();
    let mut bytes = 0;
    for (name, entry) in context.game.sprites.sorted() {
        let path = &entry.picture;
        let picture = pictures.entry(path.as_str()).or_insert_with(|| {
            let loaded = load(path, folder, &mut bytes);
            loaded.map_err(|cause| report_unloaded(path, &cause, folder, context.diagnostics)).ok()
        });
        let mut cuts = |written: &Option<Spanned<u64>>| match written {
            Some(cuts) if (1..=Sprite::MAX_CUTS.into()).contains(&cuts.value) => cuts.value as u32,
            Some(cuts) => {
                context
                    .diagnostics
                    .error(cuts.span, format!("expected a number from 1 to {}", Sprite::MAX_CUTS));
                1
            }
            None => 1,
        };
        let (columns, rows) = (cuts(&entry.columns), cuts(&entry.rows));
        let whole = picture.clone().map(|picture| Sprite::whole(name.as_str().into(), picture));
        catalog.sprites.add(name, whole.map(|whole| Arc::new(Sprite { columns, rows, ..whole })));
    }
}

pub fn report_unloaded(
    path: &Spanned<String>,
    cause: &str,
    folder: &dyn Folder,
    diagnostics: &mut Diagnostics,
) {
    let is_missing = diagnostics.is_explaining() && is_inside(path) && folder.read(path).is_err();
    diagnostics.error(path.span, format!("cannot load {}: {cause}", quoted(path))).help =
        is_missing.then(|| folder.suggestion("assets", path)).flatten();
}

pub fn named_sprite(
    name: &Spanned<String>,
    catalog: &Catalog,
    diagnostics: &mut Diagnostics,
) -> Option<Arc<Sprite>> {
    let found = catalog.sprites.get(name);
    if found.is_none() {
        diagnostics.unknown(name.span, "sprite", name, catalog.sprites.names());
    }
    found?.clone()
}

pub fn check_frame(frame: &Spanned<u64>, sprite: Option<&Sprite>, diagnostics: &mut Diagnostics) {
    if let Some(sprite) = sprite.filter(|sprite| frame.value >= sprite.frame_count().into()) {
        diagnostics.error(
            frame.span,
            format!("the frames of {} are 0 to {}", quoted(&sprite.name), sprite.frame_count() - 1),
        );
    }
}

fn load(path: &str, folder: &dyn Folder, bytes_so_far: &mut usize) -> Result<Arc<Picture>, String> {
    if path.starts_with("builtin:") {
        return Err("there is no such built-in picture".into());
    }
    if !is_inside(path) {
        return Err(OUTSIDE.into());
    }
    let too_much =
        || format!("a game's pictures may take {MAX_PICTURE_MEGABYTES} MB in all, once decoded");
    if *bytes_so_far > MAX_PICTURE_MEGABYTES << 20 {
        return Err(too_much());
    }
    let picture = assets::game_picture(&folder.read(path)?)?;
    *bytes_so_far += picture.rgba.len();
    if *bytes_so_far > MAX_PICTURE_MEGABYTES << 20 { Err(too_much()) } else { Ok(picture) }
}
