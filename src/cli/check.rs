//! `wireplay check`.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::games::{self, Found};
use super::{Ending, Refusal, terminal};
use crate::base::words::{count, shortened, tidied};
use crate::base::{Problem, Report};
use crate::content::format::{ScriptFile, read_alone, script_paths};
use crate::game::script::Script;

/// Finds the errors and warnings in a game and its tests, without running them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wireplay check my-game
  wireplay check my-game --deny-warnings --format json

Exit status: 0 with no errors, 1 for warnings under --deny-warnings, 2 for errors.")]
pub struct Arguments {
    #[arg(help = games::HELP)]
    game: Option<PathBuf>,
    /// How to report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Fail if there is any warning
    #[arg(long)]
    deny_warnings: bool,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    /// For people, on standard error
    #[default]
    Text,
    /// One JSON object on standard output, for editors and CI
    Json,
}

pub fn check(arguments: &Arguments) -> Result<Ending, Refusal> {
    let checked =
        games::find_or_default(arguments.game.as_deref()).and_then(|found| examine(&found));
    if arguments.format == Format::Json {
        terminal::print(&format!("{:#}\n", as_json(&checked)));
    }
    let Checked { report, summary } = checked?;
    let is_denied = arguments.deny_warnings && report.warnings > 0;
    if arguments.format == Format::Text {
        terminal::report(&report);
        if let (Some(summary), 0) = (summary, report.errors + report.warnings) {
            terminal::tell(&tidied(&summary, terminal::LONGEST_LINE));
        } else if is_denied && report.errors == 0 {
            let help = "fix each warning or, if it is intended, list its name under `allow`";
            terminal::error("`--deny-warnings` makes these warnings fail the check", Some(help));
        }
    }
    match report.errors {
        0 if is_denied => Ok(Ending::Failed),
        0 => Ok(Ending::Passed),
        _ => Ok(Ending::Refused),
    }
}

struct Checked {
    report: Report,
    /// What to say if the report is empty.
    summary: Option<String>,
}

fn examine(found: &Found) -> Result<Checked, Refusal> {
    let folder = found.folder();
    let scripts = script_paths(folder)?;
    let (game, mut report) = match found.load() {
        Ok(game) => (Some(game.clone()), game.warnings().clone()),
        Err(report) => (None, report),
    };
    for path in &scripts {
        let found = match &game {
            Some(game) => Script::in_folder(game, folder, path).map(|it| it.warnings().clone()),
            // With no game to look names up in, a script's syntax can still be checked.
            None => match read_alone::<ScriptFile>(folder.shown(path), folder.read(path)) {
                Ok(_) => continue,
                Err(errors) => Err(errors),
            },
        };
        report.append(found.unwrap_or_else(|errors| errors));
    }
    let tests = count(scripts.len(), "test");
    let summary =
        game.map(|game| format!("Checked {} and {tests}: no problems", shortened(game.name(), 80)));
    Ok(Checked { report, summary })
}

fn as_json(checked: &Result<Checked, Refusal>) -> Value {
    match checked {
        Ok(Checked { report, .. }) | Err(Refusal::Report(report)) => json!({
            "errors": report.errors,
            "warnings": report.warnings,
            "diagnostics": report.spelled_out(|problem| measured(problem_as_json(problem))),
        }),
        Err(Refusal::Message { message, help }) => json!({
            "errors": 1,
            "warnings": 0,
            "diagnostics": [{
                "severity": "error", "code": null, "message": tidied(message, terminal::LONGEST_LINE), "file": null,
                "line": null, "column": null, "end_line": null, "end_column": null,
                "node": null, "notes": [], "help": help.as_ref().map(|help| tidied(help, terminal::LONGEST_LINE)),
            }],
        }),
    }
}

/// A diagnostic, and its size in bytes once it is indented.
fn measured(diagnostic: Value) -> (Value, usize) {
    let written = format!("{diagnostic:#}");
    (diagnostic, written.len() + 4 * written.lines().count())
}

fn problem_as_json(problem: &Problem) -> Value {
    json!({
        "severity": if problem.is_error() { "error" } else { "warning" },
        "code": problem.lint.map(|lint| lint.name()),
        "message": problem.message,
        "file": problem.path,
        "line": problem.line,
        "column": problem.column,
        "end_line": problem.end.0,
        "end_column": problem.end.1,
        "node": problem.node,
        "notes": problem.notes,
        "help": problem.help,
    })
}
