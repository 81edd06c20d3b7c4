//! Edits to the frames of one graph.

use serde_json::{Value, json};

use super::document::Document;
use super::{Edit, Workspace, ids};
use crate::base::words::quoted;
use crate::content::format::json::entries;

/// The ids that a frame lists.
pub fn members(frame: &Value) -> impl Iterator<Item = &str> {
    frame["nodes"].as_array().into_iter().flatten().filter_map(Value::as_str)
}

/// Puts nodes and comments into one frame, and takes them out of any other. One that this leaves with no node goes.
pub fn assign(file: &mut Document, ids: &[String], into: Option<&str>) -> Result<(), String> {
    if let Some(missing) =
        into.filter(|id| !file.get(&["frames", id]).is_some_and(|it| it.is_object()))
    {
        return Err(format!("There is no frame {}.", quoted(missing)));
    }
    for (id, frame) in entries(&file.get(&["frames"]).unwrap_or_default()) {
        let old = Vec::from_iter(members(frame));
        let mut new = old.clone();
        if into == Some(id) {
            new.extend(ids.iter().map(String::as_str).filter(|id| !old.contains(id)));
        } else {
            new.retain(|member| !ids.iter().any(|id| id == member));
        }
        match new.iter().any(|id| file.has(&["nodes", id])) {
            _ if new == old => {}
            true => file.set(&["frames", id, "nodes"], &json!(new))?,
            false => file.remove(&["frames", id])?,
        }
    }
    Ok(())
}

pub fn rename_member(file: &mut Document, old: &str, new: &str) -> Result<(), String> {
    for (id, frame) in entries(&file.get(&["frames"]).unwrap_or_default()) {
        let listed = frame["nodes"].as_array().into_iter().flatten().enumerate();
        for (index, _) in listed.filter(|(_, member)| *member == old) {
            file.set(&["frames", id, "nodes", &index.to_string()], &new.into())?;
        }
    }
    Ok(())
}

/// An id like `wanted` that no frame in the file has.
pub fn free_id(frames: &Value, wanted: &str) -> String {
    ids::numbered(&ids::camel_case(wanted), |id| frames.get(id).is_some())
}

impl Workspace {
    /// The edits that make a frame round these nodes and comments.
    pub fn new_frame(&self, path: &str, title: &str, ids: Vec<String>) -> Vec<Edit> {
        let words = Vec::from_iter(title.split_whitespace().take(3)).join(" ").to_lowercase();
        let id = free_id(&self.json(path).unwrap_or_default()["frames"], &words);
        let frame = json!({ "title": title, "nodes": ids });
        vec![
            Edit::set(path, &["frames", &id], frame),
            Edit::Frame { path: path.into(), ids, into: Some(id) },
        ]
    }
}
