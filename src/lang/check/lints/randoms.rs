//! One `random` that feeds two flow nodes.

use petgraph::graph::NodeIndex;
use rustc_hash::FxHashSet;

use super::Unit;
use crate::base::words::quoted;
use crate::base::{Diagnostics, Lint};

pub fn check(unit: &Unit, diagnostics: &mut Diagnostics) {
    let graph = unit.graph;
    let is_random = |vertex: NodeIndex| graph.operation(vertex).is_random();
    if !graph.data_vertices().any(is_random) {
        return;
    }
    // The first and the last flow node that read each vertex.
    let mut fed: Vec<_> = graph.model.node_indices().map(|vertex| Some((vertex, vertex))).collect();
    let mut warned = FxHashSet::default();
    for vertex in graph.data_vertices().rev() {
        let readers = graph.readers(vertex).filter_map(|reader| fed[reader.index()]);
        fed[vertex.index()] = readers.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let Some((first, last)) = fed[vertex.index()] else { continue };
        if first == last || !is_random(vertex) || !warned.insert(graph.id(vertex)) {
            continue;
        }
        let [id, first, last] = [vertex, first, last].map(|vertex| quoted(graph.id(vertex)));
        let message = format!("{id} feeds both {first} and {last}, and draws again for each");
        unit.warn(Lint::SharedRandom, graph.place(vertex), message, diagnostics)
            .help("to use one number twice, keep it with a `store_value` node");
    }
}
