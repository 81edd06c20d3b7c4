//! A game's files while they are edited.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use super::batch::Batch;
use super::draft::Version;
use super::history::{History, Lineage, Step, Swap};
use super::{Draft, Edit, GAME_FILE, GraphEntry};
use crate::content::format::{Change, Folder};

pub struct Workspace {
    pub(super) draft: Draft,
    /// What the disk held when it was last read or written.
    pub(super) on_disk: BTreeMap<String, Arc<[u8]>>,
    /// How many changes by other programs have been found.
    pub(super) revision: u64,
    /// For each file, the revision of the last such change, unless a save may write over that.
    pub(super) guarded: BTreeMap<String, u64>,
    /// Of the versions in the draft.
    pub(super) lineages: BTreeMap<String, Lineage>,
    /// The files that are behind the disk and are to be asked about. Each has the version that the
    /// editor's text comes from.
    pub(super) conflicts: BTreeMap<String, Version>,
    pub(super) history: History,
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
            revision: 0,
            guarded: BTreeMap::new(),
            lineages: BTreeMap::new(),
            conflicts: BTreeMap::new(),
            history: History::default(),
            remarks: Vec::new(),
        };
        workspace.refresh();
        Ok(workspace)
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

    fn batch(&self, edits: Vec<Edit>) -> Result<Batch, String> {
        let mut batch =
            Batch { draft: self.draft(), touched: vec![], taken_in: vec![], remarks: vec![] };
        edits.into_iter().try_for_each(|edit| batch.apply(edit))?;
        Ok(batch)
    }

    /// The files as these edits would leave them.
    pub fn draft_after(&self, edits: Vec<Edit>) -> Result<Draft, String> {
        Ok(self.batch(edits)?.draft)
    }

    /// Makes all of the edits, as one step to undo, or else none of them.
    pub fn apply(&mut self, edits: Vec<Edit>) -> Result<(), String> {
        let batch = self.batch(edits)?;
        for (path, bytes) in batch.taken_in {
            self.draft.put(&path, Some(bytes.clone()));
            self.on_disk.insert(path, bytes);
        }
        let edited = |path: String| {
            let lineage = Lineage { is_own: true, ..self.lineage(&path) };
            Swap { version: batch.draft.version(&path), lineage, path }
        };
        let step: Step =
            batch.touched.into_iter().map(edited).filter(|swap| self.is_changed_by(swap)).collect();
        // Only an edit ends what can be redone. No reload does, and no choice in a conflict.
        if !step.is_empty() {
            self.history.redo.clear();
        }
        self.record(step);
        self.remarks = batch.remarks;
        Ok(())
    }

    /// What the last `apply` has to tell its user, such as that a rename may have missed a use.
    pub fn remarks(&self) -> &[String] {
        &self.remarks
    }

    /// Gives the path of the file that is chiefly changed.
    pub fn undo(&mut self) -> Option<String> {
        let step = self.history.undo.pop_back()?;
        let changed = self.first_changed_by(&step);
        let back = self.exchange(step);
        self.history.redo.push(back);
        changed.or_else(|| self.undo())
    }

    pub fn redo(&mut self) -> Option<String> {
        let step = self.history.redo.pop()?;
        let changed = self.first_changed_by(&step);
        let back = self.exchange(step);
        self.history.undo.push_back(back);
        changed.or_else(|| self.redo())
    }

    pub fn can_undo(&self) -> bool {
        !self.history.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.history.redo.is_empty()
    }

    pub fn is_unsaved(&self) -> bool {
        self.unsaved().next().is_some()
    }

    /// What to save. Saving fails while a file is behind the disk.
    pub fn changes(&self) -> Vec<Change> {
        let change = |path: &String| {
            let [old, new] = [self.origin(path), self.draft.version(path)]
                .map(|version| version.map(|bytes| bytes.to_vec()));
            Change { path: path.clone(), old, new }
        };
        self.unsaved().map(change).collect()
    }

    /// Notes that the `changes` have been written.
    pub fn mark_saved(&mut self) {
        for path in Vec::from_iter(self.unsaved().cloned()) {
            self.note_on_disk(&path, self.draft.version(&path));
            self.lineages.entry(path).or_default().is_own = true;
        }
        self.conflicts.clear();
    }

    pub(super) fn unsaved(&self) -> impl Iterator<Item = &String> {
        self.draft.files.keys().filter(|path| self.differs_from_disk(path))
    }

    pub fn differs_from_disk(&self, path: &str) -> bool {
        match (self.draft.file(path), self.on_disk.get(path)) {
            // This is asked in every frame, and a file that has been added may be large.
            (Some(file), Some(saved)) => !Arc::ptr_eq(&file.bytes, saved) && file.bytes != *saved,
            (file, saved) => file.is_some() != saved.is_some(),
        }
    }

    pub(super) fn note_on_disk(&mut self, path: &str, version: Version) {
        match version {
            Some(bytes) => self.on_disk.insert(path.into(), bytes),
            None => self.on_disk.remove(path),
        };
    }

    pub(super) fn lineage(&self, path: &str) -> Lineage {
        self.lineages.get(path).copied().unwrap_or_default()
    }

    fn is_changed_by(&self, swap: &Swap) -> bool {
        self.draft.version(&swap.path) != swap.version
    }

    /// A reload may have done already what a step would do.
    fn first_changed_by(&self, step: &Step) -> Option<String> {
        step.iter().find(|swap| self.is_changed_by(swap)).map(|swap| swap.path.clone())
    }

    /// Takes a step that can be undone.
    pub(super) fn record(&mut self, step: Step) {
        let back = self.exchange(step);
        self.history.add(back);
    }

    /// Takes a step, and gives the step back.
    pub(super) fn exchange(&mut self, step: Step) -> Step {
        let swap = |Swap { path, version, mut lineage }| {
            let back = (self.draft.version(&path), self.lineage(&path));
            self.draft.put(&path, version);
            if !self.differs_from_disk(&path) {
                lineage.revision = self.revision;
            }
            self.lineages.insert(path.clone(), lineage);
            if !self.is_behind(&path) {
                self.conflicts.remove(&path);
            }
            Swap { path, version: back.0, lineage: back.1 }
        };
        step.into_iter().map(swap).collect()
    }
}
