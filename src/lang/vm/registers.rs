//! Reading and writing the places that actions name.

use super::Machine;
use crate::base::{Bank, Scalar, Value};
use crate::lang::program::{Address, Home, Source};

/// The values of shared data vertices, for as long as one flow node reads its inputs.
#[derive(Default)]
pub struct Memos {
    pub values: Vec<Option<Value>>,
    pub remembered: Vec<u32>,
    /// Where each shared vertex that is being evaluated goes back to.
    pub returns: Vec<usize>,
}

impl Memos {
    pub fn forget(&mut self) {
        self.returns.clear();
        for memo in self.remembered.drain(..) {
            self.values[memo as usize] = None;
        }
    }
}

impl Machine {
    /// Reads a source, moving the value out of a temporary.
    #[inline]
    pub(super) fn take(&mut self, source: &Source) -> Value {
        match *source {
            Source::Temporary(at) => std::mem::take(self.boxed_register(at)),
            _ => self.peek(source),
        }
    }

    #[inline]
    pub(super) fn peek(&self, source: &Source) -> Value {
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

    #[inline]
    pub(super) fn put(&mut self, Address { home, bank, at }: Address, value: Value) {
        match (home, bank) {
            (Home::Frame, Bank::Scalar(_)) => {
                self.scalars[self.cursor.base + at as usize] = value.to_scalar()
            }
            (Home::Frame, Bank::Boxed) => *self.boxed_register(at) = value,
            (Home::Global, _) => self.state.world.globals.set(bank, at as usize, value),
            (Home::Own, _) => {
                let at = self.own_base(bank) + at as usize;
                self.state.world.objects.variables.set(bank, at, value);
            }
        }
    }

    /// A boxed value where it is, which saves counting one more holder of it.
    #[inline]
    pub(super) fn borrow<'a>(&'a self, source: &'a Source) -> Option<&'a Value> {
        match *source {
            Source::Constant(ref value) => Some(value),
            Source::Address(Address { home, bank: Bank::Boxed, at }) => {
                Some(self.boxed_value(home, at as usize))
            }
            _ => None,
        }
    }

    #[inline]
    fn boxed_value(&self, home: Home, at: usize) -> &Value {
        let world = &self.state.world;
        match home {
            Home::Frame => &self.boxed[self.boxed.len() - 1 - at],
            Home::Global => &world.globals.values[at],
            Home::Own => &world.objects.variables.values[self.own_base(Bank::Boxed) + at],
        }
    }

    #[inline]
    pub(super) fn push_arguments(&mut self, sources: &[Source]) {
        for source in sources {
            let value = match *source {
                Source::Address(Address {
                    home: Home::Frame,
                    bank: Bank::Scalar(Scalar::Number),
                    at,
                }) => Value::Number(self.scalars[self.cursor.base + at as usize]),
                _ => self.take(source),
            };
            self.arguments.push(value);
        }
    }

    fn own_base(&self, bank: Bank) -> usize {
        self.cursor.this.map_or(0, |this| self.state.world.objects[this].base(bank))
    }

    pub(super) fn boxed_register(&mut self, at: u32) -> &mut Value {
        let last = self.boxed.len() - 1;
        &mut self.boxed[last - at as usize]
    }
}
