//! Values in two banks: plain numbers for what fits in one or two, and boxed values for the rest.

use std::borrow::Cow;

use crate::base::{Bank, Value};

#[derive(Clone, Debug, Default)]
pub struct Store {
    pub scalars: Vec<f64>,
    pub values: Vec<Value>,
}

impl Store {
    pub fn len(&self, bank: Bank) -> usize {
        if bank == Bank::Boxed { self.values.len() } else { self.scalars.len() }
    }

    #[inline]
    pub fn get(&self, bank: Bank, at: usize) -> Value {
        self.borrow(bank, at).into_owned()
    }

    #[inline]
    pub fn borrow(&self, bank: Bank, at: usize) -> Cow<'_, Value> {
        match bank {
            Bank::Boxed => Cow::Borrowed(&self.values[at]),
            _ => Cow::Owned(bank.read(&self.scalars, at)),
        }
    }

    #[inline]
    pub fn set(&mut self, bank: Bank, at: usize, value: Value) {
        match bank {
            Bank::Boxed => self.values[at] = value,
            _ => bank.write(&mut self.scalars, at, &value),
        }
    }

    /// Sets a value, first making room for it.
    pub fn put(&mut self, bank: Bank, at: usize, value: Value) {
        let length = self.len(bank).max(at + bank.width());
        match bank {
            Bank::Boxed => self.values.resize(length, Value::None),
            _ => self.scalars.resize(length, 0.0),
        }
        self.set(bank, at, value);
    }

    /// Adds a value at the end of its bank, and gives its offset.
    pub fn push(&mut self, bank: Bank, value: Value) -> u32 {
        let at = self.len(bank);
        self.put(bank, at, value);
        at as u32
    }

    /// Lets `change` work on a value where it is, so that a list need not be copied.
    pub fn change<R>(&mut self, bank: Bank, at: usize, change: impl FnOnce(&mut Value) -> R) -> R {
        if bank == Bank::Boxed {
            return change(&mut self.values[at]);
        }
        let mut value = self.get(bank, at);
        let result = change(&mut value);
        self.set(bank, at, value);
        result
    }

    /// The bytes of the cells themselves, without what their values point to.
    pub fn bytes(&self) -> u64 {
        Self::bytes_of(self.scalars.len(), self.values.len())
    }

    /// What so many scalars and other values count as.
    pub fn bytes_of(scalars: usize, values: usize) -> u64 {
        8 * scalars as u64 + crate::base::List::ITEM_BYTES * values as u64
    }
}
