//! Taking in what other programs have written to the game's folder, or left unsaved.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::draft::Version;
use super::history::{Lineage, Swap};
use super::{GAME_FILE, Workspace};
use crate::content::format::{Change, GraphKind, is_json};

/// Which side of a conflict stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    Mine,
    Disk,
}

impl Workspace {
    /// Reads the disk again, and gives the paths that were reloaded. A changed file that has unsaved
    /// edits becomes a conflict instead.
    ///
    /// A reload is a step to undo only for the files in which it replaces work that was done here.
    pub fn refresh(&mut self) -> Vec<String> {
        let mut reloads = Vec::new();
        for (path, found) in self.read_disk() {
            if found.as_ref() == self.on_disk.get(&path) {
                continue;
            }
            let (was_unsaved, origin) = (self.differs_from_disk(&path), self.origin(&path));
            self.note_on_disk(&path, found.clone());
            self.guard(&path);
            if !was_unsaved {
                reloads.push(self.disks_version(&path, false));
            } else if origin != found && self.differs_from_disk(&path) {
                self.conflicts.insert(path, origin);
            } else {
                self.conflicts.remove(&path);
                self.lineages.entry(path).or_default().revision = self.revision;
            }
        }
        let paths = reloads.iter().map(|swap| swap.path.clone()).collect();
        let mut back = self.exchange(reloads);
        back.retain(|swap| swap.lineage.is_own);
        self.history.add(back);
        paths
    }

    /// Notes that what the disk holds of a file is another program's work.
    pub(super) fn guard(&mut self, path: &str) {
        self.revision += 1;
        self.guarded.insert(path.into(), self.revision);
    }

    /// Whether saving a file would drop a change that another program has made to it.
    pub(super) fn is_behind(&self, path: &str) -> bool {
        self.guarded.get(path).is_some_and(|&revision| self.lineage(path).revision < revision)
            && self.differs_from_disk(path)
    }

    /// The conflicts, and the files that Undo or Redo has taken to before another program's change.
    pub fn behind(&self) -> Vec<String> {
        self.unsaved().filter(|path| self.is_behind(path)).cloned().collect()
    }

    /// What saving expects the disk to hold. For a file that is behind, the disk does not.
    pub(super) fn origin(&self, path: &str) -> Version {
        match self.conflicts.get(path) {
            Some(origin) => origin.clone(),
            None if self.is_behind(path) => self.draft.version(path),
            None => self.on_disk.get(path).cloned(),
        }
    }

    /// Makes a conflict of every file that is behind, as must be done before saving.
    pub fn raise_conflicts(&mut self) {
        for path in self.behind() {
            self.conflicts.insert(path.clone(), self.origin(&path));
        }
    }

    /// The files to `settle`.
    pub fn conflicts(&self) -> Vec<String> {
        self.conflicts.keys().cloned().collect()
    }

    /// Undo brings back the side that is not kept. Keeping one's own lets a save write over the disk's.
    pub fn settle(&mut self, path: &str, keep: Keep) {
        if self.conflicts.remove(path).is_none() {
            return;
        }
        let step = vec![self.disks_version(path, true)];
        match keep {
            Keep::Disk => self.record(step),
            Keep::Mine => {
                self.guarded.remove(path);
                self.history.add(step);
            }
        }
    }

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

    fn disks_version(&self, path: &str, is_own: bool) -> Swap {
        let lineage = Lineage { revision: self.revision, is_own };
        Swap { path: path.into(), version: self.on_disk.get(path).cloned(), lineage }
    }

    /// Every graph, and every other file that is held. One that is there but cannot be read just
    /// now is left out, so that it is not taken for deleted.
    fn read_disk(&self) -> BTreeMap<String, Version> {
        let disk = &self.draft.disk;
        let graphs = GraphKind::FOLDERS.into_iter().flat_map(|folder| disk.list(folder)).flatten();
        let mut paths: BTreeSet<String> = graphs.filter(|path| is_json(path)).collect();
        paths.extend(self.draft.files.keys().cloned().chain([GAME_FILE.into()]));
        let is_gone = |path: &String| {
            path.split_once('/').is_none_or(|(folder, _)| {
                disk.list(folder).is_ok_and(|listed| !listed.contains(path))
            })
        };
        let read = |path: String| match disk.read(&path) {
            Ok(bytes) => Some((path, Some(bytes.into()))),
            Err(_) => is_gone(&path).then_some((path, None)),
        };
        paths.into_iter().filter_map(read).collect()
    }
}
