//! Literal numbers that make a node pointless. Each node says which those are.

use petgraph::graph::NodeIndex;

use super::CheckedGame;
use crate::base::{Diagnostics, Lint, Value};
use crate::lang::check::{Graph, Operation};

pub fn check(checked: &CheckedGame, diagnostics: &mut Diagnostics) {
    for (graph, unit) in checked.graphs() {
        for vertex in graph.flow_order.iter().copied().chain(graph.data_vertices()) {
            if let Operation::Native(node) = graph.operation(vertex)
                && let Some(doubt) = node.doubt
                && let Some([message, help]) = doubt(&Vec::from_iter(
                    graph.inputs(vertex).into_iter().map(|it| literal(graph, it)),
                ))
                && !checked.allows(Lint::OddLiteral, unit, vertex)
            {
                diagnostics.warn(Lint::OddLiteral, graph.place(vertex), message.into()).help(help);
            }
        }
    }
}

fn literal(graph: &Graph, mut vertex: NodeIndex) -> Option<f64> {
    let mut sign = 1.0;
    loop {
        match graph.operation(vertex) {
            Operation::Constant(Value::Number(number)) => return Some(sign * number),
            Operation::Negate => sign = -sign,
            Operation::Same => {}
            _ => return None,
        }
        vertex = graph.inputs(vertex)[0];
    }
}
