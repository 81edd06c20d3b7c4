//! Lowers data vertices: to a value, or to a jump that depends on one.

use std::collections::BTreeMap;
use std::sync::Arc;

use petgraph::graph::NodeIndex;

use super::Lowering;
use super::assembler::Label;
use super::frame::{Height, NUMBER};
use crate::base::arithmetic::{Comparison, Numbers, Operator};
use crate::base::{Bank, IS_WEB_PLAYER, Scalar, Type, Value};
use crate::lang::check::{Enclosure, Operation};
use crate::lang::frame::{Address, Home, Register, Root, Source, Step, Target};
use crate::lang::program::{Action, Op, Probe};
use crate::lang::registry::{Behaviour, Primitive};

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
    /// Shows a vertex with the value on top of the stack.
    Probe(NodeIndex),
    /// Shows a vertex whose value is known from the way that a jump has gone.
    ProbeAnswer(NodeIndex, bool),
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

    /// The same for a `branch`, which the tracer is shown on both ways out.
    pub(super) fn probed_test(
        &mut self,
        node: NodeIndex,
        vertex: NodeIndex,
        when: bool,
        target: Label,
    ) {
        let tasks = self.probing(node, when, target, |target| Task::Test(vertex, when, target));
        tasks.into_iter().for_each(|task| _ = self.run(task));
    }

    /// Makes a jump pass through a probe of `vertex`, whichever way it goes.
    fn probing(
        &mut self,
        vertex: NodeIndex,
        when: bool,
        target: Label,
        jump: impl Fn(Label) -> Task,
    ) -> Vec<Task> {
        if !self.is_probed(vertex) {
            return vec![jump(target)];
        }
        let (taken, end) = (self.code.label(), self.code.label());
        let way =
            |answer, target| [Task::ProbeAnswer(vertex, answer), Task::Emit(Op::Jump { target })];
        let tasks = [jump(taken)].into_iter().chain(way(!when, end)).chain([Task::Bind(taken)]);
        tasks.chain(way(when, target)).chain([Task::Bind(end)]).collect()
    }

    /// Lowers the shared vertices. A vertex comes after its inputs, so the last has no reader left.
    pub(super) fn shared_vertices(&mut self) {
        while let Some((vertex, SharedVertex { memo, label, top })) = self.shared.0.pop_last() {
            self.code.bind(label);
            self.code.site.vertex = vertex;
            self.frame.release(top);
            self.spend(self.analysis.work.of_shared(vertex));
            if let Some(value) = self.run(Task::Compute(vertex, None)) {
                self.act(Action::Remember { memo, value });
            }
        }
    }

    fn run(&mut self, first: Task) -> Option<Source> {
        let reader = self.code.site.vertex;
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
                    self.code.site.vertex = vertex;
                    vec![Task::Push(self.combine(
                        vertex,
                        stack.split_off(stack.len() - count),
                        wanted,
                        top,
                    ))]
                }
                Task::Test(vertex, when, target) if self.analysis.work.is_shared(vertex) => {
                    self.test_value(vertex, when, target)
                }
                Task::Test(vertex, when, target) if self.is_decided_by_jumps(vertex) => {
                    self.probing(vertex, when, target, |target| Task::Decide(vertex, when, target))
                }
                Task::Test(vertex, when, target) => self.test_value(vertex, when, target),
                Task::Decide(vertex, when, target) => self.decide(vertex, when, target),
                other => {
                    self.perform(other, &mut stack);
                    continue;
                }
            };
            tasks.extend(later.into_iter().rev());
        }
        self.code.site.vertex = reader;
        stack.pop()
    }

    /// Does a task that leads to no others.
    fn perform(&mut self, task: Task, stack: &mut Vec<Source>) {
        match task {
            Task::Compare(vertex, comparison, when, target, top) => {
                if let (Some(b), Some(a)) = (stack.pop(), stack.pop()) {
                    self.code.site.vertex = vertex;
                    self.probe_comparison(comparison, [&a, &b]);
                    self.jump_on(comparison, [a, b], when, target);
                }
                self.frame.release(top);
            }
            Task::Store(address, top) => {
                stack.pop().into_iter().for_each(|value| self.store(value, address));
                self.frame.release(top);
            }
            Task::Probe(vertex) => {
                self.code.site.vertex = vertex;
                self.probe(&stack[stack.len() - 1..]);
            }
            Task::ProbeAnswer(vertex, answer) => {
                self.code.site.vertex = vertex;
                self.probe(&[Source::Constant(answer.into())]);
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

    pub(super) fn probe_comparison(&mut self, comparison: Comparison, sides: [&Source; 2]) {
        if self.has_probes && !IS_WEB_PLAYER {
            self.probes([Probe::Compare(comparison, sides.map(Source::clone))]);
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
            operation => {
                let is_update = operation
                    .native()
                    .is_some_and(|it| matches!(it.behaviour, Behaviour::Update(_)));
                // An update works on a temporary, into which its first input is made or moved.
                let subject = is_update.then(|| self.frame.temporary(Bank::Boxed));
                let inputs =
                    if self.ends_chain(vertex) { self.chain(vertex).inputs } else { inputs };
                let combine =
                    Task::Combine(vertex, inputs.len(), subject.or(wanted), self.frame.top);
                let hints = [subject].into_iter().chain(std::iter::repeat(None));
                inputs
                    .into_iter()
                    .zip(hints)
                    .enumerate()
                    .map(|(position, (input, to))| match self.lent_item(vertex, position, input) {
                        Some(_) => Task::Push(Source::Constant(Value::None)),
                        None => Task::Value(input, to),
                    })
                    .chain([combine])
                    .collect()
            }
        };
        tasks.extend(self.graph.model[vertex].node.is_some().then_some(Task::Probe(vertex)));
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

    fn is_decided_by_jumps(&mut self, vertex: NodeIndex) -> bool {
        use Operation::{And, Compare, Not, Or};
        matches!(self.graph.operation(vertex), And | Or | Not | Compare(_))
            || self.cell_jump(vertex, true, 0).is_some()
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
            _ if self.borrowed_item(vertex).is_some() => None,
            Operation::Local(id) => self.frame.locals.get(&id).copied(),
            Operation::Global(id) => {
                Some(Address { home: Home::Global, bank, at: self.catalog.globals[id].offset })
            }
            Operation::Own(_, at) => Some(Address { home: Home::Own, bank, at }),
            Operation::Axis(axis) => {
                let vector = self.graph.inputs(vertex)[0];
                let is_unseen = self.graph.model[vector].node.is_none();
                Some(
                    self.address(vector)
                        .filter(|it| is_unseen && it.bank == Bank::Vector)?
                        .axis(axis),
                )
            }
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
        let (bank, primitive) = (ty.bank(), operation.native().and_then(|node| node.primitive));
        let to = match operation {
            Operation::Constant(value) => return Source::Constant(value.clone()),
            Operation::This => return Source::This,
            _ if let Some(item) = self.borrowed_item(vertex).cloned() => {
                self.load(&item, bank, wanted, top)
            }
            _ if primitive.is_none() && self.ends_chain(vertex) => {
                let from = self.chain_end(vertex, inputs);
                let to = self.load(&from, bank, wanted, top);
                from.place
                    .sources()
                    .filter(|it| it.address() != Some(to))
                    .for_each(|it| self.discard(it));
                to
            }
            Operation::Check
                if let Bank::Scalar(sort @ (Scalar::Number | Scalar::Boolean)) = bank
                    && let Some(from) = self.slot(&inputs[0]) =>
            {
                // A scalar holds no allocation, so its temporary need not be emptied.
                let to = self.result(bank, wanted, top);
                self.emit(Op::Unbox { to: to.at as Register, sort, from });
                to
            }
            &Operation::Arithmetic(operator) => {
                return self.arithmetic(
                    operator,
                    [inputs.remove(0), inputs.remove(0)],
                    bank,
                    wanted,
                    top,
                );
            }
            Operation::Negate => {
                let sides = [inputs.remove(0), Source::Constant(Value::Number(-1.0))];
                return self.arithmetic(Operator::Multiply, sides, bank, wanted, top);
            }
            &Operation::Axis(axis) => match inputs.remove(0) {
                Source::Constant(Value::Vector(vector)) => {
                    return Source::Constant(vector[axis].into());
                }
                Source::Address(vector) if vector.bank == Bank::Vector => vector.axis(axis),
                any => {
                    let from = Target::unnamed(Root::Fixed(any), [Step::Axis(axis)]);
                    let to = self.load(&from, bank, wanted, top);
                    self.discard(from.place.source());
                    to
                }
            },
            Operation::Evaluate(call) => self.evaluate(vertex, call, inputs, bank, wanted, top),
            _ if primitive == Some(Primitive::Length) => {
                let list = self.chain_end(vertex, inputs);
                let to = self.load_length(list, wanted, top);
                if self.catalog.numbers == Numbers::Int16 {
                    self.emit(Op::WrapInt16 { to: to.at as Register });
                }
                to
            }
            _ if primitive == Some(Primitive::Vector) => {
                if let [Some(x), Some(y)] = [0, 1].map(|axis| inputs[axis].number()) {
                    return Source::Constant([x, y].into());
                }
                let from = [0, 1].map(|axis| self.register(inputs[axis].clone()));
                let to = self.result(bank, wanted, top);
                self.emit(Op::Pair { to: to.at as Register, from });
                to
            }
            Operation::Native(node) if let Some(op) = self.primitive(node, &inputs) => {
                let to = self.result(bank, wanted, top);
                self.emit_primitive(op, to);
                to
            }
            Operation::Native(node)
                if let (Behaviour::Update(_), Some(to)) = (&node.behaviour, wanted) =>
            {
                self.store(inputs.remove(0), to);
                let subject = Target::unnamed(Root::Fixed(Source::Address(to)), []);
                self.native(node, inputs, Some(subject), Vec::new());
                self.frame.release(top);
                to
            }
            Operation::Native(node) => {
                // A test of two texts, such as `ends_with`, is close to holding when they are alike.
                let is_text = |input: NodeIndex| self.graph.model[input].ty == Type::Text;
                if let ([a, b], Type::Boolean, true) = (&inputs[..], ty, self.has_probes)
                    && self.graph.inputs(vertex).into_iter().all(is_text)
                {
                    self.probe_comparison(Comparison::Equal, [a, b]);
                }
                // The result is written once all inputs have been read, so it can take the place of one.
                let above = self.frame.top;
                let to = self.result(bank, wanted, top);
                let after = self.frame.top;
                self.frame.release(above);
                self.native(node, inputs, None, vec![to]);
                self.frame.release(after);
                to
            }
            _ => {
                let to = self.result(bank, wanted, top);
                self.act(match operation {
                    Operation::List => Action::List { items: inputs, to },
                    Operation::Map => Action::Map { parts: inputs, to },
                    Operation::Record(structure, positions) => {
                        let fields = positions.iter().copied().zip(inputs).collect();
                        Action::Record { structure: Arc::clone(structure), fields, to }
                    }
                    _ => Action::Check { from: inputs.remove(0), ty: ty.clone(), to },
                });
                to
            }
        };
        self.source(to)
    }

    /// Frees the registers from `top` up, and gives the one for a result.
    pub(super) fn result(&mut self, bank: Bank, wanted: Option<Address>, top: Height) -> Address {
        self.frame.release(top);
        self.destination(bank, wanted)
    }

    /// The cell that is wanted, if a value of this bank can be made right in it; else a temporary.
    pub(super) fn destination(&mut self, bank: Bank, wanted: Option<Address>) -> Address {
        let is_direct = |address: &Address| {
            address.bank == bank && (bank == Bank::Boxed || address.home == Home::Frame)
        };
        wanted.filter(is_direct).unwrap_or_else(|| self.frame.temporary(bank))
    }

    pub(super) fn source(&self, address: Address) -> Source {
        if self.frame.is_temporary(address) {
            Source::Moved(address.at)
        } else {
            Source::Address(address)
        }
    }
}
