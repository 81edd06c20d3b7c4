//! The machine between two steps, kept to go back to.

use super::errors::Errors;
use super::{Machine, State};
use crate::world::DeepCopy;

#[derive(Debug)]
pub struct Snapshot {
    state: State,
    errors: Errors,
    /// About how much memory it takes.
    pub bytes: u64,
}

impl State {
    /// A copy that plays on exactly as this would, and costs this nothing.
    fn copy(&self) -> State {
        let mut deep_copy = DeepCopy::default();
        deep_copy.count_world(&self.world);
        self.schedule.values().for_each(|value| deep_copy.count(value));
        self.separated(deep_copy)
    }

    pub(super) fn separated(&self, mut deep_copy: DeepCopy) -> State {
        let mut copy = self.clone();
        deep_copy.separate_world(&mut copy.world);
        copy.schedule.values_mut().for_each(|value| deep_copy.separate(value));
        copy
    }
}

impl Machine {
    pub fn snapshot(&self) -> Snapshot {
        /// For what a census leaves out, such as the spatial index and the errors.
        const OVERHEAD: u64 = 4096;
        let bytes = self.census().bytes;
        let bytes = bytes + bytes / 8 + OVERHEAD;
        Snapshot { state: self.state.copy(), errors: self.errors.clone(), bytes }
    }

    pub fn restore(&mut self, snapshot: &Snapshot) {
        (self.state, self.errors) = (snapshot.state.copy(), snapshot.errors.clone());
    }
}
