//! Keeps the window and the game agreed on whether it fills the display.

use super::App;
use crate::world::Input;

#[derive(Default)]
pub struct Fullscreen {
    is_on: bool,
    /// What the game said in the last frame. The window follows only its changes, so that the
    /// player can leave while a script is playing.
    of_game: bool,
    system: System,
}

impl Fullscreen {
    /// Takes in what the player has done, by Alt+Enter or through the system.
    pub fn hear(&mut self, is_toggled: bool, app: &mut impl App) {
        let is_on = self.system.state(app).unwrap_or(self.is_on) != is_toggled;
        if is_toggled {
            self.system.set(is_on, app);
        }
        if std::mem::replace(&mut self.is_on, is_on) != is_on {
            app.receive(Input::Fullscreen(is_on));
        }
    }

    /// Does what the game has asked for.
    pub fn follow(&mut self, app: &impl App) {
        let is_on = app.play().is_fullscreen();
        if std::mem::replace(&mut self.of_game, is_on) != is_on && is_on != self.is_on {
            self.is_on = is_on;
            self.system.set(is_on, app);
        }
    }

    /// A new play has begun, which must not change the window.
    pub fn restart(&mut self, app: &mut impl App) {
        self.of_game = app.play().is_fullscreen();
        if self.of_game != self.is_on {
            app.receive(Input::Fullscreen(self.is_on));
        }
    }
}

/// On X11 miniquad hides the window to change it, and cannot bring it back to its old size.
#[cfg(all(feature = "cli", target_os = "linux"))]
#[derive(Default)]
struct System {
    window: Option<super::x11::Window>,
    size: (f32, f32),
}

#[cfg(all(feature = "cli", target_os = "linux"))]
impl System {
    fn window(&mut self, app: &impl App) -> Option<&super::x11::Window> {
        if self.window.is_none() && super::names_display("DISPLAY") {
            self.window = super::x11::Window::focused(&super::desktop::title(app));
        }
        self.window.as_ref()
    }

    fn set(&mut self, is_on: bool, app: &impl App) {
        match self.window(app) {
            Some(window) => window.set_fullscreen(is_on),
            None => macroquad::window::set_fullscreen(is_on),
        }
    }

    /// The window manager is asked only when the window's size has changed.
    fn state(&mut self, app: &impl App) -> Option<bool> {
        let size = macroquad::miniquad::window::screen_size();
        let before = std::mem::replace(&mut self.size, size);
        if before == size || before == (0.0, 0.0) {
            return None;
        }
        self.window(app)?.is_fullscreen()
    }
}

#[cfg(not(all(feature = "cli", target_os = "linux")))]
#[derive(Default)]
struct System {}

#[cfg(not(any(all(feature = "cli", target_os = "linux"), target_arch = "wasm32")))]
impl System {
    fn set(&mut self, is_on: bool, _: &impl App) {
        macroquad::window::set_fullscreen(is_on);
    }

    fn state(&mut self, _: &impl App) -> Option<bool> {
        None
    }
}

#[cfg(target_arch = "wasm32")]
impl System {
    fn set(&mut self, is_on: bool, _: &impl App) {
        crate::platform::page::tell("setFullscreen", if is_on { "on" } else { "" });
    }

    fn state(&mut self, _: &impl App) -> Option<bool> {
        crate::platform::page::poll("isFullscreen").map(|answer| !answer.is_empty())
    }
}
