//! Windows. A game's is macroquad's: it draws the world's figures, forwards events and keeps time. The
//! editor's and the file chooser's are eframe's.
//!
//! It never knows any particular game, or decides what an event hits.

mod atlas;
mod banner;
mod batch;
mod card;
#[cfg(feature = "cli")]
pub mod chooser;
mod clock;
#[cfg(feature = "cli")]
mod desktop;
mod events;
mod fullscreen;
mod keys;
mod macroquad_card;
mod painter;
#[cfg(feature = "cli")]
mod pictures;
mod player;
mod textures;
#[cfg(feature = "cli")]
pub mod toolkit;
mod viewport;
mod wheel;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod x11;

use macroquad::miniquad::conf::Conf;

pub use banner::Notice;
pub use clock::Clock;
#[cfg(target_arch = "wasm32")]
pub use clock::now;
use events::Events;
pub use painter::Painter;
pub use player::{App, Player};
pub use viewport::Viewport;
#[cfg(feature = "cli")]
pub use {
    desktop::{NoWindow, names_display, play},
    pictures::Pictures,
};

/// Adds what the painter needs to the settings of a window.
pub fn configuration(window: Conf) -> macroquad::conf::Conf {
    macroquad::conf::Conf {
        draw_call_vertex_capacity: batch::VERTEX_CAPACITY,
        draw_call_index_capacity: batch::INDEX_CAPACITY,
        ..Conf { high_dpi: true, icon: None, ..window }.into()
    }
}
