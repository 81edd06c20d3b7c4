//! Three-way merges of JSON files, which go by key and by item and keep comments and layout.
//!
//! It never reads or writes a file, and never looks at the rest of the game.

mod combine;
mod comments;
mod diff3;
mod lines;
mod matching;
mod print;
mod rules;
mod style;
mod syntax;
mod versions;

pub use versions::{Side, Versions};

use crate::base::FileId;
use crate::content::format::json::parse_json;
use crate::content::format::{Decoded, decode_text};
use combine::Merger;
use print::Printer;
use rules::Wires;
use syntax::Value;

/// What becomes of a conflict.
#[derive(Clone, Copy)]
pub enum Conflicts {
    /// Both sides are written, between git's markers of this length.
    Marked(usize),
    /// One side is taken. The other side's remaining changes are still merged.
    Favour(Side),
}

impl Conflicts {
    pub const USUAL_MARKER: usize = 7;
}

pub struct Conflict {
    /// The line of its first marker, counted from 1.
    pub line: usize,
    /// What the two sides did, and where.
    pub cause: String,
}

pub struct Merged<T = Vec<u8>> {
    pub contents: T,
    /// Those that are marked.
    pub conflicts: Vec<Conflict>,
    /// The ids under `layout` that both sides changed. That is never a conflict.
    pub moved_by_both: Vec<String>,
}

impl<T> Merged<T> {
    fn map<U>(self, change: impl FnOnce(T) -> U) -> Merged<U> {
        let Self { contents, conflicts, moved_by_both } = self;
        Merged { contents: change(contents), conflicts, moved_by_both }
    }
}

/// Gives nothing unless every version is JSON.
pub fn merge_by_keys(files: Versions<&[u8]>, conflicts: Conflicts) -> Option<Merged> {
    let decoded = files.map(decode_text);
    if decoded.iter().any(|file| file.flaw.is_some()) {
        return None;
    }
    let texts = decoded.as_ref().map(|file| file.text.as_str());
    let indent = style::merged_indent(texts);
    let merged = style::with_line_feeds(texts, |texts| {
        let mut texts = texts.map(|text| style::reindented(text, indent));
        // git gives an empty base for a file that both sides added.
        texts.base.take_if(|text| text.trim().is_empty());
        merge_texts(texts.as_ref().map(|text| &**text), conflicts, "", indent)
    });
    Some(encoded(&decoded, merged?))
}

/// Gives nothing unless every version is text.
pub fn merge_by_lines(files: Versions<&[u8]>, marker_size: usize) -> Option<Merged> {
    let merge = |texts: Versions<&str>| {
        style::with_line_feeds(texts, |texts| Some(lines::merge(texts, marker_size)))
    };
    let decoded = files.map(decode_text);
    if decoded.iter().all(|file| file.flaw.is_none()) {
        return Some(encoded(&decoded, merge(decoded.as_ref().map(|file| file.text.as_str()))?));
    }
    if files.iter().any(|bytes| bytes.contains(&0)) {
        return None;
    }
    // The encoding is unknown, so each byte passes through as a character of its own.
    let texts = files.map(|bytes| String::from_iter(bytes.iter().map(|&byte| char::from(byte))));
    let merged = merge(texts.as_ref().map(String::as_str))?;
    Some(merged.map(|text| text.chars().map(|c| c as u8).collect()))
}

/// Gives `written` the change from `old` to `new`, where `old` is another spelling of the same value.
/// The value starts on a line that has the indentation `margin`, in a file that indents by `indent`.
pub fn patched(written: &str, [old, new]: [&str; 2], margin: &str, indent: &str) -> Option<String> {
    let texts = Versions { base: Some(old), ours: written, theirs: new };
    let merge =
        |texts: Versions<&str>| merge_texts(texts, Conflicts::Favour(Side::Theirs), margin, indent);
    Some(style::with_line_feeds(texts, merge)?.contents)
}

fn merge_texts(
    texts: Versions<&str>,
    conflicts: Conflicts,
    margin: &str,
    indent: &str,
) -> Option<Merged<String>> {
    let trees = texts.map(|text| Some((parse_json(text, FileId(0))?, text))).transpose()?;
    let roots = trees.as_ref().map(|(tree, text)| Value::root(tree, text));
    let (favoured, marker_size) = match conflicts {
        Conflicts::Marked(size) => (None, size),
        Conflicts::Favour(side) => (Some(side), 0),
    };
    let mut merger = Merger::new(favoured, Wires::of(roots));
    let mut printer = Printer::new(marker_size);
    printer.group(&merger.file(roots), margin, indent);
    Some(Merged { moved_by_both: merger.moved_by_both, ..printer.finish() })
}

/// In the encoding that either side has changed the file to, or else in ours.
fn encoded(files: &Versions<Decoded>, merged: Merged<String>) -> Merged {
    let side = files.as_ref().map(|file| file.encoding.encode("\n")).newest_or_ours();
    merged.map(|text| files[side].encoding.encode(&text))
}
