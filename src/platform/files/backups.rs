//! Copies of an editor's unsaved work, in the user's data folder.
//!
//! Each editor has a file of its own, and holds a lock on another beside it. The system lifts the lock
//! when the editor dies, which is how the next one tells what has been left behind.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use super::output::failure;
use super::place::real_path;
use super::{cause, read_limited, write_under_name};
use crate::base::arithmetic::mix;
use crate::base::words::{quoted, slug};
use crate::content::format::{Change, is_inside};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct BackupFile {
    format: u32,
    files: Vec<Entry>,
}

/// `None` is for a file that is not there. The keys are required, so that damage to one does not
/// read as a deletion.
#[derive(Serialize, Deserialize)]
struct Entry {
    path: String,
    #[serde(deserialize_with = "Option::deserialize")]
    old: Option<Contents>,
    #[serde(deserialize_with = "Option::deserialize")]
    new: Option<Contents>,
}

/// Text where that can be, so that a person can pick it out of a damaged backup.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Contents {
    Text(String),
    Base64(String),
}

impl Contents {
    fn of(bytes: &[u8]) -> Self {
        str::from_utf8(bytes)
            .map_or_else(|_| Self::Base64(STANDARD.encode(bytes)), |text| Self::Text(text.into()))
    }

    fn into_bytes(self) -> Result<Vec<u8>, String> {
        match self {
            Self::Text(text) => Ok(text.into()),
            Self::Base64(text) => STANDARD.decode(text).map_err(|error| error.to_string()),
        }
    }
}

/// The backups of one game.
#[derive(Clone)]
pub struct Backups {
    folder: Option<PathBuf>,
    /// What the names of their files start with.
    prefix: String,
    /// Those that have been offered, and are not to be again.
    passed: BTreeSet<PathBuf>,
}

impl Backups {
    /// No game's saves have a folder with `_` in its name.
    pub fn usual_folder() -> Option<PathBuf> {
        Some(directories::BaseDirs::new()?.data_local_dir().join("wireplay").join("editor_backups"))
    }

    pub fn new(folder: Option<PathBuf>, game: &Path) -> Self {
        let game = real_path(game);
        let name = slug(&game.file_name().unwrap_or_default().to_string_lossy());
        let bytes = game.as_os_str().as_encoded_bytes();
        let hash = bytes.iter().fold(0, |hash, &byte| mix(hash, byte.into()));
        Self { folder, prefix: format!("{name}.{hash:016x}."), passed: BTreeSet::new() }
    }

    /// The backups that no editor holds, the newest first.
    pub fn abandoned(&self) -> Vec<Backup> {
        let entries = self.folder.iter().flat_map(fs::read_dir).flatten().flatten();
        let is_backup = |entry: &fs::DirEntry| {
            let name = entry.file_name();
            name.to_str().is_some_and(|it| it.starts_with(&self.prefix) && it.ends_with(".json"))
        };
        let paths = entries.filter(is_backup).map(|entry| entry.path());
        let mut backups = Vec::from_iter(
            paths.filter(|path| !self.passed.contains(path)).filter_map(Backup::take_over),
        );
        backups.sort_by_cached_key(|backup| std::cmp::Reverse(backup.time()));
        backups
    }

    /// Leaves a backup out of `abandoned` from now on.
    pub fn pass(&mut self, backup: &Backup) {
        self.passed.insert(backup.path.clone());
    }

    /// A new backup, which has no file until it is written.
    pub(super) fn begin(&self) -> Result<Backup, String> {
        let folder = self.folder.as_ref().ok_or("the user's data folder cannot be found")?;
        let builder = &mut fs::DirBuilder::new();
        // The game's own folder may be private.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(builder, 0o700);
        let made = builder.recursive(true).create(folder).and_then(|()| {
            let lock =
                tempfile::Builder::new().prefix(&self.prefix).suffix(".lock").tempfile_in(folder);
            Ok(lock?.keep()?)
        });
        let (lock, path) = made.map_err(|error| failure(folder, &error))?;
        let _ = lock.lock();
        Ok(Backup { path: path.with_extension("json"), lock: Some(lock) })
    }
}

/// A backup that no other editor takes while this exists. Dropping it leaves the file.
pub struct Backup {
    pub path: PathBuf,
    lock: Option<File>,
}

