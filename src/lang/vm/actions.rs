//! Runs the program's actions.

use super::Machine;
use super::dispatch::Then;
use super::schedule::Group;
use crate::base::arithmetic::steps_in;
use crate::base::vectors::axis_named;
use crate::base::{List, ObjectId, Outcome, Value};
use crate::lang::check::Member;
use crate::lang::program::{Access, Action, Address, Change, Program, Source};

impl Machine {
    #[inline]
    pub(super) fn act(&mut self, program: &Program, action: &Action) -> Outcome<Then> {
        match *action {
            Action::Open { boxed, ref starts } => {
                self.reserve_boxed(boxed as usize)?;
                starts.iter().for_each(|(cell, value)| self.put(*cell, value.clone()));
            }
            Action::Close { boxed } => super::quick::close(&mut self.boxed, boxed as usize),
            Action::Push(ref values) => self.push_arguments(values),
            Action::Pop(ref cells) => {
                for cell in cells.iter().rev() {
                    if let (Some(value), Some(cell)) = (self.arguments.pop(), cell) {
                        self.put(*cell, value);
                    }
                }
            }
            Action::Receive(ref values) => {
                let first = self.dispatches.last().map_or(0, |dispatch| dispatch.arguments.start);
                values.iter().for_each(|&(position, cell)| {
                    self.put(cell, self.arguments[first + position].clone())
                });
            }

            Action::Copy { ref from, to } => self.produce(to, |machine| Ok(machine.take(from)))?,
            Action::Check { ref from, ref ty, to } => self.produce(to, |machine| {
                let value = machine.take(from);
                ty.check(&value, &mut machine.state.world.budget).map(|()| value)
            })?,
            Action::Read { ref owner, member, to } => {
                self.produce(to, |machine| machine.read_member(owner, member))?
            }
            Action::Access { ref from, ref access, to } => {
                self.produce(to, |machine| machine.access(from, access))?
            }
            Action::Arithmetic { operator, ref a, ref b, to } => self.produce(to, |machine| {
                let result = operator.on_values(&machine.take(a), &machine.take(b))?;
                Ok(machine.state.world.catalog.numbers.finish(result))
            })?,
            Action::Equal { ref a, ref b, to } => self.produce(to, |machine| {
                let (a, b) = (machine.take(a), machine.take(b));
                machine.state.world.budget.go_through(a.weight().min(b.weight()))?;
                Ok((a == b).into())
            })?,
            Action::List { ref items, to } => self.produce(to, |machine| {
                machine.recount_if_due()?;
                let items = items.iter().map(|item| machine.take(item)).collect();
                List::counted(items, &mut machine.state.world.budget)
            })?,
            Action::Vector { ref parts, to } => {
                self.put(to, Value::Vector([0, 1].map(|axis| self.peek(&parts[axis]).to_scalar())))
            }
            Action::Length { ref list, to } => {
                self.put(to, Value::Number(self.peek(list).items().len() as f64))
            }
            Action::Native(run, ref call) => return self.native(program, run, call),
            Action::Custom(ref run, ref call) => return self.native(program, &*run.0, call),
            Action::Assign { ref target, change, ref value } => {
                self.assign(program, target, change, std::slice::from_ref(value))?
            }
            Action::Edit { ref target, edit, ref inputs } => {
                self.assign(program, target, Change::Edit(edit), inputs)?
            }
            Action::Tween { ref target, ref to, ref seconds, easing } => {
                self.tween(target, to, seconds, easing)?
            }

            Action::Forget => self.memos.forget(),
            Action::Remember { memo, ref value } => {
                self.memos.values[memo as usize] = Some(self.take(value));
                self.memos.remembered.push(memo);
                self.cursor.op = self.memos.returns.pop().unwrap_or_default();
            }
            Action::Recall { memo, to } => {
                self.put(to, self.memos.values[memo as usize].clone().unwrap_or_default())
            }
            Action::Meter => _ = self.observe(|it| it.meter_op(program)),
            Action::Probe(ref values) => {
                self.observe(|it| it.meter_probe());
                self.watch(|it, machine| it.at_probe(machine, program, values));
                self.observe(|it| it.trace_probe(program, values));
            }

            Action::Send { signal, ref target, ref values, frame } => {
                let target = target.as_ref().map(|target| self.living(target));
                if target != Some(None) {
                    self.push_arguments(values);
                    return self.fire(program, signal, target.flatten(), values.len(), frame);
                }
                // A value left in its temporary would keep a list shared.
                values.iter().for_each(|value| _ = self.take(value));
            }
            Action::Create { ref kind, ref starts, is_local, to, frame } => {
                return self.create(program, kind, starts, is_local, to, frame);
            }
            Action::Wait { ref seconds, frame } => {
                let steps = steps_in(self.take(seconds).to_scalar()).max(1);
                let turn = self.state.schedule.new_turn();
                return self.suspend(program, steps, turn, frame);
            }
            Action::Poll { turn, frame } => {
                let kept = &mut self.scalars[self.cursor.base + usize::from(turn)];
                if *kept == 0.0 {
                    *kept = self.state.schedule.new_turn() as f64;
                }
                let turn = *kept as u64;
                return self.suspend(program, 1, turn, frame);
            }
            Action::StopFlows(handler) => {
                if let Some(owner) = self.living(&Source::This) {
                    self.state.schedule.drop_group(owner, Group::Flows(handler));
                }
            }
        }
        Ok(Then::GoOn)
    }

    #[inline]
    fn produce(&mut self, to: Address, value: impl FnOnce(&mut Self) -> Outcome<Value>) -> Outcome {
        let value = value(self)?;
        self.put(to, value);
        Ok(())
    }

    fn living(&mut self, source: &Source) -> Option<ObjectId> {
        let value = self.take(source);
        self.state.world.objects.living(&value)
    }

    fn read_member(&mut self, owner: &Source, member: Member) -> Outcome<Value> {
        let owner = self.take(owner);
        match (&owner, self.axis_named_by(member, &owner)) {
            (Value::Vector(vector), Some(axis)) => Ok(Value::Number(vector[axis])),
            _ => self.state.world.read(self.inspect().member_of(&owner, member)?),
        }
    }

    /// `x` or `y` of an `any` is an axis if that turns out to hold a vector.
    fn axis_named_by(&self, member: Member, owner: &Value) -> Option<usize> {
        let (Member::Field(field), Value::Vector(_)) = (member, owner) else { return None };
        axis_named(self.state.world.catalog.fields.name(field))
    }

    fn access(&mut self, from: &Source, access: &Access) -> Outcome<Value> {
        if let (Some(Value::List(list)), Access::Item(index)) =
            (self.inspect().borrow(from), access)
        {
            return Ok(list[list.position(self.peek(index).to_scalar())?].clone());
        }
        match (self.take(from), access) {
            (Value::List(list), Access::Item(index)) => {
                Ok(list[list.position(self.take(index).to_scalar())?].clone())
            }
            (Value::Vector(vector), &Access::Axis(axis)) => Ok(Value::Number(vector[axis])),
            (other, _) => Err(access.fault(&other)),
        }
    }
}

impl Access {
    pub(super) fn fault(&self, found: &Value) -> crate::base::Fault {
        let wanted = if let Access::Item(_) = self { "a list" } else { "a vector" };
        crate::base::Fault::new(format!("expected {wanted}, found {}", found.described()))
    }
}
