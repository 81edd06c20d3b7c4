//! Text that should name a state, a row or a frame's node, and does not. None is an error by its type.

use std::collections::BTreeSet;

use petgraph::graph::NodeIndex;

use super::CheckedGame;
use crate::base::words::{quoted, suggestion};
use crate::base::{Diagnostics, Lint, TableId, Value};
use crate::lang::check::{Graph, Operation, call_name};
use crate::world::Catalog;

/// The table in an input, if it is known at load.
fn table(graph: &Graph, vertex: NodeIndex) -> Option<TableId> {
    graph.constant(vertex).map(|id| TableId(id.to_scalar() as u32))
}

pub fn check(checked: &CheckedGame, diagnostics: &mut Diagnostics) {
    let growing: BTreeSet<Option<TableId>> =
        checked.graphs().flat_map(|(graph, _)| growing_tables(graph)).collect();
    for (graph, unit) in checked.graphs() {
        for vertex in graph.model.node_indices() {
            let Some((text, what, known)) =
                wanted_name(graph, vertex, checked.scope.catalog, &growing)
            else {
                continue;
            };
            let Some(Value::Text(name)) = graph.constant(text) else { continue };
            if !checked.allows(Lint::UnknownName, unit, text) {
                let message = format!("there is no {what} {}", quoted(name));
                let help = diagnostics.is_explaining_warnings().then(|| suggestion(name, known));
                diagnostics.warn(Lint::UnknownName, graph.place(text), message).help =
                    help.flatten();
            }
        }
    }
}

/// A frame is drawn without such an id, which a merge can leave behind.
pub fn in_frames(checked: &CheckedGame, diagnostics: &mut Diagnostics) {
    for unit in checked.units.iter().filter(|unit| !unit.file.allow.contains(&Lint::UnknownName)) {
        let file = unit.file;
        let comments = BTreeSet::from_iter(file.comments.keys().map(|id| id.as_str()));
        for id in file.framed().filter(|id| unit.node(id).is_none()) {
            if !comments.contains(id.as_str()) {
                let message = format!("there is no node or comment {}", quoted(id));
                let known = file.nodes.keys().map(|id| id.as_str());
                let help = diagnostics.is_explaining_warnings().then(|| suggestion(id, known));
                diagnostics.warn(Lint::UnknownName, id.span, message).help = help.flatten();
            }
        }
    }
}

/// Functions that an expression cannot call, because a host's node has the same name.
pub fn hidden_functions(checked: &CheckedGame, diagnostics: &mut Diagnostics) {
    for unit in checked.units.iter().filter(|unit| !unit.file.allow.contains(&Lint::HiddenFunction))
    {
        let Some(name) =
            unit.file.function.as_ref().filter(|name| checked.scope.functions.is_pure(name))
        else {
            continue;
        };
        let called = call_name(name);
        if called.starts_with(char::is_uppercase) && checked.scope.registry.get(&called).is_some() {
            let message = format!(
                "in an expression, {} means this program's own node, and not the function",
                quoted(&called)
            );
            diagnostics
                .warn(Lint::HiddenFunction, name.span, message)
                .help("rename the function, or run it with an `evaluate` node");
        }
    }
}

/// The tables that a graph adds rows to; `None` for one whose name is computed.
fn growing_tables(graph: &Graph) -> impl Iterator<Item = Option<TableId>> {
    let adds_row = |node: &&NodeIndex| matches!(graph.operation(**node), Operation::Native(node) if node.name == "add_row");
    graph.flow_order.iter().filter(adds_row).map(|&node| table(graph, graph.inputs(node)[0]))
}

type Wanted<'a> = (NodeIndex, String, Box<dyn Iterator<Item = &'a str> + 'a>);

/// An input of `vertex` that is wrong if it is a text constant: what it should name, and the names there are.
fn wanted_name<'a>(
    graph: &Graph,
    vertex: NodeIndex,
    catalog: &'a Catalog,
    growing: &BTreeSet<Option<TableId>>,
) -> Option<Wanted<'a>> {
    match graph.operation(vertex) {
        Operation::If(_) | Operation::Compare(_) => {
            let is_state = |side: NodeIndex| matches!(graph.operation(side), Operation::Native(node) if node.name == "state");
            let sides = graph.inputs(vertex);
            let other = sides[1 - sides.iter().position(|&side| is_state(side))?];
            let name = graph.constant(other)?.as_text().filter(|name| !name.is_empty())?;
            let known = Box::new(catalog.states.names());
            catalog.states.find(name).is_none().then(|| (other, "state".into(), known as _))
        }
        Operation::Native(node) if matches!(node.name, "data" | "set_data" | "remove_row") => {
            let inputs = graph.inputs(vertex);
            let id = table(graph, inputs[0])
                .filter(|&id| !growing.contains(&Some(id)) && !growing.contains(&None))?;
            let name = graph.constant(inputs[1])?.as_text()?;
            catalog.tables[id].start.row_named(name).is_none().then_some(())?;
            let names = catalog.tables[id].start.row_names.iter().flatten().map(|name| &**name);
            let what = format!("row of {} called", quoted(catalog.tables.name(id)));
            Some((inputs[1], what, Box::new(names)))
        }
        _ => None,
    }
}
