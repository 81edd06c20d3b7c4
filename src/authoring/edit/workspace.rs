//! A game's files while they are edited.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use super::batch::Batch;
use super::file::Version;
use super::history::{History, Step, Swap};
use super::{Draft, Edit, GAME_FILE, GraphEntry};
use crate::format::Folder;

/// What saving does to one file. `None` is for a file that is not there.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub path: String,
    pub old: Option<Vec<u8>>,
    pub new: Option<Vec<u8>>,
}

pub struct Workspace {
    pub(super) draft: Draft,
    /// What the disk held when it was last read or written.
    pub(super) on_disk: BTreeMap<String, Arc<[u8]>>,
    /// The files of which saving would write over another program's work. Each has the version that
    /// the editor's text comes from, which saving will expect and not find.
    pub(super) conflicts: BTreeMap<String, Version>,
    history: History,
    remarks: Vec<String>,
}

impl Workspace {
    /// Fails only if there is no `game.json` to read.
    pub fn open(disk: Arc<dyn Folder + Send + Sync>) -> Result<Self, String> {
        disk.read(GAME_FILE)
            .map_err(|cause| format!("cannot read {}: {cause}", disk.shown(GAME_FILE)))?;
        let mut workspace = Self {
            draft: Draft { disk, files: Arc::default() },
            on_disk: BTreeMap::new(),
            conflicts: BTreeMap::new(),
            history: History::default(),
            remarks: Vec::new(),
        };
        workspace.refresh();
        Ok(Self { history: History::default(), ..workspace })
    }

    pub fn draft(&self) -> Draft {
        self.draft.clone()
    }

    /// By kind, and then by name.
    pub fn graphs(&self) -> Vec<GraphEntry> {
        let mut graphs: Vec<GraphEntry> = self.draft.graphs().collect();
        graphs.iter_mut().for_each(|graph| graph.is_unsaved = self.differs_from_disk(&graph.path));
        graphs.sort_by_cached_key(|graph| (graph.kind, graph.name.to_lowercase()));
        graphs
    }

    #[cfg(test)]
    pub fn text(&self, path: &str) -> Option<&str> {
        Some(&self.draft.file(path)?.text)
    }

    /// `None` if the file does not parse.
    pub fn json(&self, path: &str) -> Option<Arc<Value>> {
        self.draft.json(path)
    }

    /// Makes all of the edits, as one step to undo, or else none of them.
    pub fn apply(&mut self, edits: Vec<Edit>) -> Result<(), String> {
        let mut batch = Batch::new(self.draft());
        edits.into_iter().try_for_each(|edit| batch.apply(edit))?;
        for (path, bytes) in batch.taken_in {
            self.draft.put(&path, Some(bytes.clone()));
            self.on_disk.insert(path, bytes);
        }
        let versions = batch.touched.into_iter().map(|path| (batch.draft.version(&path), path));
        self.record(versions.map(|(version, path)| (path, version)).collect(), false);
        self.remarks = batch.remarks;
        Ok(())
    }

    /// What the last `apply` has to tell its user, such as that a rename may have missed a use.
    pub fn remarks(&self) -> &[String] {
        &self.remarks
    }

    /// Gives the path of the file that is chiefly changed.
    ///
    /// Undoing a reload makes a conflict, so that no save drops another program's work unasked.
    pub fn undo(&mut self) -> Option<String> {
        let Step { swaps, is_reload } = self.history.undo()?;
        for Swap { path, before, .. } in &swaps {
            if is_reload {
                self.conflicts.insert(path.clone(), before.clone());
            }
            self.put(path, before.clone());
        }
        swaps.into_iter().next().map(|swap| swap.path)
    }

    pub fn redo(&mut self) -> Option<String> {
        let Step { swaps, .. } = self.history.redo()?;
        swaps.iter().for_each(|swap| self.put(&swap.path, swap.after.clone()));
        swaps.into_iter().next().map(|swap| swap.path)
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    pub fn is_unsaved(&self) -> bool {
        self.unsaved().next().is_some()
    }

    /// What to save. Saving fails while there is a conflict.
    pub fn changes(&self) -> Vec<Change> {
        let change = |path: &String| {
            let old = self.conflicts.get(path).map_or(self.on_disk.get(path), Option::as_ref);
            let new = self.draft.version(path).map(|bytes| bytes.to_vec());
            Change { path: path.clone(), old: old.map(|bytes| bytes.to_vec()), new }
        };
        self.unsaved().map(change).collect()
    }

    /// Notes that the `changes` have been written.
    pub fn mark_saved(&mut self) {
        let version = |path: &String| Some((path.clone(), self.draft.version(path)?));
        self.on_disk = self.draft.files.keys().filter_map(version).collect();
        self.conflicts.clear();
    }

    fn unsaved(&self) -> impl Iterator<Item = &String> {
        self.draft.files.keys().filter(|path| self.differs_from_disk(path))
    }

    pub fn differs_from_disk(&self, path: &str) -> bool {
        self.draft.file(path).map(|file| &file.bytes) != self.on_disk.get(path)
    }

    /// Gives files new versions, as one step, unless they have them already.
    pub(super) fn record(&mut self, versions: Vec<(String, Version)>, is_reload: bool) {
        let swap =
            |(path, after): (String, _)| Swap { before: self.draft.version(&path), after, path };
        let swaps: Vec<Swap> =
            versions.into_iter().map(swap).filter(|swap| swap.before != swap.after).collect();
        swaps.iter().for_each(|swap| self.put(&swap.path, swap.after.clone()));
        if !swaps.is_empty() {
            self.history.push(Step { swaps, is_reload });
        }
    }

    fn put(&mut self, path: &str, version: Version) {
        self.draft.put(path, version);
        if !self.differs_from_disk(path) {
            self.conflicts.remove(path);
        }
    }
}
