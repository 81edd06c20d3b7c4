//! Writes files so that a reader finds the old content or the new, whole.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Component, Path, PathBuf, Prefix};

use super::disk::{DiskFolder, cause, read_limited};
use super::growth::Growth;
use super::place::{WRITERS, folder_of, real_path, sync_folder, sync_folders_of};
use super::temporary::Temporary;
use crate::base::parallel;
use crate::content::format::MAX_FILE_BYTES;
use crate::content::pictures::MAX_PICTURE_BYTES;

/// A file that is written beside its destination, and takes its place when it is finished. After a
/// failure it is good only for dropping.
pub struct OutputFile {
    writer: BufWriter<File>,
    /// `None` once the file is in its place.
    temporary: Option<Temporary>,
    /// A terminal or a pipe cannot be replaced or rewound, and is written to directly.
    is_stream: bool,
    growth: Growth,
    destination: PathBuf,
    shown: PathBuf,
}

impl OutputFile {
    pub fn create(path: &Path) -> Result<Self, String> {
        Self::open(path).map_err(|error| failure(path, &error))
    }

    fn open(path: &Path) -> io::Result<Self> {
        // Replacing a link would leave the file that it leads to as it was.
        let (destination, is_stream) = (real_path(path), is_stream(path));
        let temporary = (!is_stream).then(|| Temporary::to_replace(&destination)).transpose()?;
        let file = match &temporary {
            Some(temporary) => temporary.file.try_clone()?,
            None => File::options().append(true).open(path)?,
        };
        let (writer, growth) = (BufWriter::new(file), Growth::default());
        Ok(Self { writer, temporary, is_stream, growth, destination, shown: path.into() })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), String> {
        self.attempt(|file| {
            file.writer
                .write_all(bytes)
                .and_then(|()| if file.is_stream { file.writer.flush() } else { Ok(()) })
        })
    }

    /// Adds `bytes` and then an `ending`, in place of the last ending, and has the file in its
    /// place from now on. One with an ending is whole even if the program is killed.
    pub fn grow(&mut self, bytes: &[u8], ending: &[u8]) -> Result<(), String> {
        if self.is_stream {
            self.growth.ending = ending.into();
            return self.write(bytes);
        }
        self.attempt(|file| {
            file.growth.add(file.writer.get_mut(), &file.destination, bytes, ending)?;
            if file.temporary.is_some() { file.put_in_place() } else { Ok(()) }
        })
    }

    pub fn finish(mut self) -> Result<(), String> {
        if self.is_stream {
            return self.write(&self.growth.ending.clone());
        }
        self.attempt(Self::put_in_place)
    }

    fn put_in_place(&mut self) -> io::Result<()> {
        self.writer.flush()?;
        self.writer.get_ref().sync_all()?;
        self.temporary.take().map(|temporary| temporary.rename(&self.destination)).transpose()?;
        sync_folder(folder_of(&self.destination));
        Ok(())
    }

    fn attempt(&mut self, action: impl FnOnce(&mut Self) -> io::Result<()>) -> Result<(), String> {
        match action(self) {
            Err(error) if !self.is_stream || error.kind() != io::ErrorKind::BrokenPipe => {
                Err(failure(&self.shown, &error))
            }
            _ => Ok(()),
        }
    }
}

/// Whether a path names something that can only be written to as it is, such as a terminal or a pipe.
pub fn is_stream(path: &Path) -> bool {
    // `/dev/stdout` may lead to an ordinary file that the shell has open.
    let is_own_stream = [Path::new("/dev/stdout"), Path::new("/dev/stderr")].contains(&path)
        || path.parent() == Some(Path::new("/dev/fd"));
    // Windows takes `NUL` and `CON` for devices, in any folder.
    let is_device = std::path::absolute(path).is_ok_and(|whole| match whole.components().next() {
        Some(Component::Prefix(prefix)) => matches!(prefix.kind(), Prefix::DeviceNS(_)),
        _ => false,
    });
    is_own_stream || is_device || path.metadata().is_ok_and(|metadata| !metadata.is_file())
}

pub(super) fn failure(path: &Path, error: &io::Error) -> String {
    format!("cannot write {}: {}", path.display(), cause(error))
}

pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let mut file = OutputFile::create(path)?;
    file.write(bytes)?;
    file.finish()
}

/// For a name that the user did not choose. A link there may be a stranger's, so it is replaced
/// and not followed.
pub fn write_under_name(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let written = Temporary::to_replace(path).and_then(|new| new.holding(bytes)?.replace(path));
    written.map(drop).map_err(|error| failure(path, &error))
}

/// New contents for a file that held the `old`, or was missing.
pub struct Rewrite {
    pub path: PathBuf,
    pub old: Option<Vec<u8>>,
    pub new: Vec<u8>,
}

/// Writes each file only if, once its new content is on the disk, it still holds the old. Gives the
/// outcome for each, since one failure does not hold up the others. No two may be the same file.
pub fn write_if_unchanged(files: &[Rewrite]) -> Vec<Result<(), String>> {
    let write = |Rewrite { path, old, new }: &Rewrite| {
        let (real, failure) = (real_path(path), |error| failure(path, &error));
        let ready = Temporary::to_replace(&real).and_then(|it| it.holding(new)).map_err(failure)?;
        check_holds(path, old.as_deref())?;
        ready.rename(&real).map_err(failure)?;
        Ok(real)
    };
    let written = parallel::map(files, WRITERS, write);
    sync_folders_of(written.iter().flatten());
    written.into_iter().map(|outcome| outcome.map(drop)).collect()
}

impl DiskFolder {
    /// [`write_if_unchanged`], for a file of the game. It must be small enough to be read back, and
    /// a link may not lead the write out of the folder.
    pub fn replace(&self, path: &str, old: Option<&[u8]>, new: &[u8]) -> Result<(), String> {
        let most = if path.ends_with(".png") { MAX_PICTURE_BYTES } else { MAX_FILE_BYTES };
        if new.len() > most {
            let (path, most) = (self.path.join(path), most >> 20);
            return Err(format!(
                "cannot write {}: it would be over {most} MB, which is too large to be read back",
                path.display()
            ));
        }
        let (path, old) = (self.place_to_write(path)?, old.map(Vec::from));
        write_if_unchanged(&[Rewrite { path, old, new: new.into() }]).remove(0)
    }
}

pub(super) fn holds(path: &Path, contents: Option<&[u8]>) -> bool {
    match contents {
        Some(contents) => read_limited(path, contents.len()).is_ok_and(|bytes| bytes == contents),
        None => path.symlink_metadata().is_err(),
    }
}

pub(super) fn check_holds(path: &Path, old: Option<&[u8]>) -> Result<(), String> {
    match holds(path, old) {
        true => Ok(()),
        false => Err(format!("{} has changed on disk since it was read", path.display())),
    }
}
