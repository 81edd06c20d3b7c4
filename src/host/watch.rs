//! Loads a game again whenever one of its files is saved, on a thread so that play goes on.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use super::DiskFolder;
use crate::base::Report;
use crate::format::{Folder, is_json, is_litter};
use crate::game::Game;

/// One save is several events, so loading waits until they have stopped for this long.
const QUIET: Duration = Duration::from_millis(20);
const LONGEST_DELAY: Duration = Duration::from_millis(120);
/// An editor that writes in place leaves the file empty for a moment, so an error gets a second look.
const SECOND_LOOK: Duration = Duration::from_millis(50);

pub type Loaded = Result<Game, Report>;

/// A hash of each file and each listing that a load has read.
#[derive(Debug, Default, PartialEq)]
pub struct Reads(BTreeMap<String, u64>);

impl Reads {
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}

/// Loads a game, and notes what that read.
pub fn load_noting(folder: &dyn Folder) -> (Loaded, Reads) {
    let noting = Noting { folder, reads: RefCell::default() };
    (Game::from_folder(&noting), noting.reads.into_inner())
}

struct Noting<'a> {
    folder: &'a dyn Folder,
    reads: RefCell<Reads>,
}

impl Noting<'_> {
    fn note(&self, path: &str, found: impl Hash) {
        // Scripts are read only for warnings, and a recording among them changes in every step.
        if path == "tests" || (path.starts_with("tests/") && is_json(path)) {
            return;
        }
        let mut hasher = DefaultHasher::new();
        found.hash(&mut hasher);
        self.reads.borrow_mut().0.insert(path.into(), hasher.finish());
    }
}

impl Folder for Noting<'_> {
    fn read(&self, path: &str) -> Result<Cow<'_, [u8]>, String> {
        let contents = self.folder.read(path);
        self.note(path, &contents);
        contents
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, String> {
        let paths = self.folder.list(folder);
        // The files that matter are noted when they are read.
        self.note(folder, paths.as_ref().err());
        paths
    }

    fn shown(&self, path: &str) -> String {
        self.folder.shown(path)
    }
}

pub struct GameWatcher {
    loads: Receiver<Loaded>,
    /// Dropping it ends the thread.
    _watcher: RecommendedWatcher,
}

impl GameWatcher {
    /// `reads` is what the running version of the game was loaded from.
    pub fn start(folder: DiskFolder, reads: Reads) -> Result<Self, String> {
        let root = folder.path.join(".").canonicalize().map_err(|error| error.to_string())?;
        let ((events_in, events), (loads_in, loads)) = (mpsc::channel(), mpsc::channel());
        // A watch on a file ends when an editor renames another over it, so the folder is watched.
        let mut watcher =
            notify::recommended_watcher(events_in).map_err(|error| error.to_string())?;
        watcher.watch(&root, RecursiveMode::Recursive).map_err(|error| error.to_string())?;
        thread::spawn(move || watch(&folder, &root, reads, &events, &loads_in));
        Ok(Self { loads, _watcher: watcher })
    }

    /// The newest load since this was last called.
    pub fn poll(&self) -> Option<Loaded> {
        self.loads.try_iter().last()
    }
}

fn watch(
    folder: &DiskFolder,
    root: &Path,
    mut reads: Reads,
    events: &Receiver<notify::Result<Event>>,
    loads: &Sender<Loaded>,
) {
    // The first pass finds a save that came before the watch began.
    loop {
        let mut found = load_noting(folder);
        if found.0.is_err() && found.1 != reads {
            thread::sleep(SECOND_LOOK);
            found = load_noting(folder);
        }
        if found.1 != reads && loads.send(found.0).is_err() {
            return;
        }
        reads = found.1;
        if !events.iter().any(|event| matters(&event, root, &reads)) {
            return;
        }
        let (first, mut last) = (Instant::now(), Instant::now());
        while let Some(left) =
            QUIET.checked_sub(last.elapsed()).filter(|_| first.elapsed() < LONGEST_DELAY)
        {
            if events.recv_timeout(left).is_ok_and(|event| matters(&event, root, &reads)) {
                last = Instant::now();
            }
        }
    }
}

/// Whether an event is about something that the last load read, or may have hidden one that is.
fn matters(event: &notify::Result<Event>, root: &Path, reads: &Reads) -> bool {
    let Ok(event) = event else { return true };
    let was_read = |path: &Path| {
        let Ok(path) = path.strip_prefix(root) else { return true };
        let is_litter = path.iter().any(|part| is_litter(&part.to_string_lossy()));
        let is_read =
            |read: &Path| read.starts_with(path) || (path.starts_with(read) && !is_litter);
        reads.paths().any(|read| is_read(Path::new(read.trim_start_matches("./"))))
    };
    // Loading reads files, and every read is an event too.
    event.need_rescan()
        || (!matches!(event.kind, EventKind::Access(_))
            && event.paths.iter().any(|path| was_read(path)))
}
