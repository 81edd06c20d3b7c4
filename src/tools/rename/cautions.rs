//! What a rename could not follow, for its user to look at.

use std::collections::BTreeSet;

use super::survey::Survey;
use crate::base::words::{continues_identifier, quoted};
use crate::base::{Access, Span, Symbol, SymbolKind, Type, Use};
use crate::content::format::library;
use crate::world;

pub fn warnings(old: &Symbol, survey: &Survey) -> Vec<String> {
    use SymbolKind::*;
    let (found, name) = (&survey.symbols, quoted(&old.name));
    let mut warnings = Vec::new();
    let computed = found.computed.iter().filter(|(among, _)| {
        among.kind == old.kind && (among.owner.is_none() || among.owner == old.owner)
    });
    if let Some(places) = listed(computed.map(|(_, span)| *span), survey) {
        let verb = match old.kind {
            Kind | State | Element | Sprite | Tilemap | Tag | TileType => "printed or used as text",
            Placement | Animation | Timeline | Structure | Field | Row => "computed or printed",
            _ => "computed",
        };
        let noun = old.kind.noun();
        let mut warning = format!(
            "the name of some {noun} is {verb} while the game runs, and a rename cannot follow that; check {places}"
        );
        let texts = found.texts.iter().filter(|text| text.text == old.name).map(|text| text.span);
        if let Some(places) = listed(texts, survey) {
            warning += &format!("; the text {name} is left as it is at {places}");
        }
        warnings.push(warning);
    }
    let has_the_name = |span: &Span| {
        let text = survey.sources.text(*span);
        text.match_indices(&*old.name).any(|(at, name)| {
            !text[..at].ends_with(continues_identifier)
                && !text[at + name.len()..].starts_with(continues_identifier)
        })
    };
    if let Some(places) = listed(found.unchecked.iter().copied().filter(has_the_name), survey) {
        warnings
            .push(format!("{name} is left as it is in an expression that has an error: {places}"));
    }
    let vertices =
        survey.programs.iter().flat_map(|it| &*it.graphs).flat_map(|it| it.model.node_weights());
    let is_by_kind =
        |ty: &Type| old.kind == Kind && matches!(ty, Type::Map(types) if types[0] == Type::Kind);
    let by_kind = vertices.filter(|it| is_by_kind(&it.ty)).map(|it| it.place.span);
    if let Some(places) =
        listed(by_kind.filter(|&span| survey.programs[0].sources.has(span)), survey)
    {
        warnings.push(format!(
            "a map lists kinds in order of name, which this rename may change; check {places}"
        ));
    }
    if survey.has_checksums && world::Property::holds_names_of(old.kind) {
        let noun = old.kind.noun();
        let advice = "renew them with `wireplay test --update`";
        warnings.push(format!("the checksums in recordings depend on {noun} names; {advice}"));
    }
    warnings
}

/// Tells where the rename changes more, or less, than its user may expect.
pub fn notes(old: &Symbol, uses: &[&Use], survey: &Survey) -> Vec<String> {
    let mut notes = Vec::new();
    let declarations =
        || uses.iter().filter(|used| used.access == Access::Declare).map(|used| used.span);
    if let Some(places) = listed(declarations(), survey).filter(|_| declarations().count() > 1) {
        notes.push(format!("it is declared in several places, and renamed in all: {places}"));
    }
    let namesake = SymbolKind::Placement.named(&old.name);
    if old.kind == SymbolKind::Kind && survey.symbols.uses.iter().any(|it| it.symbol == namesake) {
        notes.push(format!("{namesake} keeps its name; rename it as a `placement`"));
    }
    notes
}

fn listed(spans: impl Iterator<Item = Span>, survey: &Survey) -> Option<String> {
    const MOST_LISTED: usize = 8;
    let spans: BTreeSet<Span> = spans.collect();
    let mut places: Vec<String> =
        spans.into_iter().map(|span| survey.sources.locate(span)).collect();
    places.dedup();
    places.retain(|place| !library::has_path(place));
    if places.len() > MOST_LISTED {
        let more = places.split_off(MOST_LISTED).len();
        places.push(format!("and {more} more"));
    }
    (!places.is_empty()).then(|| places.join(", "))
}
