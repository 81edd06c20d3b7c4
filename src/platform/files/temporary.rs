//! Hidden files and folders in which new content is made ready.
//!
//! Each is locked while it is in use. The system lifts the lock when a program dies, which is how
//! another tells what has been left behind.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use tempfile::TempPath;

use super::place::{folder_of, sync_folder};

const PREFIX: &str = ".wireplay-";
const SUFFIX: &str = ".tmp";
const LOCK: &str = "lock";
/// The file that marks a folder as holding a change which may be half made.
const PLAN: &str = "plan";
/// A temporary is made a moment before it is locked, so one that is still blank gets this long.
const TIME_TO_LOCK: Duration = Duration::from_secs(60);

pub struct Temporary {
    pub file: File,
    pub path: TempPath,
}

impl Temporary {
    /// An empty file with the usual permissions, where tempfile's own would be private.
    pub fn new(folder: &Path) -> io::Result<Self> {
        Self::made_by(folder, |path| File::create_new(path))
    }

    pub fn made_by(folder: &Path, make: impl Fn(&Path) -> io::Result<File>) -> io::Result<Self> {
        let (file, path) = make_in(folder, make)?;
        // Where there are no locks, nothing is ever taken for abandoned.
        let _ = file.lock();
        Ok(Self { file, path })
    }

    /// An empty file that can take the place of `destination`, with its owner and permissions.
    pub fn to_replace(destination: &Path) -> io::Result<Self> {
        let old = writable(destination)?;
        let temporary = Self::new(folder_of(destination))?;
        old.map_or(Ok(()), |old| inherit(&temporary.file, &old))?;
        Ok(temporary)
    }

    pub fn holding(mut self, bytes: &[u8]) -> io::Result<Self> {
        self.file.write_all(bytes).and_then(|()| self.file.sync_all()).map(|()| self)
    }

    /// Takes the place of a file, or of a link. What it holds must be on the disk already.
    pub fn replace(self, destination: &Path) -> io::Result<File> {
        self.rename(destination).inspect(|_| sync_folder(folder_of(destination)))
    }

    /// On Windows, tempfile's `persist` fails on a long path or over an open file, and this does not.
    pub fn rename(mut self, destination: &Path) -> io::Result<File> {
        fs::rename(&self.path, destination)?;
        self.path.disable_cleanup(true);
        // There, a lock also keeps readers out.
        let _ = self.file.unlock();
        Ok(self.file)
    }
}

/// The file that is there, if any. A rename would pay no heed to its being read-only.
pub fn writable(path: &Path) -> io::Result<Option<Metadata>> {
    match path.symlink_metadata().ok().filter(Metadata::is_file) {
        Some(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
        old => Ok(old),
    }
}

/// Gives a new file the permissions of an old one, and its owner and group if that is allowed.
pub fn inherit(file: &File, old: &Metadata) -> io::Result<()> {
    let new = file.metadata()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        if (new.uid(), new.gid()) != (old.uid(), old.gid()) {
            let _ = fchown(file, Some(old.uid()), Some(old.gid()))
                .or_else(|_| fchown(file, None, Some(old.gid())));
        }
    }
    // A disk with no permissions refuses to set any.
    if new.permissions() == old.permissions() {
        return Ok(());
    }
    file.set_permissions(old.permissions())
}

/// A private folder, which is removed when this is dropped unless it holds a plan.
pub struct StagingFolder {
    pub path: PathBuf,
    lock: Option<File>,
}

impl StagingFolder {
    pub fn new(folder: &Path) -> io::Result<Self> {
        let builder = &mut fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(builder, 0o700);
        let ((), mut path) = make_in(folder, |path| builder.create(path))?;
        path.disable_cleanup(true);
        let mut staging = Self { path: path.to_path_buf(), lock: None };
        let _ = staging.lock.insert(File::create_new(staging.path.join(LOCK))?).lock();
        Ok(staging)
    }

    pub fn plan(&self) -> PathBuf {
        self.path.join(PLAN)
    }
}

impl Drop for StagingFolder {
    fn drop(&mut self) {
        if self.plan().symlink_metadata().is_err() {
            self.lock = None;
            let _ = fs::remove_dir_all(&self.path);
        }
    }
}

fn make_in<T>(folder: &Path, make: impl Fn(&Path) -> io::Result<T>) -> io::Result<(T, TempPath)> {
    static CLEARED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    // The lock is held meanwhile, so that no other thread's temporary is looked at.
    if let Ok(mut cleared) = CLEARED.lock()
        && cleared.insert(folder.into())
    {
        clear_abandoned(folder);
    }
    Ok(tempfile::Builder::new().prefix(PREFIX).suffix(SUFFIX).make_in(folder, make)?.into_parts())
}

pub fn is_temporary(name: &OsStr) -> bool {
    name.to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX))
}

/// Removes what dead programs have left in a folder, except staging folders with a plan, which it returns.
pub fn clear_abandoned(folder: &Path) -> Vec<StagingFolder> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let temporaries = entries.filter(|entry| is_temporary(&entry.file_name()));
    let stagings = temporaries.filter_map(|entry| take_over(entry.path(), &entry.metadata().ok()?));
    stagings.filter(|staging| staging.plan().symlink_metadata().is_ok()).collect()
}

fn take_over(path: PathBuf, metadata: &Metadata) -> Option<StagingFolder> {
    let is_blank = match metadata.is_dir() {
        true => fs::read_dir(&path).ok()?.nth(1).is_none(),
        false => metadata.len() == 0,
    };
    if is_blank && metadata.modified().ok()?.elapsed().ok()? < TIME_TO_LOCK {
        return None;
    }
    let lock = if metadata.is_dir() { path.join(LOCK) } else { path.clone() };
    let lock = match lock.symlink_metadata() {
        // NFS locks only a file that is open for writing.
        Ok(found) if found.is_file() => Some(File::options().write(true).open(lock).ok()?),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        _ => return None,
    };
    lock.iter().try_for_each(File::try_lock).ok()?;
    if metadata.is_dir() {
        return Some(StagingFolder { path, lock });
    }
    let _ = fs::remove_file(path);
    None
}
