//! Copying nodes as JSON, and pasting them.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value, json};

use super::document::Document;
use super::{Point, Workspace, frames, ids, members, nodes};
use crate::base::words::is_identifier;
use crate::content::format::json::{entries, parse_value};
use crate::tools::fmt::formatted_extract;
use crate::tools::mentions::{Way, mentions};

/// From the top of one node to the top of the next, where a clip does not place them.
const STACK_STEP: f32 = 160.0;
const NOT_NODES: &str = r#"The clipboard holds no nodes. Copy some from a graph, or as JSON: "say": { "type": "log" }."#;

/// Nodes, comments and frames that are ready for one graph, with the ids and places that they will have there.
#[derive(Clone, Debug)]
pub struct Clip {
    /// In the shape of a graph.
    pub(super) contents: Value,
    pub(super) places: Vec<(String, Point)>,
}

impl Clip {
    /// `part` is `nodes` or `comments`.
    pub(super) fn of_one(part: &str, id: &str, value: Value, at: Point) -> Self {
        Self { contents: json!({ part: { id: value } }), places: vec![(id.into(), at)] }
    }

    pub fn ids(&self) -> Vec<String> {
        ids_in(&self.contents).cloned().collect()
    }

    pub fn has_frames(&self) -> bool {
        entries(&self.contents["frames"]).next().is_some()
    }

    pub(super) fn paste(&self, file: &mut Document, graph: &Value) -> Result<(), String> {
        for part in ["nodes", "comments"] {
            for (id, value) in entries(&self.contents[part]) {
                ids::check_is_free(graph, id)?;
                file.set(&[part, id], value)?;
            }
        }
        // A frame may still list the id of a node that has gone.
        frames::assign(file, &self.ids(), None)?;
        for (id, frame) in entries(&self.contents["frames"]) {
            let id = frames::free_id(&file.get(&["frames"]).unwrap_or_default(), id);
            file.set(&["frames", &id], frame)?;
        }
        nodes::place(file, &self.places)
    }
}

impl Workspace {
    /// The nodes and comments with these ids as JSON text, laid out at these places, and the frames that
    /// hold nothing else.
    pub fn copy(&self, path: &str, places: &[(String, Point)]) -> String {
        let graph = self.json(path).unwrap_or_default();
        let places: BTreeMap<&String, Point> = places.iter().map(|(id, at)| (id, *at)).collect();
        let mut clip = json!({ "nodes": {}, "comments": {}, "layout": {} });
        for part in ["nodes", "comments"] {
            for (id, value) in entries(&graph[part]).filter(|(id, _)| places.contains_key(id)) {
                clip[part][id] = value.clone();
                clip["layout"][id] = nodes::written(places[id]);
            }
        }
        for (id, frame) in entries(&graph["frames"]) {
            let held =
                Vec::from_iter(members(frame).filter(|id| ids::holder(&graph, id).is_some()));
            if !held.is_empty() && held.iter().all(|id| clip["layout"].get(id).is_some()) {
                clip["frames"][id] = frame.clone();
            }
        }
        let text = clip.to_string();
        formatted_extract(&text, true).unwrap_or(text)
    }

    /// Makes text ready to paste into a graph with its top left at `at`. The text is what `copy`
    /// gives, a whole graph, or nodes by id with or without braces round them.
    pub fn read_clip(&self, path: &str, text: &str, at: Point) -> Result<Clip, String> {
        let graph = self.json(path).unwrap_or_default();
        let source = read_source(text).ok_or(NOT_NODES)?;
        let new_ids = new_ids(&source, &graph);
        let renamed = |(id, value): (&String, &Value)| (new_ids[id].clone(), value.clone());
        let mut nodes: Map<String, Value> = entries(&source["nodes"]).map(renamed).collect();
        for node in nodes.values_mut() {
            *node = rewired(node, &new_ids, &source, &graph)?;
        }
        let mut comments: Map<String, Value> = entries(&source["comments"]).map(renamed).collect();
        comments.retain(|id, _| !nodes.contains_key(id));
        let places = places(&source, at).into_iter().map(|(id, at)| (new_ids[id].clone(), at));
        let frame = |(id, frame): (&String, &Value)| {
            let held = Vec::from_iter(members(frame).filter_map(|id| new_ids.get(id)));
            let title = frame["title"].as_str().filter(|_| !held.is_empty())?;
            Some((id.clone(), json!({ "title": title, "nodes": held })))
        };
        let frames: Map<String, Value> = entries(&source["frames"]).filter_map(frame).collect();
        let contents = json!({ "nodes": nodes, "comments": comments, "frames": frames });
        Ok(Clip { contents, places: places.collect() })
    }
}

