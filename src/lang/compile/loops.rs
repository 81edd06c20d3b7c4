//! Lowers the start of a loop, its test for another pass, and `break`.

use petgraph::graph::NodeIndex;

use super::Lowering;
use super::assembler::Label;
use super::effects::Written;
use super::flow::Point;
use super::frame::NUMBER;
use super::work::units;
use crate::base::arithmetic::Comparison;
use crate::lang::check::{Enclosure, Exit, Operation};
use crate::lang::frame::{Address, Register, Root, Source, Step, Target};
use crate::lang::program::Op;

impl Lowering<'_> {
    /// Sets a loop up and starts its body, whose label it gives.
    pub(super) fn begin_loop(&mut self, node: NodeIndex) -> Label {
        let state = self.frame.loop_state(node);
        let limit = Address::register(NUMBER, state.limit.into());
        let (inputs, mut list) = (self.graph.inputs(node), Source::Address(state.list));
        match self.graph.operation(node) {
            Operation::While => {
                self.probe(&[]);
                self.emit(Op::Load { to: state.limit, number: f64::INFINITY });
            }
            Operation::ForEachTurn(turns) => {
                self.emit(Op::Load { to: state.limit, number: turns.members().len() as f64 });
            }
            Operation::ForEach => {
                self.begin_reading(node);
                // A list that nothing can change meanwhile is read where it is.
                let is_constant = matches!(self.graph.operation(inputs[0]), Operation::Constant(_));
                let variable = Written::read_by(self.graph, inputs[0]);
                if is_constant || variable.is_some_and(|it| !self.subgraph.effects.may_change(it)) {
                    list = self.value(inputs[0]);
                } else {
                    self.value_into(inputs[0], state.list);
                }
                self.probe(std::slice::from_ref(&list));
                let whole = Target::unnamed(Root::Fixed(list.clone()), []);
                self.load_length(whole, Some(limit), self.frame.top);
            }
            _ => {
                self.begin_reading(node);
                self.value_into(inputs[0], limit);
                self.probe(&[Source::Address(limit)]);
            }
        }
        self.emit(Op::Load { to: state.passes, number: 0.0 });
        self.move_pair(self.frame.innermost, Some(state.outer));
        self.save_turn(state.turn);
        // The test keeps the item for the debugger, but the first test must not keep an earlier run's.
        let is_borrowed = self.frame.borrowing_loops.contains(&node);
        if let Some(item) = self.frame.output(node, 1).filter(|_| is_borrowed && self.has_probes) {
            self.emit(Op::Drop { at: item.at });
        }
        self.jump(Point::Test(node));

        let body = self.code.here();
        if let Some(beyond @ 1..) = self.pass_work(node).checked_sub(u16::MAX.into()) {
            self.spend(beyond);
        }
        if let Some([index, exit]) = self.frame.innermost {
            let target = self.label(Point::Before(node, Exit::Next));
            self.emit(Op::Move { to: index, from: state.index });
            self.emit(Op::Link { to: exit, target });
        }
        if let &Operation::ForEachTurn(turns) = self.graph.operation(node) {
            self.begin_turn_pass(turns, state.index);
        }
        if let Some(to) = self.frame.output(node, 1) {
            let item = Target::unnamed(Root::Fixed(list), [Step::Item(state.index)]);
            // The debugger shows the item in any case.
            if !is_borrowed || self.has_probes {
                self.load(&item, to.bank, Some(to), self.frame.top);
            }
            if is_borrowed {
                self.frame.borrowed_items.insert(node, item);
            }
        }
        body
    }

    fn pass_work(&self, node: NodeIndex) -> u32 {
        let work = &self.analysis.work;
        let body = self.graph.exits(node).into_iter().find(|(exit, _)| *exit != Exit::Next);
        let test = if let Operation::While = self.graph.operation(node) {
            work.inputs(&self.graph.inputs(node))
        } else {
            0
        };
        units(test + body.map_or(0, |(_, body)| work.superblock(body)))
    }

    /// Whether a loop is a `while` whose passes nothing counts.
    fn is_uncounted(&self, node: NodeIndex) -> bool {
        let state = self.frame.loop_state(node);
        matches!(self.graph.operation(node), Operation::While)
            && state.index == state.spare
            && !self.frame.reads_loop_index
    }

    /// The comparison and its sides, if the condition of such a loop only puts two numbers in order.
    fn bound(&self, node: NodeIndex) -> Option<(Comparison, [NodeIndex; 2])> {
        let condition = *self.graph.inputs(node).first().filter(|_| self.is_uncounted(node))?;
        let &Operation::Compare(comparison) = self.graph.operation(condition) else { return None };
        let sides = self.graph.inputs(condition)[..].try_into().ok()?;
        (self.is_unseen(condition) && comparison.orders()).then_some((comparison, sides))
    }

    pub(super) fn end_loop(&mut self, node: NodeIndex, body: Label) {
        let state = self.frame.loop_state(node);
        let exit = self.label(Point::Before(node, Exit::Next));
        self.code.site.vertex = node;
        self.bind(Point::Test(node));
        if self.has_probes && self.frame.borrowed_items.contains_key(&node) {
            self.keep(self.frame.output(node, 1).map(Source::Address).as_slice());
        }
        let work = u16::try_from(self.pass_work(node)).unwrap_or(u16::MAX);
        let is_while = matches!(self.graph.operation(node), Operation::While);
        // Its condition sees the index of the pass to come, and what follows the loop that of the last.
        let restore = (is_while && state.index != state.spare).then(|| self.code.label());
        if is_while {
            self.restore_loop(node);
            if restore.is_some() {
                self.move_pair(Some([state.index, state.passes]), Some([state.spare, state.index]));
            }
            self.begin_reading(node);
            if let Some((comparison, sides)) = self.bound(node) {
                return self.again_if(comparison, sides, work, body);
            }
            self.test(self.graph.inputs(node)[0], false, restore.unwrap_or(exit));
        }
        self.emit(match self.is_uncounted(node) {
            true => Op::Again { work, target: body },
            false => {
                Op::Pass { passes: state.passes, index: state.index, work, target: body, exit }
            }
        });
        if let Some(restore) = restore {
            self.code.bind(restore);
            self.emit(Op::Move { to: state.index, from: state.spare });
            self.jump(Point::Before(node, Exit::Next));
        }
    }

    /// Lowers a test and a back edge as one op.
    fn again_if(
        &mut self,
        comparison: Comparison,
        sides: [NodeIndex; 2],
        work: u16,
        target: Label,
    ) {
        let [a, b] = sides.map(|side| self.value(side)).map(|value| self.register(value));
        self.emit(match comparison {
            Comparison::Less => Op::AgainIfLess { a, b, work, target },
            Comparison::Greater => Op::AgainIfLess { a: b, b: a, work, target },
            Comparison::AtMost => Op::AgainIfAtMost { a, b, work, target },
            _ => Op::AgainIfAtMost { a: b, b: a, work, target },
        });
    }

    pub(super) fn restore_loop(&mut self, node: NodeIndex) {
        self.move_pair(Some(self.frame.loop_state(node).outer), self.frame.innermost);
    }

    fn move_pair(&mut self, from: Option<[Register; 2]>, to: Option<[Register; 2]>) {
        for (from, to) in from.into_iter().flatten().zip(to.into_iter().flatten()) {
            self.emit(Op::Move { to, from });
        }
    }

    pub(super) fn leave_loop(&mut self, node: NodeIndex) {
        self.probe(&[]);
        if let Some(Enclosure::Loop(innermost)) = self.analysis.enclosures[node.index()] {
            self.jump(Point::Before(innermost, Exit::Next));
        } else if let Some([_, link]) = self.frame.innermost {
            self.emit(Op::JumpToLink { link, subgraph: 0 });
        }
    }
}
