//! Keeps the machine's stacks, and the game's values, within their limits.

use super::{Machine, quick};
use crate::base::{Fault, Outcome};
use crate::lang::program::REGISTERS;
use crate::world::Census;

impl Machine {
    /// The most scalar registers that all running frames may hold together.
    const MOST_SCALARS: usize = 16 << 20;
    pub(super) const MOST_BOXED: usize = 8 << 20;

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
        quick::open(&mut self.boxed, count, Self::MOST_BOXED).ok_or_else(frames_too_large)
    }

    /// Comes before anything that may allocate. Freeing is not counted as it happens, so when the
    /// running total passes the limit, what is really in use is counted.
    #[inline]
    pub fn recount_if_due(&mut self) -> Outcome {
        if quick::is_count_due(&self.state.world.budget) { self.recount() } else { Ok(()) }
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
fn frames_too_large() -> Fault {
    Fault::limit("the calls and events that are running hold too many values at once".into())
}
