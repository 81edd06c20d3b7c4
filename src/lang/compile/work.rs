//! What each superblock of a graph counts against the work limit.
//!
//! It is worked out from the graph and not from the code, so neither probes nor any optimisation
//! changes it. A superblock is paid for when it starts, by its longest path; it ends at a loop's body,
//! a call, a node that several wires enter, or a data node that keeps its value.

use petgraph::graph::NodeIndex;

use crate::base::{Bank, Type};
use crate::lang::check::{Exit, Graph, Operation, Vertex};
use crate::lang::registry::Sort;

/// The weight that makes one unit of work. Plain arithmetic weighs 1.
const UNIT: u64 = 16;
const BOXED: u64 = 10;
/// The most vertices in a shared calculation that is simply done again for each reader.
const MOST_REPEATED: u32 = 8;
const VALUES_IN_A_UNIT: u32 = 8;

pub struct Work {
    /// By vertex: the weight of a data vertex with its inputs, or of a flow node with its superblock.
    weights: Vec<u64>,
    /// By vertex: the part of that which is for the vertex alone.
    own_weights: Vec<u64>,
    /// By vertex: whether several wires enter a flow node, or a data vertex keeps its value.
    is_shared: Vec<bool>,
    reads_shared: Vec<bool>,
    /// By vertex: the most boxed temporaries that it and its inputs need, in whatever order those are read.
    temporaries: Vec<u32>,
}

impl Work {
    pub fn new(graph: &Graph) -> Self {
        let count = graph.model.node_count();
        let mut work = Self {
            weights: vec![0; count],
            own_weights: vec![0; count],
            is_shared: vec![false; count],
            reads_shared: vec![false; count],
            temporaries: vec![0; count],
        };
        let mut sizes = vec![0u32; count];
        for vertex in graph.data_vertices() {
            let inputs = graph.inputs(vertex);
            let Vertex { operation, ty, .. } = &graph.model[vertex];
            let counts_its_own_work = matches!(operation, Operation::List | Operation::Check)
                || matches!(
                    operation,
                    Operation::Map
                        | Operation::Record(..)
                        | Operation::Evaluate(_)
                        | Operation::Entry { .. }
                )
                || matches!((operation, ty), (Operation::Field(_), Type::Structure(_)))
                || operation.native().is_some_and(|node| node.weight.is_none())
                || (matches!(operation, Operation::Compare(_))
                    && !matches!(graph.model[inputs[0]].ty.bank(), Bank::Scalar(_)));
            let own_size = if counts_its_own_work { MOST_REPEATED + 1 } else { 1 };
            let size = inputs
                .iter()
                .fold(own_size, |size, input| sizes[input.index()].saturating_add(size));
            sizes[vertex.index()] = size;
            work.is_shared[vertex.index()] =
                size > MOST_REPEATED && graph.readers(vertex).nth(1).is_some();
            work.weigh_inputs(vertex, &inputs, own_weight(operation, ty.bank(), inputs.len()));
            work.count_temporaries(graph, vertex, &inputs);
        }
        for &node in graph.flow_order.iter().rev() {
            let (operation, inputs) = (graph.operation(node), graph.inputs(node));
            let bank = inputs.first().map_or(Bank::Boxed, |&input| graph.model[input].ty.bank());
            work.is_shared[node.index()] = graph.entrances(node).nth(1).is_some();
            work.weigh_inputs(node, &inputs, own_weight(operation, bank, inputs.len()));
            work.count_temporaries(graph, node, &inputs);
            let (mut longest, mut in_turn) = (0, 0);
            for (exit, to) in graph.exits(node) {
                match (exit, operation) {
                    (Exit::Next, _) | (_, Operation::Sequence) => in_turn += work.superblock(to),
                    _ if operation.is_loop() => {}
                    _ => longest = longest.max(work.superblock(to)),
                }
            }
            work.weights[node.index()] += longest + in_turn;
        }
        work
    }

    fn weigh_inputs(&mut self, vertex: NodeIndex, inputs: &[NodeIndex], own: u64) {
        self.weights[vertex.index()] = own + self.inputs(inputs);
        let recalled = inputs.iter().filter(|&&input| self.is_shared(input)).count();
        self.own_weights[vertex.index()] = own + UNIT * recalled as u64;
        self.reads_shared[vertex.index()] =
            inputs.iter().any(|&input| self.is_shared(input) || self.reads_shared(input));
    }

