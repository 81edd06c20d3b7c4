//! A game's folder as it was when each part of it was first read, so that a keystroke reads no file.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use super::client::lock;
use crate::content::format::Folder;
use crate::platform::files::DiskFolder;

/// The length of a file and the time of its last change, unless it is not there.
type Stamp = Option<(u64, Option<SystemTime>)>;
type Contents = Arc<Result<Vec<u8>, String>>;

pub struct Disk {
    folder: DiskFolder,
    files: Mutex<BTreeMap<String, (Stamp, Contents)>>,
    listings: Mutex<BTreeMap<String, Result<Vec<String>, String>>>,
}

impl Disk {
    pub fn new(root: &Path) -> Self {
        Self { folder: DiskFolder::new(root), files: Mutex::default(), listings: Mutex::default() }
    }

    fn stamp(&self, path: &str) -> Stamp {
        let found = self.folder.path.join(path).metadata().ok()?;
        Some((found.len(), found.modified().ok()))
    }

    pub fn has(&self, path: &str) -> bool {
        self.entry(path).0.is_some()
    }

    fn entry(&self, path: &str) -> (Stamp, Contents) {
        if let Some(known) = lock(&self.files).get(path) {
            return known.clone();
        }
        // The stamp comes first, so that a change while the file is being read is noticed later.
        let read = (self.stamp(path), Arc::new(self.folder.read(path).map(Vec::from)));
        lock(&self.files).entry(path.into()).or_insert(read).clone()
    }

    /// The folder as it is now, if any part that has been read has changed.
    /// A file that `is_suspect` counts as changed whatever its stamp says.
    pub fn refreshed(&self, is_suspect: impl Fn(&str) -> bool) -> Option<Self> {
        let (mut files, mut listings) = (lock(&self.files).clone(), lock(&self.listings).clone());
        let known = files.len() + listings.len();
        files.retain(|path, (stamp, _)| !is_suspect(path) && self.stamp(path) == *stamp);
        listings.retain(|folder, paths| self.folder.list(folder) == *paths);
        let has_changed = files.len() + listings.len() < known;
        has_changed.then(|| Self {
            folder: self.folder.clone(),
            files: files.into(),
            listings: listings.into(),
        })
    }
}

impl Folder for Disk {
    fn read(&self, path: &str) -> Result<Cow<'_, [u8]>, String> {
        (*self.entry(path).1).clone().map(Cow::Owned)
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, String> {
        if let Some(known) = lock(&self.listings).get(folder) {
            return known.clone();
        }
        let paths = self.folder.list(folder);
        lock(&self.listings).entry(folder.into()).or_insert(paths).clone()
    }

    fn shown(&self, path: &str) -> String {
        path.into()
    }
}
