//! Lowers calls of Functions and returns from them. A small Function that calls nothing is inlined.

use std::mem::replace;

use petgraph::graph::NodeIndex;
use rustc_hash::FxHashMap;

use super::assembler::Label;
use super::connected_components::{self, Subgraph};
use super::effects::Written;
use super::flow::Routes;
use super::frame::{Frame, Height};
use super::{Analysis, Lowering};
use crate::base::{Bank, GraphId, Id, LocalId, Text, Type};
use crate::content::format::GraphKind;
use crate::lang::check::{Evaluation, Graph, Local, Operation};
use crate::lang::frame::{Address, Register, Source, Target};
use crate::lang::program::{Action, Inlined, Op, Probe, Site};

pub struct Inlinable<'a> {
    analysis: Analysis<'a>,
    subgraph: Subgraph,
}

/// Where the `return` of an inlined Function puts its values, and where it goes on.
#[derive(Clone)]
pub struct Caller {
    outputs: Vec<Option<Address>>,
    end: Label,
}

impl<'a> Inlinable<'a> {
    const MOST_VERTICES: usize = 100;
    const MOST_INPUTS: usize = 16;

    pub fn of(id: GraphId, graph: &'a Graph) -> Option<Self> {
        let is_small =
            graph.model.node_count() <= Self::MOST_VERTICES && graph.inputs <= Self::MOST_INPUTS;
        let turns = |it: &Operation| it.is_turn() || matches!(it, Operation::ForEachTurn(_));
        if !is_small || graph.kind != GraphKind::Function {
            return None;
        }
        let analysis = Analysis::new(id, graph);
        let subgraph = connected_components::find(&analysis).pop()?;
        let is_plain = !subgraph.effects.yields
            && !subgraph.flow_nodes.iter().any(|&node| turns(graph.operation(node)))
            && !subgraph.has_shared
            && graph.callees().next().is_none();
        is_plain.then_some(Self { analysis, subgraph })
    }

    /// Whether inlining all that a subgraph calls would keep its code in proportion to its own size.
    pub fn all_fit(graph: &Graph, subgraph: &Subgraph, inlinable: &[Option<Self>]) -> bool {
        let size = |&vertex: &NodeIndex| {
            Some(inlinable[graph.operation(vertex).callee()?.index()].as_ref()?.subgraph.size())
        };
        subgraph.flow_nodes.iter().chain(&subgraph.data_vertices).filter_map(size).sum::<usize>()
            <= 4 * (Self::MOST_VERTICES + subgraph.size())
    }
}

/// Whether a function gives its result in a register and not on the argument stack.
pub fn returns_scalar(function: &Graph) -> bool {
    matches!(&function.outputs[..], [(_, ty)] if matches!(ty.bank(), Bank::Scalar(_)))
}

impl<'a> Lowering<'a> {
    pub(super) fn call(&mut self, node: NodeIndex, id: GraphId, inputs: &[NodeIndex]) {
        let function = &self.graphs[id.index()];
        let outputs: Vec<Option<Address>> =
            (0..function.outputs.len()).map(|port| self.frame.output(node, port)).collect();
        let (callee, top) =
            (self.inlinable.get(id.index()).and_then(Option::as_ref), self.frame.top);
        let mut register = |(position, &input): (usize, &NodeIndex)| {
            let id = LocalId::from_index(position);
            let bank = function.locals[id].ty.bank();
            // The inputs that are not boxed are made right where the callee's frame will start.
            let Some(Inlinable { subgraph, .. }) = callee else {
                return (bank != Bank::Boxed).then(|| self.frame.temporary(bank));
            };
            // A boxed variable that stays as it is can be read where it is.
            let stays = |variable| {
                matches!(variable, Written::Local(_)) || !subgraph.effects.may_change(variable)
            };
            let is_borrowed = [bank, self.graph.model[input].ty.bank()] == [Bank::Boxed; 2]
                && !subgraph.effects.may_change(Written::Local(id))
                && Written::read_by(self.graph, input).is_some_and(stays)
                && !self.analysis.work.is_shared(input);
            (!is_borrowed).then(|| self.frame.temporary(bank))
        };
        let registers = Vec::from_iter(inputs.iter().enumerate().map(&mut register));
        let arguments = self.arguments(inputs, &registers);
        match callee {
            Some(callee) => {
                self.inline(callee, (&arguments, FxHashMap::default()), outputs, top.boxed)
            }
            None => self.jump_into(id, arguments, outputs, top.scalars as Register),
        }
    }

