//! Between the checker's places in the text, and the keys that lead to fields.

use serde_json::Value;

use crate::base::{Access, FileId, Problem, Symbol, SymbolKind};
use crate::content::format::json::{Item, entries, parse_json};
use crate::content::format::{Folder, GAME_FILE};
use crate::tools::diagram::{Analysis, entry_at};
use crate::tools::edit::{SheetText, sheet_path};

/// Those of `game.json` and of its tables' files, each with the keys of the field that it is about.
pub fn problems(
    analysis: &Analysis,
    game: &Value,
    folder: &dyn Folder,
) -> Vec<(Vec<String>, Problem)> {
    /// Placing one takes a search, and every line of a form looks through them all.
    const MOST_OF_A_FILE: usize = 200;
    let of_file = |path: &str| {
        let all = analysis.problems().iter().filter(|it| it.path == path);
        let (errors, warnings): (Vec<_>, Vec<_>) = all.partition(|it| it.is_error());
        Vec::from_iter(errors.into_iter().chain(warnings).take(MOST_OF_A_FILE).cloned())
    };
    let (own, mut placed) = (of_file(GAME_FILE), Vec::new());
    let text = own.first().and(analysis.sources.text_at(GAME_FILE));
    if let Some(root) = text.and_then(|text| parse_json(text, FileId(0))) {
        placed.extend(own.into_iter().map(|it| (entry_at(Item::new(&root), it.bytes.start).0, it)));
    }
    for (name, table) in entries(&game["tables"]) {
        let problems = sheet_path(table).map(of_file).unwrap_or_default();
        let sheet = problems.first().and_then(|_| SheetText::read(table, folder));
        for problem in problems {
            let row = sheet.as_ref().and_then(|sheet| sheet.row_on(problem.line));
            let rest = row.map_or(vec!["file".into()], |row| vec!["rows".into(), row.to_string()]);
            placed.push(([vec!["tables".into(), name.clone()], rest].concat(), problem));
        }
    }
    placed
}

/// What the key at `at` declares, or else the `text` that is there.
pub fn declared_at(at: &[String], text: Option<&str>, analysis: &Analysis) -> Option<Symbol> {
    let keys = Vec::from_iter(at.iter().map(String::as_str));
    // A row may be in another file.
    if let (["tables", table, "rows", _, "name"], Some(name)) = (&keys[..], text) {
        return Some(SymbolKind::Row.of(SymbolKind::Table.named(table)).named(name));
    }
    let mut declarations = analysis.usages().iter().filter(|it| it.access == Access::Declare);
    Some(declarations.find(|it| it.path == GAME_FILE && it.keys == at)?.symbol.clone())
}
