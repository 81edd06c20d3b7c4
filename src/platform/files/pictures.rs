//! The folder for the pictures that a game saves.

use std::io;
use std::path::{Path, PathBuf};

use super::cause;
use super::place::{add_name, make_folders, sync_folder};
use super::temporary::Temporary;
use crate::base::words::slug;

/// Keeps a runaway game from filling the disk.
const MOST_IN_A_RUN: usize = 1000;
const MOST_BYTES: usize = 1 << 30;

pub struct PictureFolder {
    path: PathBuf,
    count: usize,
    bytes: usize,
}

impl PictureFolder {
    pub fn new(path: PathBuf) -> Self {
        Self { path, count: 0, bytes: 0 }
    }

    /// The folder of the game with this name among the user's pictures, if they have such a folder.
    pub fn usual_path(game: &str) -> Option<PathBuf> {
        Some(directories::UserDirs::new()?.picture_dir()?.join(slug(game)))
    }

    /// Writes a PNG under the first free name that starts with `name`, and gives its path.
    pub fn write(&mut self, name: &str, png: &[u8]) -> Result<PathBuf, String> {
        (self.count, self.bytes) = (self.count + 1, self.bytes.saturating_add(png.len()));
        if self.count > MOST_IN_A_RUN || self.bytes > MOST_BYTES {
            return Err(format!(
                "one run can save at most {MOST_IN_A_RUN} pictures, with a total size of {} MB",
                MOST_BYTES >> 20
            ));
        }
        write_new(&self.path, &slug(name), png).map_err(|error| {
            format!("cannot save a picture in {}: {}", self.path.display(), cause(&error))
        })
    }
}

fn write_new(folder: &Path, stem: &str, png: &[u8]) -> io::Result<PathBuf> {
    make_folders(folder, &mut Vec::new())?;
    let temporary = Temporary::new(folder)?.holding(png)?;
    let mut number: u64 = 0;
    loop {
        number += 1;
        let path = folder.join(format!("{stem}-{number}.png"));
        match add_name(&temporary.path, &path) {
            Err(refusal) if refusal.kind() == io::ErrorKind::AlreadyExists => {}
            added => return added.map(|()| path).inspect(|_| sync_folder(folder)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pictures_are_saved_up_to_the_last_byte_that_is_allowed() {
        let scratch = tempfile::tempdir().unwrap();
        let mut folder =
            PictureFolder { path: scratch.path().into(), count: 0, bytes: (1 << 30) - 3 };
        assert_eq!(std::fs::read(folder.write("a", b"png").unwrap()).unwrap(), b"png");
        assert!(folder.write("a", b"p").unwrap_err().contains("total size of 1024 MB"));
        assert_eq!(scratch.path().read_dir().unwrap().count(), 1);
    }
}
