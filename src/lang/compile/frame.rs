//! Gives out a subgraph's registers.
//!
//! A frame holds, in this order: inputs, locals and outputs; constants; the state of loops and shared tails,
//! stacked by how deep they nest; and the temporaries of the node that is reading its inputs.

use std::collections::BTreeMap;

use petgraph::graph::NodeIndex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Analysis;
use super::connected_components::Subgraph;
use super::constants::ConstantPool;
use super::flow::Routes;
use super::liveness::Set;
use crate::base::{Bank, Id, LocalId, Scalar, Type, Value};
use crate::content::format::GraphKind;
use crate::lang::check::{Enclosure, Exit, Operation};
use crate::lang::frame::{Address, Home, Register, Target};
use crate::lang::program::Layout;

pub const NUMBER: Bank = Bank::Scalar(Scalar::Number);

/// A count of registers in each bank.
#[derive(Clone, Copy, Debug, Default)]
pub struct Height {
    pub scalars: u32,
    pub boxed: u32,
}

impl Height {
    pub fn max(self, other: Height) -> Height {
        Height { scalars: self.scalars.max(other.scalars), boxed: self.boxed.max(other.boxed) }
    }

    fn take(&mut self, bank: Bank) -> Address {
        let next = if bank == Bank::Boxed { &mut self.boxed } else { &mut self.scalars };
        Address::register(bank, std::mem::replace(next, *next + bank.width() as u32))
    }
}

#[derive(Default)]
pub struct Frame {
    pub locals: FxHashMap<LocalId, Address>,
    /// The outputs that are read, by node and position.
    pub outputs: BTreeMap<(NodeIndex, usize), Address>,
    /// The registers of all the inputs, locals and outputs.
    pub variables: Vec<(Address, Type)>,
    pub starts: Vec<(Address, Value)>,
    /// The `for_each` loops whose items are not copied out of their lists, and where each item is instead.
    pub borrowing_loops: FxHashSet<NodeIndex>,
    pub borrowed_items: FxHashMap<NodeIndex, Target>,
    /// The inputs of an inlined call that are such items.
    pub borrowed_inputs: FxHashMap<LocalId, Target>,
    /// Where a `break` or `local.index` is in more than one loop: the index and the exit of
    /// whichever loop is innermost.
    pub innermost: Option<[Register; 2]>,
    /// Whether anything reads `local.index`.
    pub reads_loop_index: bool,
    /// Whether a node changes the transformation, which `break` and `return` must then put back.
    has_turns: bool,
    /// In a function that has such a node: the transformation that it was called with.
    pub callers_turn: Option<Register>,
    /// The first register of the [`ConstantPool`].
    pub pool: Option<Register>,
    /// By flow node: the first registers that are free for its own state.
    levels: FxHashMap<NodeIndex, Height>,
    /// Everything but the temporaries.
    kept: Height,
    /// The first free registers.
    pub top: Height,
    pub most: Height,
    /// How many of the first boxed registers hold variables and loops' lists, its own or an inlined call's.
    pub most_named: u32,
}

/// The registers of a running loop.
pub struct LoopState {
    pub passes: Register,
    pub limit: Register,
    pub index: Register,
    /// It is `index`, unless that is an output which is read.
    pub spare: Register,
    /// What `innermost` was before the loop.
    pub outer: [Register; 2],
    pub list: Address,
    /// The transformation before the loop.
    pub turn: Option<Register>,
}

impl Frame {
    /// That of an inlined call starts at `base`, and its caller has `bound` its inputs.
    pub fn new(
        analysis: &Analysis,
        subgraph: &Subgraph,
        routes: &Routes,
        base: Height,
        bound: &[Address],
        has_pool: bool,
    ) -> Self {
        let graph = analysis.graph;
        let mut frame = Self { top: base, ..Self::default() };
        for id in (0..graph.inputs).map(LocalId::from_index) {
            let ty = &graph.locals[id].ty;
            let address = bound.get(id.index()).copied().unwrap_or_else(|| frame.variable(ty));
            frame.locals.insert(id, address);
        }
        for &vertex in &subgraph.data_vertices {
            frame.place(analysis, vertex, &graph.model[vertex].ty);
        }
        let varies = |vertex: &NodeIndex| {
            matches!(graph.operation(*vertex), Operation::Break | Operation::LoopIndex)
                && analysis.enclosures[vertex.index()] == Some(Enclosure::Varies)
        };
        if subgraph.flow_nodes.iter().chain(&subgraph.data_vertices).any(varies) {
            frame.innermost = Some([(); 2].map(|()| frame.top.take(NUMBER).at as Register));
        }
        let turns = |operation: &Operation| {
            operation.is_turn() || matches!(operation, Operation::ForEachTurn(_))
        };
        frame.has_turns = subgraph.flow_nodes.iter().any(|&node| turns(graph.operation(node)));
        let is_left_turned = frame.has_turns && graph.kind == GraphKind::Function;
        frame.callers_turn = is_left_turned.then(|| frame.top.take(NUMBER).at as Register);
        if has_pool {
            frame.pool = Some(frame.top.scalars as Register);
            frame.top.scalars += ConstantPool::SIZE;
        }
        frame.kept = frame.top;
        for &node in &subgraph.flow_nodes {
            let through = |(from, exit): (NodeIndex, Exit)| match exit {
                Exit::Branch(_) => frame.above_state(from, graph.operation(from)),
                Exit::Next => frame.levels[&from],
            };
            let mut level = graph.entrances(node).map(through).fold(frame.top, Height::max);
            level.scalars += u32::from(routes.has_link(node));
            frame.levels.insert(node, level);
            frame.kept = frame.kept.max(frame.above_state(node, graph.operation(node)));
        }
        frame.release(frame.kept);
        Self { most_named: frame.kept.boxed, ..frame }
    }

