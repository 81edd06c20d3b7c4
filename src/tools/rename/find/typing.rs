//! What only types can tell: which texts are names, and which `.x` is a vector's.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::graph::NodeIndex;

use super::Found;
use crate::base::{FileId, Span, Type, Value};
use crate::content::format::{GraphFile, Json, Named, NodeEntry, Spanned};
use crate::lang::check::{Graph, Operation};
use crate::lang::registry::{Registry, Role};
use crate::tools::rename::symbol::{Sort, Use};

#[derive(Default)]
pub struct Types {
    /// The literals whose texts are names, and of what.
    names: BTreeMap<Span, Sort>,
    /// Where each read of a vector's `x` or `y` ends.
    axes: BTreeSet<(FileId, u32)>,
    /// Where each read of a variable from an `any` ends.
    untyped_owners: BTreeSet<(FileId, u32)>,
    printed: Vec<(Sort, Span)>,
}

/// What a text names in a literal of this type.
pub fn named_by(ty: &Type) -> Option<Sort> {
    match ty {
        Type::Kind => Some(Sort::Kind),
        Type::Object | Type::Location => Some(Sort::Placement),
        Type::Element => Some(Sort::Element),
        Type::List(item) => named_by(item),
        _ => None,
    }
}

/// `East/Bat` is a use of the location's name and of the placement's.
fn split_names_in_locations(uses: &mut Vec<Use>) {
    let is_placement = |used: &Use| used.symbol.sort == Sort::Placement;
    let declared: BTreeSet<_> = uses
        .iter()
        .filter(|used| is_placement(used) && used.is_declaration)
        .map(|used| used.symbol.name.clone())
        .collect();
    let mut parts = Vec::new();
    for used in
        uses.iter().filter(|used| is_placement(used) && !declared.contains(&used.symbol.name))
    {
        let (name, range) = (&*used.symbol.name, used.span.range());
        let Some((location, own)) = name.rsplit_once('/').filter(|_| name.len() == range.len())
        else {
            continue;
        };
        for (name, start) in [(location, range.start), (own, range.end - own.len())] {
            let (symbol, span) =
                (Sort::Placement.named(name), Span::new(used.span.file, start..start + name.len()));
            parts.push(Use { symbol, span, spelling: used.spelling, is_declaration: false });
        }
    }
    uses.append(&mut parts);
}

impl Types {
    /// `file` is where the graph was written, if its own spans number that file differently.
    pub fn learn(&mut self, graph: &Graph, file: Option<FileId>) {
        let span_of = |vertex: NodeIndex| {
            let span = graph.model[vertex].place.span;
            Span { file: file.unwrap_or(span.file), ..span }
        };
        for vertex in graph.model.node_indices() {
            let span = span_of(vertex);
            let input_types =
                || graph.inputs(vertex).into_iter().map(|input| &graph.model[input].ty);
            match graph.operation(vertex) {
                Operation::Constant(_) => {
                    self.names.extend(named_by(&graph.model[vertex].ty).map(|sort| (span, sort)))
                }
                Operation::Axis(_) => _ = self.axes.insert((span.file, span.end)),
                Operation::Field(_) if input_types().any(|ty| *ty == Type::Any) => {
                    self.untyped_owners.insert((span.file, span.end));
                }
                Operation::Native(node) if matches!(node.name, "log" | "text") => {
                    // An object with no name of its own is printed by its kind.
                    for sort in input_types().filter_map(named_by) {
                        self.printed.push((sort, span));
                        self.printed
                            .extend((sort == Sort::Placement).then_some((Sort::Kind, span)));
                    }
                }
                Operation::Native(node) if node.name == "placed_in" => {
                    let name = graph.inputs(vertex)[0];
                    match graph.operation(name) {
                        Operation::Constant(_) => {
                            _ = self.names.insert(span_of(name), Sort::Placement)
                        }
                        _ => self.printed.push((Sort::Placement, span)),
                    }
                }
                Operation::Native(node) if node.name == "state" => {
                    for reader in graph.readers(vertex) {
                        match compared_text(graph, reader) {
                            Some(text) => _ = self.names.insert(span_of(text), Sort::State),
                            None => self.printed.push((Sort::State, span)),
                        }
                    }
                }
                _ => {}
            }
        }
    }

