//! Runs egui inside macroquad's window.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use egui_miniquad::EguiMq;
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::window::clipboard_get;
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton};
use macroquad::window::{InternalGlContext, get_internal_gl};

pub struct Gui {
    egui: EguiMq,
    subscriber: usize,
    /// The events that egui has not been given yet.
    queue: VecDeque<Event>,
    last_event: Instant,
    pub filter: EventFilter,
}

/// Which of the window's events the interface is given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EventFilter {
    All,
    /// The pointer, the function keys and keys with Control; the other keys are the game's.
    Shortcuts,
    Nothing,
}

#[derive(Clone, Copy)]
enum Event {
    Move([f32; 2]),
    Wheel([f32; 2]),
    Press(MouseButton, [f32; 2]),
    Release(MouseButton, [f32; 2]),
    Character(char),
    KeyDown(KeyCode, KeyMods),
    KeyUp(KeyCode, KeyMods),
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
        let subscriber = register_input_subscriber();
        Self {
            egui,
            subscriber,
            queue: VecDeque::new(),
            last_event: Instant::now(),
            filter: EventFilter::All,
        }
    }

    pub fn context(&self) -> egui::Context {
        self.egui.egui_ctx().clone()
    }

    pub fn quiet_time(&self) -> Duration {
        self.last_event.elapsed()
    }

    /// Draws the interface over everything that has been drawn in this frame.
    pub fn frame(&mut self, mut interface: impl FnMut(&egui::Context)) {
        repeat_all_miniquad_input(self, self.subscriber);
        if !self.queue.is_empty() {
            self.last_event = Instant::now();
        }
        let count = due(&self.queue, self.egui.egui_ctx().wants_keyboard_input());
        let events = self.queue.drain(..count);
        let mut extras: Vec<_> = events.filter_map(|event| pass(&mut self.egui, event)).collect();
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
        let earlier = self.queue.len();
        repeat_all_miniquad_input(self, self.subscriber);
        self.queue.truncate(earlier);
    }

    fn hear(&mut self, event: Event) {
        self.queue.extend((self.filter != EventFilter::Nothing).then_some(event));
    }
}

/// How many events one frame may be given. egui takes a frame's events in no order, so in a slow
/// frame a click or a command would overtake what was typed before it.
fn due(queue: &VecDeque<Event>, is_typing: bool) -> usize {
    let (mut has_typed, mut has_pressed) = (false, false);
    for (at, event) in queue.iter().enumerate() {
        match *event {
            Event::Move(_) | Event::KeyUp(..) if has_pressed => return at,
            Event::Move(_) | Event::Wheel(_) | Event::KeyUp(..) => {}
            Event::Character(_) if has_pressed => return at,
            Event::Character(_) => has_typed = true,
            Event::KeyDown(code, modifiers) if is_typing && is_text(code, modifiers) => {}
            Event::Press(..) | Event::KeyDown(..) if has_typed || has_pressed => return at,
            Event::Press(..) => has_pressed = true,
            // A drag must be seen to start before it ends.
            Event::Release(..) if at > 0 && !has_pressed => return at,
            Event::Release(..) => return at + 1,
            Event::KeyDown(..) => {
                return at
                    + 1
                    + usize::from(matches!(queue.get(at + 1), Some(Event::Character(_))));
            }
        }
    }
    queue.len()
}

fn is_command(modifiers: KeyMods) -> bool {
    if cfg!(target_os = "macos") { modifiers.logo } else { modifiers.ctrl }
}

/// Whether a key only types. miniquad numbers keys as X11 does, with characters first.
fn is_text(code: KeyCode, modifiers: KeyMods) -> bool {
    let is_shift = matches!(code, KeyCode::LeftShift | KeyCode::RightShift);
    !is_command(modifiers) && ((code as u16) < 0xFF00 || is_shift)
}

fn function_key(code: KeyCode) -> Option<egui::Key> {
    let name = format!("{code:?}");
    egui::Key::from_name(&name).filter(|_| name.len() > 1 && name.starts_with('F'))
}

