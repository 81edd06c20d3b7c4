//! Writes a folder of files, all of them or none.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use super::changes::{save_changes, write_new};
use super::output::failure;
use super::place::{folder_of, sync_folder};
use super::temporary::{StagingFolder, is_temporary};
use crate::content::format::{Change, Files, GAME_FILE, is_litter};

/// Fills a folder that is empty or does not exist yet.
pub fn write_new_folder(folder: &Path, files: &Files) -> Result<(), String> {
    if !Path::new(".").join(folder).is_dir() {
        return make(folder, files).map_err(|error| failure(folder, &error));
    }
    if has_contents(folder) {
        return Err(failure(folder, &io::Error::other("it is not empty")));
    }
    // It may be a shell's working folder, and so cannot be replaced.
    let new =
        |path: &str, new: &[u8]| Change { path: path.into(), old: None, new: Some(new.into()) };
    let mut changes = Vec::from_iter(files.contents.iter().map(|(path, it)| new(path, it)));
    // Once it is a game, any command finishes it. Recovery removes no hidden file, so that comes last.
    changes.sort_by_key(|change| (change.path != GAME_FILE, is_litter(&change.path)));
    save_changes(folder, &changes).map_err(|unsaved| unsaved.explained("nothing was written"))
}

/// Whether there is a folder here with anything in it but temporary files.
pub fn has_contents(folder: &Path) -> bool {
    let mut entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    entries.any(|entry| !is_temporary(&entry.file_name()))
}

/// The files are written to a staging folder, which is then moved into place.
fn make(folder: &Path, files: &Files) -> io::Result<()> {
    // With `./` before it, even a bare name has an ancestor that exists.
    let folder: PathBuf = Path::new(".").join(folder).components().collect();
    let existing =
        folder.ancestors().find(|path| path.symlink_metadata().is_ok()).unwrap_or(&folder);
    let missing = folder.strip_prefix(existing).map_err(io::Error::other)?;
    if missing.components().any(|part| part == Component::ParentDir) {
        return Err(io::ErrorKind::NotFound.into());
    }
    if !existing.metadata()?.is_dir() {
        return Err(io::Error::other("a file is in the way"));
    }
    let (staging, mut parts) = (StagingFolder::new(existing)?, missing.components());
    let top = existing.join(parts.next().ok_or(io::ErrorKind::AlreadyExists)?);
    let (gathered, mut folders) = (staging.path.join("new"), BTreeSet::new());
    for (path, contents) in &files.contents {
        let path = gathered.join(parts.as_path()).join(path);
        fs::create_dir_all(folder_of(&path))?;
        write_new(&path, contents, None)?;
        let above = path.ancestors().skip(1).take_while(|folder| *folder != staging.path);
        folders.extend(above.map(Path::to_path_buf));
    }
    folders.iter().for_each(|folder| sync_folder(folder));
    // A folder is never moved over a file, or over a folder with something in it.
    fs::rename(gathered, top)?;
    sync_folder(existing);
    Ok(())
}
