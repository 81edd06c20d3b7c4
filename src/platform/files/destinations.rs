//! Refuses the places where a command's output would do harm.

use std::collections::BTreeSet;
use std::path::Path;

use super::output::is_stream;
use super::place::{Identity, real_path};
use super::sources::is_read_by_game;
use crate::game::Game;

/// Refuses two flags that name one file.
pub fn check_distinct<'a>(paths: impl IntoIterator<Item = Option<&'a Path>>) -> Result<(), String> {
    let mut taken = BTreeSet::new();
    let mut files = paths.into_iter().flatten().filter(|path| !is_stream(path));
    let Some(path) = files.find(|path| !taken.insert(Identity::of(path))) else { return Ok(()) };
    Err(format!("{} is given to two flags; give each flag a different file", path.display()))
}

/// Refuses a folder for JSON files, if a game would take those for its graphs or its tests.
pub fn check_folder(folder: &Path) -> Result<(), String> {
    if is_read_by_game(folder) { Err(among_game_files(folder)) } else { Ok(()) }
}

/// A save is named by the game that makes it, and `game` is a name like any other. So a
/// `game.json` that does not load may be a save.
pub fn check_saves_folder(folder: &Path) -> Result<(), String> {
    let is_game = Game::open(real_path(folder)).is_ok();
    if is_game { Err(among_game_files(folder)) } else { check_folder(folder) }
}

fn among_game_files(folder: &Path) -> String {
    format!("{} is among the game's own files; name another folder", folder.display())
}
