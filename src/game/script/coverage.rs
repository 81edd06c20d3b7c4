//! Which nodes and branches of a game its tests have run.

use petgraph::graph::NodeIndex;

use crate::base::{GraphId, Id, Text};
use crate::content::format::library;
use crate::lang::check::{Exit, Graph, Operation};
use crate::lang::program::{Program, Site};
use crate::lang::vm::trace::Runs;

#[derive(Debug)]
pub struct GraphCoverage {
    pub name: Text,
    pub path: String,
    /// In the order they are written.
    pub nodes: Vec<NodeCoverage>,
}

#[derive(Debug)]
pub struct NodeCoverage {
    pub id: String,
    pub line: usize,
    pub runs: u64,
    /// How often each side of an `if` or a `branch` was taken, or each case of a `switch`, or each mode of a trigger.
    pub branches: Vec<(String, u64)>,
}

/// One for each of the game's own graphs that has a node, components first, by name.
pub fn coverage(program: &Program, runs: &Runs) -> Vec<GraphCoverage> {
    let of_graph = |(index, graph): (usize, &Graph)| {
        // A data node with no reader held only a name, which was looked up at load.
        let is_counted = |&vertex: &NodeIndex| {
            graph.model[vertex].node.is_some()
                && (graph.is_flow_node(vertex) || graph.readers(vertex).next().is_some())
        };
        let mut vertices: Vec<NodeIndex> = graph.model.node_indices().filter(is_counted).collect();
        vertices.sort_by_key(|&vertex| graph.model[vertex].place.span);
        let file = program.sources.file(graph.model[*vertices.first()?].place.span.file);
        if library::has_path(&file.path) {
            return None;
        }
        let node = |vertex: NodeIndex| {
            let site = Site { graph: GraphId::from_index(index), vertex };
            let count = |branch: u32| runs.get(&(site, branch)).copied().unwrap_or(0);
            let named = branches(graph, vertex).into_iter();
            let branches = Vec::from_iter(named.map(|(branch, name)| (name, count(branch))));
            let taken = branches.iter().map(|(_, runs)| runs).sum();
            let runs = if branches.is_empty() { count(0) } else { taken };
            let (line, _) = file.line_at(graph.model[vertex].place.span.start as usize);
            NodeCoverage { id: graph.id(vertex).into(), line, runs, branches }
        };
        Some(GraphCoverage {
            name: Text::clone(&graph.name),
            path: file.path.clone(),
            nodes: vertices.into_iter().map(node).collect(),
        })
    };
    program.graphs.iter().enumerate().filter_map(of_graph).collect()
}

/// How many have run and how many there are, of nodes and then of branches.
pub fn tally<'a>(graphs: impl IntoIterator<Item = &'a GraphCoverage>) -> [usize; 4] {
    let nodes = Vec::from_iter(graphs.into_iter().flat_map(|graph| &graph.nodes));
    let branches = || nodes.iter().flat_map(|node| &node.branches);
    let nodes_run = nodes.iter().filter(|node| node.runs > 0).count();
    let taken = branches().filter(|(_, runs)| *runs > 0).count();
    [nodes_run, nodes.len(), taken, branches().count()]
}

fn branches(graph: &Graph, vertex: NodeIndex) -> Vec<(u32, String)> {
    match graph.operation(vertex) {
        Operation::Trigger(trigger) if let Some(modes) = &trigger.modes => {
            // In a mode with no wire the trigger does not fire, so there is nothing to run.
            let mode = |(exit, _)| match exit {
                Exit::Branch(mode) => Some((mode, format!("[{}]", modes.names[mode as usize]))),
                Exit::Next => None,
            };
            graph.exits(vertex).into_iter().filter_map(mode).collect()
        }
        Operation::Switch(cases) => {
            (0..=cases.keys.len() as u32).map(|at| (at, cases.label(at))).collect()
        }
        _ => {
            let choices = graph.model[vertex].node.iter().flat_map(|node| node.choices());
            (0..).zip(choices.map(|exit| exit.name.into())).collect()
        }
    }
}
