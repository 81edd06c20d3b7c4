//! Lowers what each action does between reading its inputs and following its outputs.

use std::sync::Arc;

use petgraph::graph::NodeIndex;

use super::assembler::Label;
use super::frame::NUMBER;
use super::work::units;
use super::{Lowering, signal_id};
use crate::base::arithmetic::{Comparison, Numbers};
use crate::base::{Bank, Id, Value};
use crate::lang::check::Operation;
use crate::lang::frame::{Address, Home, Input, Place, Register, Source, Target};
use crate::lang::program::{Action, Op, Probe};
use crate::lang::registry::{Behaviour, NameOf, NativeCall, Node, PortType, Role, Signal};

impl Lowering<'_> {
    /// Shows the vertex that is being lowered to the tracer, with these values.
    pub(super) fn probe(&mut self, values: &[Source]) {
        if self.graph.model[self.code.site.vertex].node.is_none() {
            return;
        } else if !self.has_probes {
            return self.keep(values);
        }
        // What comes after such a probe adds to its line, so the tracer must always hear of it.
        let operation = self.graph.operation(self.code.site.vertex);
        let adds = |node: &Node| {
            node.wording.is_some() || (node.role == Role::Action && node.has_several_results())
        };
        if matches!(operation, Operation::Tween(_)) || operation.native().is_some_and(adds) {
            self.act(Action::Probe(Probe::Node(values.to_vec())));
        } else {
            self.probes([Probe::Node(values.to_vec())]);
        }
    }

    /// Values that a probe would show last until here without probes too, so that the same memory is in use.
    pub(super) fn keep(&mut self, values: &[Source]) {
        for address in values.iter().filter_map(Source::address).filter(|it| it.bank == Bank::Boxed)
        {
            self.act(Action::Probe(Probe::Keep(address)));
        }
    }

    /// Jumps if an `if` or a `branch` comes out as `when`.
    pub(super) fn condition(&mut self, node: NodeIndex, when: bool, target: Label) {
        let inputs = self.graph.inputs(node);
        self.begin_reading(node);
        let comparison = match *self.graph.operation(node) {
            Operation::If(comparison) => comparison,
            _ if self.address(inputs[0]).is_some() => Comparison::Equal,
            _ => return self.probed_test(node, inputs[0], when, target),
        };
        let sides = self.values(&inputs);
        self.probe(&sides);
        let side = |at: usize| sides.get(at).cloned().unwrap_or(Source::Constant(true.into()));
        self.jump_on(comparison, [side(0), side(1)], when, target);
    }

    pub(super) fn action(&mut self, node: NodeIndex) {
        let (operation, inputs) = (self.graph.operation(node), self.graph.inputs(node));
        if let Operation::WaitUntil = operation {
            return self.wait_until(node, inputs[0]);
        }
        self.begin_reading(node);
        match (operation, self.frame.output(node, 0)) {
            (&Operation::Assign(operator), _) => self.assign(operator, inputs[0], inputs[1]),
            (&Operation::Call(function), _) => self.call(node, function, &inputs),
            (Operation::Return, _) => self.return_node(&inputs),
            (Operation::Native(node), _) if let Behaviour::Edit(..) = node.behaviour => {
                let (target, values) = (self.target(inputs[0]), self.values(&inputs[1..]));
                self.before_write(Probe::Node(values.clone()), &target, None);
                self.native(node, values, Some(target.clone()), Vec::new());
                self.discard_place(&target.place);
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
                self.act(Action::Tween { target: target.clone(), to, seconds, easing });
                self.discard_place(&target.place);
            }
            (&Operation::SetMode(_, at, mode), _) => {
                let kept = Address { home: Home::Own, bank: NUMBER, at };
                self.probe(&[Source::Address(kept)]);
                self.store(Source::Constant(Value::Number(mode.into())), kept);
            }
            (&Operation::ResetGate(_, at), _) => {
                self.probe(&[]);
                self.store(
                    Source::Constant(0.0.into()),
                    Address { home: Home::Own, bank: NUMBER, at },
                );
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
            && let Some(op) = self.primitive(node, &values)
        {
            return self.emit(op);
        }
        let frame = self.frame.size();
        let input = |position: usize| values[position].clone();
        let action = match operation {
            Operation::Native(node) => return self.native(node, values, None, Vec::from_iter(to)),
            Operation::Send(event) => Action::Send {
                signal: signal_id(self.program, Signal::Event(event.clone())),
                target: Some(self.register(input(0))),
                values: values[1..].to_vec(),
                frame,
            },
            Operation::Broadcast(event) => Action::Send {
                signal: signal_id(self.program, Signal::Event(event.clone())),
                target: None,
                values: values.clone(),
                frame,
            },
            Operation::StopFlows(trigger) => Action::StopFlows(self.handlers[trigger]),
            &Operation::Create(ref members, is_local) => {
                let starts = members.iter().copied().zip(values[1..].to_vec()).collect();
                Action::Create { kind: input(0), starts, is_local, to, frame }
            }
            Operation::Wait => Action::Wait { seconds: self.register(input(0)), frame },
            _ => return values.iter().for_each(|value| self.discard(value)),
        };
        self.act(action);
    }

    /// Lowers a native action that has several outputs or exits. Gives the register of the exit that it takes.
    pub(super) fn action_with_results(&mut self, vertex: NodeIndex, node: &Arc<Node>) -> Source {
        self.begin_reading(vertex);
        let output = |port| {
            self.frame.output(vertex, port).unwrap_or_else(|| self.frame.temporary(Bank::Boxed))
        };
        let mut results = Vec::from_iter((0..node.outputs.len()).map(output));
        let exit = self.frame.temporary(NUMBER);
        results.extend((!node.choices().is_empty()).then_some(exit));
        let values = self.values(&self.graph.inputs(vertex));
        self.probe(&values);
        self.native(node, values, None, results.clone());
        if self.has_probes {
            self.act(Action::Probe(Probe::Results(results.clone())));
        }
        results.into_iter().for_each(|result| self.discard(&self.source(result)));
        Source::Address(exit)
    }

    pub(super) fn native(
        &mut self,
        node: &Arc<Node>,
        inputs: Vec<Source>,
        subject: Option<Target>,
        results: Vec<Address>,
    ) {
        let call = self.native_call(node, inputs, subject, results);
        self.emit_native(call);
    }

    /// Puts each input that is not boxed or a constant in a register.
    pub(super) fn native_call(
        &mut self,
        node: &Arc<Node>,
        inputs: Vec<Source>,
        subject: Option<Target>,
        results: Vec<Address>,
    ) -> NativeCall {
        let is_timer = |at: usize| {
            node.inputs.get(at).is_some_and(|it| it.ty == PortType::Name(NameOf::Timer))
        };
        let input = |(position, mut source): (usize, Source)| {
            if let (true, Source::Constant(Value::Text(name))) = (is_timer(position), &source) {
                let signal = signal_id(self.program, Signal::Timer(name.clone()));
                source = Source::Constant(Value::Number(signal.index() as f64));
            }
            let bank = source.bank();
            let (register, constant) = match &source {
                Source::Constant(value) => (None, value.to_vector()),
                _ => {
                    ((bank != Bank::Boxed).then(|| self.registers(source.clone(), bank)), [0.0; 2])
                }
            };
            Input { bank, register, constant, source }
        };
        let inputs = inputs.into_iter().enumerate().map(input).collect();
        let wraps = node.is_numeric && self.catalog.numbers == Numbers::Int16;
        let plain = results.first().filter(|to| to.bank != Bank::Boxed && !wraps);
        NativeCall {
            run: subject
                .as_ref()
                .and(node.updater())
                .or(node.native())
                .expect("the node is native"),
            node: Arc::clone(node),
            inputs,
            subject,
            plain_result: plain.map(|to| to.at as Register),
            results: results.into(),
            may_allocate: node.weight.is_none(),
            frame: self.frame.size(),
        }
    }

    /// A native node borrows its inputs, so their temporaries are emptied after it.
    pub(super) fn emit_native(&mut self, call: NativeCall) {
        if let (true, [item], Some(subject)) = (call.node.appends, &*call.inputs, &call.subject)
            && let Some(list) = subject.place.address().filter(|_| item.bank != Bank::Boxed)
            && let Some(list) = self.slot(&Source::Address(list))
        {
            let from =
                item.register.unwrap_or_else(|| self.registers(item.source.clone(), item.bank));
            return self.emit(Op::Append { from, bank: item.bank, list });
        }
        let sources = call.inputs.iter().map(|input| input.source.clone());
        let spent = Vec::from_iter(
            sources.filter(|it| it.address().is_some_and(|it| !call.results.contains(&it))),
        );
        self.emit_call(call);
        spent.iter().for_each(|source| self.discard(source));
    }

    pub(super) fn emit_call(&mut self, call: NativeCall) {
        self.program.natives.push(call);
        self.emit(Op::Native { call: self.program.natives.len() as u32 - 1 });
    }

    /// Empties the temporary of a value that nothing will read, which would keep a list shared.
    pub(super) fn discard(&mut self, value: &Source) {
        if let Source::Moved(at) = *value {
            self.emit(Op::Drop { at });
        }
    }

    /// The same for the root and the keys of a place.
    pub(super) fn discard_place(&mut self, place: &Place) {
        place.sources().for_each(|source| self.discard(source));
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
