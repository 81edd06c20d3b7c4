//! `wireplay rename`.

use std::path::PathBuf;

use similar::TextDiff;

use super::{Ending, Refusal, games, terminal};
use crate::base::Report;
use crate::base::words::{count, printable};
use crate::content::format::{Change, Folder};
use crate::platform::files::{DiskFolder, save_changes};
use crate::tools::rename::{self, ChangedFile, Objection, Request, What};

/// Renames something throughout a game and its tests, keeping what the game does
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A game's folder, or a name to look up under ./graphs
    game: PathBuf,
    /// What to rename
    kind: What,
    /// Its name now
    old: String,
    /// Its new name
    new: String,
    /// The graph (by name or file), trigger, event, structure or table that it belongs to, if several
    /// things have the name
    #[arg(long = "in", value_name = "OWNER")]
    within: Option<String>,
    /// Show the changes as a diff, and write nothing
    #[arg(long)]
    dry_run: bool,
}

const EXAMPLES: &str = "\
Examples:
  wireplay rename my-game variable '$score' points
  wireplay rename my-game function 'Add Points' 'Score Points'
  wireplay rename my-game node say announce --in 'Keep Score' --dry-run
  wireplay rename my-game sound Jump Hop
  wireplay rename my-game row sword blade --in Shop

Put a name with `$` or a space in single quotes. If one file cannot be changed, none is.";

pub fn rename(arguments: &Arguments) -> Result<Ending, Refusal> {
    let found = games::find(&arguments.game)?;
    let folder = found.to_change()?;
    let Arguments { kind, old, new, within, dry_run, .. } = arguments;
    let request = Request { what: *kind, old, new, within: within.as_deref() };
    let plan = rename::plan(folder, &request).map_err(|Objection { report, message, help }| {
        let mut throttle = terminal::Throttle::default();
        let problems = report.iter().flat_map(Report::problems);
        problems.filter(|problem| problem.is_error()).for_each(|problem| throttle.problem(problem));
        throttle.end();
        Refusal::Message { message, help }
    })?;

    let mut out = String::new();
    for file in &plan.files {
        let shown = folder.shown(&file.path);
        out += &match dry_run {
            true => diff(file, &shown),
            false => format!("{}: {}\n", printable(&shown), count(file.edits.len(), "change")),
        };
    }
    let (verb, files) =
        (if *dry_run { "would rename" } else { "renamed" }, count(plan.files.len(), "file"));
    out += &format!("{verb} {} in {files}\n", printable(&plan.summary));
    if !dry_run {
        write(plan.files, folder)?;
    }
    terminal::print(&out);
    let mut throttle = terminal::Throttle::default();
    plan.warnings.iter().for_each(|warning| throttle.line(&format!("warning: {warning}")));
    plan.notes.iter().for_each(|note| throttle.line(&format!("note: {note}")));
    throttle.end();
    if plan.has_snapshots && !dry_run {
        let game = terminal::shell_word(&arguments.game);
        terminal::tell(&format!(
            "note: the trace snapshots may contain the old name, so run `wireplay test {game} --update`"
        ));
    }
    Ok(Ending::Passed)
}

fn diff(file: &ChangedFile, shown: &str) -> String {
    let lines = TextDiff::from_lines(&file.old.text, &file.new.text);
    lines.unified_diff().context_radius(1).header(shown, shown).to_string()
}

fn write(files: Vec<ChangedFile>, folder: &DiskFolder) -> Result<(), Refusal> {
    let change = |ChangedFile { path, old, new, .. }| Change {
        path,
        old: Some(old.bytes),
        new: Some(new.bytes),
    };
    let saved = save_changes(&folder.path, &Vec::from_iter(files.into_iter().map(change)));
    saved.map_err(|unsaved| unsaved.explained("nothing was renamed").into())
}
