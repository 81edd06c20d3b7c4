//! Turns inputs into signals. A script's click and a real one both come this way.

use std::sync::Arc;

use super::Play;
use crate::base::words::{number, printable};
use crate::base::{Id, ObjectId, Sprite, Text, Value};
use crate::content::format::Button;
use crate::lang::registry::{PointerEvent, Signal};
use crate::lang::vm::InputGate;
use crate::world::{ChosenPicture, Input, SaveEvent, Targets, World};

impl Play {
    pub(super) fn receive(&mut self, input: Input) {
        self.settle_captor();
        let gate = self.gate();
        match input {
            Input::KeyDown(key) => self.press(key, true),
            Input::KeyUp(key) => self.press(key, false),
            Input::Stick(side, tilt) => self.tilt_stick(side, tilt),
            Input::Trigger(side, pull) => self.tilt(&[(side.trigger(), pull)], pull),
            Input::Fullscreen(is_on) => self.machine.state.world.keyboard.fullscreen = Some(is_on),
            Input::Text(text) => self.type_text(&text),
            Input::PointerMove(position) => _ = self.move_pointer(position, gate),
            Input::PointerDown(position, button) => {
                let over = self.move_pointer(position, gate);
                if self.pressed_on(button).is_none() {
                    *self.pressed_on(button) = Some(over);
                    self.key(button.key(), true);
                    self.pointer_signal(PointerEvent::Pressed, button, over, gate);
                }
            }
            Input::PointerUp(position, button) => {
                let over = self.move_pointer(position, gate);
                self.key(button.key(), false);
                let Some(pressed_on) = self.pressed_on(button).take() else { return };
                self.pointer_signal(PointerEvent::Released, button, over, gate);
                if pressed_on == over {
                    self.pointer_signal(PointerEvent::Clicked, button, over, gate);
                }
            }
            Input::Wheel(notches @ [x, y]) => {
                let cause = |_: &World| format!("wheel {}, {}", number(x), number(y));
                self.input_signal(&Signal::Wheel, &[Value::Vector(notches)], gate, cause);
            }
            Input::PointerCancel => self.cancel_pointer(true),
            Input::FocusLost => {
                self.machine.state.world.keyboard.tilts.fill(0.0);
                for held in self.world().keyboard.held.clone() {
                    self.key(held.key, false);
                }
                self.cancel_pointer(false);
                self.input_signal(&Signal::FocusLost, &[], self.gate(), |_| "focus lost".into());
            }
            Input::Picture(ChosenPicture { picture: Ok(picture), .. }) => {
                let cause = format!("picture chosen, {} by {}", picture.width, picture.height);
                let sprite =
                    Value::Sprite(Arc::new(Sprite::whole("chosen picture".into(), picture)));
                self.input_signal(&Signal::PictureLoaded, &[sprite], gate, |_| cause);
            }
            Input::Picture(ChosenPicture { picture: Err(reason), .. }) => {
                self.input_signal(&Signal::PictureFailed, &[Value::text(&reason)], gate, |_| {
                    "picture failed".into()
                });
            }
            Input::Save(SaveEvent { name, value: Some(value) }) => {
                if self.machine.state.world.saving().take_up_save(&name, value) {
                    self.save_signal(&Signal::SaveChanged, name, "changed");
                }
            }
            Input::Save(SaveEvent { name, value: None }) => {
                self.save_signal(&Signal::SaveFailed, name, "failed");
            }
        }
    }

    fn save_signal(&mut self, signal: &Signal, name: Text, what: &str) {
        let values = [Value::Text(name.clone())];
        let cause = |_: &World| format!("save {} {what}", printable(&name));
        self.machine.signal(&self.program, signal, None, &values, None, cause);
    }

    pub(super) fn gate(&self) -> InputGate {
        let World { state, contexts, .. } = *self.world();
        InputGate { state, contexts, pointer_on: None, held_for: 0 }
    }

    pub(super) fn input_signal(
        &mut self,
        signal: &Signal,
        values: &[Value],
        gate: InputGate,
        cause: impl FnOnce(&World) -> String,
    ) {
        let is_for_all =
            matches!(signal, Signal::FocusLost | Signal::PictureLoaded | Signal::PictureFailed);
        let target = self.world().capture.captor.filter(|_| !is_for_all);
        self.machine.signal(&self.program, signal, target, values, Some(gate), cause);
    }

    fn pressed_on(&mut self, button: Button) -> &mut Option<Option<ObjectId>> {
        &mut self.machine.state.world.pointer.pressed_on[button as usize]
    }

    /// Gives what the pointer is on at its new position.
    fn move_pointer(&mut self, position: [f64; 2], gate: InputGate) -> Option<ObjectId> {
        let has_moved =
            self.machine.state.world.pointer.position.replace(position) != Some(position);
        let over = self.under_pointer();
        self.hover(over, gate);
        if has_moved {
            self.pointer_signal(PointerEvent::Moved, Button::Left, over, gate);
        }
        over
    }

    /// Objects can also come and go under a pointer that keeps still.
    pub(super) fn follow_pointer(&mut self) {
        if self.program.hears_hovering {
            let over = self.under_pointer();
            self.hover(over, self.gate());
        }
    }

    fn under_pointer(&mut self) -> Option<ObjectId> {
        let (program, world) = (&self.program, &mut self.machine.state.world);
        let point = world.pointer.position?;
        Targets::at(world, point, |kind| {
            let mut handlers = program.kind_handlers[kind.index()].iter();
            handlers.any(|(_, id)| program.handlers[id.index()].trigger.needs_pointer_on_self)
        })
    }

    fn hover(&mut self, over: Option<ObjectId>, gate: InputGate) {
        let before = std::mem::replace(&mut self.machine.state.world.pointer.over, over);
        for (event, object) in [(PointerEvent::Left, before), (PointerEvent::Entered, over)] {
            if before != over && object.is_some() {
                self.pointer_signal(event, Button::Left, object, gate);
            }
        }
    }

    /// Forgets the buttons that are down. Losing focus cancels only a press that is under way.
    pub(super) fn cancel_pointer(&mut self, is_always_heard: bool) {
        let gate = self.gate();
        Button::ALL.into_iter().for_each(|button| self.key(button.key(), false));
        let was_pressed = std::mem::take(&mut self.machine.state.world.pointer.pressed_on)
            .iter()
            .any(Option::is_some);
        self.hover(None, gate);
        self.machine.state.world.pointer.position = None;
        if was_pressed || is_always_heard {
            self.input_signal(&Signal::PointerCancel, &[], gate, |_| "pointer cancelled".into());
        }
    }

    fn pointer_signal(
        &mut self,
        event: PointerEvent,
        button: Button,
        on: Option<ObjectId>,
        gate: InputGate,
    ) {
        let [x, y] = self.world().pointer.position.unwrap_or_default();
        let cause = |world: &World| {
            let button = match button {
                Button::Left => "pointer".into(),
                _ => format!("{} button", Button::NAMES[button as usize]),
            };
            let is_hovering = matches!(event, PointerEvent::Entered | PointerEvent::Left);
            let word = if is_hovering { "" } else { " on" };
            let object = on.map(|object| format!("{word} {}", world.printer().object_name(object)));
            let (event, object) = (PointerEvent::NAMES[event as usize], object.unwrap_or_default());
            format!("{button} {event}{object} at {}, {}", number(x), number(y))
        };
        let gate = InputGate { pointer_on: on, ..gate };
        let values = [Value::Vector([x, y]), on.into()];
        self.input_signal(&Signal::pointer(event, button), &values, gate, cause);
    }
}
