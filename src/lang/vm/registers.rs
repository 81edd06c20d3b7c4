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
        self.inspect().peek(source)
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
                let at = self.inspect().own_base(bank) + at as usize;
                self.state.world.objects.variables.set(bank, at, value);
            }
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

    pub(super) fn boxed_register(&mut self, at: u32) -> &mut Value {
        let last = self.boxed.len() - 1;
        &mut self.boxed[last - at as usize]
    }
}
