//! Lowers calls of Functions and returns from them. A small Function that calls nothing is inlined.

use std::mem::replace;

use petgraph::graph::NodeIndex;

use super::assembler::Label;
use super::connected_components::{self, Subgraph};
use super::effects::Written;
use super::flow::Routes;
use super::frame::Frame;
use super::{Analysis, Lowering};
use crate::base::{Bank, GraphId, Id, LocalId};
use crate::content::format::GraphKind;
use crate::lang::check::{Graph, Operation};
use crate::lang::frame::{Address, Register, Source};
use crate::lang::program::{Action, Inlined, Op, Site};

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
            && !subgraph.data_vertices.iter().any(|&vertex| analysis.work.is_shared(vertex));
        is_plain.then_some(Self { analysis, subgraph })
    }

    /// Whether inlining all that a subgraph calls would keep its code in proportion to its own size.
    pub fn all_fit(graph: &Graph, subgraph: &Subgraph, inlinable: &[Option<Self>]) -> bool {
        let size = |&node: &NodeIndex| match *graph.operation(node) {
            Operation::Call(id) if let Some(it) = &inlinable[id.index()] => it.subgraph.size(),
            _ => 0,
        };
        subgraph.flow_nodes.iter().map(size).sum::<usize>()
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
        if let Some(Some(callee)) = self.inlinable.get(id.index()) {
            return self.inline(callee, inputs, outputs);
        }
        let frame = self.frame.size();
        // The inputs that are not boxed are made right where the callee's frame will start.
        let banks = function.locals.iter().take(inputs.len()).map(|(_, input)| input.ty.bank());
        let registers: Vec<Option<Address>> =
            banks.map(|bank| (bank != Bank::Boxed).then(|| self.frame.temporary(bank))).collect();
        let all = self.arguments(inputs, &registers);
        let boxed = all.into_iter().zip(registers).filter(|(_, register)| register.is_none());
        let boxed = Vec::from_iter(boxed.map(|(value, _)| value));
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

    fn inline(
        &mut self,
        callee: &'a Inlinable,
        inputs: &[NodeIndex],
        outputs: Vec<Option<Address>>,
    ) {
        let (Inlinable { analysis, subgraph }, first_boxed) = (callee, self.frame.top.boxed);
        let register = |(position, &input): (usize, &NodeIndex)| {
            let id = LocalId::from_index(position);
            // A boxed variable that stays as it is can be read where it is.
            let stays = |variable| {
                matches!(variable, Written::Local(_)) || !subgraph.effects.may_change(variable)
            };
            let bank = analysis.graph.locals[id].ty.bank();
            let is_borrowed = [bank, self.graph.model[input].ty.bank()] == [Bank::Boxed; 2]
                && !subgraph.effects.may_change(Written::Local(id))
                && Written::read_by(self.graph, input).is_some_and(stays)
                && !self.analysis.work.is_shared(input);
            (!is_borrowed).then(|| self.frame.temporary(bank))
        };
        let registers = Vec::from_iter(inputs.iter().enumerate().map(register));
        let bound =
            Vec::from_iter(self.arguments(inputs, &registers).iter().filter_map(Source::address));
        // The work is the function's id until every graph has been lowered.
        self.emit(Op::Enter { work: analysis.id.0 });

        let (routes, root) =
            (Routes::new(analysis.graph, &subgraph.flow_nodes), subgraph.flow_nodes[0]);
        let frame = Frame::new(analysis, subgraph, &routes, self.frame.top, &bound);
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
