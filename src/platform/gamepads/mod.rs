//! Gamepads, which act together as one. Each system gives readings, and their changes become inputs.
//!
//! It never knows what a button does.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_arch = "wasm32", path = "browser.rs")]
#[cfg_attr(not(any(target_os = "linux", target_arch = "wasm32")), path = "portable.rs")]
mod system;

use crate::base::Key;
use crate::content::format::Side;
use crate::world::Input;

/// One gamepad at one moment, laid out as the W3C's standard gamepad.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Reading {
    /// From 0 to 1, in the order of [`Key::of_pad`].
    buttons: [f64; 16],
    /// To the right and downward, from -1 to 1.
    sticks: [[f64; 2]; 2],
}

impl Reading {
    /// Takes whatever is further down, or further tilted, on either.
    fn with(mut self, other: Reading) -> Reading {
        for (own, other) in self.buttons.iter_mut().zip(other.buttons) {
            *own = own.max(rounded(other, other));
        }
        let length = |[x, y]: [f64; 2]| (x * x + y * y).sqrt();
        for (own, other) in self.sticks.iter_mut().zip(other.sticks) {
            if length(other) > length(*own) {
                *own = other.map(|along| rounded(along, length(other)));
            }
        }
        self
    }
}

/// Keeps a recording short: hundredths are enough, and a stick that trembles at rest is at rest.
fn rounded(along: f64, distance: f64) -> f64 {
    if distance > Input::DEAD_ZONE { (along.clamp(-1.0, 1.0) * 100.0).round() / 100.0 } else { 0.0 }
}

#[derive(Default)]
pub struct Gamepads {
    system: system::Pads,
    /// What the game has been told.
    told: Reading,
}

impl Gamepads {
    /// Adds what has changed since the last call. A game that is not `heard` has let go of everything.
    pub fn poll(&mut self, is_heard: bool, inputs: &mut Vec<Input>) {
        let pads = self.system.read();
        match is_heard {
            true => tell(&mut self.told, pads, inputs),
            false => self.forget(),
        }
    }

    /// The game has let go of everything, so what is still down must be told again.
    pub fn forget(&mut self) {
        self.told = Reading::default();
    }
}

fn tell(told: &mut Reading, pads: Vec<Reading>, inputs: &mut Vec<Input>) {
    let now = pads.into_iter().fold(Reading::default(), Reading::with);
    let before = std::mem::replace(told, now);
    for (position, (now, before)) in now.buttons.into_iter().zip(before.buttons).enumerate() {
        let key = Key::of_pad(position);
        inputs.extend(match Side::ALL.into_iter().find(|side| side.trigger() == key) {
            Some(side) => (now != before).then_some(Input::Trigger(side, now)),
            None if (now > 0.5) == (before > 0.5) => None,
            None if now > 0.5 => Some(Input::KeyDown(key)),
            None => Some(Input::KeyUp(key)),
        });
    }
    for (side, (now, before)) in
        Side::ALL.into_iter().zip(now.sticks.into_iter().zip(before.sticks))
    {
        inputs.extend((now != before).then_some(Input::Stick(side, now)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The inputs for a change to these readings, as text.
    pub(super) fn told(state: &mut Reading, pads: &[Reading]) -> String {
        let mut inputs = Vec::new();
        tell(state, pads.into(), &mut inputs);
        let shown = |input: Input| match input {
            Input::KeyDown(key) => format!("+{key}"),
            Input::KeyUp(key) => format!("-{key}"),
            other => format!("{other:?}"),
        };
        Vec::from_iter(inputs.into_iter().map(shown)).join(" ")
    }

    #[test]
    fn several_pads_act_as_one_and_an_unplugged_one_lets_go() {
        let [mut state, mut first, mut second] = [Reading::default(); 3];
        (first.buttons[0], first.sticks[0]) = (1.0, [0.05, -0.1]);
        assert_eq!(told(&mut state, &[first]), "+PadSouth");
        (second.buttons[0], second.buttons[7], second.sticks[0]) = (1.0, 0.5, [0.6049, 0.0]);
        assert_eq!(
            told(&mut state, &[first, second]),
            "Trigger(Right, 0.5) Stick(Left, [0.6, 0.0])"
        );
        assert_eq!(told(&mut state, &[second]), "");
        assert_eq!(told(&mut state, &[]), "-PadSouth Trigger(Right, 0.0) Stick(Left, [0.0, 0.0])");
    }
}
