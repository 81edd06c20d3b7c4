//! Ids for new nodes and comments.

use serde_json::Value;

use super::Workspace;
use crate::base::words::{capitalised, quoted, starts_identifier};
use crate::lang::check::is_allowed_name;

/// The parts of a graph that share their names, and what each one's entries are.
const NAMESAKES: [(&str, &str); 4] =
    [("nodes", "a node"), ("comments", "a comment"), ("locals", "a local"), ("inputs", "an input")];

pub fn holder(graph: &Value, id: &str) -> Option<&'static str> {
    NAMESAKES.into_iter().find(|(part, _)| graph[part].get(id).is_some()).map(|(_, what)| what)
}

pub fn check_is_free(graph: &Value, id: &str) -> Result<(), String> {
    if !is_allowed_name(id) {
        return Err(format!(
            "{} cannot be an id. Use letters, digits and `_`, with no digit first, and no reserved word.",
            quoted(id)
        ));
    }
    holder(graph, id)
        .map_or(Ok(()), |what| Err(format!("{} is already the name of {what}.", quoted(id))))
}

/// `set_variable` gives `setVariable`.
pub fn camel_case(words: &str) -> String {
    let mut id = String::new();
    for word in words.split(|c: char| !c.is_alphanumeric()) {
        id += &if id.is_empty() { word.into() } else { capitalised(word) };
    }
    if id.starts_with(starts_identifier) { id } else { format!("node{id}") }
}

/// The identifier `wanted`, or else the same with the first number that frees it: `say2`, `say3`.
pub fn numbered(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = wanted.trim_end_matches(|c: char| c.is_ascii_digit());
    let (mut id, mut number) = (wanted.to_string(), 1);
    while is_taken(&id) || !is_allowed_name(&id) {
        number += 1;
        id = format!("{stem}{number}");
    }
    id
}

impl Workspace {
    /// An id like `wanted` that no node, comment, local or input of the graph has.
    pub fn free_id(&self, path: &str, wanted: &str) -> String {
        let graph = self.json(path).unwrap_or_default();
        numbered(&camel_case(wanted), |id| holder(&graph, id).is_some())
    }
}
