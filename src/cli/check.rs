//! `wireplay check`.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::games::{self, Found};
use super::{Ending, Refusal, terminal};
use crate::base::words::{count, shortened, tidied};
use crate::base::{Problem, Report};
use crate::content::format::script_paths;
use crate::tools::assist::check_script;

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
    if let Some(Err(damage)) = game.as_ref().map(|game| game.verify_sounds(folder)) {
        report.append(damage);
    }
    scripts.iter().for_each(|path| report.append(check_script(game.as_ref(), folder, path)));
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
            "diagnostics": report.spelled_out(|it| measured(diagnostic(&it.message, it.help.as_deref(), Some(it)))),
        }),
        Err(Refusal::Message { message, help }) => {
            let tidy = |text: &String| tidied(text, terminal::LONGEST_LINE);
            let only = diagnostic(&tidy(message), help.as_ref().map(tidy).as_deref(), None);
            json!({ "errors": 1, "warnings": 0, "diagnostics": [only] })
        }
    }
}

/// A diagnostic, and its size in bytes once it is indented.
fn measured(diagnostic: Value) -> (Value, usize) {
    let written = format!("{diagnostic:#}");
    (diagnostic, written.len() + 4 * written.lines().count())
}

/// With no `problem`, it is an error that is about no place in a file.
fn diagnostic(message: &str, help: Option<&str>, problem: Option<&Problem>) -> Value {
    json!({
        "severity": if problem.is_none_or(Problem::is_error) { "error" } else { "warning" },
        "code": problem.and_then(|it| it.lint).map(|lint| lint.name()),
        "message": message,
        "file": problem.map(|it| &it.path),
        "line": problem.map(|it| it.line),
        "column": problem.map(|it| it.column),
        "end_line": problem.map(|it| it.end.0),
        "end_column": problem.map(|it| it.end.1),
        "node": problem.map(|it| &it.node),
        "notes": problem.map_or(&[][..], |it| &it.notes),
        "help": help,
    })
}
