//! One state of a game's files, with the editor's buffers over the disk. It never changes, and is
//! checked once, by whichever thread first needs that.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use gen_lsp_types::Uri;
use url::Url;

use super::client::lock;
use super::disk::Disk;
use super::lines::Lines;
use crate::content::format::{Files, Folder, GAME_FILE, GraphKind, is_litter};
use crate::tools::assist::Index;
use crate::tools::diagram::Analysis;

/// A game with no more graphs and text than these is checked too quickly for a person to notice.
const MOST_SMALL_GRAPHS: usize = 200;
const MOST_SMALL_BYTES: usize = 300_000;

/// A file that the editor has open. Each change makes a new one.
pub struct Buffer {
    pub uri: Uri,
    pub version: Option<i32>,
    pub text: String,
}

/// By path in the game.
pub type Buffers = BTreeMap<String, Arc<Buffer>>;

/// An index, and the number of its revision.
type Numbered = (u64, Arc<Index>);

pub struct Revision {
    /// The game's folder, as the editor spells it.
    pub root: PathBuf,
    pub disk: Arc<Disk>,
    pub buffers: Buffers,
    number: u64,
    is_superseded: AtomicBool,
    checked: OnceLock<Arc<Analysis>>,
    index: OnceLock<Arc<Index>>,
    /// The newest index of any revision of the game. It also keeps the game's pictures and sounds decoded.
    latest: Arc<Mutex<Option<Numbered>>>,
}

impl Revision {
    pub fn first(root: PathBuf, buffers: Buffers) -> Self {
        let (is_superseded, checked, index, latest) = Default::default();
        let disk = Disk::new(&root).into();
        Self { root, disk, buffers, number: 0, is_superseded, checked, index, latest }
    }

    pub fn next(&self, disk: Arc<Disk>, buffers: Buffers) -> Self {
        self.is_superseded.store(true, Ordering::Relaxed);
        let first = Self::first(self.root.clone(), buffers);
        Self { disk, number: self.number + 1, latest: self.latest.clone(), ..first }
    }

    pub fn is_superseded(&self) -> bool {
        self.is_superseded.load(Ordering::Relaxed)
    }

    /// What `wireplay check` would find, but for the scripts.
    pub fn checked(&self) -> &Arc<Analysis> {
        self.checked.get_or_init(|| Analysis::of(self).into())
    }

    pub fn index(&self) -> &Arc<Index> {
        let index = self.index.get_or_init(|| Index::new(self.checked(), self).into());
        let mut latest = lock(&self.latest);
        let is_newer = latest.as_ref().is_none_or(|(number, _)| *number < self.number);
        let older = is_newer.then(|| latest.replace((self.number, index.clone())));
        // Freeing a large game takes a while, which no completion should wait for.
        drop(latest);
        drop(older);
        index
    }

    pub fn is_indexed(&self) -> bool {
        self.index.get().is_some()
    }

    pub fn latest_index(&self) -> Option<Arc<Index>> {
        lock(&self.latest).as_ref().map(|(_, index)| index.clone())
    }

    /// Whether a check takes long enough that typing must not wait for one.
    pub fn is_large(&self) -> bool {
        let graphs = GraphKind::FOLDERS.iter().flat_map(|folder| self.disk.list(folder));
        graphs.map(|paths| paths.len()).sum::<usize>() > MOST_SMALL_GRAPHS
            || self
                .latest_index()
                .is_some_and(|index| index.analysis.sources.bytes() > MOST_SMALL_BYTES)
    }

    /// An index that can be had at once, and whether it is this revision's own. In a large game it
    /// is the latest, or before the first check, that of `game.json` and one file alone.
    pub fn quick_index(&self, path: &str) -> (Arc<Index>, bool) {
        if self.is_indexed() || !self.is_large() {
            return (self.index().clone(), true);
        }
        let alone = || {
            let mut files = Files::new();
            for path in [GAME_FILE, path] {
                self.read(path).into_iter().for_each(|contents| _ = files.insert(path, contents));
            }
            Index::new(&Analysis::of(&files).into(), &files).into()
        };
        (self.latest_index().unwrap_or_else(alone), false)
    }

    pub fn has(&self, path: &str) -> bool {
        self.buffers.contains_key(path) || self.disk.has(path)
    }

    pub fn lines(&self, path: &str) -> Lines {
        Lines::of_file(path, &self.read(path).unwrap_or_default(), self.buffers.contains_key(path))
    }

    pub fn uri(&self, path: &str) -> Uri {
        let on_disk = || {
            Url::from_file_path(self.root.join(path)).map(String::from).unwrap_or_default().into()
        };
        self.buffers.get(path).map_or_else(on_disk, |buffer| buffer.uri.clone())
    }

    pub fn version(&self, path: &str) -> Option<i32> {
        self.buffers.get(path)?.version
    }
}

impl Folder for Revision {
    fn read(&self, path: &str) -> Result<Cow<'_, [u8]>, String> {
        match self.buffers.get(path.trim_start_matches("./")) {
            Some(buffer) => Ok(buffer.text.as_bytes().into()),
            None => self.disk.read(path),
        }
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, String> {
        let (mut paths, prefix) = (self.disk.list(folder)?, format!("{folder}/"));
        let is_listed =
            |path: &&String| path.starts_with(&prefix) && !path.split('/').any(is_litter);
        paths.extend(self.buffers.keys().filter(is_listed).cloned());
        paths.sort();
        paths.dedup();
        Ok(paths)
    }

    fn shown(&self, path: &str) -> String {
        path.into()
    }
}
