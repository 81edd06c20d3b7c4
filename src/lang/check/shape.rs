//! The shape of a graph before types: what its triggers reach, its cycles, and an order to check it in.

use petgraph::Direction::Incoming;
use petgraph::algo::{kosaraju_scc, toposort};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{
    Dfs, DfsPostOrder, EdgeFiltered, EdgeRef, IntoNeighbors, IntoNeighborsDirected,
    IntoNodeIdentifiers, Visitable,
};

use super::draft::{Draft, DraftId, Drafts};
use super::model::Exit;
use crate::base::words::{listed, quoted, shortened};
use crate::base::{Diagnostics, Place};
use crate::content::format::{Json, Spanned, looks_like_trigger};
use crate::lang::registry::{PortType, Role};

#[derive(Clone, Copy, PartialEq)]
enum Link {
    Flow(Exit),
    /// To a data node that this one reads.
    Reads,
    /// To a flow node whose output this one reads, and whose inputs decide that output's type.
    ReadsInferred,
}

pub struct Shape {
    /// The nodes that a trigger reaches, each after those that its type depends on.
    pub order: Vec<DraftId>,
    pub is_reached: Vec<bool>,
    /// Nodes whose output feeds their own input, so that its type is needed before it is known.
    pub feeds_itself: Vec<bool>,
    pub flow_wires: Vec<(DraftId, Exit, DraftId)>,
    pub has_cycle: bool,
    /// Whether an error may hide a flow wire, or what a node does with one.
    pub lacks_wires: bool,
    pub is_data: Vec<bool>,
    links: DiGraph<(), Link>,
}

impl Shape {
    /// An edge from each node to those that it runs or evaluates.
    pub fn uses(&self) -> DiGraph<(), ()> {
        self.links
            .filter_map(|_, _| Some(()), |_, link| (*link != Link::ReadsInferred).then_some(()))
    }
}

/// Which nodes count as reached.
#[derive(Clone, Copy)]
pub enum Reach {
    Triggers,
    All,
}

pub fn shape(drafts: &mut Drafts, reach: Reach, diagnostics: &mut Diagnostics) -> Shape {
    let links = links(drafts);
    let is_reached = match reach {
        Reach::Triggers => reached(&links, drafts),
        Reach::All => vec![true; drafts.nodes.len()],
    };
    let errors = diagnostics.error_count();
    for (_, draft) in drafts.nodes.iter().filter(|(id, _)| is_reached[*id]) {
        check_exits(draft, drafts, diagnostics);
    }
    let lacks_wires = diagnostics.error_count() > errors
        || drafts.nodes.iter().any(|(_, draft)| may_hide_wire(draft, drafts));
    let among = |keep: fn(Link) -> bool| {
        let is_reached = &is_reached;
        EdgeFiltered::from_fn(&links, move |edge| {
            keep(*edge.weight()) && is_reached[edge.source().index()]
        })
    };

    let flow_cycles = cycles(&among(|link| matches!(link, Link::Flow(_))));
    let typing_cycles = cycles(&among(|link| !matches!(link, Link::Flow(_))));
    // A cycle of data wires is one of those too.
    let data_cycles = match typing_cycles.is_empty() {
        true => Vec::new(),
        false => cycles(&among(|link| link == Link::Reads)),
    };
    let mut report = |cycle: &[DraftId], wires: &str, place: Place, help: &str| {
        let names = listed(cycle.iter().map(|&id| &**drafts.nodes.name(id)));
        diagnostics.error(place, format!("{wires} go round in a cycle through {names}")).help(help);
    };
    for cycle in &flow_cycles {
        let help = "to repeat nodes, wire them to the `body` of a `repeat`, `while` or `for_each`";
        report(cycle, "flow wires", closing_wire(cycle, &links, drafts), help);
    }
    for cycle in &data_cycles {
        let place = drafts.nodes[cycle[0]].place.clone();
        report(cycle, "data wires", place, "keep a value from before in a variable");
    }

    let mut feeds_itself = vec![false; is_reached.len()];
    for id in typing_cycles.into_iter().flatten() {
        feeds_itself[id] = true;
    }
    let typing = EdgeFiltered::from_fn(&links, |edge| match edge.weight() {
        Link::Flow(_) => false,
        Link::Reads => true,
        Link::ReadsInferred => {
            is_reached[edge.target().index()] && !feeds_itself[edge.target().index()]
        }
    });
    let mut order = Vec::new();
    let mut walk = DfsPostOrder::empty(&typing);
    for start in links.node_indices().filter(|node| is_reached[node.index()]) {
        walk.move_to(start);
        order.extend(std::iter::from_fn(|| walk.next(&typing)).map(NodeIndex::index));
    }

    let wires = links.edge_references().filter(|edge| is_reached[edge.source().index()]);
    let flow_wire = |edge: petgraph::graph::EdgeReference<Link>| match *edge.weight() {
        Link::Flow(exit) => Some((edge.source().index(), exit, edge.target().index())),
        _ => None,
    };
    let flow_wires = wires.filter_map(flow_wire).collect();
    let has_cycle = !flow_cycles.is_empty() || !data_cycles.is_empty();
    let is_data = drafts.nodes.iter().map(|(_, draft)| draft.role() == Some(Role::Data)).collect();
    Shape { order, is_reached, feeds_itself, flow_wires, has_cycle, lacks_wires, is_data, links }
}

