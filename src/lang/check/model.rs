//! A checked graph. Nodes are vertices and wires are edges; expressions and literals have become
//! ordinary data vertices, each with one value.

use std::sync::Arc;

use petgraph::Direction::{Incoming, Outgoing};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use super::Cases;
use crate::base::arithmetic::{Comparison, Operator};
use crate::base::{
    ContextId, FieldId, GlobalId, GraphId, LocalId, Names, Place, StateId, Structure, Text, Type,
    Value,
};
use crate::content::format::GraphKind;
use crate::lang::registry::{Behaviour, Gate, Node, Signal};
pub use crate::world::Member;
use crate::world::{Easing, Property, Turns};

#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub name: Text,
    pub kind: GraphKind,
    /// A function's inputs in order of name, and then the locals.
    pub locals: Names<LocalId, Local>,
    pub inputs: usize,
    /// In order of name.
    pub outputs: Vec<(Text, Type)>,
    /// The flow nodes come first, in order of id. Each data vertex comes after its inputs.
    pub model: DiGraph<Vertex, Wire>,
    pub flow_nodes: usize,
    /// The flow nodes that a trigger reaches, each after every node with a flow wire into it.
    pub flow_order: Vec<NodeIndex>,
    pub follower: Option<Follower>,
    /// The random stream that a component's flows draw from, unless that is the game's.
    pub stream: Option<usize>,
    /// For the copy of a Function that a script's program has: its id in the game.
    pub original: Option<GraphId>,
    /// Each key of a variable that is set, with a read that is taken to be of the same key until it is known which
    /// Functions draw.
    pub repeated_keys: Vec<[NodeIndex; 2]>,
}

/// What a graph is that keeps a property equal to an expression.
#[derive(Clone, Copy, Debug)]
pub struct Follower {
    pub property: Property,
    /// Whether it names a property that may be followed too.
    pub may_wait: bool,
    /// Whether it reads the last value of its own property.
    pub reads_itself: bool,
    /// Whether it has a node, such as `overlaps`, that may read where any object is.
    pub searches: bool,
}

impl Follower {
    pub const ROUNDS: u8 = 3;

    /// Searches come last, and first among them those whose own results a search could see.
    pub fn round(self) -> u8 {
        if self.searches { 2 - u8::from(self.property.is_spatial()) } else { 0 }
    }
}

#[derive(Clone, Debug)]
pub struct Local {
    pub ty: Type,
    pub start: Value,
}

#[derive(Clone, Debug)]
pub struct Vertex {
    pub operation: Operation,
    /// The type of a data vertex's value.
    pub ty: Type,
    pub place: Place,
    /// The type of node, if this vertex is a node of the file and not a part of one.
    pub node: Option<Arc<Node>>,
}

/// An edge points the way that control or a value goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wire {
    Flow(Exit),
    /// Into the input at this position, in the order they are read.
    Data(u32),
    /// From a flow node to a vertex that reads one of its outputs.
    Output,
}

/// A flow output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Exit {
    /// `true` is 0 and `false` 1; a loop's `body` is 0; steps, cases and modes count up.
    Branch(u32),
    Next,
}

/// What a vertex does. The comments list its inputs.
#[derive(Clone, Debug)]
pub enum Operation {
    /// Stands in for whatever has drawn an error, and is never lowered.
    Invalid,
    Constant(Value),
    This,
    Local(LocalId),
    Global(GlobalId),
    /// A Per Instance Variable that this component declares, and its offset.
    Own(FieldId, u32),
    /// object
    Field(FieldId),
    /// object
    Property(Property),
    /// vector
    Axis(usize),
    /// list, index
    Item,
    /// map or `any`, key. For a lenient one, a missing key has the empty value.
    Entry {
        is_lenient: bool,
    },
    /// structure, whose field at this position is wanted
    Part(usize),
    /// The output at this position of the flow node that an [`Wire::Output`] comes from.
    Output(usize),
    LoopIndex,
    /// value
    Same,
    /// value, which must turn out to have this vertex's type
    Check,
    /// a, b
    Arithmetic(Operator),
    Negate,
    Compare(Comparison),
    And,
    Or,
    Not,
    /// condition, when true, when false
    Choose,
    /// the items
    List,
    /// each key, and then its value
    Map,
    /// a value for the field at each of these positions
    Record(Arc<Structure>, Vec<usize>),
    /// the function's inputs, as they are written
    Evaluate(Box<Evaluation>),
    /// The node's inputs; a data vertex or an action. A variable to edit is given as for `Assign`.
    Native(Arc<Node>),