/// The text in the shape of a graph, if it has a node or a comment.
fn read_source(text: &str) -> Option<Value> {
    let text = text.trim_start_matches('\u{FEFF}');
    let json = parse_value(text).or_else(|| parse_value(&format!("{{{text}\n}}")))?;
    let is_bare = json.as_object()?.values().all(|node| node["type"].is_string());
    let source = if is_bare { json!({ "nodes": json }) } else { json };
    let is_sound = entries(&source["nodes"]).all(|(_, node)| node.is_object())
        && entries(&source["comments"]).all(|(_, text)| text.is_string());
    (is_sound && ids_in(&source).next().is_some()).then_some(source)
}

fn ids_in(source: &Value) -> impl Iterator<Item = &String> {
    entries(&source["nodes"]).chain(entries(&source["comments"])).map(|(id, _)| id)
}

fn new_ids(source: &Value, graph: &Value) -> BTreeMap<String, String> {
    // A fresh id must not be one that the clip already uses for something else.
    let mut used: BTreeSet<String> = ids_in(source).cloned().collect();
    for mention in entries(&source["nodes"]).flat_map(|(_, node)| mentions(node)) {
        used.extend(mention.names().map(String::from));
    }
    let new_id = |old: &String| {
        let wanted = if is_identifier(old) { old.clone() } else { ids::camel_case(old) };
        let is_taken =
            |id: &str| ids::holder(graph, id).is_some() || (id != old && used.contains(id));
        let new = ids::numbered(&wanted, is_taken);
        used.insert(new.clone());
        (old.clone(), new)
    };
    ids_in(source).map(new_id).collect()
}

/// A node with the new ids of those that it names, and without the wires that cannot come along.
fn rewired(
    node: &Value,
    new_ids: &BTreeMap<String, String>,
    source: &Value,
    graph: &Value,
) -> Result<Value, String> {
    let text = json!({ "nodes": { "it": node } }).to_string();
    let mut file = Document::new(&text, true).ok_or(NOT_NODES)?;
    let new_id = |id: &str| source["nodes"].get(id).and(new_ids.get(id)).map(String::as_str);
    for mention in mentions(node).iter().rev() {
        let is_outside = new_id(mention.target()).is_none();
        let is_cut = match mention.way {
            Way::Flow => is_outside,
            Way::Wire => is_outside && graph["nodes"].get(mention.target()).is_none(),
            _ => false,
        };
        if is_cut {
            nodes::clear_slot(&mut file, "it", &mention.slot)?;
        } else if let Some(value) = mention.renamed(node, new_id) {
            nodes::set_slot(&mut file, "it", &mention.slot, &value)?;
        }
    }
    file.get(&["nodes", "it"]).ok_or_else(|| NOT_NODES.into())
}

/// Those that the clip does not place are stacked below the others.
fn places(source: &Value, at: Point) -> Vec<(&String, Point)> {
    let given = |id: &String| nodes::point(&source["layout"][id]);
    let parts = |axis: usize| ids_in(source).filter_map(given).map(move |point| point[axis]);
    let [left, top] = [0, 1].map(|axis| parts(axis).reduce(f32::min).unwrap_or(0.0));
    let mut lowest = parts(1).reduce(f32::max).unwrap_or(top - STACK_STEP);
    let place = |id| {
        let [x, y] = given(id).unwrap_or_else(|| {
            lowest += STACK_STEP;
            [left, lowest]
        });
        (id, [at[0] + x - left, at[1] + y - top])
    };
    ids_in(source).map(place).collect()
}
