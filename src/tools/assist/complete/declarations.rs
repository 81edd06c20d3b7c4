//! What can stand outside a graph's nodes: the schemas' keys and words, and the game's own names.

use serde_json::Value;

use super::Proposal;
use super::template::{blank_of_schema, blank_of_type, entry, object};
use crate::base::{Access, SymbolKind};
use crate::content::format::GraphKind;
use crate::content::format::library::PREFIX;
use crate::tools::assist::cursor::Cursor;
use crate::tools::assist::schema::Forms;
use crate::tools::assist::{File, category_of};
use crate::tools::diagram::{Category, Diagram};
use crate::tools::schema::FileKind::{Game, Graph, Script};
use crate::tools::schema::hints;

impl File<'_> {
    pub(super) fn in_declarations(self, cursor: &Cursor, diagram: &Diagram) -> Vec<Proposal> {
        if !cursor.is_key {
            return self.declared_values(cursor, diagram);
        }
        let typed = self.typed_keys(cursor, cursor.steps.len() - 1).into_iter();
        let mut keys = Vec::from_iter(
            typed.map(|(name, ty)| Proposal::key(&name, &blank_of_type(&ty)).detailed(ty)),
        );
        keys.extend(self.schema_keys(cursor));
        match (cursor.kind, &cursor.steps[..]) {
            (Graph, [_]) => {
                keys.retain(|key| owner_of(&key.label).is_none_or(|kind| kind == diagram.kind))
            }
            (Graph, ["layout", _]) => {
                let place = blank_of_schema(&Forms::at(Graph, &cursor.steps));
                keys.extend(diagram.cards.iter().map(|card| Proposal::key(&card.id, &place)));
            }
            _ => {}
        }
        keys
    }

    /// Those that are required come first, and each brings the keys that it cannot do without.
    pub(super) fn schema_keys(self, cursor: &Cursor) -> Vec<Proposal> {
        let forms = Forms::at(cursor.kind, &cursor.steps[..cursor.steps.len() - 1]);
        let required = Vec::from_iter(forms.all("required").take(1).flat_map(texts));
        let mut keys = Vec::from_iter(forms.keys());
        keys.sort_by_key(|key| (!required.contains(key), key.starts_with('$')));
        let proposal = |key: &str| {
            let needed = forms.all("dependencies").flat_map(|needs| texts(&needs[key]));
            let entries = [key].into_iter().chain(needed.filter(|it| !cursor.has_sibling(it)));
            let entries =
                Vec::from_iter(entries.map(|key| entry(key, &blank_of_schema(&forms.below(key)))));
            Proposal::new(key, Category::Key, entries.join(", ")).helped(forms.below(key).help())
        };
        keys.into_iter().map(proposal).collect()
    }

    fn declared_values(self, cursor: &Cursor, diagram: &Diagram) -> Vec<Proposal> {
        let (analysis, forms) = (self.analysis(), Forms::at(cursor.kind, &cursor.steps));
        let wanted = self.wanted(cursor, diagram);
        let blanks = wanted.types.iter().map(blank_of_type).chain([blank_of_schema(&forms)]);
        let mut values = Vec::from_iter(blanks.filter_map(Proposal::form));
        for kind in named_at(cursor) {
            let names = self
                .names(kind)
                .into_iter()
                .filter(|name| !self.is_only_typed(cursor, (kind, name)));
            values.extend(
                names.map(|name| Proposal::name(&name, category_of(kind)).detailed(kind.noun())),
            );
        }
        if let (Graph, ["frames", _, "nodes", _]) = (cursor.kind, &cursor.steps[..]) {
            let nodes = diagram.cards.iter().map(|card| &card.id);
            let ids = nodes.chain(diagram.comments.iter().map(|comment| &comment.id));
            values.extend(ids.map(|id| Proposal::name(id, Category::Node)));
        }
        if named_at(cursor) == [SymbolKind::Function] {
            values = self.with_arguments(cursor, values);
        }
        let paths = forms.all(hints::FILES).flat_map(|hint| hints::files(hint, self.folder));
        values.extend(paths.map(|path| Proposal::name(&path, Category::File)));
        values.extend(
            forms
                .literals()
                .iter()
                .map(|(it, help)| Proposal::literal(it, Category::Value).helped(help)),
        );
        values.extend(wanted.literals.iter().map(|it| Proposal::literal(it, Category::Value)));
        if forms.is("TypeName") {
            let types = analysis
                .catalog
                .structures
                .names()
                .flat_map(|name| [name.into(), format!("list<{name}>")]);
            values.extend(types.map(|name: String| Proposal::name(&name, Category::Structure)));
        }
        // An object, by the keys that each of its forms must have.
        for keys in forms.all("required").map(|keys| Vec::from_iter(texts(keys))) {
            let Some(first) = keys.first() else { continue };
            let entries = keys.iter().map(|key| entry(key, &blank_of_schema(&forms.below(key))));
            values.push(
                Proposal::new(first, Category::Keyword, object(entries))
                    .helped(forms.below(first).help()),
            );
        }
        values
    }

    fn names(self, kind: SymbolKind) -> Vec<String> {
        let analysis = self.analysis();
        if kind == SymbolKind::Function {
            return analysis.functions();
        }
        if kind == SymbolKind::Event || analysis.catalog.declared(kind).is_some() {
            let names = analysis.declared_names(kind).literals;
            return names.iter().filter_map(Value::as_str).map(String::from).collect();
        }
        let uses = analysis
            .symbols
            .uses
            .iter()
            .filter(|it| it.access == Access::Declare && it.symbol.kind == kind);
        uses.map(|it| it.symbol.name.to_string()).filter(|name| !name.starts_with(PREFIX)).collect()
    }

    /// Whether an event or a timer has this name only because it is being typed in a graph.
    pub(super) fn is_only_typed(self, cursor: &Cursor, (kind, name): (SymbolKind, &str)) -> bool {
        let uses = self
            .analysis()
            .symbols
            .uses
            .iter()
            .filter(|it| it.symbol.kind == kind && *it.symbol.name == *name);
        matches!((cursor.kind, kind), (Graph, SymbolKind::Event | SymbolKind::Timer))
            && cursor.item().json.as_text() == Some(name)
            && uses.count() < 2
    }
}

