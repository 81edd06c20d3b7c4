//! What a run stores for its player: saved values and pictures.

use std::path::Path;

use crate::base::words::printable;
use crate::cli::terminal;
use crate::game::Game;
use crate::game::save_store::{Note, SaveStore};
use crate::platform::files::{PictureFolder, SaveFolder};
use crate::world::SavedValues;

/// With no folders, nothing is stored. The game goes on after a failure, since the next try may work.
#[derive(Default)]
pub struct Persistence {
    folders: Option<(SaveStore<SaveFolder>, PictureFolder)>,
    /// What the player should know, until a window takes it.
    pub notes: Vec<Note>,
    throttle: terminal::Throttle,
}

impl Persistence {
    /// Uses the `chosen` folder or, if a person plays, the usual ones. Gives the values that are saved there.
    pub fn open(game: &Game, chosen: Option<&Path>, is_played: bool) -> (Self, SavedValues) {
        let names = &game.catalog().saved;
        let usual = |id: &str| SaveFolder::usual_path(id).filter(|_| is_played && chosen.is_none());
        let Some(path) = chosen.map(Path::to_path_buf).or_else(|| usual(&names.id)) else {
            return Default::default();
        };
        let pictures = PictureFolder::usual_path(game.name()).filter(|_| chosen.is_none());
        let pictures = PictureFolder::new(pictures.unwrap_or_else(|| path.join("pictures")));
        let former = names.former_id.as_deref().and_then(usual).map(SaveFolder::new);
        let (saves, values) = SaveStore::open(SaveFolder::new(path), former, game.catalog());
        let mut persistence = Self { folders: Some((saves, pictures)), ..Self::default() };
        persistence.with_saves(|_| {});
        persistence.throttle.end();
        (persistence, values)
    }

    pub fn has_failed(&self) -> bool {
        self.folders.as_ref().is_some_and(|(saves, _)| saves.has_failed)
    }

    /// Does something with the saves, if any are kept, and reports any notes that result.
    pub fn with_saves(&mut self, action: impl FnOnce(&mut SaveStore<SaveFolder>)) {
        let Some((saves, _)) = &mut self.folders else { return };
        action(saves);
        saves.take_notes().for_each(|note| self.tell(note));
    }

    pub fn write_picture(&mut self, name: &str, png: &[u8]) {
        let Some((saves, pictures)) = &mut self.folders else { return };
        let (title, line, is_error) = match pictures.write(name, png) {
            Ok(path) => ("Picture saved", format!("saved {}", path.display()), false),
            Err(cause) => {
                saves.note_failure(name);
                ("The picture could not be saved", cause, true)
            }
        };
        self.tell(Note { title, line, is_error });
    }

    fn tell(&mut self, note: Note) {
        if !self.notes.contains(&note) {
            match note.is_error {
                true => self.throttle.line(&note.line),
                false => terminal::tell(&printable(&note.line)),
            }
            self.notes.push(note);
        }
    }
}
