//! Reading and writing the places that actions name, and keeping memory within its limit.

use super::Machine;
use crate::base::{Bank, Outcome, Scalar, Value};
use crate::program::{Cell, Home, REGISTERS, Source};
use crate::world::Census;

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
    /// The most scalar registers that all running frames may hold together.
    const MOST_SCALARS: usize = 16 << 20;
    pub(super) const MOST_BOXED: usize = 8 << 20;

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
        let Cell { home, bank, at } = match *source {
            Source::Constant(ref value) => return value.clone(),
            Source::This => return self.cursor.this.into(),
            Source::Temporary(at) => Cell::register(Bank::Boxed, at),
            Source::Cell(cell) => cell,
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
    pub(super) fn put(&mut self, Cell { home, bank, at }: Cell, value: Value) {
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
            Source::Cell(Cell { home, bank: Bank::Boxed, at }) => {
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
                Source::Cell(Cell {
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
        self.cursor
            .this
            .map_or(0, |this| self.state.world.objects.slots[this.slot as usize].base(bank))
    }

    pub(super) fn boxed_register(&mut self, at: u32) -> &mut Value {
        let last = self.boxed.len() - 1;
        &mut self.boxed[last - at as usize]
    }

    /// Makes sure that a frame which starts at `base` has all its registers.
    pub(super) fn reserve_scalars(&mut self, base: usize) -> Outcome {
        if base > Self::MOST_SCALARS {
            return Err(frames_too_large());
        }
        if self.scalars.len() < base + REGISTERS {
            self.scalars.resize(base + 2 * REGISTERS, 0.0);
        }
        Ok(())
    }

    pub(super) fn reserve_boxed(&mut self, count: usize) -> Outcome {
        super::quick::open(&mut self.boxed, count, Self::MOST_BOXED).ok_or_else(frames_too_large)
    }

    /// Comes before anything that may allocate. Freeing is not counted as it happens, so when the
    /// running total passes the limit, what is really in use is counted.
    #[inline]
    pub fn recount_if_due(&mut self) -> Outcome {
        let budget = &self.state.world.budget;
        if budget.bytes > budget.limits.bytes { self.recount() } else { Ok(()) }
    }

    #[cold]
    fn recount(&mut self) -> Outcome {
        self.state.world.budget.spend(0)?;
        let census = self.census();
        let budget = &mut self.state.world.budget;
        (budget.bytes, budget.is_full) = (census.bytes, census.bytes > budget.limits.bytes);
        budget.spend(census.visited / 2)
    }

    pub(super) fn census(&self) -> Census {
        let mut census = self.state.world.census();
        self.state.schedule.count(&mut census);
        census.bytes += self.state.listeners.bytes();
        census.values(&self.boxed);
        census.values(&self.arguments);
        let (front, back) = self.visits.deferred_boxed.as_slices();
        [front, back].into_iter().for_each(|values| census.values(values));
        for &memo in &self.memos.remembered {
            census.values(self.memos.values[memo as usize].as_slice());
        }
        census
    }
}

#[cold]
fn frames_too_large() -> crate::base::Fault {
    crate::base::Fault::limit(
        "the calls and events that are running hold too many values at once".into(),
    )
}
