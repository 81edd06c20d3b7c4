//! Reads a game's pictures or its sounds, within the limits on all of them together.

use crate::base::Diagnostics;
use crate::base::words::{grouped, quoted};
use crate::content::format::{Folder, Spanned, is_inside};

pub const OUTSIDE: &str = "a path stays inside the game's folder, with `/` between its parts";

pub struct AssetFiles<'a> {
    folder: &'a dyn Folder,
    /// "pictures" or "sounds".
    noun: &'static str,
    files: usize,
    /// Links and `./` can name one large file any number of times, so reading is counted too.
    file_bytes: usize,
    decoded_bytes: usize,
    damaged: usize,
}

impl<'a> AssetFiles<'a> {
    pub const MOST_FILES: usize = 10_000;
    const MOST_FILE_MEGABYTES: usize = 1024;
    const MOST_DECODED_MEGABYTES: usize = 512;
    /// A small file can take a second to fail.
    const MOST_DAMAGED: usize = 16;

    pub fn new(folder: &'a dyn Folder, noun: &'static str) -> Self {
        Self { folder, noun, files: 0, file_bytes: 0, decoded_bytes: 0, damaged: 0 }
    }

    /// `decode` also gives the bytes that its result takes. Once a limit has drawn its error, no
    /// more files are read.
    pub fn load<T>(
        &mut self,
        path: &Spanned<String>,
        diagnostics: &mut Diagnostics,
        decode: impl FnOnce(&[u8]) -> Result<(T, usize), String>,
    ) -> Option<T> {
        if self.damaged == Self::MOST_DAMAGED || self.within_limits().is_err() {
            return None;
        }
        self.files += 1;
        let (cause, is_missing) = match self.read(path) {
            Ok(file) => {
                self.file_bytes += file.len();
                let decoded = decode(&file).inspect_err(|_| self.damaged += 1);
                self.decoded_bytes += decoded.as_ref().map_or(0, |(_, bytes)| *bytes);
                match self.within_limits().and(decoded) {
                    Ok((decoded, _)) => return Some(decoded),
                    Err(cause) => (cause, false),
                }
            }
            Err(cause) => (cause, is_inside(path)),
        };
        let needs_help = is_missing && diagnostics.is_explaining();
        diagnostics.error(path.span, format!("cannot load {}: {cause}", quoted(path))).help =
            needs_help.then(|| self.folder.suggestion("assets", path)).flatten();
        None
    }

    fn read(&self, path: &str) -> Result<std::borrow::Cow<'a, [u8]>, String> {
        match path.starts_with("builtin:") {
            true => Err(format!("there are no built-in {}", self.noun)),
            false if is_inside(path) => self.folder.read(path),
            false => Err(OUTSIDE.into()),
        }
    }

    fn within_limits(&self) -> Result<(), String> {
        let too_much = |most: u64, state: &str| {
            Err(format!("a game's {} may take {} MB in all, {state}", self.noun, grouped(most)))
        };
        if self.files > Self::MOST_FILES {
            Err(format!("a game has at most {} {}", grouped(Self::MOST_FILES as u64), self.noun))
        } else if self.decoded_bytes > Self::MOST_DECODED_MEGABYTES << 20 {
            too_much(Self::MOST_DECODED_MEGABYTES as u64, "once decoded")
        } else if self.file_bytes > Self::MOST_FILE_MEGABYTES << 20 {
            too_much(Self::MOST_FILE_MEGABYTES as u64, "as files")
        } else {
            Ok(())
        }
    }
}
