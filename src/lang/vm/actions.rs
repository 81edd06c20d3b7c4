//! Runs the program's actions.

use super::Machine;
use super::dispatch::Then;
use super::schedule::Group;
use crate::base::arithmetic::steps_in;
use crate::base::vectors::axis_named;
use crate::base::{Budget, ColumnId, Id, List, ObjectId, Outcome, TableId, Type, Value, fail};
use crate::lang::check::Member;
use crate::lang::program::{Access, Action, Address, Change, Program, Source};
use crate::lang::registry::Call;
use crate::world::Watched;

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
                check(&value, ty, &mut machine.state.world.budget).map(|()| value)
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
            Action::Native { run, numeric, ref inputs, to } => {
                self.native(run, numeric, inputs, to)?
            }
            Action::Custom { ref run, ref inputs, to } => self.native(&*run.0, None, inputs, to)?,
            Action::ReadTable { ref place, to } => self.produce(to, |machine| {
                let (table, row, column) = machine.find_cell(place)?;
                Ok(machine.state.world.cell(table, row, column))
            })?,
            Action::WriteTable { ref place, ref value } => self.write_cell(place, value)?,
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
            Action::Meter => self.meter_op(program),
            Action::Probe(ref values) => {
                self.meter_probe();
                self.watch_probe(program, values);
                self.trace_probe(program, values)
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
            Action::SetState { state, frame } => {
                let before = std::mem::replace(&mut self.state.world.state, state);
                self.trace_state(before);
                if let Some(signal) = program.state_changed.filter(|_| before != state) {
                    return self.fire(program, signal, None, 0, frame);
                }
            }
            Action::Create { ref kind, ref starts, is_local, to, frame } => {
                return self.create(program, kind, starts, is_local, to, frame);
            }
            Action::TellBlocked { frame } => {
                if let Some((stop, signal)) = self.state.world.blocked.take().zip(program.blocked) {
                    self.arguments.extend(stop.values());
                    return self.fire(
                        program,
                        signal,
                        Some(stop.mover),
                        stop.values().len(),
                        frame,
                    );
                }
            }
            Action::Destroy(ref target) => {
                self.living(target).into_iter().for_each(|object| self.destroy(program, object))
            }
            Action::Wait { ref seconds, frame } => {
                let (steps, turn) = (self.steps(seconds), self.state.schedule.new_turn());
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
            Action::StopFlows(handler) => self.drop_sleepers(&Source::This, Group::Flows(handler)),
            Action::StartTimer { signal, ref seconds, ref repeats, ref target } => {
                let (steps, repeats) =
                    (self.steps(seconds), self.take(repeats) == Value::Boolean(true));
                if let Some(owner) = self.living(target) {
                    self.start_timer(owner, signal, steps, repeats)?;
                }
            }
            Action::StopTimer { signal, ref target } => {
                self.drop_sleepers(target, Group::Timer(signal))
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

    fn steps(&mut self, seconds: &Source) -> u64 {
        steps_in(self.take(seconds).to_scalar()).max(1)
    }

    fn drop_sleepers(&mut self, owner: &Source, group: Group) {
        if let Some(owner) = self.living(owner) {
            self.state.schedule.drop_group(owner, group);
        }
    }

    fn read_member(&mut self, owner: &Source, member: Member) -> Outcome<Value> {
        let owner = self.take(owner);
        match (&owner, self.axis_named_by(member, &owner)) {
            (Value::Vector(vector), Some(axis)) => Ok(Value::Number(vector[axis])),
            _ => self.state.world.read(self.member_of(&owner, member)?),
        }
    }

    /// `x` or `y` of an `any` is an axis if that turns out to hold a vector.
    fn axis_named_by(&self, member: Member, owner: &Value) -> Option<usize> {
        let (Member::Field(field), Value::Vector(_)) = (member, owner) else { return None };
        axis_named(self.state.world.catalog.fields.name(field))
    }

    fn access(&mut self, from: &Source, access: &Access) -> Outcome<Value> {
        if let (Some(Value::List(list)), Access::Item(index)) = (self.borrow(from), access) {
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

    fn native(
        &mut self,
        run: impl FnOnce(&mut Call) -> Outcome<Value>,
        numeric: Option<&str>,
        inputs: &[Source],
        to: Option<Address>,
    ) -> Outcome {
        let first = self.arguments.len();
        self.push_arguments(inputs);
        self.recount_if_due()?;
        let world = &mut self.state.world;
        let mut result = run(&mut Call { world, inputs: &mut self.arguments[first..] })?;
        if let Some(name) = numeric {
            let is_finite = match result {
                Value::Vector(vector) => vector.iter().all(|axis| axis.is_finite()),
                _ => result.to_scalar().is_finite(),
            };
            if !is_finite {
                let inputs: Vec<String> =
                    self.arguments[first..].iter().take(8).map(|input| world.show(input)).collect();
                return fail!("`{name}({})` has no finite answer", inputs.join(", "));
            }
            result = world.catalog.numbers.finish(result);
        }
        self.arguments.truncate(first);
        to.into_iter().for_each(|to| self.put(to, std::mem::take(&mut result)));
        Ok(())
    }

    fn find_cell(&mut self, place: &[Source; 3]) -> Outcome<(TableId, usize, ColumnId)> {
        let [table, row, column] = [0, 1, 2].map(|part| self.take(&place[part]));
        let world = &mut self.state.world;
        world.budget.go_through(table.weight() + row.weight() + column.weight())?;
        let table = world.catalog.table(&table)?;
        let row = world.tables[table.index()].row(&row, world.catalog.tables.name(table))?;
        Ok((table, row, world.catalog.column(table, &column)?))
    }

    fn write_cell(&mut self, place: &[Source; 3], value: &Source) -> Outcome {
        let (table, row, column) = self.find_cell(place)?;
        let (value, world) = (self.take(value), &mut self.state.world);
        let ty = &world.catalog.tables[table].columns[column];
        // A column that was known at load has had its value checked then.
        if !matches!(place[2], Source::Constant(Value::Number(_))) {
            check(&value, ty, &mut world.budget)?;
        }
        let bank = ty.bank();
        self.watch_write(Some(Watched::TableCell(table, row, column)), |_| {
            vec![("value", value.clone())]
        });
        self.trace_cell(table, row, column, &value);
        self.state.world.tables[table.index()].columns[column.index()].set(bank, row, value);
        Ok(())
    }
}

/// Checks a value that has come out of an `any`.
pub(super) fn check(value: &Value, expected: &Type, budget: &mut Budget) -> Outcome {
    let is_list = matches!(value, Value::List(_));
    match expected {
        Type::Any => return Ok(()),
        Type::List(item) if is_list && **item == Type::Any => return Ok(()),
        _ if is_list => budget.spend(value.weight() / List::ITEM_BYTES / 2)?,
        _ => {}
    }
    match (expected.holds(value), expected) {
        (true, _) => Ok(()),
        (false, Type::List(item)) if is_list && **item != Type::Any => {
            fail!("expected {}, found a list with other items in it", expected.described())
        }
        (false, Type::List(item)) if **item == Type::Any => {
            fail!("expected a list, found {}", value.described())
        }
        (false, _) => fail!("expected {}, found {}", expected.described(), value.described()),
    }
}

impl Access {
    pub(super) fn fault(&self, found: &Value) -> crate::base::Fault {
        let wanted = if let Access::Item(_) = self { "a list" } else { "a vector" };
        crate::base::Fault::new(format!("expected {wanted}, found {}", found.described()))
    }
}