impl Backup {
    /// Where no lock can be had, it is better to offer a backup twice than never.
    fn take_over(path: PathBuf) -> Option<Self> {
        let lock = File::options().append(true).create(true).open(path.with_extension("lock")).ok();
        if let Some(Err(TryLockError::WouldBlock)) = lock.as_ref().map(File::try_lock) {
            return None;
        }
        Some(Self { path, lock }).filter(Self::exists)
    }

    pub fn exists(&self) -> bool {
        self.path.symlink_metadata().is_ok()
    }

    /// When it was last written.
    pub fn time(&self) -> Option<SystemTime> {
        self.path.metadata().and_then(|metadata| metadata.modified()).ok()
    }

    /// There is no limit to its size, as there is none to how many files can be unsaved.
    pub fn read(&self) -> Result<Vec<Change>, String> {
        let bytes = read_limited(&self.path, usize::MAX - 1)?;
        let damaged = |cause| format!("it is damaged ({cause})");
        let file: BackupFile =
            serde_json::from_slice(&bytes).map_err(|error| damaged(error.to_string()))?;
        if file.format != FORMAT {
            return Err("it was written by another version of wireplay".into());
        }
        let change = |Entry { path, old, new }| {
            if !is_inside(&path) {
                return Err(format!("{} is outside the game's folder", quoted(&path)));
            }
            let [old, new] = [old, new].map(|it| it.map(Contents::into_bytes).transpose());
            Ok(Change { path, old: old?, new: new? })
        };
        file.files.into_iter().map(change).collect::<Result<_, _>>().map_err(damaged)
    }

    pub(super) fn write(&self, changes: &[Change]) -> Result<(), String> {
        let entry = |Change { path, old, new }: &Change| {
            let [old, new] = [old, new].map(|bytes| bytes.as_deref().map(Contents::of));
            Entry { path: path.clone(), old, new }
        };
        let file = BackupFile { format: FORMAT, files: changes.iter().map(entry).collect() };
        let text = serde_json::to_string_pretty(&file).map_err(|error| error.to_string())?;
        write_under_name(&self.path, (text + "\n").as_bytes())
    }

    pub fn remove(&self) -> Result<(), String> {
        match fs::remove_file(&self.path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                Err(format!("cannot delete {}: {}", self.path.display(), cause(&error)))
            }
            _ => Ok(()),
        }
    }
}

impl Drop for Backup {
    fn drop(&mut self) {
        // A child process that is being started shares the open file, so closing it is not enough.
        let _ = self.lock.take().map(|lock| lock.unlock());
        if !self.exists() {
            let _ = fs::remove_file(self.path.with_extension("lock"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::format::MAX_FILE_BYTES;

    #[cfg(unix)]
    #[test]
    fn a_game_is_known_by_its_real_path_under_a_name_that_never_changes() {
        assert_eq!(
            Backups::new(None, Path::new("/nowhere/My Game")).prefix,
            "my-game.a36fb74e52b7186d."
        );
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("game")).unwrap();
        std::os::unix::fs::symlink("game", folder.path().join("link")).unwrap();
        let prefix = |path| Backups::new(None, &folder.path().join(path)).prefix;
        assert_eq!([prefix("link"), prefix("game/../game/.")], [prefix("game"), prefix("game")]);
        assert_ne!(prefix("game"), prefix("other/game"));
    }

    #[test]
    fn a_backup_of_format_1_opens() {
        let path = "tests/fixtures/format-1-additions/editor-backup.json";
        let backup = Backup { path: Path::new(env!("CARGO_MANIFEST_DIR")).join(path), lock: None };
        let changes = [
            Change { path: "components/new.json".into(), old: None, new: Some("{}".into()) },
            Change { path: "game.json".into(), old: Some(b"\xFF\xFE{\0}\0".into()), new: None },
        ];
        assert!(backup.read().unwrap() == changes);
    }

    #[test]
    fn files_of_the_largest_size_and_in_any_encoding_are_read_back() {
        let folder = tempfile::tempdir().unwrap();
        let backups = Backups::new(Some(folder.path().into()), Path::new("game"));
        let largest = |byte| Some(vec![byte; MAX_FILE_BYTES]);
        let changes = [
            Change { path: "game.json".into(), old: largest(b'a'), new: largest(b'b') },
            Change { path: "a.json".into(), old: None, new: Some((0..=255).collect()) },
            Change { path: "b.json".into(), old: Some(Vec::new()), new: None },
        ];
        backups.begin().unwrap().write(&changes).unwrap();
        assert!(backups.abandoned()[0].read().unwrap() == changes);
    }
}
