//! Lowers the nodes that work out the position of their exit: `switch`, the gates, and native actions with exits.

use std::sync::Arc;

use petgraph::graph::NodeIndex;

use super::Lowering;
use super::assembler::Label;
use super::frame::NUMBER;
use crate::base::arithmetic::Comparison;
use crate::lang::check::{Cases, Operation};
use crate::lang::frame::{Address, Home, Register, Source};
use crate::lang::program::{Action, Op};
use crate::lang::registry::Gate;

impl Lowering<'_> {
    /// Gives the register of the exit that it takes.
    pub(super) fn switch(&mut self, node: NodeIndex, cases: &Arc<Cases>) -> Source {
        self.begin_reading(node);
        let (value, exit) = (self.value(self.graph.inputs(node)[0]), self.frame.temporary(NUMBER));
        self.act(Action::Switch {
            value: value.clone(),
            cases: Arc::clone(cases),
            to: exit.at as Register,
        });
        self.probe(&[value.clone(), Source::Address(exit)]);
        self.discard(&value);
        Source::Address(exit)
    }

    /// The same for a gate.
    pub(super) fn gate(&mut self, node: NodeIndex, gate: Gate, state: u32) -> Source {
        // The wire into a barrier has left its bit in the first temporary.
        let exit = self.frame.temporary(NUMBER);
        self.begin_reading(node);
        let mut shown = self.values(&self.graph.inputs(node));
        let all_wires = Source::Constant((((1u64 << self.wire_count(node)) - 1) as f64).into());
        let inputs = match gate {
            Gate::Barrier => [Source::Address(exit), all_wires],
            _ => [shown.first().cloned().unwrap_or(Source::Constant(1.0.into())), all_wires],
        };
        if let Some(index) = self.frame.output(node, 0) {
            self.store(
                Source::Address(Address { home: Home::Own, bank: NUMBER, at: state }),
                index,
            );
        }
        self.act(Action::Gate { gate, state, inputs, to: exit.at as Register });
        shown.push(Source::Address(exit));
        self.probe(&shown);
        Source::Address(exit)
    }

    fn wire_count(&self, node: NodeIndex) -> usize {
        self.graph.entrances(node).take(Gate::MOST_WIRES).count()
    }

    /// Tells a barrier which wire is being followed into it, given how many are still to be lowered.
    pub(super) fn mark_wire(&mut self, node: NodeIndex, wires_left: usize) {
        if let Operation::Gate(Gate::Barrier, _) = self.graph.operation(node) {
            self.emit(Op::Load {
                to: self.frame.size(),
                number: (1u64 << (wires_left - 1)) as f64,
            });
        }
    }

    /// Jumps to the label of an exit's position, by bisection. The exits are in order.
    pub(super) fn jump_to_exit(
        &mut self,
        taken: &Source,
        exits: &[(u32, Label)],
        otherwise: Label,
    ) {
        let sides = |position: u32| [taken.clone(), Source::Constant(f64::from(position).into())];
        if exits.len() > 4 {
            let ((lower, upper), middle) = (exits.split_at(exits.len() / 2), self.code.label());
            self.jump_on(Comparison::AtLeast, sides(upper[0].0), true, middle);
            self.jump_to_exit(taken, lower, otherwise);
            self.code.bind(middle);
            return self.jump_to_exit(taken, upper, otherwise);
        }
        for &(position, target) in exits {
            self.jump_on(Comparison::Equal, sides(position), true, target);
        }
        self.emit(Op::Jump { target: otherwise });
    }
}