fn texts(array: &Value) -> impl Iterator<Item = &str> {
    array.as_array().into_iter().flatten().filter_map(Value::as_str)
}

/// The one kind of graph that may have a key, if not all may.
fn owner_of(key: &str) -> Option<GraphKind> {
    match key {
        "component" | "shared" | "instance" | "uses" | "random" => Some(GraphKind::Component),
        "function" | "inputs" | "outputs" => Some(GraphKind::Function),
        "element" | "colors" | "hidden" | "saved_as" => Some(GraphKind::Element),
        _ => None,
    }
}

/// What a text at the cursor is the name of.
fn named_at(cursor: &Cursor) -> Vec<SymbolKind> {
    use SymbolKind::*;
    let kinds: &[SymbolKind] = match (cursor.kind, &cursor.steps[..]) {
        // A property's names come with its type.
        (Game, [.., "transform", _] | [.., "transform", _, _]) => &[],
        (Game, steps) if Forms::at(Game, steps).usual_type() == Some("string") => {
            let holders = (1..=steps.len()).map(|depth| Forms::at(Game, &steps[..depth]));
            let nouns = holders.filter_map(|it| it.all(hints::NAMES).find_map(Value::as_str));
            return nouns.filter_map(SymbolKind::with_noun).collect();
        }
        (Script, ["trace", "elements", _] | [.., "legend", _] | [.., "legend", _, "type"]) => {
            &[Element]
        }
        (Graph, ["uses", _]) => &[Structure],
        (Script, ["script", _, "send"]) => &[Event],
        (Script, ["script", _, "call"]) => &[Function],
        (Script, ["trace", "objects", _]) => &[Placement, Kind],
        (Script, ["trace", "graphs", _]) => &[Component, Function],
        _ => &[],
    };
    kinds.to_vec()
}
