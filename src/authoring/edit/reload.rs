//! Taking in what other programs have written to the game's folder.

use std::collections::{BTreeMap, BTreeSet};

use super::file::Version;
use super::{GAME_FILE, Workspace};
use crate::format::{GraphKind, is_json};

/// Which side of a conflict stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    Mine,
    Disk,
}

impl Workspace {
    /// Reads the disk again, and gives the paths that were reloaded, which is one step to undo. A
    /// changed file that has unsaved edits becomes a conflict instead.
    pub fn refresh(&mut self) -> Vec<String> {
        let mut reloads = Vec::new();
        for (path, found) in self.read_disk() {
            let was_unsaved = self.differs_from_disk(&path);
            let known = self.on_disk.get(&path).cloned();
            if found == known {
                continue;
            }
            match found.clone() {
                Some(bytes) => self.on_disk.insert(path.clone(), bytes),
                None => self.on_disk.remove(&path),
            };
            if !was_unsaved {
                reloads.push((path, found));
                continue;
            }
            let origin = self.conflicts.remove(&path).unwrap_or(known);
            if origin != found && self.differs_from_disk(&path) {
                self.conflicts.insert(path, origin);
            }
        }
        let paths = reloads.iter().map(|(path, _)| path.clone()).collect();
        self.record(reloads, true);
        paths
    }

    /// The files to `settle` before saving.
    pub fn conflicts(&self) -> Vec<String> {
        self.conflicts.keys().cloned().collect()
    }

    /// Taking the disk's version is a step to undo. Keeping one's own lets a save write over it.
    pub fn settle(&mut self, path: &str, keep: Keep) {
        if self.conflicts.remove(path).is_some() && keep == Keep::Disk {
            self.record(vec![(path.into(), self.on_disk.get(path).cloned())], true);
        }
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
