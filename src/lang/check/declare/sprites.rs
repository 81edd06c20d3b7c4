//! Loads the pictures that `sprites` names.

pub mod cutting;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Context;
use super::asset_files::AssetFiles;
use super::sections::entry_named;
use crate::base::words::quoted;
use crate::base::{Diagnostics, Flipbook, Lint, Picture, Sprite, SymbolKind};
use crate::content::format::{Spanned, is_inside};
use crate::content::pictures;
use crate::world::Catalog;

pub fn sprites(catalog: &mut Catalog, context: &mut Context) {
    let (folder, allowed) = (context.folder, &context.game.allow);
    let paths: BTreeSet<&str> =
        context.game.sprites.iter().map(|(_, entry)| entry.picture.as_str()).collect();
    let files = paths.into_iter().filter(|path| is_inside(path)).map(|path| folder.read(path));
    let _decoded = pictures::decode_ahead(files.take(AssetFiles::MOST_FILES).flatten());
    let mut pictures = BTreeMap::new();
    for (name, entry) in context.game.sprites.sorted() {
        let path = &entry.picture;
        let picture = pictures.entry(path.as_str()).or_insert_with(|| {
            let picture = context.pictures.load(path, context.diagnostics, decode)?;
            let unused = picture.flipbook.iter().flat_map(|flipbook| &flipbook.unused);
            for feature in unused.filter(|_| !allowed.contains(&Lint::UnusedFeature)) {
                let message =
                    format!("{} has {feature}, which wireplay does not use", quoted(path));
                let help = "if that is intended, list `unused_feature` under `allow`";
                context.diagnostics.warn(Lint::UnusedFeature, path.span, message).help(help);
            }
            Some(picture)
        });
        let whole = picture.clone().map(|picture| Sprite::whole(name.as_str().into(), picture));
        catalog
            .sprites
            .add(name, cutting::cut(whole, entry, allowed, context.diagnostics).map(Arc::new));
    }
}

/// The timing of a sprite whose frames are those of an animated file.
pub fn flipbook(sprite: &Sprite) -> Option<&Flipbook> {
    sprite.picture.flipbook.as_deref().filter(|flipbook| flipbook.frame_count() > 1)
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
    pictures::sprite_picture(file).map(|picture| (Arc::clone(&picture), picture.rgba.len()))
}
