//! What the agreement tests need of a game's private parts. It is a child of `game`.

use std::sync::Arc;

use super::{Game, Play};
use crate::base::Limits;
use crate::lang::program::Program;
use crate::lang::vm::Snapshot;

impl Game {
    /// Changes the untraced program of a game that nothing else holds yet.
    pub(crate) fn alter_program(&mut self, change: impl FnOnce(&mut Program)) {
        change(Arc::get_mut(&mut Arc::get_mut(&mut self.0).unwrap().program).unwrap());
    }

    /// Changes the limits of a game that nothing else holds, which saves loading it for each.
    pub(crate) fn alter_limits(&mut self, change: impl FnOnce(&mut Limits)) {
        change(&mut Arc::get_mut(&mut Arc::get_mut(&mut self.0).unwrap().catalog).unwrap().limits);
    }
}

impl Play {
    /// As [`Play::restore`], for a snapshot of this play, which need not be traced.
    pub(crate) fn roll_back(&mut self, snapshot: &Snapshot) {
        self.machine.restore(snapshot);
    }

    pub(crate) fn check_soundness(&self) -> Result<(), String> {
        self.machine.check_soundness(&self.program)
    }
}
