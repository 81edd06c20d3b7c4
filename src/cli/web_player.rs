//! `wireplay web-player`.

use super::{Ending, Refusal, terminal};
use crate::tools::export::web_player::{self, WebPlayer};

pub fn web_player() -> Result<Ending, Refusal> {
    let path = web_player::path()?;
    if WebPlayer::open(&path).is_err() {
        WebPlayer::build()?.save(&path)?;
    }
    terminal::print(&format!("The web player is ready, in {}.\n", path.display()));
    Ok(Ending::Passed)
}
