//! Reads files into documents.

use serde::de::DeserializeOwned;

use super::encoding::{self, Decoded};
use super::json::{self, MAX_WEIGHT, Parsed};
use super::{
    FORMAT, Folder, GAME_FILE, GameFile, GraphFile, GraphKind, Json, MAX_FILE_BYTES, Spanned,
    is_inside, library, sheet, tiled,
};
use crate::base::words::{grouped, quoted};
use crate::base::{Diagnostics, FileId, Lint, Report, Sources, Span};

/// The most graphs that a game may have.
const MAX_GRAPHS: usize = 100_000;
/// The most that a game's graphs may hold together.
const MAX_GRAPH_BYTES: usize = 64 << 20;
/// The most that the files of a game's tables may hold together.
const MAX_SHEET_BYTES: usize = 64 << 20;

pub struct Documents {
    pub game: Option<GameFile>,
    pub graphs: Vec<Spanned<GraphFile>>,
    /// Whether a graph could not be read at all, so that names which it declares are missing.
    pub is_partial: bool,
}

pub fn read_documents(
    folder: &dyn Folder,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Documents {
    let mut game = read_file(folder.shown(GAME_FILE), folder.read(GAME_FILE), sources, diagnostics);
    if let Some(game) = &mut game {
        read_sheets(game, folder, sources, diagnostics);
        tiled::read_maps(game, folder, sources, diagnostics);
    }
    let mut documents = Documents { game, graphs: Vec::new(), is_partial: false };
    let (mut files, mut bytes, mut weight) = (0, 0, 0);
    for name in GraphKind::FOLDERS {
        let paths = folder.list(name).unwrap_or_else(|cause| {
            unreadable(folder.shown(name), &cause, sources, diagnostics);
            documents.is_partial = true;
            Vec::new()
        });
        for path in paths.iter().filter(|path| is_json(path)) {
            let contents = folder.read(path);
            files += 1;
            bytes += contents.as_ref().map_or(0, |contents| contents.len());
            if files > MAX_GRAPHS || bytes > MAX_GRAPH_BYTES {
                let (most, megabytes) = (grouped(MAX_GRAPHS as u64), MAX_GRAPH_BYTES >> 20);
                let cause = format!("a game has at most {most} graphs, of {megabytes} MB in all");
                unreadable(folder.shown(path), &cause, sources, diagnostics);
                return Documents { game: None, ..documents };
            }
            let graph = read_with(
                &mut json::parse,
                folder.shown(path),
                contents,
                &mut weight,
                sources,
                diagnostics,
            );
            if weight > MAX_WEIGHT {
                return Documents { game: None, ..documents };
            }
            documents.is_partial |= graph.is_none();
            documents.graphs.extend(graph);
        }
    }
    library::add(&mut documents, sources, diagnostics);
    documents
}

/// Keeps a tool that rewrites a game's files from making them too large to load.
#[cfg(feature = "cli")]
#[derive(Default)]
pub struct Room {
    graph_bytes: usize,
}

#[cfg(feature = "cli")]
impl Room {
    pub fn in_game(folder: &dyn Folder) -> Self {
        let paths =
            GraphKind::FOLDERS.into_iter().flat_map(|name| json_paths(folder, name)).flatten();
        Self { graph_bytes: paths.flat_map(|path| folder.read(&path)).map(|file| file.len()).sum() }
    }

    /// Notes that the file at `path` in the game is to be replaced, unless there is no room for that.
    pub fn take(&mut self, path: &str, old: &[u8], new: &[u8]) -> Result<(), String> {
        if GraphKind::of_path(path).is_some() {
            let bytes = (self.graph_bytes + new.len()).saturating_sub(old.len());
            if bytes > MAX_GRAPH_BYTES.max(self.graph_bytes) {
                let most = MAX_GRAPH_BYTES >> 20;
                return Err(format!(
                    "cannot change {path}: the game's graphs would pass {most} MB"
                ));
            }
            self.graph_bytes = bytes;
        }
        Ok(())
    }
}

/// The scripts under a game's `tests/`.
pub fn script_paths(folder: &dyn Folder) -> Result<Vec<String>, String> {
    json_paths(folder, "tests")
}

/// The JSON files under one of a game's folders.
pub fn json_paths(folder: &dyn Folder, name: &str) -> Result<Vec<String>, String> {
    let paths = folder
        .list(name)
        .map_err(|cause| format!("cannot read {}: {cause}", folder.shown(name)))?;
    Ok(paths.into_iter().filter(|path| is_json(path)).collect())
}

pub fn is_json(path: &str) -> bool {
    path.to_ascii_lowercase().ends_with(".json")
}

fn read_sheets(
    game: &mut GameFile,
    folder: &dyn Folder,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) {
    let mut bytes = 0;
    for (_, table) in &mut game.tables.0 {
        let Some(file) = table.file.as_ref().filter(|file| !diagnostics.is_wrong(file.span)) else {
            continue;
        };
        let path = file.trim_start_matches("./");
        let is_well_placed = is_inside(path) && path.starts_with("tables/");
        let text = if !is_well_placed {
            Err("a table's file is under `tables/`, with `/` between the parts of its path".into())
        } else {
            let has_room = |bytes: usize| match bytes {
                ..=MAX_SHEET_BYTES => Ok(()),
                _ => Err(format!("a game's tables may hold {} MB in all", MAX_SHEET_BYTES >> 20)),
            };
            has_room(bytes).and_then(|()| folder.read(path)).and_then(|contents| {
                bytes += contents.len();
                let contents = within_limit(contents)?;
                has_room(bytes).and_then(|()| sheet::decode(&contents))
            })
        };
        match text {
            Ok((text, doubt)) => {
                let sheet = sources.add(folder.shown(path), text);
                if let Some(name) = doubt.filter(|_| !game.allow.contains(&Lint::GuessedEncoding)) {
                    let message = format!(
                        "this file is not UTF-8, and was read as {name}, which may be wrong"
                    );
                    diagnostics
                        .warn(Lint::GuessedEncoding, first_suspect(sheet, sources), message)
                        .help("save it as CSV UTF-8");
                }
                match json::merge_conflict(&sources.file(sheet).text, sheet) {
                    Some(conflict) => _ = diagnostics.push(conflict),
                    None => table.sheet = Some(sheet),
                }
            }
            Err(cause) => {
                let help = diagnostics.is_explaining().then(|| folder.suggestion("tables", path));
                diagnostics
                    .error(file.span, format!("cannot read {}: {cause}", quoted(file)))
                    .help = help.flatten();
            }
        }
    }
}

/// The first character that shows a fault of a file's encoding.
pub(super) fn first_suspect(file: FileId, sources: &Sources) -> Span {
    let text = &sources.file(file).text;
    let found = text
        .find(['\0', char::REPLACEMENT_CHARACTER])
        .or_else(|| text.find(|c: char| !c.is_ascii()));
    let start = found.unwrap_or(0);
    Span::new(file, start..text.ceil_char_boundary(start + 1))
}

pub(super) fn within_limit<T: AsRef<[u8]>>(bytes: T) -> Result<T, String> {
    match bytes.as_ref().len() {
        ..=MAX_FILE_BYTES => Ok(bytes),
        _ => Err(format!("it is larger than {} MB", MAX_FILE_BYTES >> 20)),
    }
}

fn unreadable(path: String, cause: &str, sources: &mut Sources, diagnostics: &mut Diagnostics) {
    let message = format!("cannot read {path}: {cause}");
    diagnostics.error(Span::new(sources.add(path, String::new()), 0..0), message);
}

/// Reads one JSON file. Gives nothing only if it is not JSON of a format that this release knows.
pub fn read_file<T: DeserializeOwned>(
    path: String,
    contents: Result<impl AsRef<[u8]>, String>,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<T> {
    read_with(&mut json::parse, path, contents, &mut 0, sources, diagnostics)
}

/// Reads a file that belongs with no others, and refuses it for any error. Gives its text too.
pub fn read_alone<T: DeserializeOwned>(
    path: String,
    contents: Result<impl AsRef<[u8]>, String>,
) -> Result<(T, Sources), Report> {
    let (mut sources, mut diagnostics) = Default::default();
    match read_file(path, contents, &mut sources, &mut diagnostics) {
        Some(file) if !diagnostics.has_errors() => Ok((file, sources)),
        _ => Err(Report::new(diagnostics, &sources)),
    }
}

/// Reads as much of a file as can be, and reports nothing.
pub fn read_leniently<T: DeserializeOwned>(contents: &[u8]) -> Option<T> {
    read_file(String::new(), Ok(contents), &mut Sources::default(), &mut Diagnostics::default())
}

/// [`read_file`], with a choice of parser, for one of several files whose `weight` is limited in all.
pub(super) fn read_with<T: DeserializeOwned>(
    parse: &mut dyn FnMut(&str, FileId) -> Parsed,
    path: String,
    contents: Result<impl AsRef<[u8]>, String>,
    weight: &mut usize,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<T> {
    let Decoded { text, flaw, .. } = match contents.and_then(within_limit) {
        Ok(bytes) => encoding::decode(bytes.as_ref()),
        Err(cause) => {
            unreadable(path, &cause, sources, diagnostics);
            return None;
        }
    };
    let file = sources.add(path, text);
    if let Some(flaw) = flaw {
        diagnostics
            .error(first_suspect(file, sources), format!("this file {}", flaw.cause()))
            .help("save it as UTF-8");
        return None;
    }
    let text = &sources.file(file).text;
    let Parsed { root, weight: own_weight, error, skipped } = parse(text, file);
    *weight += own_weight;
    let too_heavy = || json::too_heavy("with this file, the graphs have", file);
    if let Some(error) = error.or_else(|| (*weight > MAX_WEIGHT).then(too_heavy)) {
        diagnostics.push(error);
        return None;
    }
    if !has_known_format(&root, diagnostics) {
        return None;
    }
    if let Some(error) = skipped {
        diagnostics.unreadable(error);
    }
    json::deserialize(root, text, diagnostics)
}

/// A newer file may have any keys, so its version is the one error worth reporting.
fn has_known_format(root: &Spanned<Json>, diagnostics: &mut Diagnostics) -> bool {
    if !matches!(root.value, Json::Object(_)) {
        let opening = Span { end: root.span.start + 1, ..root.span };
        diagnostics
            .error(opening, "this file should hold one JSON object")
            .help("write `{ \"format\": 1, … }`");
        return false;
    }
    let Some(&Spanned { value: Json::Number(version), span }) = root.get("format") else {
        return true;
    };
    if version == FORMAT as f64 {
        return true;
    }
    let (message, help) = match version > FORMAT as f64 {
        true => (
            format!("this file has format {version}, which is newer than this wireplay"),
            format!("this release reads format {FORMAT}; upgrade wireplay to open the file"),
        ),
        false => (format!("there is no format {version}"), format!("write {FORMAT}")),
    };
    diagnostics.error(span, message).help(help);
    false
}
