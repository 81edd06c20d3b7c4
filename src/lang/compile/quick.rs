//! Puts quick ops in front of the actions whose usual case they can do. A program with probes has none.

use super::Lowering;
use super::frame::NUMBER;
use crate::base::arithmetic::{Numbers, Operator};
use crate::base::{Bank, Scalar, Type};
use crate::lang::check::Member;
use crate::lang::program::{
    Access, Action, Address, Boxed, Change, Home, Op, Owner, Parts, Register, Root, Source, Target,
};
use crate::lang::registry::{Node, Shortcut};

fn scalar_register(address: Address) -> Option<Register> {
    (address.home == Home::Frame && address.bank != Bank::Boxed).then_some(address.at as Register)
}

fn boxed(source: &Source) -> Option<Boxed> {
    if let Source::Address(address) = *source { Boxed::of(address) } else { None }
}

/// Which of a quick op's inputs are wanted in registers, to be loaded before any is freed.
pub enum Plan {
    Item(Boxed, Register),
    Length(Boxed),
    Field(Owner, u32),
    Property(Owner, crate::world::Property),
    Calculate(crate::base::Formula, [Register; 3]),
    Random([Register; 2]),
}

impl Lowering<'_> {
    /// Puts a source that is sure to be a scalar of this sort in a register, and names that in its place.
    fn settle(&mut self, source: &mut Source, scalar: Scalar) -> Option<Register> {
        (source.scalar() == Some(scalar)).then(|| {
            let register = self.register(source.clone());
            *source = Source::Address(Address::register(Bank::Scalar(scalar), register.into()));
            register
        })
    }

    fn owner(&mut self, source: &mut Source) -> Option<Owner> {
        match source {
            Source::This => Some(Owner::This),
            _ => self.settle(source, Scalar::Object).map(Owner::In),
        }
    }

    pub(super) fn plan_item(&mut self, list: &Source, index: &mut Source) -> Option<Plan> {
        Some(Plan::Item(boxed(list)?, self.settle(index, Scalar::Number)?))
    }

    pub(super) fn plan_member(&mut self, owner: &mut Source, member: Member) -> Option<Plan> {
        Some(match member {
            Member::Field(field) => Plan::Field(self.owner(owner)?, field.0),
            Member::Property(property) => Plan::Property(self.owner(owner)?, property),
        })
    }

    pub(super) fn plan_native(&mut self, node: &Node, inputs: &mut [Source]) -> Option<Plan> {
        let are_numbers = inputs.iter().all(|input| input.scalar() == Some(Scalar::Number));
        match (node.shortcut?, inputs) {
            (Shortcut::Length, [list]) => boxed(list).map(Plan::Length),
            (Shortcut::Random, [min, max]) if are_numbers => Some(Plan::Random([
                self.settle(min, Scalar::Number)?,
                self.settle(max, Scalar::Number)?,
            ])),
            (Shortcut::Formula(formula), inputs)
                if are_numbers && inputs.len() == formula.inputs() =>
            {
                let mut registers = [0; 3];
                for (register, input) in registers.iter_mut().zip(inputs) {
                    *register = self.settle(input, Scalar::Number)?;
                }
                Some(Plan::Calculate(formula, registers))
            }
            _ => None,
        }
    }

    /// Lowers an action that gives a value, behind the quick op of `plan` if its value is a scalar.
    pub(super) fn act_quickly(&mut self, action: Action, plan: Option<Plan>, result: Address) {
        let Some((plan, to)) = plan.filter(|_| !self.has_probes).zip(scalar_register(result))
        else {
            return self.act(action);
        };
        let is_numeric = matches!(plan, Plan::Length(_) | Plan::Calculate(..) | Plan::Random(_));
        self.emit(match plan {
            Plan::Item(list, index) => Op::LoadItem { to, index, list },
            Plan::Length(list) => Op::LoadLength { to, list },
            Plan::Field(owner, field) => Op::LoadField { to, owner, field },
            Plan::Property(owner, property) => {
                Op::LoadProperty { to, owner, property, axis: 0, actions: 1 }
            }
            Plan::Calculate(formula, [a, b, c]) => Op::Calculate { to, formula, a, b, c },
            Plan::Random([min, max]) => Op::Random { to, min, max },
        });
        self.act(action);
        if is_numeric && self.catalog.numbers == Numbers::Int16 {
            self.emit(Op::WrapInt16 { to });
        }
    }

    /// If the vector whose axis is about to be taken has just been read from a transform, one op does both.
    pub(super) fn fuse_axis(
        &mut self,
        vector: &Source,
        axis: usize,
        result: Address,
    ) -> Option<()> {
        let Op::Act { action } = self.code.last_in_line().filter(|_| !self.has_probes)? else {
            return None;
        };
        let &Action::Read { ref owner, member: Member::Property(property), to } =
            &self.program.actions[action as usize]
        else {
            return None;
        };
        let owner = match *owner {
            Source::This => Owner::This,
            Source::Address(address) if address.bank == Bank::Scalar(Scalar::Object) => {
                Owner::In(scalar_register(address)?)
            }
            _ => return None,
        };
        let to = scalar_register(result)
            .filter(|_| *vector == Source::Temporary(to.at) && property.ty() == Type::Vector)?;
        self.code.insert_before_last(Op::LoadProperty {
            to,
            owner,
            property,
            axis: axis as u8,
            actions: 2,
        });
        Some(())
    }

    /// The quick op for a change to a scalar in a list, a vector, a transform or another object, if there is one.
    pub(super) fn quick_change(
        &mut self,
        target: &mut Target,
        change: Change,
        value: &mut Source,
        variable: &Type,
    ) -> Option<Op> {
        let scalar = value.scalar().filter(|_| !target.is_checked)?;
        let place = match &target.root {
            &Root::Local(_, address) => Boxed::of(address),
            &Root::Global(id) => Boxed::of(Address {
                home: Home::Global,
                bank: variable.bank(),
                at: self.catalog.globals[id].offset,
            }),
            Root::Member(..) => target.own.and_then(Boxed::of),
        };
        let list = place
            .filter(|_| variable.item().is_some_and(|item| item.bank() == Bank::Scalar(scalar)));
        let is_addition = matches!(change, Change::Operate(Operator::Add))
            && variable.bank() == NUMBER
            && self.catalog.numbers == Numbers::Float;
        let operator = if let Change::Operate(operator) = change { Some(operator) } else { None };
        let is_number = scalar == Scalar::Number && !matches!(change, Change::Append);
        let parts = match target.path[..] {
            [Access::Axis(axis)] if is_number && *variable == Type::Vector => {
                Some([Parts::X, Parts::Y][axis])
            }
            [] if is_number && *variable == Type::Number => Some(Parts::X),
            _ => None,
        };
        match (change, &mut target.root, &mut target.path[..]) {
            (_, &mut Root::Member(ref mut owner, Member::Property(property)), _) => {
                let parts = parts.filter(|_| property.is_plain())?;
                let (owner, from) = (self.owner(owner)?, [self.settle(value, scalar)?; 2]);
                Some(Op::StoreProperty { from, owner, property, parts, operator })
            }
            (_, _, [Access::Axis(_)]) => {
                let (vector, parts) = (place?, parts?);
                Some(Op::StoreVector {
                    from: [self.settle(value, scalar)?; 2],
                    vector,
                    parts,
                    operator,
                })
            }
            (Change::Append, _, []) => {
                Some(Op::AppendItem { list: list?, scalar, from: self.settle(value, scalar)? })
            }
            (Change::Set, _, [Access::Item(index)]) => {
                let (list, index) = (list?, self.settle(index, Scalar::Number)?);
                Some(Op::StoreItem { list, index, scalar, from: self.settle(value, scalar)? })
            }
            (_, _, [Access::Item(index)]) if is_number => {
                let (list, index) = (list?, self.settle(index, Scalar::Number)?);
                let from = self.settle(value, scalar)?;
                Some(Op::ChangeItem { from, indexes: [index; 2], is_inner: false, list, operator })
            }
            (_, _, [Access::Item(outer), Access::Item(inner)])
                if is_number && *variable == Type::Number.list().list() =>
            {
                let (list, outer) = (place?, self.settle(outer, Scalar::Number)?);
                let indexes = [outer, self.settle(inner, Scalar::Number)?];
                Some(Op::ChangeItem {
                    from: self.settle(value, scalar)?,
                    indexes,
                    is_inner: true,
                    list,
                    operator,
                })
            }
            (_, Root::Member(owner, Member::Field(field)), [])
                if variable.bank() == Bank::Scalar(scalar)
                    && (is_addition || matches!(change, Change::Set)) =>
            {
                let (owner, from) = (self.owner(owner)?, self.settle(value, scalar)?);
                Some(Op::StoreField { owner, from, field: field.0, adds: is_addition })
            }
            _ => None,
        }
    }
}
