//! The macroquad window: it draws the world's figures, forwards events and keeps time.

mod banner;
mod batch;
mod chooser;
mod clock;
mod events;
mod gui;
mod keys;
mod painter;
mod pictures;
mod textures;
#[cfg(feature = "cli")]
mod title;
mod viewport;

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};

use macroquad::input::{is_quit_requested, prevent_quit};
use macroquad::miniquad::conf::{Conf, LinuxBackend, Platform};
use macroquad::window::next_frame;

pub use banner::Notice;
pub use clock::Clock;
pub use events::Events;
pub use gui::{Gui, Hearing};
pub use painter::Painter;
pub use pictures::Pictures;
#[cfg(feature = "cli")]
pub use title::Title;
pub use viewport::Viewport;

use self::batch::Batch;
use crate::base::Key;
use crate::game::Play;
use crate::world::{DrawingOrder, Input};

/// What the window plays, and what happens around each step.
pub trait Host {
    fn play(&self) -> &Play;

    /// Comes between steps, before a frame's inputs.
    fn begin_frame(&mut self);

    fn receive(&mut self, input: Input);

    fn restart(&mut self);

    /// What to show over the game in this frame.
    fn notices(&mut self) -> Vec<Notice>;

    /// Runs one step. Gives false when there is to be no other.
    fn step(&mut self) -> bool;

    /// Whether the game has asked for a picture chooser since this was last called.
    fn take_picture_request(&mut self) -> bool;

    /// Gives the program's exit status.
    fn finish(&mut self) -> u8;
}

/// Plays until the window is closed, and then ends the program.
pub fn play(mut host: impl Host + 'static) -> NoWindow {
    let catalog = &host.play().world().catalog;
    open(catalog.name.replace(char::is_control, " "), first_size(catalog.screen.size), async move {
        run(&mut host).await;
        host.finish()
    })
}

/// Runs `frames` in a window, and then ends the program with the status that it gives, since on some
/// systems a window's loop never returns. So this comes back only if no window could be opened.
pub fn open(
    window_title: String,
    [window_width, window_height]: [i32; 2],
    frames: impl Future<Output = u8> + 'static,
) -> NoWindow {
    static HAS_OPENED: AtomicBool = AtomicBool::new(false);
    let is_wayland_only =
        std::env::var_os("DISPLAY").is_none() && std::env::var_os("WAYLAND_DISPLAY").is_some();
    let linux_backend =
        if is_wayland_only { LinuxBackend::WaylandOnly } else { LinuxBackend::X11Only };
    let miniquad_conf = Conf {
        window_title,
        window_width,
        window_height,
        high_dpi: true,
        platform: Platform { linux_backend, linux_wm_class: "wireplay", ..Platform::default() },
        icon: None,
        ..Conf::default()
    };
    let conf = macroquad::conf::Conf {
        draw_call_vertex_capacity: Batch::VERTEX_CAPACITY,
        draw_call_index_capacity: Batch::INDEX_CAPACITY,
        ..miniquad_conf.into()
    };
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

async fn run(host: &mut impl Host) {
    prevent_quit();
    let (mut events, mut painter, mut pictures, mut clock) =
        (Events::new(), Painter::default(), Pictures::new(), Clock::new());
    let (restart_key, mut is_restart_held) = (Key::named("F5"), false);
    let mut order = DrawingOrder::default();
    while !is_quit_requested() {
        clock.wait_for_step();
        host.begin_frame();
        let viewport = Viewport::fitting(host.play().world().catalog.screen);
        for input in
            events.take(viewport, pictures.is_covering_game()).into_iter().chain(pictures.poll())
        {
            match input {
                Input::KeyDown(key)
                    if Some(key) == restart_key
                        && !std::mem::replace(&mut is_restart_held, true) =>
                {
                    host.restart()
                }
                Input::KeyDown(key) if Some(key) == restart_key => {}
                Input::KeyUp(key) if Some(key) == restart_key => is_restart_held = false,
                Input::FocusLost => {
                    is_restart_held = false;
                    host.receive(input);
                }
                _ => host.receive(input),
            }
        }
        while clock.take_step() {
            if !host.step() {
                return;
            }
        }
        if host.take_picture_request() {
            pictures.choose();
        }
        painter.draw(&host.play().world().drawing_after(&mut order), viewport);
        banner::draw(&host.notices(), &mut painter, viewport.window);
        pictures.draw();
        painter.end_frame();
        next_frame().await;
    }
}
