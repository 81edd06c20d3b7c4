//! Notices when a file that has been read is saved.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::DiskFolder;
use super::place::real_path;
use crate::base::Report;
use crate::content::format::{Folder, is_json, is_litter};
use crate::game::Game;

/// One save is several events, so loading waits until they have stopped for this long.
const QUIET: Duration = Duration::from_millis(20);
const LONGEST_DELAY: Duration = Duration::from_millis(120);
/// An editor that writes in place leaves the file empty for a moment, so an error gets a second look.
const RETRY_DELAY: Duration = Duration::from_millis(50);
/// The time between looks at the files, or this many times what a look takes if that is more.
const POLL_INTERVAL: Duration = Duration::from_millis(500);
const INTERVAL_PER_POLL_TIME: u32 = 50;

pub type Loaded = Result<Game, Report>;

/// What each file and each listing held when it was first read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reads(BTreeMap<String, Fingerprint>);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fingerprint {
    File(u64),
    Listing(u64),
}

impl Fingerprint {
    fn of_file(contents: &Result<Cow<[u8]>, String>) -> Self {
        Self::File(hash(contents))
    }

    /// Only graphs and scripts are found by listing. Other files matter if they are read.
    fn of_listing(paths: &Result<Vec<String>, String>) -> Self {
        let json = paths.as_ref().map(|all| Vec::from_iter(all.iter().filter(|it| is_json(it))));
        Self::Listing(hash(json))
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Reads {
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn are_true_of(&self, folder: &dyn Folder) -> bool {
        self.0.iter().all(|(path, &known)| match known {
            Fingerprint::File(_) => known == Fingerprint::of_file(&folder.read(path)),
            Fingerprint::Listing(_) => known == Fingerprint::of_listing(&folder.list(path)),
        })
    }
}

/// Loads a game, and notes what that read.
pub fn load_with_reads(folder: &(dyn Folder + Sync)) -> (Loaded, Reads) {
    let tracker = ReadTracker::new(folder);
    let (game, mut reads) = (Game::from_folder(&tracker), tracker.reads());
    // Scripts are read only for warnings, and a recording among them changes in every step.
    reads.0.retain(|path, _| path != "tests" && !(path.starts_with("tests/") && is_json(path)));
    (game, reads)
}

/// A folder that notes what is read from it.
pub struct ReadTracker<'a> {
    folder: &'a (dyn Folder + Sync),
    reads: Mutex<Reads>,
}

impl<'a> ReadTracker<'a> {
    pub fn new(folder: &'a (dyn Folder + Sync)) -> Self {
        Self { folder, reads: Mutex::default() }
    }

    pub fn reads(&self) -> Reads {
        self.locked().clone()
    }

    /// Notes that this program has written a file, so that it does not count as a change.
    pub fn note_written(&self, path: &str, contents: &[u8]) {
        let written = Fingerprint::of_file(&Ok(contents.into()));
        self.locked().0.insert(path.into(), written);
    }

    fn note(&self, path: &str, found: Fingerprint) {
        self.locked().0.entry(path.into()).or_insert(found);
    }

    fn locked(&self) -> MutexGuard<'_, Reads> {
        self.reads.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Folder for ReadTracker<'_> {
    fn read(&self, path: &str) -> Result<Cow<'_, [u8]>, String> {
        let contents = self.folder.read(path);
        self.note(path, Fingerprint::of_file(&contents));
        contents
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, String> {
        let paths = self.folder.list(folder);
        self.note(folder, Fingerprint::of_listing(&paths));
        paths
    }

    fn shown(&self, path: &str) -> String {
        self.folder.shown(path)
    }
}

/// Returns once any of these files or listings is not as it was read, which may be so already.
pub fn wait_for_change(folder: &DiskFolder, reads: Reads) {
    let mut watch = Watch::new(folder.clone(), reads, mpsc::channel());
    watch.listen();
    loop {
        watch.stamps = watch.look();
        if !watch.reads.are_true_of(folder) {
            return;
        }
        watch.wait_for_save();
    }
}

/// Loads a game again whenever one of its files is saved, on a thread so that play goes on.
pub struct GameWatcher {
    loads: Receiver<Loaded>,
    signals: Sender<Signal>,
}

enum Signal {
    Event(notify::Result<Event>),
    Stop,
}

impl GameWatcher {
    /// `reads` is what the running version of the game was loaded from.
    pub fn start(folder: DiskFolder, reads: Reads) -> Self {
        let ((signals, signals_out), (loads_in, loads)) = (mpsc::channel(), mpsc::channel());
        let watch = Watch::new(folder, reads, (signals.clone(), signals_out));
        thread::spawn(move || watch.reload_on_save(&loads_in));
        Self { loads, signals }
    }

    /// The newest load since this was last called.
    pub fn poll(&self) -> Option<Loaded> {
        self.loads.try_iter().last()
    }
}

impl Drop for GameWatcher {
    fn drop(&mut self) {
        let _ = self.signals.send(Signal::Stop);
    }
}

/// Events are quick, but none come from a network disk, past the system's limit on watches, or once the
/// folder has been made anew, and those for a linked file have another path. So it also looks for itself.
struct Watch {
    folder: DiskFolder,
    root: PathBuf,
    reads: Reads,
    events: Sender<Signal>,
    signals: Receiver<Signal>,
    watcher: Option<RecommendedWatcher>,
    /// From just before the last load.
    stamps: u64,
    rest: Duration,
}

impl Watch {
    fn new(
        folder: DiskFolder,
        reads: Reads,
        (events, signals): (Sender<Signal>, Receiver<Signal>),
    ) -> Self {
        let root = real_path(&folder.path);
        Self { folder, root, reads, events, signals, watcher: None, stamps: 0, rest: POLL_INTERVAL }
    }

