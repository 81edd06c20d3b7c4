//! Finds the game that a command names: on disk, or among those built into the binary.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::{Ending, Refusal, terminal};
use crate::base::Report;
use crate::base::words::{nearest, printable, quoted, suggestion};
use crate::content::format::{Files, Folder, GAME_FILE};
use crate::game::Game;
use crate::platform::files::{DiskFolder, is_game_file, recover};
use crate::tools::templates::{built_in, built_in_names, heading};

/// The one game of an exported executable.
static EXPORTED_GAME: OnceLock<Files> = OnceLock::new();

pub const DEFAULT: &str = "picture-puzzle";
pub const HELP: &str = "A game's folder, or a name to look up under ./graphs and then among the built-in games \
                        [default: the game that the current folder is in, else picture-puzzle]";

#[derive(Clone, Debug)]
pub enum Found {
    Disk(DiskFolder),
    BuiltIn(Files),
}

impl Found {
    pub fn folder(&self) -> &(dyn Folder + Sync) {
        match self {
            Found::Disk(folder) => folder,
            Found::BuiltIn(files) => files,
        }
    }

    pub fn on_disk(&self) -> Option<&DiskFolder> {
        if let Found::Disk(folder) = self { Some(folder) } else { None }
    }

    /// The folder of a game that a command is to change.
    pub fn to_change(&self) -> Result<&DiskFolder, Refusal> {
        match self {
            Found::Disk(folder) => Ok(folder),
            Found::BuiltIn(files) => {
                let name = files.prefix.trim_start_matches("builtin:").trim_end_matches('/');
                Err(Refusal::with_help(
                    format!("{} is built in, so its files cannot be changed", quoted(name)),
                    format!("make a copy of your own with `wireplay new my-game --from {name}`"),
                ))
            }
        }
    }

    /// Refuses to write a command's output over a file of the game.
    /// `read` are the paths of what loading the game has read.
    pub fn check_output<'a>(
        &self,
        path: &Path,
        read: impl Iterator<Item = &'a str>,
    ) -> Result<(), Refusal> {
        let is_this_program = || {
            let program = std::env::current_exe().and_then(|program| program.canonicalize());
            path.canonicalize().is_ok_and(|path| program.is_ok_and(|program| program == path))
        };
        if is_game_file(path, self.on_disk().map(|folder| (folder, read)))
            || (EXPORTED_GAME.get().is_some() && is_this_program())
        {
            let message = format!("{} would be written among the game's own files", path.display());
            return Err(Refusal::with_help(message, "write to another file"));
        }
        Ok(())
    }

    pub fn load(&self) -> Result<Game, Report> {
        Game::from_folder(self.folder())
    }
}

/// Makes this the game that is played, whatever is in the current folder.
pub fn set_exported(game: Files) {
    EXPORTED_GAME.get_or_init(|| game);
}

/// With no game named: the one that the current folder is in, or else the default.
pub fn find_or_default(game: Option<&Path>) -> Result<Found, Refusal> {
    if let Some(carried) = EXPORTED_GAME.get() {
        return Ok(Found::BuiltIn(carried.clone()));
    }
    find(&game.map(Path::to_path_buf).or_else(enclosing).unwrap_or(DEFAULT.into()))
}

/// The relative path from the current folder to the game that it is in, if it is in one.
pub fn enclosing() -> Option<PathBuf> {
    let levels = std::env::current_dir().ok()?.ancestors().position(has_game)?;
    Some(if levels == 0 { ".".into() } else { vec![".."; levels].into_iter().collect() })
}

/// Help for a word that was taken for a game, if it is nearly a command.
pub fn near_command(word: &str) -> Option<String> {
    let commands = <super::Arguments as clap::CommandFactory>::command();
    let names = commands.get_subcommands().map(clap::Command::get_name);
    let meant = if word == "play" { Some("run") } else { nearest(word, names) };
    meant.map(|meant| format!("did you mean `{meant}`?"))
}

/// Finishes or undoes any change to a folder that a killed command left incomplete, and reports it.
pub fn recover_interrupted_changes(folder: &Path) {
    recover(folder).iter().for_each(|note| terminal::warning(&printable(note), None));
}

pub fn find(game: &Path) -> Result<Found, Refusal> {
    let is_game_file = game.file_name().is_some_and(|name| name == GAME_FILE) && game.is_file();
    let folder = game.parent().filter(|_| is_game_file).unwrap_or(game);
    let on_disk: [PathBuf; 2] = [folder.into(), Path::new("graphs").join(game)];
    if let Some(folder) =
        on_disk.iter().find(|folder| folder.join(GAME_FILE).symlink_metadata().is_ok())
    {
        recover_interrupted_changes(folder);
        return Ok(Found::Disk(DiskFolder::new(folder)));
    }
    let name = game.to_string_lossy();
    if let Some(files) = built_in(&name) {
        return Ok(Found::BuiltIn(files));
    }
    if game.exists() {
        let message =
            format!("{} is not a game: a game is a folder with a game.json in it", quoted(&name));
        let enclosing = game.ancestors().skip(1).find(|folder| has_game(folder));
        let help =
            enclosing.map(|it| format!("did you mean `{}`?", Path::new(".").join(it).display()));
        return Err(Refusal::Message { message, help });
    }
    let nearby = [games_in("."), games_in("graphs")].concat();
    let nearby = nearby.iter().filter_map(|path| path.file_name()?.to_str());
    let help = near_command(&name).or_else(|| suggestion(&name, built_in_names().chain(nearby)));
    Err(Refusal::Message { message: format!("there is no game {}", quoted(&name)), help })
}

/// `wireplay games`.
pub fn list() -> Ending {
    let mut text = String::new();
    for name in built_in_names() {
        let (title, about) = heading(&built_in(name).unwrap_or_default());
        text += &format!("{name:16}{title}: {about}\n");
    }
    terminal::print(&text);
    terminal::tell("\n`wireplay NAME` plays one, and `wireplay new FOLDER --from NAME` copies it.");
    Ending::Passed
}

pub fn has_game(folder: &Path) -> bool {
    folder.join(GAME_FILE).is_file()
}

/// The games that lie directly in a folder, in order.
pub fn games_in(folder: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut games = Vec::from_iter(paths.filter(|path| has_game(path)));
    games.sort_unstable();
    games
}
