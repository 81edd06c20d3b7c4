//! A game for others to play: one executable, or a web site.
//!
//! It never changes how a game plays.

mod destination;
mod embedded;
pub mod executable;
mod private;
pub mod site;
mod trim;
pub mod web_player;

pub use destination::{Form, Unwritten};
pub use embedded::embedded;

use crate::base::Report;
use crate::content::format::{Files, Folder, Snapshot, is_json};
use crate::game::Game;

/// The licences of what is in the command, and so in an exported executable.
pub const LICENCES: &str = include_str!("../../../assets/licences/command.txt");

/// What a game is made of, and no more.
pub struct Export {
    pub game: Game,
    pub files: Files,
    pub nodes_left_out: usize,
}

impl Export {
    pub fn of(folder: &dyn Folder) -> Result<Self, Report> {
        // The export is the very version that was checked. Scripts are read only for warnings.
        let snapshot = Snapshot::new(folder);
        let game = Game::from_folder(&snapshot)?;
        game.verify_sounds(&snapshot)?;
        let mut files = snapshot.into_files();
        files.contents.retain(|path, _| !(path.starts_with("tests/") && is_json(path)));
        private::remove_unread_cells(&mut files);
        private::remove_tags(&mut files);
        let nodes_left_out = trim::trim(&mut files, &game, folder);
        // Nothing is written that would not load.
        Game::load(&files)?;
        Ok(Self { game, files, nodes_left_out })
    }
}

#[cfg(test)]
mod tests;
