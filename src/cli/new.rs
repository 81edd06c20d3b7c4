//! `wireplay new`.

use std::path::{Path, PathBuf};

use super::{Ending, Refusal, games, terminal};
use crate::base::words::{printable, quoted, suggestion};
use crate::content::format::Files;
use crate::platform::files::{destinations, has_contents, write_new_folder};
use crate::tools::templates;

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
    /// Start with only a screen and one graph
    #[arg(long, conflicts_with = "from")]
    empty: bool,
}

pub fn new(Arguments { folder, from, empty }: &Arguments) -> Result<Ending, Refusal> {
    let template = match from {
        None if *empty => templates::empty(),
        None => templates::starter(),
        Some(name) => templates::built_in(name).ok_or_else(|| {
            let message = format!("there is no built-in game {}", quoted(name));
            Refusal::Message { message, help: suggestion(name, templates::built_in_names()) }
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

pub fn write_game(folder: &Path, template: Files) -> Result<(), Refusal> {
    Ok(write_new_folder(folder, &templates::new_game(template, None)?)?)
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
