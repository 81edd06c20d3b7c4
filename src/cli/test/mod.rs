//! `wireplay test`.

mod case;
mod coverage;
mod diff;
mod junit;

use std::path::PathBuf;
use std::time::Instant;

use super::terminal::{self, Paint};
use super::{Ending, Refusal, games};
use crate::base::words::{count, printable, quoted, suggestion};
use crate::content::format::{is_json, script_paths};
use crate::lang::vm::trace::Runs;
use crate::platform::files::{destinations, load_with_reads, write_atomically};
use case::{Case, Outcome};

/// Runs a game's scripts, and compares their traces and screenshots with the snapshots beside them
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[arg(help = games::HELP)]
    game: Option<PathBuf>,
    /// Run only the scripts under tests/ whose name contains this text
    filter: Option<String>,
    /// Rewrite the snapshots to match what the scripts produce now
    #[arg(long)]
    update: bool,
    /// Show the nodes and branches that no test ran
    #[arg(long)]
    coverage: bool,
    /// Write the coverage as LCOV
    #[arg(long, value_name = "FILE")]
    lcov: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

const EXAMPLES: &str = "\
Examples:
  wireplay test my-game                   Run every script under my-game/tests
  wireplay test my-game jump --update     Accept the new trace of tests/jump.json
  wireplay test my-game --coverage        See what is not tested yet";

pub fn test(arguments: &Arguments) -> Result<Ending, Refusal> {
    let found = games::find_or_default(arguments.game.as_deref());
    let (found, filter) = match (found, &arguments.game, games::enclosing()) {
        // Inside a game, one word that names no game is a filter.
        (Err(_), Some(word), Some(game)) if arguments.filter.is_none() => {
            (games::find(&game)?, word.to_string_lossy().into())
        }
        (found, ..) => (found?, arguments.filter.clone().unwrap_or_default()),
    };
    if arguments.update {
        found.to_change()?;
    }
    let (game, reads) = load_with_reads(found.folder());
    let game = game?;
    let reports = [arguments.lcov.as_deref(), arguments.junit.as_deref()];
    reports.into_iter().flatten().try_for_each(|path| found.check_output(path, reads.paths()))?;
    destinations::check_distinct(reports)?;
    terminal::report(game.warnings());
    let scripts = script_paths(found.folder())?;
    let names: Vec<&str> = scripts.iter().map(|path| name_of(path)).collect();
    let filter = filter.as_str();
    // A shell completes a filter to the script's whole path.
    let is_chosen = |path: &&String| {
        name_of(path).contains(filter)
            || (is_json(filter) && (path.ends_with(filter) || filter.ends_with(*path)))
    };
    let chosen: Vec<&String> = scripts.iter().filter(is_chosen).collect();

    if chosen.is_empty() && !filter.is_empty() {
        let message = format!("no test matches {}", quoted(filter));
        return Err(Refusal::Message { message, help: suggestion(filter, names) });
    }

    terminal::print_styled(&format!("\nrunning {}\n", count(chosen.len(), "test")));
    let (started, mut runs) =
        (Instant::now(), (arguments.coverage || arguments.lcov.is_some()).then(Runs::default));
    let mut outcomes = Vec::new();
    for &script in &chosen {
        let name = name_of(script);
        terminal::print_styled(&format!("test {} ... ", printable(name)));
        let outcome = Case { game: &game, found: &found, script, name, updates: arguments.update }
            .run(&mut runs);
        let remark = if outcome.is_updated { " (updated)" } else { "" };
        terminal::print_styled(&format!("{}{remark}\n", verdict(outcome.failures.is_empty())));
        outcomes.push(outcome);
    }
    terminal::print_styled(&summary(&outcomes, names.len() - chosen.len(), started));
    if scripts.is_empty() {
        terminal::tell(
            "a test is a script under tests/; `wireplay run --record tests/NAME.json` makes one",
        );
    }

    let covered =
        runs.map_or(Vec::new(), |runs| crate::game::script::coverage(game.program(true), &runs));
    if arguments.coverage {
        terminal::print_styled(&coverage::table(&covered));
    }
    if let Some(path) = &arguments.lcov {
        write_atomically(path, coverage::lcov(&covered).as_bytes())?;
    }
    if let Some(path) = &arguments.junit {
        write_atomically(path, &junit::report(game.name(), &outcomes))?;
    }
    Ok(outcomes.iter().map(Outcome::ending).max().unwrap_or(Ending::Passed))
}

/// A script's path without its folder and its extension.
fn name_of(script: &str) -> &str {
    &script["tests/".len()..script.len() - ".json".len()]
}

fn verdict(has_passed: bool) -> String {
    if has_passed { Paint::Green.on("ok") } else { Paint::Red.on("FAILED") }
}

fn summary(outcomes: &[Outcome], filtered_out: usize, started: Instant) -> String {
    let failed: Vec<&Outcome> =
        outcomes.iter().filter(|outcome| !outcome.failures.is_empty()).collect();
    let mut text = String::new();
    if !failed.is_empty() {
        text += "\nfailures:\n";
        let details = failed.iter().map(|outcome| {
            format!("\n---- {} ----\n{}\n", printable(&outcome.name), outcome.details())
        });
        text += &terminal::fitting(details, "; name a test to see its failure");
        text += "\nfailures:\n";
        text.extend(failed.iter().map(|outcome| format!("    {}\n", printable(&outcome.name))));
    }
    let (verdict, seconds) = (verdict(failed.is_empty()), started.elapsed().as_secs_f64());
    let (passed, failed) = (outcomes.len() - failed.len(), failed.len());
    text + &format!(
        "\ntest result: {verdict}. {passed} passed; {failed} failed; 0 ignored; 0 measured; \
         {filtered_out} filtered out; finished in {seconds:.2}s\n\n"
    )
}