    pub fn make_room_for(&mut self, inlined: &Frame) {
        (self.most, self.most_named) =
            (self.most.max(inlined.most), self.most_named.max(inlined.most_named));
    }

    pub fn layout(&mut self) -> Layout {
        let mut locals = Vec::from_iter(self.locals.iter().map(|(&id, &address)| (id, address)));
        locals.sort_unstable_by_key(|(id, _)| *id);
        let outputs = self.outputs.iter().map(|(&(node, port), &address)| (node, port, address));
        Layout {
            variables: std::mem::take(&mut self.variables),
            locals,
            outputs: outputs.collect(),
        }
    }

    fn variable(&mut self, ty: &Type) -> Address {
        self.variables.push_mut((self.top.take(ty.bank()), ty.clone())).0
    }

    /// Gives a register to the local or the output that a data vertex reads, if it reads one.
    fn place(&mut self, analysis: &Analysis, vertex: NodeIndex, ty: &Type) {
        let graph = analysis.graph;
        match (graph.operation(vertex), graph.producer(vertex)) {
            (&Operation::Local(id), _) if !self.locals.contains_key(&id) => {
                let address = self.variable(ty);
                self.locals.insert(id, address);
                self.starts.push((address, graph.locals[id].start.clone()));
            }
            (Operation::LoopIndex, _) => self.reads_loop_index = true,
            (&Operation::Output(port), Some(node)) if !self.outputs.contains_key(&(node, port)) => {
                let address = self.variable(ty);
                self.outputs.insert((node, port), address);
                let is_boxed_item = graph.operation(node).is_loop() && ty.bank() == Bank::Boxed;
                // With probes the item is copied all the same, and the liveness pass must be able to free it.
                if is_boxed_item
                    && address.at < Set::BITS
                    && is_item_read_only_within(analysis, node)
                {
                    self.borrowing_loops.insert(node);
                // A loop that has run may still have made no pass.
                } else if graph.operation(node).is_loop()
                    || analysis.uncertain.binary_search(&node).is_ok()
                {
                    self.starts.push((address, ty.empty()));
                }
            }
            _ => {}
        }
    }

    fn above_state(&self, node: NodeIndex, operation: &Operation) -> Height {
        let Height { scalars, boxed } = self.levels[&node];
        let own_scalars = match operation {
            Operation::WaitUntil => 1,
            _ if operation.is_turn() => 1,
            _ if operation.is_loop() => self.loop_size() + u32::from(self.has_turns),
            _ => 0,
        };
        Height {
            scalars: scalars + own_scalars,
            boxed: boxed + u32::from(matches!(operation, Operation::ForEach)),
        }
    }

    fn loop_size(&self) -> u32 {
        3 + 2 * u32::from(self.innermost.is_some())
    }

    pub fn loop_state(&self, node: NodeIndex) -> LoopState {
        let register = |nth: u32| (self.levels[&node].scalars + nth) as Register;
        LoopState {
            passes: register(0),
            limit: register(1),
            index: self
                .outputs
                .get(&(node, 0))
                .map_or(register(2), |address| address.at as Register),
            spare: register(2),
            outer: [register(3), register(4)],
            turn: self.has_turns.then(|| register(self.loop_size())),
            list: Address::register(Bank::Boxed, self.levels[&node].boxed),
        }
    }

    /// Where a `wait_until` keeps its place among the waiting, or a transformation the one before it.
    pub fn state(&self, node: NodeIndex) -> Register {
        self.levels[&node].scalars as Register
    }

    /// Where a shared tail finds what to go on with.
    pub fn link(&self, node: NodeIndex) -> Register {
        (self.levels[&node].scalars - 1) as Register
    }

    pub fn output(&self, node: NodeIndex, port: usize) -> Option<Address> {
        self.outputs.get(&(node, port)).copied()
    }

    /// How many scalar registers last from node to node.
    pub fn size(&self) -> Register {
        self.kept.scalars as Register
    }

    /// How many boxed registers do.
    pub fn kept_boxed(&self) -> u32 {
        self.kept.boxed
    }

    pub fn temporary(&mut self, bank: Bank) -> Address {
        let address = self.top.take(bank);
        self.release(self.top);
        address
    }

    pub fn is_temporary(&self, address: Address) -> bool {
        address.home == Home::Frame && address.bank == Bank::Boxed && address.at >= self.kept.boxed
    }

    /// Frees every register from `top` up.
    pub fn release(&mut self, top: Height) {
        (self.top, self.most) = (top, self.most.max(top));
    }

    pub fn release_temporaries(&mut self) {
        self.top = self.kept;
    }
}

/// Whether every read of a loop's item is in its body, and so can be of the list itself.
fn is_item_read_only_within(analysis: &Analysis, node: NodeIndex) -> bool {
    const FURTHEST: usize = 16;
    let around = |vertex: &NodeIndex| match analysis.enclosures[vertex.index()] {
        Some(Enclosure::Loop(outer)) => Some(outer),
        _ => None,
    };
    let is_item = |it: &NodeIndex| {
        matches!(analysis.graph.operation(*it), Operation::Output(1))
            && analysis.enclosures[it.index()].is_some()
    };
    let loops = |read| std::iter::successors(around(&read), around).take(FURTHEST);
    analysis.graph.readers(node).filter(is_item).all(|read| loops(read).any(|it| it == node))
}
