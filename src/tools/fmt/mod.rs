//! One layout for a game's files. Only white space and the order of keys change.
//!
//! It never changes what a file means.

mod flow_order;
mod keys;
mod print;
mod tree;

use crate::base::{Diagnostics, Report};
use crate::content::format::{
    GraphFile, GraphKind, Json, MAX_FILE_BYTES, Spanned, read_alone, read_leniently,
};
use tree::Document;

/// A `game.json`, a graph or a script in the standard layout. Messages call the file `path`.
///
/// Fails if the file is not JSON of a known format, or repeats a key. Other mistakes are laid out
/// like anything else.
pub fn formatted(path: &str, contents: &[u8]) -> Result<String, Report> {
    let (json, sources) = read_alone::<Spanned<Json>>(path.into(), Ok(contents))?;
    let mut document = Document::new(&json, &sources.file(json.span.file).text);
    let has_any = |keys: &[&str]| keys.iter().any(|key| json.get(key).is_some());
    if has_any(&["nodes"]) || has_any(&GraphKind::KEYS) {
        let graph: Option<GraphFile> = read_leniently(contents);
        let flow_order = graph.as_ref().map_or(Vec::new(), flow_order::ids);
        keys::arrange_graph(&mut document.root, &flow_order);
    } else if has_any(&["script", "seed", "trace"]) {
        keys::arrange_script(&mut document.root);
    } else {
        keys::arrange_game(&mut document.root);
    }
    print::print(&document, MAX_FILE_BYTES).ok_or_else(|| {
        let mut diagnostics = Diagnostics::default();
        let message = format!("formatted, this file would pass {} MB", MAX_FILE_BYTES >> 20);
        diagnostics.error(json.span, message).help("no larger file can be loaded; split it");
        Report::new(diagnostics, &sources)
    })
}

/// An extract of a graph or of a `game.json` in the standard layout, with its nodes in the order
/// given. Gives nothing for a text that `formatted` would refuse.
pub fn formatted_extract(text: &str, is_graph: bool) -> Option<String> {
    let (json, sources) = read_alone::<Spanned<Json>>(String::new(), Ok(text)).ok()?;
    let mut document = Document::new(&json, &sources.file(json.span.file).text);
    match is_graph {
        true => keys::arrange_graph(&mut document.root, &[]),
        false => keys::arrange_game(&mut document.root),
    }
    print::print(&document, MAX_FILE_BYTES)
}

/// Whether a file holds its `formatted` text, with either sort of line ending: git may check it
/// out with CRLF.
pub fn is_same_layout(contents: &[u8], formatted: &str) -> bool {
    str::from_utf8(contents).is_ok_and(|text| text.replace("\r\n", "\n") == formatted)
}
