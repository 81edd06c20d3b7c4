//! `wireplay web-player`.

use super::{Ending, Refusal, terminal};
use crate::tools::export::web_player::{self, WebPlayer};

/// Builds the WebAssembly runtime that `export --web` needs
///
/// It takes a few minutes, once for each version of wireplay. It runs Cargo and, if the target
/// wasm32-unknown-unknown is missing, rustup. The player is kept in the user's cache folder, or in the
/// file that WIREPLAY_WEB_PLAYER names.
#[derive(clap::Args)]
pub struct Arguments {}

pub fn web_player() -> Result<Ending, Refusal> {
    let path = web_player::path()?;
    if WebPlayer::open(&path).is_err() {
        WebPlayer::build()?.save(&path)?;
    }
    terminal::print(&format!("The web player is ready, in {}.\n", path.display()));
    Ok(Ending::Passed)
}
