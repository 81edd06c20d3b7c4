//! The names that players' saves use for the game, and for its variables, kinds, elements and structures.

use crate::base::words::quoted;
use crate::base::{Diagnostics, Id, Names, Span};
use crate::content::format::{GameFile, Json, Spanned, check_length};
use crate::world::SavedNames;

pub fn identity(game: &GameFile, diagnostics: &mut Diagnostics) -> SavedNames {
    let [id, former_id] = [&game.id, &game.former_id].map(|written| {
        written.as_ref().map(|id| {
            check_length(id, id.span, diagnostics);
            id.value.clone()
        })
    });
    SavedNames { id: id.unwrap_or_else(|| game.name.clone()), former_id, ..SavedNames::default() }
}

/// Adds what saves call a thing: its `saved_as`, or else its `name`. No two may be called the same.
pub fn add<I: Id, T>(
    names: &mut Names<I, T>,
    item: T,
    name: &Spanned<String>,
    saved_as: Option<(&str, Span)>,
    diagnostics: &mut Diagnostics,
) {
    let (saved, span) = saved_as.unwrap_or((name, name.span));
    if saved_as.is_some() {
        check_length(saved, span, diagnostics);
    }
    if names.find(saved).is_some() {
        diagnostics
            .error_once(span, format!("saves would call two things {}", quoted(saved)))
            .note("one of them has that name as its `saved_as`, which keeps its old saves readable")
            .help("give the newer one a `saved_as` that nothing else has");
    }
    names.add(saved, item);
}

pub fn written(saved_as: Option<&Spanned<String>>) -> Option<(&str, Span)> {
    saved_as.map(|name| (name.as_str(), name.span))
}

/// The same for a `saved_as` that has not been checked to be text.
pub fn text<'a>(
    saved_as: Option<&'a Spanned<Json>>,
    diagnostics: &mut Diagnostics,
) -> Option<(&'a str, Span)> {
    let json = saved_as?;
    if json.as_text().is_none() {
        diagnostics.error(json.span, format!("expected text, found {}", json.described()));
    }
    Some((json.as_text()?, json.span))
}
