//! Keeps the machine's stacks, and the game's values, within their limits.

use super::Machine;
use crate::base::{Fault, Outcome, Value};
use crate::lang::frame::REGISTERS;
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

    /// Makes sure that a frame which starts at `base` has all its registers.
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
        for &memo in &self.memos.remembered {
            census.values(self.memos.values[memo as usize].as_slice());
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
