//! Reads operands.

use std::borrow::Cow;

use super::operand::not_a_vector;
use super::{Address, Home, Input, Name, Place, Root, Source, Stack, Step, Target, Window};
use crate::base::vectors::{Vector, axis_named};
use crate::base::words::{nearest, quoted};
use crate::base::{Bank, Fault, Outcome, Scalar, Value, fail};
use crate::world::{Grid, Member, Variable, Variables, World};

/// A view of the running frame and of the world's variables, which leaves the budget free to change.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub registers: &'a Window,
    pub stack: &'a Stack,
    pub variables: Variables<'a>,
    pub grid: &'a Grid,
}

impl<'a> Reader<'a> {
    #[inline]
    pub fn new(world: &'a World, registers: &'a Window, stack: &'a Stack) -> Self {
        Self { registers, stack, variables: world.variables(), grid: &world.grid }
    }

    /// An input as the scalar bank stores it.
    #[inline(always)]
    pub fn word(self, input: &Input) -> f64 {
        input.register.map_or(input.constant[0], |at| self.registers[usize::from(at)])
    }

    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn vector(self, input: &Input) -> Vector {
        let pair = |at: usize| [self.registers[at], self.registers[at + 1]];
        input.register.map_or(input.constant, |at| pair(at.into()))
    }

    #[inline]
    pub fn is_none(self, input: &'a Input) -> bool {
        match input.bank {
            Bank::Scalar(Scalar::Object | Scalar::Kind) => self.word(input) == 0.0,
            Bank::Scalar(_) | Bank::Vector => false,
            Bank::Boxed => matches!(self.boxed(&input.source), Value::None),
        }
    }