    /// At worst, an input is worked out while the values of all the others wait.
    fn count_temporaries(&mut self, graph: &Graph, vertex: NodeIndex, inputs: &[NodeIndex]) {
        use Operation::{Choose, Constant, Global, Local, Output, Own, This};
        let held = |input: NodeIndex| {
            let Vertex { operation, ty, .. } = &graph.model[input];
            let is_in_place = matches!(
                operation,
                Constant(_) | This | Global(_) | Own(..) | Local(_) | Output(_)
            );
            u32::from(ty.bank() == Bank::Boxed && !is_in_place)
        };
        let beside_its_value =
            |&input: &NodeIndex| self.temporaries[input.index()].saturating_sub(held(input));
        // A choice takes the register for its result before it reads a side.
        let early = if matches!(graph.operation(vertex), Choose) { held(vertex) } else { 0 };
        let waiting = early + inputs.iter().map(|&input| held(input)).sum::<u32>();
        self.temporaries[vertex.index()] =
            waiting.saturating_add(inputs.iter().map(beside_its_value).max().unwrap_or(0));
    }

    /// The most boxed temporaries that any of these flow nodes may need.
    pub fn most_temporaries(&self, nodes: &[NodeIndex]) -> u32 {
        nodes.iter().map(|node| self.temporaries[node.index()]).max().unwrap_or(0)
    }

    /// The weight of a vertex, without those that it reads or leads to.
    pub fn own(&self, vertex: NodeIndex) -> u64 {
        self.own_weights[vertex.index()]
    }

    /// The weight of reading these data vertices.
    pub fn inputs(&self, inputs: &[NodeIndex]) -> u64 {
        inputs
            .iter()
            .map(|&input| if self.is_shared(input) { UNIT } else { self.weights[input.index()] })
            .sum()
    }

    /// The weight that following a wire into `node` adds to the superblock which the wire is in.
    pub fn superblock(&self, node: NodeIndex) -> u64 {
        if self.is_shared(node) { 1 } else { self.weights[node.index()] }
    }

    /// The work of entering a shared vertex.
    pub fn of_shared(&self, vertex: NodeIndex) -> u32 {
        units(self.weights[vertex.index()])
    }

    pub fn is_shared(&self, vertex: NodeIndex) -> bool {
        self.is_shared[vertex.index()]
    }

    /// Whether reading the vertex's inputs may come to a data vertex that keeps its value.
    pub fn reads_shared(&self, vertex: NodeIndex) -> bool {
        self.reads_shared[vertex.index()]
    }
}

/// The work of a superblock of this weight.
pub fn units(weight: u64) -> u32 {
    u32::try_from(1 + weight / UNIT).unwrap_or(u32::MAX)
}

/// The work of making room for this many values in a frame, and of freeing it.
pub fn of_frame(values: u32) -> u32 {
    values / VALUES_IN_A_UNIT
}

fn own_weight(operation: &Operation, bank: Bank, inputs: usize) -> u64 {
    use Operation::*;
    match operation {
        Constant(_) | This | Local(_) | Output(_) | LoopIndex | Same => 0,
        InARandom(_) | ForEachTurn(_) | RotatedBy => 4,
        EndOfFrame => 2 * UNIT,
        Global(_) | Own(..) | Trigger(_) | FlowIn | Visit | Sequence | Break | SetMode(..)
        | And | Or | Not => 1,
        Arithmetic(crate::base::arithmetic::Operator::Remainder) => 4,
        Arithmetic(_) | Negate | Compare(_) | Choose | Assign(_) | Store | If(_) | Branch
        | Repeat | While => match bank {
            Bank::Scalar(_) => 1,
            Bank::Vector => 2,
            Bank::Boxed => BOXED,
        },
        Call(_) | Evaluate(_) | Return => inputs as u64,
        Part(_) | ResetGate(..) => 2,
        Entry { .. } | Switch(_) | Gate(..) => UNIT,
        Field(_) | Property(_) | Axis(_) | Item | Check | ForEach | Invalid => BOXED,
        Native(node) if let Some(weight) = node.weight => weight,
        Native(node) => {
            let parameters = node.inputs.iter().filter(|port| port.sort == Sort::Parameter).count();
            UNIT + 4 * inputs.saturating_sub(parameters) as u64
        }
        List | Map | Record(..) | Send(_) | Broadcast(_) | StopFlows(_) => UNIT + 4 * inputs as u64,
        Create(..) | Tween(_) | Wait | WaitUntil => 4 * UNIT + 4 * inputs as u64,
    }
}
