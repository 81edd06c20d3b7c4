//! Keys, sticks and typed text, and the objects that capture all input.

use super::Play;
use crate::base::{Device, Key, Value};
use crate::content::format::{Button, Side};
use crate::lang::registry::Signal;
use crate::lang::vm::InputGate;
use crate::world::{HeldKey, Input, World};

/// How far a stick or a trigger must go to press its key, and come back to release it. The gap keeps it from chattering.
const PRESSED_AT: f64 = 0.4;
const RELEASED_AT: f64 = 0.3;

impl Play {
    /// When input passes to another captor, or back to the game, whatever is down is cut off: no one hears
    /// of it again until it is pressed anew.
    pub(super) fn settle_captor(&mut self) {
        let world = &mut self.machine.state.world;
        // One that was destroyed in this step keeps the rest of the step's input, such as the text of its last key.
        world.capture.claims.retain(|&claimant| {
            world.objects.get(claimant).is_some_and(|object| object.is_in_play())
        });
        let captor = world.capture.claims.last().copied();
        if captor != world.capture.captor {
            world.keyboard.held.iter_mut().for_each(|held| held.is_muted = true);
            let position = world.pointer.position;
            self.cancel_pointer(false);
            let world = &mut self.machine.state.world;
            (world.capture.captor, world.pointer.position) = (captor, position);
        }
    }

    /// Puts a key of any device all the way down, or up.
    pub(super) fn press(&mut self, key: Key, is_pressed: bool) {
        let World { keyboard, pointer, .. } = &mut self.machine.state.world;
        if let Some(button) = Button::ALL.into_iter().find(|button| button.key() == key) {
            let input = if is_pressed { Input::PointerDown } else { Input::PointerUp };
            let position = pointer.position.unwrap_or([-1.0; 2]);
            return self.receive(input(position, button));
        }
        if let Some(position) = key.pad_position() {
            keyboard.tilts[position] = is_pressed.into();
        }
        self.key(key, is_pressed);
    }

    pub(super) fn tilt_stick(&mut self, side: Side, [x, y]: [f64; 2]) {
        let [left, right, up, down] = side.directions();
        self.tilt(&[(left, -x), (right, x), (up, -y), (down, y)], (x * x + y * y).sqrt());
    }

    /// Sets how far each key of one stick or trigger has gone, given its distance from rest. The dead zone is
    /// round, and what lies beyond it is stretched so that the strength starts from 0.
    pub(super) fn tilt(&mut self, keys: &[(Key, f64)], distance: f64) {
        let keyboard = &mut self.machine.state.world.keyboard;
        let is_tilted = distance > Input::DEAD_ZONE && distance.is_finite();
        let strength = (distance.min(1.0) - Input::DEAD_ZONE) / (1.0 - Input::DEAD_ZONE);
        for &(key, along) in keys {
            keyboard.tilts[key.pad_position().unwrap_or_default()] =
                if is_tilted && along > 0.0 { along / distance * strength } else { 0.0 };
        }
        for (key, _) in keys.iter().filter(|(_, along)| !is_tilted || *along < RELEASED_AT) {
            self.key(*key, false);
        }
        for (key, _) in keys.iter().filter(|(_, along)| is_tilted && *along >= PRESSED_AT) {
            self.key(*key, true);
        }
    }

    pub(super) fn key(&mut self, key: Key, is_pressed: bool) {
        let world = &mut self.machine.state.world;
        let held = &mut world.keyboard.held;
        let is_heard = match held.iter().position(|held| held.key == key) {
            None if is_pressed => {
                held.push(HeldKey { key, since: world.step, is_muted: false });
                world.keyboard.is_gamepad_in_use = key.device() == Device::Gamepad;
                true
            }
            Some(position) if !is_pressed => !held.remove(position).is_muted,
            _ => false,
        };
        if is_heard {
            let verb = if is_pressed { "pressed" } else { "released" };
            let cause = |_: &World| format!("key {key} {verb}");
            let (gate, inputs) = (self.gate(), self.note_key(key, is_pressed));
            // It comes first, so that a flow which asks for a key is not answered by the key that started it.
            for device in [Some(key.device()), None] {
                let signal = Signal::AnyKey { device, is_pressed };
                if self.program.signal(&signal).is_some() {
                    self.input_signal(&signal, &[Value::text(&key.to_string())], gate, cause);
                }
            }
            self.input_signal(&Signal::Key { key, is_pressed }, &[], gate, cause);
            for input in inputs {
                let name = self.world().catalog.inputs.name(input).clone();
                let cause = format!("input {name} {verb}");
                self.input_signal(&Signal::Input { name, is_pressed }, &[], gate, |_| cause);
            }
        }
    }

    /// Gives the named inputs that go down with their first key, or come up with their last.
    fn note_key(&mut self, key: Key, is_pressed: bool) -> Vec<usize> {
        let World { keyboard, capture, .. } = &mut self.machine.state.world;
        let changes = |&input: &usize| {
            keyboard.bindings[input].contains(&key)
                && keyboard.keys_down(input) == usize::from(is_pressed)
        };
        let inputs: Vec<usize> = (0..keyboard.bindings.len()).filter(changes).collect();
        if capture.captor.is_none() {
            keyboard.key_changes.push((key, is_pressed));
            keyboard.input_changes.extend(inputs.iter().map(|&input| (input, is_pressed)));
        }
        inputs
    }

    pub(super) fn repeat_keys(&mut self) {
        for HeldKey { key, since, .. } in self.world().keyboard.held.clone() {
            let signal = Signal::KeyRepeat(key);
            let is_heard = self.program.signal(&signal).is_some();
            // Recordings depend on when a capture cuts off a press, which a held button alone must not hasten.
            if is_heard || key.device() != Device::Pointer {
                self.settle_captor();
            }
            if is_heard && self.world().keyboard.find(key).is_some_and(|held| !held.is_muted) {
                let gate = InputGate { held_for: self.steps() - since, ..self.gate() };
                self.input_signal(&signal, &[], gate, |_| format!("key {key} repeated"));
            }
        }
    }

    pub(super) fn type_text(&mut self, text: &str) {
        // The system goes on typing the last key for as long as it is held.
        let mut held = self.world().keyboard.held.iter();
        if held
            .rfind(|held| held.key.device() == Device::Keyboard)
            .is_some_and(|held| held.is_muted)
        {
            return;
        }
        let text = Value::text(
            &text[..text.floor_char_boundary(self.world().budget.limits.text as usize)],
        );
        self.input_signal(&Signal::Text, std::slice::from_ref(&text), self.gate(), |world| {
            format!("type {}", world.show(&text))
        });
    }
}
