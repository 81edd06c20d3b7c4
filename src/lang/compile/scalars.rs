//! Chooses the inner loop's ops for moving, calculating and comparing scalars.

use std::num::NonZeroU32;

use super::Lowering;
use super::assembler::Label;
use super::frame::{Height, NUMBER};
use crate::base::arithmetic::{Comparison, Numbers, Operator, whole_index};
use crate::base::{Bank, ColumnId, Scalar, TableId, Value};
use crate::lang::program::{Action, Address, Home, Op, Register, Source};

impl Source {
    /// The sort of scalar that the source holds, if it holds one for certain.
    pub(super) fn scalar(&self) -> Option<Scalar> {
        let bank = match self {
            Source::Constant(Value::List(_)) | Source::Temporary(_) => Bank::Boxed,
            Source::Constant(value) => value.ty().bank(),
            Source::Address(address) => address.bank,
            Source::This => Bank::Scalar(Scalar::Object),
        };
        if let Bank::Scalar(scalar) = bank { Some(scalar) } else { None }
    }

    pub(super) fn number(&self) -> Option<f64> {
        if let Source::Constant(value) = self { Some(value.to_scalar()) } else { None }
    }
}

impl Lowering<'_> {
    /// A register with the value of a source that is known to be a scalar.
    pub(super) fn register(&mut self, source: Source) -> Register {
        if let Source::Address(Address { home: Home::Frame, bank: Bank::Scalar(_), at }) = source {
            return at as Register;
        }
        let to = self.frame.temporary(NUMBER);
        self.store(source, to);
        to.at as Register
    }

    pub(super) fn store(&mut self, from: Source, address: Address) {
        let is_there = match from {
            Source::Temporary(at) => address == Address::register(Bank::Boxed, at),
            _ => from == Source::Address(address),
        };
        let (to, at) = (address.at as Register, address.at);
        let op = match (address.home, &from) {
            _ if is_there => return,
            _ if address.bank == Bank::Boxed
                || (from.scalar().is_none() && from.number().is_none()) =>
            {
                return self.act(Action::Copy { from, to: address });
            }
            (Home::Global, _) => Op::StoreGlobal { at, from: self.register(from) },
            (Home::Own, _) => Op::StoreOwn { at, from: self.register(from) },
            (_, Source::Constant(value)) => Op::Load { to, number: value.to_scalar() },
            (_, &Source::Address(Address { home: Home::Frame, at, .. })) => {
                Op::Move { to, from: at as Register }
            }
            (_, &Source::Address(Address { home: Home::Global, at, .. })) => {
                Op::LoadGlobal { to, at }
            }
            (_, &Source::Address(Address { home: Home::Own, at, .. })) => Op::LoadOwn { to, at },
            (_, Source::This | Source::Temporary(_)) => Op::LoadSelf { to },
        };
        self.emit(op);
    }

    /// Lowers an operator on two numbers, freeing the registers from `top` up.
    pub(super) fn arithmetic(
        &mut self,
        operator: Operator,
        [a, b]: [Source; 2],
        wanted: Option<Address>,
        top: Height,
    ) -> Source {
        use Operator::{Add, Divide, Multiply, Remainder, Subtract};
        if let Some(Ok(folded)) = a.number().zip(b.number()).map(|(a, b)| operator.on_numbers(a, b))
        {
            return Source::Constant(self.catalog.numbers.finish(folded.into()));
        }
        let (a, b) = if a.number().is_some() && matches!(operator, Add | Multiply) {
            (b, a)
        } else {
            (a, b)
        };
        let has_constant_side = match (operator, a.number(), b.number()) {
            (Add | Subtract | Multiply, _, Some(_)) | (Subtract, Some(_), _) => true,
            (Divide, _, Some(number)) => number != 0.0,
            (Remainder, _, Some(number)) => whole_index(number).is_some_and(|divisor| divisor > 0),
            _ => false,
        };
        let constant = has_constant_side.then(|| b.number().or(a.number())).flatten();
        let is_reversed = has_constant_side && b.number().is_none();
        let (a, b) = match constant {
            Some(_) => (self.register(if is_reversed { b } else { a }), 0),
            None => (self.register(a), self.register(b)),
        };
        self.frame.release(top);
        let address = self.destination(NUMBER, wanted);
        let to = address.at as Register;
        self.emit(match (operator, constant) {
            (Add, None) => Op::Add { to, a, b },
            (Subtract, None) => Op::Subtract { to, a, b },
            (Multiply, None) => Op::Multiply { to, a, b },
            (Divide, None) => Op::Divide { to, a, b },
            (Remainder, None) => Op::Remainder { to, a, b },
            (Add, Some(number)) => Op::AddNumber { to, a, number },
            (Subtract, Some(number)) if is_reversed => Op::SubtractFromNumber { to, a, number },
            (Subtract, Some(number)) => Op::AddNumber { to, a, number: -number },
            (Multiply, Some(number)) => Op::MultiplyByNumber { to, a, number },
            (Divide, Some(number)) => Op::DivideByNumber { to, a, number },
            (Remainder, Some(number)) => Op::RemainderByWhole {
                to,
                a,
                divisor: NonZeroU32::new(number as u32).unwrap_or(NonZeroU32::MIN),
            },
        });
        if self.catalog.numbers == Numbers::Int16 {
            self.emit(Op::WrapInt16 { to });
        }
        Source::Address(address)
    }

    /// Lowers `cell op= value` for a number.
    pub(super) fn operate_in_place(&mut self, address: Address, operator: Operator, value: Source) {
        let at = address.at;
        let added = match operator {
            Operator::Add => Some(value.clone()),
            Operator::Subtract => {
                value.number().map(|number| Source::Constant(Value::Number(-number)))
            }
            _ => None,
        };
        let op = match (address.home, added.filter(|_| self.catalog.numbers == Numbers::Float)) {
            (Home::Global, Some(Source::Constant(value))) => {
                Op::AddNumberToGlobal { at, number: value.to_scalar() }
            }
            (Home::Global, Some(value)) => Op::AddToGlobal { at, from: self.register(value) },
            (Home::Own, Some(Source::Constant(value))) => {
                Op::AddNumberToOwn { at, number: value.to_scalar() }
            }
            (Home::Own, Some(Source::Address(Address { home: Home::Own, at: from_at, .. }))) => {
                Op::AddOwnToOwn { at, from_at }
            }
            (Home::Own, Some(value)) => Op::AddToOwn { at, from: self.register(value) },
            _ => {
                let result = self.arithmetic(
                    operator,
                    [Source::Address(address), value],
                    Some(address),
                    self.frame.top,
                );
                return self.store(result, address);
            }
        };
        self.emit(op);
    }

    /// Jumps if comparing the two sides gives `when`.
    pub(super) fn jump_on(
        &mut self,
        comparison: Comparison,
        [a, b]: [Source; 2],
        when: bool,
        target: Label,
    ) {
        use Comparison::{AtLeast, AtMost, Equal, Greater, Less, NotEqual};
        let is_none = |side: &Source| *side == Source::Constant(Value::None);
        let are_alike = match (a.scalar(), b.scalar()) {
            (Some(Scalar::Object | Scalar::Kind), None) => is_none(&b),
            (None, Some(Scalar::Object | Scalar::Kind)) => is_none(&a),
            (a, b) => a.is_some() && a == b,
        };
        if !are_alike && !comparison.orders() {
            let to = self.frame.temporary(Bank::Scalar(Scalar::Boolean));
            self.act(Action::Equal { a, b, to });
            return self.jump_on(
                comparison,
                [Source::Address(to), Source::Constant(true.into())],
                when,
                target,
            );
        }
        let (comparison, a, b) =
            if a.number().is_some() { (comparison.mirrored(), b, a) } else { (comparison, a, b) };
        let when = when != (comparison == NotEqual);
        if let (
            &Source::Address(Address { home: Home::Own, bank: Bank::Scalar(_), at }),
            Some(number),
        ) = (&a, b.number())
            && let Ok(at) = at.try_into()
        {
            return self.emit(match comparison {
                Equal | NotEqual => Op::JumpOwnEqual { at, number, when, target },
                Less => Op::JumpOwnLess { at, number, when, target },
                AtMost => Op::JumpOwnAtMost { at, number, when, target },
                Greater => Op::JumpOwnGreater { at, number, when, target },
                AtLeast => Op::JumpOwnAtLeast { at, number, when, target },
            });
        }
        let a = self.register(a);
        let op = match (comparison, b.number()) {
            (Equal | NotEqual, Some(number)) => Op::JumpEqualNumber { a, number, when, target },
            (Less, Some(number)) => Op::JumpLessNumber { a, number, when, target },
            (AtMost, Some(number)) => Op::JumpAtMostNumber { a, number, when, target },
            (Greater, Some(number)) => Op::JumpGreaterNumber { a, number, when, target },
            (AtLeast, Some(number)) => Op::JumpAtLeastNumber { a, number, when, target },
            (Equal | NotEqual, None) => Op::JumpEqual { a, b: self.register(b), when, target },
            (Less, None) => Op::JumpLess { a, b: self.register(b), when, target },
            (AtMost, None) => Op::JumpAtMost { a, b: self.register(b), when, target },
            (Greater, None) => Op::JumpLess { a: self.register(b), b: a, when, target },
            (AtLeast, None) => Op::JumpAtMost { a: self.register(b), b: a, when, target },
        };
        self.emit(op);
    }

    /// The table, the column and a register with the row, if these name a scalar cell by its index.
    pub(super) fn scalar_column(&mut self, place: &[Source]) -> Option<(u32, u32, Register)> {
        let [
            Source::Constant(Value::Number(table)),
            row,
            Source::Constant(Value::Number(column)),
            ..,
        ] = place
        else {
            return None;
        };
        let (table, column) = (*table as u32, *column as u32);
        let is_scalar =
            self.catalog.tables[TableId(table)].columns[ColumnId(column)].bank() != Bank::Boxed;
        (is_scalar && row.scalar() == Some(Scalar::Number))
            .then(|| (table, column, self.register(row.clone())))
    }
}
