//! Taking in what other programs have written to the game's folder, or left unsaved.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::draft::Version;
use super::history::{Lineage, Swap};
use super::{GAME_FILE, Workspace};
use crate::content::format::{Change, GraphKind, MAX_FILE_BYTES, is_json};
use crate::tools::merge::{Conflicts, Merged, Side, Versions, merge_by_keys};

/// Which side of a conflict stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    Mine,
    Disk,
}

impl Workspace {
    /// Reads the disk again, and gives the paths that were reloaded. A change to a file that has
    /// unsaved edits is merged with those, or else becomes a conflict.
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
            } else if origin == found || !self.differs_from_disk(&path) {
                self.conflicts.remove(&path);
                self.lineages.entry(path).or_default().revision = self.revision;
            } else if let Some(merged) =
                self.cleanly_merged(&path, &origin, &self.draft.version(&path))
            {
                reloads.push(self.own_version(&path, Some(merged)));
            } else {
                self.conflicts.insert(path, origin);
            }
        }
        let paths = reloads.iter().map(|swap| swap.path.clone()).collect();
        let mut back = self.exchange(reloads);
        back.retain(|swap| swap.lineage.is_own);
        self.history.add(back);
        paths
    }

    /// Merges the disk's version of a file with `mine`, which comes from `origin`. Gives nothing if
    /// there are only whole versions to choose between: one is missing or is not JSON, or it is
    /// not known where `mine` comes from.
    fn merged(
        &self,
        path: &str,
        origin: &Version,
        mine: &Version,
        conflicts: Conflicts,
    ) -> Option<Merged> {
        let base = origin.as_deref().filter(|_| origin != mine)?;
        let files =
            Versions { base: Some(base), ours: mine.as_deref()?, theirs: self.on_disk.get(path)? };
        merge_by_keys(files, conflicts).filter(|merged| merged.contents.len() <= MAX_FILE_BYTES)
    }

    fn cleanly_merged(&self, path: &str, origin: &Version, mine: &Version) -> Option<Arc<[u8]>> {
        let merged = self.merged(path, origin, mine, Conflicts::Marked(Conflicts::USUAL_MARKER))?;
        merged.conflicts.is_empty().then(|| merged.contents.into())
    }

    fn merged_conflict(&self, path: &str, conflicts: Conflicts) -> Option<Merged> {
        self.merged(path, self.conflicts.get(path)?, &self.draft.version(path), conflicts)
    }

    /// What the two sides of a conflict disagree about; nothing if it is about the whole file.
    pub fn disagreements(&self, path: &str) -> Vec<String> {
        let merged = self.merged_conflict(path, Conflicts::Marked(Conflicts::USUAL_MARKER));
        merged.into_iter().flat_map(|merged| merged.conflicts).map(|it| it.cause).collect()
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

    /// Keeps one side where the two disagree, and the other changes of both. Undo brings back the
    /// side that is not kept. Keeping one's own lets a save write over the disk's.
    pub fn settle(&mut self, path: &str, keep: Keep) {
        let [mine, disks] = Side::BOTH.map(|side| {
            let merged = self.merged_conflict(path, Conflicts::Favour(side))?;
            Some(self.own_version(path, Some(merged.contents.into())))
        });
        if self.conflicts.remove(path).is_none() {
            return;
        }
        let step = vec![disks.unwrap_or_else(|| self.disks_version(path, true))];
        if keep == Keep::Disk {
            return self.record(step);
        }
        match mine {
            Some(merged) => _ = self.exchange(vec![merged]),
            None => _ = self.guarded.remove(path),
        }
        self.history.add(step);
    }

    /// What the disk holds of a file now.
    pub fn read_saved(&self, path: &str) -> Option<Vec<u8>> {
        self.draft.disk.read(path).ok().map(Vec::from)
    }

    /// Makes the changes, as one step to undo. A file that no longer holds what its change was made
    /// from is merged, or else becomes a conflict.
    pub fn restore(&mut self, changes: Vec<Change>) {
        let mut step = Vec::new();
        for Change { path, old, new } in changes {
            if !self.draft.files.contains_key(&path) {
                let saved = self.read_saved(&path).map(Arc::from);
                self.draft.put(&path, saved.clone());
                self.note_on_disk(&path, saved);
            }
            let [old, new] = [old, new].map(|bytes| bytes.map(Arc::from));
            let is_stale = old.as_ref() != self.on_disk.get(&path);
            let merged = is_stale.then(|| self.cleanly_merged(&path, &old, &new)).flatten();
            let is_conflict = is_stale && merged.is_none();
            step.push(self.own_version(&path, merged.or(new)));
            if is_conflict {
                self.guard(&path);
                self.conflicts.insert(path, old);
            }
        }
        self.record(step);
    }

    /// A version that takes in all that has been read from the disk.
    fn own_version(&self, path: &str, version: Version) -> Swap {
        Swap {
            path: path.into(),
            version,
            lineage: Lineage { revision: self.revision, is_own: true },
        }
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