    Trigger(Box<Trigger>),
    FlowIn,
    Visit,
    InARandom(Turns),
    ForEachTurn(Turns),
    /// steps
    RotatedBy,
    EndOfFrame,
    /// variable, value. The variable is given as the vertices that would read it.
    Assign(Option<Operator>),
    /// variable, end value, seconds
    Tween(Easing),
    /// value
    Store,
    /// a, b
    If(Comparison),
    /// condition
    Branch,
    /// value
    Switch(Arc<Cases>),
    /// a counter's limit, unless that is 1. With the offset that keeps its state.
    Gate(Gate, u32),
    ResetGate(NodeIndex, u32),
    Sequence,
    /// times
    Repeat,
    /// condition
    While,
    /// list
    ForEach,
    Break,
    /// the function's inputs
    Call(GraphId),
    /// the function's outputs
    Return,
    /// target, the event's values
    Send(Text),
    /// the event's values
    Broadcast(Text),
    /// The trigger, the offset that keeps its mode, and the mode's position.
    SetMode(NodeIndex, u32, u32),
    StopFlows(NodeIndex),
    /// kind, a start value for each of these. With true, the object belongs to a location.
    Create(Vec<Member>, bool),
    /// seconds
    Wait,
    /// condition
    WaitUntil,
}

/// A call of a pure Function, in an expression or as a data node.
#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    pub function: GraphId,
    /// For each of the Function's inputs, which of the vertex's it is.
    pub order: Vec<usize>,
    /// The output that is its value. With none, that is a list of them all.
    pub output: Option<usize>,
    pub is_random: bool,
}

#[derive(Clone, Debug)]
pub struct Trigger {
    pub signal: Signal,
    /// It fires only if its first value is this, or an object of this kind.
    pub filter: Option<Value>,
    pub order: f64,
    /// It fires only in steps whose number this divides.
    pub every: u64,
    /// For a held key: the steps until it first fires, and then between firings.
    pub repeat: Option<[u64; 2]>,
    /// In order of id.
    pub during: Option<Vec<StateId>>,
    pub context: Option<ContextId>,
    /// Whether it fires only for the object that the pointer is on.
    pub needs_pointer_on_self: bool,
    pub overlap: Overlap,
    pub modes: Option<Modes>,
}

#[derive(Clone, Debug)]
pub struct Modes {
    /// In order of name.
    pub names: Vec<Text>,
    /// Where each object keeps the position of its mode.
    pub offset: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    Parallel,
    Skip,
    Restart,
}

impl Trigger {
    pub fn always(signal: Signal) -> Self {
        Self {
            signal,
            filter: None,
            order: 0.0,
            every: 1,
            repeat: None,
            during: None,
            context: None,
            needs_pointer_on_self: false,
            overlap: Overlap::Parallel,
            modes: None,
        }
    }
}

impl Operation {
    pub fn is_loop(&self) -> bool {
        matches!(
            self,
            Operation::Repeat | Operation::While | Operation::ForEach | Operation::ForEachTurn(_)
        )
    }

    /// Whether it runs its body once, under another transformation.
    pub fn is_turn(&self) -> bool {
        matches!(self, Operation::InARandom(_) | Operation::RotatedBy)
    }

    /// Whether it changes the variable that is its first input.
    pub fn writes_variable(&self) -> bool {
        matches!(self, Operation::Assign(_) | Operation::Tween(_))
            || self.native().is_some_and(|node| matches!(node.behaviour, Behaviour::Edit(..)))
    }

