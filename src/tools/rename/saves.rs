//! Players' saves hold names, and no rename can reach them. So `saved_as` keeps the name that they use.

use std::collections::BTreeSet;

use super::edits::{Edit, gap_before};
use super::survey::Survey;
use crate::base::{Id, Span, Symbol, SymbolKind, Type};
use crate::content::format::{Json, Named, Spanned, library, parse_json};
use crate::lang::check::{Operation, SAVED_AS};

const KEY: &str = "saved_as";
/// The keys that `wireplay fmt` puts before it.
const EARLIER_KEYS: [&str; 8] =
    ["$schema", "format", "element", "keys", "type", "value", "saved", KEY];

/// The edit that lets saves be read as before once `old` is called `new`, if they need one.
pub fn keep_saved_name(old: &Symbol, new: &str, declared: Span, survey: &Survey) -> Option<Edit> {
    let catalog = survey.game.catalog();
    let (saved, is_in_saves) = (&catalog.saved, survey.game.may_save_names());
    let path: &[&str] = match old.kind {
        SymbolKind::Global => {
            let variable = catalog.globals.find(&old.name)?;
            saved.variables.iter().find(|(_, id)| **id == variable)?;
            &["variables", &old.name]
        }
        SymbolKind::NamedInput if saves_inputs(survey) => &["inputs", &old.name],
        SymbolKind::Kind if is_in_saves => &["objects", &old.name],
        SymbolKind::Element if is_in_saves => &[],
        SymbolKind::Structure if may_save(&old.name, survey) => &["structures", &old.name],
        SymbolKind::Field
            if let Some(owner) = old.owner.as_ref().filter(|it| may_save(&it.name, survey)) =>
        {
            &["structures", &owner.name, &old.name]
        }
        _ => return None,
    };
    let file = parse_json(&survey.sources.file(declared.file).text, declared.file)?;
    let owner = path.iter().try_fold(&file, |json, key| json.get(key))?;
    let key = if old.kind == SymbolKind::Structure { SAVED_AS } else { KEY };
    let entry = format!("\"{key}\": {}", serde_json::Value::from(&*old.name));
    if old.kind == SymbolKind::NamedInput && owner.as_object().is_none() {
        let text = format!("{{ \"keys\": {}, {entry} }}", survey.sources.text(owner.span));
        return Some(Edit { span: owner.span, text });
    }
    let Some(Named(entries)) = owner.as_object() else {
        // A field that is only its start value takes the long form.
        let structure = catalog.structures.get(&old.owner.as_ref()?.name)?;
        let (ty, start) =
            (&structure.fields[structure.position(&old.name)?].ty, survey.sources.text(owner.span));
        return Some(Edit {
            span: owner.span,
            text: format!("{{ \"type\": \"{ty}\", \"value\": {start}, {entry} }}"),
        });
    };
    match entries.iter().position(|(known, _)| known.value == key) {
        None => {
            Some(add(owner, if key == KEY { &EARLIER_KEYS } else { &[] }, entries, &entry, survey))
        }
        Some(at) if entries[at].1.as_text() == Some(new) => {
            // A comment beside the key must stay, so then the key does too.
            Some(remove(owner, entries, at))
                .filter(|edit| !survey.sources.text(edit.span).contains('/'))
        }
        Some(_) => None,
    }
}

/// Whether one of the game's own graphs saves its inputs, or has the library do so.
fn saves_inputs(survey: &Survey) -> bool {
    let graphs = &survey.programs[0].graphs;
    let own = graphs.iter().filter(|graph| !graph.name.starts_with(library::PREFIX));
    own.flat_map(|graph| graph.model.node_weights()).any(|it| match &it.operation {
        Operation::Call(function) => &*graphs[function.index()].name == library::REBIND,
        other => other.native().is_some_and(|node| node.name == "save_inputs"),
    })
}

/// Whether a save may hold a value of a structure.
fn may_save(structure: &str, survey: &Survey) -> bool {
    let (catalog, mut held) = (survey.game.catalog(), BTreeSet::new());
    let saved = || catalog.saved.variables.iter().map(|(_, &id)| &catalog.globals[id].ty);
    saved().for_each(|ty| ty.add_structures(&mut held));
    // An `any` can be given whatever the graphs work with.
    if survey.game.has_save_nodes() || saved().any(|ty| ty.leaves().contains(&Type::Any)) {
        let vertices =
            survey.programs[0].graphs.iter().flat_map(|graph| graph.model.node_weights());
        vertices.for_each(|vertex| vertex.ty.add_structures(&mut held));
    }
    held.contains(structure)
}

type Entries = [(Spanned<String>, Spanned<Json>)];

fn add(
    owner: &Spanned<Json>,
    earlier: &[&str],
    entries: &Entries,
    entry: &str,
    survey: &Survey,
) -> Edit {
    let at = |place: u32| Span { start: place, end: place, ..owner.span };
    let gap = |key: &Spanned<String>| gap_before(key.span, &survey.sources);
    let earlier = entries.iter().take_while(|(key, _)| earlier.contains(&key.as_str()));
    match (earlier.last(), entries.first()) {
        (Some((key, value)), _) => {
            Edit { span: at(value.span.end), text: format!(",{}{entry}", gap(key)) }
        }
        (None, Some((key, _))) => {
            Edit { span: at(key.span.start), text: format!("{entry},{}", gap(key)) }
        }
        (None, None) => Edit { span: at(owner.span.start + 1), text: format!(" {entry} ") },
    }
}

/// Undoes [`add`].
fn remove(owner: &Spanned<Json>, entries: &Entries, at: usize) -> Edit {
    let (key, value) = &entries[at];
    let (start, end) = match (entries[..at].last(), entries.get(at + 1)) {
        (Some((_, before)), _) => (before.span.end, value.span.end),
        (None, Some((after, _))) => (key.span.start, after.span.start),
        (None, None) => (owner.span.start + 1, owner.span.end - 1),
    };
    Edit { span: Span { start, end, ..owner.span }, text: String::new() }
}
