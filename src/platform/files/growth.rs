//! Makes a file longer while it is in its place, so that it is whole wherever the program is killed.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::place::folder_of;
use super::temporary::Temporary;

/// A kill can cut a write short only where a page of the file ends.
const PAGE: u64 = 4096;

#[derive(Default)]
pub struct Growth {
    /// How much of the file will not change again.
    settled: u64,
    /// What follows that, until the file next grows.
    pub ending: Vec<u8>,
    /// An earlier version of the file, and how much of it is settled.
    twin: Option<(Temporary, u64)>,
}

impl Growth {
    /// Adds `bytes` and then an `ending`, in place of the last ending. Spaces may follow an ending.
    pub fn add(
        &mut self,
        file: &mut File,
        path: &Path,
        bytes: &[u8],
        ending: &[u8],
    ) -> io::Result<()> {
        let tail = [bytes, ending].concat();
        let is_in_one_page = self.settled % PAGE + tail.len() as u64 <= PAGE;
        if self.ending.is_empty() {
            write_at(file, self.settled, &tail).inspect_err(|_| _ = file.set_len(self.settled))?;
        } else if is_in_one_page || !self.swap_with_twin(file, path, &tail)? {
            // The room is taken first, so that a full disk leaves the old ending as it is.
            let spaces = vec![b' '; tail.len().saturating_sub(self.ending.len())];
            write_at(file, self.settled + self.ending.len() as u64, &spaces)?;
            write_at(file, self.settled, &tail)?;
        }
        self.settled += bytes.len() as u64;
        self.ending = ending.into();
        Ok(())
    }

    /// Brings the twin up to date and puts it in the file's place, and the file becomes the twin. That
    /// copies only what is new. Gives false if the disk has no hard links, or the file has been moved.
    fn swap_with_twin(&mut self, file: &mut File, path: &Path, tail: &[u8]) -> io::Result<bool> {
        let stamp = |metadata: fs::Metadata| (metadata.len(), metadata.modified().ok());
        if path.metadata().ok().map(stamp) != Some(stamp(file.metadata()?)) {
            return Ok(false);
        }
        let link = |name: &Path| fs::hard_link(path, name).and_then(|()| file.try_clone());
        let Ok(next_twin) = Temporary::made_by(folder_of(path), link) else { return Ok(false) };
        let (mut twin, shared) = match self.twin.take() {
            Some(twin) => twin,
            None => (Temporary::to_replace(path)?, 0),
        };
        file.seek(SeekFrom::Start(shared))?;
        twin.file.seek(SeekFrom::Start(shared))?;
        let mut news = Vec::new();
        file.take(self.settled - shared).chain(tail).read_to_end(&mut news)?;
        twin.file.write_all(&news)?;
        // On Windows a virus scanner may be holding the file.
        let Ok(placed) = twin.rename(path) else { return file.unlock().map(|()| false) };
        (*file, self.twin) = (placed, Some((next_twin, self.settled)));
        Ok(true)
    }
}

fn write_at(file: &mut File, at: u64, bytes: &[u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(at)).and_then(|_| file.write_all(bytes))
}
