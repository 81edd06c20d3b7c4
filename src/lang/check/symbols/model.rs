//! Names that travel along wires as text: which literals are names, and where a name is computed or printed.

use std::collections::BTreeSet;

use petgraph::graph::NodeIndex;

use crate::base::{Access, Ambiguity, Namespace, SymbolIndex, SymbolKind, Type, Value};
use crate::lang::check::{Graph, Member, Operation, Vertex};
use crate::lang::registry::{Node, PortType};

pub fn index_model(graph: &Graph, symbols: &mut SymbolIndex) {
    if !symbols.is_recording() {
        return;
    }
    for vertex in graph.model.node_indices() {
        let Vertex { operation, place, node, .. } = &graph.model[vertex];
        for (kind, value) in names_assigned(graph, vertex) {
            index_name(graph, value, Access::Read, &kind.into(), symbols);
        }
        if let Some(kind) = name_given(graph, vertex) {
            index_readers(graph, vertex, kind, symbols);
        }
        match operation {
            Operation::Native(native) if matches!(native.name, "log" | "text") => {
                let mut structures = BTreeSet::new();
                graph
                    .inputs(vertex)
                    .iter()
                    .for_each(|&it| graph.model[it].ty.add_structures(&mut structures));
                for name in structures {
                    let among = [
                        SymbolKind::Structure.into(),
                        SymbolKind::Field.of(SymbolKind::Structure.named(&name)),
                    ];
                    symbols.computed.extend(among.map(|among| (among, place.span)));
                }
                let types = graph
                    .inputs(vertex)
                    .into_iter()
                    .flat_map(|input| graph.model[input].ty.leaves());
                for kind in types.filter_map(|ty| SymbolKind::of_type(&ty)) {
                    symbols.computed.push((kind.into(), place.span));
                    // An object with no name of its own is printed by its kind.
                    if kind == SymbolKind::Placement {
                        symbols.computed.push((SymbolKind::Kind.into(), place.span));
                    }
                }
            }
            Operation::Native(native) if native.name == "row_name" => {
                symbols.computed.push((SymbolKind::Row.into(), place.span))
            }
            Operation::Constant(Value::Text(_))
                if node.is_some() && !graph.readers(vertex).all(|it| takes_names(graph, it)) =>
            {
                symbols.ambiguous.push((place.span, Ambiguity::NameOrText));
            }
            _ => {}
        }
    }
}

/// Records what can come from `source` into an input that takes a name.
pub fn index_name(
    graph: &Graph,
    source: NodeIndex,
    access: Access,
    among: &Namespace,
    symbols: &mut SymbolIndex,
) {
    /// Many inputs can share one large choice, so beyond this the name counts as computed.
    const MOST_FOLLOWED: usize = 200;
    let picks_item = |node: &Node| {
        node.inputs.first().is_some_and(|it| it.ty == PortType::Items)
            && node.outputs.first().is_some_and(|it| it.ty == PortType::Item)
    };
    let (mut rest, mut is_computed) = (vec![source], false);
    for _ in 0..MOST_FOLLOWED {
        let Some(vertex) = rest.pop() else { break };
        let Vertex { operation, place, node, ty } = &graph.model[vertex];
        match operation {
            Operation::Constant(Value::Text(_)) => {
                symbols.literal(access, among.clone(), place.span)
            }
            // The place of a `list` node is its id, where its items are not written.
            Operation::Constant(Value::List(_)) if node.is_none() => {
                symbols.literal(access, among.clone(), place.span)
            }
            Operation::Choose => rest.extend(graph.inputs(vertex).into_iter().skip(1)),
            Operation::Same | Operation::Check => rest.extend(graph.inputs(vertex)),
            Operation::Native(native) if picks_item(native) => rest.push(graph.inputs(vertex)[0]),
            _ => is_computed |= matches!(ty, Type::Text | Type::Any | Type::List(_)),
        }
    }
    if is_computed || !rest.is_empty() {
        symbols.computed.push((among.clone(), graph.model[source].place.span));
    }
}

/// The inputs of a flow node that go into a property which holds a name, such as `animation`.
fn names_assigned(graph: &Graph, node: NodeIndex) -> Vec<(SymbolKind, NodeIndex)> {
    let named = |(member, value): (&Member, NodeIndex)| match member {
        Member::Property(property) => property.symbol_kind().zip(Some(value)),
        Member::Field(_) => None,
    };
    match graph.operation(node) {
        Operation::Assign(_)
            if let [variable, value] = graph.inputs(node)[..]
                && let Operation::Property(property) = *graph.operation(variable) =>
        {
            Vec::from_iter(named((&Member::Property(property), value)))
        }
        Operation::Create(members, _) => {
            members.iter().zip(graph.inputs(node).into_iter().skip(1)).filter_map(named).collect()
        }
        _ => Vec::new(),
    }
}

/// What the text that a vertex gives is the name of, as with `state()`.
pub fn name_given(graph: &Graph, vertex: NodeIndex) -> Option<SymbolKind> {
    match graph.operation(vertex) {
        Operation::Property(property) => property.symbol_kind(),
        Operation::Native(node) if node.name == "state" => Some(SymbolKind::State),
        Operation::Native(node) if node.name == "tile_type" => Some(SymbolKind::TileType),
        // A trigger's filter is compared with its first output.
        Operation::Output(0) => {
            let trigger = graph.model[graph.producer(vertex)?].node.as_ref()?;
            trigger.inputs.iter().find(|port| port.is_filter)?.names
        }
        _ => None,
    }
}

/// A literal that is compared with a name is a name too. Any other reader uses the name as text.
fn index_readers(graph: &Graph, name: NodeIndex, kind: SymbolKind, symbols: &mut SymbolIndex) {
    // The text of a `value` node may have other readers, to which it is only text.
    let is_literal = |side: &NodeIndex| {
        matches!(graph.operation(*side), Operation::Constant(Value::Text(_)))
            && graph.readers(*side).nth(1).is_none()
    };
    for reader in graph.readers(name) {
        match graph.operation(reader) {
            Operation::Switch(_) => {}
            Operation::Assign(_) if graph.inputs(reader).first() == Some(&name) => {}
            Operation::Compare(_) | Operation::If(_)
                if let Some(text) = graph.inputs(reader).into_iter().find(is_literal) =>
            {
                symbols.literal(Access::Read, kind, graph.model[text].place.span)
            }
            _ => symbols.computed.push((kind.into(), graph.model[name].place.span)),
        }
    }
}

/// Whether a text that this vertex reads may be a name to it.
fn takes_names(graph: &Graph, vertex: NodeIndex) -> bool {
    use Operation::*;
    match graph.operation(vertex) {
        Native(node) => node.inputs.iter().any(|port| port.symbol_kind().is_some()),
        Assign(_) => !names_assigned(graph, vertex).is_empty(),
        Compare(_) | If(_) => {
            graph.inputs(vertex).iter().any(|&it| name_given(graph, it).is_some())
        }
        Create(..) | Choose | Same => true,
        _ => false,
    }
}
