//! Checks scripts and unplaced `contents` only for the names in them. Loading a game leaves both out,
//! so their errors go to [`Diagnostics::indexing`].

use rustc_hash::FxHashSet;

use crate::base::{Access, Diagnostics, Id, Sources, SymbolKind, Type};
use crate::content::format::{CommandEntry, GameFile, PointerPosition, ScriptFile, TraceEntry};
use crate::lang::check::{Returned, Scope, Snippets, Vocabulary, declared_cell, literal, snippet};
use crate::world::{Catalog, Property};

/// The `contents` of each kind that is neither a scene nor a location.
pub(in crate::lang::check) fn index_unplaced(
    game: &GameFile,
    scope: Scope,
    quiet: &mut Diagnostics,
) {
    let catalog = scope.catalog;
    let places = game.scenes.iter().chain(game.map.iter().flat_map(|map| &map.locations));
    let placed: FxHashSet<&str> = places.map(|entry| entry.object.as_str()).collect();
    let unplaced = game.objects.iter().filter(|(name, _)| !placed.contains(name.as_str()));
    for entry in unplaced.flat_map(|(_, kind)| &kind.contents) {
        let Some(kind) = catalog.kinds.find(&entry.object) else { continue };
        for (key, json) in entry.instance.iter() {
            let ty = catalog
                .fields
                .find(key)
                .and_then(|field| catalog.field_type(&catalog.kinds[kind], field));
            literal::typed(json, ty.unwrap_or(&Type::Any), catalog, quiet);
        }
        for (key, json) in entry.transform.0.iter() {
            if let Some(property) = Property::named(key) {
                snippet::follower((kind, property, json), &[], scope, quiet);
            }
        }
    }
}

pub fn index_script(
    file: &ScriptFile,
    vocabulary @ (catalog, ..): Vocabulary,
    sources: &Sources,
    quiet: &mut Diagnostics,
) {
    file.trace.iter().for_each(|trace| index_filters(trace, catalog, quiet));
    let mut snippets = Snippets::new(vocabulary, sources, quiet);
    for text in &file.always {
        snippets.expression(text, &Type::Any);
    }
    for command in file.script.iter().map(|it| &it.value) {
        let CommandEntry { click, pointer_down, pointer_up, pointer_move, target, on, .. } =
            command;
        let returned = command.call.as_ref().map(|function| {
            snippets.call_inputs(function, command.args.as_deref());
            Returned { function, has_self: on.is_some() }
        });
        for text in [&command.until, &command.expect, &command.print].into_iter().flatten() {
            snippets.expression_after(returned, text, &Type::Any);
        }
        let positions = [click, pointer_down, pointer_up, pointer_move].into_iter().flatten();
        for json in positions.map(|PointerPosition(json)| json).chain(target).chain(on) {
            snippets.input(json, &Type::Object);
        }
        if let (Some(variable), Some(value)) = (&command.set, &command.value) {
            snippets.assignment(variable, value);
        }
        if let Some(event) = &command.send {
            snippets.diagnostics.symbols.string(Access::Send, SymbolKind::Event, event, event.span);
            snippets.event_values(event, command.args.as_deref(), event.span);
        }
        for (_, cell) in command.set_cells.iter().flat_map(|cells| cells.legend.iter()) {
            declared_cell(cell, catalog, snippets.diagnostics);
        }
        snippets.graphs.clear();
    }
}

/// A name in a filter selects everything that has it, so one name may be several uses.
fn index_filters(trace: &TraceEntry, catalog: &Catalog, quiet: &mut Diagnostics) {
    use SymbolKind::{Component, Element, Function, Kind, Placement};
    let mut uses = Vec::from_iter(trace.elements.iter().map(|name| (Element, name)));
    for name in &trace.graphs {
        uses.extend([Component, Function, Element].map(|kind| (kind, name)));
    }
    for name in &trace.objects {
        let kind = catalog.kinds.find(name);
        let placed = catalog.placement_names.get(name).and_then(|id| catalog.scene.get(id.index()));
        uses.extend(kind.map(|_| (Kind, name)));
        // The filter selects a placement of that same kind whatever its name is.
        uses.extend(placed.filter(|it| Some(it.kind) != kind).map(|_| (Placement, name)));
    }
    for (kind, name) in uses {
        quiet.symbols.string(Access::Read, kind, name, name.span);
    }
}
