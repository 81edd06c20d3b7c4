//! Lowers data vertices: to a value, or to a jump that depends on one.

use std::collections::BTreeMap;

use petgraph::graph::NodeIndex;

use super::Lowering;
use super::assembler::Label;
use super::frame::{Height, NUMBER};
use crate::base::arithmetic::{Comparison, Operator};
use crate::base::{Bank, Value};
use crate::lang::check::{Enclosure, Member, Operation};
use crate::lang::program::{Access, Action, Address, Home, Op, Results, Source};
use crate::lang::registry::Shortcut;

/// The data vertices that keep their value, whose code is lowered once, after all that reads them.
#[derive(Default)]
pub struct Shared(BTreeMap<NodeIndex, SharedVertex>);

struct SharedVertex {
    memo: u32,
    label: Label,
    /// Above every temporary that any of its readers holds.
    top: Height,
}

/// Tasks stand in for recursion, since a chain of data nodes may be of any length. Values wait on
/// a stack. A cell that goes with a vertex is where its value is wanted, if that costs nothing.
enum Task {
    /// Pushes the vertex's value.
    Value(NodeIndex, Option<Address>),
    /// The same, even if the vertex keeps its value.
    Compute(NodeIndex, Option<Address>),
    /// Pops the vertex's inputs, frees the registers from this height up, and pushes its value.
    Combine(NodeIndex, usize, Option<Address>, Height),
    /// Jumps if the vertex's value is this boolean.
    Test(NodeIndex, bool, Label),
    /// The same, looking into the vertex even if its value is kept or traced.
    Decide(NodeIndex, bool, Label),
    /// Pops two values, and jumps if comparing them gives this boolean.
    Compare(NodeIndex, Comparison, bool, Label, Height),
    Push(Source),
    /// Pops a value into the cell.
    Store(Address, Height),
    Probe(NodeIndex),
    Emit(Op),
    Bind(Label),
}