    /// Where an input of a call in an expression is, if it is a structure in a loop's list that the Function can read
    /// right there. The debugger shows inputs, so with probes each has its register.
    pub(super) fn lent_item(
        &self,
        vertex: NodeIndex,
        position: usize,
        input: NodeIndex,
    ) -> Option<(LocalId, Target)> {
        let Operation::Evaluate(call) = self.graph.operation(vertex) else { return None };
        let (item, callee) =
            (self.borrowed_item(input)?, self.inlinable.get(call.function.index())?.as_ref()?);
        let id = LocalId::from_index(call.order.iter().position(|&it| it == position)?);
        let stays = !self.has_probes && !callee.subgraph.effects.may_change(Written::Local(id));
        (stays && matches!(callee.analysis.graph.locals[id].ty, Type::Structure(_)))
            .then(|| (id, item.clone()))
    }

    /// Lowers a call in an expression, given its inputs as they are written, and frees the registers from `top` up.
    pub(super) fn evaluate(
        &mut self,
        vertex: NodeIndex,
        call: &Evaluation,
        inputs: Vec<Source>,
        bank: Bank,
        wanted: Option<Address>,
        top: Height,
    ) -> Address {
        let function = &self.graphs[call.function.index()];
        // A scalar is written only once all has been read, so it can take the place of an input.
        let held = self.frame.top;
        let direct = matches!(bank, Bank::Scalar(_)).then(|| self.result(bank, wanted, top));
        self.frame.release(held.max(self.frame.top));
        let output = |(position, (_, ty)): (usize, &(Text, Type))| {
            let is_wanted = call.output.is_none_or(|it| it == position);
            is_wanted.then(|| direct.unwrap_or_else(|| self.frame.temporary(ty.bank())))
        };
        let outputs = Vec::from_iter(function.outputs.iter().enumerate().map(output));
        let (callee, above) =
            (self.inlinable.get(call.function.index()).and_then(Option::as_ref), self.frame.top);
        let written = self.graph.inputs(vertex).into_iter().enumerate();
        let lent = FxHashMap::from_iter(
            written.filter_map(|(position, input)| self.lent_item(vertex, position, input)),
        );
        let mut argument = |(id, local): (LocalId, &Local)| {
            let (value, bank) = (inputs[call.order[id.index()]].clone(), local.ty.bank());
            // A pure Function changes no variable, so an inlined one can read its inputs where they are.
            let is_in_place = match (callee, value.address()) {
                (None, _) => bank == Bank::Boxed,
                (Some(callee), Some(address)) => {
                    address.bank == bank && !callee.subgraph.effects.may_change(Written::Local(id))
                }
                (Some(_), None) => false,
            };
            if is_in_place {
                return value;
            }
            let register = self.frame.temporary(bank);
            let held = self.frame.top;
            if !lent.contains_key(&id) {
                self.store(value, register);
            }
            self.frame.release(held);
            Source::Address(register)
        };
        let arguments =
            Vec::from_iter(function.locals.iter().take(function.inputs).map(&mut argument));
        if self.has_probes {
            self.probes([Probe::Call(arguments.clone())]);
        }
        let is_held =
            |&(position, _): &(usize, _)| !lent.contains_key(&LocalId::from_index(position));
        self.keep(&Vec::from_iter(
            arguments.iter().cloned().enumerate().filter(is_held).map(|it| it.1),
        ));
        if let Some(callee) = callee {
            self.inline(callee, (&arguments, lent), outputs.clone(), above.boxed);
            arguments.iter().for_each(|argument| self.discard(argument));
        } else {
            let has_memos = self.subgraph.has_shared;
            has_memos.then(|| self.act(Action::SaveMemos));
            self.jump_into(call.function, arguments, outputs.clone(), above.scalars as Register);
            has_memos.then(|| self.act(Action::RestoreMemos));
        }
        let mut results = Vec::from_iter(outputs.into_iter().flatten().map(|it| self.source(it)));
        let to = self.result(bank, wanted, top);
        match call.output {
            Some(_) => self.store(results.remove(0), to),
            None => self.act(Action::List { items: results, to }),
        }
        to
    }

