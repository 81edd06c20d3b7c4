//! The animations that a sprite's file gives, whose names start with the sprite's.

use std::collections::BTreeSet;

use super::survey::Survey;
use crate::base::{Access, Symbol, SymbolKind, Use};

/// Their names, if the symbol is such a sprite.
pub fn of_sprite<'s>(symbol: &Symbol, survey: &'s Survey) -> BTreeSet<&'s str> {
    let animations = &survey.game.catalog().animations;
    let shows_it = |name: &&str| {
        let sprite = animations.get(name).and_then(|animation| animation.sprite.as_ref());
        symbol.kind == SymbolKind::Sprite && sprite.is_some_and(|sprite| sprite.name == symbol.name)
    };
    let mut names = BTreeSet::from_iter(animations.names().filter(shows_it));
    for declared in uses(survey).filter(|used| used.access == Access::Declare) {
        names.remove(&*declared.symbol.name);
    }
    names
}

/// Of every animation.
pub fn uses(survey: &Survey) -> impl Iterator<Item = &Use> {
    survey.symbols.uses.iter().filter(|used| used.symbol.kind == SymbolKind::Animation)
}
