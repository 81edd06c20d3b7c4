//! Runs egui inside macroquad's window.

use egui_miniquad::EguiMq;
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton};
use macroquad::window::{InternalGlContext, get_internal_gl};

pub struct Gui {
    egui: EguiMq,
    subscriber: usize,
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
        Self { egui, subscriber: register_input_subscriber() }
    }

    /// Draws the interface over everything that has been drawn in this frame.
    pub fn frame(&mut self, mut interface: impl FnMut(&egui::Context)) {
        repeat_all_miniquad_input(&mut Bridge(Some(&mut self.egui)), self.subscriber);
        graphics().flush();
        let context = graphics().quad_context;
        self.egui.run(context, |_, egui| interface(egui));
        self.egui.draw(context);
    }

    /// Drops this frame's events, which would otherwise pile up.
    pub fn skip_frame(&mut self) {
        repeat_all_miniquad_input(&mut Bridge(None), self.subscriber);
    }
}

struct Bridge<'a>(Option<&'a mut EguiMq>);

impl Bridge<'_> {
    fn pass(&mut self, event: impl FnOnce(&mut EguiMq)) {
        self.0.as_deref_mut().map(event);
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
        self.pass(|egui| egui.char_event(character));
    }

    fn key_down_event(&mut self, code: KeyCode, modifiers: KeyMods, _is_repeat: bool) {
        self.pass(|egui| egui.key_down_event(code, with_key(modifiers, code, true)));
    }

    fn key_up_event(&mut self, code: KeyCode, modifiers: KeyMods) {
        self.pass(|egui| egui.key_up_event(code, with_key(modifiers, code, false)));
    }
}
