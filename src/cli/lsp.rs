//! `wireplay lsp`.

use super::{Ending, Refusal};

/// Runs the language server, for a text editor to start
#[derive(clap::Args)]
#[command(after_help = "\
It speaks the Language Server Protocol on standard input and output, and serves game.json, graphs and scripts.
It finds the game that each file is in, and needs no settings.

Exit status: 0 if the editor asked it to shut down, and 1 if the editor went away without asking.")]
pub struct Arguments {
    /// Use standard input and output, as it always does. Some editors pass this
    #[arg(long)]
    stdio: bool,
}

pub fn lsp(_: &Arguments) -> Result<Ending, Refusal> {
    Ok(if crate::lsp::serve() { Ending::Passed } else { Ending::Failed })
}
