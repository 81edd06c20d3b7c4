//! Nodes, modes, functions and components that never run.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, DfsPostOrder};
use rustc_hash::FxHashSet;

use super::mentions::Mentions;
use super::{CheckedGame, Unit};
use crate::base::words::{listed, quoted};
use crate::base::{Diagnostics, Id, Lint, Place, SymbolKind};
use crate::lang::check::{Exit, Graph, Operation};

/// What no `root` leads to, in groups whose first member leads to the rest. One missing wire then
/// draws one warning.
fn loose_groups<E>(links: &DiGraph<(), E>, is_root: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
    let (mut walk, mut finishing) = (Dfs::empty(links), DfsPostOrder::empty(links));
    let mut group_from = |start: NodeIndex| {
        walk.move_to(start);
        std::iter::from_fn(|| walk.next(links)).map(NodeIndex::index).collect::<Vec<_>>()
    };
    let mut finished = Vec::new();
    for start in links.node_indices() {
        if is_root(start.index()) {
            group_from(start);
        }
        finishing.move_to(start);
        finished.extend(std::iter::from_fn(|| finishing.next(links)));
    }
    finished.into_iter().rev().map(group_from).filter(|group| !group.is_empty()).collect()
}

pub fn nodes(unit: &Unit, diagnostics: &mut Diagnostics) {
    if !unit.shape.is_reached.contains(&false) {
        return;
    }
    let id = |position: usize| &unit.nodes[position].0;
    let is_root = |at: usize| unit.shape.is_reached[at] || unit.allows(Lint::UnusedNode, id(at));
    for group in loose_groups(&unit.shape.uses(), is_root) {
        let first = id(group[0]);
        let place = Place { span: first.span, node: Some(first.as_str().into()) };
        let message = format!("no trigger reaches {}, so it never runs", quoted(first));
        let warning = diagnostics.warn(Lint::UnusedNode, place, message);
        if group.len() > 1 {
            let others = listed(group[1..].iter().map(|&other| id(other).as_str()));
            warning.note(format!("the same goes for {others}, which it is wired to"));
        }
        warning.help(match unit.shape.is_data[group[0]] {
            true => "wire it to an input with `{ \"from\": … }`, or remove it",
            false => "name it in another node's `next`, or remove it",
        });
    }
}

pub fn modes(unit: &Unit, mentions: &Mentions, diagnostics: &mut Diagnostics) {
    let graph = unit.graph;
    let modes_of = |node: NodeIndex| match graph.operation(node) {
        Operation::Trigger(trigger) => trigger.modes.as_ref(),
        _ => None,
    };
    let triggers: Vec<NodeIndex> = graph.triggers().into_iter().map(|(node, _)| node).collect();
    if !triggers.iter().any(|&node| modes_of(node).is_some()) {
        return;
    }
    // Follows the flow from each first mode, and from each other once a `set_mode` has led to it.
    let mut exits: Vec<_> =
        (0..graph.flow_nodes).map(|at| graph.exits(NodeIndex::new(at))).collect();
    let (mut entered, mut entering, mut running) = (FxHashSet::default(), Vec::new(), Vec::new());
    for &node in &triggers {
        let Some(modes) = modes_of(node) else {
            running.push(node);
            continue;
        };
        let first = unit.node(graph.id(node)).and_then(|entry| entry.0.text("mode"));
        let own =
            SymbolKind::Mode.of(SymbolKind::Node.of(unit.file.symbol()).named(graph.id(node)));
        let is_started = |name: &str| Some(name) == first || mentions.has(&own.named(name));
        let started = (0..).zip(&modes.names).filter(|(_, name)| is_started(name));
        entering.extend(started.map(|(mode, _)| (node, mode)));
    }
    while !entering.is_empty() || !running.is_empty() {
        if let Some((trigger, mode)) = entering.pop().filter(|&mode| entered.insert(mode)) {
            let exits = &exits[trigger.index()];
            let exit = exits.binary_search_by_key(&Exit::Branch(mode), |(exit, _)| *exit);
            running.extend(exit.map(|at| exits[at].1));
        }
        if let Some(node) = running.pop() {
            if let Operation::SetMode(trigger, _, mode) = *graph.operation(node) {
                entering.push((trigger, mode));
            }
            running.extend(exits[node.index()].drain(..).map(|(_, to)| to));
        }
    }
    for node in triggers {
        let id = graph.id(node);
        let written = unit.node(id).and_then(|entry| entry.0.object("modes"));
        let Some(modes) = written.filter(|_| !unit.allows(Lint::UnusedMode, id)) else { continue };
        for (_, (name, _)) in
            (0..).zip(modes.sorted()).filter(|(at, _)| !entered.contains(&(node, *at)))
        {
            let message = format!("{} never enters the mode {}", quoted(id), quoted(name));
            diagnostics
                .warn(Lint::UnusedMode, graph.model[node].place.at(name.span), message)
                .help("enter it with a `set_mode` node that another mode reaches, or remove it");
        }
    }
}

pub fn graphs(checked: &CheckedGame, mentions: &Mentions, diagnostics: &mut Diagnostics) {
    let units = checked.units;
    let mut calls = DiGraph::new();
    units.iter().for_each(|_| _ = calls.add_node(()));
    for (caller, unit) in units.iter().enumerate() {
        for function in unit.graph.callees() {
            calls.add_edge(NodeIndex::new(caller), NodeIndex::new(function.index()), ());
        }
        if let Some(name) = &unit.file.component
            && unit.kinds.is_empty()
            && !unit.file.allow.contains(&Lint::UnusedComponent)
        {
            let message = format!("no object has the component {}, so it never runs", quoted(name));
            diagnostics
                .warn(Lint::UnusedComponent, name.span, message)
                .help("list it in the `components` of one of the `objects` in game.json");
        }
    }
    let followed =
        FxHashSet::from_iter(checked.followers.iter().flat_map(Graph::callees).map(Id::index));
    let is_root = |at: usize| {
        let file = units[at].file;
        !file.is_function()
            || file.allow.contains(&Lint::UnusedFunction)
            || followed.contains(&at)
            || mentions.has(&file.symbol())
    };
    for group in loose_groups(&calls, is_root) {
        let Some(name) = units[group[0]].file.name() else { continue };
        let message = format!("the function {} is never called", quoted(name));
        let warning = diagnostics.warn(Lint::UnusedFunction, name.span, message);
        if group.len() > 1 {
            let others = listed(group[1..].iter().map(|&other| &*units[other].graph.name));
            warning.note(format!("the same goes for {others}, which it calls"));
        }
        warning.help("run it with a `call` node, or remove its file");
    }
}