    /// Calls a Function whose inputs that are not boxed are in the registers from `frame` on.
    fn jump_into(
        &mut self,
        id: GraphId,
        arguments: Vec<Source>,
        outputs: Vec<Option<Address>>,
        frame: Register,
    ) {
        let function = &self.graphs[id.index()];
        let typed = arguments.into_iter().zip(function.locals.iter());
        let boxed = Vec::from_iter(
            typed.filter(|(_, (_, it))| it.ty.bank() == Bank::Boxed).map(|(value, _)| value),
        );
        if !boxed.is_empty() {
            self.act(Action::Push(boxed));
        }
        let result = outputs.first().copied().flatten().map_or(frame, |it| it.at as Register);
        // The target is the function's id until every graph has been lowered.
        self.emit(Op::Call { frame, result, work: 0, target: id.0 });
        if !outputs.is_empty() && !returns_scalar(function) {
            self.act(Action::Pop(outputs));
        }
    }

    /// Lowers a call's inputs, each into its register if it has one, and shows the call to the tracer.
    fn arguments(&mut self, inputs: &[NodeIndex], registers: &[Option<Address>]) -> Vec<Source> {
        let lower = |(&input, &register): (_, &Option<Address>)| match register {
            Some(register) => {
                self.value_into(input, register);
                Source::Address(register)
            }
            None => self.value(input),
        };
        let all = Vec::from_iter(inputs.iter().zip(registers).map(lower));
        self.probe(&all);
        all
    }

    /// Each argument is at an address. The boxed registers from `first_boxed` on are the callee's.
    fn inline(
        &mut self,
        callee: &'a Inlinable,
        (arguments, borrowed_inputs): (&[Source], FxHashMap<LocalId, Target>),
        outputs: Vec<Option<Address>>,
        first_boxed: u32,
    ) {
        let Inlinable { analysis, subgraph } = callee;
        let bound = Vec::from_iter(arguments.iter().filter_map(Source::address));
        // The work is the function's id until every graph has been lowered.
        self.emit(Op::Enter { work: analysis.id.0 });

        let (routes, root) =
            (Routes::new(analysis.graph, &subgraph.flow_nodes), subgraph.flow_nodes[0]);
        let mut frame = Frame::new(analysis, subgraph, &routes, self.frame.top, &bound, false);
        frame.borrowed_inputs = borrowed_inputs;
        let (start, end) = (self.code.here(), self.code.label());
        let call = replace(&mut self.code.site, Site { graph: analysis.id, vertex: root });
        let outer = (replace(&mut self.routes, routes), replace(&mut self.frame, frame));
        let around = (replace(&mut self.analysis, analysis), replace(&mut self.subgraph, subgraph));
        (self.graph, self.caller) = (analysis.graph, Some(Caller { outputs, end }));
        for (address, value) in std::mem::take(&mut self.frame.starts) {
            self.store(Source::Constant(value), address);
        }
        self.probe(&[]);
        self.lower_from(analysis.graph.exits(root).first().map(|&(_, first)| first));
        self.finish(root);
        self.code.bind(end);

        let mut frame = replace(&mut self.frame, outer.1);
        (self.routes, (self.analysis, self.subgraph)) = (outer.0, around);
        (self.graph, self.caller, self.code.site) = (self.analysis.graph, None, call);
        (first_boxed..frame.kept_boxed()).for_each(|at| self.emit(Op::Drop { at }));
        self.frame.make_room_for(&frame);
        self.inlined.push(Inlined {
            ops: start as usize..end as usize,
            call,
            layout: frame.layout(),
        });
    }

    pub(super) fn return_node(&mut self, inputs: &[NodeIndex]) {
        match self.caller.clone() {
            Some(Caller { outputs, end }) if !self.has_probes && !outputs.contains(&None) => {
                inputs
                    .iter()
                    .zip(outputs.into_iter().flatten())
                    .for_each(|(&it, to)| self.value_into(it, to));
                self.emit(Op::Jump { target: end });
            }
            _ => {
                let values = self.values(inputs);
                self.probe(&values);
                self.return_with(values);
            }
        }
    }

    pub(super) fn return_with(&mut self, mut values: Vec<Source>) {
        if let Some(Caller { outputs, end }) = self.caller.clone() {
            for (value, output) in values.into_iter().zip(outputs) {
                match output {
                    Some(output) => self.store(value, output),
                    None => self.discard(&value),
                }
            }
            return self.emit(Op::Jump { target: end });
        }
        let op = if returns_scalar(self.graph)
            && let Some(value) = values.pop()
        {
            Op::ReturnScalar { from: self.register(value) }
        } else if self.graph.kind == GraphKind::Element {
            Op::EndVisit
        } else {
            Op::Return
        };
        self.restore_turn(self.frame.callers_turn);
        if !values.is_empty() {
            self.act(Action::Push(values));
        }
        self.emit(Op::Close { boxed: 0 });
        self.emit(op);
    }
}
