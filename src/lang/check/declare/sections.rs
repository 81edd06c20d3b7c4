//! Checks the rows of the `sections!` table. The function that has a section's key as its name
//! adds that section's entries to the catalog.

use super::Context;
use super::animations::{animations, timelines};
use super::fonts::fonts;
use super::particles::particles;
use super::sounds::sounds;
use super::sprites::sprites;
use super::tiles::{tilemaps, tilesets};
use crate::base::{Access, Diagnostics, Key, Names, SymbolKind, sections};
use crate::content::format::{KeyName, Spanned};
use crate::lang::check::symbols::index_keys;
use crate::world::Catalog;

macro_rules! declare_sections {
    ($($(#[$help:meta])* $kind:ident $key:ident: $entry:ty => $kept:ty, $noun:literal;)*) => {
        pub fn declare(catalog: &mut Catalog, context: &mut Context) {
            $(
                index_keys(&context.game.$key, SymbolKind::$kind, &mut context.diagnostics.symbols);
                $key(catalog, context);
            )*
        }
    };
}

sections!(declare_sections);

/// The entry of an earlier section that `name` refers to. It records the use, and reports an unknown name.
pub fn entry_named<'c, T>(
    section: &'c Names<usize, T>,
    kind: SymbolKind,
    name: &Spanned<String>,
    diagnostics: &mut Diagnostics,
) -> Option<&'c T> {
    diagnostics.symbols.string(Access::Read, kind, name, name.span);
    let found = section.get(name);
    if found.is_none() {
        diagnostics.unknown(name.span, kind.noun(), name, section.names());
    }
    found
}

fn contexts(catalog: &mut Catalog, context: &mut Context) {
    for (name, is_on) in context.game.contexts.sorted() {
        if catalog.contexts.len() == Catalog::MAX_CONTEXTS {
            let message = format!("a game has at most {} input contexts", Catalog::MAX_CONTEXTS);
            context.diagnostics.error(name.span, message);
        }
        catalog.contexts.add(name, *is_on);
    }
}

fn inputs(catalog: &mut Catalog, context: &mut Context) {
    const MOST: usize = 1024;
    let diagnostics = &mut *context.diagnostics;
    for (name, entry) in context.game.inputs.sorted() {
        let (keys, saved_as) = entry.parts();
        super::saved::add(
            &mut catalog.saved.inputs,
            (),
            name,
            super::saved::written(saved_as),
            diagnostics,
        );
        if catalog.inputs.len() == MOST {
            diagnostics.error(name.span, format!("a game has at most {MOST} named inputs"));
        }
        let key = |KeyName(name): &KeyName| {
            let key = Key::named(name);
            if key.is_none() && !diagnostics.is_wrong(name.span) {
                unknown_key(name, diagnostics);
            }
            key
        };
        catalog.inputs.add(name, Key::distinct(keys.iter().filter_map(key)));
    }
}

pub fn unknown_key(name: &Spanned<String>, diagnostics: &mut Diagnostics) {
    diagnostics.unknown(name.span, "key", name, Key::NAMES.iter().copied()).or_help(Key::HELP);
}