    pub fn is_variable(&self) -> bool {
        use Operation::{Field, Global, Local, Own, Property};
        matches!(self, Local(_) | Global(_) | Own(..) | Field(_) | Property(_))
    }

    /// The definition of a native node.
    pub fn native(&self) -> Option<&Node> {
        if let Operation::Native(node) = self { Some(node) } else { None }
    }

    pub fn is_random(&self) -> bool {
        matches!(self, Operation::Native(node) if node.is_random)
            || matches!(self, Operation::Evaluate(call) if call.is_random)
    }

    /// Whether it matters when it is evaluated, because it draws, or runs nodes that a trace tells of.
    pub fn is_observable(&self) -> bool {
        self.is_random() || matches!(self, Operation::Evaluate(_))
    }

    /// Whether it takes a part of its first input that can also be set.
    pub fn is_step(&self) -> bool {
        matches!(
            self,
            Operation::Item | Operation::Axis(_) | Operation::Entry { .. } | Operation::Part(_)
        )
    }

    pub fn callee(&self) -> Option<GraphId> {
        match self {
            Operation::Call(function) => Some(*function),
            Operation::Evaluate(call) => Some(call.function),
            _ => None,
        }
    }
}

impl Graph {
    pub fn operation(&self, vertex: NodeIndex) -> &Operation {
        &self.model[vertex].operation
    }

    pub fn place(&self, vertex: NodeIndex) -> Place {
        self.model[vertex].place.clone()
    }

    /// The value of a vertex, if it is known at load.
    pub fn constant(&self, vertex: NodeIndex) -> Option<&Value> {
        if let Operation::Constant(value) = self.operation(vertex) { Some(value) } else { None }
    }

    /// Whether a vertex gives `self`.
    pub fn is_this(&self, vertex: NodeIndex) -> bool {
        matches!(self.operation(vertex), Operation::This)
    }

    pub fn is_flow_node(&self, vertex: NodeIndex) -> bool {
        vertex.index() < self.flow_nodes
    }

    /// Each after its inputs.
    pub fn data_vertices(&self) -> impl DoubleEndedIterator<Item = NodeIndex> + use<> {
        (self.flow_nodes..self.model.node_count()).map(NodeIndex::new)
    }

    /// The data vertices that a vertex reads, in the order it reads them.
    pub fn inputs(&self, vertex: NodeIndex) -> Vec<NodeIndex> {
        let edges = self.model.edges_directed(vertex, Incoming);
        let mut inputs = Vec::from_iter(edges.filter_map(|edge| match *edge.weight() {
            Wire::Data(position) => Some((position, edge.source())),
            _ => None,
        }));
        inputs.sort_unstable();
        inputs.into_iter().map(|(_, input)| input).collect()
    }

    /// The vertices that read a data vertex, once for each wire.
    pub fn readers(&self, vertex: NodeIndex) -> impl Iterator<Item = NodeIndex> {
        self.model.neighbors_directed(vertex, Outgoing)
    }

    /// A flow node's wired outputs, in the order they can run.
    pub fn exits(&self, node: NodeIndex) -> Vec<(Exit, NodeIndex)> {
        let mut exits: Vec<_> =
            self.flow_wires(node, Outgoing).map(|(exit, _, to)| (exit, to)).collect();
        exits.sort_unstable();
        exits
    }

    /// The flow wires into a node: the node and the output that each comes from.
    pub fn entrances(&self, node: NodeIndex) -> impl Iterator<Item = (NodeIndex, Exit)> {
        self.flow_wires(node, Incoming).map(|(exit, from, _)| (from, exit))
    }

    fn flow_wires(
        &self,
        node: NodeIndex,
        direction: petgraph::Direction,
    ) -> impl Iterator<Item = (Exit, NodeIndex, NodeIndex)> {
        self.model.edges_directed(node, direction).filter_map(|edge| match *edge.weight() {
            Wire::Flow(exit) => Some((exit, edge.source(), edge.target())),
            _ => None,
        })
    }

