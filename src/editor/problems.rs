//! Where a problem is, and how to go there.

use super::testing::TestAction;
use super::{Command, GAME_FILE, Project};
use crate::base::{FileId, Problem, Sources};
use crate::content::format::json::{Item, parse};
use crate::content::format::{Folder, GraphKind, is_json};

/// Its file and line.
pub fn place(problem: &Problem, project: &Project) -> String {
    format!("{}:{}", path_in_game(problem, project), problem.line)
}

/// Opens its node, its part of `game.json` or its test. For any other file, such as a table's, it opens the part
/// that names the file. `sources` are the files that the problem was found in.
pub fn reveal(problem: &Problem, sources: &Sources, project: &Project) -> Option<Command> {
    let path = path_in_game(problem, project);
    Some(if path == GAME_FILE {
        let text = sources.text_at(&problem.path).unwrap_or_default();
        let holds = |item: Item| (item.start()..item.range().end).contains(&problem.bytes.start);
        Command::Show(keys_to(text, holds))
    } else if GraphKind::of_path(path).is_some() || problem.node.is_some() {
        Command::Reveal(path.into(), problem.node.clone())
    } else if path.starts_with("tests/") && is_json(path) {
        Command::Test(TestAction::Show(path.into()))
    } else {
        let text = project.analysis.sources.text_at(GAME_FILE)?;
        Command::Show(keys_to(text, |item| names(item, path)))
    })
}

/// The running game's problems have the game's folder in their paths.
fn path_in_game<'a>(problem: &'a Problem, project: &Project) -> &'a str {
    let is_inner = project.analysis.sources.text_at(&problem.path).is_some();
    let inner = problem.path.strip_prefix(&project.folder.shown("")).filter(|_| !is_inner);
    inner.unwrap_or(&problem.path)
}

/// The keys that lead down through the items for which `is_on_the_way` holds.
fn keys_to(text: &str, is_on_the_way: impl Fn(Item) -> bool) -> Vec<String> {
    let root = parse(text, FileId(0)).root;
    let (mut item, mut keys) = (Item::new(&root), Vec::new());
    while let Some((at, child)) = item.children().enumerate().find(|(_, it)| is_on_the_way(*it)) {
        keys.push(if item.is_array() { at.to_string() } else { child.name().into() });
        item = child;
    }
    keys
}

/// A path in `game.json` may leave out its first folder.
fn names(item: Item, path: &str) -> bool {
    let is_path = |text: &str| text == path || path.split_once('/').is_some_and(|it| it.1 == text);
    item.json.as_text().is_some_and(is_path) || item.children().any(|child| names(child, path))
}
