//! Lowers flow wires: entries, branches, sequences and the tails that several wires enter.
//!
//! Each node is lowered once. Where its flow goes on when it ends is known at load, unless wires
//! from different places enter it; then each of them first puts that place in a link register.

use petgraph::graph::NodeIndex;
use rustc_hash::FxHashMap;

use super::Lowering;
use super::assembler::Label;
use super::calls::returns_scalar;
use super::liveness::Set;
use super::work::{of_frame, units};
use crate::base::{Bank, Id, LocalId};
use crate::lang::check::{Exit, Graph, Operation};
use crate::lang::frame::{Address, Register, Source};
use crate::lang::program::{Action, Entry, Inlined, Op, Probe, Subgraph};

/// A point in the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Point {
    /// The end of the trigger's flow, or of the function.
    End,
    /// A node that several wires enter.
    Start(NodeIndex),
    /// Just before a flow output of a node is followed.
    Before(NodeIndex, Exit),
    /// A loop's test for another pass.
    Test(NodeIndex),
    /// The jump through a node's link register.
    Linked(NodeIndex),
}

pub struct Routes {
    /// By node: where the flow goes on when it ends after this node.
    onward: FxHashMap<NodeIndex, Point>,
    /// By node: how many wires into it are still to be lowered.
    waiting_wires: FxHashMap<NodeIndex, usize>,
    labels: FxHashMap<Point, Label>,
}

/// A node's flow outputs, each with its wire and where the flow goes on after that wire's nodes.
fn wires(graph: &Graph, node: NodeIndex, onward: Point) -> Vec<(Exit, NodeIndex, Point)> {
    let (operation, exits) = (graph.operation(node), graph.exits(node));
    let next = exits.last().filter(|(exit, _)| *exit == Exit::Next);
    let wire = |(position, &(exit, to)): (usize, &(Exit, NodeIndex))| {
        let following = match (exit, operation) {
            (Exit::Next, _) => None,
            _ if operation.is_loop() => return (exit, to, Point::Test(node)),
            _ if operation.is_turn() => return (exit, to, Point::Before(node, Exit::Next)),
            (_, Operation::EndOfFrame) => return (exit, to, Point::End),
            (_, Operation::Sequence) => exits.get(position + 1),
            _ => next,
        };
        (exit, to, following.map_or(onward, |&(exit, _)| Point::Before(node, exit)))
    };
    exits.iter().enumerate().map(wire).collect()
}

impl Routes {
    pub fn new(graph: &Graph, nodes: &[NodeIndex]) -> Self {
        let (mut onward, mut waiting_wires) = (FxHashMap::default(), FxHashMap::default());
        for &node in nodes {
            let own = *onward.entry(node).or_insert(Point::End);
            for (_, to, after) in wires(graph, node, own) {
                *waiting_wires.entry(to).or_default() += 1;
                let agreed = onward.entry(to).or_insert(after);
                if *agreed != after {
                    *agreed = Point::Linked(to);
                }
            }
        }
        Self { onward, waiting_wires, labels: FxHashMap::default() }
    }

    pub fn has_link(&self, node: NodeIndex) -> bool {
        self.onward[&node] == Point::Linked(node)
    }
}

enum Task {
    /// Follow a wire, and go on at the point afterwards.
    Follow(NodeIndex, Point),
    Bind(Point),
    Jump(Point),
    EndLoop(NodeIndex, Label),
    RestoreLoop(NodeIndex),
    RestoreTurn(Option<Register>),
    EndTail(NodeIndex),
}

