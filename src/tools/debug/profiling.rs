//! Gathers a profile of the steps that are played, and not of those that are only run again.

use super::player::StepResult;
use super::{Debugger, is_same_version};
use crate::lang::vm::watch::Watch;
use crate::tools::profile::{Profile, meters_for};

impl Debugger {
    /// Plays the next step, with meters if the focus asks for them.
    pub(super) fn play(&mut self, watch: Watch) -> StepResult {
        if !self.focus.is_profiled {
            return self.run(watch, true);
        }
        let game = self.player.game(&self.history).clone();
        let kept = self.meters.take().filter(|(of, _)| is_same_version(of, &game));
        self.player.meters = Some(kept.map_or_else(|| meters_for(&game), |(_, meters)| meters));
        let ran = self.run(watch, true);
        self.meters = self.player.meters.take().map(|meters| (game, meters));
        ran
    }

    /// It starts afresh with each version of the game.
    pub fn profile(&self) -> Option<Profile> {
        self.meters.as_ref().map(|(game, meters)| Profile::new(game, meters))
    }

    pub fn profiled_steps(&self) -> u64 {
        self.meters.as_ref().map_or(0, |(_, meters)| meters.steps)
    }

    pub fn reset_profile(&mut self) {
        self.meters = None;
    }
}
