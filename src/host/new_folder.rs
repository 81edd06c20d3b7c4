//! Writes a folder of files, all of them or none.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use super::disk::cause;
use crate::format::Files;

/// Fills a folder that is empty or does not exist yet.
pub fn write_new_folder(folder: &Path, files: &Files) -> Result<(), String> {
    write(folder, files)
        .map_err(|error| format!("cannot write {}: {}", folder.display(), cause(&error)))
}

/// The files are gathered in a hidden folder, whose entries are then moved up. That is one move
/// unless the folder exists: it may be a shell's working folder, and so cannot be replaced.
fn write(folder: &Path, files: &Files) -> io::Result<()> {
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
    if existing == folder && fs::read_dir(existing)?.next().is_some() {
        return Err(io::Error::other("it is not empty"));
    }
    // The temporary folder's name would otherwise end up in the message.
    let stage = tempfile::Builder::new()
        .prefix(".wireplay-")
        .tempdir_in(existing)
        .map_err(|error| io::Error::from(error.kind()))?;
    for (path, contents) in &files.contents {
        let path = stage.path().join(missing).join(path);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(path, contents)?;
    }
    move_entries(stage.path(), existing)
}

fn move_entries(from: &Path, to: &Path) -> io::Result<()> {
    let names: Vec<_> =
        fs::read_dir(from)?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<_>>()?;
    for (moved, name) in names.iter().enumerate() {
        let outcome = match to.join(name).symlink_metadata() {
            Ok(_) => Err(io::ErrorKind::AlreadyExists.into()),
            Err(_) => fs::rename(from.join(name), to.join(name)),
        };
        if outcome.is_err() {
            names[..moved].iter().for_each(|name| _ = fs::rename(to.join(name), from.join(name)));
            return outcome;
        }
    }
    Ok(())
}
