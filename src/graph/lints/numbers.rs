//! Literal numbers that make a node pointless. Each node says which those are.

use petgraph::graph::NodeIndex;

use super::Subject;
use crate::base::{Diagnostics, Lint, Value};
use crate::graph::{Graph, Operation};

pub fn check(subject: &Subject, diagnostics: &mut Diagnostics) {
    for (graph, unit) in subject.graphs() {
        for vertex in graph.flow_order.iter().copied().chain(graph.data_vertices()) {
            if let Operation::Native(node) = graph.operation(vertex)
                && let Some(doubt) = node.doubt
                && let Some([message, help]) = doubt(&Vec::from_iter(
                    graph.inputs(vertex).into_iter().map(|it| literal(graph, it)),
                ))
                && !subject.allows(Lint::OddLiteral, unit, vertex)
            {
                diagnostics
                    .warn(Lint::OddLiteral, graph.model[vertex].place.clone(), message.into())
                    .help(help);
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
