//! Loads the fonts that `fonts` names.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::Context;
use super::asset_files::AssetFiles;
use super::sections::entry_named;
use crate::base::words::{number, quoted};
use crate::base::{Diagnostics, Names, Span, SymbolKind};
use crate::content::fonts::{Face, Font, FontFile};
use crate::content::format::library::PREFIX;
use crate::content::format::{FontEntry, MAX_FILE_BYTES, Spanned};
use crate::world::Catalog;

/// A font before its fallbacks are known.
struct Loaded<'a> {
    face: Face,
    fallback: &'a [Spanned<String>],
}

/// The catalog has the built-in fonts too, before the game's.
pub fn fonts(catalog: &mut Catalog, context: &mut Context) {
    let (entries, diagnostics) = (context.game.fonts.sorted(), &mut *context.diagnostics);
    let mut loaded = Names::default();
    for font in Font::BUILT_IN {
        loaded.add(font.name(), Loaded { face: font.faces()[0].clone(), fallback: &[] });
        catalog.fonts.add(font.name(), font.clone());
    }
    let mut files =
        Files { files: AssetFiles::new(context.folder, "fonts"), read: BTreeMap::new() };
    for (count, (name, entry)) in entries.iter().enumerate() {
        check_settings(name, entry, diagnostics);
        if count == Font::MOST_OWN {
            diagnostics.error(name.span, format!("a game has at most {} fonts", Font::MOST_OWN));
        }
        let face = (count < Font::MOST_OWN).then(|| files.face(entry, diagnostics)).flatten();
        loaded.add(name, Loaded { face: face.unwrap_or(Face::Pixel), fallback: &entry.fallback });
    }
    let mut for_dialogs = entries.iter().filter(|(_, entry)| entry.is_for_dialogs());
    if let (Some((first, _)), Some((second, _))) = (for_dialogs.next(), for_dialogs.next()) {
        diagnostics
            .error(second.span, format!("dialogs use the font {} already", quoted(first)))
            .help("keep `dialogs` on one font, and list the other under its `fallback`");
    }
    for (name, entry) in entries {
        for fallback in &entry.fallback {
            entry_named(&loaded, SymbolKind::Font, fallback, diagnostics);
        }
        let mut chain = Vec::new();
        follow(name, &loaded, &mut chain);
        if chain.len() > Font::MOST_FACES {
            let most = Font::MOST_FACES - 1;
            let message =
                format!("a font has at most {most} fallbacks, with those of its fallbacks");
            diagnostics.error(name.span, message);
        }
        let faces = chain.into_iter().map(|at| loaded[at].face.clone()).collect();
        let line_height = entry.line_height.as_ref().map(|it| it.value as f32);
        catalog.fonts.add(name, Font::own(name, faces, line_height));
    }
}

/// Adds a font and then its fallbacks, each once, so that two fonts may fall back on each other.
fn follow(name: &str, loaded: &Names<usize, Loaded>, chain: &mut Vec<usize>) {
    let is_new = |at: &usize| !chain.contains(at) && chain.len() <= Font::MOST_FACES;
    if let Some(at) = loaded.find(name).filter(is_new) {
        chain.push(at);
        loaded[at].fallback.iter().for_each(|name| follow(name, loaded, chain));
    }
}

fn check_settings(name: &Spanned<String>, entry: &FontEntry, diagnostics: &mut Diagnostics) {
    if name.starts_with(PREFIX) {
        let message = format!("names that start with `{PREFIX}` are kept for the built-in fonts");
        diagnostics.error(name.span, message).help("choose another name");
    }
    let mut check = |key: &str, written: Option<(f64, Span)>, range: RangeInclusive<f64>| {
        if let Some((_, span)) = written.filter(|(value, _)| !range.contains(value)) {
            let [least, most] = [*range.start(), *range.end()].map(number);
            diagnostics.error_once(span, format!("`{key}` is from {least} to {most}"));
        }
    };
    check("weight", entry.weight.as_ref().map(|it| (it.value as f64, it.span)), 1.0..=1000.0);
    check("line_height", entry.line_height.as_ref().map(|it| (it.value, it.span)), 0.25..=4.0);
    check("dialog_size", entry.dialog_size.as_ref().map(|it| (it.value, it.span)), 1.0..=512.0);
    if let Some(size) = entry.dialog_size.as_ref().filter(|_| !entry.is_for_dialogs()) {
        diagnostics
            .error_once(size.span, "dialogs do not use this font")
            .help("add `\"dialogs\": true`");
    }
}

struct Files<'a> {
    files: AssetFiles<'a>,
    /// By path. The fonts of a collection, and the weights of a variable font, share their file.
    read: BTreeMap<&'a str, Option<Arc<Vec<u8>>>>,
}

impl<'a> Files<'a> {
    fn face(&mut self, entry: &'a FontEntry, diagnostics: &mut Diagnostics) -> Option<Face> {
        let path = &entry.file;
        if path.starts_with(PREFIX) {
            let font = Font::built_in(path);
            if font.is_none() {
                diagnostics.unknown(path.span, "built-in font", path, Font::NAMES);
            }
            return Some(font?.faces()[0].clone());
        }
        let keep = |file: &[u8]| match file.len() {
            ..=MAX_FILE_BYTES => Ok((Arc::new(file.to_vec()), file.len())),
            _ => Err(format!("a font's file may take {} MB", MAX_FILE_BYTES >> 20)),
        };
        let read =
            self.read.entry(path).or_insert_with(|| self.files.load(path, diagnostics, keep));
        let index = entry.index.map_or(0, |index| index.try_into().unwrap_or(u32::MAX));
        let weight = entry.weight.as_ref().map_or(400.0, |weight| weight.value as f32);
        let face =
            FontFile::parse(read.clone()?, index, weight).and_then(Face::shaped).map_err(|cause| {
                diagnostics.error(path.span, format!("cannot load {}: {cause}", quoted(path)));
            });
        face.ok()
    }
}
