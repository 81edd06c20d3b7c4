//! Loads a game again whenever one of its files is saved, on a thread so that play goes on.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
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

/// A hash of each file and each listing that a load has read.
#[derive(Debug, Default, PartialEq)]
pub struct Reads(BTreeMap<String, u64>);

impl Reads {
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}

/// Loads a game, and notes what that read.
pub fn load_with_reads(folder: &dyn Folder) -> (Loaded, Reads) {
    let tracker = ReadTracker { folder, reads: RefCell::default() };
    (Game::from_folder(&tracker), tracker.reads.into_inner())
}

struct ReadTracker<'a> {
    folder: &'a dyn Folder,
    reads: RefCell<Reads>,
}

impl ReadTracker<'_> {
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

impl Folder for ReadTracker<'_> {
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
        let root = real_path(&folder.path);
        let watch =
            Watch { folder, root, reads, signals: signals_out, stamps: 0, rest: POLL_INTERVAL };
        let events = signals.clone();
        thread::spawn(move || watch.run(&events, &loads_in));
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
    signals: Receiver<Signal>,
    /// From just before the last load.
    stamps: u64,
    rest: Duration,
}

impl Watch {
    fn run(mut self, events: &Sender<Signal>, loads: &Sender<Loaded>) -> Option<()> {
        let mut _watcher = listen(&self.root, events);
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
            while !self.wait_for_event(self.rest)? {
                if self.look() != self.stamps {
                    _watcher = listen(&self.root, events);
                    break;
                }
            }
            let first = Instant::now();
            while first.elapsed() < LONGEST_DELAY && self.wait_for_event(QUIET)? {}
        }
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
