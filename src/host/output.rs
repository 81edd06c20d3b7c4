//! Writes files so that a reader finds the old content or the new, whole.

use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::disk::cause;

/// A file that is written beside its destination, and takes its place when it is finished.
pub struct OutputFile {
    writer: BufWriter<File>,
    /// `None` once the file is in its place.
    temporary: Option<TempPath>,
    /// A terminal or a pipe cannot be replaced or rewound, and is written to directly.
    is_stream: bool,
    /// What the file ends with until it grows again.
    ending: Vec<u8>,
    destination: PathBuf,
    shown: String,
}

impl OutputFile {
    pub fn create(path: &Path) -> Result<Self, String> {
        let shown = path.display().to_string();
        // Replacing a link would leave the file that it leads to as it was.
        let destination = path.canonicalize().unwrap_or_else(|_| path.into());
        let (file, temporary) =
            open(path, &destination).map_err(|error| failure(&shown, &error))?;
        Ok(Self {
            writer: BufWriter::new(file),
            is_stream: temporary.is_none(),
            temporary,
            ending: Vec::new(),
            destination,
            shown,
        })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), String> {
        self.attempt(|file| {
            file.writer
                .write_all(bytes)
                .and_then(|()| if file.is_stream { file.writer.flush() } else { Ok(()) })
        })
    }

    /// Adds `bytes` and then an `ending`, in place of the last ending, and has the file in its
    /// place from now on. That is one write, so the file is whole even if the program is killed.
    pub fn grow(&mut self, bytes: &[u8], ending: &[u8]) -> Result<(), String> {
        let old_ending = std::mem::replace(&mut self.ending, ending.into());
        if self.is_stream {
            return self.write(bytes);
        }
        self.attempt(|file| {
            let disk = file.writer.get_mut();
            let start = disk.seek(SeekFrom::End(-(old_ending.len() as i64)))?;
            if let Err(error) = disk.write_all(&[bytes, ending].concat()) {
                // On a full disk the old ending still has its room.
                disk.seek(SeekFrom::Start(start))?;
                disk.write_all(&old_ending)?;
                return disk.set_len(start + old_ending.len() as u64).and(Err(error));
            }
            file.put_in_place()
        })
    }

    pub fn finish(mut self) -> Result<(), String> {
        if self.is_stream {
            return self.write(&self.ending.clone());
        }
        self.attempt(|file| {
            file.writer
                .flush()
                .and_then(|()| file.writer.get_ref().sync_all())
                .and_then(|()| file.put_in_place())
        })
    }

    fn put_in_place(&mut self) -> io::Result<()> {
        self.temporary.take().map_or(Ok(()), |temporary| Ok(temporary.persist(&self.destination)?))
    }

    fn attempt(&mut self, action: impl FnOnce(&mut Self) -> io::Result<()>) -> Result<(), String> {
        match action(self) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(failure(&self.shown, &error))
            }
            _ => Ok(()),
        }
    }
}

fn open(path: &Path, destination: &Path) -> io::Result<(File, Option<TempPath>)> {
    let existing = path.metadata().ok();
    // `/dev/stdout` may lead to an ordinary file that the shell has open.
    let is_own_stream =
        ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|stream| path.starts_with(stream));
    if is_own_stream || existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return Ok((File::options().append(true).open(path)?, None));
    }
    let folder = destination
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    let (file, temporary) = temporary_in(folder)?;
    if let Some(metadata) = existing {
        file.set_permissions(metadata.permissions())?;
    }
    Ok((file, Some(temporary)))
}

pub fn temporary_in(folder: &Path) -> io::Result<(File, TempPath)> {
    // `File::create_new` gives the usual permissions, where a plain temporary file would be private.
    Ok(tempfile::Builder::new()
        .prefix(".wireplay-")
        .make_in(folder, |path| File::create_new(path))?
        .into_parts())
}

fn failure(shown: &str, error: &io::Error) -> String {
    format!("cannot write {shown}: {}", cause(error))
}

pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let mut file = OutputFile::create(path)?;
    file.write(bytes)?;
    file.finish()
}
