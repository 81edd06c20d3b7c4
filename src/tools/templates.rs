//! The games that are built into the command, and new games made from them.
//!
//! It never knows where a new game is written.

use std::hash::BuildHasher;
use std::path::Path;

use include_dir::{Dir, include_dir};

use super::export::embedded;
use super::schema::with_own_schemas;
use crate::base::Report;
use crate::base::words::printable;
use crate::content::format::{
    Files, Folder, GAME_FILE, GIT_ATTRIBUTES_FILE, GameFile, read_leniently,
};
use crate::game::Game;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/graphs");
static STARTER: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/starter");
static EMPTY: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/empty");

/// The command that tells git about the driver.
macro_rules! git_config {
    () => {
        "git config --global merge.wireplay.driver 'wireplay merge %O %A %B --marker-size=%L --path=%P'"
    };
}
pub(crate) use git_config;

/// What a new game has as its `.gitattributes`.
const GIT_ATTRIBUTES: &str = concat!(
    "# Merges graphs by node, port and key. Each person runs this once:\n#   ",
    git_config!(),
    "\n*.json merge=wireplay\n"
);

pub fn built_in_names<'a>() -> impl Iterator<Item = &'a str> {
    BUILT_IN.dirs().filter_map(|game| game.path().to_str())
}

pub fn built_in(name: &str) -> Option<Files> {
    let game = BUILT_IN.dirs().find(|game| game.path() == Path::new(name))?;
    Some(named(game, name))
}

/// A small playable game, with a test.
pub fn starter() -> Files {
    named(&STARTER, "starter")
}

/// A screen, and one graph that runs.
pub fn empty() -> Files {
    named(&EMPTY, "empty")
}

fn named(game: &Dir<'static>, name: &str) -> Files {
    Files { prefix: format!("builtin:{name}/"), ..embedded(game) }
}

/// A game's name and the first sentence of its `about`, without loading it.
pub fn heading(game: &dyn Folder) -> (String, String) {
    let heading = |file: GameFile| {
        let about = file.about.unwrap_or_default();
        let first_sentence = about.split_inclusive(". ").next().unwrap_or_default().trim_end();
        (printable(&file.name).into(), first_sentence.into())
    };
    let file = game.read(GAME_FILE).ok().and_then(|contents| read_leniently(&contents));
    file.map(heading).unwrap_or_default()
}

/// The files of a game that is made from a built-in one. It gets an `id` that no other has, and so its own saves.
#[expect(clippy::disallowed_types, reason = "an id must differ from run to run")]
pub fn new_game(mut game: Files, name: Option<&str>) -> Result<Files, Report> {
    // The standard library seeds these from the system's randomness.
    let [high, low] = [0; 2].map(|it| std::hash::RandomState::new().hash_one(it));
    let text = String::from_utf8_lossy(&game.read(GAME_FILE).unwrap_or_default()).into_owned();
    let line = |line: &str| match (line.split_once(':'), name) {
        (Some(("  \"id\"", _)), _) => format!("  \"id\": \"{high:016x}{low:016x}\",\n"),
        (Some(("  \"former_id\"", _)), _) => String::new(),
        (Some(("  \"name\"", _)), Some(name)) => {
            format!("  \"name\": {},\n", serde_json::Value::from(name))
        }
        _ => line.into(),
    };
    game.insert(GAME_FILE, String::from_iter(text.split_inclusive('\n').map(line)));
    let mut game = with_own_schemas(game)?;
    game.insert(GIT_ATTRIBUTES_FILE, GIT_ATTRIBUTES);
    // Nothing is written that would not load.
    Game::load(&game)?;
    Ok(game)
}
