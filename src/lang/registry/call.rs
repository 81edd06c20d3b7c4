//! A call of a native node: where its inputs are, and where its results go.

use std::sync::Arc;

use super::{Behaviour, Node, PortType};
use crate::base::arithmetic::Numbers;
use crate::base::vectors::is_finite;
use crate::base::{Bank, Outcome, Room, Type, Value, fail};
use crate::lang::frame::{Address, Frame, Input, Register, Stack, Target, Window};
use crate::world::World;

/// The parts of a [`Call`] come one by one, so that all are passed in registers.
pub type Native = fn(&mut World, &mut Window, &mut Stack, &NativeCall) -> Outcome;

/// What the compiler knows of one call.
#[derive(Clone, Debug)]
pub struct NativeCall {
    pub run: Native,
    pub node: Arc<Node>,
    /// In the order of the node's ports, without the subject. The checker has given each its port's type.
    pub inputs: Box<[Input]>,
    /// What a node that works in place changes.
    pub subject: Option<Target>,
    /// One address for the node's value; or an action's outputs, and then the position of its exit.
    pub results: Box<[Address]>,
    /// The one result's register, if that is not boxed and a finite value needs nothing done to it.
    pub plain_result: Option<Register>,
    pub may_allocate: bool,
    /// How many scalar registers the running frame keeps from node to node.
    pub frame: Register,
}

pub struct Call<'a> {
    pub frame: Frame<'a>,
    pub site: &'a NativeCall,
}

impl Call<'_> {
    /// Ends the call with its one result. Inlining lets a scalar go to its register with no `Value` made.
    /// The web player goes without, since a copy in every node would make it larger.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn give(mut self, value: Value) -> Outcome {
        let (to, registers) = (self.site.plain_result.map(usize::from), &mut *self.frame.registers);
        match (to, &value) {
            (Some(to), &Value::Number(number)) if number.is_finite() => registers[to] = number,
            (Some(to), &Value::Vector(vector)) if is_finite(vector) => {
                [registers[to], registers[to + 1]] = vector
            }
            (
                Some(to),
                Value::Boolean(_) | Value::Object(_) | Value::Color(_) | Value::Element(_),
            ) => registers[to] = value.to_scalar(),
            (_, Value::Text(_))
                if let [to @ Address { bank: Bank::Boxed, .. }] = *self.site.results =>
            {
                self.frame.boxed(to).0.set(value);
                return Ok(());
            }
            _ => return self.give_any(value),
        }
        // It holds no allocation, and this spares a call to find that out.
        std::mem::forget(value);
        Ok(())
    }

    #[inline(never)]
    fn give_any(mut self, mut value: Value) -> Outcome {
        if self.site.node.is_numeric {
            if !is_finite(value.to_vector()) {
                return self.refuse_infinite();
            }
            value = self.numbers().finish(value);
        }
        if let [to] = *self.site.results {
            self.frame.put(to, value);
        }
        Ok(())
    }

    #[cold]
    fn refuse_infinite(self) -> Outcome {
        let inputs = Vec::from_iter(self.values().take(8).map(|it| self.frame.world.show(&it)));
        fail!("`{}({})` has no finite answer", self.site.node.name, inputs.join(", "))
    }

    pub fn numbers(&self) -> Numbers {
        self.frame.world.catalog.numbers
    }

    /// Ends the call with its outputs and its exit. The value of a data node that has several is a list.
    pub fn give_all(mut self, mut results: Vec<Value>, exit: Option<usize>) -> Outcome {
        results.extend(exit.map(|exit| Value::Number(exit as f64)));
        if results.len() > self.site.results.len() {
            return self.give(Value::list(results));
        }
        self.site.results.iter().zip(results).for_each(|(&to, value)| self.frame.put(to, value));
        Ok(())
    }

    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.site.inputs.iter().map(|input| self.frame.reader().value(&input.source))
    }

    /// Lets `change` work on the subject, where that is.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn update(mut self, change: impl FnOnce(&mut Value, Room) -> Outcome) -> Outcome {
        let subject = self.site.subject.as_ref().expect("the compiler gives such a node a subject");
        if let Some(address) = subject.place.address() {
            let (value, budget) = self.frame.boxed(address);
            return change(value, Room::new(budget));
        }
        let mut change = Some(change);
        self.update_part(subject, &mut |value, room| {
            change.take().map_or(Ok(()), |it| it(value, room))
        })
    }

    #[inline(never)]
    fn update_part(
        mut self,
        subject: &Target,
        change: &mut dyn FnMut(&mut Value, Room) -> Outcome,
    ) -> Outcome {
        // Where the variable's type depends on the object, what goes into the list must fit it.
        let ports = self.site.node.inputs[1..].iter();
        let checked = Vec::from_iter(ports.zip(self.values()).take_while(|_| subject.is_checked));
        self.frame.change(subject, &mut |value, ty, room| {
            for (port, input) in &checked {
                match port.ty {
                    PortType::Key if let Type::Map(types) = ty => {
                        types[0].check(input, room.budget)?
                    }
                    PortType::Item if let Type::Map(types) = ty => {
                        types[1].check(input, room.budget)?
                    }
                    PortType::Item => ty.item().unwrap_or(Type::Any).check(input, room.budget)?,
                    PortType::Items => ty.check(input, room.budget)?,
                    _ => {}
                }
            }
            change(value, room)
        })
    }
}

impl Node {
    /// The function that runs a native node.
    pub fn native(&self) -> Option<Native> {
        match self.behaviour {
            Behaviour::Native(run) | Behaviour::Update(run) | Behaviour::Edit(_, run) => Some(run),
            Behaviour::Custom(_) => Some(|world, registers, stack, site| {
                let call = Call { frame: Frame { world, registers, stack }, site };
                if let Behaviour::Custom(custom) = &site.node.behaviour {
                    custom.0(call)
                } else {
                    Ok(())
                }
            }),
            Behaviour::Listens(_) | Behaviour::Intrinsic(_) => None,
        }
    }

    /// The function that makes its first input into its result, in place, if it has one.
    pub fn updater(&self) -> Option<Native> {
        if let Behaviour::Update(run) = self.behaviour { Some(run) } else { self.in_place }
    }
}
