//! The instruction set, and its map back to the nodes of the graphs.
//!
//! It never knows how instructions are chosen or run.

mod action;
mod grid_op;
mod op;

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
use petgraph::graph::NodeIndex;
use rustc_hash::FxBuildHasher;

pub use action::{Action, Probe};
pub use grid_op::{GridConstants, GridOp, Group, Offset};
pub use op::{Op, Owner, Path, Slot};

use crate::base::{GraphId, HandlerId, Id, KindId, LocalId, SignalId, Sources, Type, Value};
use crate::lang::check::{Graph, Trigger, Vertex};
use crate::lang::frame::{Address, Register, Target};
use crate::lang::registry::{NativeCall, Signal};

#[derive(Debug, Default)]
pub struct Program {
    /// Starts with an [`Op::End`], which a function that no node called returns to.
    pub ops: Vec<Op>,
    /// For each op, the vertex that it was lowered from.
    pub sites: Vec<Site>,
    pub actions: Vec<Action>,
    pub natives: Vec<NativeCall>,
    pub constants: Vec<Value>,
    pub places: Vec<Target>,
    /// In the order of their ops.
    pub inlined: Vec<Inlined>,
    /// In the order of their ops, which is also that of their graphs.
    pub subgraphs: Vec<Subgraph>,
    pub graphs: Arc<[Graph]>,
    pub sources: Sources,
    /// By graph: where a call to it starts, or a visit.
    pub functions: Vec<Entry>,
    /// By element: where its visit starts, which is op 0 if it makes none.
    pub elements: Vec<Entry>,
    pub grid: GridConstants,
    pub handlers: Vec<Handler>,
    /// By graph: its handlers, in the order they fire together.
    pub graph_handlers: Vec<Range<u32>>,
    /// By kind: its handlers in order of signal, and for one signal in the order they fire.
    pub kind_handlers: Vec<Vec<(SignalId, HandlerId)>>,
    pub signals: IndexSet<Signal, FxBuildHasher>,
    /// Whether any trigger listens for the pointer entering or leaving an object.
    pub hears_hovering: bool,
    /// The ids of the signals that actions send, if any trigger listens.
    pub start: Option<SignalId>,
    pub state_changed: Option<SignalId>,
    pub blocked: Option<SignalId>,
    /// Whether any followed property may read another, so that their order matters.
    pub has_dependent_followers: bool,
    pub has_streams: bool,
    /// How many data vertices keep their value while a flow node reads its inputs.
    pub memos: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub graph: GraphId,
    pub vertex: NodeIndex,
}

/// The code of a part of a graph that shares no node with the rest, and the layout of its frame.
#[derive(Debug)]
pub struct Subgraph {
    pub graph: GraphId,
    pub ops: Range<usize>,
    pub layout: Layout,
    /// How many registers of each bank last from node to node.
    pub size: Register,
    pub kept_boxed: u32,
    /// How many boxed registers lie below those. They hold nothing between nodes, and their number
    /// depends on how the graph was lowered, so they neither wait with a flow nor count.
    pub temporaries: u32,
    /// The work of making room for the frame, each time that a flow enters it or comes back to it.
    pub frame_work: u32,
}

/// Where a flow keeps what has a name.
#[derive(Debug)]
pub struct Layout {
    /// The registers of its inputs, locals and outputs.
    pub variables: Vec<(Address, Type)>,
    /// Which of those are inputs and locals, and which are outputs, by node and position.
    pub locals: Vec<(LocalId, Address)>,
    pub outputs: Vec<(NodeIndex, usize, Address)>,
}

/// A copy of a Function's code that stands in the place of a call, and uses the caller's frame.
#[derive(Debug)]
pub struct Inlined {
    pub ops: Range<usize>,
    pub call: Site,
    pub layout: Layout,
}

#[cfg(test)]
impl Subgraph {
    /// `boxed` ends with this subgraph's frame, between two nodes.
    pub fn assert_temporaries_are_empty(&self, boxed: &[crate::base::Value]) {
        let mut temporaries =
            boxed.iter().rev().skip(self.kept_boxed as usize).take(self.temporaries as usize);
        assert_eq!(temporaries.find(|value| value.is_allocated()), None);
    }
}

/// Where a run starts, and the work that it counts until its next loop pass, call or merge.
#[derive(Clone, Copy, Debug, Default)]
pub struct Entry {
    pub op: u32,
    pub work: u32,
}

#[derive(Debug)]
pub struct Handler {
    pub site: Site,
    pub signal: SignalId,
    pub trigger: Trigger,
    /// One for each mode, or one in all; `None` for a mode in which it does not fire.
    pub entries: Vec<Option<Entry>>,
    /// Its one entry, if it fires every time that it hears its signal.
    pub unconditional: Option<Entry>,
}

impl Program {
    pub fn signal(&self, signal: &Signal) -> Option<SignalId> {
        self.signals.get_index_of(signal).map(SignalId::from_index)
    }

    /// The events that triggers listen for, once for each trigger.
    pub fn heard_events(&self) -> impl Iterator<Item = &str> {
        self.handlers.iter().filter_map(|handler| match &handler.trigger.signal {
            Signal::Event(name) => Some(&**name),
            _ => None,
        })
    }

    pub fn graph(&self, site: Site) -> &Graph {
        &self.graphs[site.graph.index()]
    }

    /// The position of the subgraph that has an op.
    pub fn subgraph_of(&self, op: usize) -> usize {
        self.subgraphs.partition_point(|subgraph| subgraph.ops.end <= op)
    }

    /// The inlined call that an op is a part of.
    pub fn inlined_at(&self, op: usize) -> Option<&Inlined> {
        let inlined = self.inlined.get(self.inlined.partition_point(|it| it.ops.end <= op))?;
        (inlined.ops.contains(&op) && self.sites[op].graph != inlined.call.graph).then_some(inlined)
    }

    /// Gives the op that runs it.
    pub fn add_action(&mut self, action: Action) -> Op {
        self.actions.push(action);
        Op::Act { action: self.actions.len() as u32 - 1 }
    }

    pub fn action(&self, op: Op) -> Option<&Action> {
        if let Op::Act { action } = op { Some(&self.actions[action as usize]) } else { None }
    }

    /// Whether an op shows a node to the tracer.
    pub fn is_probe(&self, op: usize) -> bool {
        use Probe::{Node, Preview, Tentative};
        matches!(
            self.action(self.ops[op]),
            Some(Action::Probe(Node(_) | Tentative | Preview { .. }))
        )
    }

    /// Whether an op does a part of a node's job that takes long enough for a clock.
    pub fn is_timed(&self, op: Op) -> bool {
        use Action::{EndFlow, Forget, Probe, Start};
        matches!(op, Op::Native { .. } | Op::Defer { .. })
            || self
                .action(op)
                .is_some_and(|it| !matches!(it, Start(_) | Forget | EndFlow | Probe(_)))
    }

    pub fn vertex(&self, site: Site) -> &Vertex {
        &self.graph(site).model[site.vertex]
    }

    /// The positions in a kind's handlers of those that listen for `signal`.
    #[inline]
    pub fn handlers_for(&self, kind: KindId, signal: SignalId) -> Range<usize> {
        let handlers = &self.kind_handlers[kind.index()];
        let first = handlers.partition_point(|(heard, _)| *heard < signal);
        first..first + handlers[first..].iter().take_while(|(heard, _)| *heard == signal).count()
    }
}