/// Gives back what egui-miniquad would drop or mistake: function keys, and pasting.
fn pass(egui: &mut EguiMq, event: Event) -> Option<egui::Event> {
    match event {
        Event::Move([x, y]) => egui.mouse_motion_event(x, y),
        Event::Wheel([across, down]) => egui.mouse_wheel_event(across, down),
        Event::Press(button, [x, y]) => egui.mouse_button_down_event(button, x, y),
        Event::Release(button, [x, y]) => egui.mouse_button_up_event(button, x, y),
        Event::Character(character) => egui.char_event(character),
        Event::KeyUp(code, modifiers) => egui.key_up_event(code, modifiers),
        Event::KeyDown(KeyCode::V, modifiers) if is_command(modifiers) => {
            return clipboard_get().map(egui::Event::Paste);
        }
        Event::KeyDown(code, modifiers) if let Some(key) = function_key(code) => {
            let modifiers = egui::Modifiers { shift: modifiers.shift, ..Default::default() };
            let (physical_key, pressed, repeat) = (None, true, false);
            return Some(egui::Event::Key { key, physical_key, pressed, repeat, modifiers });
        }
        Event::KeyDown(KeyCode::KpEnter, modifiers) => {
            egui.key_down_event(KeyCode::Enter, modifiers)
        }
        Event::KeyDown(code, modifiers) => egui.key_down_event(code, modifiers),
    }
    None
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

impl EventHandler for Gui {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.hear(Event::Move([x, y]));
    }

    /// Systems disagree a hundredfold on the size of one notch.
    fn mouse_wheel_event(&mut self, across: f32, down: f32) {
        self.hear(Event::Wheel([across, down].map(|along| along.clamp(-1.0, 1.0))));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.hear(Event::Press(button, [x, y]));
    }

    /// macroquad reports the pointer coming into the window as the release of an unknown button.
    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        if button != MouseButton::Unknown {
            self.hear(Event::Release(button, [x, y]));
        }
    }

    fn char_event(&mut self, character: char, _: KeyMods, _is_repeat: bool) {
        if self.filter == EventFilter::All {
            self.hear(Event::Character(character));
        }
    }

    /// A held key must not run ahead of the frames.
    fn key_down_event(&mut self, code: KeyCode, modifiers: KeyMods, is_repeat: bool) {
        let modifiers = with_key(modifiers, code, true);
        let is_queued =
            |event: &Event| matches!(event, Event::KeyDown(queued, _) if *queued == code);
        let is_shortcut = is_command(modifiers) || function_key(code).is_some();
        if (is_shortcut || self.filter == EventFilter::All)
            && !(is_repeat && self.queue.iter().any(is_queued))
        {
            self.hear(Event::KeyDown(code, modifiers));
        }
    }

    fn key_up_event(&mut self, code: KeyCode, modifiers: KeyMods) {
        self.hear(Event::KeyUp(code, with_key(modifiers, code, false)));
    }

    /// Focus is lost, and no release follows for the Alt of an Alt+Tab.
    fn window_minimized_event(&mut self) {
        self.hear(Event::KeyUp(KeyCode::Unknown, KeyMods::default()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_click_or_a_command_has_a_frame_to_itself() {
        let key = |code| Event::KeyDown(code, KeyMods::default());
        let (press, release) = (
            Event::Press(MouseButton::Left, [0.0; 2]),
            Event::Release(MouseButton::Left, [0.0; 2]),
        );
        let typed =
            [key(KeyCode::A), Event::Character('a'), key(KeyCode::B), Event::Character('b')];
        let drag = [press, Event::Move([9.0; 2]), release];
        let mut queue =
            VecDeque::from([&[press, release][..], &typed, &[key(KeyCode::Enter)], &drag].concat());
        let frames = std::iter::from_fn(|| {
            Some(queue.drain(..due(&queue, true)).count()).filter(|count| *count > 0)
        });
        assert_eq!(frames.collect::<Vec<_>>(), [2, 4, 1, 1, 1, 1]);
    }
}