    fn listen(&mut self) {
        self.watcher = listen(&self.root, &self.events);
    }

    fn reload_on_save(mut self, loads: &Sender<Loaded>) -> Option<()> {
        self.listen();
        // The first pass finds a save that came before the watch began.
        loop {
            self.stamps = self.look();
            let mut found = load_with_reads(&self.folder);
            if found.0.is_err() && found.1 != self.reads {
                thread::sleep(RETRY_DELAY);
                found = load_with_reads(&self.folder);
            }
            if found.1 != self.reads {
                loads.send(found.0).ok()?;
            }
            self.reads = found.1;
            self.wait_for_save()?;
        }
    }

    /// Waits until a file may have changed, and its editor has finished. Gives `None` when it is time to stop.
    fn wait_for_save(&mut self) -> Option<()> {
        while !self.wait_for_event(self.rest)? {
            if self.look() != self.stamps {
                self.listen();
                break;
            }
        }
        let first = Instant::now();
        while first.elapsed() < LONGEST_DELAY && self.wait_for_event(QUIET)? {}
        Some(())
    }

    /// Whether an event that matters comes within this time. Gives `None` when it is time to stop.
    fn wait_for_event(&self, time: Duration) -> Option<bool> {
        let began = Instant::now();
        while let Some(left) = time.checked_sub(began.elapsed()) {
            match self.signals.recv_timeout(left) {
                Ok(Signal::Stop) => return None,
                Ok(Signal::Event(it)) if matters(&it, &self.root, &self.reads) => {
                    return Some(true);
                }
                _ => {}
            }
        }
        Some(false)
    }

    /// A hash of the size and time of each file that was read, and of the names in each folder.
    fn look(&mut self) -> u64 {
        let (began, mut hasher) = (Instant::now(), DefaultHasher::new());
        for path in self.reads.paths() {
            match self.folder.path.join(path).metadata() {
                Ok(found) if found.is_dir() => self.folder.list(path).hash(&mut hasher),
                found => found.ok().map(|it| (it.len(), it.modified().ok())).hash(&mut hasher),
            }
        }
        self.rest = POLL_INTERVAL.max(began.elapsed() * INTERVAL_PER_POLL_TIME);
        hasher.finish()
    }
}

fn listen(root: &Path, events: &Sender<Signal>) -> Option<RecommendedWatcher> {
    // A link may lead to a whole disk, and the events of our own reading would fill the system's queue.
    let config =
        Config::default().with_follow_symlinks(false).with_event_kinds(EventKindMask::CORE);
    let events = events.clone();
    let pass_on = move |event| _ = events.send(Signal::Event(event));
    let mut watcher = RecommendedWatcher::new(pass_on, config).ok()?;
    // A watch on a file ends when an editor renames another over it, so the folder is watched. If that
    // fails part of the way, the watches so far still work.
    let _ = watcher.watch(root, RecursiveMode::Recursive);
    Some(watcher)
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
    event.need_rescan() || event.paths.iter().any(|path| was_read(path))
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;

    use super::*;

    fn write_game(file: &Path, name: &str) {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, format!(r#"{{ "format": 1, "name": "{name}" }}"#)).unwrap();
    }

    fn watch(game: &Path) -> GameWatcher {
        let watcher = GameWatcher::start(DiskFolder::new(game), Reads::default());
        wait_for(&watcher, "First");
        watcher
    }

    #[track_caller]
    fn wait_for(watcher: &GameWatcher, name: &str) {
        let next = || watcher.loads.recv_timeout(Duration::from_secs(60)).expect("no reload came");
        while !next().is_ok_and(|game| game.name() == name) {}
    }

    #[test]
    fn a_folder_that_is_removed_or_moved_and_made_again_is_still_watched() {
        let scratch = tempfile::tempdir().unwrap();
        let game = scratch.path().join("game");
        write_game(&game.join("game.json"), "First");
        let watcher = watch(&game);
        fs::remove_dir_all(&game).unwrap();
        assert!(watcher.loads.recv().unwrap().is_err());
        write_game(&game.join("game.json"), "After removal");
        wait_for(&watcher, "After removal");
        fs::rename(&game, scratch.path().join("old")).unwrap();
        assert!(watcher.loads.recv().unwrap().is_err());
        write_game(&game.join("game.json"), "After a move");
        wait_for(&watcher, "After a move");
    }

    #[test]
    fn a_file_that_is_read_through_a_link_is_watched() {
        let scratch = tempfile::tempdir().unwrap();
        write_game(&scratch.path().join("shared/real.json"), "First");
        std::os::unix::fs::symlink("shared/real.json", scratch.path().join("game.json")).unwrap();
        let watcher = watch(scratch.path());
        for name in ["Second", "And a third"] {
            write_game(&scratch.path().join("shared/real.json"), name);
            wait_for(&watcher, name);
        }
    }
}
