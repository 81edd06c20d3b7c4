//! The names in `game.json`.

use super::typing::named_by;
use super::{Finder, inside, texts};
use crate::base::Type;
use crate::content::format::{
    CellEntry, Declaration, GameFile, Json, Named, Spanned, TableEntry, TransformEntry,
};
use crate::tools::rename::symbol::{Mention, Sort, Symbol};
use crate::world::Property;

impl<'a> Finder<'a> {
    pub fn game(&mut self, game: &'a GameFile) {
        self.variables(&game.variables, |name| Sort::Global.named(name));
        for (name, fields) in game.structures.iter() {
            let structure = Sort::Structure.named(name);
            self.variables(fields, |field| structure.member(Sort::Field, field));
            self.declare(structure, name.span);
        }
        for (name, values) in game.events.iter() {
            let event = Sort::Event.named(name);
            for (value, _) in values.iter() {
                self.declare(event.member(Sort::EventValue, value), value.span);
            }
            self.declare(event, name.span);
        }
        for state in &game.states {
            self.declare(Sort::State.named(state), state.span);
        }
        if let Some(grid) = &game.grid {
            grid.elements.iter().for_each(|name| self.refer(Sort::Element.named(name), name.span));
            grid.outside.iter().for_each(|cell| self.cell(cell));
        }
        for (name, table) in game.tables.iter() {
            self.table(name, table);
        }
        for (kind, object) in game.objects.iter() {
            self.declare(Sort::Kind.named(kind), kind.span);
            for component in &object.components {
                self.refer(Sort::Component.named(component), component.span);
            }
            for (name, value) in object.shared.iter() {
                self.refer(Sort::Shared.named(name), name.span);
                self.hold(inside(name.span), Some(Sort::Kind.named(kind)));
                self.start_value(kind, &format!("@{}", name.value), value);
            }
            self.start_values(kind, &object.instance, &object.transform);
        }
        for placement in game.placements() {
            self.refer(Sort::Kind.named(&placement.object), placement.object.span);
            if let Some(name) = &placement.name {
                self.declare(Sort::Placement.named(name), name.span);
            }
            self.start_values(&placement.object, &placement.instance, &placement.transform);
        }
    }

    pub(super) fn variables(
        &mut self,
        written: &Named<Declaration>,
        symbol: impl Fn(&str) -> Symbol,
    ) {
        for (name, Declaration(json)) in written.iter() {
            self.declare(symbol(name), name.span);
            let ty = json.get("type").and_then(|ty| Type::parse(ty.as_text()?));
            self.literal(json.get("value").unwrap_or(json), ty.as_ref());
        }
    }

    pub(super) fn cell(&mut self, CellEntry(json): &CellEntry) {
        self.literal(json.get("type").unwrap_or(json), Some(&Type::Element));
    }

    fn table(&mut self, name: &Spanned<String>, entry: &TableEntry) {
        let table = Sort::Table.named(name);
        for (column, _) in entry.columns.iter() {
            self.declare(table.member(Sort::Column, column), column.span);
        }
        let shape = self.catalog.tables.get(name);
        for (column, cell) in entry.rows.iter().flat_map(Named::iter) {
            let ty = shape.and_then(|shape| shape.columns.get(column));
            if ty.is_some() {
                self.refer(table.member(Sort::Column, column), column.span);
            }
            self.literal(cell, ty);
        }
        if let Some((file, shape)) = entry.sheet.zip(shape) {
            self.sheet(file, &table, &shape.columns);
        }
        self.declare(table, name.span);
    }

    fn start_values(
        &mut self,
        kind: &str,
        instance: &'a Named<Spanned<Json>>,
        TransformEntry(transform): &'a TransformEntry,
    ) {
        for (key, value) in instance.iter() {
            self.instance_key(key, Some(kind));
            self.start_value(kind, key, value);
        }
        self.this = Some(Sort::Kind.named(kind));
        for (property, value) in transform.iter() {
            match value.value {
                Json::Object(_) => self.input(value),
                _ => self.literal(value, Property::named(property).map(Property::ty).as_ref()),
            }
        }
        self.this = None;
    }

    fn start_value(&mut self, kind: &str, field: &str, value: &Spanned<Json>) {
        let catalog = self.catalog;
        let slot =
            catalog.fields.find(field).and_then(|field| catalog.kinds.get(kind)?.slot(field));
        self.literal(value, slot.map(|slot| &slot.ty));
    }

    fn literal(&mut self, json: &Spanned<Json>, ty: Option<&Type>) {
        self.typed_texts(texts(json), ty);
    }

    /// The texts in a value of type `ty`, which decides whether they are names.
    pub(super) fn typed_texts(&mut self, texts: Vec<Mention>, ty: Option<&Type>) {
        match ty.and_then(named_by) {
            Some(sort) => texts.iter().for_each(|text| self.add(sort.named(&text.name), text)),
            None => self.found.texts.extend(texts),
        }
    }
}
