//! Lowers what each action does between reading its inputs and following its outputs.

use petgraph::graph::NodeIndex;

use super::assembler::Label;
use super::flow::returns_scalar;
use super::frame::NUMBER;
use super::work::units;
use super::{Lowering, signal_id};
use crate::base::arithmetic::Comparison;
use crate::base::{Bank, GraphId, Id, Value};
use crate::lang::check::Operation;
use crate::lang::program::{Action, Address, Home, NativeCall, Op, Register, Results, Source};
use crate::lang::registry::{Behaviour, NameOf, Node, PortType, Role, Signal};

impl Lowering<'_> {
    /// Shows the vertex that is being lowered to the tracer, with these values.
    pub(super) fn probe(&mut self, values: &[Source]) {
        if self.is_probed(self.code.vertex) {
            let after = self.code.label();
            // The action after such a probe adds to its line, so the tracer must always hear of it.
            let operation = self.graph.operation(self.code.vertex);
            let adds = |node: &Node| {
                node.wording.is_some() || (node.role == Role::Action && node.has_several_results())
            };
            if !matches!(operation, Operation::Assign(_) | Operation::Tween(_))
                && !operation.native().is_some_and(adds)
            {
                self.emit(Op::SkipProbe { target: after });
            }
            self.act(Action::Probe(values.to_vec()));
            self.code.bind(after);
        }
    }

    /// Jumps if an `if` or a `branch` comes out as `when`.
    pub(super) fn condition(&mut self, node: NodeIndex, when: bool, target: Label) {
        let inputs = self.graph.inputs(node);
        self.begin_reading(node);
        let comparison = match *self.graph.operation(node) {
            Operation::If(comparison) => comparison,
            _ if self.has_probes => Comparison::Equal,
            _ => return self.test(inputs[0], when, target),
        };
        let sides = self.values(&inputs);
        self.probe(&sides);
        let side =
            |position: usize| sides.get(position).cloned().unwrap_or(Source::Constant(true.into()));
        self.jump_on(comparison, [side(0), side(1)], when, target);
    }

    pub(super) fn action(&mut self, node: NodeIndex) {
        let (operation, inputs) = (self.graph.operation(node), self.graph.inputs(node));
        if let Operation::WaitUntil = operation {
            return self.wait_until(node, inputs[0]);
        }
        self.begin_reading(node);
        match (operation, self.frame.output(node, 0)) {
            (&Operation::Assign(operator), _) => {
                let done = self.assign_vector(operator, inputs[0], inputs[1]);
                self.assign(operator, inputs[0], inputs[1]);
                done.into_iter().for_each(|done| self.code.bind(done));
            }
            (&Operation::Call(function), _) => self.call(node, function, &inputs),
            (Operation::Native(node), _) if let Behaviour::Edit(_, edit) = node.behaviour => {
                let (target, values) = (self.target(inputs[0]), self.values(&inputs[1..]));
                self.probe(&values);
                self.act(Action::Edit { target, edit, inputs: values });
            }
            (Operation::Store, Some(kept)) => {
                self.value_into(inputs[0], kept);
                self.probe(&[Source::Address(kept)]);
            }
            (&Operation::Tween(easing), _) => {
                let target = self.axis_or_target(inputs[0], |root, steps| {
                    steps.is_empty() && !matches!(root, Operation::Local(_))
                });
                let [to, seconds] = [1, 2].map(|position| self.value(inputs[position]));
                self.probe(&[]);
                self.act(Action::Tween { target, to, seconds, easing });
            }
            (&Operation::SetMode(_, at, mode), _) => {
                let kept = Address { home: Home::Own, bank: NUMBER, at };
                self.probe(&[Source::Address(kept)]);
                self.store(Source::Constant(Value::Number(mode.into())), kept);
            }
            (_, output) => {
                let values = self.values(&inputs);
                self.probe(&values);
                self.plain_action(operation, values, output);
            }
        }
    }

    /// Lowers an action that needs only the values of its inputs.
    fn plain_action(&mut self, operation: &Operation, values: Vec<Source>, to: Option<Address>) {
        if let Operation::Native(node) = operation
            && let Some(op) = self.shortcut(node, &values)
        {
            return self.emit(op);
        }
        let frame = self.frame.size();
        let input = |position: usize| values[position].clone();
        let mut signal = |signal| signal_id(self.program, signal);
        let action = match operation {
            Operation::Native(node) => return self.native_action(node, values, Results::One(to)),
            Operation::Send(event) => Action::Send {
                signal: signal(Signal::Event(event.clone())),
                target: Some(input(0)),
                values: values[1..].to_vec(),
                frame,
            },
            Operation::Broadcast(event) => Action::Send {
                signal: signal(Signal::Event(event.clone())),
                target: None,
                values: values.clone(),
                frame,
            },
            Operation::StopFlows(trigger) => Action::StopFlows(self.analysis.handlers[trigger]),
            &Operation::Create(ref members, is_local) => {
                let starts = members.iter().copied().zip(values[1..].to_vec()).collect();
                Action::Create { kind: input(0), starts, is_local, to, frame }
            }
            Operation::Wait => Action::Wait { seconds: input(0), frame },
            Operation::Return => return self.return_with(values),
            _ => return values.into_iter().for_each(|value| self.discard(value)),
        };
        self.act(action);
    }

    /// Lowers a native action that has several outputs or exits. Gives the register of the exit that it takes.
    pub(super) fn action_with_results(&mut self, vertex: NodeIndex, node: &Node) -> Source {
        self.begin_reading(vertex);
        let (exit, values) =
            (self.frame.temporary(NUMBER), self.values(&self.graph.inputs(vertex)));
        self.probe(&values);
        let outputs = (0..node.outputs.len()).map(|port| self.frame.output(vertex, port));
        self.native_action(node, values, Results::Several(outputs.chain([Some(exit)]).collect()));
        Source::Address(exit)
    }

    fn native_action(&mut self, node: &Node, mut inputs: Vec<Source>, results: Results) {
        for (port, input) in node.inputs.iter().zip(&mut inputs) {
            if let (PortType::Name(NameOf::Timer), Source::Constant(Value::Text(name))) =
                (&port.ty, &*input)
            {
                let signal = signal_id(self.program, Signal::Timer(name.clone()));
                *input = Source::Constant(Value::Number(signal.index() as f64));
            }
        }
        self.act(self.native(node, inputs, results));
    }

    pub(super) fn native(&self, node: &Node, inputs: Vec<Source>, results: Results) -> Action {
        let (numeric, may_allocate) = (node.is_numeric.then_some(node.name), node.weight.is_none());
        let call = NativeCall { inputs, results, numeric, may_allocate, frame: self.frame.size() };
        match node.behaviour {
            Behaviour::Native(run) => Action::Native(run, call),
            Behaviour::Custom(ref run) => Action::Custom(run.clone(), call),
            _ => unreachable!("only a native node becomes a native vertex"),
        }
    }

    /// Empties the temporary of a value that nothing reads, which would keep a list shared.
    pub(super) fn discard(&mut self, value: Source) {
        if let Source::Temporary(at) = value {
            self.store(Source::Constant(Value::None), Address::register(Bank::Boxed, at));
        }
    }

    fn call(&mut self, node: NodeIndex, id: GraphId, inputs: &[NodeIndex]) {
        let function = &self.graphs[id.index()];
        let frame = self.frame.size();
        // The scalar inputs are made right where the callee's frame will start.
        let banks = function.locals.iter().take(inputs.len()).map(|(_, input)| input.ty.bank());
        let registers: Vec<Option<Address>> =
            banks.map(|bank| (bank != Bank::Boxed).then(|| self.frame.temporary(bank))).collect();
        let (mut all, mut boxed) = (Vec::new(), Vec::new());
        for (&input, register) in inputs.iter().zip(registers) {
            let value = match register {
                Some(register) => {
                    self.value_into(input, register);
                    Source::Address(register)
                }
                None => boxed.push_mut(self.value(input)).clone(),
            };
            all.push(value);
        }
        self.probe(&all);
        if !boxed.is_empty() {
            self.act(Action::Push(boxed));
        }
        let outputs: Vec<Option<Address>> =
            (0..function.outputs.len()).map(|port| self.frame.output(node, port)).collect();
        let result =
            outputs.first().copied().flatten().map_or(frame, |address| address.at as Register);
        // The target is the function's id until every graph has been lowered.
        self.emit(Op::Call { frame, result, work: 0, target: id.0 });
        if !outputs.is_empty() && !returns_scalar(function) {
            self.act(Action::Pop(outputs));
        }
    }

    fn wait_until(&mut self, node: NodeIndex, condition: NodeIndex) {
        let (turn, again, done) = (self.frame.state(node), self.code.label(), self.code.label());
        self.probe(&[]);
        self.emit(Op::Load { to: turn, number: 0.0 });
        self.code.bind(again);
        self.begin_reading(node);
        self.test(condition, true, done);
        self.act(Action::Poll { turn, frame: self.frame.size() });
        self.spend(units(self.analysis.work.inputs(&[condition])));
        self.emit(Op::Jump { target: again });
        self.code.bind(done);
    }
}
