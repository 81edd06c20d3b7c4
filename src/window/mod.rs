//! The macroquad window: it draws the world's figures, forwards events and keeps time.

mod chooser;
mod clock;
mod events;
mod gui;
mod keys;
mod painter;
mod pictures;
mod viewport;

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};

use macroquad::input::{is_quit_requested, prevent_quit};
use macroquad::miniquad::conf::{Conf, LinuxBackend, Platform};
use macroquad::window::next_frame;

use crate::game::Play;
use clock::Clock;
use events::Events;
use painter::Painter;
use pictures::Pictures;
use viewport::Viewport;

/// What the window plays, and what happens around each step.
pub trait Host {
    fn play(&mut self) -> &mut Play;

    /// Runs one step. Gives false when there is to be no other.
    fn step(&mut self) -> bool;

    /// Whether the game has asked for a picture chooser since this was last called.
    fn take_picture_request(&mut self) -> bool;

    /// Gives the program's exit status.
    fn finish(&mut self) -> u8;
}

/// Plays until the window is closed, and then ends the program, since on some systems a window's
/// loop never returns. So this comes back only if no window could be opened.
pub fn play(mut host: impl Host + 'static) -> NoWindow {
    static HAS_OPENED: AtomicBool = AtomicBool::new(false);
    let catalog = &host.play().world().catalog;
    let [window_width, window_height] = first_size(catalog.screen.size);
    let is_wayland_only =
        std::env::var_os("DISPLAY").is_none() && std::env::var_os("WAYLAND_DISPLAY").is_some();
    let linux_backend =
        if is_wayland_only { LinuxBackend::WaylandOnly } else { LinuxBackend::X11Only };
    let conf = Conf {
        window_title: catalog.name.replace(char::is_control, " "),
        window_width,
        window_height,
        high_dpi: true,
        platform: Platform { linux_backend, linux_wm_class: "wireplay", ..Platform::default() },
        icon: None,
        ..Conf::default()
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
        run(&mut host).await;
        std::process::exit(host.finish().into());
    };
    match panic::catch_unwind(AssertUnwindSafe(|| macroquad::Window::from_config(conf, frames))) {
        Err(panic) if HAS_OPENED.load(Ordering::Relaxed) => panic::resume_unwind(panic),
        _ => NoWindow,
    }
}

#[derive(Debug)]
pub struct NoWindow;

/// The game's own size, or a whole multiple of it if that is too small to play in.
fn first_size([width, height]: [u32; 2]) -> [i32; 2] {
    let times = (800 / width).min(600 / height).max(1);
    [width, height].map(|side| (side * times) as i32)
}

async fn run(host: &mut impl Host) {
    prevent_quit();
    let (mut events, mut painter, mut pictures, mut clock) =
        (Events::new(), Painter::default(), Pictures::new(), Clock::new());
    while !is_quit_requested() {
        clock.wait_for_step();
        let viewport = Viewport::fitting(host.play().world().catalog.screen.size);
        let inputs = events.take(viewport, pictures.is_covering_game());
        inputs.into_iter().chain(pictures.poll()).for_each(|input| host.play().queue(input));
        while clock.take_step() {
            if !host.step() {
                return;
            }
        }
        if host.take_picture_request() {
            pictures.choose();
        }
        painter.draw(&host.play().world().drawing(), viewport);
        pictures.draw();
        painter.end_frame();
        next_frame().await;
    }
}
