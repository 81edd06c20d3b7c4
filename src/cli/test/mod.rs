//! `wireplay test`.

pub(super) mod coverage;
mod junit;
mod mutants;
mod outcome;
mod review;
mod snapshot;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use super::games::{self, Found};
use super::terminal::{self, Paint, Throttle};
use super::{Ending, Refusal};
use crate::base::parallel;
use crate::base::words::{count, printable, quoted, suggestion};
use crate::content::format::{is_json, script_paths};
use crate::game::{Game, script};
use crate::lang::vm::trace::Runs;
use crate::platform::files::{ReadTracker, destinations, wait_for_change, write_atomically};
use crate::tools::testing::files::name_of;
use crate::tools::testing::{Case, Outcome, Policy, add_runs};
use outcome::{details, ending};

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
    /// Show each new or changed snapshot, and ask whether to accept it
    #[arg(long, conflicts_with = "update")]
    review: bool,
    /// Run again whenever the game, a script or a snapshot is saved
    #[arg(long)]
    watch: bool,
    /// Run this many tests at a time [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Make small changes to the graphs, in memory, and list those that no test catches
    #[arg(long, conflicts_with_all = ["update", "review", "coverage", "lcov", "junit"])]
    mutants: bool,
    /// With --mutants, change only this graph: its name, its file or a folder of graphs. May be repeated
    #[arg(long, value_name = "GRAPH", requires = "mutants")]
    graph: Vec<String>,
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
  wireplay test my-game --watch           Do that again on each save
  wireplay test my-game --review          Look through the snapshots that have changed
  wireplay test my-game jump --update     Accept the new trace of tests/jump.json
  wireplay test my-game --coverage        See what is not tested yet
  wireplay test my-game --mutants         See which mistakes the tests would not notice";

/// A game, and those of its tests that are to run.
struct Suite<'a> {
    found: &'a Found,
    folder: &'a ReadTracker<'a>,
    game: Game,
    scripts: Vec<String>,
    filtered_out: usize,
    policy: Policy,
    threads: usize,
}

pub fn test(arguments: &Arguments) -> Result<Ending, Refusal> {
    let found = games::find_or_default(arguments.game.as_deref());
    let (found, filter) = match (found, &arguments.game, games::enclosing()) {
        // Inside a game, one word that names no game is a filter.
        (Err(_), Some(word), Some(game)) if arguments.filter.is_none() => {
            (games::find(&game)?, word.to_string_lossy().into())
        }
        (found, ..) => (found?, arguments.filter.clone().unwrap_or_default()),
    };
    if arguments.update || arguments.review || arguments.watch {
        found.to_change()?;
    }
    destinations::check_distinct(arguments.reports())?;
    loop {
        let folder = ReadTracker::new(found.folder());
        let ending =
            Suite::load(&found, &folder, &filter, arguments).and_then(|it| it.run(arguments));
        let Some(disk) = found.on_disk().filter(|_| arguments.watch) else { return ending };
        if let Err(refusal) = ending {
            let mut throttle = Throttle::default();
            throttle.refusal(&refusal);
            throttle.end();
        }
        terminal::tell("waiting for a save; press Ctrl+C to stop");
        wait_for_change(disk, folder.reads());
    }
}

impl Arguments {
    fn reports(&self) -> [Option<&Path>; 2] {
        [self.lcov.as_deref(), self.junit.as_deref()]
    }
}

impl<'a> Suite<'a> {
    fn load(
        found: &'a Found,
        folder: &'a ReadTracker<'a>,
        filter: &str,
        arguments: &Arguments,
    ) -> Result<Self, Refusal> {
        let game = Game::from_folder(folder)?;
        for path in arguments.reports().into_iter().flatten() {
            found.check_output(path, folder.reads().paths())?;
        }
        terminal::report(game.warnings());
        // A shell completes a filter to the script's whole path.
        let is_chosen = |path: &String| {
            name_of(path).contains(filter)
                || (is_json(filter) && (path.ends_with(filter) || filter.ends_with(path)))
        };
        let (scripts, others): (Vec<_>, Vec<_>) =
            script_paths(folder)?.into_iter().partition(is_chosen);
        if scripts.is_empty() && !filter.is_empty() {
            let message = format!("no test matches {}", quoted(filter));
            let help = suggestion(filter, others.iter().map(|path| name_of(path)));
            return Err(Refusal::Message { message, help });
        }
        let policy = match (arguments.update, arguments.review) {
            (true, _) => Policy::Update,
            (_, true) => Policy::Review,
            _ => Policy::Compare,
        };
        let threads = arguments.jobs.or(thread::available_parallelism().ok());
        let (threads, filtered_out) = (threads.map_or(1, usize::from), others.len());
        Ok(Self { found, folder, game, scripts, filtered_out, policy, threads })
    }

