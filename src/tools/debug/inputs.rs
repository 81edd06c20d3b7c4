//! What the player does, and how a play goes on from its past.

use super::Debugger;
use crate::base::Key;
use crate::world::Input;

/// The real state of the keys and buttons, which is not rewound with the game.
#[derive(Default)]
pub struct LiveInput {
    /// For the next new step.
    waiting: Vec<Input>,
    keys_down: Vec<Key>,
    buttons_down: [bool; 3],
}

impl Debugger {
    pub fn is_in_the_past(&self) -> bool {
        self.step() < self.history.last
    }

    /// While the past is being played again, a press takes the game over and all else is ignored.
    pub fn receive(&mut self, input: Input) {
        let LiveInput { keys_down, buttons_down, .. } = &mut self.live_input;
        match input {
            Input::KeyDown(key) if keys_down.contains(&key) => return,
            Input::KeyDown(key) => keys_down.push(key),
            Input::KeyUp(key) => keys_down.retain(|down| *down != key),
            Input::PointerDown(_, button) => buttons_down[button as usize] = true,
            Input::PointerUp(_, button) => buttons_down[button as usize] = false,
            Input::PointerCancel => *buttons_down = [false; 3],
            Input::FocusLost => (*keys_down, *buttons_down) = Default::default(),
            _ => {}
        }
        let is_press =
            matches!(input, Input::KeyDown(_) | Input::PointerDown(..) | Input::Picture(_));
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
        (self.live_input.keys_down, self.live_input.buttons_down) = Default::default();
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
        let held = world.keyboard.held.iter().map(|held| held.key);
        let stale = held.filter(|&key| !live_input.keys_down.contains(&key) && !is_released(key));
        let mut releases: Vec<Input> = stale.map(Input::KeyUp).collect();
        let mut buttons = world.pointer.pressed_on.iter().zip(live_input.buttons_down);
        let is_ended = |input: &Input| matches!(input, Input::PointerUp(..) | Input::PointerCancel);
        if buttons.any(|(pressed, is_down)| pressed.is_some() && !is_down)
            && !inputs.iter().any(is_ended)
        {
            releases.push(Input::PointerCancel);
        }
        inputs.splice(..0, releases);
        if !inputs.is_empty() {
            self.history.change(self.player.next(), |tick| tick.inputs = inputs);
        }
    }
}
