//! A view of the running flow that changes nothing.

use super::dispatch::Dispatch;
use super::visits::Visits;
use super::{CallFrame, Cursor, State};
use crate::base::words::quoted;
use crate::base::{Bank, Outcome, Value, fail};
use crate::lang::check::{Member, Operation, Vertex};
use crate::lang::program::{Access, Address, Home, Program, Root, Site, Source, Target};
use crate::lang::registry::Signal;
use crate::world::Variable;

#[derive(Clone, Copy)]
pub struct Inspector<'a> {
    pub state: &'a State,
    pub cursor: &'a Cursor,
    pub scalars: &'a [f64],
    pub boxed: &'a [Value],
    pub calls: &'a [CallFrame],
    pub dispatches: &'a [Dispatch],
    pub visits: &'a Visits,
}

impl<'a> Inspector<'a> {
    /// Where the running op comes from.
    pub fn site(&self, program: &Program) -> Site {
        program.sites[self.cursor.op - 1]
    }

    #[inline]
    pub fn peek(&self, source: &Source) -> Value {
        let world = &self.state.world;
        let Address { home, bank, at } = match *source {
            Source::Constant(ref value) => return value.clone(),
            Source::This => return self.cursor.this.into(),
            Source::Temporary(at) => Address::register(Bank::Boxed, at),
            Source::Address(address) => address,
        };
        let at = at as usize;
        match (home, bank) {
            (Home::Frame, Bank::Scalar(scalar)) => {
                scalar.value(self.scalars[self.cursor.base + at])
            }
            (_, Bank::Boxed) => self.boxed_value(home, at).clone(),
            (Home::Global, _) => world.globals.get(bank, at),
            (Home::Own, _) => world.objects.variables.get(bank, self.own_base(bank) + at),
        }
    }

    /// A boxed value where it is, which saves counting one more holder of it.
    #[inline]
    pub fn borrow(&self, source: &'a Source) -> Option<&'a Value> {
        match *source {
            Source::Constant(ref value) => Some(value),
            Source::Address(Address { home, bank: Bank::Boxed, at }) => {
                Some(self.boxed_value(home, at as usize))
            }
            _ => None,
        }
    }

    #[inline]
    fn boxed_value(&self, home: Home, at: usize) -> &'a Value {
        let world = &self.state.world;
        match home {
            Home::Frame => &self.boxed[self.boxed.len() - 1 - at],
            Home::Global => &world.globals.values[at],
            Home::Own => &world.objects.variables.values[self.own_base(Bank::Boxed) + at],
        }
    }

    pub fn own_base(&self, bank: Bank) -> usize {
        self.cursor.this.map_or(0, |this| self.state.world.objects[this].base(bank))
    }

    pub fn member_of(&self, owner: &Value, member: Member) -> Outcome<Variable> {
        if let &Value::Object(owner) = owner {
            return Ok(member.of(owner));
        }
        let name = quoted(match member {
            Member::Field(field) => self.state.world.catalog.fields.name(field),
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
    pub fn variable(&self, target: &Target) -> Outcome<Option<Variable>> {
        match &target.root {
            Root::Local(..) => Ok(None),
            &Root::Global(id) => Ok(Some(Variable::Global(id))),
            Root::Member(owner, member) => self.member_of(&self.peek(owner), *member).map(Some),
        }
    }

    /// The part of a target's variable that `path` leads to.
    pub fn read_part(&self, target: &Target, path: &[Access]) -> Outcome<Value> {
        let whole = match (&target.root, self.variable(target)?) {
            (&Root::Local(_, cell), _) => self.peek(&Source::Address(cell)),
            (_, variable) => variable.map_or(Ok(Value::None), |it| self.state.world.read(it))?,
        };
        path.iter().try_fold(whole, |part, access| match (part, access) {
            (Value::Vector(vector), &Access::Axis(axis)) => Ok(Value::Number(vector[axis])),
            (Value::List(list), Access::Item(index)) => {
                Ok(list[list.position(self.peek(index).to_scalar())?].clone())
            }
            (other, _) => Err(access.fault(&other)),
        })
    }

    /// The depth of the running flow's nodes.
    pub fn depth(&self) -> usize {
        2 * self.dispatches.len() + self.calls.len()
    }

    /// The branch or the mode that a node with such a probe takes, if it has any.
    pub fn branch_taken(&self, vertex: &Vertex, sources: &[Source]) -> Option<u32> {
        match (&vertex.operation, sources) {
            (Operation::If(comparison), [a, b]) => {
                Some(u32::from(!comparison.holds(&self.peek(a), &self.peek(b))))
            }
            (Operation::Branch, [condition]) => {
                Some(u32::from(self.peek(condition) != Value::Boolean(true)))
            }
            (Operation::Trigger(trigger), _) if let Some(modes) = &trigger.modes => {
                let variables = &self.state.world.objects.variables;
                Some(variables.scalars[self.cursor.own + modes.offset as usize] as u32)
            }
            _ => None,
        }
    }

    pub fn show_target(&self, target: &Target) -> String {
        let part = self.read_part(target, &target.path);
        part.map_or(String::new(), |part| self.state.world.show(&part))
    }

    /// The calls and events that led to the running node, innermost first.
    pub fn links(&self, program: &Program) -> Vec<(&'static str, Site)> {
        let mut links = Vec::new();
        let mut calls = self.calls;
        for (depth, dispatch) in self.dispatches.iter().enumerate().rev() {
            let (outer, own) = calls.split_at(dispatch.calls);
            let callers = own.iter().rev().filter(|call| call.return_to > 0);
            links.extend(
                callers.map(|call| ("called by", program.sites[call.return_to as usize - 1])),
            );
            let handler = program
                .handlers
                .get(dispatch.handler.0 as usize)
                .filter(|handler| handler.trigger.signal != Signal::Follow);
            links.extend(handler.map(|handler| ("started by", handler.site)));
            links
                .extend((depth > 0).then(|| ("set off by", program.sites[dispatch.sender.op - 1])));
            calls = outer;
        }
        links
    }
}
