//! The file that records a change to several files before it is made.
//!
//! Its first line is JSON, with each file's path and its old and new lengths. Those contents follow.

use serde::{Deserialize, Serialize};

use crate::content::format::Change;

#[derive(Serialize, Deserialize)]
struct Entry {
    path: String,
    old: Option<usize>,
    new: Option<usize>,
}

pub fn write(changes: &[&Change]) -> Vec<u8> {
    let entry = |Change { path, old, new }: &&Change| Entry {
        path: path.clone(),
        old: old.as_ref().map(Vec::len),
        new: new.as_ref().map(Vec::len),
    };
    let mut plan =
        format!("{}\n", serde_json::json!(Vec::from_iter(changes.iter().map(entry)))).into_bytes();
    for contents in changes.iter().flat_map(|change| [&change.old, &change.new]).flatten() {
        plan.extend_from_slice(contents);
    }
    plan
}

pub fn read(plan: &[u8]) -> Option<Vec<Change>> {
    let (heading, mut rest) = plan.split_at(plan.iter().position(|&byte| byte == b'\n')? + 1);
    let mut take = |length: Option<usize>| match length {
        Some(length) => rest.split_off(..length).map(|contents| Some(contents.to_vec())),
        None => Some(None),
    };
    let change = |Entry { path, old, new }| Some(Change { path, old: take(old)?, new: take(new)? });
    serde_json::from_slice::<Vec<Entry>>(heading).ok()?.into_iter().map(change).collect()
}
