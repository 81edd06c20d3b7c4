//! The names that `game.json` and the graphs declare, and the keys that refer to them.

use std::sync::Arc;

use crate::base::Access::{Declare, Read, Set};
use crate::base::{Namespace, Sources, Symbol, SymbolIndex, SymbolKind};
use crate::content::format::{GameFile, GraphFile, Json, Named, Spanned};
use crate::lang::check::SAVED_AS;
use crate::lang::check::expression::Locator;
use crate::world::{Catalog, Property};

/// Records each key as the declaration of a name.
pub fn index_keys<T>(keys: &Named<T>, among: impl Into<Namespace>, symbols: &mut SymbolIndex) {
    let among = among.into();
    keys.keys().for_each(|name| symbols.string(Declare, among.clone(), name, name.span));
}

pub fn index_game(game: &GameFile, known: (&Catalog, &Sources), symbols: &mut SymbolIndex) {
    use SymbolKind::*;
    index_keys(&game.variables, Global, symbols);
    index_keys(&game.structures, Structure, symbols);
    for (name, fields) in game.structures.iter() {
        let fields = fields.keys().filter(|field| field.value != SAVED_AS);
        fields.for_each(|field| {
            symbols.string(Declare, Field.of(Structure.named(name)), field, field.span)
        });
    }
    index_keys(&game.events, Event, symbols);
    for (name, values) in game.events.iter() {
        index_keys(values, EventValue.of(Event.named(name)), symbols);
    }
    game.states.iter().for_each(|name| symbols.string(Declare, State, name, name.span));
    for name in game.grid.iter().flat_map(|grid| &grid.elements) {
        symbols.string(Read, Element, name, name.span);
    }
    index_keys(&game.tables, Table, symbols);
    for (name, entry) in game.tables.iter() {
        let table = Arc::new(Table.named(name));
        index_keys(&entry.columns, Column.of(table.clone()), symbols);
        for (key, cell) in entry.rows.iter().flat_map(Named::iter) {
            match key.as_str() {
                "name" => symbols.literal(Declare, Row.of(table.clone()), cell.span),
                _ => symbols.string(Read, Column.of(table.clone()), key, key.span),
            }
        }
    }
    index_keys(&game.objects, Kind, symbols);
    for (kind, entry) in game.objects.iter() {
        index_keys(&entry.markers, Marker, symbols);
        entry.components.iter().for_each(|name| symbols.string(Read, Component, name, name.span));
        for name in entry.shared.keys() {
            symbols.string(Set, Shared, name, name.span);
            symbols.holders.insert(name.span.unquoted(), Kind.named(kind));
        }
        index_start_values(kind, [&entry.instance, &entry.transform.0], known, symbols);
    }
    for entry in game.placements() {
        symbols.string(Read, Kind, &entry.object, entry.object.span);
        entry.name.iter().for_each(|name| symbols.string(Declare, Placement, name, name.span));
        index_start_values(&entry.object, [&entry.instance, &entry.transform.0], known, symbols);
    }
}

fn index_start_values(
    kind: &str,
    [instance, transform]: [&Named<Spanned<Json>>; 2],
    known: (&Catalog, &Sources),
    symbols: &mut SymbolIndex,
) {
    instance.keys().for_each(|key| index_instance_key(key, Some(kind), known, symbols));
    for (key, json) in transform.iter().filter(|(_, json)| json.as_text().is_some()) {
        if let Some(named) = Property::named(key).and_then(Property::symbol_kind) {
            symbols.literal(Read, named, json.span);
        }
    }
}

/// The key of a start value for an object of `kind`: `bonus`, `slotNumber.slot` or `transform.size`.
pub fn index_instance_key(
    key: &Spanned<String>,
    kind: Option<&str>,
    (catalog, sources): (&Catalog, &Sources),
    symbols: &mut SymbolIndex,
) {
    use SymbolKind::{Field, Instance, Kind, Structure};
    if !symbols.is_recording() {
        return;
    }
    let Some((first, second)) = key.split_once('.') else {
        if catalog.structures.find(key).is_some() {
            return symbols.string(Read, Structure, key, key.span);
        }
        symbols.holders.extend(kind.map(|kind| (key.span.unquoted(), Kind.named(kind))));
        return symbols.string(Set, Instance, key, key.span);
    };
    let locator = Locator::new(sources.text(key.span), key.span, key);
    let spans = [0..first.len(), first.len() + 1..key.len()].map(|range| locator.span(&range));
    if first == "transform" {
        return symbols.word(Set, SymbolKind::Property, second, spans[1]);
    }
    symbols.word(Read, Structure, first, spans[0]);
    symbols.word(Set, Field.of(Structure.named(first)), second, spans[1]);
}

pub fn index_graph(file: &GraphFile, graph: &Arc<Symbol>, symbols: &mut SymbolIndex) {
    use SymbolKind::*;
    let own = |kind: SymbolKind| kind.of(graph.clone());
    file.name().iter().for_each(|name| symbols.string(Declare, graph.kind, name, name.span));
    file.uses.iter().for_each(|name| symbols.string(Read, Structure, name, name.span));
    for (kind, variables) in [(Shared, &file.shared), (Instance, &file.instance)] {
        index_keys(variables, kind, symbols);
        let names = variables.keys().map(|name| name.span.unquoted());
        symbols.holders.extend(names.map(|name| (name, Symbol::clone(graph))));
    }
    index_keys(&file.locals, own(Local), symbols);
    index_keys(&file.inputs, own(Input), symbols);
    index_keys(&file.outputs, own(Output), symbols);
    index_keys(&file.nodes, own(Node), symbols);
    for (id, node) in file.nodes.iter() {
        if let Some(modes) = node.0.object("modes") {
            index_keys(modes, Mode.of(own(Node).named(id)), symbols);
        }
    }
    let drawn = file.framed().chain(file.layout.keys());
    drawn.for_each(|id| symbols.string(Read, own(Node), id, id.span));
}
