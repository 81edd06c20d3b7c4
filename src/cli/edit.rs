//! `wireplay edit`.

use std::path::PathBuf;

use super::{Ending, Refusal, games, terminal};
use crate::editor::{self, Editor, Project, RecentGames, Session};
use crate::platform::files::{Backups, load_with_reads};
use crate::platform::window::toolkit::X11_LIBRARIES;
use crate::platform::window::{NoWindow, names_display};

/// Opens a game's graphs on a canvas, with the game running beside them under a debugger
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  wireplay edit\n  wireplay edit my-game\n  wireplay edit my-game --script my-game/tests/jump.json"
)]
pub struct Arguments {
    /// A game's folder, or a name to look up under ./graphs [default: the game that the current folder is in, else a
    /// screen that offers to make or open one]
    game: Option<PathBuf>,
    /// Play this test or recording onto the timeline, and go to its first failure
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// The seed of the game's random numbers
    #[arg(long, default_value_t = 0, conflicts_with = "script")]
    seed: u64,
}

pub fn edit(Arguments { game, script, seed }: Arguments) -> Result<Ending, Refusal> {
    let mut game = game.or_else(games::enclosing);
    if game.is_none() && script.is_none() {
        let nearby = [games::games_in("."), games::games_in("graphs")].concat();
        let Some(chosen) = editor::choose_game(nearby).map_err(no_window)? else {
            return Ok(Ending::Passed);
        };
        game = Some(chosen);
    }
    let found = games::find_or_default(game.as_deref())?;
    let folder = found.to_change()?;
    let (loaded, reads) = load_with_reads(folder);
    let mut session = Session::new(seed, script);
    match loaded {
        Ok(game) => session.start(game, folder)?,
        Err(report) => terminal::report(&report),
    }
    let backups = Backups::new(Backups::usual_folder(), &folder.path);
    let project = Project::open(folder.clone(), reads, backups)?;
    RecentGames::usual().add(&folder.path);
    editor::open(Editor::new(project, session)).map_err(no_window)?;
    Ok(Ending::Passed)
}

fn no_window(_: NoWindow) -> Refusal {
    let help = match cfg!(target_os = "linux") && names_display("DISPLAY") {
        true => format!("on X11 the editor also needs {X11_LIBRARIES}"),
        false => "`wireplay draw` makes a picture of a graph without opening a window".into(),
    };
    Refusal::with_help(NoWindow::MESSAGE, help)
}
