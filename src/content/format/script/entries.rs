//! Reads a script's commands one at a time. A long recording has a million, and each takes a kilobyte while it is read.

use super::{CommandEntry, ScriptFile};
use crate::base::{Diagnostics, Sources, Span};
use crate::content::format::read::read_with;
use crate::content::format::{Json, Spanned, json};

impl ScriptFile {
    /// Reads all but the entries of `script`, and gives where those are.
    pub fn read_lazily(
        path: String,
        contents: Result<impl AsRef<[u8]>, String>,
        sources: &mut Sources,
        diagnostics: &mut Diagnostics,
    ) -> Option<(Self, Vec<Span>)> {
        let mut entries = Vec::new();
        let mut parse =
            |text: &str, file| json::parse_deferring(text, file, "script", &mut entries);
        let file = read_with(&mut parse, path, contents, &mut 0, sources, diagnostics)?;
        Some((file, entries))
    }

    /// Reads all but the entries that can name nothing in the game, which are most of a recording.
    pub fn read_for_names(
        path: String,
        contents: Result<impl AsRef<[u8]>, String>,
        sources: &mut Sources,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let (file, entries) = Self::read_lazily(path, contents, sources, diagnostics)?;
        let entries =
            entries.into_iter().filter_map(|it| CommandEntry::read(it, sources, diagnostics));
        Some(Self { script: entries.filter(|entry| !entry.is_nameless()).collect(), ..file })
    }
}

impl CommandEntry {
    fn is_nameless(&self) -> bool {
        let positions = [&self.pointer_move, &self.pointer_down, &self.pointer_up];
        positions.into_iter().flatten().any(|it| matches!(it.0.value, Json::Array(_)))
            || self.steps.is_some()
            || self.recorded.is_some()
            || self.key_down.as_ref().or(self.key_up.as_ref()).is_some()
            || self.to.is_some()
    }

    /// Reads one that [`ScriptFile::read_lazily`] has found.
    pub fn read(
        span: Span,
        sources: &Sources,
        diagnostics: &mut Diagnostics,
    ) -> Option<Spanned<Self>> {
        let text = &sources.file(span.file).text;
        json::deserialize(json::parse_deferred(text, span), text, diagnostics)
    }
}
