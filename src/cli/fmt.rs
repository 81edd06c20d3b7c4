//! `wireplay fmt`.

use std::path::{Path, PathBuf};

use super::games::{self, Found};
use super::{Ending, Refusal, terminal};
use crate::base::words::{count, printable};
use crate::content::format::{MAX_FILE_BYTES, Room, is_json};
use crate::platform::files::{read_limited, write_if_unchanged};
use crate::tools::fmt::{formatted, is_same_layout};
use crate::tools::schema::linked_files;

/// Gives a game's files the standard layout, with nodes in flow order
///
/// Rewrites game.json, the graphs and the scripts under tests/. Comments stay,
/// and so does the order of variables, Function inputs and columns. The game behaves as before.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Game folders, or single JSON files [default: the game in this folder, or else those in ./graphs]
    #[arg(value_name = "GAME")]
    paths: Vec<PathBuf>,
    /// Write nothing; name the files that would change, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
}

const EXAMPLES: &str = "\
Examples:
  wireplay fmt my-game                         Format a whole game
  wireplay fmt my-game/components/main.json    Format one file
  wireplay fmt my-game --check                 Fail if a file is not formatted";

pub fn fmt(arguments: &Arguments) -> Result<Ending, Refusal> {
    let paths = if arguments.paths.is_empty() { games_here()? } else { arguments.paths.clone() };
    let targets: Vec<Target> =
        paths.iter().map(|path| Target::find(path, arguments.check)).collect::<Result<_, _>>()?;
    let mut run = Run { only_checks: arguments.check, ..Run::default() };
    for target in &targets {
        match target {
            Target::File(path) => {
                run.file(path, "", &|| read_limited(path, MAX_FILE_BYTES));
            }
            Target::Game(folder, files) => {
                let folder = folder.folder();
                run.room = Room::in_game(folder);
                for file in files {
                    let read = || folder.read(file).map(Vec::from);
                    run.file(Path::new(&folder.shown(file)), file, &read);
                }
            }
        }
    }
    run.finish()
}

fn games_here() -> Result<Vec<PathBuf>, Refusal> {
    let is_game = |folder: &PathBuf| super::games::has_game(folder);
    if is_game(&PathBuf::new()) {
        return Ok(vec![PathBuf::new()]);
    }
    let entries = std::fs::read_dir("graphs").into_iter().flatten().flatten();
    let mut games: Vec<PathBuf> = entries.map(|entry| entry.path()).filter(is_game).collect();
    games.sort_unstable();
    if games.is_empty() {
        let help = String::from("name a game or a file: `wireplay fmt my-game`");
        return Err(Refusal::with_help("there is no game.json in this folder", help));
    }
    Ok(games)
}

enum Target {
    File(PathBuf),
    /// With the paths of its JSON files.
    Game(Found, Vec<String>),
}

impl Target {
    fn find(path: &Path, only_checks: bool) -> Result<Self, Refusal> {
        if path.is_file() && is_json(&path.to_string_lossy()) {
            return Ok(Target::File(path.into()));
        }
        let found = games::find(path)?;
        if !only_checks {
            found.to_change()?;
        }
        let files = linked_files(found.folder())?.into_iter().map(|(path, _)| path).collect();
        Ok(Target::Game(found, files))
    }
}

type Read<'a> = &'a dyn Fn() -> Result<Vec<u8>, String>;

#[derive(Default)]
struct Run {
    throttle: terminal::Throttle,
    room: Room,
    only_checks: bool,
    files: usize,
    changed: usize,
    refused: usize,
}

impl Run {
    /// A file that cannot be formatted is reported, and does not hold up the others.
    fn file(&mut self, path: &Path, in_game: &str, read: Read) {
        self.files += 1;
        let outcome = self.format(path, in_game, read);
        self.refused += usize::from(outcome.is_err());
        outcome.err().iter().for_each(|refusal| self.throttle.refusal(refusal));
    }

    fn format(&mut self, path: &Path, in_game: &str, read: Read) -> Result<(), Refusal> {
        let shown = path.display().to_string();
        let before = read().map_err(|cause| format!("cannot read {shown}: {cause}"))?;
        let after = formatted(&shown, &before)?;
        if is_same_layout(&before, &after) {
            return Ok(());
        }
        self.room.take(in_game, &before, after.as_bytes())?;
        if !self.only_checks {
            write_if_unchanged(path, Some(&before), after.as_bytes())?;
        }
        self.changed += 1;
        let verb = if self.only_checks { "would format" } else { "formatted" };
        terminal::print(&format!("{verb} {}\n", printable(&shown)));
        Ok(())
    }

    fn finish(mut self) -> Result<Ending, Refusal> {
        self.throttle.end();
        if self.refused > 0 {
            return Err(format!("{} could not be formatted", count(self.refused, "file")).into());
        }
        if self.only_checks && self.changed > 0 {
            let message = format!("{} of {} would change", self.changed, count(self.files, "file"));
            terminal::error(&message, Some("run the same command without `--check`"));
            return Ok(Ending::Failed);
        }
        Ok(Ending::Passed)
    }
}
