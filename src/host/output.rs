//! Writes files so that a reader finds the old content or the new, whole.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::disk::cause;

/// A file that is written beside its destination, and takes its place when it is finished.
pub struct OutputFile {
    writer: BufWriter<File>,
    /// `None` for a terminal or a pipe, which cannot be replaced and is written to directly.
    temporary: Option<TempPath>,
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
        Ok(Self { writer: BufWriter::new(file), temporary, destination, shown })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), String> {
        let written = self
            .writer
            .write_all(bytes)
            .and_then(|()| if self.temporary.is_none() { self.writer.flush() } else { Ok(()) });
        written.or_else(|error| {
            if error.kind() == io::ErrorKind::BrokenPipe {
                Ok(())
            } else {
                Err(failure(&self.shown, &error))
            }
        })
    }

    pub fn finish(mut self) -> Result<(), String> {
        let Some(temporary) = self.temporary else { return Ok(()) };
        let stored = self.writer.flush().and_then(|()| self.writer.get_ref().sync_all());
        drop(self.writer);
        stored
            .and_then(|()| Ok(temporary.persist(&self.destination)?))
            .map_err(|error| failure(&self.shown, &error))
    }
}

fn open(path: &Path, destination: &Path) -> io::Result<(File, Option<TempPath>)> {
    let existing = path.metadata().ok();
    if path.starts_with("/dev") || existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return Ok((File::options().append(true).open(path)?, None));
    }
    let folder = destination
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    // `File::create_new` gives the usual permissions, where a plain temporary file would be private.
    let (file, temporary) = tempfile::Builder::new()
        .prefix(".wireplay-")
        .make_in(folder, |path| File::create_new(path))?
        .into_parts();
    if let Some(metadata) = existing {
        file.set_permissions(metadata.permissions())?;
    }
    Ok((file, Some(temporary)))
}

fn failure(shown: &str, error: &io::Error) -> String {
    format!("cannot write {shown}: {}", cause(error))
}

pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let mut file = OutputFile::create(path)?;
    file.write(bytes)?;
    file.finish()
}
