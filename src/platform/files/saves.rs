//! The folder that keeps a game's saved values, a file for each.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

use super::output::{failure, holds};
use super::place::{add_name, folder_of, make_folders};
use super::temporary::Temporary;
use super::{cause, read_limited, write_atomically};
use crate::content::format::MAX_FILE_BYTES;
use crate::game::save_store::{Cause, Storage};

pub struct SaveFolder {
    path: PathBuf,
    opened: Instant,
}

impl SaveFolder {
    pub fn new(path: PathBuf) -> Self {
        Self { path, opened: Instant::now() }
    }

    /// The folder of the game with this id, in the user's data folder.
    pub fn usual_path(id: &str) -> Option<PathBuf> {
        Some(directories::BaseDirs::new()?.data_dir().join("wireplay").join(file_stem(id)))
    }
}

/// A key is the name of a file.
impl Storage for SaveFolder {
    fn list(&self) -> Result<BTreeMap<String, u64>, String> {
        let entries = match fs::read_dir(&self.path) {
            Ok(entries) => entries.flatten(),
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(BTreeMap::new()),
            Err(error) => {
                return Err(format!("cannot read {}: {}", self.path.display(), cause(&error)));
            }
        };
        let keys = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
        let stamped = |key: String| (stamp(&self.path.join(&key)), key);
        let stamped = keys.filter(|key| key.ends_with(".json")).map(stamped);
        Ok(stamped.map(|(stamp, key)| (key, stamp)).collect())
    }

    fn key(&self, name: &str) -> String {
        file_stem(name) + ".json"
    }

    fn name(&self, _: &str) -> Option<String> {
        None
    }

    fn shown(&self, key: &str) -> String {
        self.path.join(key).display().to_string()
    }

    fn read(&self, key: &str) -> Result<Option<Vec<u8>>, String> {
        let path = self.path.join(key);
        (!holds(&path, None)).then(|| read_limited(&path, MAX_FILE_BYTES)).transpose()
    }

    fn write(&self, key: &str, text: &str, copy: Option<Cause>) -> Result<Option<String>, String> {
        make_folders(&self.path, &mut Vec::new()).map_err(|error| failure(&self.path, &error))?;
        let path = self.path.join(key);
        let Some(cause) = copy else {
            return write_atomically(&path, text.as_bytes()).map(|()| None);
        };
        let copy =
            replace_keeping_copy(&path, cause, text).map_err(|error| failure(&path, &error))?;
        Ok(Some(copy.display().to_string()))
    }

    fn now(&self) -> Duration {
        self.opened.elapsed()
    }

    /// Every write wears the disk, however quick it is.
    fn rest_after(&self, _: Duration) -> Duration {
        Duration::from_millis(500)
    }
}

/// A number that changes when a file does. Each write makes a new file, so its inode tells even where
/// times are coarse.
fn stamp(path: &Path) -> u64 {
    let identity = path.metadata().ok().map(|metadata| {
        #[cfg(unix)]
        let inode = std::os::unix::fs::MetadataExt::ino(&metadata);
        #[cfg(not(unix))]
        let inode = 0;
        (metadata.modified().ok(), metadata.len(), inode)
    });
    rustc_hash::FxBuildHasher.hash_one(identity)
}

pub fn is_save(file: &[u8]) -> bool {
    let json = serde_json::from_slice::<serde_json::Value>(file);
    json.is_ok_and(|json| json.get("value").is_some())
}

/// Writes a file, and gives the name under which the old one is kept. That stays in its place until the
/// new one is ready.
fn replace_keeping_copy(path: &Path, cause: Cause, contents: &str) -> io::Result<PathBuf> {
    let new = Temporary::new(folder_of(path))?.holding(contents.as_bytes())?;
    let names = Vec::from_iter(cause.copy_names().map(|name| path.with_added_extension(name)));
    let aside = names.iter().find(|name| holds(name, None)).unwrap_or(&names[names.len() - 1]);
    let _ = fs::remove_file(aside);
    match add_name(path, aside) {
        // Another window of the game has just made the copy.
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
        added => added?,
    }
    let put_back = |_: &io::Error| {
        let _ = if holds(path, None) { fs::rename(aside, path) } else { fs::remove_file(aside) };
    };
    new.replace(path).inspect_err(put_back)?;
    Ok(aside.clone())
}

/// A name that every file system takes, and that no other text has. Any that is not plain already ends
/// in a hash of the text.
fn file_stem(name: &str) -> String {
    let stem = crate::base::words::slug(name);
    let hash = name.bytes().fold(0, |hash, byte| crate::base::arithmetic::mix(hash, byte.into()));
    if stem == name { stem } else { format!("{stem}.{:08x}", hash >> 32) }
}
