//! Which loop each flow node runs in, for `break` and `local.index`.

use petgraph::graph::NodeIndex;
use petgraph::visit::{Dfs, EdgeFiltered, EdgeRef};

use super::model::{Exit, Graph, Operation, Wire};
use crate::base::Diagnostics;

/// The innermost loop whose body is running when a vertex runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Enclosure {
    /// On at least one path there is none.
    Outside,
    Loop(NodeIndex),
    /// Always one, but which depends on the path.
    Varies,
}

impl Enclosure {
    fn merge(self, other: Enclosure) -> Enclosure {
        match (self, other) {
            (Enclosure::Outside, _) | (_, Enclosure::Outside) => Enclosure::Outside,
            _ if self == other => self,
            _ => Enclosure::Varies,
        }
    }
}

/// By vertex; `None` for one that never runs. A data vertex runs wherever its readers do.
pub fn enclosures(graph: &Graph) -> Vec<Option<Enclosure>> {
    let mut found: Vec<Option<Enclosure>> = vec![None; graph.model.node_count()];
    for &node in &graph.flow_order {
        let through = |(from, exit): (NodeIndex, Exit)| match exit {
            Exit::Branch(_) if graph.operation(from).is_loop() => Some(Enclosure::Loop(from)),
            Exit::Branch(_) if let Operation::EndOfFrame = graph.operation(from) => {
                Some(Enclosure::Outside)
            }
            _ => found[from.index()],
        };
        let merged = graph.entrances(node).filter_map(through).reduce(Enclosure::merge);
        found[node.index()] = merged.or(Some(Enclosure::Outside));
    }
    for vertex in graph.data_vertices().rev() {
        let readers = graph.readers(vertex).filter_map(|reader| found[reader.index()]);
        found[vertex.index()] = readers.reduce(Enclosure::merge);
    }
    found
}

pub fn check(graph: &Graph, diagnostics: &mut Diagnostics) {
    let needs_a_loop = |vertex: &NodeIndex| {
        matches!(graph.operation(*vertex), Operation::Break | Operation::LoopIndex)
    };
    let vertices: Vec<NodeIndex> = graph.model.node_indices().filter(needs_a_loop).collect();
    if vertices.is_empty() {
        return;
    }
    let enclosures = enclosures(graph);
    let is_outside = |vertex: NodeIndex| enclosures[vertex.index()] == Some(Enclosure::Outside);
    for vertex in vertices.into_iter().filter(|&vertex| is_outside(vertex)) {
        let what =
            if let Operation::Break = graph.operation(vertex) { "break" } else { "local.index" };
        let is_explained = diagnostics.is_explaining();
        let message = format!("`{what}` can be reached outside a loop");
        let error = diagnostics.error(graph.place(vertex), message);
        error.help("every path to it must go through the `body` of a loop in this graph");
        let data = EdgeFiltered::from_fn(&graph.model, |edge| {
            matches!(edge.weight(), Wire::Data(_)) && is_outside(edge.target())
        });
        let mut walk = Dfs::new(&data, vertex);
        let mut readers = std::iter::from_fn(|| walk.next(&data).filter(|_| is_explained));
        if let Some(reader) = readers
            .find(|&reader| graph.is_flow_node(reader) && graph.id(reader) != graph.id(vertex))
        {
            error.note(format!("`{}` reads it there", graph.id(reader)));
        }
    }
}