impl Lowering<'_> {
    pub(super) fn lower(&mut self) {
        let (graph, nodes) = (self.graph, &self.subgraph.flow_nodes);
        let mut ways_in = Vec::new();
        for &root in nodes.iter().filter(|&&node| graph.entrances(node).next().is_none()) {
            let has_modes =
                matches!(graph.operation(root), Operation::Trigger(it) if it.modes.is_some());
            let exits = graph.exits(root);
            ways_in.extend((exits.is_empty() && !has_modes).then_some((root, Exit::Next, None)));
            ways_in.extend(exits.into_iter().map(|(exit, to)| (root, exit, Some(to))));
        }
        // Few start values are quicker to load one by one, and many are written once for all triggers.
        let are_few = self.frame.starts.len() * ways_in.len() <= 16;
        let setup = (self.frame.starts.len() + self.subgraph.size() / 32) as u64;
        let (kept_boxed, starts) =
            (self.frame.kept_boxed(), std::mem::take(&mut self.frame.starts));
        let frame_work = of_frame(kept_boxed + self.analysis.work.most_temporaries(nodes));
        let start_all = (!are_few).then(|| self.program.add_action(Action::Start(starts.clone())));
        let mut entries = Vec::new();
        for (root, exit, first) in ways_in {
            let label = self.code.here();
            self.code.site.vertex = root;
            // The size of the frame is filled in once it is known.
            self.emit(Op::Open { boxed: 0 });
            start_all.into_iter().for_each(|op| self.emit(op));
            for (address, value) in starts.iter().take_while(|_| are_few) {
                self.store(Source::Constant(value.clone()), *address);
            }
            let weight = setup
                + self.receive(root)
                + first.map_or(0, |it| self.analysis.work.superblock(it));
            self.lower_from(first);
            entries.push((root, exit, label, units(weight).saturating_add(frame_work)));
        }
        self.finish(nodes[0]);
        let shared = self.code.ops.len();
        self.shared_vertices();
        // Registers are numbered by name, so what is tracked must be all or nothing.
        if (1..=Set::BITS).contains(&self.frame.most_named) {
            self.free_dead_values(Set::MAX >> (Set::BITS - self.frame.most_named), shared);
        }

        let (size, program, constants) = (self.frame.most.boxed, &*self.program, &self.constants);
        self.code.rewrite(|_, op, put| match op {
            Op::Open { .. } => constants
                .loads()
                .chain((size > 0).then_some(Op::Open { boxed: size }))
                .for_each(put),
            Op::Close { .. } if size == 0 => {}
            _ if let Some(Action::Probe(Probe::Keep(_))) = program.action(op) => {}
            Op::Close { .. } => put(Op::Close { boxed: size }),
            _ => put(op),
        });
        let first = self.program.ops.len();
        let places =
            self.code.assemble(entries.iter().map(|entry| entry.2).collect(), self.program);
        let placed = |it: Inlined| Inlined {
            ops: places[it.ops.start] as usize..places[it.ops.end] as usize,
            ..it
        };
        self.program.inlined.extend(self.inlined.drain(..).map(placed));
        self.program.subgraphs.push(Subgraph {
            graph: self.analysis.id,
            ops: first..self.program.ops.len(),
            layout: self.frame.layout(),
            size: self.frame.size(),
            kept_boxed,
            temporaries: size - kept_boxed,
            frame_work,
        });
        for (root, exit, label, work) in entries {
            let entry = Entry { op: places[label as usize], work };
            let mode = if let Exit::Branch(mode) = exit { mode as usize } else { 0 };
            match self.handlers.get(&root) {
                Some(handler) => self.program.handlers[handler.index()].entries[mode] = Some(entry),
                None => self.program.functions[self.analysis.id.index()] = entry,
            }
        }
    }

    /// Takes in what a trigger or a function is given. Gives the weight of that, and of handing back the outputs.
    fn receive(&mut self, root: NodeIndex) -> u64 {
        let outputs = self.frame.outputs.range((root, 0)..=(root, usize::MAX));
        let values: Vec<(usize, Address)> =
            outputs.map(|(&(_, position), &address)| (position, address)).collect();
        let inputs =
            (0..self.graph.inputs).map(|input| self.frame.locals[&LocalId::from_index(input)]);
        let boxed: Vec<_> =
            inputs.filter(|address| address.bank == Bank::Boxed).map(Some).collect();
        let outputs = if returns_scalar(self.graph) { 0 } else { self.graph.outputs.len() };
        let count = values.len() + boxed.len() + outputs;
        let (values, scalars): (Vec<_>, Vec<_>) =
            values.into_iter().partition(|(_, address)| !matches!(address.bank, Bank::Scalar(_)));
        for (position, address) in scalars {
            self.emit(Op::Receive { to: address.at as Register, position: position as u32 });
        }
        if !values.is_empty() {
            self.act(Action::Receive(values));
        }
        if !boxed.is_empty() {
            self.act(Action::Pop(boxed));
        }
        self.save_turn(self.frame.callers_turn);
        self.probe(&[]);
        4 * count as u64
    }

    /// The code at [`Point::End`].
    pub(super) fn finish(&mut self, root: NodeIndex) {
        self.code.site.vertex = root;
        self.bind(Point::End);
        if let Operation::FlowIn | Operation::Visit = self.graph.operation(root) {
            self.frame.release_temporaries();
            let empties = self.graph.outputs.iter().map(|(_, ty)| Source::Constant(ty.empty()));
            self.return_with(empties.collect());
        } else {
            self.emit(Op::Close { boxed: 0 });
            if self.graph.stream.is_some() {
                self.act(Action::EndFlow);
            }
            self.emit(Op::End);
        }
    }

    pub(super) fn label(&mut self, point: Point) -> Label {
        *self.routes.labels.entry(point).or_insert_with(|| self.code.label())
    }

    pub(super) fn bind(&mut self, point: Point) {
        let label = self.label(point);
        self.code.bind(label);
    }

    pub(super) fn jump(&mut self, point: Point) {
        let target = self.label(point);
        self.emit(Op::Jump { target });
    }

    /// Tasks stand in for recursion, since a chain of nodes may be of any length.
    pub(super) fn lower_from(&mut self, first: Option<NodeIndex>) {
        let mut tasks =
            vec![first.map_or(Task::Jump(Point::End), |it| Task::Follow(it, Point::End))];
        while let Some(task) = tasks.pop() {
            self.frame.release_temporaries();
            match task {
                Task::Follow(node, onward) => {
                    if self.enter(node, onward) {
                        tasks.extend(self.routes.has_link(node).then_some(Task::EndTail(node)));
                        tasks.extend(self.node(node).into_iter().rev());
                    }
                }
                Task::Bind(point) => self.bind(point),
                Task::Jump(point) => self.jump(point),
                Task::EndLoop(node, body) => {
                    self.end_loop(node, body);
                    self.constants.loops -= 1;
                }
                Task::RestoreLoop(node) => self.restore_loop(node),
                Task::RestoreTurn(from) => self.restore_turn(from),
                Task::EndTail(node) => {
                    self.bind(Point::Linked(node));
                    self.emit(Op::JumpToLink { link: self.frame.link(node), subgraph: 0 });
                }
            }
        }
    }

    /// Lowers one wire into a node, and says whether the node's own code belongs here.
    fn enter(&mut self, node: NodeIndex, onward: Point) -> bool {
        self.code.site.vertex = node;
        self.mark_wire(node, self.routes.waiting_wires[&node]);
        if !self.analysis.work.is_shared(node) {
            return true;
        }
        if self.routes.has_link(node) {
            let target = self.label(onward);
            self.emit(Op::Link { to: self.frame.link(node), target });
        }
        let waiting = self.routes.waiting_wires.entry(node).or_default();
        *waiting -= 1;
        if *waiting > 0 {
            self.jump(Point::Start(node));
            return false;
        }
        self.bind(Point::Start(node));
        self.spend(self.analysis.work.of_shared(node));
        true
    }

    /// Lowers what a node does before its first flow output, and gives the rest as tasks in order.
    fn node(&mut self, node: NodeIndex) -> Vec<Task> {
        let onward = self.routes.onward[&node];
        let wires = wires(self.graph, node, onward);
        let (branches, next) =
            wires.split_at(wires.partition_point(|(exit, ..)| *exit != Exit::Next));
        let after = Point::Before(node, Exit::Next);
        let follow = |&(exit, to, onward): &(Exit, NodeIndex, Point)| {
            [Task::Bind(Point::Before(node, exit)), Task::Follow(to, onward)]
        };
        let mut tasks: Vec<Task> = branches.iter().flat_map(follow).collect();
        match self.graph.operation(node) {
            Operation::If(_) | Operation::Branch => {
                let skips_first =
                    branches.first().is_none_or(|(exit, ..)| *exit != Exit::Branch(0));
                let otherwise =
                    branches.get(1).map_or(after, |&(exit, ..)| Point::Before(node, exit));
                let target = self.label(otherwise);
                self.condition(node, skips_first, target);
            }
            Operation::Break => self.leave_loop(node),
            operation if operation.is_turn() => self.begin_turn(node),
            Operation::EndOfFrame => {
                self.probe(&[]);
                if let Some(&(exit, ..)) = branches.first() {
                    let target = self.label(Point::Before(node, exit));
                    self.emit(Op::Defer { target });
                    self.jump(after);
                }
            }
            operation if operation.is_loop() => {
                let body = self.begin_loop(node);
                self.constants.loops += 1;
                tasks.push(Task::EndLoop(node, body));
            }
            operation if let Some(taken) = self.choose_exit(node, operation) => {
                let exit = |&(exit, ..): &(Exit, NodeIndex, Point)| match exit {
                    Exit::Branch(position) => {
                        Some((position, self.label(Point::Before(node, exit))))
                    }
                    Exit::Next => None,
                };
                let (exits, otherwise) =
                    (Vec::from_iter(branches.iter().filter_map(exit)), self.label(after));
                self.jump_to_exit(&taken, &exits, otherwise);
            }
            _ => self.action(node),
        }
        tasks.push(Task::Bind(after));
        if self.graph.operation(node).is_loop() {
            // Every way out of a loop comes to `after`, where the loop around it is innermost again.
            tasks.extend([
                Task::RestoreLoop(node),
                Task::RestoreTurn(self.frame.loop_state(node).turn),
            ]);
        } else if self.graph.operation(node).is_turn() && !(next.is_empty() && onward == Point::End)
        {
            // The end of a function puts the turn back, and that of a visit has no need to.
            tasks.push(Task::RestoreTurn(Some(self.frame.state(node))));
        }
        tasks.push(
            next.first().map_or(Task::Jump(onward), |&(_, to, onward)| Task::Follow(to, onward)),
        );
        tasks
    }

    /// Lowers a node that works out the position of its exit, if it is one, and gives that.
    fn choose_exit(&mut self, node: NodeIndex, operation: &Operation) -> Option<Source> {
        Some(match operation {
            Operation::Native(native) if native.has_several_results() => {
                self.action_with_results(node, native)
            }
            Operation::Switch(cases) => self.switch(node, cases),
            &Operation::Gate(gate, state) => self.gate(node, gate, state),
            _ => return None,
        })
    }
}
