//! The `wireplay` command, a file for each subcommand.
//!
//! It never holds a rule of the language, or of any game.

mod check;
mod completions;
mod draw;
mod edit;
mod explore;
mod export;
mod exported;
mod fmt;
mod games;
mod import;
mod lsp;
mod merge;
mod new;
mod nodes;
mod rename;
mod run;
mod schema;
mod terminal;
mod test;
mod web_player;

use std::path::Path;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::base::Report;
use crate::base::words::quoted;

/// Plays, checks and tests games whose logic is JSON node graphs.
#[derive(Parser)]
#[command(name = "wireplay", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
#[group(skip)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: run::Arguments,
}

const EXAMPLES: &str = "\
Examples:
  wireplay                  Play Picture Puzzle
  wireplay new my-game      Start a game of your own
  wireplay my-game          Play it, reloading each file that you save
  wireplay edit my-game     See its graphs, change them and debug them
  wireplay check my-game    Find its mistakes
  wireplay test my-game     Run its tests
  wireplay games            List the built-in games

Exit status: 0 if all went well, 1 for a run error or a failed test, 2 if nothing could be run.";

#[derive(Subcommand)]
enum Command {
    Run(run::Arguments),
    Edit(edit::Arguments),
    Check(check::Arguments),
    Test(test::Arguments),
    Explore(explore::Arguments),
    New(new::Arguments),
    /// Lists the built-in games
    Games,
    Export(export::Arguments),
    /// Builds the WebAssembly runtime that `export --web` needs
    ///
    /// It takes a few minutes, once for each version of wireplay. It runs Cargo and, if the target
    /// wasm32-unknown-unknown is missing, rustup. The player is kept in the user's cache folder, or in the
    /// file that WIREPLAY_WEB_PLAYER names.
    WebPlayer,
    Import(import::Arguments),
    Nodes(nodes::Arguments),
    Lsp(lsp::Arguments),
    Draw(draw::Arguments),
    Fmt(fmt::Arguments),
    Rename(rename::Arguments),
    Merge(merge::Arguments),
    Schema(schema::Arguments),
    Completions(completions::Arguments),
    /// Prints the licences of wireplay, and of the crates and fonts in it
    #[command(alias = "licenses")]
    Licences,
}

/// How a command that could run has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Ending {
    Passed = 0,
    Failed = 1,
    /// A part of it could not run, and the reason has been printed.
    Refused = 2,
}

/// Why a command could not run.
#[derive(Debug)]
enum Refusal {
    Report(Report),
    Message { message: String, help: Option<String> },
}

impl Refusal {
    fn with_help(message: impl Into<String>, help: impl Into<String>) -> Self {
        Refusal::Message { message: message.into(), help: Some(help.into()) }
    }
}

impl From<Report> for Refusal {
    fn from(report: Report) -> Self {
        Refusal::Report(report)
    }
}

impl From<String> for Refusal {
    fn from(message: String) -> Self {
        Refusal::Message { message, help: None }
    }
}

/// Runs the `wireplay` command with the program's arguments.
pub fn main() -> ExitCode {
    crate::platform::window::chooser::run_if_asked()
        .unwrap_or_else(|| ExitCode::from(exit_status(run_command())))
}

fn run_command() -> Result<Ending, Refusal> {
    if let Some(carried) = crate::tools::export::executable::carried() {
        return exported::play(carried);
    }
    let arguments = Arguments::try_parse()
        .map_err(|error| misspelt_command().unwrap_or_else(|| error.exit()))?;
    match arguments.command.unwrap_or(Command::Run(arguments.run)) {
        Command::Run(arguments) => run::run(arguments),
        Command::Edit(arguments) => edit::edit(arguments),
        Command::Check(arguments) => check::check(&arguments),
        Command::Test(arguments) => test::test(&arguments),
        Command::Explore(arguments) => explore::explore(&arguments),
        Command::New(arguments) => new::new(&arguments),
        Command::Games => Ok(games::list()),
        Command::Export(arguments) => export::export(&arguments),
        Command::WebPlayer => web_player::web_player(),
        Command::Import(arguments) => import::import(&arguments),
        Command::Nodes(arguments) => nodes::nodes(&arguments),
        Command::Lsp(arguments) => lsp::lsp(&arguments),
        Command::Draw(arguments) => draw::draw(&arguments),
        Command::Fmt(arguments) => fmt::fmt(&arguments),
        Command::Rename(arguments) => rename::rename(&arguments),
        Command::Merge(arguments) => merge::merge(&arguments),
        Command::Schema(arguments) => schema::schema(&arguments),
        Command::Completions(arguments) => Ok(completions::completions(&arguments)),
        Command::Licences => Ok(licences()),
    }
}

fn licences() -> Ending {
    terminal::print(crate::tools::export::LICENCES);
    Ending::Passed
}

/// clap takes an unknown first word for a game, and then blames the word after it.
fn misspelt_command() -> Option<Refusal> {
    let word = std::env::args_os().nth(1)?.into_string().ok()?;
    let is_command = <Command as Subcommand>::has_subcommand(&word) || word == "help";
    let help = games::near_command(&word)
        .filter(|_| !is_command && !word.starts_with('-') && !Path::new(&word).exists())?;
    Some(Refusal::with_help(format!("there is no command {}", quoted(&word)), help))
}

/// Says why a command was refused, if it was.
fn exit_status(outcome: Result<Ending, Refusal>) -> u8 {
    match outcome {
        Ok(ending) => match terminal::output_failure() {
            Some(failure) => terminal::error(failure, None),
            None => return ending as u8,
        },
        Err(Refusal::Report(report)) => terminal::report(&report),
        Err(Refusal::Message { message, help }) => terminal::error(&message, help.as_deref()),
    }
    Ending::Refused as u8
}

impl crate::game::embed::Runtime {
    /// Is the `wireplay` command, with these nodes in `check`, `nodes`, `schema`, the editor and the rest.
    /// Call it once, as the whole of `main`. An action of your own shows in traces there, and does nothing more.
    pub fn command_line(self) -> ExitCode {
        crate::lang::nodes::offer(self.0);
        main()
    }
}
