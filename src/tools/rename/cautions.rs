//! What a rename could not follow, for its user to look at.

use std::collections::BTreeSet;

use super::survey::Survey;
use super::symbol::{Sort, Symbol, Use};
use crate::base::Span;
use crate::base::words::{continues_identifier, quoted};

pub fn warnings(old: &Symbol, survey: &Survey) -> Vec<String> {
    let (found, name) = (&survey.found, quoted(&old.name));
    let mut warnings = Vec::new();
    let computed =
        found.computed.iter().filter(|(sort, _)| *sort == old.sort).map(|(_, span)| *span);
    let is_its_table = |table: &Symbol| table.member(Sort::Column, &old.name) == *old;
    let columns = found.computed_columns.iter().filter(|(table, _)| is_its_table(table));
    if let Some(places) = listed(computed.chain(columns.map(|(_, span)| *span)), survey) {
        let (noun, verb) = (
            old.sort.noun(),
            match old.sort {
                Sort::Kind | Sort::State | Sort::Element => "printed or used as text",
                Sort::Placement => "computed or printed",
                _ => "computed",
            },
        );
        let mut warning = format!(
            "the name of a {noun} is {verb} while the game runs, which a rename cannot follow: {places}"
        );
        let texts = found.texts.iter().filter(|text| text.name == old.name).map(|text| text.span);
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
    if let Some(places) = listed(found.unreadable.iter().copied().filter(has_the_name), survey) {
        warnings.push(format!(
            "{name} is left as it is in an expression that has a syntax error: {places}"
        ));
    }
    warnings
}

/// Says so if the rename reaches further, or less far, than its user may think.
pub fn notes(old: &Symbol, uses: &[&Use], survey: &Survey) -> Vec<String> {
    let mut notes = Vec::new();
    let declarations = || uses.iter().filter(|used| used.is_declaration).map(|used| used.span);
    if let Some(places) = listed(declarations(), survey).filter(|_| declarations().count() > 1) {
        notes.push(format!("several components declare it: {places}"));
    }
    let namesake = Sort::Placement.named(&old.name);
    if old.sort == Sort::Kind && survey.found.uses.iter().any(|used| used.symbol == namesake) {
        notes.push(format!(
            "the placement {} keeps its name; rename it as a `placement`",
            quoted(&old.name)
        ));
    }
    notes
}

fn listed(spans: impl Iterator<Item = Span>, survey: &Survey) -> Option<String> {
    const MOST_LISTED: usize = 8;
    let spans: BTreeSet<Span> = spans.collect();
    let mut places: Vec<String> =
        spans.into_iter().map(|span| survey.sources.locate(span)).collect();
    places.dedup();
    if places.len() > MOST_LISTED {
        let more = places.split_off(MOST_LISTED).len();
        places.push(format!("and {more} more"));
    }
    (!places.is_empty()).then(|| places.join(", "))
}
