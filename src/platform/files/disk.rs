//! Reads games and scripts from disk, without leaving their folders.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::place::or_here;
use crate::base::Report;
use crate::base::words::count;
use crate::content::format::{Folder, MAX_FILE_BYTES, is_json, is_litter};
use crate::game::Game;
use crate::game::embed::Runtime;
use crate::game::script::Script;

/// The most files and folders that are looked through for graphs or scripts.
const MAX_ENTRIES: usize = 200_000;
/// The most that the JSON files among them may hold. Links can give one large file many names.
const MAX_LISTED_BYTES: u64 = 256 << 20;
const NOT_ORDINARY: &str = "it is not an ordinary file";

#[derive(Clone, Debug)]
pub struct DiskFolder {
    pub path: PathBuf,
}

impl DiskFolder {
    pub fn new(path: &Path) -> Self {
        Self { path: path.into() }
    }

    /// The whole path of a file that may not exist yet, unless writing there would reach anything
    /// but an ordinary file of the game.
    pub fn place_to_write(&self, path: &str) -> Result<PathBuf, String> {
        let path = self.root().join(path);
        let refusal = |cause: &str| format!("cannot write {}: {cause}", path.display());
        let nearest =
            path.ancestors().find(|path| path.symlink_metadata().is_ok()).unwrap_or(&path);
        let real = self.resolve(nearest).map_err(|cause| refusal(&cause))?;
        // A hidden folder such as `.git` holds files that other programs run.
        let mut parts = real.iter().skip(self.resolve(self.root())?.iter().count());
        if parts.any(|part| part.to_string_lossy().starts_with('.')) {
            return Err(refusal("it leads to a hidden file"));
        }
        match real.is_file() || real.is_dir() {
            true => Ok(path),
            false => Err(refusal(NOT_ORDINARY)),
        }
    }

    fn root(&self) -> &Path {
        or_here(&self.path)
    }

    /// Where a path really leads once links are followed, if that is inside the folder.
    fn resolve(&self, path: &Path) -> Result<PathBuf, String> {
        let real = path.canonicalize().map_err(|error| cause(&error))?;
        let is_inside = self.root().canonicalize().is_ok_and(|root| real.starts_with(root));
        if is_inside { Ok(real) } else { Err("it leads outside the game's folder".into()) }
    }
}

impl Folder for DiskFolder {
    fn read(&self, path: &str) -> Result<Cow<'_, [u8]>, String> {
        read_limited(&self.resolve(&self.path.join(path))?, MAX_FILE_BYTES).map(Cow::Owned)
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, String> {
        let (mut files, mut seen, mut entries) = (Vec::new(), BTreeSet::new(), 0);
        let mut bytes = 0;
        let mut folders = Vec::from_iter(
            self.path.join(folder).symlink_metadata().is_ok().then(|| folder.to_string()),
        );
        while let Some(folder) = folders.pop() {
            let real = self
                .resolve(&self.path.join(&folder))
                .map_err(|cause| format!("{folder}: {cause}"))?;
            // A link may lead back to a folder that has been listed, even to one that holds it.
            if !seen.insert(real.clone()) {
                continue;
            }
            for entry in fs::read_dir(real).map_err(|error| cause(&error))? {
                let entry = entry.map_err(|error| cause(&error))?;
                let name = entry.file_name().to_string_lossy().into_owned();
                entries += 1;
                if entries > MAX_ENTRIES {
                    return Err(format!("it holds more than {}", count(MAX_ENTRIES, "file")));
                }
                if is_litter(&name) {
                    continue;
                }
                let metadata = entry.path().metadata().ok();
                if metadata.as_ref().is_some_and(|metadata| metadata.is_dir()) {
                    folders.push(format!("{folder}/{name}"));
                    continue;
                }
                // A file that is too large by itself has an error of its own.
                let length = metadata.filter(|_| is_json(&name)).map_or(0, |it| it.len());
                bytes += length.min(MAX_FILE_BYTES as u64);
                if bytes > MAX_LISTED_BYTES {
                    return Err(format!(
                        "it holds more than {} MB of JSON",
                        MAX_LISTED_BYTES >> 20
                    ));
                }
                files.push(format!("{folder}/{name}"));
            }
            folders.sort_unstable_by(|a, b| b.cmp(a));
        }
        files.sort_unstable();
        Ok(files)
    }

    fn shown(&self, path: &str) -> String {
        self.path.join(path).display().to_string()
    }
}

/// Reads an ordinary file, up to one byte past `limit` so that the caller can tell it is too large.
pub fn read_limited(path: &Path, limit: usize) -> Result<Vec<u8>, String> {
    // Opening a pipe would wait for a writer.
    let metadata = path.metadata().map_err(|error| cause(&error))?;
    if !metadata.is_file() {
        return Err(if metadata.is_dir() { "it is a folder" } else { NOT_ORDINARY }.into());
    }
    let mut bytes = Vec::with_capacity(metadata.len().min(limit as u64) as usize + 1);
    let read =
        File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|error| cause(&error))
}

pub fn cause(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file or folder".into(),
        _ => error.to_string().split(" (os error").next().unwrap_or_default().to_lowercase(),
    }
}

impl Runtime {
    /// Loads the game in a folder, as [`Game::open`] does.
    ///
    /// # Errors
    /// Gives every error in its files at once.
    pub fn open(&self, folder: impl AsRef<Path>) -> Result<Game, Report> {
        Game::with_nodes(&DiskFolder::new(folder.as_ref()), self.0.clone())
    }
}

impl Game {
    /// Loads the game in a folder.
    ///
    /// # Errors
    /// Gives every error in its files at once.
    pub fn open(folder: impl AsRef<Path>) -> Result<Game, Report> {
        Game::from_folder(&DiskFolder::new(folder.as_ref()))
    }
}

impl Script {
    /// Reads a script for `game` from a file. The files that it names lie in or below its folder.
    ///
    /// # Errors
    /// Gives every error in it at once.
    pub fn open(game: &Game, file: impl AsRef<Path>) -> Result<Script, Report> {
        Self::open_in(game, file.as_ref(), None)
    }

    /// The same, for a script whose files may also lie anywhere in its game's folder.
    pub(crate) fn open_in(
        game: &Game,
        file: &Path,
        game_folder: Option<&DiskFolder>,
    ) -> Result<Script, Report> {
        let own_folder = DiskFolder::new(file.parent().unwrap_or(Path::new("")));
        let attachment = |name: &str| {
            let path = own_folder.path.join(name);
            // On Windows, merely looking at `//server/share` makes a connection.
            if name.starts_with('/') || name.contains(['\\', ':']) {
                return Err("the path must be relative, with `/` between its parts".into());
            }
            path.metadata().map_err(|error| cause(&error))?;
            let real = own_folder.resolve(&path).ok().or_else(|| game_folder?.resolve(&path).ok());
            let real =
                real.ok_or("it is outside both the script's folder and the game's folder")?;
            read_limited(&real, MAX_FILE_BYTES)
        };
        let contents = read_limited(file, MAX_FILE_BYTES);
        Script::load(game, file.display().to_string(), contents, Some(&attachment))
    }
}
