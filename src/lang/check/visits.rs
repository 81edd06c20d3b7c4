//! What may run in an element's visit to a cell, and what may run only there.
//!
//! A visit runs on no object and ends at once. That holds in the functions that it calls too, so this
//! check follows calls.

use std::collections::{BTreeSet, VecDeque};

use super::model::{Graph, Operation};
use crate::base::words::quoted;
use crate::base::{Diagnostics, Id};
use crate::content::format::GraphKind;
use crate::lang::registry::Needs;

pub fn check(graphs: &[Graph], diagnostics: &mut Diagnostics) {
    for (graph, first) in run_by(GraphKind::Element, graphs) {
        refuse_objects(graph, first, diagnostics);
    }
    for (graph, first) in run_by(GraphKind::Component, graphs) {
        refuse_visits(graph, first, diagnostics);
    }
}

/// Checks as much as can be without the other graphs: what a function may do depends on its callers.
pub fn check_alone(graph: &Graph, diagnostics: &mut Diagnostics) {
    match graph.kind {
        GraphKind::Element => refuse_objects(graph, graph, diagnostics),
        GraphKind::Component => refuse_visits(graph, graph, diagnostics),
        GraphKind::Function => {}
    }
}

fn refuse_objects(graph: &Graph, first: &Graph, diagnostics: &mut Diagnostics) {
    let mut refused = BTreeSet::new();
    for vertex in
        graph.model.node_indices().filter(|&vertex| needs_an_object(graph.operation(vertex)))
    {
        // Flow nodes come first, so a node is not blamed again for the `self` in it.
        if refused.insert(graph.id(vertex)) {
            let what = graph.model[vertex].node.as_ref().filter(|_| graph.is_flow_node(vertex));
            let message =
                format!("an element cannot use `{}`", what.map_or("self", |node| node.name));
            diagnostics
                .error(graph.place(vertex), message)
                .help("a visit runs on a cell and ends at once; set a game variable, and let a component act on that")
                .notes
                .extend(called_from(first, graph));
        }
    }
}

fn refuse_visits(graph: &Graph, first: &Graph, diagnostics: &mut Diagnostics) {
    for vertex in graph.model.node_weights() {
        let is_action = !matches!(vertex.operation, Operation::Visit);
        if let Some(node) =
            vertex.node.as_ref().filter(|node| node.needs == Needs::Visit && is_action)
        {
            diagnostics
                .error(vertex.place.clone(), format!("only an element can use `{}`", node.name))
                .help("a component names cells by column and row, as in `swap_cells` and `change_into`")
                .notes
                .extend(called_from(first, graph));
        }
    }
}

fn needs_an_object(operation: &Operation) -> bool {
    use Operation::*;
    operation.native().is_some_and(|node| node.needs == Needs::Object)
        || matches!(
            operation,
            This | Send(_) | Broadcast(_) | Create(..) | Tween(_) | Wait | WaitUntil
        )
}

fn called_from(first: &Graph, graph: &Graph) -> Option<String> {
    (!std::ptr::eq(first, graph))
        .then(|| format!("the {} {} leads to this function", first.kind.key(), quoted(&first.name)))
}

/// The graphs of one kind and the functions that they lead to, each with one graph that does.
fn run_by(kind: GraphKind, graphs: &[Graph]) -> Vec<(&Graph, &Graph)> {
    let is_root = |graph: &Graph| graph.kind == kind;
    let mut is_found: Vec<bool> = graphs.iter().map(is_root).collect();
    let mut waiting: VecDeque<_> =
        graphs.iter().filter(|graph| is_root(graph)).map(|graph| (graph, graph)).collect();
    let mut found = Vec::new();
    while let Some((graph, first)) = waiting.pop_front() {
        for function in graph.callees() {
            if !std::mem::replace(&mut is_found[function.index()], true) {
                waiting.push_back((&graphs[function.index()], first));
            }
        }
        found.push((graph, first));
    }
    found
}
