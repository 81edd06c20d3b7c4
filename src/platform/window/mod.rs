//! The macroquad window: it draws the world's figures, forwards events and keeps time.
//!
//! It never knows any particular game, or decides what an event hits.

mod atlas;
mod banner;
mod batch;
mod card;
#[cfg(not(target_arch = "wasm32"))]
mod chooser;
mod clock;
#[cfg(not(target_arch = "wasm32"))]
mod desktop;
mod events;
mod fullscreen;
#[cfg(not(target_arch = "wasm32"))]
mod gui;
mod keys;
mod painter;
#[cfg(not(target_arch = "wasm32"))]
mod pictures;
mod player;
mod textures;
#[cfg(feature = "cli")]
mod title;
mod viewport;
mod wheel;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod x11;

use macroquad::miniquad::conf::Conf;

pub use banner::Notice;
pub use clock::Clock;
#[cfg(target_arch = "wasm32")]
pub use clock::now;
pub use events::Events;
pub use painter::Painter;
pub use player::{App, Player};
#[cfg(feature = "cli")]
pub use title::Title;
pub use viewport::Viewport;
#[cfg(not(target_arch = "wasm32"))]
pub use {
    desktop::{NoWindow, names_display, open, play},
    gui::{EventFilter, Gui},
    pictures::Pictures,
};

use self::batch::Batch;

/// Adds what the painter needs to the settings of a window.
pub fn configuration(window: Conf) -> macroquad::conf::Conf {
    macroquad::conf::Conf {
        draw_call_vertex_capacity: Batch::VERTEX_CAPACITY,
        draw_call_index_capacity: Batch::INDEX_CAPACITY,
        ..Conf { high_dpi: true, icon: None, ..window }.into()
    }
}
