//! Edits to the nodes and comments of one graph.

use std::iter::successors;

use serde_json::{Map, Value, json};

use super::document::Document;
use super::{Point, Slot, frames};
use crate::base::words::quoted;
use crate::content::format::json::entries;
use crate::tools::mentions::{Way, has_named_wires, mentions};

/// The keys that lead to a slot from the top of its file.
fn with_keys<T>(node: &str, slot: &Slot, action: impl FnOnce(&[&str]) -> T) -> T {
    match slot {
        Slot::Key(key) => action(&["nodes", node, key]),
        Slot::Entry(key, name) => action(&["nodes", node, key, name]),
        Slot::Item(key, index) => action(&["nodes", node, key, &index.to_string()]),
    }
}

fn node_in(file: &Document, id: &str) -> Result<Value, String> {
    let node = file.get(&["nodes", id]).filter(Value::is_object);
    node.ok_or_else(|| format!("There is no node {}.", quoted(id)))
}

pub fn set_slot(file: &mut Document, id: &str, slot: &Slot, value: &Value) -> Result<(), String> {
    let node = node_in(file, id)?;
    match slot {
        Slot::Entry(key, name) if !node[key].is_object() => {
            file.set(&["nodes", id, key], &json!({ name: value }))
        }
        Slot::Item(key, 0) if !node[key].is_array() => {
            file.set(&["nodes", id, key], &json!([value]))
        }
        Slot::Item(key, _) if !node[key].is_array() => {
            Err(format!("The node {} has no `{slot}`.", quoted(id)))
        }
        _ => with_keys(id, slot, |at| file.set(at, value)),
    }
}

pub fn clear_slot(file: &mut Document, id: &str, slot: &Slot) -> Result<(), String> {
    let node = node_in(file, id)?;
    let keeps_name = matches!(slot, Slot::Entry(key, _) if has_named_wires(&node, key));
    with_keys(id, slot, |at| {
        if keeps_name && file.has(at) { file.set(at, &Value::Null) } else { file.remove(at) }
    })
}

pub fn written(point: Point) -> Value {
    json!(point.map(|part| part.round() as i32))
}

pub fn point(json: &Value) -> Option<Point> {
    let [x, y] = json.as_array()?.as_slice() else { return None };
    Some([x.as_f64()? as f32, y.as_f64()? as f32])
        .filter(|point| point.iter().all(|it| it.is_finite()))
}

pub fn place(file: &mut Document, places: &[(String, Point)]) -> Result<(), String> {
    let is_missing = |id: &str| !file.has(&["nodes", id]) && !file.has(&["comments", id]);
    if let Some((id, _)) = places.iter().find(|(id, _)| is_missing(id)) {
        return Err(format!("There is no node or comment {}.", quoted(id)));
    }
    let places: Map<String, Value> =
        places.iter().map(|(id, at)| (id.clone(), written(*at))).collect();
    if !places.is_empty() && !file.has(&["layout"]) {
        return file.set(&["layout"], &places.into());
    }
    for (id, new) in &places {
        let old = file.get(&["layout", id]).as_ref().and_then(point).map(written);
        if old.as_ref() != Some(new) {
            file.set(&["layout", id], new)?;
        }
    }
    Ok(())
}

pub fn delete(file: &mut Document, graph: &Value, ids: &[String]) -> Result<(), String> {
    let is_deleted = |id: &str| ids.iter().any(|it| it == id) && graph["nodes"].get(id).is_some();
    for (id, node) in entries(&graph["nodes"]).filter(|(id, _)| !is_deleted(id)) {
        // Backwards, because clearing an item moves those after it.
        for mention in mentions(node).iter().rev() {
            if !matches!(mention.way, Way::Flow | Way::Wire) || !is_deleted(mention.target()) {
                continue;
            }
            // The count ends a cycle of deleted nodes.
            let chain = successors(Some(mention.target()), |id| onward(&graph["nodes"][id]));
            let rest = chain.take(ids.len() + 1).find(|id| !is_deleted(id));
            match rest.filter(|rest| rest != id && graph["nodes"].get(rest).is_some()) {
                Some(rest) if mention.way == Way::Flow => {
                    set_slot(file, id, &mention.slot, &rest.into())?
                }
                _ => clear_slot(file, id, &mention.slot)?,
            }
        }
    }
    frames::assign(file, ids, None)?;
    for id in ids {
        for part in ["nodes", "comments", "layout"] {
            file.remove(&[part, id])?;
        }
    }
    Ok(())
}

/// Where a flow goes on after a node: to its `next`, or else along its only flow wire.
fn onward(node: &Value) -> Option<&str> {
    let flows = Vec::from_iter(mentions(node).into_iter().filter(|it| it.way == Way::Flow));
    match &flows[..] {
        [only] => only.slot.read(node)?.as_str(),
        _ => node["next"].as_str(),
    }
}

/// Goes by the text of this graph alone, so the game need not load.
pub fn rename(file: &mut Document, graph: &Value, old: &str, new: &str) -> Result<(), String> {
    node_in(file, old)?;
    for (id, node) in entries(&graph["nodes"]) {
        for mention in mentions(node) {
            if let Some(value) = mention.renamed(node, |name| (name == old).then_some(new)) {
                set_slot(file, id, &mention.slot, &value)?;
            }
        }
    }
    file.rename_key(&["nodes", old], new)?;
    frames::rename_member(file, old, new)?;
    file.rename_key(&["layout", old], new)
}

/// Removes what a node that has gone may have left behind, so that another with its id does not inherit that.
pub fn forget(file: &mut Document, id: &str) -> Result<(), String> {
    frames::assign(file, &[id.into()], None)?;
    file.remove(&["layout", id])
}
