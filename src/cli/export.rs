//! `wireplay export`.

use std::path::PathBuf;

use super::terminal::shell_word;
use super::{Ending, Refusal, games, terminal};
use crate::base::words::printable;
use crate::tools::export::{Export, Form, Unwritten};

/// Writes a game as one executable, or as a web site, for others to play
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[arg(help = games::HELP)]
    game: Option<PathBuf>,
    #[command(flatten)]
    form: FormFlags,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct FormFlags {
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
    export.caution().inspect(|caution| terminal::tell(&format!("note: {caution}")));
    let (form, path) = match form {
        FormFlags { web: Some(folder), .. } => (Form::Site, folder.clone()),
        FormFlags { out, .. } => (Form::Executable, out.clone().unwrap_or_default()),
    };
    let warn = |note: String| terminal::warning(&printable(&note), None);
    let written = export.write(form, &path, found.on_disk(), warn).map_err(refusal)?;
    let place = shell_word(&written.path);
    terminal::print(&(export.summary(&written, &place) + "\n"));
    if form == Form::Site {
        terminal::print(&format!(
            "Upload that folder to any file host. To try it here, at http://127.0.0.1:8000/:\n\n  \
             python3 -m http.server --bind 127.0.0.1 --directory {place}\n"
        ));
    }
    Ok(Ending::Passed)
}

fn refusal(unwritten: Unwritten) -> Refusal {
    match unwritten {
        Unwritten::Refused(message, help) => {
            Refusal::Message { message, help: help.map(String::from) }
        }
        Unwritten::NoWebPlayer(message) => {
            Refusal::with_help(message, "build it, once, with `wireplay web-player`")
        }
        Unwritten::NotForTheWeb(report) => {
            terminal::report(&report);
            String::from(Unwritten::NOT_FOR_THE_WEB).into()
        }
    }
}
