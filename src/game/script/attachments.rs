//! The pictures and saved values that a script carries, in its text or in files beside it.

use std::collections::BTreeMap;

use crate::base::words::{grouped, quoted};
use crate::base::{Diagnostic, Diagnostics, Value};
use crate::content::format::{Json, Spanned};
use crate::world::saves::{Decoder, SaveFile};
use crate::world::{Catalog, ChosenPicture};

pub const MOST_PICTURES: usize = 100;
pub const MOST_SAVE_FILES: usize = 1000;
/// Of all pictures, as files and pixels together, since a script holds both; and of all saved values.
pub const MOST_BYTES: usize = 1 << 30;

/// Reads a file that a script names, or says why it cannot.
pub type ReadFile<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>, String>;

pub struct Attachments<'a> {
    /// `None` where the script is only to be checked, and not played.
    read: Option<ReadFile<'a>>,
    pictures: BTreeMap<String, ChosenPicture>,
    decoder: Decoder<'a>,
    save_files: usize,
}

impl<'a> Attachments<'a> {
    pub fn new(read: Option<ReadFile<'a>>, catalog: &'a Catalog) -> Self {
        let decoder = Decoder::new(catalog, MOST_BYTES as u64);
        Self { read, pictures: BTreeMap::new(), decoder, save_files: 0 }
    }

    pub fn picture(
        &mut self,
        path: &Spanned<String>,
        diagnostics: &mut Diagnostics,
    ) -> Option<ChosenPicture> {
        let mut error = |cause: String| {
            diagnostics.error(path.span, format!("cannot read {}: {cause}", quoted(path)));
        };
        if !self.pictures.contains_key(&path.value) && !self.has_too_many_pictures() {
            let file = self.read?(path).map_err(&mut error).ok()?;
            self.pictures.insert(path.value.clone(), ChosenPicture::decode(&file));
            if self.has_too_many_pictures() {
                let most = format!(
                    "{MOST_PICTURES} pictures, with a total decoded size of {} MB",
                    MOST_BYTES >> 20
                );
                error(format!("a script may use at most {most}"));
            }
        }
        self.pictures.get(&path.value).cloned()
    }

    fn has_too_many_pictures(&self) -> bool {
        self.pictures.len() > MOST_PICTURES
            || self.pictures.values().map(ChosenPicture::bytes).sum::<usize>() > MOST_BYTES
    }

    /// A value as a save's file holds it, or `{ "file": PATH }`.
    pub fn saved_value(
        &mut self,
        json: &Spanned<Json>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Value> {
        let value = match json.get("file").and_then(|path| path.as_text()) {
            None => self.decoder.value(json),
            Some(path) => self.save_file(path, self.read?).map_err(|cause| {
                Diagnostic::error(json.span, format!("cannot read {}: {cause}", quoted(path)))
                    .into()
            }),
        };
        value.map_err(|error| _ = diagnostics.push(*error)).ok()
    }

    fn save_file(&mut self, path: &str, read: ReadFile) -> Result<Value, String> {
        self.save_files += 1;
        if self.save_files > MOST_SAVE_FILES {
            let most = grouped(MOST_SAVE_FILES as u64);
            return Err(format!("a script may use at most {most} files of saved values"));
        }
        SaveFile::read(path.into(), Ok(&read(path)?), |file| self.decoder.value(&file.value))
    }
}
