//! Lowers what is particular to elements: transformations, and the nodes that have ops of their own.

use petgraph::graph::NodeIndex;

use super::Lowering;
use super::assembler::Label;
use super::frame::NUMBER;
use crate::base::{Datum, Value};
use crate::lang::check::Operation;
use crate::lang::program::{Address, GridOp, Group, Offset, Op, Register, Source};
use crate::lang::registry::{self, Node, Shortcut};
use crate::world::{ElementSet, Turns};

impl Lowering<'_> {
    fn offset(&mut self, source: &Source) -> Option<Offset> {
        let &Source::Constant(Value::Vector(vector)) = source else { return None };
        self.program.grid.offset(vector)
    }

    /// An op counts no work for its group, so only one that the native node reads for nothing will do.
    fn group(&mut self, source: &Source) -> Option<Group> {
        let Source::Constant(group) = source else { return None };
        (registry::Group::work(group) == 0)
            .then(|| self.program.grid.group(ElementSet::of(group)))?
    }

    /// The op that does what a native node would with these inputs, if there is one. It is given
    /// the register for its result later, once those of the inputs are free.
    pub(super) fn shortcut(&mut self, node: &Node, inputs: &[Source]) -> Option<Op> {
        let to = 0;
        let datum = |source: &Source| source.number().map(|position| Datum::ALL[position as usize]);
        Some(Op::Grid(match (node.shortcut?, inputs) {
            (Shortcut::Swap, [with]) => return Some(Op::SwapMe { with: self.offset(with)? }),
            (Shortcut::ReadTable, place) => {
                let (table, column, row) = self.scalar_column(place)?;
                return Some(Op::LoadTable { to, row, table, column });
            }
            // The op does not tell the tracer of the change.
            (Shortcut::WriteTable, place @ [.., value]) if !self.has_probes => {
                let (table, column, row) = self.scalar_column(place)?;
                return Some(Op::StoreTable {
                    from: self.register(value.clone()),
                    row,
                    table,
                    column,
                });
            }
            (Shortcut::CellIs, [at, group]) => {
                GridOp::Is { to, at: self.offset(at)?, group: self.group(group)? }
            }
            (Shortcut::CellElement, [at]) => {
                GridOp::Read { to, at: self.offset(at)?, datum: Datum::Type }
            }
            (Shortcut::CellData, [data, at]) => {
                GridOp::Read { to, at: self.offset(at)?, datum: datum(data)? }
            }
            (Shortcut::Touching, [group, at]) => {
                GridOp::Touching { to, at: self.offset(at)?, group: self.group(group)? }
            }
            (Shortcut::CountTouching, [group, at]) => {
                GridOp::CountTouching { to, at: self.offset(at)?, group: self.group(group)? }
            }
            (Shortcut::SwapCells, [a, b]) => {
                GridOp::Exchange { a: self.offset(a)?, b: self.offset(b)? }
            }
            (Shortcut::CopyCell, [to, from]) => {
                GridOp::Duplicate { from: self.offset(from)?, to: self.offset(to)? }
            }
            (Shortcut::ChangeInto, [at, element, if_same]) => GridOp::Change {
                at: self.offset(at)?,
                keeps_same: if_same.number()? != 0.0,
                element: self.register(element.clone()),
            },
            (
                shortcut @ (Shortcut::SetCellData | Shortcut::IncreaseCellData),
                [data, at, value],
            ) => GridOp::Write {
                at: self.offset(at)?,
                datum: datum(data)?,
                adds: shortcut == Shortcut::IncreaseCellData,
                from: self.register(value.clone()),
            },
            (Shortcut::EveryNFrames, [frames]) => {
                GridOp::IsFrameOf { to, frames: self.register(frames.clone()) }
            }
            (Shortcut::OneIn, [chances]) => {
                GridOp::OneIn { to, chances: self.register(chances.clone()) }
            }
            _ => return None,
        }))
    }

    pub(super) fn emit_shortcut(&mut self, mut op: Op, result: Address) {
        use GridOp::{CountTouching, Is, IsFrameOf, OneIn, Read, Touching};
        if let Op::Grid(
            Is { to, .. }
            | Read { to, .. }
            | Touching { to, .. }
            | CountTouching { to, .. }
            | IsFrameOf { to, .. }
            | OneIn { to, .. },
        )
        | Op::LoadTable { to, .. } = &mut op
        {
            *to = result.at as Register;
        }
        self.emit(op);
    }

    /// The one op that jumps on what a cell is, if the vertex asks that with nothing but literals.
    pub(super) fn cell_jump(&mut self, vertex: NodeIndex, when: bool, target: Label) -> Option<Op> {
        let Operation::Native(node) = self.graph.operation(vertex) else { return None };
        if node.shortcut != Some(Shortcut::CellIs)
            || self.is_probed(vertex)
            || self.analysis.work.is_shared(vertex)
        {
            return None;
        }
        let literal = |input: &NodeIndex| match self.graph.operation(*input) {
            Operation::Constant(value) if !self.is_probed(*input) => {
                Some(Source::Constant(value.clone()))
            }
            _ => None,
        };
        let inputs: Vec<Source> =
            self.graph.inputs(vertex).iter().map(literal).collect::<Option<_>>()?;
        Some(Op::JumpCellIs {
            at: self.offset(&inputs[0])?,
            group: self.group(&inputs[1])?,
            when,
            target,
        })
    }

    /// Starts the body of an `in_a_random` or a `rotated_by`.
    pub(super) fn begin_turn(&mut self, node: NodeIndex) {
        let saved = self.frame.state(node);
        if let &Operation::InARandom(turns) = self.graph.operation(node) {
            self.emit(Op::RandomTurn { turns, saved });
        } else {
            self.begin_reading(node);
            let steps = self.value(self.graph.inputs(node)[0]);
            let position = self.register(steps);
            self.emit(Op::Grid(GridOp::SaveTurn { to: saved }));
            self.emit(Op::Grid(GridOp::SetTurn { turns: Turns::Rotation, position }));
        }
        self.probe(&[]);
    }

    /// Starts a pass of a `for_each_transformation`.
    pub(super) fn begin_turn_pass(&mut self, turns: Turns, position: Register) {
        self.emit(Op::Grid(GridOp::SetTurn { turns, position }));
        self.probe(&[Source::Address(Address::register(NUMBER, position.into()))]);
    }

    pub(super) fn save_turn(&mut self, to: Option<Register>) {
        to.into_iter().for_each(|to| self.emit(Op::Grid(GridOp::SaveTurn { to })));
    }

    pub(super) fn restore_turn(&mut self, from: Option<Register>) {
        from.into_iter().for_each(|from| self.emit(Op::Grid(GridOp::RestoreTurn { from })));
    }
}