    /// A constant, or a value in the boxed bank.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn boxed(self, source: &'a Source) -> &'a Value {
        let (home, at) = match *source {
            Source::Constant(ref value) => return value,
            Source::Moved(at) => (Home::Frame, at as usize),
            Source::Address(Address { home, bank: Bank::Boxed, at }) => (home, at as usize),
            Source::Address(_) | Source::This => return &Value::None,
        };
        let (Stack { boxed, cursor, .. }, variables) = (self.stack, self.variables);
        match home {
            Home::Frame => &boxed[boxed.len() - 1 - at],
            Home::Global => &variables.globals.values[at],
            Home::Own => &variables.objects.variables.values[cursor.own_boxed as usize + at],
        }
    }

    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn input(self, input: &'a Input) -> Cow<'a, Value> {
        match input.bank {
            Bank::Scalar(sort) => Cow::Owned(sort.value(self.word(input))),
            Bank::Vector => Cow::Owned(Value::Vector(self.vector(input))),
            Bank::Boxed => Cow::Borrowed(self.boxed(&input.source)),
        }
    }

    #[inline]
    pub fn get(self, source: &'a Source) -> Cow<'a, Value> {
        let (variables, cursor) = (self.variables, &self.stack.cursor);
        let (home, bank, at) = match *source {
            Source::This => return Cow::Owned(cursor.this.into()),
            Source::Address(Address { home, bank, at }) if bank != Bank::Boxed => (home, bank, at),
            _ => return Cow::Borrowed(self.boxed(source)),
        };
        let (scalars, at) = match home {
            Home::Frame => (&self.registers[..], at),
            Home::Global => (&variables.globals.scalars[..], at),
            Home::Own => (&variables.objects.variables.scalars[..], cursor.own + at),
        };
        Cow::Owned(bank.read(scalars, at as usize))
    }

    #[inline]
    pub fn value(self, source: &Source) -> Value {
        self.get(source).into_owned()
    }

    pub fn at(self, address: Address) -> Value {
        self.value(&Source::Address(address))
    }

    /// A fault comes with the number of steps after the one that failed.
    pub fn read(self, place: &'a Place) -> Result<Cow<'a, Value>, (Fault, usize)> {
        let mut value = match &place.root {
            Root::Fixed(source) => self.get(source),
            Root::Member(owner, member) => {
                self.member(&self.get(owner), *member).map_err(|it| (it, place.steps.len()))?
            }
        };
        for (after, step) in (0..place.steps.len()).rev().zip(&place.steps) {
            let part = match value {
                Cow::Borrowed(whole) => self.part(whole, step),
                Cow::Owned(whole) => {
                    self.part(&whole, step).map(|part| Cow::Owned(part.into_owned()))
                }
            };
            value = part.map_err(|fault| (fault, after))?;
        }
        Ok(value)
    }

    #[inline]
    fn part<'v>(self, whole: &'v Value, step: &'v Step) -> Outcome<Cow<'v, Value>>
    where
        'a: 'v,
    {
        let (key, empty) = match (whole, step) {
            (Value::Structure(record), &Step::Field(at)) => {
                return Ok(Cow::Borrowed(&record.values()[at]));
            }
            (Value::Vector(vector), &Step::Axis(axis)) => {
                return Ok(Cow::Owned(vector[axis].into()));
            }
            (_, Step::Axis(_) | Step::Field(_)) => return Err(not_a_vector(whole)),
            (_, &Step::Item(index)) => {
                (Cow::Owned(self.registers[usize::from(index)].into()), None)
            }
            (_, Step::Key(lookup)) => (self.get(&lookup.key), lookup.empty.as_ref()),
        };
        whole.part(&key)?.or(empty.map(Cow::Borrowed)).ok_or_else(|| self.no_key(whole, &key))
    }

    #[cold]
    fn no_key(self, map: &Value, key: &Value) -> Fault {
        // A flow may fail again and again, so only a small map is searched for a near key.
        let near = match (map, key) {
            (Value::Map(map), Value::Text(key)) if map.len() <= 30 && map.weight() < 1 << 16 => {
                nearest(
                    key,
                    map.sorted(30)
                        .into_iter()
                        .filter_map(|(known, _)| known.as_text().map(|it| &**it)),
                )
            }
            _ => None,
        };
        let help = near.map(|near| format!("did you mean {}?", quoted(near)));
        Fault::new(format!("the map has no key {}", self.variables.printer().show(key))).with_help(
            help.unwrap_or_else(|| "ask `has_key` first, or read it with `value_or`".into()),
        )
    }

    /// `x` or `y` of an `any` is an axis if that turns out to hold a vector, and a name is a field if it holds a structure.
    fn member(self, owner: &Value, member: Member) -> Outcome<Cow<'a, Value>> {
        if let (Value::Vector(vector), Member::Field(field)) = (owner, member)
            && let Some(axis) = axis_named(self.variables.catalog.fields.name(field))
        {
            return Ok(Cow::Owned(vector[axis].into()));
        }
        if let (Value::Structure(_), Member::Field(field)) = (owner, member) {
            let name = Value::Text(self.variables.catalog.fields.name(field).clone());
            return Ok(Cow::Owned(owner.part(&name)?.unwrap_or_default().into_owned()));
        }
        self.variables.get(self.variable_of(owner, member)?)
    }

    pub(super) fn variable_of(self, owner: &Value, member: Member) -> Outcome<Variable> {
        if let &Value::Object(owner) = owner {
            return Ok(member.of(owner));
        }
        let name = quoted(match member {
            Member::Field(field) => self.variables.catalog.fields.name(field),
            Member::Property(_) => "transform",
        });
        match owner {
            Value::None => fail!("the object is `none`, which has no variable {name}"),
            other => {
                fail!("only an object has the variable {name}, and this is {}", other.described())
            }
        }
    }

    /// The world's variable that a target starts from, or `None` for a local.
    pub fn variable(self, target: &Target) -> Outcome<Option<Variable>> {
        match (&target.place.root, target.name) {
            (Root::Member(owner, member), _) => {
                self.variable_of(&self.get(owner), *member).map(Some)
            }
            (_, Name::Global(id)) => Ok(Some(Variable::Global(id))),
            (_, Name::Own(id)) => Ok(self.stack.cursor.this.map(|this| Variable::Field(this, id))),
            (_, Name::Local(_) | Name::None) => Ok(None),
        }
    }

    /// The target itself, or the variable `x` or `y` of an object if it has turned out to be that.
    #[inline]
    pub fn resolve<'t>(self, target: &'t Target) -> Outcome<Cow<'t, Target>> {
        let Some(field) = target.or_field else { return Ok(Cow::Borrowed(target)) };
        let mut holder = target.place.clone();
        holder.steps.pop();
        Ok(match self.read(&holder).map_err(|(fault, _)| fault)?.into_owned() {
            Value::Vector(_) => Cow::Borrowed(target),
            owner => Cow::Owned(Target {
                is_checked: target.is_checked,
                ..Target::unnamed(Root::Member(Source::Constant(owner), Member::Field(field)), [])
            }),
        })
    }
}
