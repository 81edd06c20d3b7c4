//! Opens a window on the desktop, and plays in it until it is closed.

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use macroquad::input::{get_dropped_files, is_quit_requested, prevent_quit};
use macroquad::miniquad::conf::{Conf, LinuxBackend, Platform};
use macroquad::miniquad::window::dropped_file_path;
use macroquad::window::next_frame;

use super::{App, Pictures, Player, configuration};
use crate::platform::interrupt;

/// Plays until the window is closed, and then ends the program, since on some systems a window's loop
/// never returns. So this comes back only if no window could be opened.
pub fn play(mut app: impl App + 'static) -> NoWindow {
    let is_wayland_only = !names_display("DISPLAY") && names_display("WAYLAND_DISPLAY");
    let linux_backend =
        if is_wayland_only { LinuxBackend::WaylandOnly } else { LinuxBackend::X11Only };
    let [window_width, window_height] = first_size(app.play().world().catalog.screen.size);
    let conf = configuration(Conf {
        window_title: title(&app),
        window_width,
        window_height,
        platform: Platform { linux_backend, linux_wm_class: "wireplay", ..Platform::default() },
        ..Conf::default()
    });
    try_window(|on_open| {
        macroquad::Window::from_config(conf, async move {
            on_open();
            run(&mut app).await;
            let status = app.finish();
            drop(app);
            std::process::exit(status.into());
        })
    });
    NoWindow
}

pub(super) fn title(app: &impl App) -> String {
    app.play().world().catalog.name.replace(char::is_control, " ")
}

/// Runs a window's loop, which calls the function that it is given once the window is open. Returns whether
/// it did. miniquad and winit panic when the system lacks something, and have no way to ask first.
pub(super) fn try_window(run: impl FnOnce(fn())) -> bool {
    static HAS_OPENED: AtomicBool = AtomicBool::new(false);
    let has_opened = || HAS_OPENED.load(Ordering::Relaxed);
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if has_opened() {
            usual_hook(panic);
        }
    }));
    let on_open = || HAS_OPENED.store(true, Ordering::Relaxed);
    match panic::catch_unwind(AssertUnwindSafe(|| run(on_open))) {
        Err(panic) if has_opened() => panic::resume_unwind(panic),
        _ => has_opened(),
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
    let mut last_drop = None;
    while !is_quit_requested() && !interrupt::has_come() {
        player.clock.wait_for_step();
        take_drop(&mut pictures, &mut last_drop);
        if !player.frame(app, pictures.poll()) {
            return;
        }
        if app.take_picture_request() {
            pictures.choose();
        }
        next_frame().await;
    }
}

fn take_drop(pictures: &mut Pictures, last_drop: &mut Option<PathBuf>) {
    if let Some(dropped) = get_dropped_files().into_iter().next() {
        match dropped.bytes {
            Some(bytes) => pictures.decode(move || bytes),
            None => pictures.open(dropped.path.unwrap_or_default()),
        }
    }
    // On Windows miniquad notes a drop but sends no event, so only another path tells of one.
    if cfg!(windows)
        && let Some(path) = dropped_file_path(0)
        && last_drop.replace(path.clone()).as_ref() != Some(&path)
    {
        pictures.open(path);
    }
}

/// Whether `DISPLAY` or `WAYLAND_DISPLAY` names a display, which an empty one does not.
pub fn names_display(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|name| !name.is_empty())
}
