//! Lowers checked graphs to a program, in time and space that grow in step with the graphs.
//!
//! It never reads JSON and never reports an error: the checker has done both.

mod actions;
mod assembler;
mod assign;
mod connected_components;
mod data;
mod flow;
mod frame;
mod grid;
mod quick;
mod scalars;
mod superblocks;
mod trials;
mod work;

use std::sync::Arc;

use petgraph::graph::NodeIndex;
use rustc_hash::FxHashMap;

use crate::base::words::grouped;
use crate::base::{Diagnostics, GraphId, HandlerId, Id, SignalId, Sources};
use crate::lang::check::{Enclosure, Graph, Operation, Overlap, enclosures, uncertain_producers};
use crate::lang::program::{Action, Entry, Handler, Op, Program, REGISTERS, Site};
use crate::lang::registry::{PointerEvent, Signal};
use crate::world::Catalog;
use assembler::Assembler;
use data::Shared;
use flow::Routes;
use frame::Frame;
pub use superblocks::{Superblock, Superblocks};
use work::Work;

/// What is known of one graph before any of it is lowered.
struct Analysis<'a> {
    id: GraphId,
    graph: &'a Graph,
    work: Work,
    enclosures: Vec<Option<Enclosure>>,
    uncertain: Vec<NodeIndex>,
    handlers: FxHashMap<NodeIndex, HandlerId>,
}

/// Lowers one subgraph: a part of a graph that shares no node with the rest, and so has a frame of
/// its own.
struct Lowering<'a> {
    program: &'a mut Program,
    catalog: &'a Catalog,
    graphs: &'a [Graph],
    analysis: &'a Analysis<'a>,
    graph: &'a Graph,
    has_probes: bool,
    code: Assembler,
    routes: Routes,
    frame: Frame,
    shared: Shared,
}

/// With `has_probes` the program can be traced. It does the same, and counts the same work.
pub fn compile(
    graphs: Arc<[Graph]>,
    sources: Sources,
    catalog: &Catalog,
    has_probes: bool,
    diagnostics: &mut Diagnostics,
) -> Program {
    let mut program = Program { graphs: Arc::clone(&graphs), sources, ..Program::default() };
    program.ops.push(Op::End);
    program.sites.push(Site { graph: GraphId(0), vertex: NodeIndex::new(0) });
    program.functions = vec![Entry::default(); graphs.len()];
    let waits = graphs_that_wait(&graphs);
    for (index, graph) in graphs.iter().enumerate() {
        let id = GraphId::from_index(index);
        let first_handler = program.handlers.len();
        let handlers = add_handlers(&mut program, id, graph);
        let (work, enclosures, uncertain) =
            (Work::new(graph), enclosures(graph), uncertain_producers(graph));
        let analysis = Analysis { id, graph, work, enclosures, uncertain, handlers };
        for subgraph in connected_components::find(&analysis) {
            let routes = Routes::new(graph, &subgraph.flow_nodes);
            let frame = Frame::new(&analysis, &subgraph, &routes);
            let (code, shared) = (Assembler::new(subgraph.flow_nodes[0]), Shared::default());
            let (program, graphs, analysis) = (&mut program, &*graphs, &analysis);
            let mut lowering = Lowering {
                program,
                catalog,
                graphs,
                analysis,
                graph,
                has_probes,
                code,
                routes,
                frame,
                shared,
            };
            lowering.subgraph(&subgraph);
            if lowering.frame.most_scalars as usize >= REGISTERS {
                let message = format!(
                    "the nodes wired to this one hold more than {} values at once",
                    grouped(REGISTERS as u64)
                );
                diagnostics
                    .error(graph.model[subgraph.flow_nodes[0]].place.clone(), message)
                    .help("move some into functions");
            }
            let can_wait =
                subgraph.flow_nodes.iter().any(|&node| waits_at(graph.operation(node), &waits));
            for id in subgraph.flow_nodes.iter().filter_map(|node| analysis.handlers.get(node)) {
                let handler = &mut lowering.program.handlers[id.index()];
                handler.unconditional = unconditional_entry(handler, can_wait);
            }
        }
        program.graph_handlers.push(first_handler as u32..program.handlers.len() as u32);
    }
    for op in &mut program.ops {
        if let Op::Call { work, target, .. } = op {
            Entry { op: *target, work: *work } = program.functions[*target as usize];
        }
    }
    program
}

