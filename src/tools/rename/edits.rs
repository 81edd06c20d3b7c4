//! Replaces parts of files, and leaves every other byte as it is.

use std::collections::BTreeMap;

use crate::base::words::spliced;
use crate::base::{Sources, Span};
use crate::content::format::{Decoded, Folder, Snapshot, decode_text};

pub struct Edit {
    pub span: Span,
    pub text: String,
}

pub struct ChangedFile {
    /// Inside the game's folder.
    pub path: String,
    /// In the text that the loader makes of the file.
    pub edits: Splices,
    pub old: Contents,
    pub new: Contents,
}

pub struct Contents {
    pub text: String,
    pub bytes: Vec<u8>,
}

/// What replaces each range of a text, by its start and end.
pub type Splices = BTreeMap<(usize, usize), String>;

/// What goes between a key's entry and a new one: a space, or the same line ending and indent.
pub fn gap_before(key: Span, sources: &Sources) -> &str {
    let before_key = &sources.file(key.file).text[..key.range().start];
    let line_end = before_key.trim_end_matches([' ', '\t']);
    let ending = ["\r\n", "\n"].into_iter().find_map(|ending| line_end.strip_suffix(ending));
    ending.map_or(" ", |rest| &before_key[rest.len()..])
}

pub fn apply(
    edits: Vec<Edit>,
    sources: &Sources,
    files: &Snapshot,
) -> Result<Vec<ChangedFile>, String> {
    // By path, because two tables may each have read the same file.
    let mut by_file: BTreeMap<&str, (&str, Splices)> = BTreeMap::new();
    for Edit { span, text } in edits {
        let source = sources.file(span.file);
        let (_, splices) = by_file.entry(&source.path).or_insert((&source.text, Splices::new()));
        splices.insert((span.range().start, span.range().end), text);
    }
    let paths = files.paths();
    let change = |(shown, (loaded, splices)): (&str, (&str, Splices))| {
        let built_in = || format!("{shown} has that name too, and is built in");
        let path = paths.get(shown).ok_or_else(built_in)?.clone();
        let (old, new) = rewrite(files.read(&path)?.into(), loaded, &splices).ok_or_else(|| {
            format!("the new name cannot be written in the encoding of {shown}; save that as UTF-8")
        })?;
        Ok(ChangedFile { path, edits: splices, old, new })
    };
    by_file.into_iter().map(change).collect()
}

/// `splices` count in `loaded`, the text that the loader made of `bytes`.
fn rewrite(bytes: Vec<u8>, loaded: &str, splices: &Splices) -> Option<(Contents, Contents)> {
    let Decoded { text: old, encoding, .. } = decode_text(&bytes);
    // A table's file is loaded with each CRLF as one byte. These are their places in `loaded`.
    let shortened: Vec<usize> = match loaded.contains('\r') {
        true => Vec::new(),
        false => {
            old.match_indices("\r\n").enumerate().map(|(before, (at, _))| at - before).collect()
        }
    };
    let in_old = |at: usize| at + shortened.partition_point(|&ending| ending < at);
    let splices = splices.iter().map(|(&(start, end), new)| (in_old(start)..in_old(end), new));
    let text = spliced(&old, splices);
    let new = Contents { bytes: encoding.encode(&text), text };
    (decode_text(&new.bytes).text == new.text).then_some((Contents { text: old, bytes }, new))
}
