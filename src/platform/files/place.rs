//! Where a path leads, and the steps that make a change to a folder last.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};

use crate::base::parallel;

/// How many threads write files at once. They mostly wait, and a disk serves the syncs that wait
/// together in one go.
pub const WRITERS: usize = 64;
/// More links in a row than any system follows.
const MOST_LINKS: usize = 64;

/// The folder that a path is in, which is `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    or_here(path.parent().unwrap_or(Path::new("")))
}

/// An empty path stands for the current folder, which not every call of the system knows.
pub fn or_here(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

/// The whole path with no link and no `..`, even if its end, or a link's, does not exist yet.
pub fn real_path(path: &Path) -> PathBuf {
    let mut path = Path::new(".").join(path);
    for _ in 0..MOST_LINKS {
        let known = |start: &Path| Some((start.canonicalize().ok()?, start.components().count()));
        let Some((mut real, parts)) = path.ancestors().find_map(known) else { break };
        let mut rest = path.components().skip(parts);
        let turn = loop {
            match rest.next() {
                None => return real,
                Some(Component::ParentDir) => break folder_of(&real).to_path_buf(),
                Some(part) => real.push(part),
            }
            if let Ok(target) = real.read_link() {
                break folder_of(&real).join(target);
            }
        };
        path = turn.components().chain(rest).collect();
    }
    path
}

/// What two paths have in common if they lead to one file, whatever their links and their case.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Identity {
    #[cfg(unix)]
    Inode(u64, u64),
    Path(PathBuf),
}

impl Identity {
    pub fn of(path: &Path) -> Self {
        // Linux leaves the case of a canonical path as it was written, even on a disk that ignores case.
        #[cfg(unix)]
        if let Ok(metadata) = path.metadata() {
            use std::os::unix::fs::MetadataExt;
            return Self::Inode(metadata.dev(), metadata.ino());
        }
        Self::Path(real_path(path))
    }
}

/// Has a folder's names written to the disk. Windows and some file systems cannot, and the names
/// have been changed by now, so a failure is ignored.
pub fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

/// Syncs the folders that these files are in, each once.
pub fn sync_folders_of<'a>(files: impl IntoIterator<Item = &'a PathBuf>) {
    let folders = BTreeSet::from_iter(files.into_iter().map(|file| folder_of(file)));
    parallel::map(&Vec::from_iter(folders), WRITERS, |folder| sync_folder(folder));
}

/// Makes a folder and any that are missing above it, and adds each to `made`.
pub fn make_folders(folder: &Path, made: &mut Vec<PathBuf>) -> io::Result<()> {
    let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.is_dir();
    for folder in Vec::from_iter(folder.ancestors().take_while(is_missing)).into_iter().rev() {
        match fs::create_dir(folder) {
            Ok(()) => made.push(folder.into()),
            Err(_) if folder.is_dir() => {}
            Err(error) => return Err(error),
        }
        sync_folder(folder_of(folder));
    }
    Ok(())
}

/// Gives a file a second name, which must be free. On a disk with no hard links it loses its first.
pub fn add_name(file: &Path, name: &Path) -> io::Result<()> {
    fs::hard_link(file, name).or_else(|_| match name.symlink_metadata() {
        Ok(_) => Err(io::ErrorKind::AlreadyExists.into()),
        Err(_) => fs::rename(file, name),
    })
}
