//! Taking in the changes that another workspace left unsaved.

use std::sync::Arc;

use super::Workspace;
use super::history::{Lineage, Swap};
use crate::content::format::Change;

impl Workspace {
    /// What the disk holds of a file now.
    pub fn read_saved(&self, path: &str) -> Option<Vec<u8>> {
        self.draft.disk.read(path).ok().map(Vec::from)
    }

    /// Makes the changes, as one step to undo. A file that no longer holds what its change was made
    /// from becomes a conflict.
    pub fn restore(&mut self, changes: Vec<Change>) {
        let mut step = Vec::new();
        for Change { path, old, new } in changes {
            if !self.draft.files.contains_key(&path) {
                let saved = self.read_saved(&path).map(Arc::from);
                self.draft.put(&path, saved.clone());
                self.note_on_disk(&path, saved);
            }
            let (old, lineage) =
                (old.map(Arc::from), Lineage { revision: self.revision, is_own: true });
            if old.as_ref() != self.on_disk.get(&path) {
                self.guard(&path);
                self.conflicts.insert(path.clone(), old);
            }
            step.push(Swap { path, version: new.map(Arc::from), lineage });
        }
        self.record(step);
    }
}
