//! Splits a graph into the parts that share no code, so that each gets a small frame.

use std::collections::BTreeMap;

use petgraph::graph::NodeIndex;
use petgraph::unionfind::UnionFind;
use petgraph::visit::EdgeRef;

use super::Analysis;
use super::effects::Effects;

#[derive(Default)]
pub struct Subgraph {
    /// In the graph's flow order.
    pub flow_nodes: Vec<NodeIndex>,
    pub data_vertices: Vec<NodeIndex>,
    pub effects: Effects,
    /// Whether any of its data vertices keeps its value.
    pub has_shared: bool,
}

impl Subgraph {
    pub fn size(&self) -> usize {
        self.flow_nodes.len() + self.data_vertices.len()
    }
}

pub fn find(Analysis { graph, enclosures, work, .. }: &Analysis) -> Vec<Subgraph> {
    let runs = |vertex: NodeIndex| enclosures[vertex.index()].is_some();
    let mut groups = UnionFind::new(graph.model.node_count());
    for edge in graph.model.edge_references().filter(|edge| runs(edge.target())) {
        groups.union(edge.source().index(), edge.target().index());
    }
    let mut subgraphs: BTreeMap<usize, Subgraph> = BTreeMap::new();
    for &node in &graph.flow_order {
        subgraphs.entry(groups.find_mut(node.index())).or_default().flow_nodes.push(node);
    }
    for vertex in graph.data_vertices().filter(|&vertex| runs(vertex)) {
        subgraphs.entry(groups.find_mut(vertex.index())).or_default().data_vertices.push(vertex);
    }
    let finish = |it: Subgraph| Subgraph {
        effects: Effects::of(graph, &it.flow_nodes),
        has_shared: it.data_vertices.iter().any(|&vertex| work.is_shared(vertex)),
        ..it
    };
    subgraphs.into_values().map(finish).collect()
}
