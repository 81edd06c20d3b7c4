//! What the player does, and how a play goes on from its past.

use super::Debugger;
use crate::base::{Device, Key};
use crate::content::format::Side;
use crate::world::{Input, Keyboard};

/// The real state of the keys and buttons, which is not rewound with the game.
#[derive(Default)]
pub struct LiveInput {
    /// For the next new step.
    waiting: Vec<Input>,
    keys_down: Vec<Key>,
    buttons_down: [bool; 3],
    sticks: [[f64; 2]; 2],
    triggers: [f64; 2],
}

impl LiveInput {
    fn release_all(&mut self) {
        *self = Self { waiting: std::mem::take(&mut self.waiting), ..Self::default() };
    }

    /// Moves of the sticks and triggers that are away from rest in the game or in the player's hands, but not in both.
    /// With `is_all`, also those that are in both.
    fn tilts(&self, keyboard: &Keyboard, is_all: bool) -> Vec<Input> {
        let is_tilted = |key: &Key| key.pad_position().is_some_and(|at| keyboard.tilts[at] > 0.0);
        let differs = |in_game: bool, is_live: bool| in_game != is_live || (is_all && is_live);
        let of_side = |side: Side| {
            let (tilt, pull) = (self.sticks[side as usize], self.triggers[side as usize]);
            [
                differs(side.directions().iter().any(is_tilted), tilt != [0.0; 2])
                    .then_some(Input::Stick(side, tilt)),
                differs(is_tilted(&side.trigger()), pull > 0.0)
                    .then_some(Input::Trigger(side, pull)),
            ]
        };
        Side::ALL.into_iter().flat_map(of_side).flatten().collect()
    }
}

/// Whether a key goes down and up by inputs of another sort.
fn is_derived(key: Key) -> bool {
    key.device() == Device::Pointer
        || Side::ALL.iter().any(|side| side.trigger() == key || side.directions().contains(&key))
}

impl Debugger {
    pub fn is_in_the_past(&self) -> bool {
        self.step() < self.history.last
    }

    /// While the past is being played again, a press takes the game over and all else is ignored.
    pub fn receive(&mut self, input: Input) {
        let LiveInput { keys_down, buttons_down, sticks, triggers, .. } = &mut self.live_input;
        let mut is_press =
            matches!(input, Input::KeyDown(_) | Input::PointerDown(..) | Input::Picture(_));
        match input {
            Input::KeyDown(key) if keys_down.contains(&key) => return,
            Input::KeyDown(key) => keys_down.push(key),
            Input::KeyUp(key) => keys_down.retain(|down| *down != key),
            Input::PointerDown(_, button) => buttons_down[button as usize] = true,
            Input::PointerUp(_, button) => buttons_down[button as usize] = false,
            Input::PointerCancel => *buttons_down = [false; 3],
            Input::Stick(side, tilt) => {
                is_press = std::mem::replace(&mut sticks[side as usize], tilt) == [0.0; 2];
            }
            Input::Trigger(side, pull) => {
                is_press = std::mem::replace(&mut triggers[side as usize], pull) == 0.0;
            }
            Input::FocusLost => self.live_input.release_all(),
            _ => {}
        }
        if is_press && self.is_running() && self.is_in_the_past() {
            self.play_on_from_here();
        }
        if !self.is_in_the_past() && self.test_run.is_none() {
            let is_move = |input: &Input| matches!(input, Input::PointerMove(_));
            self.live_input.waiting.pop_if(|last| is_move(last) && is_move(&input));
            self.live_input.waiting.push(input);
        }
    }

    pub fn is_pointer_down(&self) -> bool {
        self.live_input.buttons_down.contains(&true)
    }

    /// Releases every key and button, because the game has lost focus.
    pub fn release_all(&mut self) {
        self.live_input.release_all();
    }

    /// Drops what was recorded after this step, and runs on with new inputs.
    pub fn play_on_from_here(&mut self) {
        if self.test_run.is_some() {
            return;
        }
        self.history.cut_after(self.step());
        self.forget_from(self.step() + 1);
        self.live_input.waiting.clear();
        self.catch_up();
        self.live_input.waiting = self.live_input.tilts(&self.player.play.world().keyboard, true);
        self.resume();
    }

    /// Gives the next step, which is new, what the player has done. Whatever the game takes to be
    /// held and the player does not hold is released.
    pub(super) fn take_inputs(&mut self) {
        let (world, live_input) = (self.player.play.world(), &mut self.live_input);
        if self.player.next() == 0 {
            return;
        }
        let mut inputs = std::mem::take(&mut live_input.waiting);
        let is_released =
            |key: Key| inputs.iter().any(|it| matches!(it, Input::KeyUp(up) if *up == key));
        let held = world.keyboard.held.iter().map(|held| held.key).filter(|&key| !is_derived(key));
        let stale = held.filter(|&key| !live_input.keys_down.contains(&key) && !is_released(key));
        let mut releases: Vec<Input> = stale.map(Input::KeyUp).collect();
        let mut buttons = world.pointer.pressed_on.iter().zip(live_input.buttons_down);
        let is_ended = |input: &Input| matches!(input, Input::PointerUp(..) | Input::PointerCancel);
        if buttons.any(|(pressed, is_down)| pressed.is_some() && !is_down)
            && !inputs.iter().any(is_ended)
        {
            releases.push(Input::PointerCancel);
        }
        if !inputs.iter().any(|it| matches!(it, Input::Stick(..) | Input::Trigger(..))) {
            releases.extend(live_input.tilts(&world.keyboard, false));
        }
        inputs.splice(..0, releases);
        if !inputs.is_empty() {
            self.history.change(self.player.next(), |tick| tick.inputs = inputs);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tools::debug::{Bounds, Breakpoints, Focus, Start};
    use crate::{Files, Game};

    #[test]
    fn a_stick_rewinds_and_then_follows_the_players_hand_again() {
        let mut files = Files::new();
        files.insert(
            "game.json",
            r#"{ "format": 1, "name": "A", "inputs": { "go": ["LeftStickRight"] } }"#,
        );
        let start = Start::of(Game::load(&files).unwrap(), 1);
        let mut debugger =
            Debugger::new(start, Breakpoints::default(), Focus::default(), Bounds::default());
        let strength =
            |debugger: &Debugger| (debugger.world().keyboard.strength(0) * 100.0).round();
        let hold = |debugger: &mut Debugger, x: f64| {
            debugger.resume();
            debugger.receive(Input::Stick(Side::Left, [x, 0.0]));
            (0..10).for_each(|_| debugger.tick());
        };
        for (now, then) in [(1.0, 100.0), (0.0, 0.0)] {
            hold(&mut debugger, 0.6);
            let step = debugger.step();
            hold(&mut debugger, now);
            debugger.go_to(step - 5, None);
            assert_eq!(strength(&debugger), 50.0);
            debugger.play_on_from_here();
            debugger.tick();
            assert_eq!(strength(&debugger), then);
        }
    }
}
