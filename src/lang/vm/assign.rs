//! Changes a variable or a part of one, at once or by a tween.

use super::Machine;
use super::trace::Observer;
use crate::base::arithmetic::{Numbers, steps_in};
use crate::base::{Bank, Budget, Limits, List, Outcome, Type, Value, fail};
use crate::lang::check::Member;
use crate::lang::program::{Access, Change, Program, Root, Source, Target};
use crate::world::{Easing, Tween, Watched};

/// One change on its way down to the part of a variable that it is for.
struct Descent<'a> {
    change: Change,
    value: Value,
    /// The value of each index on the way.
    indexes: &'a [Value],
    /// The inputs of an edit.
    inputs: &'a [Value],
    numbers: Numbers,
    is_checked: bool,
}

impl Descent<'_> {
    fn apply(
        mut self,
        path: &[Access],
        part: &mut Value,
        ty: &Type,
        budget: &mut Budget,
    ) -> Outcome {
        let Some((access, rest)) = path.split_first() else { return self.arrive(part, ty, budget) };
        match (access, part) {
            (Access::Item(_), Value::List(list)) => {
                let position = list.position(self.indexes[0].to_scalar())?;
                self.indexes = &self.indexes[1..];
                let levels =
                    self.indexes.len() as u32 + u32::from(matches!(self.change, Change::Append));
                let (value, item_type) = (self.value.clone(), ty.item().unwrap_or(Type::Any));
                List::change_item(list, position, &value, levels, budget, |item, budget| {
                    self.apply(rest, item, &item_type, budget)
                })
            }
            (&Access::Axis(axis), Value::Vector(vector)) => {
                let mut number = Value::Number(vector[axis]);
                self.apply(rest, &mut number, &Type::Number, budget)?;
                vector[axis] = number.to_scalar();
                Ok(())
            }
            (_, other) => Err(access.fault(other)),
        }
    }

    fn arrive(self, part: &mut Value, ty: &Type, budget: &mut Budget) -> Outcome {
        let (value, is_checked) = match (self.change, &mut *part) {
            (Change::Set, _) => (self.value, self.is_checked),
            // An operator can turn a number into a vector.
            (Change::Operate(operator), old) => {
                (self.numbers.finish(operator.on_values(old, &self.value)?), true)
            }
            (Change::Edit(edit), part) => return edit(part, self.inputs, budget),
            (Change::Append, Value::List(list)) => {
                if self.is_checked {
                    ty.item().unwrap_or(Type::Any).check(&self.value, budget)?;
                }
                return List::push(list, self.value, budget);
            }
            (Change::Append, other) => {
                return fail!("expected a list, found {}", other.described());
            }
        };
        if is_checked {
            ty.check(&value, budget)?;
        }
        *part = value;
        Ok(())
    }
}

impl Machine {
    /// The variable `x` or `y` of an object, if a target has turned out to be that and no axis.
    fn field_instead(&self, target: &Target) -> Outcome<Option<Target>> {
        let Some((field, (_, path))) = target.or_field.zip(target.path.split_last()) else {
            return Ok(None);
        };
        let holder = self.inspect().read_part(target, path)?;
        Ok((!matches!(holder, Value::Vector(_))).then(|| Target {
            root: Root::Member(Source::Constant(holder), Member::Field(field)),
            path: Vec::new(),
            is_checked: target.is_checked,
            own: None,
            or_field: None,
        }))
    }

