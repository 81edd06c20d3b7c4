//! Changes the window's title, which miniquad can set only once.

#[cfg(target_os = "linux")]
use super::x11;

/// On X11 the window is found by its first title, through a connection of our own. Elsewhere the
/// title stays as it was at first.
pub struct Title {
    shown: String,
    #[cfg(target_os = "linux")]
    window: Option<Option<x11::Window>>,
}

impl Title {
    pub fn new(title: &str) -> Self {
        let is_x11 = cfg!(target_os = "linux") && super::names_display("DISPLAY");
        Self {
            // The number tells this window from that of another process.
            shown: if is_x11 { format!("wireplay {}", std::process::id()) } else { title.into() },
            #[cfg(target_os = "linux")]
            window: None,
        }
    }

    /// What to open the window with.
    pub fn first(&self) -> String {
        self.shown.clone()
    }

    pub fn set(&mut self, title: &str) {
        if title == self.shown {
            return;
        }
        #[cfg(target_os = "linux")]
        if let Some(window) = self.window.get_or_insert_with(|| x11::Window::titled(&self.shown)) {
            window.set_title(title);
        }
        self.shown = title.into();
    }
}
