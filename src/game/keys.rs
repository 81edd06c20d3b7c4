//! Keys and typed text, and the objects that capture all input.

use super::Play;
use crate::base::{Key, Value};
use crate::lang::registry::Signal;
use crate::lang::vm::InputGate;
use crate::world::{HeldKey, World};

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

    pub(super) fn key(&mut self, key: Key, is_pressed: bool) {
        let world = &mut self.machine.state.world;
        let held = &mut world.keyboard.held;
        let is_heard = match held.iter().position(|held| held.key == key) {
            None if is_pressed => {
                held.push(HeldKey { key, since: world.step, is_muted: false });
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
            if self.program.signal(&Signal::AnyKey { is_pressed }).is_some() {
                let name = [Value::text(&key.to_string())];
                self.input_signal(&Signal::AnyKey { is_pressed }, &name, gate, cause);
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
        for position in 0..self.world().keyboard.held.len() {
            self.settle_captor();
            let HeldKey { key, since, is_muted } = self.world().keyboard.held[position];
            let signal = Signal::KeyRepeat(key);
            if !is_muted && self.program.signal(&signal).is_some() {
                let gate = InputGate { held_for: self.steps() - since, ..self.gate() };
                self.input_signal(&signal, &[], gate, |_| format!("key {key} repeated"));
            }
        }
    }

    pub(super) fn type_text(&mut self, text: &str) {
        // The system goes on typing the last key for as long as it is held.
        if self.world().keyboard.held.last().is_some_and(|held| held.is_muted) {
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
