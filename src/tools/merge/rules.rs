//! What the merge knows of the file format. A path is the keys from the top of a file, with an
//! item of an array as [`ITEM`].

use rustc_hash::{FxHashMap, FxHashSet};

use super::syntax::Value;
use super::{Side, Versions};
use crate::content::format::Json;
use crate::tools::mentions::mentions;

pub const ITEM: &str = "[]";

/// Whether an array is a list of separate things, so that both sides' additions to it can stay. In
/// any other, such as a script or the rows of a tilemap, an item's place is part of its meaning.
pub fn is_list(path: &[&str]) -> bool {
    matches!(
        path,
        ["allow" | "always" | "scene" | "scenes" | "states" | "uses"]
            | ["map", "locations" | "contents"]
            | ["grid", "elements"]
            | ["trace", "objects" | "graphs" | "elements"]
            | ["inputs", _]
            | ["inputs", _, "keys"]
            | ["fonts", _, "fallback"]
            | ["frames", _, "nodes"]
            | ["tables", _, "rows"]
            | ["objects", _, "components" | "contents"]
            | ["nodes", _, "allow" | "during" | "steps"]
    )
}

/// Whether half of one side's value and half of the other's would be what neither meant.
pub fn is_indivisible(value: Value) -> bool {
    /// A vector has two numbers, and a window four.
    const MOST_PARTS: usize = 4;

    match value.json() {
        Json::Array(items) => (2..=MOST_PARTS).contains(&items.len()) && is_numbers(value),
        Json::Object(entries) => {
            matches!(&entries.0[..], [(key, _)] if ["expr", "from"].contains(&key.as_str()))
        }
        _ => true,
    }
}

pub fn is_numbers(array: Value) -> bool {
    array.children().all(|item| matches!(item.json(), Json::Number(_)))
}

/// Whether two values that the sides added under one key can be joined. Two `variables` sections
/// can. Two nodes, variables or placements cannot: they are different things with one name.
pub fn can_be_joined(path: &[&str], value: Value) -> bool {
    match path {
        _ if value.item.is_array() => is_list(path),
        [_, _] | [.., ITEM] => false,
        _ => true,
    }
}

/// Whether it only says where the editor draws nodes.
pub fn is_layout(path: &[&str]) -> bool {
    path.first() == Some(&"layout")
}

/// The wires that one side has made to nodes which the other has removed or renamed.
pub struct Wires([FxHashMap<String, String>; 2]);

impl Wires {
    pub fn of(roots: Versions<Value>) -> Self {
        let nodes = roots.map(|root| {
            let nodes = root.get("nodes").into_iter().flat_map(Value::children);
            FxHashMap::from_iter(nodes.map(|node| (node.item.name(), node)))
        });
        let Some(base) = &nodes.base else { return Self(Default::default()) };
        let named = |node: Value| {
            let node = node.to_value();
            let mut named = Vec::new();
            for mention in mentions(&node) {
                named.extend(mention.names().map(|name| (name.to_string(), mention.slot.clone())));
            }
            named
        };
        Self(Side::BOTH.map(|side| {
            let is_removed =
                |id: &str| base.contains_key(id) && !nodes[side.other()].contains_key(id);
            let mut wires = FxHashMap::default();
            for node in roots[side].get("nodes").into_iter().flat_map(Value::children) {
                let (id, old) = (node.item.name(), base.get(node.item.name()).copied());
                if old.is_some_and(|old| old.written() == node.written()) {
                    continue;
                }
                // A wire that only moves within an array is not new.
                let old = FxHashSet::from_iter(
                    old.into_iter().flat_map(named).map(|(name, it)| (name, it.port().to_string())),
                );
                for (name, slot) in named(node).into_iter().filter(|(name, _)| is_removed(name)) {
                    if !old.contains(&(name.clone(), slot.port().into())) {
                        wires.entry(name).or_insert_with(|| format!("{id}.{slot}"));
                    }
                }
            }
            wires
        }))
    }

    /// If `path` is that of such a node: a port from which `side` has wired it.
    pub fn leading_to(&self, path: &[&str], side: Side) -> Option<&str> {
        let ["nodes", id] = path else { return None };
        self.0[side as usize].get(*id).map(String::as_str)
    }
}
