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
mod base;
#[cfg(feature = "cli")]
mod cli;
mod content;
#[cfg(feature = "cli")]
mod editor;
#[cfg(all(feature = "cli", any(test, fuzzing)))]
#[path = "../tests/fuzz/harness/mod.rs"]
pub mod fuzzing;
mod game;
mod lang;
#[cfg(feature = "cli")]
mod lsp;
mod platform;
#[cfg(feature = "cli")]
mod tools;
mod world;

pub use base::{Key, Problem, Report};
pub use content::format::{Button, Files, Side, TraceLevel};
pub use content::sound::{Cue, Mixer};
pub use game::embed::{Answer, Error, Function, Node, Parameter, Runtime};
pub use game::render::Screenshot;
pub use game::script::Script;
pub use game::{Game, Play};
pub use lang::vm::trace::TraceOptions;
pub use world::public_value::{Object, Value};
pub use world::{ChosenPicture, Effect, Input, SaveEvent};
