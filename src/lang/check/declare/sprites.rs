//! Loads the pictures that `sprites` names.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Context;
use super::asset_files::AssetFiles;
use super::sections::entry_named;
use crate::base::words::quoted;
use crate::base::{Diagnostics, Picture, Sprite, SymbolKind};
use crate::content::format::{Spanned, is_inside};
use crate::content::pictures;
use crate::world::Catalog;

pub fn sprites(catalog: &mut Catalog, context: &mut Context) {
    let folder = context.folder;
    let paths: BTreeSet<&str> =
        context.game.sprites.iter().map(|(_, entry)| entry.picture.as_str()).collect();
    let files = paths.into_iter().filter(|path| is_inside(path)).map(|path| folder.read(path));
    let _decoded = pictures::decode_ahead(files.take(AssetFiles::MOST_FILES).flatten());
    let mut pictures = BTreeMap::new();
    for (name, entry) in context.game.sprites.sorted() {
        let path = &entry.picture;
        let picture = pictures
            .entry(path.as_str())
            .or_insert_with(|| context.pictures.load(path, context.diagnostics, decode));
        let mut cuts = |written: &Option<Spanned<u64>>| match written {
            Some(cuts) if (1..=Sprite::MAX_CUTS.into()).contains(&cuts.value) => cuts.value as u32,
            Some(cuts) => {
                let message = format!("expected a number from 1 to {}", Sprite::MAX_CUTS);
                context.diagnostics.error(cuts.span, message);
                1
            }
            None => 1,
        };
        let (columns, rows) = (cuts(&entry.columns), cuts(&entry.rows));
        let whole = picture.clone().map(|picture| Sprite::whole(name.as_str().into(), picture));
        catalog.sprites.add(name, whole.map(|whole| Arc::new(Sprite { columns, rows, ..whole })));
    }
}

pub fn named_sprite(
    name: &Spanned<String>,
    catalog: &Catalog,
    diagnostics: &mut Diagnostics,
) -> Option<Arc<Sprite>> {
    entry_named(&catalog.sprites, SymbolKind::Sprite, name, diagnostics)?.clone()
}

pub fn check_frame(frame: &Spanned<u64>, sprite: Option<&Sprite>, diagnostics: &mut Diagnostics) {
    if let Some(sprite) = sprite.filter(|sprite| frame.value >= sprite.frame_count().into()) {
        let (name, last) = (quoted(&sprite.name), sprite.frame_count() - 1);
        diagnostics.error(frame.span, format!("the frames of {name} are 0 to {last}"));
    }
}

fn decode(file: &[u8]) -> Result<(Arc<Picture>, usize), String> {
    pictures::game_picture(file).map(|picture| (Arc::clone(&picture), picture.rgba.len()))
}
