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
pub const PROPERTIES: [(&str, &str); 6] = [
    ("position", "vector"),
    ("scale", "vector"),
    ("rotation", "number"),
    ("depth", "number"),
    ("visible", "boolean"),
    ("active", "boolean"),
];
