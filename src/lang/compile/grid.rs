//! Lowers what is particular to elements: transformations, and the nodes that have ops of their own.

use petgraph::graph::NodeIndex;

use super::Lowering;
use super::assembler::Label;
use super::frame::NUMBER;
use crate::base::{ColumnId, Datum, TableId, Value};
use crate::lang::check::Operation;
use crate::lang::frame::{Address, Register, Source};
use crate::lang::program::{Action, GridOp, Group, Offset, Op, Probe};
use crate::lang::registry::{self, Node, Primitive};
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
    pub(super) fn primitive(&mut self, node: &Node, inputs: &[Source]) -> Option<Op> {
        let to = 0;
        let datum = |source: &Source| source.number().map(|position| Datum::ALL[position as usize]);
        Some(Op::Grid(match (node.primitive?, inputs) {
            (Primitive::Swap, [with]) => return Some(Op::SwapMe { with: self.offset(with)? }),
            (Primitive::ReadTable, place) => {
                let (table, column, row) = self.scalar_column(place)?;
                return Some(Op::LoadTable { to, row, table, column });
            }
            (Primitive::WriteTable, place @ [.., value]) => {
                let (table, column, row) = self.scalar_column(place)?;
                if self.has_probes {
                    let (table, column, value) = (TableId(table), ColumnId(column), value.clone());
                    self.act(Action::Probe(Probe::BeforeTableWrite { table, column, row, value }));
                }
                return Some(Op::StoreTable {
                    from: self.register(value.clone()),
                    row,
                    table,
                    column,
                });
            }
            (Primitive::CellIs, [at, group]) => {
                GridOp::Is { to, at: self.offset(at)?, group: self.group(group)? }
            }
            (Primitive::CellElement, [at]) => {
                GridOp::Read { to, at: self.offset(at)?, datum: Datum::Type }
            }
            (Primitive::CellData, [data, at]) => {
                GridOp::Read { to, at: self.offset(at)?, datum: datum(data)? }
            }
            (Primitive::Touching, [group, at]) => {
                GridOp::Touching { to, at: self.offset(at)?, group: self.group(group)? }
            }
            (Primitive::CountTouching, [group, at]) => {
                GridOp::CountTouching { to, at: self.offset(at)?, group: self.group(group)? }
            }
            (Primitive::SwapCells, [a, b]) => {
                GridOp::Exchange { a: self.offset(a)?, b: self.offset(b)? }
            }
            (Primitive::CopyCell, [to, from]) => {
                GridOp::Duplicate { from: self.offset(from)?, to: self.offset(to)? }
            }
            (Primitive::ChangeInto, [at, element, if_same]) => GridOp::Change {
                at: self.offset(at)?,
                keeps_same: if_same.number()? != 0.0,
                element: self.register(element.clone()),
            },
            (
                primitive @ (Primitive::SetCellData | Primitive::IncreaseCellData),
                [data, at, value],
            ) => GridOp::Write {
                at: self.offset(at)?,
                datum: datum(data)?,
                adds: primitive == Primitive::IncreaseCellData,
                from: self.register(value.clone()),
            },
            _ => return None,
        }))
    }

    pub(super) fn emit_primitive(&mut self, mut op: Op, result: Address) {
        use GridOp::{CountTouching, Is, Read, Touching};
        if let Op::Grid(
            Is { to, .. } | Read { to, .. } | Touching { to, .. } | CountTouching { to, .. },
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
        if node.primitive != Some(Primitive::CellIs) {
            return None;
        }
        let literal = |input: &NodeIndex| match self.graph.operation(*input) {
            Operation::Constant(value) if self.graph.model[*input].node.is_none() => {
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
