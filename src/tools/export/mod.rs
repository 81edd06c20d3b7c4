//! A game for others to play: one executable, or a web site.
//!
//! It never changes how a game plays.

mod embedded;
pub mod executable;
mod private;
pub mod site;
mod trim;
pub mod web_player;

use std::borrow::Cow;
use std::cell::RefCell;

pub use embedded::embedded;

use crate::base::Report;
use crate::content::format::{Files, Folder, is_json};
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
        let copying = Copying { folder, copies: RefCell::default() };
        let game = Game::from_folder(&copying)?;
        let mut files = copying.copies.into_inner();
        private::remove_unread_cells(&mut files);
        private::remove_tags(&mut files);
        let nodes_left_out = trim::trim(&mut files, &game, folder);
        // Nothing is written that would not load.
        Game::load(&files)?;
        Ok(Self { game, files, nodes_left_out })
    }
}

/// Keeps what a load reads, so that the export is the very version that was checked.
struct Copying<'a> {
    folder: &'a dyn Folder,
    copies: RefCell<Files>,
}

impl Folder for Copying<'_> {
    fn read(&self, path: &str) -> Result<Cow<'_, [u8]>, String> {
        let contents = self.folder.read(path)?;
        // Scripts are read only for warnings.
        if !(path.starts_with("tests/") && is_json(path)) {
            self.copies.borrow_mut().insert(path, &*contents);
        }
        Ok(contents)
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, String> {
        self.folder.list(folder)
    }

    fn shown(&self, path: &str) -> String {
        self.folder.shown(path)
    }
}

#[cfg(test)]
mod tests;
