//! Turns egui's events into the inputs of a game that is shown in the interface. Function keys and
//! shortcuts are the interface's, and give none.

use egui::{Event, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchPhase, Vec2};

use crate::base::Key;
use crate::content::format::Button;
use crate::platform::gamepads::Gamepads;
use crate::platform::window::clock::now;
use crate::platform::window::wheel::Wheel;
use crate::world::Input;

/// How far a touchpad scrolls, in points, for one notch of a wheel.
const NOTCH: f32 = 50.0;

/// A turn of the wheel, to the left and upward.
pub fn notches(unit: MouseWheelUnit, delta: Vec2) -> Vec2 {
    if unit == MouseWheelUnit::Point { delta / NOTCH } else { delta }
}

pub fn is_function_key(key: egui::Key) -> bool {
    (egui::Key::F1..=egui::Key::F35).contains(&key)
}

#[derive(Default)]
pub struct GameInputs {
    /// The keys that are down, by their places. A key's meaning may change before it comes up.
    held: Vec<(egui::Key, Key)>,
    /// egui has this among its modifiers only on macOS.
    is_super_down: bool,
    wheel: Wheel,
    gamepads: Gamepads,
}

impl GameInputs {
    /// What has changed on the gamepads.
    pub fn poll(&mut self, is_heard: bool) -> Vec<Input> {
        let mut inputs = Vec::new();
        self.gamepads.poll(is_heard, &mut inputs);
        inputs
    }

    pub fn translate(
        &mut self,
        event: &Event,
        to_game: impl Fn(Pos2) -> [f64; 2],
    ) -> Option<Input> {
        match *event {
            Event::PointerMoved(point) => Some(Input::PointerMove(to_game(point))),
            Event::PointerButton { pos, button, pressed, .. } => {
                let button = match button {
                    PointerButton::Primary => Button::Left,
                    PointerButton::Secondary => Button::Right,
                    PointerButton::Middle => Button::Middle,
                    _ => return None,
                };
                let input = if pressed { Input::PointerDown } else { Input::PointerUp };
                Some(input(to_game(pos), button))
            }
            Event::Touch { phase: TouchPhase::Cancel, .. } => Some(Input::PointerCancel),
            Event::MouseWheel { unit, delta, .. } => {
                self.wheel.turn_by((-notches(unit, delta)).into(), now()).map(Input::Wheel)
            }
            Event::Text(ref text) if !self.is_super_down => Some(Input::Text(text.as_str().into())),
            Event::Key { key, physical_key, pressed, modifiers, .. } => {
                self.key(key, physical_key.unwrap_or(key), pressed, modifiers)
            }
            Event::WindowFocused(false) => {
                (self.held, self.is_super_down) = (Vec::new(), false);
                Some(Input::FocusLost)
            }
            _ => None,
        }
    }

    fn key(
        &mut self,
        meaning: egui::Key,
        place: egui::Key,
        is_down: bool,
        modifiers: Modifiers,
    ) -> Option<Input> {
        if matches!(place, egui::Key::SuperLeft | egui::Key::SuperRight) {
            self.is_super_down = is_down;
        }
        let held = self.held.iter().position(|(known, _)| *known == place);
        let held = held.map(|at| self.held.swap_remove(at).1);
        if !is_down {
            return held.map(Input::KeyUp);
        }
        let is_shortcut = modifiers.ctrl
            || modifiers.command
            || self.is_super_down
            || (modifiers.alt && meaning == egui::Key::Enter);
        let named = pressed_key(meaning, place, modifiers);
        let key = held.or(named.filter(|_| !is_shortcut))?;
        self.held.push((place, key));
        Some(Input::KeyDown(key))
    }
}

/// What a game calls the key at `place`, which has this `meaning` in the keyboard's layout.
pub fn pressed_key(meaning: egui::Key, place: egui::Key, modifiers: Modifiers) -> Option<Key> {
    // As in a game's own window, only X11 goes by the layout, and Shift changes no key.
    let is_letter = (egui::Key::A..=egui::Key::Z).contains(&meaning);
    let is_by_layout = cfg!(target_os = "linux") && (is_letter || !modifiers.shift);
    game_key(meaning).filter(|_| is_by_layout).or(game_key(place))
}

fn game_key(key: egui::Key) -> Option<Key> {
    use egui::Key::*;
    Key::named(match key {
        Equals => "Equal",
        Quote => "Apostrophe",
        Backtick => "Backquote",
        OpenBracket => "LeftBracket",
        CloseBracket => "RightBracket",
        ShiftLeft | ShiftRight => "Shift",
        AltLeft | AltRight => "Alt",
        _ if is_function_key(key) => return None,
        _ => key.name(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_of_a_game_can_be_pressed_but_those_of_the_interface() {
        let reached = Vec::from_iter(egui::Key::ALL.iter().filter_map(|key| game_key(*key)));
        let keyboard = Key::NAMES.iter().take_while(|name| !name.starts_with("Pointer"));
        let missed = keyboard.filter(|name| !reached.contains(&Key::named(name).unwrap()));
        assert_eq!(
            Vec::from_iter(missed.copied()).join(" "),
            "Control F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12"
        );
    }

    #[test]
    fn a_key_comes_up_as_it_went_down_and_a_shortcut_is_no_key() {
        use egui::Key::{Num7, S, Slash};
        let (mut inputs, seven) = (GameInputs::default(), Key::named("7").unwrap());
        assert!(
            matches!(inputs.key(Slash, Num7, true, Modifiers::SHIFT), Some(Input::KeyDown(key)) if key == seven)
        );
        assert!(
            matches!(inputs.key(Slash, Num7, false, Modifiers::NONE), Some(Input::KeyUp(key)) if key == seven)
        );
        assert!(
            [true, false]
                .iter()
                .all(|&is_down| inputs.key(S, S, is_down, Modifiers::CTRL).is_none())
        );
    }
}
