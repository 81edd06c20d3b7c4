//! Finds the game that a command names: on disk, or among those built into the binary.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry, include_dir};

use super::Refusal;
use crate::base::Report;
use crate::base::words::{nearest, quoted, suggestion};
use crate::format::{Files, Folder};
use crate::game::Game;
use crate::host::{DiskFolder, Reads};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/graphs");

pub const DEFAULT: &str = "picture-puzzle";
pub const HELP: &str = "A game's folder, or a name to look up under ./graphs and then among the built-in games \
                        [default: the game that the current folder is in, else picture-puzzle]";

#[derive(Clone, Debug)]
pub enum Found {
    Disk(DiskFolder),
    BuiltIn(Files),
}

impl Found {
    pub fn folder(&self) -> &dyn Folder {
        match self {
            Found::Disk(folder) => folder,
            Found::BuiltIn(files) => files,
        }
    }

    pub fn on_disk(&self) -> Option<&DiskFolder> {
        if let Found::Disk(folder) = self { Some(folder) } else { None }
    }

    /// Refuses to write a command's output over a file of the game.
    pub fn check_output(&self, path: &Path, reads: &Reads) -> Result<(), Refusal> {
        if self.on_disk().is_some_and(|folder| folder.is_source(path, reads.paths())) {
            let message = format!("{} would be written among the game's own files", path.display());
            return Err(Refusal::with_help(message, "write to another file".to_string()));
        }
        Ok(())
    }

    pub fn load(&self) -> Result<Game, Report> {
        Game::from_folder(self.folder())
    }
}

/// With no game named: the one that the current folder is in, or else the default.
pub fn find_or_default(game: Option<&Path>) -> Result<Found, Refusal> {
    find(&game.map(Path::to_path_buf).or_else(enclosing).unwrap_or(DEFAULT.into()))
}

/// The way from the current folder to the game that it is in, if it is in one.
pub fn enclosing() -> Option<PathBuf> {
    let levels = std::env::current_dir()
        .ok()?
        .ancestors()
        .position(|folder| folder.join("game.json").is_file())?;
    Some(if levels == 0 { ".".into() } else { vec![".."; levels].into_iter().collect() })
}

/// Help for a word that was taken for a game, if it is nearly a command.
pub fn near_command(word: &str) -> Option<String> {
    let commands = <super::Arguments as clap::CommandFactory>::command();
    let names = commands.get_subcommands().map(clap::Command::get_name);
    let meant = if word == "play" { Some("run") } else { nearest(word, names) };
    meant.map(|meant| format!("did you mean `{meant}`?"))
}

pub fn find(game: &Path) -> Result<Found, Refusal> {
    let is_game_file = game.file_name().is_some_and(|name| name == "game.json") && game.is_file();
    let folder = game.parent().filter(|_| is_game_file).unwrap_or(game);
    let on_disk: [PathBuf; 2] = [folder.into(), Path::new("graphs").join(game)];
    if let Some(folder) =
        on_disk.iter().find(|folder| folder.join("game.json").symlink_metadata().is_ok())
    {
        return Ok(Found::Disk(DiskFolder::new(folder)));
    }
    let name = game.to_string_lossy();
    if let Some(files) = built_in(&name) {
        return Ok(Found::BuiltIn(files));
    }
    if game.exists() {
        let message =
            format!("{} is not a game: that is a folder with a game.json in it", quoted(&name));
        let enclosing = game.ancestors().skip(1).find(|folder| folder.join("game.json").is_file());
        return Err(Refusal::with_help(
            message,
            enclosing
                .map(|folder| format!("did you mean `{}`?", Path::new(".").join(folder).display())),
        ));
    }
    let nearby = [".", "graphs"]
        .into_iter()
        .filter_map(|folder| std::fs::read_dir(folder).ok())
        .flatten()
        .flatten();
    let nearby: Vec<String> = nearby
        .filter(|entry| entry.path().join("game.json").is_file())
        .map(|entry| entry.file_name().to_string_lossy().into())
        .collect();
    let games = || built_in_names().chain(nearby.iter().map(String::as_str));
    Err(Refusal::with_help(
        format!("there is no game {}", quoted(&name)),
        near_command(&name).or_else(|| suggestion(&name, games())),
    ))
}

pub fn built_in_names<'a>() -> impl Iterator<Item = &'a str> {
    BUILT_IN.dirs().filter_map(|game| game.path().to_str())
}

pub fn built_in(name: &str) -> Option<Files> {
    let game = BUILT_IN.dirs().find(|game| game.path() == Path::new(name))?;
    Some(embedded(game, name))
}

pub fn embedded(game: &Dir<'static>, name: &str) -> Files {
    let mut files = Files { prefix: format!("builtin:{name}/"), ..Files::new() };
    let mut entries: Vec<&DirEntry> = game.entries().iter().collect();
    while let Some(entry) = entries.pop() {
        entries.extend(entry.children());
        if let (Some(file), Ok(path)) = (entry.as_file(), entry.path().strip_prefix(game.path())) {
            files
                .contents
                .insert(path.to_string_lossy().replace('\\', "/"), Cow::Borrowed(file.contents()));
        }
    }
    files
}