impl Lowering<'_> {
    /// Starts a flow node's reading of its inputs, in which each data node is evaluated at most once.
    pub(super) fn begin_reading(&mut self, node: NodeIndex) {
        if self.analysis.work.reads_shared(node) {
            self.act(Action::Forget);
        }
    }

    pub(super) fn value(&mut self, vertex: NodeIndex) -> Source {
        self.run(Task::Value(vertex, None)).unwrap_or(Source::Constant(Value::None))
    }

    pub(super) fn values(&mut self, vertices: &[NodeIndex]) -> Vec<Source> {
        vertices.iter().map(|&vertex| self.value(vertex)).collect()
    }

    pub(super) fn value_into(&mut self, vertex: NodeIndex, to: Address) {
        let top = self.frame.top;
        if let Some(value) = self.run(Task::Value(vertex, Some(to))) {
            self.store(value, to);
        }
        self.frame.release(top);
    }

    pub(super) fn test(&mut self, vertex: NodeIndex, when: bool, target: Label) {
        self.run(Task::Test(vertex, when, target));
    }

    /// Lowers the shared vertices. A vertex comes after its inputs, so the last has no reader left.
    pub(super) fn shared_vertices(&mut self) {
        while let Some((vertex, SharedVertex { memo, label, top })) = self.shared.0.pop_last() {
            self.code.bind(label);
            self.code.vertex = vertex;
            self.frame.release(top);
            self.spend(self.analysis.work.of_shared(vertex));
            if let Some(value) = self.run(Task::Compute(vertex, None)) {
                self.act(Action::Remember { memo, value });
            }
        }
    }

    fn run(&mut self, first: Task) -> Option<Source> {
        let reader = self.code.vertex;
        let (mut tasks, mut stack) = (vec![first], Vec::new());
        while let Some(task) = tasks.pop() {
            let later = match task {
                Task::Value(vertex, wanted) if self.analysis.work.is_shared(vertex) => {
                    vec![Task::Push(self.recall(vertex, wanted))]
                }
                Task::Value(vertex, wanted) | Task::Compute(vertex, wanted) => {
                    self.compute(vertex, wanted)
                }
                Task::Combine(vertex, count, wanted, top) => {
                    self.code.vertex = vertex;
                    vec![Task::Push(self.combine(
                        vertex,
                        stack.split_off(stack.len() - count),
                        wanted,
                        top,
                    ))]
                }
                Task::Test(vertex, when, target)
                    if self.analysis.work.is_shared(vertex) || self.is_probed(vertex) =>
                {
                    self.test_value(vertex, when, target)
                }
                Task::Test(vertex, when, target) | Task::Decide(vertex, when, target) => {
                    self.decide(vertex, when, target)
                }
                other => {
                    self.perform(other, &mut stack);
                    continue;
                }
            };
            tasks.extend(later.into_iter().rev());
        }
        self.code.vertex = reader;
        stack.pop()
    }

    /// Does a task that leads to no others.
    fn perform(&mut self, task: Task, stack: &mut Vec<Source>) {
        match task {
            Task::Compare(vertex, comparison, when, target, top) => {
                if let (Some(b), Some(a)) = (stack.pop(), stack.pop()) {
                    self.code.vertex = vertex;
                    self.jump_on(comparison, [a, b], when, target);
                }
                self.frame.release(top);
            }
            Task::Store(address, top) => {
                stack.pop().into_iter().for_each(|value| self.store(value, address));
                self.frame.release(top);
            }
            Task::Probe(vertex) => {
                self.code.vertex = vertex;
                self.probe(&stack[stack.len() - 1..]);
            }
            Task::Push(source) => stack.push(source),
            Task::Emit(op) => self.emit(op),
            Task::Bind(label) => self.code.bind(label),
            Task::Value(..)
            | Task::Compute(..)
            | Task::Combine(..)
            | Task::Test(..)
            | Task::Decide(..) => {}
        }
    }

    pub(super) fn is_probed(&self, vertex: NodeIndex) -> bool {
        self.has_probes && self.graph.model[vertex].node.is_some()
    }

    fn recall(&mut self, vertex: NodeIndex, wanted: Option<Address>) -> Source {
        let top = self.frame.top;
        let shared = self.shared.0.entry(vertex).or_insert_with(|| {
            self.program.memos += 1;
            SharedVertex { memo: self.program.memos as u32 - 1, label: self.code.label(), top }
        });
        shared.top = shared.top.max(top);
        let (memo, target) = (shared.memo, shared.label);
        let to = self.destination(self.graph.model[vertex].ty.bank(), wanted);
        self.emit(Op::Evaluate { memo, target });
        self.act(Action::Recall { memo, to });
        self.source(to)
    }

    fn compute(&mut self, vertex: NodeIndex, wanted: Option<Address>) -> Vec<Task> {
        let inputs = self.graph.inputs(vertex);
        let mut tasks = match self.graph.operation(vertex) {
            Operation::Same => vec![Task::Value(inputs[0], wanted)],
            Operation::Choose => {
                let sides =
                    [inputs[1], inputs[2]].map(|side| move |to| Task::Value(side, Some(to)));
                self.either(
                    vertex,
                    wanted,
                    |otherwise| Task::Test(inputs[0], false, otherwise),
                    sides,
                )
            }
            Operation::And | Operation::Or | Operation::Not | Operation::Compare(_) => {
                let sides = [true, false]
                    .map(|answer| move |_| Task::Push(Source::Constant(answer.into())));
                self.either(
                    vertex,
                    wanted,
                    |otherwise| Task::Decide(vertex, false, otherwise),
                    sides,
                )
            }
            _ => {
                let (to, done) = self.read_inner_item(vertex, wanted).unzip();
                let combine = Task::Combine(vertex, inputs.len(), to.or(wanted), self.frame.top);
                let values = inputs.into_iter().map(|input| Task::Value(input, None));
                values.chain([combine]).chain(done.map(Task::Bind)).collect()
            }
        };
        tasks.extend(self.is_probed(vertex).then_some(Task::Probe(vertex)));
        tasks
    }

    /// Gives the first side's value, or the second's if `test` jumps.
    fn either(
        &mut self,
        vertex: NodeIndex,
        wanted: Option<Address>,
        test: impl FnOnce(Label) -> Task,
        [first, second]: [impl FnOnce(Address) -> Task; 2],
    ) -> Vec<Task> {
        let to = self.destination(self.graph.model[vertex].ty.bank(), wanted);
        let (otherwise, end, top) = (self.code.label(), self.code.label(), self.frame.top);
        vec![
            test(otherwise),
            first(to),
            Task::Store(to, top),
            Task::Emit(Op::Jump { target: end }),
            Task::Bind(otherwise),
            second(to),
            Task::Store(to, top),
            Task::Bind(end),
            Task::Push(self.source(to)),
        ]
    }

    fn decide(&mut self, vertex: NodeIndex, when: bool, target: Label) -> Vec<Task> {
        let inputs = self.graph.inputs(vertex);
        match *self.graph.operation(vertex) {
            Operation::Native(_) if let Some(jump) = self.cell_jump(vertex, when, target) => {
                vec![Task::Emit(jump)]
            }
            Operation::Not => vec![Task::Test(inputs[0], !when, target)],
            ref logic @ (Operation::And | Operation::Or) => {
                // The answer of the first side that leaves the second unasked.
                let (settles, end) = (matches!(logic, Operation::Or), self.code.label());
                let first =
                    Task::Test(inputs[0], settles, if settles == when { target } else { end });
                vec![first, Task::Test(inputs[1], when, target), Task::Bind(end)]
            }
            Operation::Compare(comparison) => vec![
                Task::Value(inputs[0], None),
                Task::Value(inputs[1], None),
                Task::Compare(vertex, comparison, when, target, self.frame.top),
            ],
            _ => self.test_value(vertex, when, target),
        }
    }

    fn test_value(&mut self, vertex: NodeIndex, when: bool, target: Label) -> Vec<Task> {
        let compare = Task::Compare(vertex, Comparison::NotEqual, when, target, self.frame.top);
        vec![Task::Value(vertex, None), Task::Push(Source::Constant(false.into())), compare]
    }

    /// The cell that a vertex is, if it reads a variable or an output whose place is known at load.
    pub(super) fn address(&self, vertex: NodeIndex) -> Option<Address> {
        let bank = self.graph.model[vertex].ty.bank();
        match *self.graph.operation(vertex) {
            Operation::Local(id) => self.frame.locals.get(&id).copied(),
            Operation::Global(id) => {
                Some(Address { home: Home::Global, bank, at: self.catalog.globals[id].offset })
            }
            Operation::Own(_, at) => Some(Address { home: Home::Own, bank, at }),
            Operation::Output(port) => self.frame.output(self.graph.producer(vertex)?, port),
            Operation::LoopIndex => {
                let index = match self.analysis.enclosures[vertex.index()]? {
                    Enclosure::Loop(node) => self.frame.loop_state(node).index,
                    _ => self.frame.innermost?[0],
                };
                Some(Address::register(NUMBER, index.into()))
            }
            _ => None,
        }
    }

    /// Lowers a vertex whose inputs have been lowered. Reading a variable changes nothing, so it is
    /// left to whatever uses the value.
    fn combine(
        &mut self,
        vertex: NodeIndex,
        mut inputs: Vec<Source>,
        wanted: Option<Address>,
        top: Height,
    ) -> Source {
        if let Some(address) = self.address(vertex) {
            return Source::Address(address);
        }
        let (operation, ty) = (self.graph.operation(vertex), &self.graph.model[vertex].ty);
        let plan = match (operation, &mut inputs[..]) {
            (&Operation::Field(field), [owner]) => self.plan_member(owner, Member::Field(field)),
            (&Operation::Property(property), [owner]) => {
                self.plan_member(owner, Member::Property(property))
            }
            (Operation::Item, [list, index]) => self.plan_item(list, index),
            (Operation::Native(node), inputs) => self.plan_native(node, inputs),
            _ => None,
        };
        let input = |position: usize| inputs[position].clone();
        let arithmetic = match operation {
            Operation::Constant(value) => return Source::Constant(value.clone()),
            Operation::This => return Source::This,
            &Operation::Arithmetic(operator) => Some((operator, [input(0), input(1)])),
            Operation::Negate => {
                Some((Operator::Multiply, [input(0), Source::Constant(Value::Number(-1.0))]))
            }
            _ => None,
        };
        if let Some((operator, sides)) = arithmetic.clone().filter(|_| ty.bank() == NUMBER) {
            return self.arithmetic(operator, sides, wanted, top);
        }
        let shortcut = if let Operation::Native(node) = operation {
            self.shortcut(node, &inputs)
        } else {
            None
        };
        self.frame.release(top);
        let to = self.destination(ty.bank(), wanted);
        if let Some(op) = shortcut {
            self.emit_shortcut(op, to);
            return Source::Address(to);
        }
        if let Operation::Axis(axis) = *operation
            && let Some(vector) =
                self.vector_in(self.graph.inputs(vertex)[0]).filter(|_| to.bank == NUMBER)
        {
            self.emit(Op::LoadAxis { to: to.at as u16, vector, axis: axis as u8 });
            return Source::Address(to);
        }
        let action = match (operation, arithmetic) {
            (_, Some((operator, [a, b]))) => Action::Arithmetic { operator, a, b, to },
            (&Operation::Field(field), _) => {
                Action::Read { owner: input(0), member: Member::Field(field), to }
            }
            (&Operation::Property(property), _) => {
                Action::Read { owner: input(0), member: Member::Property(property), to }
            }
            (&Operation::Axis(axis), _) => {
                self.fuse_axis(&inputs[0], axis, to);
                Action::Access { from: input(0), access: Access::Axis(axis), to }
            }
            (Operation::Item, _) => {
                Action::Access { from: input(0), access: Access::Item(input(1)), to }
            }
            (Operation::List, _) => Action::List { items: inputs, to },
            (Operation::Native(node), _) if node.shortcut == Some(Shortcut::Vector) => {
                Action::Vector { parts: [0, 1].map(input), to }
            }
            (Operation::Native(node), _) => self.native(node, inputs, Results::One(Some(to))),
            _ => Action::Check { from: input(0), ty: ty.clone(), to },
        };
        self.act_quickly(action, plan, to);
        self.source(to)
    }

    /// The cell that is wanted, if a value of this bank can be made right in it; else a temporary.
    pub(super) fn destination(&mut self, bank: Bank, wanted: Option<Address>) -> Address {
        let is_direct = |address: &Address| {
            address.bank == bank && (bank == Bank::Boxed || address.home == Home::Frame)
        };
        wanted.filter(is_direct).unwrap_or_else(|| self.frame.temporary(bank))
    }

    fn source(&self, address: Address) -> Source {
        if self.frame.is_temporary(address) {
            Source::Temporary(address.at)
        } else {
            Source::Address(address)
        }
    }
}
