//! `wireplay new`.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use super::{Ending, Refusal, games, merge, terminal};
use crate::base::words::{printable, quoted, suggestion};
use crate::content::format::{Files, Folder, GAME_FILE, GIT_ATTRIBUTES_FILE};
use crate::game::Game;
use crate::platform::files::{destinations, has_contents, write_new_folder};
use crate::tools::schema::with_own_schemas;

static STARTER: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/starter");

/// Starts a game of your own: a small playable one, with a test
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  wireplay new my-game\n  wireplay new \"My Puzzle\" --from picture-puzzle"
)]
pub struct Arguments {
    /// Where to write it: a new folder, or an empty one
    folder: PathBuf,
    /// Copy this built-in game, with its tests
    #[arg(long, value_name = "NAME")]
    from: Option<String>,
}

pub fn new(Arguments { folder, from }: &Arguments) -> Result<Ending, Refusal> {
    let template = match from {
        None => games::embedded(&STARTER, "starter"),
        Some(name) => games::built_in(name).ok_or_else(|| {
            let message = format!("there is no built-in game {}", quoted(name));
            Refusal::Message { message, help: suggestion(name, games::built_in_names()) }
        })?,
    };
    check_is_free(folder)?;
    write_game(folder, template)?;

    let game = terminal::shell_word(folder);
    terminal::print(&format!(
        "Made a game in {game}. Next:\n\n  \
         # Play it. If you save a file under components/ while it runs, the change shows at once.\n  \
         wireplay run {game}\n\n  \
         # Find mistakes, and run its tests.\n  \
         wireplay check {game}\n  \
         wireplay test {game}\n\n  \
         # See the nodes that graphs can use.\n  \
         wireplay nodes\n"
    ));
    Ok(Ending::Passed)
}

/// Writes a game that is made from a built-in one. It gets an `id` that no other has, and so its own saves.
#[expect(clippy::disallowed_types, reason = "an id must differ from run to run")]
pub fn write_game(folder: &Path, mut game: Files) -> Result<(), Refusal> {
    // The standard library seeds these from the system's randomness.
    let [high, low] = [0; 2].map(|it| std::hash::RandomState::new().hash_one(it));
    let text = String::from_utf8_lossy(&game.read(GAME_FILE)?).into_owned();
    let line = |line: &str| match line.split_once(':') {
        Some(("  \"id\"", _)) => format!("  \"id\": \"{high:016x}{low:016x}\",\n"),
        Some(("  \"former_id\"", _)) => String::new(),
        _ => line.into(),
    };
    game.insert(GAME_FILE, String::from_iter(text.split_inclusive('\n').map(line)));
    let mut game = with_own_schemas(game)?;
    game.insert(GIT_ATTRIBUTES_FILE, merge::GIT_ATTRIBUTES);
    // Nothing is written that would not load.
    Game::load(&game)?;
    Ok(write_new_folder(folder, &game)?)
}

pub fn check_is_free(folder: &Path) -> Result<(), Refusal> {
    destinations::check_folder(folder)?;
    games::recover_interrupted_changes(folder);
    if has_contents(folder) {
        return Err(Refusal::with_help(
            format!("{} is not empty", quoted(&printable(&folder.to_string_lossy()))),
            "name a new folder, or an empty one; nothing was written",
        ));
    }
    Ok(())
}
