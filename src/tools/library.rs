//! The library's functions, as the schema and the reference show them.
//!
//! It never loads a game.

use serde_json::Value;

use super::literals::as_text;
use crate::content::format::json::entries;
use crate::content::format::library::{graphs, is_internal};

pub struct Function {
    pub name: String,
    pub about: String,
    /// Each with its type.
    pub inputs: Vec<(String, String)>,
    pub outputs: Vec<(String, String)>,
}

/// Those that are for games to call.
pub fn functions() -> Vec<Function> {
    let function = |(_, text): &(&str, &str)| {
        let graph: Value = serde_json::from_str(text).ok()?;
        let ports = |key: &str| {
            entries(&graph[key]).map(|(name, ty)| (name.clone(), as_text(ty))).collect()
        };
        let name = graph["function"].as_str().filter(|name| !is_internal(name))?.into();
        Some(Function {
            name,
            about: graph["about"].as_str()?.into(),
            inputs: ports("inputs"),
            outputs: ports("outputs"),
        })
    };
    graphs().filter_map(function).collect()
}

impl Function {
    /// `(question: text) -> yes: boolean`.
    pub fn signature(&self) -> String {
        let [inputs, outputs] = [&self.inputs, &self.outputs].map(|ports| {
            Vec::from_iter(ports.iter().map(|(name, ty)| format!("{name}: {ty}"))).join(", ")
        });
        if outputs.is_empty() { format!("({inputs})") } else { format!("({inputs}) -> {outputs}") }
    }
}
