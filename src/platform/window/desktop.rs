//! Opens a window on the desktop, and plays in it until it is closed.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};

use macroquad::input::{is_quit_requested, prevent_quit};
use macroquad::miniquad::conf::{Conf, LinuxBackend, Platform};
use macroquad::window::next_frame;

use super::{App, Pictures, Player, configuration};
use crate::platform::interrupt;

/// Plays until the window is closed, and then ends the program.
pub fn play(mut app: impl App + 'static) -> NoWindow {
    open(title(&app), first_size(app.play().world().catalog.screen.size), async move {
        run(&mut app).await;
        app.finish()
    })
}

pub(super) fn title(app: &impl App) -> String {
    app.play().world().catalog.name.replace(char::is_control, " ")
}

/// Runs `frames` in a window, and then ends the program with the status that it gives, since on some
/// systems a window's loop never returns. So this comes back only if no window could be opened.
pub fn open(
    window_title: String,
    [window_width, window_height]: [i32; 2],
    frames: impl Future<Output = u8> + 'static,
) -> NoWindow {
    static HAS_OPENED: AtomicBool = AtomicBool::new(false);
    let is_wayland_only = !names_display("DISPLAY") && names_display("WAYLAND_DISPLAY");
    let linux_backend =
        if is_wayland_only { LinuxBackend::WaylandOnly } else { LinuxBackend::X11Only };
    let conf = configuration(Conf {
        window_title,
        window_width,
        window_height,
        platform: Platform { linux_backend, linux_wm_class: "wireplay", ..Platform::default() },
        ..Conf::default()
    });
    // miniquad panics when it finds no display or no OpenGL, and has no way to ask first.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if HAS_OPENED.load(Ordering::Relaxed) {
            usual_hook(panic);
        }
    }));
    let frames = async move {
        HAS_OPENED.store(true, Ordering::Relaxed);
        std::process::exit(frames.await.into());
    };
    match panic::catch_unwind(AssertUnwindSafe(|| macroquad::Window::from_config(conf, frames))) {
        Err(panic) if HAS_OPENED.load(Ordering::Relaxed) => panic::resume_unwind(panic),
        _ => NoWindow,
    }
}

#[derive(Debug)]
pub struct NoWindow;

impl NoWindow {
    pub const MESSAGE: &str = "cannot open a window: there is no display, or it has no OpenGL";
}

/// The game's own size, or a whole multiple of it if that is too small to play in.
fn first_size([width, height]: [u32; 2]) -> [i32; 2] {
    let times = (800 / width).min(600 / height).max(1);
    [width, height].map(|side| (side * times) as i32)
}

async fn run(app: &mut impl App) {
    prevent_quit();
    let (mut player, mut pictures) = (Player::new(), Pictures::default());
    while !is_quit_requested() && !interrupt::has_come() {
        player.clock.wait_for_step();
        if !player.frame(app, pictures.chooser.is_in_window(), pictures.poll()) {
            return;
        }
        if app.take_picture_request() {
            pictures.chooser.open();
        }
        pictures.chooser.draw();
        next_frame().await;
    }
}

/// Whether `DISPLAY` or `WAYLAND_DISPLAY` names a display, which an empty one does not.
pub fn names_display(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|name| !name.is_empty())
}
