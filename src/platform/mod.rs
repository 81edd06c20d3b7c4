//! The operating system and the browser: files, signals, the sound device, gamepads and the window.
//!
//! It never knows the rules of the language, or anything of the authoring tools.

#[cfg(all(feature = "window", not(target_arch = "wasm32")))]
pub mod audio;
#[cfg(not(target_arch = "wasm32"))]
pub mod files;
#[cfg(feature = "window")]
mod gamepads;
#[cfg(all(feature = "window", not(target_arch = "wasm32")))]
pub mod interrupt;
#[cfg(all(feature = "window", target_arch = "wasm32"))]
mod page;
#[cfg(all(feature = "window", target_arch = "wasm32"))]
mod web;
#[cfg(feature = "window")]
pub mod window;
