//! Notes which nodes of one graph run, and with what values.

use petgraph::graph::NodeIndex;
use rustc_hash::FxHashMap;

use super::{Held, held_at};
use crate::base::{GraphId, Id, ObjectId, Text, Type, Value};
use crate::lang::check::{Exit, Member, Operation, Vertex};
use crate::lang::frame::Source;
use crate::lang::program::Program;
use crate::lang::registry::{Behaviour, Intrinsic, Role, Sort};
use crate::lang::vm::inspector::Inspector;
use crate::world::{Catalog, Spot, World};

/// How many runs of one node are looked at in a step. More would slow a hot loop or a frame down.
const MOST_RUNS: u32 = 2000;
const MOST_VISITS: u32 = 32;

/// Whose flows are looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instance {
    Object(ObjectId),
    /// The visits that start at this cell.
    Cell(Spot),
}

impl Instance {
    pub fn object(self) -> Option<ObjectId> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }
}

/// The last run of a node.
#[derive(Clone, Debug, Default)]
pub struct Seen {
    pub step: u64,
    /// Counts up through all the nodes that are seen.
    order: u64,
    /// The flow wire that it was entered by.
    pub entrance: Option<(NodeIndex, Exit)>,
    /// Its branch, if it is an `if` or a `branch`, or its mode.
    branch: Option<u32>,
    /// By port, with entries written as `args.amount`: the value in words.
    pub inputs: Vec<(Text, String)>,
    pub outputs: Vec<(Text, String)>,
}

#[derive(Debug)]
pub struct Activity {
    pub graph: GraphId,
    pub instance: Option<Instance>,
    pub seen: FxHashMap<NodeIndex, Seen>,
    /// The node whose probe came last in the running flow, if it was noted.
    pub(super) newest: Option<NodeIndex>,
    order: u64,
    /// By op: the names of its probe's values, and the outputs that its frame holds.
    names: FxHashMap<usize, (Vec<Text>, Vec<Held>)>,
}

impl Activity {
    pub fn new(graph: GraphId, instance: Option<Instance>) -> Self {
        let (seen, names) = Default::default();
        Self { graph, instance, seen, newest: None, order: 0, names }
    }

    /// Notes which exit the newest node has taken.
    pub(in crate::lang::vm) fn note_exit(&mut self, exit: u32) {
        self.newest
            .and_then(|node| self.seen.get_mut(&node))
            .into_iter()
            .for_each(|seen| seen.branch = Some(exit));
    }