fn may_hide_wire(draft: &Draft, drafts: &Drafts) -> bool {
    let may_be_wire = |json: &Spanned<Json>| match &json.value {
        Json::Text(name) => drafts.nodes.find(name).is_some(),
        Json::Array(_) | Json::Object(_) => json.get("expr").or(json.get("from")).is_none(),
        _ => false,
    };
    // What a `body` or `steps` means depends on the type.
    let is_understood = |key: &str| match draft.node {
        Some(node) => node.has_key(key),
        None => ["type", "next", "true", "false"].contains(&key),
    };
    draft.entry.iter().any(|(key, json)| !is_understood(key) && may_be_wire(json))
}

fn links(drafts: &mut Drafts) -> DiGraph<(), Link> {
    let mut links = DiGraph::with_capacity(drafts.nodes.len(), drafts.nodes.len());
    (0..drafts.nodes.len()).for_each(|_| _ = links.add_node(()));
    for id in 0..drafts.nodes.len() {
        let mut link =
            |to: DraftId, link| _ = links.add_edge(NodeIndex::new(id), NodeIndex::new(to), link);
        for (exit, json) in drafts.nodes[id].exits() {
            let target = json.as_text().and_then(|name| drafts.nodes.find(name));
            if let Some(to) =
                target.filter(|&to| matches!(drafts.nodes[to].role(), None | Some(Role::Action)))
            {
                link(to, Link::Flow(exit));
            }
        }
        for read in drafts.reads(id) {
            match drafts.nodes[read].node {
                Some(node) if node.role == Role::Data => link(read, Link::Reads),
                Some(node)
                    if node.outputs.iter().any(|output| !matches!(output.ty, PortType::Is(_))) =>
                {
                    link(read, Link::ReadsInferred);
                }
                _ => {}
            }
        }
    }
    links
}

fn reached(links: &DiGraph<(), Link>, drafts: &Drafts) -> Vec<bool> {
    let followed = EdgeFiltered::from_fn(links, |edge| *edge.weight() != Link::ReadsInferred);
    let mut is_reached = vec![false; drafts.nodes.len()];
    let mut walk = Dfs::empty(&followed);
    let may_be_trigger = |draft: &Draft| match draft.role() {
        Some(role) => role == Role::Trigger,
        None => looks_like_trigger(draft.type_name()),
    };
    for (id, _) in drafts.nodes.iter().filter(|(_, draft)| may_be_trigger(draft)) {
        walk.move_to(NodeIndex::new(id));
        while let Some(node) = walk.next(&followed) {
            is_reached[node.index()] = true;
        }
    }
    is_reached
}

