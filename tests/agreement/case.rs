//! A game as JSON with a play of it, and what can be seen of that play.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Case {
    pub game: Json,
    pub graphs: Vec<Json>,
    pub seed: u64,
    /// For each step from 1, the keys that go down if they are up, and else up.
    pub keys: Vec<Vec<String>>,
}

/// The smallest inputs of the faults that have been found, by file name.
pub fn once_failed() -> BTreeMap<String, Case> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/agreement/once-failed");
    let read = |entry: std::fs::DirEntry| {
        let case = serde_json::from_slice(&std::fs::read(entry.path()).unwrap()).unwrap();
        (entry.file_name().into_string().unwrap(), case)
    };
    std::fs::read_dir(folder).unwrap().map(|entry| read(entry.unwrap())).collect()
}

/// How things stand after a step.
#[derive(Debug, Default, PartialEq)]
pub struct Sight {
    /// The lines of this step.
    pub log: Vec<String>,
    /// How often each node has failed so far, by its graph's position and its id.
    pub errors: BTreeMap<(usize, String), u64>,
    /// Every variable and cell, printed.
    pub variables: BTreeMap<String, String>,
}

/// The transform's properties that generated games use, with their types.
pub const PROPERTIES: [(&str, &str); 7] = [
    ("position", "vector"),
    ("size", "vector"),
    ("collider", "text"),
    ("rotation", "number"),
    ("depth", "number"),
    ("visible", "boolean"),
    ("active", "boolean"),
];

/// The ports whose wires a flow follows. A text on an `a` or a `b` that is no exit is never a node's id.
const FLOW_PORTS: [&str; 14] = [
    "next", "true", "false", "body", "steps", "modes", "cases", "default", "first", "later", "a",
    "b", "done", "waiting",
];

pub fn flow_wires(node: &mut Json) -> Vec<&mut Json> {
    let ports = node.as_object_mut().into_iter().flatten();
    let wires = ports.filter(|(name, _)| FLOW_PORTS.contains(&&***name)).flat_map(
        |(name, port)| match port {
            Json::Array(steps) => steps.iter_mut().collect(),
            Json::Object(_) if name == "a" || name == "b" => Vec::new(),
            Json::Object(named) => named.values_mut().collect(),
            wire => vec![wire],
        },
    );
    wires.collect()
}