    fn case<'s>(&'s self, script: &'s str, counts_runs: bool) -> Case<'s> {
        let (game, folder) = (&self.game, self.folder);
        Case { game, folder, script, policy: self.policy, counts_runs, stop: None }
    }

    fn run(&self, arguments: &Arguments) -> Result<Ending, Refusal> {
        if arguments.mutants {
            return self.run_mutants(&arguments.graph);
        }
        let (started, counts_runs) =
            (Instant::now(), arguments.coverage || arguments.lcov.is_some());
        let (mut outcomes, runs) = self.run_all(counts_runs);
        let time = started.elapsed();
        if self.policy == Policy::Review {
            self.review(&mut outcomes);
        }
        terminal::print_styled(&summary(&outcomes, self.filtered_out, time));
        if self.scripts.is_empty() {
            terminal::tell(
                "a test is a script under tests/; `wireplay run --record tests/NAME.json` makes one",
            );
        }

        let covered = counts_runs.then(|| script::coverage(self.game.program(true), &runs));
        let covered = covered.unwrap_or_default();
        if arguments.coverage {
            terminal::print_styled(&coverage::table(&covered));
        }
        if let Some(path) = &arguments.lcov {
            write_atomically(path, coverage::lcov(&covered).as_bytes())?;
        }
        if let Some(path) = &arguments.junit {
            write_atomically(path, &junit::report(self.game.name(), &outcomes))?;
        }
        Ok(outcomes.iter().map(ending).max().unwrap_or(Ending::Passed))
    }

    /// Only this thread prints and writes, so neither depends on which test ends first.
    fn run_all(&self, counts_runs: bool) -> (Vec<Outcome>, Runs) {
        terminal::print_styled(&format!("\nrunning {}\n", count(self.scripts.len(), "test")));
        let (mut outcomes, mut runs) = (Vec::new(), Runs::default());
        let run = |script: &String| self.case(script, counts_runs).run();
        parallel::stream(&self.scripts, self.threads, run, |results| {
            for script in &self.scripts {
                // The name comes first, to show which test is being waited for.
                terminal::print_styled(&format!("test {} ... ", printable(name_of(script))));
                let Some(mut outcome) = results.next() else { break };
                outcome.warnings.take().inspect(terminal::report);
                self.settle(&mut outcome);
                let remark = if outcome.is_updated { " (updated)" } else { "" };
                terminal::print_styled(&format!("{}{remark}\n", verdict(outcome.has_passed())));
                add_runs(&mut runs, &std::mem::take(&mut outcome.runs));
                outcomes.push(outcome);
            }
        });
        (outcomes, runs)
    }
}

fn verdict(has_passed: bool) -> String {
    if has_passed { Paint::Green.on("ok") } else { Paint::Red.on("FAILED") }
}

fn failures(outcomes: &[Outcome]) -> String {
    let failed: Vec<&Outcome> = outcomes.iter().filter(|outcome| !outcome.has_passed()).collect();
    let mut text = String::new();
    if !failed.is_empty() {
        text += "\nfailures:\n";
        let details = failed.iter().map(|outcome| {
            format!("\n---- {} ----\n{}\n", printable(&outcome.name), details(outcome))
        });
        text += &terminal::fitting(details, "; name a test to see its failure");
        text += "\nfailures:\n";
        text.extend(failed.iter().map(|outcome| format!("    {}\n", printable(&outcome.name))));
    }
    text
}

fn summary(outcomes: &[Outcome], filtered_out: usize, time: Duration) -> String {
    let passed = outcomes.iter().filter(|outcome| outcome.has_passed()).count();
    let (failed, seconds) = (outcomes.len() - passed, time.as_secs_f64());
    let verdict = verdict(failed == 0);
    failures(outcomes)
        + &format!(
            "\ntest result: {verdict}. {passed} passed; {failed} failed; 0 ignored; 0 measured; \
         {filtered_out} filtered out; finished in {seconds:.2}s\n\n"
        )
}
