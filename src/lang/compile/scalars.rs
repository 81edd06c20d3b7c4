//! Chooses the ops for moving, calculating and comparing values.

use std::num::NonZeroU32;

use super::Lowering;
use super::assembler::Label;
use super::frame::{Height, NUMBER};
use crate::base::arithmetic::{Comparison, Numbers, Operator, whole_index};
use crate::base::{Bank, ColumnId, Scalar, TableId, Value};
use crate::lang::frame::{Address, Home, Register, Source};
use crate::lang::program::{Action, Op};

impl Source {
    pub(super) fn number(&self) -> Option<f64> {
        if let Source::Constant(value) = self { Some(value.to_scalar()) } else { None }
    }

    /// One part of a vector.
    fn axis(&self, axis: usize) -> Source {
        match self {
            Source::Constant(vector) => Source::Constant(vector.to_vector()[axis].into()),
            Source::Address(vector) => Source::Address(vector.axis(axis)),
            Source::Moved(_) | Source::This => {
                unreachable!("a vector is a constant or in the scalar bank")
            }
        }
    }
}

impl Lowering<'_> {
    /// A register with the value of a source that is known to be a scalar.
    pub(super) fn register(&mut self, source: Source) -> Register {
        self.registers(source, NUMBER)
    }

    /// The same for a scalar or a vector.
    pub(super) fn registers(&mut self, source: Source, bank: Bank) -> Register {
        if let Source::Address(Address {
            home: Home::Frame,
            bank: Bank::Scalar(_) | Bank::Vector,
            at,
        }) = source
        {
            return at as Register;
        }
        if let Source::Constant(value) = &source
            && let Some(pooled) = self.constants.find(value.to_vector(), bank.width())
        {
            return pooled;
        }
        let to = self.frame.temporary(bank);
        self.store(source, to);
        to.at as Register
    }

    /// The registers with the x and the y of a vector, or with a number twice.
    fn pair(&mut self, source: Source) -> [Register; 2] {
        let bank = if source.bank() == Bank::Vector { Bank::Vector } else { NUMBER };
        let first = self.registers(source, bank);
        [first, first.wrapping_add(bank.width() as Register - 1)]
    }

    pub(super) fn store(&mut self, from: Source, address: Address) {
        let (to, at) = (address.at as Register, address.at);
        let op = match (address.home, &from) {
            _ if from.address() == Some(address) => return,
            _ if let Some(to) = self.slot(&Source::Address(address))
                && let Some(slot) = self.slot(&from) =>
            {
                Op::CopyBoxed { to, from: slot, moves: matches!(from, Source::Moved(_)) }
            }
            _ if address.bank == Bank::Boxed
                || (from.bank() == Bank::Boxed && from.number().is_none()) =>
            {
                return self.act(Action::Copy { from, to: address });
            }
            (
                Home::Frame,
                &Source::Address(Address { home: Home::Frame, bank: Bank::Vector, .. }),
            ) => Op::Pair { to, from: self.pair(from) },
            _ if address.bank == Bank::Vector => {
                return (0..2).for_each(|axis| self.store(from.axis(axis), address.axis(axis)));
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
            (_, Source::This | Source::Moved(_)) => Op::LoadSelf { to },
        };
        self.emit(op);
    }

    /// Lowers an operator whose result goes in this bank, freeing the registers from `top` up.
    pub(super) fn arithmetic(
        &mut self,
        operator: Operator,
        sides: [Source; 2],
        bank: Bank,
        wanted: Option<Address>,
        top: Height,
    ) -> Source {
        if bank == NUMBER {
            return self.on_numbers(operator, sides, wanted, top);
        }
        if bank == Bank::Boxed {
            let to = self.result(bank, wanted, top);
            self.act(Action::Arithmetic { operator, sides, to });
            return self.source(to);
        }
        let [a, b] = sides.map(|side| self.pair(side));
        let address = self.result(bank, wanted, top);
        let to = address.at as Register;
        self.emit(match operator {
            Operator::Add => Op::AddPairs { to, a, b },
            Operator::Subtract => Op::SubtractPairs { to, a, b },
            Operator::Multiply => Op::MultiplyPairs { to, a, b },
            Operator::Divide | Operator::Remainder => Op::DividePairs { to, a, b, operator },
        });
        if self.catalog.numbers == Numbers::Int16 {
            [to, to.wrapping_add(1)].into_iter().for_each(|to| self.emit(Op::WrapInt16 { to }));
        }
        Source::Address(address)
    }

    fn on_numbers(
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
        if matches!(operator, Divide | Remainder) && b.number().is_none() {
            self.probe_comparison(Comparison::Equal, [&b, &Source::Constant(Value::Number(0.0))]);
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
        let address = self.result(NUMBER, wanted, top);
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
                let result = self.on_numbers(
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
        let are_alike = match (a.bank(), b.bank()) {
            (Bank::Scalar(Scalar::Object | Scalar::Kind), Bank::Boxed) => is_none(&b),
            (Bank::Boxed, Bank::Scalar(Scalar::Object | Scalar::Kind)) => is_none(&a),
            (a, b) => matches!(a, Bank::Scalar(_)) && a == b,
        };
        if !are_alike && !comparison.orders() {
            return self.jump_on_equality([a, b], when == (comparison == Equal), target);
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
            _ if let Source::Constant(Value::Boolean(answer)) = b => {
                Op::JumpTrue { a, when: when == answer, target }
            }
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

    /// The same for `==` on sides that are not two scalars of one sort.
    fn jump_on_equality(&mut self, sides: [Source; 2], when: bool, target: Label) {
        let banks = sides.each_ref().map(Source::bank);
        if banks == [Bank::Vector; 2] {
            let (end, parts) =
                (self.code.label(), |axis| sides.each_ref().map(|side| side.axis(axis)));
            self.jump_on(Comparison::Equal, parts(0), false, if when { end } else { target });
            self.jump_on(Comparison::Equal, parts(1), when, target);
            self.code.bind(end);
        } else if let [Some(a), Some(b)] = sides.each_ref().map(|side| self.slot(side)) {
            let drops = sides.map(|side| matches!(side, Source::Moved(_)));
            self.emit(Op::JumpBoxedEqual { sides: [a, b], drops, when, target });
        } else {
            let to = self.frame.temporary(Bank::Scalar(Scalar::Boolean));
            self.act(Action::Equal { sides, to });
            self.emit(Op::JumpTrue { a: to.at as Register, when, target });
        }
    }

    /// The table, the column and a register with the row, if these name a scalar cell.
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
        let is_scalar = matches!(
            self.catalog.tables[TableId(table)].columns[ColumnId(column)].bank(),
            Bank::Scalar(_)
        );
        if !is_scalar || row.bank() == NUMBER {
            return is_scalar.then(|| (table, column, self.register(row.clone())));
        }
        let (name, to) = (self.slot(row)?, self.frame.temporary(NUMBER).at as Register);
        self.emit(Op::FindRow { to, name, table });
        self.discard(row);
        Some((table, column, to))
    }
}
