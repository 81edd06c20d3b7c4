//! `wireplay fmt`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::games::{self, Found};
use super::{Ending, Refusal, terminal};
use crate::base::words::{count, printable};
use crate::content::format::{MAX_FILE_BYTES, Room, is_json};
use crate::platform::files::{Rewrite, read_limited, real_path, write_if_unchanged};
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
            Target::File(path) => run.file(path, "", read_limited(path, MAX_FILE_BYTES)),
            Target::Game(folder, files) => {
                let folder = folder.folder();
                run.room = Room::in_game(folder);
                for file in files {
                    let contents = folder.read(file).map(Vec::from);
                    run.file(Path::new(&folder.shown(file)), file, contents);
                }
            }
        }
    }
    run.finish()
}

fn games_here() -> Result<Vec<PathBuf>, Refusal> {
    let is_in_game = games::has_game(Path::new(""));
    let games = if is_in_game { vec![PathBuf::new()] } else { games::games_in("graphs") };
    if games.is_empty() {
        let help = "name a game or a file: `wireplay fmt my-game`";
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

/// Files wait to be written together, until they hold this much.
const BATCH_BYTES: usize = 16 << 20;

type Contents = Result<Vec<u8>, String>;

#[derive(Default)]
struct Run {
    throttle: terminal::Throttle,
    room: Room,
    only_checks: bool,
    batch: Vec<Rewrite>,
    batch_bytes: usize,
    /// The real paths of the batch, since a link or an argument may name a file again.
    in_batch: BTreeSet<PathBuf>,
    files: usize,
    changed: usize,
    refused: usize,
}

impl Run {
    fn file(&mut self, path: &Path, in_game: &str, contents: Contents) {
        self.files += 1;
        if let Err(refusal) = self.format(path, in_game, contents) {
            self.refuse(&refusal);
        }
        if self.batch_bytes > BATCH_BYTES {
            self.write_batch();
        }
    }

    fn format(&mut self, path: &Path, in_game: &str, contents: Contents) -> Result<(), Refusal> {
        let shown = path.display().to_string();
        let old = contents.map_err(|cause| format!("cannot read {shown}: {cause}"))?;
        let new = formatted(&shown, &old)?;
        if is_same_layout(&old, &new) || self.in_batch.contains(&real_path(path)) {
            return Ok(());
        }
        self.room.take(in_game, &old, new.as_bytes())?;
        if self.only_checks {
            self.announce("would format", path);
        } else {
            self.in_batch.insert(real_path(path));
            self.batch_bytes += old.len() + new.len();
            self.batch.push(Rewrite { path: path.into(), old: Some(old), new: new.into() });
        }
        Ok(())
    }

    fn write_batch(&mut self) {
        let batch = std::mem::take(&mut self.batch);
        (self.batch_bytes, self.in_batch) = Default::default();
        for (file, outcome) in batch.iter().zip(write_if_unchanged(&batch)) {
            match outcome {
                Ok(()) => self.announce("formatted", &file.path),
                Err(cause) => self.refuse(&cause.into()),
            }
        }
    }

    fn announce(&mut self, verb: &str, path: &Path) {
        self.changed += 1;
        terminal::print(&format!("{verb} {}\n", printable(&path.to_string_lossy())));
    }

    /// A file that cannot be formatted is reported, and does not hold up the others.
    fn refuse(&mut self, refusal: &Refusal) {
        self.refused += 1;
        self.throttle.refusal(refusal);
    }

    fn finish(mut self) -> Result<Ending, Refusal> {
        self.write_batch();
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
