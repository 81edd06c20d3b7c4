//! A game's files as they were when first read, with edits on top.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;

use super::{Files, Folder};
pub struct Snapshot<'a> {
    folder: &'a dyn Folder,
    files: RefCell<BTreeMap<String, Vec<u8>>>,
}

impl<'a> Snapshot<'a> {
    pub fn new(folder: &'a dyn Folder) -> Self {
        Self { folder, files: RefCell::default() }
    }

    /// The path of each file that has been read, by the way that messages show it.
    pub fn paths(&self) -> BTreeMap<String, String> {
        self.files.borrow().keys().map(|path| (self.shown(path), path.clone())).collect()
    }

    /// Every file that has been read.
    pub fn into_files(self) -> Files {
        let contents = self.files.into_inner().into_iter().map(|(path, it)| (path, it.into()));
        Files { contents: contents.collect(), ..Files::new() }
    }

    pub fn replace(&mut self, path: &str, contents: Vec<u8>) {
        self.files.get_mut().insert(path.into(), contents);
    }
}

impl Folder for Snapshot<'_> {
    fn read(&self, path: &str) -> Result<Cow<'_, [u8]>, String> {
        let mut files = self.files.borrow_mut();
        if !files.contains_key(path) {
            files.insert(path.into(), self.folder.read(path)?.into());
        }
        Ok(files[path].clone().into())
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, String> {
        self.folder.list(folder)
    }

    fn shown(&self, path: &str) -> String {
        self.folder.shown(path)
    }
}
