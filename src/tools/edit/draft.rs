//! The game as it stands in the editor, saved or not.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use crate::content::format::json::parse_value;
use crate::content::format::{Decoded, Encoding, Folder, decode_text, is_json};

/// What a file holds, or `None` where there is no such file.
pub type Version = Option<Arc<[u8]>>;

pub struct File {
    pub bytes: Arc<[u8]>,
    pub text: String,
    /// `None` unless the text is Unicode, and parses.
    pub json: Option<Arc<Value>>,
    pub encoding: Encoding,
}

impl File {
    /// A picture or a sound may be large, and is not read as text.
    fn new(path: &str, bytes: Arc<[u8]>) -> Self {
        let is_asset = path.starts_with("assets/") && !is_json(path);
        let Decoded { text, encoding, flaw } = decode_text(if is_asset { &[] } else { &bytes });
        let json = parse_value(&text).filter(|_| flaw.is_none()).map(Arc::new);
        Self { bytes, text, json, encoding }
    }
}

/// A snapshot of a workspace's files, over the rest of the game's folder. Later edits leave it alone.
#[derive(Clone)]
pub struct Draft {
    pub(super) disk: Arc<dyn Folder + Send + Sync>,
    /// `None` for a file that has been deleted.
    pub(super) files: Arc<BTreeMap<String, Option<Arc<File>>>>,
}

impl Draft {
    pub(super) fn file(&self, path: &str) -> Option<&Arc<File>> {
        self.files.get(path)?.as_ref()
    }

    pub(super) fn json(&self, path: &str) -> Option<Arc<Value>> {
        self.file(path)?.json.clone()
    }

    pub(super) fn version(&self, path: &str) -> Version {
        self.file(path).map(|file| file.bytes.clone())
    }

    pub(super) fn put(&mut self, path: &str, version: Version) {
        let file = version.map(|bytes| Arc::new(File::new(path, bytes)));
        Arc::make_mut(&mut self.files).insert(path.into(), file);
    }
}

impl Folder for Draft {
    fn read(&self, path: &str) -> Result<Cow<'_, [u8]>, String> {
        match self.files.get(path) {
            Some(Some(file)) => Ok(Cow::Borrowed(&file.bytes)),
            Some(None) => Err("there is no such file".into()),
            None => self.disk.read(path),
        }
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, String> {
        let (mut paths, prefix) = (self.disk.list(folder)?, format!("{folder}/"));
        paths.retain(|path| !self.files.contains_key(path));
        let held =
            self.files.iter().filter(|(path, file)| file.is_some() && path.starts_with(&prefix));
        paths.extend(held.map(|(path, _)| path.clone()));
        paths.sort_unstable();
        Ok(paths)
    }

    fn shown(&self, path: &str) -> String {
        self.disk.shown(path)
    }
}
