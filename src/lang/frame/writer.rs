//! Changes operands, in place.

use smallvec::SmallVec;

use super::operand::not_a_vector;
use super::{Address, Home, Reader, Root, Source, Stack, Step, Target, Window};
use crate::base::{Bank, Budget, Outcome, Room, Type, Value};
use crate::world::{Variables, World};

pub struct Frame<'a> {
    pub world: &'a mut World,
    pub registers: &'a mut Window,
    pub stack: &'a mut Stack,
}

/// It is given a value, and the type that the value must keep.
type Change<'a> = &'a mut dyn FnMut(&mut Value, &Type, Room) -> Outcome;

impl Frame<'_> {
    #[inline]
    pub fn reader(&self) -> Reader<'_> {
        Reader::new(self.world, self.registers, self.stack)
    }

    #[inline(always)]
    pub fn split(&mut self) -> (Reader<'_>, &mut Budget) {
        let World { catalog, objects, globals, grid, budget, .. } = &mut *self.world;
        let variables = Variables { catalog, objects, globals };
        (Reader { registers: self.registers, stack: self.stack, variables, grid }, budget)
    }

    /// A value in the boxed bank.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn boxed(&mut self, Address { home, at, .. }: Address) -> (&mut Value, &mut Budget) {
        let (World { globals, objects, budget, .. }, at) = (&mut *self.world, at as usize);
        let Stack { boxed, cursor, .. } = &mut *self.stack;
        let last = boxed.len().wrapping_sub(1);
        let value = match home {
            Home::Frame => &mut boxed[last - at],
            Home::Global => &mut globals.values[at],
            Home::Own => &mut objects.variables.values[cursor.own_boxed as usize + at],
        };
        (value, budget)
    }

    /// Reads a source, and moves its value out if this is the last use.
    #[inline]
    pub fn take(&mut self, source: &Source) -> Value {
        match *source {
            Source::Moved(at) => std::mem::take(self.boxed(Address::register(Bank::Boxed, at)).0),
            _ => self.reader().value(source),
        }
    }

    #[inline]
    pub fn put(&mut self, address: Address, value: Value) {
        let (scalars, at) = match address {
            Address { bank: Bank::Boxed, .. } => return *self.boxed(address).0 = value,
            Address { home: Home::Frame, at, .. } => (&mut self.registers[..], at),
            Address { home: Home::Global, at, .. } => (&mut self.world.globals.scalars[..], at),
            Address { home: Home::Own, at, .. } => {
                (&mut self.world.objects.variables.scalars[..], self.stack.cursor.own + at)
            }
        };
        address.bank.write(scalars, at as usize, &value);
    }

    pub fn store(&mut self, target: &Target, mut value: Value) -> Outcome {
        self.change(target, &mut |part, ty, room| {
            if target.is_checked {
                ty.check(&value, room.budget)?;
            }
            room.allow_in_list(&value)?;
            *part = std::mem::take(&mut value);
            Ok(())
        })
    }

    /// Lets `change` work on a target where it is. Only the lists on the way that are shared are copied.
    pub fn change(&mut self, target: &Target, change: Change) -> Outcome {
        let target = self.reader().resolve(target)?;
        let steps = &target.place.steps[..];
        // A key may be kept in the variable that is about to change.
        let keys = SmallVec::<[Value; 2]>::from_iter(
            target.place.keys().map(|key| self.reader().value(key)),
        );
        let address = match &target.place.root {
            Root::Fixed(source) => source.address().expect("only a variable is changed"),
            Root::Member(owner, member) => {
                let variable = self.reader().variable_of(&self.reader().get(owner), *member)?;
                return self.world.change(variable, |whole, ty, budget| {
                    descend(whole, ty, (steps, &keys), self.registers, Room::new(budget), change)
                });
            }
        };
        let mut whole = match address.bank {
            Bank::Boxed => std::mem::take(self.boxed(address).0),
            _ => self.reader().at(address),
        };
        let room = Room::new(&mut self.world.budget);
        let outcome = descend(&mut whole, &Type::Any, (steps, &keys), self.registers, room, change);
        self.put(address, whole);
        outcome
    }
}

fn descend(
    whole: &mut Value,
    ty: &Type,
    (steps, keys): (&[Step], &[Value]),
    registers: &Window,
    room: Room,
    change: Change,
) -> Outcome {
    let Some((step, rest)) = steps.split_first() else { return change(whole, ty, room) };
    let later_keys = &keys[usize::from(matches!(step, Step::Key(_)))..];
    let mut go_on = |part: &mut Value, ty: &Type, room: Room| {
        descend(part, ty, (rest, later_keys), registers, room, change)
    };
    match (step, whole) {
        (&Step::Item(index), Value::List(list)) => {
            let ty = if let Type::List(item) = ty { item } else { &Type::Any };
            list.change_item(list.position(registers[usize::from(index)])?, room, |item, room| {
                go_on(item, ty, room)
            })
        }
        (&Step::Item(index), whole) => whole.change_part(
            &registers[usize::from(index)].into(),
            (ty, &Value::None),
            room,
            go_on,
        ),
        (Step::Key(lookup), whole) => whole.change_part(
            &keys[0],
            (ty, lookup.empty.as_ref().unwrap_or(&Value::None)),
            room,
            go_on,
        ),
        (&Step::Field(position), Value::Structure(record)) => record.change(position, room, go_on),
        (&Step::Axis(axis), Value::Vector(vector)) => {
            let mut number = Value::Number(vector[axis]);
            go_on(&mut number, &Type::Number, room)?;
            vector[axis] = number.to_scalar();
            Ok(())
        }
        (_, other) => Err(not_a_vector(other)),
    }
}