    pub fn settle(self, found: &mut Found) {
        let is_axis_name = |used: &Use| {
            used.symbol.sort == Sort::Instance && matches!(&*used.symbol.name, "x" | "y")
        };
        let end = |used: &Use| (used.span.file, used.span.end);
        found.uses.retain(|used| !(is_axis_name(used) && self.axes.contains(&end(used))));
        let unsure = found
            .uses
            .iter()
            .filter(|used| is_axis_name(used) && self.untyped_owners.contains(&end(used)));
        found.axes_or_variables = unsure.map(|used| used.span).collect();

        for text in &found.texts {
            let around = self.names.range(..=text.span).next_back();
            let around = around.filter(|(literal, _)| {
                literal.file == text.span.file && text.span.end <= literal.end
            });
            if let Some((_, sort)) = around {
                let symbol = sort.named(&text.name);
                found.uses.push(Use {
                    symbol,
                    span: text.span,
                    spelling: text.spelling,
                    is_declaration: false,
                });
            }
        }
        split_names_in_locations(&mut found.uses);
        found.uses.sort_by(|a, b| (a.span, &a.symbol).cmp(&(b.span, &b.symbol)));
        found.uses.dedup_by(|a, b| (a.span, &a.symbol) == (b.span, &b.symbol));
        found
            .texts
            .retain(|text| found.uses.binary_search_by_key(&text.span, |used| used.span).is_err());
        found.computed.extend(self.printed);
    }
}

/// The text literal on one side of `vertex`, if that is a comparison.
fn compared_text(graph: &Graph, vertex: NodeIndex) -> Option<NodeIndex> {
    let is_comparison = matches!(graph.operation(vertex), Operation::Compare(_) | Operation::If(_));
    graph.inputs(vertex).into_iter().find(|&side| {
        // The text of a `value` node may have other readers, to which it is only text.
        is_comparison
            && matches!(graph.operation(side), Operation::Constant(Value::Text(_)))
            && graph.readers(side).count() == 1
    })
}

/// Adds a trigger that leads to every node, because the checker gives types only to those that a
/// trigger reaches. The graph is then good for nothing else.
pub fn reach_every_node(file: &mut GraphFile, registry: &Registry) {
    fn nowhere<T>(value: T) -> Spanned<T> {
        Spanned { value, span: Span::default() }
    }
    let text = |text: &str| Json::Text(text.into());
    let object = |entries: Vec<(&str, Json)>| {
        Named(entries.into_iter().map(|(key, json)| (nowhere(key.into()), nowhere(json))).collect())
    };
    let (mut added, mut steps) = (Vec::new(), Vec::new());
    for (id, NodeEntry(ports)) in file.nodes.iter() {
        let node = ports.get("type").and_then(|ty| registry.get(ty.as_text()?));
        match node.map(|node| node.role) {
            Some(Role::Action) => steps.push(nowhere(text(id))),
            Some(Role::Data) => {
                let reader = format!("read {}", id.value);
                let wire = Json::Object(object(vec![("from", text(id))]));
                steps.push(nowhere(text(&reader)));
                added.push((reader, vec![("type", text("store_value")), ("value", wire)]));
            }
            _ => {}
        }
    }
    // No id of a real node has a space in it.
    added.push((
        "every node".into(),
        vec![("type", text("sequence")), ("steps", Json::Array(steps))],
    ));
    added
        .push(("a trigger".into(), vec![("type", text("on_start")), ("next", text("every node"))]));
    let nodes =
        added.into_iter().map(|(id, ports)| (nowhere(id), NodeEntry(nowhere(object(ports)))));
    file.nodes.value.0.extend(nodes);
}
