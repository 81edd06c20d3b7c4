//! `wireplay completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Ending, terminal};

/// Prints a script that makes a shell complete wireplay's commands and flags
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The shell to write the script for
    shell: Shell,
}

const EXAMPLES: &str = "\
Examples:
  echo 'source <(wireplay completions bash)' >> ~/.bashrc
  wireplay completions fish > ~/.config/fish/completions/wireplay.fish";

pub fn completions(arguments: &Arguments) -> Ending {
    let (mut command, mut script) = (super::Arguments::command(), Vec::new());
    clap_complete::generate(arguments.shell, &mut command, "wireplay", &mut script);
    terminal::print(&String::from_utf8_lossy(&script));
    Ending::Passed
}