    /// Adds the inputs that only the action of the newest node can tell.
    pub(super) fn add_inputs(
        &mut self,
        world: &World,
        values: impl FnOnce() -> Vec<(&'static str, Value)>,
    ) {
        if let Some(seen) = self.newest.take().and_then(|node| self.seen.get_mut(&node)) {
            seen.inputs
                .extend(values().iter().map(|(port, value)| ((*port).into(), world.show(value))));
        }
    }
}

/// The ports that the values of a flow node's probe come from.
fn port_names(program: &Program, catalog: &Catalog, graph: GraphId, vertex: &Vertex) -> Vec<Text> {
    let Some(node) = &vertex.node else { return Vec::new() };
    let own = node.inputs.iter().map(|port| Text::from(port.name));
    let data_ports = || {
        let ports =
            node.inputs.iter().filter(|port| matches!(port.sort, Sort::Data | Sort::PortOnly));
        ports.map(|port| Text::from(port.name))
    };
    let entry = |key: &str, name: &str| Text::from(format!("{key}.{name}"));
    let args = |event: &str| {
        catalog
            .events
            .get(event)
            .into_iter()
            .flatten()
            .map(|(name, _)| entry("args", name))
            .collect::<Vec<_>>()
    };
    match &vertex.operation {
        Operation::Native(node) if let Behaviour::Edit(..) = node.behaviour => {
            own.skip(1).collect()
        }
        Operation::If(_) | Operation::Switch(_) | Operation::Gate(..) => data_ports().collect(),
        Operation::SetMode(..) | Operation::ForEachTurn(_) => Vec::new(),
        Operation::Send(event) => data_ports().chain(args(event)).collect(),
        Operation::Broadcast(event) => args(event),
        Operation::Call(function) => program.graphs[function.index()]
            .locals
            .names()
            .map(|name| entry("args", name))
            .collect(),
        Operation::Return => program.graphs[graph.index()]
            .outputs
            .iter()
            .map(|(name, _)| entry("values", name))
            .collect(),
        Operation::Create(members, _) => {
            let start = |member: &Member| entry("instance", &member.written(catalog));
            data_ports().chain(members.iter().map(start)).collect()
        }
        _ => own.collect(),
    }
}

impl Inspector<'_> {
    /// Notes the node whose probe is running. Says whether it has been seen enough for this step.
    pub(super) fn note_activity(
        &self,
        program: &Program,
        activity: &mut Activity,
        sources: &[Source],
        runs: u32,
    ) -> bool {
        let (op, world, visit) = (self.cursor.op - 1, &self.state.world, self.visits.current);
        let site = program.sites[op];
        let (is_chosen, most) = match (activity.instance, visit) {
            (Some(Instance::Cell(cell)), Some(visit)) => (visit.origin == cell, u32::MAX),
            (_, Some(_)) => (true, MOST_VISITS),
            (Some(Instance::Object(object)), None) => (self.cursor.this == Some(object), u32::MAX),
            (_, None) => (true, MOST_RUNS),
        };
        if site.graph != activity.graph || !is_chosen {
            return false;
        }
        let (graph, vertex) = (program.graph(site), program.vertex(site));
        let is_data = vertex.node.as_ref().is_some_and(|node| node.role == Role::Data);
        let is_split = vertex
            .node
            .as_ref()
            .is_some_and(|it| it.intrinsic() == Some(Intrinsic::SplitStructure));
        let (ports, held) = activity.names.entry(op).or_insert_with(|| match is_data {
            true if let Some(function) = vertex.operation.callee() => (
                program.graphs[function.index()]
                    .outputs
                    .iter()
                    .map(|(name, _)| name.clone())
                    .collect(),
                Vec::new(),
            ),
            true if let (Type::Structure(structure), true) = (&vertex.ty, is_split) => {
                (structure.fields.iter().map(|field| field.name.clone()).collect(), Vec::new())
            }
            true => (
                vertex.node.iter().flat_map(|it| &it.outputs).map(|it| it.name.into()).collect(),
                Vec::new(),
            ),
            false => (
                port_names(program, &world.catalog, site.graph, vertex),
                held_at(program, &world.catalog, op),
            ),
        });
        let shown = |source: &Source| world.show(&self.peek(source));
        for Held { cell, output, .. } in held {
            let Some((node, port)) = output else { continue };
            let outputs = &mut activity.seen.entry(*node).or_default().outputs;
            outputs.retain(|(known, _)| known != port);
            outputs.push((port.clone(), shown(&Source::Address(*cell))));
        }
        let mut values = Vec::from_iter(sources.iter().map(|source| self.peek(source)));
        if let ([Value::Structure(record)], true) = (&values[..], is_split) {
            values = record.values().to_vec();
        } else if is_data && ports.len() > 1 {
            values = values.iter().flat_map(Value::items).map(|it| it.into_owned()).collect();
        }
        let values =
            ports.iter().cloned().zip(values.iter().map(|value| world.show(value))).collect();
        let recency = |(from, exit): &(NodeIndex, Exit)| {
            let from = activity.seen.get(from)?;
            let is_taken = match (from.branch, *exit) {
                (Some(taken), Exit::Branch(branch)) => taken == branch,
                _ => true,
            };
            is_taken.then_some(from.order)
        };
        let entrance = graph.entrances(site.vertex).max_by_key(recency);
        activity.order += 1;
        let seen = activity.seen.entry(site.vertex).or_default();
        (seen.step, seen.order, seen.entrance) = (world.step, activity.order, entrance);
        seen.branch = self.branch_taken(vertex, sources);
        *(if is_data { &mut seen.outputs } else { &mut seen.inputs }) = values;
        activity.newest = Some(site.vertex);
        runs >= most
    }
}
