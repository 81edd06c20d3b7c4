//! Whether a flow node can have run by the time its output is read, going by the wires alone.

use petgraph::graph::NodeIndex;

use super::model::{Exit, Graph, Operation};
use crate::base::Diagnostics;

/// The nodes whose outputs are read where they have not certainly run, in order and once each. The outputs of all
/// others need no empty value.
pub fn uncertain_producers(graph: &Graph) -> Vec<NodeIndex> {
    let spans = chain_spans(graph);
    // The span of the chain that every reader of a data vertex lies in.
    let mut readers = spans.clone();
    for &node in &graph.flow_order {
        readers[node.index()] = spans[node.index()].map(|(first, _)| (first, first));
    }
    let mut uncertain = Vec::new();
    for vertex in graph.data_vertices().rev() {
        let around = graph.readers(vertex).filter_map(|reader| readers[reader.index()]);
        readers[vertex.index()] = around.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        if let (Operation::Output(_), Some((first, last))) =
            (graph.operation(vertex), readers[vertex.index()])
        {
            let is_before = |node: &NodeIndex| {
                spans[node.index()].is_some_and(|span| span.0 < first && last <= span.1)
            };
            uncertain.extend(graph.producer(vertex).filter(|node| !is_before(node)));
        }
    }
    uncertain.sort_unstable();
    uncertain.dedup();
    uncertain
}

/// Numbers the flow nodes so that those which can be reached only through a node, by nodes that one
/// wire enters, are numbered from just after it up to the second number of its pair.
fn chain_spans(graph: &Graph) -> Vec<Option<(u32, u32)>> {
    let only_parent = |node: NodeIndex| {
        let mut entrances = graph.entrances(node);
        entrances.next().filter(|_| entrances.next().is_none()).map(|(parent, _)| parent)
    };
    let mut sizes = vec![1; graph.model.node_count()];
    for &node in graph.flow_order.iter().rev() {
        if let Some(parent) = only_parent(node) {
            sizes[parent.index()] += sizes[node.index()];
        }
    }
    let mut spans = vec![None; sizes.len()];
    let (mut next_root, mut next_child) = (0, vec![0; sizes.len()]);
    for &node in &graph.flow_order {
        let next =
            only_parent(node).map_or(&mut next_root, |parent| &mut next_child[parent.index()]);
        let first = *next;
        *next += sizes[node.index()];
        next_child[node.index()] = first + 1;
        spans[node.index()] = Some((first, first + sizes[node.index()] - 1));
    }
    spans
}

pub fn check(graph: &Graph, diagnostics: &mut Diagnostics) {
    let uncertain = uncertain_producers(graph);
    if uncertain.is_empty() {
        return;
    }
    let exits: Vec<_> = graph.flow_order.iter().map(|&node| (node, graph.exits(node))).collect();
    let data_wires: Vec<_> = graph
        .data_vertices()
        .flat_map(|vertex| graph.readers(vertex).map(move |reader| (vertex, reader)))
        .collect();
    // One bit a node, so the whole graph is walked once for each 128 of them.
    for producers in uncertain.chunks(u128::BITS as usize) {
        let bit = |node: NodeIndex| {
            producers.binary_search(&node).map_or(0, |position| 1u128 << position)
        };
        let mut missing: Vec<u128> =
            may_have_run(graph, &exits, bit).into_iter().map(|before| !before).collect();
        graph.data_vertices().for_each(|vertex| missing[vertex.index()] = 0);
        for &(vertex, reader) in data_wires.iter().rev() {
            missing[vertex.index()] |= missing[reader.index()];
        }
        let is_output = |it: &NodeIndex| matches!(graph.operation(*it), Operation::Output(_));
        for vertex in graph.data_vertices().filter(is_output) {
            let wanted = graph.producer(vertex).map_or(0, bit);
            if missing[vertex.index()] & wanted != 0 {
                report(graph, vertex, |reader| missing[reader.index()] & wanted != 0, diagnostics);
            }
        }
    }
}

/// An error hides its node's outputs, but a node that no trigger reaches draws none. Lowering must
/// not be given what reads such an output.
pub fn check_none_is_hidden(graph: &Graph, diagnostics: &mut Diagnostics) {
    let is_hidden = |vertex: &NodeIndex| matches!(graph.operation(*vertex), Operation::Invalid);
    let mut vertices = graph.data_vertices().chain(graph.flow_order.iter().copied());
    if let Some(vertex) = vertices.find(is_hidden).filter(|_| !diagnostics.has_errors()) {
        diagnostics
            .error(graph.place(vertex), "this reads a node that no trigger reaches")
            .help("wire that node into a flow, and its own mistakes will be shown");
    }
}

/// For each flow node, the bits of the nodes that may have run when it reads its inputs.
fn may_have_run(
    graph: &Graph,
    exits: &[(NodeIndex, Vec<(Exit, NodeIndex)>)],
    bit: impl Fn(NodeIndex) -> u128,
) -> Vec<u128> {
    let mut from_here_on = vec![0; graph.model.node_count()];
    for (node, exits) in exits.iter().rev() {
        from_here_on[node.index()] =
            exits.iter().fold(bit(*node), |all, (_, to)| all | from_here_on[to.index()]);
    }
    let mut before = vec![0; from_here_on.len()];
    for (node, exits) in exits {
        let operation = graph.operation(*node);
        let entered = before[node.index()] | bit(*node);
        let mut so_far = entered;
        for &(exit, to) in exits {
            before[to.index()] |= match (exit, operation) {
                (Exit::Next, _) | (_, Operation::Sequence) => so_far,
                // An earlier pass may have run any node of the body.
                _ if operation.is_loop() => entered | from_here_on[to.index()],
                _ => entered,
            };
            if exit != Exit::Next {
                so_far |= from_here_on[to.index()];
            }
        }
        if let Operation::While = operation {
            before[node.index()] = so_far;
        }
    }
    before
}

fn report(
    graph: &Graph,
    output: NodeIndex,
    is_too_early: impl Fn(NodeIndex) -> bool,
    diagnostics: &mut Diagnostics,
) {
    let producer = graph.producer(output).map_or("", |node| graph.id(node));
    let mut reader = output;
    while !graph.is_flow_node(reader) && diagnostics.is_explaining() {
        let Some(next) = graph.readers(reader).find(|&next| is_too_early(next)) else { break };
        reader = next;
    }
    let message =
        format!("`{producer}` can never have run when `{}` reads its output", graph.id(reader));
    diagnostics.error(graph.place(output), message).help(
        "an output lasts for one run of a trigger or one call; use a variable to keep it longer",
    );
}
