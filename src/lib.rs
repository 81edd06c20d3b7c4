//! A runtime for games whose logic is JSON node graphs.
//!
//! Load a [`Game`], start a [`Play`] of it, and step that 60 times a second:
//!
//! ```
//! use wireplay::{Effect, Files, Game};
//!
//! let mut files = Files::new();
//! files.insert("game.json", r#"{ "format": 1, "name": "Hello",
//!     "objects": { "Greeter": { "components": ["Greet"] } }, "scene": [{ "object": "Greeter" }] }"#);
//! files.insert("components/greet.json", r#"{ "format": 1, "component": "Greet", "nodes": {
//!     "tick": { "type": "on_step", "next": "say" },
//!     "say": { "type": "log", "value": { "expr": "text('step ', step())" } } } }"#);
//!
//! let mut play = Game::load(&files)?.start(0);
//! play.step();
//! assert_eq!(play.take_effects(), [Effect::Log("step 1\n".into())]);
//! # Ok::<(), wireplay::Report>(())
//! ```

#![cfg_attr(
    not(feature = "cli"),
    allow(dead_code, unused_imports, reason = "only the command uses some parts")
)]

#[cfg(all(test, feature = "cli"))]
#[path = "../tests/agreement/mod.rs"]
mod agreement;
mod assets;
#[cfg(feature = "cli")]
mod authoring;
mod base;
#[cfg(feature = "window")]
mod bundle;
#[cfg(feature = "cli")]
mod cli;
mod compile;
#[cfg(feature = "cli")]
mod debug;
#[cfg(feature = "cli")]
mod editor;
mod embed;
#[cfg(feature = "cli")]
mod export;
mod format;
#[cfg(all(feature = "cli", any(test, fuzzing)))]
pub mod fuzzing;
mod game;
mod graph;
#[cfg(not(target_arch = "wasm32"))]
mod host;
#[cfg(feature = "cli")]
mod import;
mod nodes;
#[cfg(feature = "cli")]
mod profile;
mod program;
mod registry;
mod render;
mod script;
mod sound;
mod systems;
mod vm;
#[cfg(all(feature = "window", target_arch = "wasm32"))]
mod web;
#[cfg(feature = "window")]
mod window;
mod world;

pub use base::{Key, Problem, Report};
pub use embed::{Error, Node, Runtime};
pub use format::{Button, Files, TraceLevel};
pub use game::{Game, Play};
pub use render::Screenshot;
pub use script::Script;
pub use sound::{Cue, Mixer};
pub use vm::trace::TraceOptions;
pub use world::outside::{Object, Value};
pub use world::{ChosenPicture, Effect, Input, SaveEvent};