    pub(super) fn assign(
        &mut self,
        program: &Program,
        target: &Target,
        change: Change,
        values: &[Source],
    ) -> Outcome {
        if let Some(field) = self.field_instead(target)? {
            return self.assign(program, &field, change, values);
        }
        let is_edit = matches!(change, Change::Edit(_));
        if is_edit
            || matches!(change, Change::Append)
            || target.path.iter().any(|access| matches!(access, Access::Item(_)))
        {
            self.recount_if_due()?;
        }
        let variable = self.inspect().variable(target)?;
        let is_node =
            |it: &Observer| !is_edit && program.vertex(it.flow.site(program)).node.is_some();
        let show = |it: &mut Observer| {
            (is_node(it) && it.is_node_traced()).then(|| it.flow.show_target(target))
        };
        let before = self.observe(show).flatten();
        self.watch(|it, machine| {
            it.at_write(machine, variable.map(Watched::Variable), |machine| {
                match (change, values) {
                    (Change::Set | Change::Operate(_), [value]) => {
                        vec![("value", machine.peek(value))]
                    }
                    _ => Vec::new(),
                }
            })
        });
        let first_index = self.arguments.len();
        for access in &target.path {
            if let Access::Item(index) = access {
                self.arguments.push(self.peek(index));
            }
        }
        let first_input = self.arguments.len();
        let value = match values {
            [value] if !is_edit => self.take(value),
            inputs => {
                self.push_arguments(inputs);
                Value::None
            }
        };
        let numbers = self.state.world.catalog.numbers;
        let descent = Descent {
            change,
            value,
            indexes: &self.arguments[first_index..first_input],
            inputs: &self.arguments[first_input..],
            numbers,
            is_checked: target.is_checked,
        };
        let world = &mut self.state.world;
        match (variable, &target.root) {
            (Some(variable), _) => world.change(variable, |part, ty, budget| {
                descent.apply(&target.path, part, ty, budget)
            })?,
            (None, &Root::Local(id, cell)) => {
                let ty = &program.graph(program.sites[self.cursor.op - 1]).locals[id].ty;
                match cell.bank {
                    Bank::Boxed => {
                        let at = self.boxed.len() - 1 - cell.at as usize;
                        descent.apply(&target.path, &mut self.boxed[at], ty, &mut world.budget)?;
                    }
                    Bank::Scalar(scalar) => {
                        let register = &mut self.scalars[self.cursor.base + cell.at as usize];
                        let mut part = scalar.value(*register);
                        descent.apply(&target.path, &mut part, ty, &mut world.budget)?;
                        *register = part.to_scalar();
                    }
                }
            }
            (None, _) => {}
        }
        self.arguments.truncate(first_index);
        if let Some(before) = before {
            self.observe(|it| it.trace_assignment(program, target, variable, before));
        }
        Ok(())
    }

    pub(super) fn tween(
        &mut self,
        target: &Target,
        to: &Source,
        seconds: &Source,
        easing: Easing,
    ) -> Outcome {
        if let Some(field) = self.field_instead(target)? {
            return self.tween(&field, to, seconds, easing);
        }
        self.recount_if_due()?;
        let Some(variable) = self.inspect().variable(target)? else { return Ok(()) };
        let (to, seconds) = (self.take(to), self.take(seconds).to_scalar());
        let axis = if let [Access::Axis(axis)] = target.path[..] { Some(axis) } else { None };
        self.watch(|it, machine| {
            it.at_write(machine, Some(Watched::Variable(variable)), |_| {
                vec![("to", to.clone()), ("seconds", seconds.into())]
            })
        });
        self.observe(|it| it.trace_tween(variable, axis, &to, seconds));
        let world = &mut self.state.world;
        let starter = self.cursor.this.and_then(|this| world.objects.get(this));
        let is_pausable = starter.is_none_or(|starter| starter.transform.pausable);
        let pairs = match (world.read(variable)?, axis, to) {
            (Value::Vector(from), None, Value::Vector(to)) => {
                [0, 1].map(|axis| Some((Some(axis), from[axis].into(), to[axis].into())))
            }
            (Value::Vector(from), Some(axis), to @ Value::Number(_)) => {
                [Some((Some(axis), from[axis].into(), to)), None]
            }
            (from @ Value::Number(_), None, to @ Value::Number(_))
            | (from @ Value::Color(_), None, to @ Value::Color(_)) => {
                [Some((None, from, to)), None]
            }
            (from, _, to) => {
                return fail!("a tween cannot go from {} to {}", from.described(), to.described());
            }
        };
        for (axis, from, to) in pairs.into_iter().flatten() {
            let tween =
                Tween { from, to, easing, steps: steps_in(seconds), steps_done: 0, is_pausable };
            world.tweens.0.remove(&(variable, axis));
            let most = world.budget.limits.waits;
            if tween.has_ended() {
                world.set_tweened(variable, axis, tween.to)?;
            } else if world.tweens.0.len() as u64 >= most {
                return Err(Limits::passed("waits", "a game has at most", most, "tweens running"));
            } else if variable.owner().is_none_or(|owner| world.objects.exists(owner)) {
                world.budget.allocate(Tween::BYTES)?;
                world.tweens.0.insert((variable, axis), tween);
            }
        }
        Ok(())
    }
}
