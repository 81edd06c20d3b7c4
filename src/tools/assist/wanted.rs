//! What belongs at a place in a file: the graph whose names hold there, and the type of its value.

use super::File;
use super::cursor::Cursor;
use crate::base::{Text, Type};
use crate::content::format::GraphKind;
use crate::tools::diagram::{Diagram, Wanted, start_values};
use crate::tools::edit::Slot;
use crate::tools::schema::FileKind::{Game, Graph, Script};
use crate::world::Property;

/// The card and the row of the input that a cursor is in, and its steps from there on.
pub fn input_at<'c>(
    cursor: &'c Cursor,
    diagram: &Diagram,
) -> Option<(usize, usize, &'c [&'c str])> {
    let ["nodes", id, port, rest @ ..] = &cursor.steps[..] else { return None };
    let card = diagram.cards.iter().position(|card| card.id == *id)?;
    diagram.cards[card].inputs.iter().enumerate().find_map(|(row, input)| {
        match (&input.slot, rest) {
            (Slot::Entry(key, name), [first, rest @ ..]) if key == port && name == first => {
                Some((card, row, rest))
            }
            (Slot::Key(key), _) if key == port => Some((card, row, rest)),
            _ => None,
        }
    })
}

impl File<'_> {
    /// Outside a graph, names mean what they would in a Function with no nodes.
    pub(super) fn diagram(self, cursor: &Cursor) -> Diagram {
        let mut diagram = Diagram { kind: GraphKind::Function, ..Diagram::default() };
        match (cursor.kind, &cursor.steps[..]) {
            (Graph, _) => return self.analysis().diagram_with(self.path, &cursor.file.text),
            (Script, ["script", _, "expect"]) => {
                let called = self.analysis().declared.functions.get(cursor.text_in(2, "call"));
                let outputs = called.iter().flat_map(|signature| &signature.outputs);
                (diagram.locals, diagram.local_types) =
                    outputs.map(|(name, ty)| (name.to_string(), ty.clone())).unzip();
            }
            _ => {}
        }
        diagram
    }

    /// What the value at a cursor is to be, whether it is a literal, a wire or an expression.
    pub(super) fn wanted(self, cursor: &Cursor, diagram: &Diagram) -> Wanted {
        let analysis = self.analysis();
        if let Some((card, row, rest)) = input_at(cursor, diagram) {
            let wanted = analysis.wanted_in(diagram, card, row);
            return if rest == [""] { self.item_of(wanted) } else { wanted };
        }
        let (steps, is_item) = match &cursor.steps[..] {
            [steps @ .., "expr"] => (steps, false),
            [steps @ .., ""] if steps != ["always"] => (steps, true),
            steps => (steps, false),
        };
        let depth = steps.len().saturating_sub(1);
        let ty = match (cursor.kind, steps) {
            (Game, [.., "transform", name]) if let Some(property) = Property::named(name) => {
                let literals = analysis.property_choices(property).literals;
                return Wanted { types: vec![property.ty()], literals };
            }
            (Script, ["always", _] | ["script", _, "expect" | "until"]) => Some(Type::Boolean),
            (Script, ["script", _, "value"]) => analysis.type_of(diagram, cursor.text_in(2, "set")),
            (Script, ["script", _, "target" | "on"]) => Some(Type::Object),
            (Script, ["script", _, key]) if *key == "click" || key.starts_with("pointer_") => {
                let is_computed = steps.len() < cursor.steps.len();
                Some(if is_computed { Type::Vector } else { Type::Object })
                    .filter(|_| *key != "pointer_cancel")
            }
            (_, [.., name])
                if let Some((_, ty)) =
                    self.typed_keys(cursor, depth).iter().find(|(it, _)| **it == **name) =>
            {
                Some(ty.clone())
            }
            (Game | Graph, [.., "value"]) => Type::parse(cursor.text_in(depth, "type")),
            _ => None,
        };
        let wanted = ty.map(|ty| analysis.wanting(ty)).unwrap_or_default();
        if is_item { self.item_of(wanted) } else { wanted }
    }

    fn item_of(self, list: Wanted) -> Wanted {
        let item = list.types.iter().find_map(Type::item);
        let mut wanted = item.map(|ty| self.analysis().wanting(ty)).unwrap_or_default();
        let items = list.literals.iter().filter_map(|literal| literal.as_array()).flatten();
        wanted.literals.extend(items.cloned());
        wanted
    }

    /// The keys that the game's own declarations allow in the object at `depth`, outside a graph.
    pub(super) fn typed_keys(self, cursor: &Cursor, depth: usize) -> Vec<(Text, Type)> {
        let (catalog, declared) = (&self.analysis().catalog, &self.analysis().declared);
        let instance = |kind: &str| {
            let values = start_values(kind, catalog).into_iter();
            values.filter(|(name, _)| !name.starts_with("transform.")).collect()
        };
        match (cursor.kind, &cursor.steps[..depth]) {
            (Game, ["objects", kind, "instance"]) => instance(kind),
            (Game, [.., "", "instance"]) => instance(cursor.text_in(depth - 1, "object")),
            (Game, ["objects", kind, "shared"]) => {
                let fields = catalog.kinds.get(kind).into_iter().flat_map(|kind| &kind.fields);
                let named = fields.map(|(id, slot)| (catalog.fields.name(*id), &slot.ty));
                named
                    .filter_map(|(name, ty)| Some((name.strip_prefix('@')?.into(), ty.clone())))
                    .collect()
            }
            (Game, ["tables", table, "rows", _]) => {
                let columns = catalog.tables.get(table).into_iter().flat_map(|table| {
                    table
                        .columns
                        .iter()
                        .map(|(id, ty)| (table.columns.name(id).clone(), ty.clone()))
                });
                [("name".into(), Type::Text)].into_iter().chain(columns).collect()
            }
            (Script, ["script", _, "args"]) => {
                let inputs = declared.function_inputs(cursor.text_in(2, "call"));
                let values = catalog.events.get(cursor.text_in(2, "send")).map(Vec::as_slice);
                inputs.or(values).unwrap_or_default().into()
            }
            (Script, ["saves"] | ["script", _, "save_changed"]) => {
                let saved = &catalog.saved.variables;
                let typed = |(at, id): (usize, &_)| {
                    (saved.name(at).clone(), catalog.globals[*id].ty.clone())
                };
                saved.iter().map(typed).collect()
            }
            _ => Vec::new(),
        }
    }
}
