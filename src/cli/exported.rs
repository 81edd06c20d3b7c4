//! The command line of an exported executable: the flags of `run`, for its one game.

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Arg, ArgAction, Args, Command, FromArgMatches};

use super::{Ending, Refusal, games, licences, run};
use crate::content::format::Files;
use crate::tools::templates::heading;

pub fn play(carried: Result<Files, String>) -> Result<Ending, Refusal> {
    let files =
        carried.map_err(|message| Refusal::with_help(message, "download it or export it again"))?;
    let no_game = PathBufValueParser::new()
        .try_map(|_| Err::<std::path::PathBuf, _>("this program plays only its own game"));
    let flag = Arg::new("licences").long("licences").action(ArgAction::SetTrue);
    let matches = run::Arguments::augment_args(Command::new("wireplay"))
        .version(env!("CARGO_PKG_VERSION"))
        .about(format!("Plays {}. F5 restarts it", heading(&files).0))
        .long_about(None)
        .after_help(None)
        .mut_arg("game", |game| game.hide(true).value_parser(no_game))
        .arg(flag.help("Print the licences of the software in this program").help_heading(None))
        .get_matches();
    if matches.get_flag("licences") {
        return Ok(licences());
    }
    games::set_exported(files);
    run::run(run::Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()))
}
