//! Keeps the machine's stacks, and the game's values, within their limits.

use super::Machine;
use crate::base::{Fault, Outcome, Value};
use crate::lang::frame::REGISTERS;
use crate::world::Census;

/// The values of shared data vertices, for as long as one flow node reads its inputs.
#[derive(Default)]
pub struct Memos {
    /// By memo: its value, and how many calls in expressions were running when it was remembered.
    pub values: Vec<Option<Memo>>,
    /// Each memo that has been remembered, with what it held for a caller before.
    remembered: Vec<(u32, Option<Memo>)>,
    /// Where each shared vertex that is being evaluated goes back to.
    pub returns: Vec<usize>,
    /// For each running call in an expression: how many of `remembered` and of `returns` are its callers'.
    floors: Vec<[usize; 2]>,
}

type Memo = (Value, usize);

impl Memos {
    #[inline]
    pub fn get(&self, memo: u32) -> Option<&Value> {
        let (value, level) = self.values[memo as usize].as_ref()?;
        (*level == self.floors.len()).then_some(value)
    }

    pub fn remember(&mut self, memo: u32, value: Value) {
        self.remembered
            .push((memo, self.values[memo as usize].replace((value, self.floors.len()))));
    }

    /// Forgets those of the running Function or flow.
    pub fn forget(&mut self) {
        let [remembered, returns] = self.floors.last().copied().unwrap_or_default();
        self.returns.truncate(returns);
        for (memo, before) in self.remembered.drain(remembered..).rev() {
            self.values[memo as usize] = before;
        }
    }

    pub fn forget_all(&mut self) {
        self.floors.clear();
        self.forget();
    }

    pub fn save(&mut self) {
        self.floors.push([self.remembered.len(), self.returns.len()]);
    }

    pub fn restore(&mut self) {
        self.forget();
        self.floors.pop();
    }
}

impl Machine {
    /// The most scalar registers that all running frames may hold together.
    const MOST_SCALARS: usize = 16 << 20;

    /// Makes sure that a frame which starts at `base` has all its registers.
    #[inline(never)]
    pub(super) fn reserve_scalars(&mut self, base: usize) -> Outcome {
        if base > Self::MOST_SCALARS {
            return Err(frames_too_large());
        }
        if self.scalars.len() <= base + REGISTERS {
            self.scalars.resize(base + 2 * REGISTERS, 0.0);
        }
        Ok(())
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
        let mut census = Census::of(&self.state.world);
        self.state.schedule.count(&mut census);
        census.bytes += self.state.listeners.bytes();
        census.registers(&self.stack.boxed);
        census.visited += self.calls.len() as u64;
        census.values(&self.arguments);
        census.values(&self.visits.deferred_boxed);
        for (memo, before) in &self.memos.remembered {
            census.values(
                self.memos.values[*memo as usize].iter().chain(before).map(|(value, _)| value),
            );
        }
        census
    }
}

/// Makes room for a frame's boxed registers.
#[inline]
pub fn open(boxed: &mut Vec<Value>, count: usize) -> Outcome {
    const MOST: usize = 8 << 20;
    if boxed.len() + count > MOST {
        return Err(frames_too_large());
    }
    boxed.resize_with(boxed.len() + count, Value::default);
    Ok(())
}

#[cold]
fn frames_too_large() -> Fault {
    Fault::limit("the calls and events that are running hold too many values at once".into())
}