    /// The flow node that an [`Operation::Output`] reads.
    pub fn producer(&self, output: NodeIndex) -> Option<NodeIndex> {
        self.model.neighbors_directed(output, Incoming).next()
    }

    /// Splits the vertices that read a variable into the variable itself, and then each part
    /// that is taken from it.
    pub fn variable_path(&self, mut vertex: NodeIndex) -> (NodeIndex, Vec<NodeIndex>) {
        let mut steps = Vec::new();
        while self.operation(vertex).is_step() {
            steps.push(vertex);
            vertex = self.inputs(vertex)[0];
        }
        steps.reverse();
        (vertex, steps)
    }

    /// The triggers of a component, in the order they fire together.
    pub fn triggers(&self) -> Vec<(NodeIndex, &Trigger)> {
        let trigger = |&node: &NodeIndex| match self.operation(node) {
            Operation::Trigger(trigger) => Some((node, &**trigger)),
            _ => None,
        };
        let mut triggers: Vec<_> = self.flow_order.iter().filter_map(trigger).collect();
        // Flow nodes are numbered in order of id.
        triggers
            .sort_by(|a, b| (a.1.order + 0.0).total_cmp(&(b.1.order + 0.0)).then(a.0.cmp(&b.0)));
        triggers
    }

    /// The functions that its nodes and expressions call, once for each call.
    pub fn callees(&self) -> impl Iterator<Item = GraphId> {
        self.model.node_weights().filter_map(|vertex| vertex.operation.callee())
    }

    /// Whether two vertices are sure to give the same value.
    pub fn is_same_read(&self, a: NodeIndex, b: NodeIndex) -> bool {
        self.is_same_within(a, b, 8, false)
    }

    /// It looks at most `depth` inputs deep. Traces show which changes to lists are made in place, so only what lies
    /// `under_key` is compared more widely.
    fn is_same_within(&self, a: NodeIndex, b: NodeIndex, depth: u32, under_key: bool) -> bool {
        use Operation::*;
        let is_same_step = match (self.operation(a), self.operation(b)) {
            // A data node gives one value to all of a flow node's reads, even if it draws.
            _ if under_key && a == b => return true,
            (Local(a), Local(b)) => return a == b,
            (Global(a), Global(b)) => return a == b,
            (Own(a, _), Own(b, _)) => return a == b,
            (Output(first), Output(second)) => {
                return first == second && self.producer(a) == self.producer(b);
            }
            (This, This) | (LoopIndex, LoopIndex) => true,
            (Item | Entry { .. }, Item | Entry { .. }) => true,
            (Constant(a), Constant(b)) => a == b,
            (Field(a), Field(b)) => a == b,
            (Property(a), Property(b)) => a == b,
            (Axis(a), Axis(b)) | (Part(a), Part(b)) => a == b,
            (Arithmetic(a), Arithmetic(b)) => a == b,
            (Native(a), Native(b)) => Arc::ptr_eq(a, b) && !a.is_random,
            (Evaluate(a), Evaluate(b)) => a == b && !a.is_random,
            (Compare(a), Compare(b)) => under_key && a == b,
            (Record(a, first), Record(b, second)) => under_key && a == b && first == second,
            (Check, Check)
            | (List, List)
            | (Map, Map)
            | (Negate, Negate)
            | (Choose, Choose)
            | (And, And)
            | (Or, Or)
            | (Not, Not) => under_key,
            _ => false,
        };
        let under_key = under_key || matches!(self.operation(a), Entry { .. });
        let (a, b) = (self.inputs(a), self.inputs(b));
        let is_same_shape = is_same_step && depth > 0 && a.len() == b.len();
        is_same_shape
            && a.into_iter().zip(b).all(|(a, b)| self.is_same_within(a, b, depth - 1, under_key))
    }

    pub fn first_draw(&self) -> Option<&Vertex> {
        self.model.node_weights().find(|vertex| vertex.operation.is_random())
    }

    /// The id of the node that a vertex is, or is written in.
    pub fn id(&self, vertex: NodeIndex) -> &str {
        self.model[vertex].place.node.as_deref().unwrap_or_default()
    }
}
