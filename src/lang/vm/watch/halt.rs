//! What a debugger sees when it stops at a node.

use petgraph::graph::NodeIndex;
use rustc_hash::FxHashSet;

use super::{Instance, StepPoint};
use crate::base::{Id, ObjectId, Text, Type, Value};
use crate::lang::check::{Graph, Operation};
use crate::lang::frame::{Address, Source};
use crate::lang::program::{Program, Site};
use crate::lang::registry::{Role, Signal};
use crate::lang::vm::State;
use crate::lang::vm::inspector::Inspector;
use crate::lang::vm::schedule::Group;
use crate::world::{Catalog, DeepCopy, Spot};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// It was stepped to, or jumped to.
    Asked,
    Breakpoint,
    /// A breakpoint's condition could not be worked out.
    BadCondition(String),
    Error(String),
}

#[derive(Debug)]
pub struct Halt {
    pub step_point: StepPoint,
    pub reason: Reason,
    pub site: Site,
    pub depth: usize,
    pub this: Option<ObjectId>,
    /// Where the running visit started.
    pub cell: Option<Spot>,
    pub state: State,
    /// The calls and events that led here, innermost first.
    pub chain: Vec<(&'static str, Site)>,
    /// Each with a copy of its value.
    pub held: Vec<(Held, Value)>,
}

impl Halt {
    /// What the flow runs on.
    pub fn instance(&self) -> Option<Instance> {
        self.this.map(Instance::Object).or(self.cell.map(Instance::Cell))
    }
}

/// An input, a local or a node's output in the running frame.
#[derive(Clone, Debug)]
pub struct Held {
    /// As an expression writes it.
    pub name: String,
    pub cell: Address,
    pub ty: Type,
    /// The node and the port, if it is an output.
    pub output: Option<(NodeIndex, Text)>,
}

/// A waiting flow or a timer.
#[derive(Debug)]
pub struct Waiting {
    pub owner: ObjectId,
    /// The node that waits, or else the timer's name.
    pub what: Result<Site, Text>,
    pub steps_left: u64,
}

/// What is sure to have a value in the frame when `op` runs.
pub fn held_at(program: &Program, catalog: &Catalog, op: usize) -> Vec<Held> {
    let own = || &program.subgraphs[program.subgraph_of(op)].layout;
    let (layout, site) =
        (program.inlined_at(op).map_or_else(own, |it| &it.layout), program.sites[op]);
    let graph = program.graph(site);
    let locals = layout.locals.iter().map(|&(id, cell)| Held {
        name: graph.locals.name(id).to_string(),
        cell,
        ty: graph.locals[id].ty.clone(),
        output: None,
    });
    let output = |&(node, port, cell): &(NodeIndex, usize, Address)| {
        let (_, ty) = layout.variables.iter().find(|(known, _)| *known == cell)?;
        let port = output_name(program, catalog, &graph.model[node], port)?;
        let name = format!("{}.{port}", graph.id(node));
        has_run(graph, node, site.vertex).then(|| Held {
            name,
            cell,
            ty: ty.clone(),
            output: Some((node, port)),
        })
    };
    locals.chain(layout.outputs.iter().filter_map(output)).collect()
}

fn output_name(
    program: &Program,
    catalog: &Catalog,
    vertex: &crate::lang::check::Vertex,
    port: usize,
) -> Option<Text> {
    let declared = match &vertex.operation {
        Operation::Call(function) => &program.graphs[function.index()].outputs,
        Operation::Trigger(trigger) if let Signal::Event(event) = &trigger.signal => {
            catalog.events.get(event)?
        }
        _ => return Some(vertex.node.as_ref()?.outputs.get(port)?.name.into()),
    };
    declared.get(port).map(|(name, _)| name.clone())
}

/// Whether every way to `vertex` leads through `node`. Any other's outputs may be left over from
/// an earlier frame.
fn has_run(graph: &Graph, node: NodeIndex, vertex: NodeIndex) -> bool {
    let is_trigger = graph.model[node].node.as_ref().is_some_and(|it| it.role == Role::Trigger);
    let (mut seen, mut open) = (FxHashSet::default(), vec![(vertex, true)]);
    while let Some((at, is_running)) = open.pop() {
        if at == node && is_running && !is_trigger {
            return false;
        }
        if at == node || !seen.insert((at, is_running)) {
            continue;
        }
        if !graph.is_flow_node(at) {
            open.extend(graph.readers(at).map(|reader| (reader, true)));
        } else if graph.entrances(at).next().is_none() {
            return false;
        } else {
            open.extend(graph.entrances(at).map(|(from, _)| (from, false)));
        }
    }
    true
}

impl Inspector<'_> {
    pub(super) fn halt(
        &self,
        program: &Program,
        step_point: StepPoint,
        reason: Reason,
        has_frame: bool,
    ) -> Halt {
        let (op, world) = (self.cursor.op - 1, &self.state.world);
        let held = if has_frame { held_at(program, &world.catalog, op) } else { Vec::new() };
        // The step runs on, and must not find that its values have become shared.
        let mut copy = DeepCopy::of_everything();
        let copied = |held: Held| {
            let mut value = self.peek(&Source::Address(held.cell));
            copy.separate(&mut value);
            (held, value)
        };
        Halt {
            step_point,
            reason,
            site: program.sites[op],
            depth: self.depth(program),
            this: self.cursor.this,
            cell: self.visits.current.map(|visit| visit.origin),
            state: self.state.separated(DeepCopy::of_everything()),
            chain: self.links(program),
            held: held.into_iter().map(copied).collect(),
        }
    }
}

impl State {
    /// The soonest first.
    pub fn waiting(&self, program: &Program) -> Vec<Waiting> {
        let mut sleepers: Vec<_> = self.schedule.sleepers().collect();
        sleepers.sort_by_key(|sleeper| (sleeper.due, sleeper.turn));
        let waiting = sleepers.into_iter().map(|sleeper| {
            let now = self.world.objects[sleeper.owner].time(self.world.step);
            let what = match sleeper.group {
                Group::Flows(_) => Ok(program.sites[sleeper.frames.op - 1]),
                Group::Timer(signal) => match &program.signals[signal.index()] {
                    Signal::Timer(name) => Err(name.clone()),
                    _ => Err(Text::default()),
                },
            };
            Waiting { owner: sleeper.owner, what, steps_left: sleeper.due.saturating_sub(now) }
        });
        waiting.collect()
    }
}
