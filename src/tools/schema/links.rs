//! The `$schema` links from a game's files to its own `schema/` folder.

use super::FileKind;
use crate::base::{Diagnostics, Report, Sources};
use crate::content::format::{
    Files, Folder, GAME_FILE, GraphKind, Json, Named, SCHEMA_FOLDER, Spanned, decode_text,
    is_litter, json_paths, read_file,
};

/// Every file of a game that has a schema, `game.json` first.
pub fn linked_files(folder: &dyn Folder) -> Result<Vec<(String, FileKind)>, String> {
    let mut files = vec![(GAME_FILE.into(), FileKind::Game)];
    let graphs = GraphKind::FOLDERS.map(|name| (name, FileKind::Graph));
    for (name, kind) in graphs.into_iter().chain([("tests", FileKind::Script)]) {
        files.extend(json_paths(folder, name)?.into_iter().map(|path| (path, kind)));
    }
    Ok(files)
}

/// A file with its link mended or added and every other byte as it was, unless the link is right.
pub fn with_link(
    folder: &dyn Folder,
    path: &str,
    kind: FileKind,
) -> Result<Option<Vec<u8>>, Report> {
    let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
    let bytes = folder.read(path);
    let root: Option<Spanned<Named<Spanned<Json>>>> =
        read_file(folder.shown(path), bytes.clone(), &mut sources, &mut diagnostics);
    let (Some(root), Ok(bytes)) = (root, bytes) else {
        return Err(Report::new(diagnostics, &sources));
    };
    let to_root = "../".repeat(path.matches('/').count());
    let link = format!("{to_root}{SCHEMA_FOLDER}/{}", kind.schema_name());
    let mut text = sources.file(root.span.file).text.clone();
    let inside = root.span.range().start + 1;
    match (root.get("$schema"), root.iter().next()) {
        (Some(old), _) if old.as_text() == Some(&link) => return Ok(None),
        (Some(old), _) => text.replace_range(old.span.range(), &format!("\"{link}\"")),
        (None, Some((first_key, _))) => {
            let space = space_before_key(&text[inside..first_key.span.range().start]);
            text.insert_str(inside, &format!("{space}\"$schema\": \"{link}\","));
        }
        (None, None) => text.insert_str(inside, &format!("\"$schema\": \"{link}\"")),
    }
    Ok(Some(decode_text(&bytes).encoding.encode(&text)))
}

/// The line ending and indentation that a file's first key has, given all that comes before it.
fn space_before_key(before: &str) -> &str {
    let space = &before[before.trim_end().len()..];
    let line_ending =
        space.rfind('\n').map_or(0, |at| space[..at].strip_suffix('\r').map_or(at, str::len));
    &space[line_ending..]
}

/// Gives a game schemas of its own, in place of its links to the repository's.
pub fn with_own_schemas(mut game: Files) -> Result<Files, Report> {
    game.contents.retain(|path, _| !path.split('/').any(is_litter));
    // Files in memory can always be listed.
    for (path, kind) in linked_files(&game).unwrap_or_default() {
        if let Some(bytes) = with_link(&game, &path, kind)? {
            game.insert(&path, bytes);
        }
    }
    let registry = crate::lang::nodes::offered();
    for kind in FileKind::ALL {
        game.insert(&format!("{SCHEMA_FOLDER}/{}", kind.schema_name()), kind.schema(&registry));
    }
    Ok(game)
}
