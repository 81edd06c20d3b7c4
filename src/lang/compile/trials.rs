//! A trial is code among the scalars that stands in front of a whole calculation, of vectors or of an item in a list
//! of lists. It changes nothing until its last op, so wherever it cannot go on it jumps to the calculation's own code.

use petgraph::graph::NodeIndex;

use super::Lowering;
use super::assembler::Label;
use super::frame::{Height, NUMBER};
use crate::base::arithmetic::Operator;
use crate::base::{Bank, Scalar, Type, Value};
use crate::lang::check::Operation;
use crate::lang::program::{Address, Boxed, Op, Owner, Parts, Register, Source};
use crate::lang::registry::Shortcut;
use crate::world::Property;

/// Bounds the recursion here, and the code that is lowered twice.
const MOST_VERTICES: u32 = 32;

impl Lowering<'_> {
    /// Gives the label to bind after the assignment's own code, if it has put any in front.
    pub(super) fn assign_vector(
        &mut self,
        operator: Option<Operator>,
        variable: NodeIndex,
        value: NodeIndex,
    ) -> Option<Label> {
        let mut allowance = MOST_VERTICES;
        let is_settable = match *self.graph.operation(variable) {
            Operation::Property(property) => property.is_plain(),
            _ => self.address(variable).is_some(),
        };
        if self.has_probes
            || self.graph.model[variable].ty != Type::Vector
            || !is_settable
            || ![variable, value].into_iter().all(|vertex| self.is_simple(vertex, &mut allowance))
        {
            return None;
        }
        let (node, top) = (self.code.vertex, self.frame.top);
        let (generally, done) = (self.code.label(), self.code.label());
        let [x, y] = self.parts(value, generally);
        self.code.vertex = node;
        let from = [self.register(x), self.register(y)];
        let store = match *self.graph.operation(variable) {
            Operation::Property(property) => Op::StoreProperty {
                from,
                owner: self.owner_of(variable),
                property,
                parts: Parts::Both,
                operator,
            },
            _ => Op::StoreVector {
                from,
                vector: self.vector_in(variable)?,
                parts: Parts::Both,
                operator,
            },
        };
        self.end_trial(store, [generally, done], top);
        Some(done)
    }

    /// For `list[a][b]`: gives where its value is to go, and the label to bind after its own code.
    pub(super) fn read_inner_item(
        &mut self,
        vertex: NodeIndex,
        wanted: Option<Address>,
    ) -> Option<(Address, Label)> {
        let item = |vertex: NodeIndex| match (
            self.graph.operation(vertex),
            &self.graph.inputs(vertex)[..],
        ) {
            (Operation::Item, &[list, index]) if self.graph.model[index].ty == Type::Number => {
                Some((list, index))
            }
            _ => None,
        };
        let bank = self.graph.model[vertex].ty.bank();
        let (row, inner) = item(vertex).filter(|_| !self.has_probes && bank != Bank::Boxed)?;
        let (rows, outer) = item(row).filter(|_| !self.analysis.work.is_shared(row))?;
        let (list, mut allowance) = (Boxed::of(self.address(rows)?)?, MOST_VERTICES);
        if ![outer, inner]
            .into_iter()
            .all(|index| self.is_simple(index, &mut allowance) && self.cannot_fail(index))
        {
            return None;
        }
        let to = self.destination(bank, wanted);
        let (generally, done, top) = (self.code.label(), self.code.label(), self.frame.top);
        let indexes = [outer, inner].map(|index| {
            let [index, _] = self.parts(index, generally);
            self.register(index)
        });
        self.code.vertex = vertex;
        self.end_trial(
            Op::LoadInnerItem { to: to.at as Register, indexes, list },
            [generally, done],
            top,
        );
        Some((to, done))
    }

    /// Of a simple vertex. An index that may fail must not be worked out ahead of its turn.
    fn cannot_fail(&self, vertex: NodeIndex) -> bool {
        !matches!(
            self.graph.operation(vertex),
            Operation::Arithmetic(Operator::Divide | Operator::Remainder)
        ) && (self.address(vertex).is_some()
            || self.graph.inputs(vertex).into_iter().all(|input| self.cannot_fail(input)))
    }

    fn end_trial(&mut self, last: Op, [generally, done]: [Label; 2], top: Height) {
        self.emit_or_jump(last, generally);
        self.emit(Op::Jump { target: done });
        self.code.bind(generally);
        self.frame.release(top);
    }

    /// Where a vertex that is a variable of the type `vector` is kept.
    pub(super) fn vector_in(&self, vertex: NodeIndex) -> Option<Boxed> {
        Boxed::of(self.address(vertex).filter(|_| self.graph.model[vertex].ty == Type::Vector)?)
    }

    /// Whether the vertex is a number or a vector that [`Self::parts`] can work out.
    fn is_simple(&self, vertex: NodeIndex, allowance: &mut u32) -> bool {
        let (ty, inputs) = (&self.graph.model[vertex].ty, self.graph.inputs(vertex));
        if *allowance == 0
            || self.analysis.work.is_shared(vertex)
            || !matches!(ty, Type::Number | Type::Vector)
        {
            return false;
        }
        *allowance -= 1;
        if self.address(vertex).is_some() {
            return *ty == Type::Number || self.vector_in(vertex).is_some();
        }
        match self.graph.operation(vertex) {
            Operation::Constant(_) => true,
            Operation::Property(_) => {
                matches!(self.graph.operation(inputs[0]), Operation::This)
                    || self
                        .address(inputs[0])
                        .is_some_and(|address| address.bank == Bank::Scalar(Scalar::Object))
            }
            Operation::Native(node) if node.shortcut != Some(Shortcut::Vector) => false,
            Operation::Same
            | Operation::Arithmetic(_)
            | Operation::Negate
            | Operation::Axis(_)
            | Operation::Native(_) => {
                inputs.into_iter().all(|input| self.is_simple(input, allowance))
            }
            _ => false,
        }
    }

    /// The x and the y of a vector, or a number twice.
    fn parts(&mut self, vertex: NodeIndex, generally: Label) -> [Source; 2] {
        let is_vector = self.graph.model[vertex].ty == Type::Vector;
        if let Some(address) = self.address(vertex) {
            let Some(vector) = self.vector_in(vertex) else {
                return [address; 2].map(Source::Address);
            };
            return self.load_pair(|to| Op::LoadVector { to, vector }, None);
        }
        let operation = self.graph.operation(vertex);
        if let Operation::Property(property) = *operation {
            return self.property_parts(vertex, property, generally);
        }
        let inputs = self.graph.inputs(vertex);
        let mut inputs: Vec<_> =
            inputs.into_iter().map(|input| self.parts(input, generally)).collect();
        self.code.vertex = vertex;
        let twice = |source: &Source| [source.clone(), source.clone()];
        let operator = match *operation {
            Operation::Constant(Value::Vector(vector)) => {
                return vector.map(|part| Source::Constant(part.into()));
            }
            Operation::Constant(ref number) => return twice(&Source::Constant(number.clone())),
            Operation::Axis(axis) => return twice(&inputs[0][axis]),
            Operation::Native(_) => return [0, 1].map(|axis| inputs[axis][0].clone()),
            Operation::Arithmetic(operator) => operator,
            Operation::Negate => {
                inputs.push(twice(&Source::Constant(Value::Number(-1.0))));
                Operator::Multiply
            }
            _ => return inputs.swap_remove(0),
        };
        let mut along = |axis: usize| {
            self.arithmetic(
                operator,
                [0, 1].map(|side| inputs[side][axis].clone()),
                None,
                self.frame.top,
            )
        };
        if is_vector { [0, 1].map(along) } else { twice(&along(0)) }
    }

    fn property_parts(
        &mut self,
        vertex: NodeIndex,
        property: Property,
        generally: Label,
    ) -> [Source; 2] {
        let owner = self.owner_of(vertex);
        self.load_pair(|to| Op::LoadPropertyParts { to, owner, property }, Some(generally))
    }

    fn load_pair(
        &mut self,
        load: impl FnOnce(Register) -> Op,
        generally: Option<Label>,
    ) -> [Source; 2] {
        let addresses: [Address; 2] = [(); 2].map(|()| self.frame.temporary(NUMBER));
        let op = load(addresses[0].at as Register);
        match generally {
            Some(generally) => self.emit_or_jump(op, generally),
            None => self.emit(op),
        }
        addresses.map(Source::Address)
    }

    fn owner_of(&mut self, property: NodeIndex) -> Owner {
        match self.address(self.graph.inputs(property)[0]) {
            Some(address) => Owner::In(self.register(Source::Address(address))),
            None => Owner::This,
        }
    }

    /// A quick op that succeeds skips the jump.
    fn emit_or_jump(&mut self, op: Op, target: Label) {
        self.emit(op);
        self.emit(Op::Jump { target });
    }
}
