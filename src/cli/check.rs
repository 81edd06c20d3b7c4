//! `wireplay check`.

use std::path::PathBuf;

use super::{Ending, Refusal, games, terminal};

/// Finds a game's errors and warnings without running it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wireplay check my-game")]
pub struct Arguments {
    #[arg(default_value = games::DEFAULT, help = games::HELP)]
    game: PathBuf,
}

pub fn check(arguments: &Arguments) -> Result<Ending, Refusal> {
    terminal::report(games::find(&arguments.game)?.load()?.warnings());
    Ok(Ending::Passed)
}
