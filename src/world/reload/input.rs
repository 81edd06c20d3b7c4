//! Carries over the held keys, the sticks, fullscreen, the pointer, the capture and the keys of named inputs.

use super::Carrier;
use crate::world::Keyboard;

impl Carrier<'_> {
    pub(super) fn input(&mut self) {
        let old = self.old;
        self.new.keyboard = Keyboard {
            bindings: std::mem::take(&mut self.new.keyboard.bindings),
            key_changes: Vec::new(),
            input_changes: Vec::new(),
            ..old.keyboard.clone()
        };
        self.new.capture.claims =
            old.capture.claims.iter().filter_map(|&object| self.survivor(object)).collect();
        self.new.capture.captor = old.capture.captor.map(|object| self.reference(object));
        self.new.pointer.position = old.pointer.position;
        self.new.pointer.over = old.pointer.over.and_then(|object| self.survivor(object));
        self.new.pointer.pressed_on = old
            .pointer
            .pressed_on
            .map(|press| press.map(|on| on.map(|object| self.reference(object))));
        let inputs = &old.catalog.inputs;
        for ((input, start), keys) in inputs.iter().zip(&old.keyboard.bindings) {
            if let Some(new) =
                self.new.catalog.inputs.find(inputs.name(input)).filter(|_| keys != start)
            {
                self.new.keyboard.bindings[new].clone_from(keys);
            }
        }
    }
}
