//! Gamepads on Windows and macOS.

use gilrs::{Axis, Button, Event, EventType, Gamepad, Gilrs};

use super::Reading;

#[rustfmt::skip]
const BUTTONS: [Button; 16] = {
    use Button::*;
    [
        South, East, West, North, LeftTrigger, RightTrigger, LeftTrigger2, RightTrigger2,
        Select, Start, LeftThumb, RightThumb, DPadUp, DPadDown, DPadLeft, DPadRight,
    ]
};
const STICKS: [[Axis; 2]; 2] =
    [[Axis::LeftStickX, Axis::LeftStickY], [Axis::RightStickX, Axis::RightStickY]];

pub(super) struct Pads(Option<Gilrs>);

impl Default for Pads {
    fn default() -> Self {
        Self(Gilrs::new().ok())
    }
}

impl Pads {
    pub(super) fn read(&mut self) -> Vec<Reading> {
        let Some(gilrs) = &mut self.0 else { return Vec::new() };
        // A press counts even if it is over by now.
        let mut presses = Reading::default();
        while let Some(Event { event, .. }) = gilrs.next_event() {
            if let EventType::ButtonPressed(button, _) = event
                && !matches!(button, Button::LeftTrigger2 | Button::RightTrigger2)
                && let Some(position) = BUTTONS.iter().position(|known| *known == button)
            {
                presses.buttons[position] = 1.0;
            }
        }
        gilrs.gamepads().map(|(_, pad)| reading(&pad)).chain([presses]).collect()
    }
}

fn reading(pad: &Gamepad) -> Reading {
    Reading {
        buttons: BUTTONS.map(|button| pad.button_data(button).map_or(0.0, |it| it.value().into())),
        sticks: STICKS.map(|[x, y]| [pad.value(x), -pad.value(y)].map(f64::from)),
    }
}
