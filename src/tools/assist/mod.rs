//! What a text editor asks of a game's files, answered from the checker's [`Analysis`].
//!
//! A file that is half typed is first [mended](mend) into JSON. Offsets that come in and go out are
//! bytes of the file's own [text](text_of).
//!
//! It never knows the protocol that an editor asks in.

mod colors;
mod complete;
mod cursor;
mod fixes;
mod hover;
mod index;
mod mend;
mod navigate;
mod outline;
mod schema;
mod signature;
mod wanted;

use std::ops::Range;
use std::time::Duration;

use similar::{DiffTag, TextDiff};

pub use colors::{Color, colors};
pub use complete::Completion;
pub use fixes::Fix;
pub use index::{Index, Mention};
pub use outline::{Heading, outline};
pub use schema::prepare_schemas;
pub use signature::Signature;

use crate::base::{Report, SymbolKind};
use crate::content::format::{
    Folder, GAME_FILE, GraphKind, ScriptFile, decode_text, is_json, is_litter, read_alone, sheet,
};
use crate::game::Game;
use crate::game::script::Script;
use crate::tools::diagram::{Analysis, Category};
use crate::tools::schema::FileKind;

/// A range of a file's text, and what takes its place.
pub type Splice = (Range<usize>, String);

/// One file of a game, as an editor has it now. The index may be of an earlier state of the game.
#[derive(Clone, Copy)]
pub struct File<'a> {
    pub index: &'a Index,
    pub folder: &'a dyn Folder,
    pub path: &'a str,
    pub text: &'a str,
}

impl<'a> File<'a> {
    fn analysis(self) -> &'a Analysis {
        &self.index.analysis
    }
}

/// What a game reads the file at this path as, if it is one of its JSON files.
pub fn kind_of(path: &str) -> Option<FileKind> {
    match path {
        GAME_FILE => Some(FileKind::Game),
        _ if path.split('/').any(is_litter) => None,
        _ if GraphKind::of_path(path).is_some() => Some(FileKind::Graph),
        _ => (path.starts_with("tests/") && is_json(path)).then_some(FileKind::Script),
    }
}

/// Whether a file, which may be half typed, has the one key that only `game.json` must have.
pub fn looks_like_game(text: &str) -> bool {
    mend::Mended::new(text, None).root.get("name").is_some()
}

/// The text that loading makes of a file, which is what spans count in.
pub fn text_of(path: &str, bytes: &[u8]) -> String {
    let table = path.starts_with("tables/").then(|| sheet::decode(bytes).ok()).flatten();
    table.map_or_else(|| decode_text(bytes).text, |(text, _)| text)
}

/// The problems of one of a game's scripts. With no game to look names up in, only its syntax is checked.
pub fn check_script(game: Option<&Game>, folder: &dyn Folder, path: &str) -> Report {
    let checked = match game {
        Some(game) => Script::in_folder(game, folder, path).map(|it| it.warnings().clone()),
        None => read_alone::<ScriptFile>(folder.shown(path), folder.read(path))
            .map(|_| Report::default()),
    };
    checked.unwrap_or_else(|errors| errors)
}

/// The whole lines to replace so that `old` becomes `new`.
pub fn difference(old: &str, new: &str) -> Vec<Splice> {
    let lines = TextDiff::configure().timeout(Duration::from_millis(500)).diff_lines(old, new);
    let (mut old_lines, mut new_lines) = (lines.old_slices().iter(), lines.new_slices().iter());
    let (mut splices, mut end) = (Vec::new(), 0);
    for (tag, removed, added) in lines.ops().iter().map(|op| op.as_tag_tuple()) {
        let start = end;
        end += old_lines.by_ref().take(removed.len()).map(|line| line.len()).sum::<usize>();
        let text: String = new_lines.by_ref().take(added.len()).copied().collect();
        splices.extend((tag != DiffTag::Equal).then_some((start..end, text)));
    }
    splices
}

pub fn category_of(kind: SymbolKind) -> Category {
    use SymbolKind::*;
    match kind {
        Global | Instance | Shared | Local | Input => Category::Variable,
        Field | Property | Output | EventValue | Column => Category::Field,
        Function => Category::Function,
        Structure | Kind | Table => Category::Structure,
        Event | Timer => Category::Event,
        Component | Element => Category::Graph,
        Node => Category::Node,
        _ => Category::Value,
    }
}
