//! The text of a game's files, and places in it.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

/// A range of bytes in one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, range: Range<usize>) -> Self {
        Self { file, start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }

    /// What is between the quotes at its two ends.
    pub fn unquoted(self) -> Span {
        let start = (self.start + 1).min(self.end);
        Span { start, end: self.end.saturating_sub(1).max(start), ..self }
    }

    /// Those of `items` that start inside this span. They must be in order of position.
    pub fn select<T>(self, items: &[T], span_of: impl Fn(&T) -> Span) -> &[T] {
        let before = |offset: u32| {
            items.partition_point(|item| span_of(item) < Span { start: offset, end: 0, ..self })
        };
        &items[before(self.start)..before(self.end.max(self.start))]
    }
}

#[derive(Debug)]
pub struct SourceFile {
    /// The path as messages show it.
    pub path: String,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl SourceFile {
    /// The line that holds `offset`: its number from 1, and its bytes without the line ending.
    pub fn line_at(&self, offset: usize) -> (usize, Range<usize>) {
        let starts = self.line_starts.get_or_init(|| {
            std::iter::once(0).chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect()
        });
        let number = starts.partition_point(|&start| start <= offset);
        let start = starts[number - 1];
        let line = &self.text[start..starts.get(number).copied().unwrap_or(self.text.len())];
        (number, start..start + line.trim_end_matches(['\r', '\n']).len())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<Arc<SourceFile>>,
}

impl Sources {
    pub fn add(&mut self, path: String, text: String) -> FileId {
        self.files.push(Arc::new(SourceFile { path, text, line_starts: OnceLock::new() }));
        FileId(self.files.len() as u32 - 1)
    }

    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id.0 as usize]
    }

    pub fn text(&self, span: Span) -> &str {
        self.file(span.file).text.get(span.range()).unwrap_or_default()
    }

    /// The text of the file that messages show as `path`.
    pub fn text_at(&self, path: &str) -> Option<&str> {
        self.files.iter().find(|file| file.path == path).map(|file| &*file.text)
    }

    /// How much text all the files have.
    pub fn bytes(&self) -> usize {
        self.files.iter().map(|file| file.text.len()).sum()
    }

    /// Whether a span is in one of these files, and not in a script that was read after them.
    pub fn has(&self, span: Span) -> bool {
        (span.file.0 as usize) < self.files.len()
    }

    /// `path:line`.
    pub fn locate(&self, span: Span) -> String {
        let file = self.file(span.file);
        format!("{}:{}", file.path, file.line_at(span.start as usize).0)
    }
}
