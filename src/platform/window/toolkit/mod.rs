//! Windows with an egui interface, through eframe, and what it takes to show a game in one.

mod egui_card;
mod inputs;

use eframe::NativeOptions;
use egui::{Context, IconData, Theme, ViewportBuilder};

pub use egui_card::KeptPainter;
pub use inputs::{GameInputs, is_function_key, notches, pressed_key};

use super::NoWindow;
use super::desktop::try_window;

/// What these windows load on X11, and a game's window does not.
pub const X11_LIBRARIES: &str = "the libraries libxkbcommon-x11, libXcursor and libX11-xcb";

/// Shows an interface until its window is closed.
pub fn open<'a, A: eframe::App + 'a>(
    title: &str,
    size: [f32; 2],
    make: impl FnOnce(&Context) -> A + 'a,
) -> Result<(), NoWindow> {
    let viewport = ViewportBuilder::default().with_title(title).with_inner_size(size);
    let options = NativeOptions {
        viewport: viewport.with_app_id("wireplay").with_icon(IconData::default()),
        // A game's colours must be those of its own window.
        dithering: false,
        // X11 is preferred, as it is for games. On Wayland winit takes no dropped files.
        #[cfg(target_os = "linux")]
        event_loop_builder: Some(Box::new(|builder| {
            if super::names_display("DISPLAY") {
                winit::platform::x11::EventLoopBuilderExtX11::with_x11(builder);
            }
        })),
        ..NativeOptions::default()
    };
    let has_opened = try_window(|on_open| {
        let create: eframe::AppCreator = Box::new(move |creation| {
            on_open();
            creation.egui_ctx.set_theme(Theme::Dark);
            Ok(Box::new(make(&creation.egui_ctx)))
        });
        let _ = eframe::run_native(title, options, create);
    });
    has_opened.then_some(()).ok_or(NoWindow)
}