/// Lists who listens for what, for a program that is a whole game.
pub fn link(program: &mut Program, catalog: &Catalog) {
    (program.start, program.state_changed) =
        (program.signal(&Signal::Start), program.signal(&Signal::StateChanged));
    let mut followers = program.graphs.iter().filter_map(|graph| graph.follower);
    program.has_dependent_followers = followers.any(|it| it.may_wait || it.searches);
    program.blocked = program.signal(&Signal::Blocked);
    let is_of_hovering = |signal: &Signal| {
        matches!(signal, Signal::Pointer(PointerEvent::Entered | PointerEvent::Left, _))
    };
    program.hears_hovering = program.signals.iter().any(is_of_hovering);
    program.elements = catalog
        .elements
        .iter()
        .map(|(_, element)| program.functions[element.graph.index()])
        .collect();
    for (_, kind) in catalog.kinds.iter() {
        let ids =
            kind.components.iter().flat_map(|graph| program.graph_handlers[graph.index()].clone());
        let mut handlers: Vec<_> =
            ids.map(|id| (program.handlers[id as usize].signal, HandlerId(id))).collect();
        handlers.sort_by_key(|(signal, _)| *signal);
        program.kind_handlers.push(handlers);
    }
}

fn signal_id(program: &mut Program, signal: Signal) -> SignalId {
    SignalId::from_index(program.signals.insert_full(signal).0)
}

fn add_handlers(
    program: &mut Program,
    id: GraphId,
    graph: &Graph,
) -> FxHashMap<NodeIndex, HandlerId> {
    let mut handlers = FxHashMap::default();
    for (vertex, trigger) in graph.triggers() {
        handlers.insert(vertex, HandlerId::from_index(program.handlers.len()));
        let signal = signal_id(program, trigger.signal.clone());
        let entries = vec![None; trigger.modes.as_ref().map_or(1, |modes| modes.names.len())];
        let site = Site { graph: id, vertex };
        program.handlers.push(Handler {
            site,
            signal,
            trigger: trigger.clone(),
            entries,
            unconditional: None,
        });
    }
    handlers
}

fn unconditional_entry(
    Handler { trigger, entries, .. }: &Handler,
    can_wait: bool,
) -> Option<Entry> {
    let is_gated = trigger.every > 1
        || trigger.filter.is_some()
        || trigger.repeat.is_some()
        || trigger.during.is_some()
        || trigger.context.is_some()
        || trigger.needs_pointer_on_self
        || trigger.modes.is_some()
        || (can_wait && trigger.overlap != Overlap::Parallel);
    if is_gated { None } else { entries[0] }
}

fn waits_at(operation: &Operation, graph_waits: &[bool]) -> bool {
    match operation {
        Operation::Call(function) => graph_waits[function.index()],
        _ => matches!(operation, Operation::Wait | Operation::WaitUntil),
    }
}

/// By graph: whether it has a wait in it, or calls a function that can wait.
fn graphs_that_wait(graphs: &[Graph]) -> Vec<bool> {
    let mut callers = vec![Vec::new(); graphs.len()];
    let mut found = Vec::new();
    for (index, graph) in graphs.iter().enumerate() {
        graph.callees().for_each(|function| callers[function.index()].push(index));
        let waits = |&node: &NodeIndex| {
            matches!(graph.operation(node), Operation::Wait | Operation::WaitUntil)
        };
        found.extend(graph.flow_order.iter().any(waits).then_some(index));
    }
    let mut waits = vec![false; graphs.len()];
    while let Some(index) = found.pop() {
        waits[index] = true;
        found.append(&mut callers[index]);
    }
    waits
}

impl Lowering<'_> {
    fn emit(&mut self, op: Op) {
        use Op::{Call, Defer, End, EndVisit, Pass, Spend};
        let is_metered = match op {
            Op::Act { action } => self.program.actions[action as usize].is_metered(),
            Pass { .. } | Spend { .. } | Call { .. } | Defer { .. } | End | EndVisit => true,
            _ => false,
        };
        if is_metered && self.has_probes {
            self.meter();
        }
        self.code.emit(op);
    }

    /// A profile needs one before each op that counts work or ends a flow.
    fn meter(&mut self) {
        let after = self.code.label();
        self.emit(Op::SkipProbe { target: after });
        self.act(Action::Meter);
        self.code.bind(after);
    }

    fn add_action(&mut self, action: Action) -> u32 {
        self.program.actions.push(action);
        self.program.actions.len() as u32 - 1
    }

    fn act(&mut self, action: Action) {
        let action = self.add_action(action);
        self.emit(Op::Act { action });
    }

    fn spend(&mut self, work: u32) {
        self.emit(Op::Spend { work });
    }
}
