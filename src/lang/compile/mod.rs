//! Lowers checked graphs to a program, in time and space that grow in step with the graphs.
//!
//! It never reads JSON and never reports an error: the checker has done both.

mod actions;
mod assembler;
mod assign;
mod calls;
mod cases;
mod connected_components;
mod constants;
mod data;
mod effects;
mod flow;
mod frame;
mod grid;
mod liveness;
mod loops;
pub mod peephole;
mod places;
mod scalars;
mod superblocks;
mod updates;
mod work;

use std::sync::Arc;

use petgraph::graph::NodeIndex;
use rustc_hash::FxHashMap;

use crate::base::words::grouped;
use crate::base::{Diagnostics, GraphId, HandlerId, Id, SignalId, Sources};
use crate::content::format::GraphKind;
use crate::lang::check::{
    Enclosure, Graph, Operation, Overlap, enclosures, uncertain_producers, with_callers,
};
use crate::lang::frame::REGISTERS;
use crate::lang::program::{Action, Entry, Handler, Inlined, Op, Probe, Program, Site};
use crate::lang::registry::{PointerEvent, Signal};
use crate::world::Catalog;
use assembler::Assembler;
use calls::{Caller, Inlinable};
use connected_components::Subgraph;
use constants::ConstantPool;
use data::Shared;
use flow::Routes;
use frame::{Frame, Height};
pub use superblocks::{Superblock, Superblocks};
use work::Work;

/// What is known of one graph before any of it is lowered.
struct Analysis<'a> {
    id: GraphId,
    graph: &'a Graph,
    work: Work,
    enclosures: Vec<Option<Enclosure>>,
    uncertain: Vec<NodeIndex>,
}

impl<'a> Analysis<'a> {
    fn new(id: GraphId, graph: &'a Graph) -> Self {
        let (work, enclosures) = (Work::new(graph), enclosures(graph));
        Self { id, graph, work, enclosures, uncertain: uncertain_producers(graph) }
    }
}

/// Lowers one subgraph: a part of a graph that shares no node with the rest, and so has a frame of its own.
struct Lowering<'a> {
    program: &'a mut Program,
    catalog: &'a Catalog,
    graphs: &'a [Graph],
    /// By graph. It is empty if this subgraph inlines nothing.
    inlinable: &'a [Option<Inlinable<'a>>],
    handlers: &'a FxHashMap<NodeIndex, HandlerId>,
    has_probes: bool,
    code: Assembler,
    shared: Shared,
    constants: ConstantPool,
    /// With labels for their ops, until the code is assembled.
    inlined: Vec<Inlined>,

    // While a call is being inlined, the rest are the callee's.
    analysis: &'a Analysis<'a>,
    graph: &'a Graph,
    subgraph: &'a Subgraph,
    routes: Routes,
    frame: Frame,
    caller: Option<Caller>,
}

/// With `has_probes` the program can be traced. It has the same ops with probes between them, and counts the same work.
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
    let has_wait = |graph: &Graph| {
        graph
            .flow_order
            .iter()
            .any(|&it| matches!(graph.operation(it), Operation::Wait | Operation::WaitUntil))
    };
    program.has_streams = graphs.iter().any(|graph| graph.stream.is_some());
    let (waits, all) = (with_callers(&graphs, has_wait), || (0..).map(GraphId).zip(&*graphs));
    let inlinable = Vec::from_iter(all().map(|(id, graph)| Inlinable::of(id, graph)));
    for (id, graph) in all() {
        let first_handler = program.handlers.len();
        let (handlers, analysis) =
            (add_handlers(&mut program, id, graph), Analysis::new(id, graph));
        for subgraph in connected_components::find(&analysis) {
            let (nodes, routes) = (&subgraph.flow_nodes, Routes::new(graph, &subgraph.flow_nodes));
            // A flow that waits outlives a reload if its own graph is unchanged, whatever it calls.
            let can_wait = nodes.iter().any(|&node| waits_at(graph.operation(node), &waits));
            let inlines = !can_wait && Inlinable::all_fit(graph, &subgraph, &inlinable);
            let has_pool = !can_wait
                && graph.kind != GraphKind::Element
                && subgraph.size() <= ConstantPool::MOST_VERTICES;
            let frame = Frame::new(&analysis, &subgraph, &routes, Height::default(), &[], has_pool);
            let mut lowering = Lowering {
                program: &mut program,
                catalog,
                graphs: &graphs,
                inlinable: if inlines { &inlinable } else { &[] },
                handlers: &handlers,
                has_probes,
                code: Assembler::new(Site { graph: id, vertex: nodes[0] }),
                shared: Shared::default(),
                constants: ConstantPool::at(frame.pool),
                inlined: Vec::new(),
                analysis: &analysis,
                graph,
                subgraph: &subgraph,
                frame,
                routes,
                caller: None,
            };
            lowering.lower();
            if lowering.frame.most.scalars as usize >= REGISTERS {
                let most = grouped(REGISTERS as u64);
                let message =
                    format!("the nodes wired to this one hold more than {most} values at once");
                diagnostics
                    .error(graph.model[nodes[0]].place.clone(), message)
                    .help("move some into functions");
            }
            for id in nodes.iter().filter_map(|node| handlers.get(node)) {
                let handler = &mut program.handlers[id.index()];
                handler.unconditional =
                    unconditional_entry(handler, can_wait).filter(|_| graph.stream.is_none());
            }
        }
        program.graph_handlers.push(first_handler as u32..program.handlers.len() as u32);
    }
    for op in &mut program.ops {
        match op {
            Op::Call { work, target, .. } => {
                Entry { op: *target, work: *work } = program.functions[*target as usize]
            }
            Op::Enter { work } => *work = program.functions[*work as usize].work,
            _ => {}
        }
    }
    // With this length, a mask can stand in for the bounds check of each fetch.
    program.ops.resize(program.ops.len().next_power_of_two(), Op::End);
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

impl Lowering<'_> {
    fn emit(&mut self, op: Op) {
        use Op::*;
        // A profile needs a meter before each op that counts work or ends a flow.
        let counts = op.is_back_edge()
            || matches!(
                op,
                Append { .. } | Spend { .. } | Call { .. } | Enter { .. } | End | EndVisit
            )
            || matches!(
                op,
                StoreItem { .. }
                    | StorePairItem { .. }
                    | StorePart { .. }
                    | LoadEntry { .. }
                    | StoreEntry { .. }
                    | FindRow { .. }
                    | JumpBoxedEqual { .. }
            );
        if self.has_probes && (counts || self.program.is_timed(op)) {
            self.probes([Probe::Meter]);
        }
        self.code.emit(op);
    }

    /// Emits probes that are skipped together, if the tracer has no use for the first.
    fn probes(&mut self, probes: impl IntoIterator<Item = Probe>) {
        let after = self.code.label();
        self.emit(Op::SkipProbe { target: after });
        probes.into_iter().for_each(|probe| self.act(Action::Probe(probe)));
        self.code.bind(after);
    }

    fn act(&mut self, action: Action) {
        let op = self.program.add_action(action);
        self.emit(op);
    }

    fn spend(&mut self, work: u32) {
        self.emit(Op::Spend { work });
    }
}
