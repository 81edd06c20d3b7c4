//! What a host program adds to the runtime, and how it reaches into a play.
//!
//! It never shows a host the engine's own types, which are free to change.

mod access;
mod function;
mod node;

use std::sync::Arc;

pub use function::{Answer, Function, Parameter};
pub use node::Node;

use crate::base::{Fault, Report};
use crate::content::format::Files;
use crate::game::Game;
use crate::lang::registry::Registry;

/// The built-in nodes, together with nodes of your own.
///
/// ```
/// use wireplay::{Files, Node, Runtime, Value};
///
/// let twice = Node::data("Twice", "A number twice over.", "number", |inputs| match inputs {
///     [Value::Number(number)] => Ok(Value::Number(2.0 * number)),
///     _ => Err("expected a number".into()),
/// });
/// let runtime = Runtime::new().with(twice.input("value", "number", "The number."))?;
///
/// let mut files = Files::new();
/// files.insert("game.json", r#"{ "format": 1, "name": "Sums", "variables": { "answer": 0 },
///     "objects": { "Clerk": { "components": ["Add"] } }, "scene": [{ "object": "Clerk" }] }"#);
/// files.insert("components/add.json", r#"{ "format": 1, "component": "Add", "nodes": {
///     "start": { "type": "on_start", "next": "keep" },
///     "keep": { "type": "set_variable", "variable": "$answer", "value": { "expr": "Twice(21)" } } } }"#);
/// assert_eq!(runtime.load(&files)?.start(0).variable("answer"), Some(Value::Number(42.0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Runtime(pub(crate) Arc<Registry>);

impl Default for Runtime {
    fn default() -> Self {
        Self::new()
    }
}

impl Runtime {
    /// The built-in nodes alone.
    pub fn new() -> Self {
        Self(crate::lang::nodes::offered())
    }

    /// Adds a node.
    ///
    /// # Errors
    /// If its name is taken, or one of its names, types or defaults is not one that a graph could use.
    pub fn with(mut self, node: Node) -> Result<Self, Error> {
        let node = node.finish()?;
        if self.0.get(node.name).is_some() {
            return Err(Error(format!("there is already a node `{}`", node.name)));
        }
        Arc::make_mut(&mut self.0).add_family("Custom", vec![node]);
        Ok(self)
    }

    /// Loads a game from files in memory, as [`Game::load`] does.
    ///
    /// # Errors
    /// Gives every error in its files at once.
    pub fn load(&self, files: &Files) -> Result<Game, Report> {
        Game::with_nodes(files, Arc::clone(&self.0))
    }
}

/// A mistake in what a program has asked of the library.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl Error {
    fn of(fault: &Fault) -> Self {
        let message = fault.message();
        Self(fault.help().map_or(message.into(), |help| format!("{message}: {help}")))
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
