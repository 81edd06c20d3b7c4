//! Carries out edits on a copy of a workspace's files.

use std::sync::Arc;

use serde_json::Value;

use super::document::{Document, TOO_DEEP};
use super::draft::Version;
use super::{Draft, Edit, frames, nodes};
use crate::content::format::{GraphKind, MAX_FILE_BYTES};
use crate::tools::rename::Request;

pub struct Batch {
    pub draft: Draft,
    /// In the order they were first changed.
    pub touched: Vec<String>,
    /// The files that the workspace did not hold, such as tests, as they are on disk.
    pub taken_in: Vec<(String, Arc<[u8]>)>,
    pub remarks: Vec<String>,
}

impl Batch {
    pub fn apply(&mut self, edit: Edit) -> Result<(), String> {
        match edit {
            Edit::Set { path, at, value } => {
                let at = Vec::from_iter(at.iter().map(String::as_str));
                self.set(&path, &at, value.as_ref())
            }
            Edit::Move { path, at, to } => {
                let at = Vec::from_iter(at.iter().map(String::as_str));
                match (self.table_with_file(&path, &at), &at[..]) {
                    (Some(table), [_, _, "rows", _, ..]) => {
                        self.move_in_sheet(&table, &at[3..], to)
                    }
                    _ => self.edit(&path, |file, _| file.move_to(&at, to)),
                }
            }
            Edit::RenameEntry { at, is_key, new, symbol, is_used } => {
                let at = Vec::from_iter(at.iter().map(String::as_str));
                self.rename_entry(&at, is_key, &new, symbol.as_ref(), is_used)
            }
            Edit::SetSlot { path, node, slot, value } => {
                self.edit_graph(&path, |file, _| match &value {
                    Some(value) => nodes::set_slot(file, &node, &slot, value),
                    None => nodes::clear_slot(file, &node, &slot),
                })
            }
            Edit::Place { path, places } => {
                self.edit_graph(&path, |file, _| nodes::place(file, &places))
            }
            Edit::Delete { path, ids } => {
                self.edit_graph(&path, |file, graph| nodes::delete(file, graph, &ids))
            }
            Edit::Add { path, clip } => {
                self.edit_graph(&path, |file, graph| clip.paste(file, graph))
            }
            Edit::Frame { path, ids, into } => {
                self.edit_graph(&path, |file, _| frames::assign(file, &ids, into.as_deref()))
            }
            Edit::CopyNodes { from, to, ids } => self.copy_nodes(&from, &to, &ids),
            Edit::MakeGraph { path, kind, name } => self.make_graph(&path, kind, &name),
            Edit::DeleteGraph { path } => self.delete_graph(&path),
            Edit::Import(import) => self.import(&import),
            Edit::Paint { tilemap, cells, tile } => self.paint(&tilemap, &cells, tile),
            Edit::ResizeTilemap { tilemap, bounds } => self.resize_tilemap(&tilemap, bounds),
            Edit::Rename { what, old, new, within } => {
                self.rename(&Request { what, old: &old, new: &new, within: within.as_deref() })
            }
            Edit::RenameNode { path, old, new } => self.rename_node(&path, &old, &new),
        }
    }

    pub fn set(&mut self, path: &str, at: &[&str], value: Option<&Value>) -> Result<(), String> {
        if let (Some(table), [_, _, "rows", _, ..]) = (self.table_with_file(path, at), at) {
            return self.set_in_sheet(&table, &at[3..], value);
        }
        self.edit(path, |file, _| match value {
            Some(value) => file.set(at, value),
            None => file.remove(at),
        })?;
        match (self.table_with_file(path, at), at, value) {
            (Some(table), [_, _, "columns", column], Some(_)) => self.add_heading(&table, column),
            _ => Ok(()),
        }
    }

    /// `change` is given the file's text, and what that holds before the change.
    pub fn edit(
        &mut self,
        path: &str,
        change: impl FnOnce(&mut Document, &Value) -> Result<(), String>,
    ) -> Result<(), String> {
        let file = self.draft.file(path).ok_or_else(|| format!("There is no file {path}."))?;
        let unreadable =
            || format!("{path} is not a valid JSON object. Mend it in a text editor first.");
        let json = file.json.as_deref().filter(|json| json.is_object()).ok_or_else(unreadable)?;
        let mut document =
            Document::new(&file.text, GraphKind::of_path(path).is_some()).ok_or_else(unreadable)?;
        change(&mut document, json)?;
        if document.text() == file.text {
            return Ok(());
        }
        let bytes = file.encoding.encode(document.text());
        if bytes.len() > MAX_FILE_BYTES {
            return Err(format!("That would make {path} larger than {} MB.", MAX_FILE_BYTES >> 20));
        }
        self.put(path, Some(bytes.into()));
        match self.draft.json(path) {
            Some(json) if json.is_object() => Ok(()),
            Some(_) => Err(format!("{path} must hold a JSON object.")),
            None => Err(TOO_DEEP.into()),
        }
    }

    pub fn edit_graph(
        &mut self,
        path: &str,
        change: impl FnOnce(&mut Document, &Value) -> Result<(), String>,
    ) -> Result<(), String> {
        GraphKind::of_path(path).ok_or_else(|| format!("{path} is not a graph."))?;
        self.edit(path, change)
    }

    pub fn put(&mut self, path: &str, version: Version) {
        self.draft.put(path, version);
        if !self.touched.iter().any(|touched| touched == path) {
            self.touched.push(path.into());
        }
    }
}
