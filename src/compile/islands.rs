//! Splits a graph into the parts that share no code, so that each gets a small frame.

use std::collections::BTreeMap;

use petgraph::graph::NodeIndex;
use petgraph::unionfind::UnionFind;
use petgraph::visit::EdgeRef;

use super::Analysis;

#[derive(Default)]
pub struct Island {
    /// In the graph's flow order.
    pub flow_nodes: Vec<NodeIndex>,
    pub data_vertices: Vec<NodeIndex>,
}

pub fn islands(Analysis { graph, enclosures, .. }: &Analysis) -> Vec<Island> {
    let runs = |vertex: NodeIndex| enclosures[vertex.index()].is_some();
    let mut groups = UnionFind::new(graph.model.node_count());
    for edge in graph.model.edge_references().filter(|edge| runs(edge.target())) {
        groups.union(edge.source().index(), edge.target().index());
    }
    let mut islands: BTreeMap<usize, Island> = BTreeMap::new();
    for &node in &graph.flow_order {
        islands.entry(groups.find_mut(node.index())).or_default().flow_nodes.push(node);
    }
    for vertex in graph.data_vertices().filter(|&vertex| runs(vertex)) {
        islands.entry(groups.find_mut(vertex.index())).or_default().data_vertices.push(vertex);
    }
    islands.into_values().collect()
}
