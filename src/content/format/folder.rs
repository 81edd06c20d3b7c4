//! Where a game's files come from.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::base::words::suggestion;

/// The most that any one file of a game may hold.
pub const MAX_FILE_BYTES: usize = 32 << 20;

/// A game's files, by their paths inside its folder, with `/` between the parts.
pub trait Folder {
    /// The file's bytes, or why it cannot be read.
    fn read(&self, path: &str) -> Result<Cow<'_, [u8]>, String>;

    /// Every file anywhere below `folder`, in order; none if there is no such folder.
    fn list(&self, folder: &str) -> Result<Vec<String>, String>;

    /// The path as messages show it.
    fn shown(&self, path: &str) -> String;

    /// Help for a path that is not among the files below `folder`.
    fn suggestion(&self, folder: &str, path: &str) -> Option<String> {
        let known =
            self.list(folder).ok().filter(|known| !known.iter().any(|known| known == path))?;
        suggestion(path, known.iter().map(String::as_str))
    }
}

/// A game's files in memory.
#[derive(Clone, Debug, Default)]
pub struct Files {
    /// What messages show before each path.
    pub(crate) prefix: String,
    pub(crate) contents: BTreeMap<String, Cow<'static, [u8]>>,
}

/// What saving does to one file. `None` is for a file that is not there.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub path: String,
    pub old: Option<Vec<u8>>,
    pub new: Option<Vec<u8>>,
}

impl Files {
    /// No files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds or replaces a file, such as `game.json` or `components/main.json`.
    pub fn insert(&mut self, path: &str, contents: impl Into<Vec<u8>>) -> &mut Self {
        self.contents.insert(path.into(), Cow::Owned(contents.into()));
        self
    }
}

impl Folder for Files {
    fn read(&self, path: &str) -> Result<Cow<'_, [u8]>, String> {
        let contents = self.contents.get(path).ok_or("there is no such file")?;
        Ok(Cow::Borrowed(contents))
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, String> {
        let prefix = format!("{folder}/");
        let is_listed =
            |path: &&String| path.starts_with(&prefix) && !path.split('/').any(is_litter);
        Ok(self.contents.keys().filter(is_listed).cloned().collect())
    }

    fn shown(&self, path: &str) -> String {
        format!("{}{path}", self.prefix)
    }
}

/// A folder whose messages show paths as they are inside it.
#[cfg(feature = "cli")]
pub struct Unprefixed<'a, F: ?Sized>(pub &'a F);

#[cfg(feature = "cli")]
impl<F: Folder + ?Sized> Folder for Unprefixed<'_, F> {
    fn read(&self, path: &str) -> Result<Cow<'_, [u8]>, String> {
        self.0.read(path)
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, String> {
        self.0.list(folder)
    }

    fn shown(&self, path: &str) -> String {
        path.into()
    }
}

/// Whether a file or folder with this name is hidden, or was left behind by an editor.
pub fn is_litter(name: &str) -> bool {
    name.starts_with(['.', '#', '~']) || name.ends_with('~') || name == "__MACOSX"
}

/// Whether a path that a game names stays inside its folder on every system.
pub fn is_inside(path: &str) -> bool {
    !path.contains(['\\', ':']) && path.split('/').all(|part| !matches!(part, "" | ".."))
}

/// The names of the folders under `graphs/`, in order.
#[cfg(test)]
pub fn shipped_games() -> Vec<String> {
    let folders = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/graphs")).unwrap();
    let name = |entry: std::io::Result<std::fs::DirEntry>| entry.unwrap().file_name().into_string();
    let mut names: Vec<String> = folders.map(|entry| name(entry).unwrap()).collect();
    names.sort();
    assert!(!names.is_empty());
    names
}
