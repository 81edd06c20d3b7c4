//! Runs egui inside macroquad's window.

use egui_miniquad::EguiMq;
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::window::clipboard_get;
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton};
use macroquad::window::{InternalGlContext, get_internal_gl};

pub struct Gui {
    egui: EguiMq,
    subscriber: usize,
    pub hearing: Hearing,
}

/// Which of the window's events the interface is given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hearing {
    All,
    /// The pointer, the function keys and keys with Control; the other keys are the game's.
    Shortcuts,
    Nothing,
}

#[expect(unsafe_code, reason = "macroquad gives its graphics context in no other way")]
fn graphics() -> InternalGlContext<'static> {
    // SAFETY: this runs on the window's thread, and each caller drops the context before it calls
    // into macroquad again.
    unsafe { get_internal_gl() }
}

impl Gui {
    pub fn new() -> Self {
        let egui = EguiMq::new(graphics().quad_context);
        egui.egui_ctx().set_theme(egui::Theme::Dark);
        Self { egui, subscriber: register_input_subscriber(), hearing: Hearing::All }
    }

    pub fn context(&self) -> egui::Context {
        self.egui.egui_ctx().clone()
    }

    /// Draws the interface over everything that has been drawn in this frame.
    pub fn frame(&mut self, mut interface: impl FnMut(&egui::Context)) {
        let mut extras = self.pass_events(self.hearing);
        graphics().flush();
        let context = graphics().quad_context;
        self.egui.run(context, |_, egui| {
            egui.input_mut(|input| input.events.append(&mut extras));
            interface(egui);
        });
        self.egui.draw(context);
    }

    /// Drops this frame's events, which would otherwise pile up.
    pub fn skip_frame(&mut self) {
        self.pass_events(Hearing::Nothing);
    }

    fn pass_events(&mut self, hearing: Hearing) -> Vec<egui::Event> {
        let mut bridge = Bridge { egui: &mut self.egui, hearing, extras: Vec::new() };
        repeat_all_miniquad_input(&mut bridge, self.subscriber);
        bridge.extras
    }
}

struct Bridge<'a> {
    egui: &'a mut EguiMq,
    hearing: Hearing,
    /// What egui-miniquad drops or mistakes: function keys, and pasting.
    extras: Vec<egui::Event>,
}

impl Bridge<'_> {
    fn pass(&mut self, event: impl FnOnce(&mut EguiMq)) {
        if self.hearing != Hearing::Nothing {
            event(self.egui);
        }
    }
}

/// X11 gives the modifiers as they were before the event, even for a modifier's own key.
fn with_key(mut modifiers: KeyMods, code: KeyCode, is_down: bool) -> KeyMods {
    match code {
        KeyCode::LeftControl | KeyCode::RightControl => modifiers.ctrl = is_down,
        KeyCode::LeftShift | KeyCode::RightShift => modifiers.shift = is_down,
        KeyCode::LeftAlt | KeyCode::RightAlt => modifiers.alt = is_down,
        _ => {}
    }
    modifiers
}

impl EventHandler for Bridge<'_> {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.pass(|egui| egui.mouse_motion_event(x, y));
    }

    /// Systems disagree a hundredfold on the size of one notch.
    fn mouse_wheel_event(&mut self, across: f32, down: f32) {
        self.pass(|egui| egui.mouse_wheel_event(across.clamp(-1.0, 1.0), down.clamp(-1.0, 1.0)));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.pass(|egui| egui.mouse_button_down_event(button, x, y));
    }

    /// macroquad reports the pointer coming into the window as the release of an unknown button.
    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        if button != MouseButton::Unknown {
            self.pass(|egui| egui.mouse_button_up_event(button, x, y));
        }
    }

    fn char_event(&mut self, character: char, _: KeyMods, _is_repeat: bool) {
        if self.hearing == Hearing::All {
            self.egui.char_event(character);
        }
    }

    fn key_down_event(&mut self, code: KeyCode, before: KeyMods, _is_repeat: bool) {
        let (modifiers, name) = (with_key(before, code, true), format!("{code:?}"));
        let is_command = if cfg!(target_os = "macos") { modifiers.logo } else { modifiers.ctrl };
        let function_key =
            egui::Key::from_name(&name).filter(|_| name.len() > 1 && name.starts_with('F'));
        match function_key {
            _ if self.hearing == Hearing::Nothing => {}
            Some(key) => {
                let modifiers = egui::Modifiers { shift: modifiers.shift, ..Default::default() };
                self.extras.push(egui::Event::Key {
                    key,
                    physical_key: None,
                    pressed: true,
                    repeat: false,
                    modifiers,
                });
            }
            None if is_command && code == KeyCode::V => {
                self.extras.extend(clipboard_get().map(egui::Event::Paste))
            }
            None if is_command || self.hearing == Hearing::All => {
                self.egui.key_down_event(code, modifiers)
            }
            None => {}
        }
    }

    fn key_up_event(&mut self, code: KeyCode, modifiers: KeyMods) {
        self.egui.key_up_event(code, with_key(modifiers, code, false));
    }

    /// Focus is lost, and no release follows for the Alt of an Alt+Tab.
    fn window_minimized_event(&mut self) {
        self.egui.key_up_event(KeyCode::Unknown, KeyMods::default());
    }
}
