//! `wireplay export`.

use std::path::{Path, PathBuf};

use super::games::recover_interrupted_changes;
use super::terminal::shell_word;
use super::{Ending, Refusal, games, terminal};
use crate::base::words::{count, printable};
use crate::platform::files::destinations::check_folder;
use crate::tools::export::web_player::{self, WebPlayer};
use crate::tools::export::{Export, executable, site};

/// Writes a game as one executable, or as a web site, for others to play
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[arg(help = games::HELP)]
    game: Option<PathBuf>,
    #[command(flatten)]
    form: Form,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Form {
    /// Write an executable for this platform, which opens straight into the game
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write a static site into a new folder, an empty one, or an earlier export
    #[arg(long, value_name = "FOLDER")]
    web: Option<PathBuf>,
}

const EXAMPLES: &str = "\
Examples:
  wireplay export my-game --out my-game.run
  wireplay export my-game --web site";

pub fn export(Arguments { game, form }: &Arguments) -> Result<Ending, Refusal> {
    let found = games::find_or_default(game.as_deref())?;
    let export = Export::of(found.folder())?;
    terminal::report(export.game.warnings());
    if export.game.catalog().saved.id == export.game.name() && export.game.uses_saves() {
        terminal::tell(
            "note: this game has no `id`, so it shares its saves with any other game that has the same name",
        );
    }
    for path in form.out.iter().chain(&form.web) {
        found.check_output(path, export.files.contents.keys().map(String::as_str))?;
        check_folder(path)?;
    }
    if let Some(file) = &form.out {
        write_executable(file, &export)?;
    }
    if let Some(folder) = &form.web {
        write_site(folder, &export)?;
    }
    Ok(Ending::Passed)
}

fn write_executable(file: &Path, export: &Export) -> Result<(), Refusal> {
    let file = match file.extension() {
        None if cfg!(windows) => file.with_extension("exe"),
        _ => file.into(),
    };
    if file.symlink_metadata().is_ok() && !executable::is_export(&file) {
        let message = format!("{} already exists, and is not an earlier export", file.display());
        return Err(Refusal::with_help(message, "name a new file; nothing was written"));
    }
    let size = executable::write(&file, &export.files)?;
    print_summary(export, &file, size);
    Ok(())
}

fn write_site(folder: &Path, export: &Export) -> Result<(), Refusal> {
    let player = WebPlayer::open(&web_player::path()?).map_err(|message| {
        Refusal::with_help(message, "build it, once, with `wireplay web-player`")
    })?;
    let site = site::files(export, player).map_err(|report| {
        terminal::report(&report);
        String::from("the web player cannot play this game; it has only the built-in nodes")
    })?;
    recover_interrupted_changes(folder);
    site::write(folder, &site)
        .map_err(|message| Refusal::with_help(message, "name a new folder, or an empty one"))?;
    print_summary(export, folder, site.contents.values().map(|bytes| bytes.len()).sum());
    terminal::print(&format!(
        "Upload that folder to any file host. To try it here, at http://127.0.0.1:8000/:\n\n  \
         python3 -m http.server --bind 127.0.0.1 --directory {}\n",
        shell_word(folder)
    ));
    Ok(())
}

fn print_summary(export: &Export, path: &Path, bytes: usize) {
    let left_out = match export.nodes_left_out {
        0 => String::new(),
        nodes => format!(", without {} that no trigger reaches", count(nodes, "node")),
    };
    terminal::print(&format!(
        "Exported {} to {} ({:.1} MB){left_out}.\n",
        printable(export.game.name()),
        shell_word(path),
        bytes as f64 / 1e6
    ));
}