fn check_exits(draft: &Draft, drafts: &Drafts, diagnostics: &mut Diagnostics) {
    let steps = draft.entry.get("steps").filter(|_| draft.type_name() == "sequence");
    if let Some(steps) = steps.filter(|steps| steps.as_text().is_some()) {
        diagnostics
            .error(draft.place.at(steps.span), "expected an array of node ids, found text")
            .help("write `[\"first\", \"second\"]`");
        return;
    }
    for (_, Spanned { value, span }) in draft.exits() {
        let place = draft.place.at(*span);
        let name = match value {
            Json::Null => continue,
            Json::Text(name) => name,
            other => {
                let message = format!("expected the id of a node, found {}", other.described());
                diagnostics.error(place, message).help(match other {
                    Json::Array(_) => {
                        "one wire leaves a flow output; a `sequence` node runs several in turn"
                    }
                    _ => "write the id of the node that runs next, in quotes",
                });
                continue;
            }
        };
        let (what, help) = match drafts.nodes.get(name).map(Draft::role) {
            Some(Some(Role::Data)) => (
                "a data node",
                format!("read it from an input: `{{ \"from\": \"{}\" }}`", shortened(name, 80)),
            ),
            Some(Some(Role::Trigger)) => ("a trigger", "wire this to the node after it".into()),
            Some(_) => continue,
            None => {
                let actions =
                    drafts.nodes.iter().filter(|(_, draft)| draft.role() == Some(Role::Action));
                diagnostics
                    .unknown(place, "node", name, actions.map(|(id, _)| &**drafts.nodes.name(id)))
                    .or_help("add that node, or remove this wire to end the flow here");
                continue;
            }
        };
        diagnostics
            .error(place, format!("{} is {what}, which no flow wire can enter", quoted(name)))
            .help(help);
    }
}

/// Each set of nodes that lead round to one another, in order of id.
fn cycles<G>(links: G) -> Vec<Vec<DraftId>>
where
    G: IntoNeighborsDirected<NodeId = NodeIndex> + IntoNeighbors + IntoNodeIdentifiers + Visitable,
{
    // There is seldom one, and this finds that out without a list for each node.
    if toposort(links, None).is_ok() {
        return Vec::new();
    }
    let is_cycle = |nodes: &Vec<NodeIndex>| {
        nodes.len() > 1 || links.neighbors(nodes[0]).any(|to| to == nodes[0])
    };
    let in_order = |mut nodes: Vec<NodeIndex>| {
        nodes.sort_unstable();
        nodes.into_iter().map(NodeIndex::index).collect()
    };
    kosaraju_scc(links).into_iter().filter(is_cycle).map(in_order).collect()
}

/// The wire that leads back to where the flow enters a cycle.
fn closing_wire(cycle: &[DraftId], links: &DiGraph<(), Link>, drafts: &Drafts) -> Place {
    let wires_into = |id: DraftId| {
        links.edges_directed(NodeIndex::new(id), Incoming).filter_map(|edge| match *edge.weight() {
            Link::Flow(exit) => Some((edge.source().index(), exit)),
            _ => None,
        })
    };
    let is_inside = |(from, _): &(DraftId, Exit)| cycle.binary_search(from).is_ok();
    let entry = cycle.iter().find(|&&id| !wires_into(id).all(|wire| is_inside(&wire)));
    let wire = entry.and_then(|&id| wires_into(id).find(is_inside)).and_then(|(from, exit)| {
        let (_, json) = drafts.nodes[from].exits().into_iter().find(|(known, _)| *known == exit)?;
        Some(drafts.nodes[from].place.at(json.span))
    });
    wire.unwrap_or_else(|| drafts.nodes[cycle[0]].place.clone())
}
