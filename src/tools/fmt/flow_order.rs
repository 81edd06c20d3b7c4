//! The order of a graph's nodes in its file. It follows from ids and wires alone, and needs no
//! graph that would load.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;

use crate::base::Diagnostics;
use crate::content::format::{GraphFile, Json, looks_like_trigger};
use crate::lang::check::{Draft, DraftId, Drafts};
use crate::lang::nodes;
use crate::lang::registry::Role;

/// Each trigger and its flow, with data nodes after their first reader; then all the rest.
pub fn ids(file: &GraphFile) -> Vec<&str> {
    let registry = nodes::offered();
    let mut drafts = Drafts::read(file, &registry, &mut Diagnostics::default());
    let links = Links::new(&mut drafts);
    let all = || 0..drafts.nodes.len();
    let mut triggers: Vec<DraftId> = all().filter(|&id| links.roles[id] == Role::Trigger).collect();
    triggers.sort_by(|&a, &b| {
        let [a, b] = [a, b].map(|id| trigger_rank(&drafts.nodes[id]));
        a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))
    });
    let loose = |role, has_wire_in: bool| -> Vec<DraftId> {
        all().filter(|&id| links.roles[id] == role && links.is_named[id] == has_wire_in).collect()
    };
    // Only a cycle is left to start from a node that a wire names.
    let mut starts = vec![triggers];
    starts.extend(
        [Role::Action, Role::Data].into_iter().flat_map(|it| [loose(it, false), loose(it, true)]),
    );
    let entries = file.nodes.sorted();
    links.walk(&starts).into_iter().map(|id| entries[id].0.as_str()).collect()
}

/// Triggers stand roughly as they fire in a game: by phase, then by `order`, then by id.
fn trigger_rank(trigger: &Draft) -> (u8, f64) {
    let phase = match trigger.type_name() {
        "flow_in" | "on_visit" | "on_start" => 0,
        "on_step" => 2,
        "on_end_step" => 3,
        _ => 1,
    };
    match trigger.entry.get("order").map(|order| &order.value) {
        Some(&Json::Number(order)) if order != 0.0 => (phase, order),
        _ => (phase, 0.0),
    }
}

struct Links {
    roles: Vec<Role>,
    flows: DiGraph<(), ()>,
    /// The data nodes that each node reads, by id.
    reads: Vec<Vec<DraftId>>,
    /// Whether a flow wire enters an action, or a node reads a data node.
    is_named: Vec<bool>,
}

impl Links {
    fn new(drafts: &mut Drafts) -> Self {
        let count = drafts.nodes.len();
        let mut reads: Vec<Vec<DraftId>> = (0..count).map(|id| drafts.reads(id)).collect();
        let targets = |id: DraftId| -> Vec<DraftId> {
            let exits = drafts.nodes[id].exits().into_iter();
            exits.filter_map(|(_, json)| drafts.nodes.find(json.as_text()?)).collect()
        };
        let targets: Vec<Vec<DraftId>> = (0..count).map(targets).collect();
        let mut is_named = vec![false; count];
        targets.iter().flatten().for_each(|&to| is_named[to] = true);

        // A node whose type is misspelt stays where it will be once that is mended.
        let role = |(id, draft): (DraftId, &Draft)| match draft.role() {
            Some(role) => role,
            None if !is_named[id] && looks_like_trigger(draft.type_name()) => Role::Trigger,
            None if is_named[id] || !targets[id].is_empty() => Role::Action,
            None => Role::Data,
        };
        let roles: Vec<Role> = drafts.nodes.iter().map(role).collect();

        let mut flows = DiGraph::with_capacity(count, count);
        (0..count).for_each(|_| _ = flows.add_node(()));
        for (from, targets) in targets.iter().enumerate() {
            // `walk` needs the last exit followed first.
            for &to in targets.iter().rev().filter(|&&to| roles[to] == Role::Action) {
                flows.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
            }
        }
        for reads in &mut reads {
            reads.retain(|&read| roles[read] == Role::Data);
            reads.sort_unstable();
            reads.iter().for_each(|&read| is_named[read] = true);
        }
        Self { roles, flows, reads, is_named }
    }

    /// What each set of starts leads to, less what the sets before it do.
    fn walk(&self, starts: &[Vec<DraftId>]) -> Vec<DraftId> {
        let mut order = Vec::with_capacity(self.roles.len());
        let mut is_placed = vec![false; self.roles.len()];
        let mut search = DfsPostOrder::empty(&self.flows);
        for starts in starts {
            // Taken backwards, this post-order has each node after every wire into it. It is a stack.
            let mut waiting = Vec::new();
            for &start in starts.iter().rev() {
                search.move_to(NodeIndex::new(start));
                waiting
                    .extend(std::iter::from_fn(|| search.next(&self.flows)).map(NodeIndex::index));
            }
            while let Some(id) = waiting.pop() {
                if !std::mem::replace(&mut is_placed[id], true) {
                    order.push(id);
                    waiting.extend(self.reads[id].iter().rev());
                }
            }
        }
        order
    }
}
