//! Turns the window's events into the game's inputs, in the order they came.

use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::input::{clear_input_queue, is_mouse_button_down, is_simulating_mouse_with_touch};
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton, TouchPhase};

use super::clock::now;
use super::keys::key;
use super::viewport::Viewport;
use super::wheel::Wheel;
use crate::content::format::Button;
use crate::platform::gamepads::Gamepads;
use crate::world::Input;

const BUTTONS: [(MouseButton, Button); 3] = [
    (MouseButton::Left, Button::Left),
    (MouseButton::Right, Button::Right),
    (MouseButton::Middle, Button::Middle),
];

#[derive(Default)]
pub struct Events {
    subscriber: usize,
    viewport: Viewport,
    /// Those of this frame.
    inputs: Vec<Input>,
    /// The touch that is the pointer. Others are ignored until it ends.
    finger: Option<u64>,
    wheel: Wheel,
    /// The keys that went down as part of a shortcut, and have not come up.
    shortcuts: Vec<KeyCode>,
    pub(super) gamepads: Gamepads,
    is_unfocused: bool,
    /// Whether Alt+Enter has been pressed, until that is taken.
    pub toggles_fullscreen: bool,
}

impl Events {
    pub fn new() -> Self {
        Self { subscriber: register_input_subscriber(), ..Self::default() }
    }

    /// The inputs since the last frame.
    pub fn take(&mut self, viewport: Viewport) -> Vec<Input> {
        self.viewport = viewport;
        repeat_all_miniquad_input(self, self.subscriber);
        self.drop_false_releases();
        let mut inputs = std::mem::take(&mut self.inputs);
        self.gamepads.poll(!self.is_unfocused, &mut inputs);
        // macroquad also keeps every typed character for a way of reading them that we do not use.
        clear_input_queue();
        inputs
    }

    fn button(
        &mut self,
        pressed: MouseButton,
        position: [f32; 2],
        input: fn([f64; 2], Button) -> Input,
    ) {
        let button = BUTTONS.into_iter().find(|(known, _)| *known == pressed);
        self.inputs
            .extend(button.map(|(_, button)| input(self.viewport.to_game(position), button)));
    }

    /// macroquad reports a release when a drag comes back into the window with its button still down.
    /// So a release is true only if a press comes next, or nothing does and the button is up.
    fn drop_false_releases(&mut self) {
        for (known, button) in BUTTONS {
            let mut is_up_after = !is_mouse_button_down(known);
            self.inputs.reverse();
            self.inputs.retain(|input| match *input {
                Input::PointerUp(_, it) if it == button => std::mem::take(&mut is_up_after),
                Input::PointerDown(_, it) if it == button => {
                    is_up_after = true;
                    true
                }
                _ => true,
            });
            self.inputs.reverse();
        }
    }
}

impl EventHandler for Events {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        // A mouse can report a thousand times a second, and a step has use for only the last.
        self.inputs.pop_if(|last| matches!(last, Input::PointerMove(_)));
        self.inputs.push(Input::PointerMove(self.viewport.to_game([x, y])));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.button(button, [x, y], Input::PointerDown);
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.button(button, [x, y], Input::PointerUp);
    }

    fn mouse_wheel_event(&mut self, x: f32, y: f32) {
        self.inputs.extend(self.wheel.turn([x, y], now()).map(Input::Wheel));
    }

    /// Unless told not to, macroquad repeats every finger's touch as mouse events, all but its cancelling.
    fn touch_event(&mut self, phase: TouchPhase, id: u64, x: f32, y: f32) {
        if phase == TouchPhase::Started {
            self.finger.get_or_insert(id);
        }
        if self.finger != Some(id) {
            return;
        }
        self.finger.take_if(|_| matches!(phase, TouchPhase::Ended | TouchPhase::Cancelled));
        match phase {
            TouchPhase::Cancelled => self.inputs.push(Input::PointerCancel),
            _ if is_simulating_mouse_with_touch() => {}
            TouchPhase::Started => self.mouse_button_down_event(MouseButton::Left, x, y),
            TouchPhase::Moved => self.mouse_motion_event(x, y),
            TouchPhase::Ended => self.mouse_button_up_event(MouseButton::Left, x, y),
        }
    }

    fn char_event(&mut self, character: char, modifiers: KeyMods, _is_repeat: bool) {
        // Windows reports AltGr, which types characters, as Control and Alt together.
        let is_shortcut = modifiers.logo || (modifiers.ctrl && !modifiers.alt);
        // macOS gives arrows and function keys characters in the private use area.
        if !is_shortcut
            && !character.is_control()
            && !('\u{E000}'..='\u{F8FF}').contains(&character)
        {
            self.inputs.push(Input::Text(character.into()));
        }
    }

    /// A key that was released in another window comes back as a repeat, so repeats are passed on.
    /// The game ignores the press of a key that it knows to be held.
    fn key_down_event(&mut self, code: KeyCode, modifiers: KeyMods, is_repeat: bool) {
        let is_alt_enter = modifiers.alt && matches!(code, KeyCode::Enter | KeyCode::KpEnter);
        self.toggles_fullscreen ^= is_alt_enter && !is_repeat;
        // A shortcut is not the game's, even if its key outlasts Cmd or Alt.
        let is_shortcut =
            modifiers.logo || is_alt_enter || (is_repeat && self.shortcuts.contains(&code));
        self.shortcuts.retain(|known| *known != code);
        if is_shortcut {
            return self.shortcuts.push(code);
        }
        // Control may have gone down before the window had the keys.
        let control = key(KeyCode::LeftControl).filter(|_| modifiers.ctrl && !modifiers.alt);
        self.inputs.extend(control.into_iter().chain(key(code)).map(Input::KeyDown));
    }

    fn key_up_event(&mut self, code: KeyCode, modifiers: KeyMods) {
        self.shortcuts.retain(|known| *known != code);
        // Caps Lock may have been made a Control key.
        let is_control = code == KeyCode::CapsLock && !modifiers.ctrl;
        let code = if is_control { KeyCode::LeftControl } else { code };
        self.inputs.extend(key(code).map(Input::KeyUp));
    }

    /// This is how miniquad reports lost focus. No release of a held key follows it.
    fn window_minimized_event(&mut self) {
        self.finger = None;
        self.is_unfocused = true;
        self.gamepads.forget();
        self.inputs.push(Input::FocusLost);
    }

    fn window_restored_event(&mut self) {
        self.is_unfocused = false;
    }
}
