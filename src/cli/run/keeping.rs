//! What a run keeps for its player: saved values and pictures.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, Instant};

use crate::base::Text;
use crate::base::words::printable;
use crate::cli::terminal;
use crate::game::saves::SavedValues;
use crate::game::{Game, Play};
use crate::host::{PictureFolder, SaveFolder};

/// With no folders, nothing outlasts the run. The game goes on after a failure, since the next try may work.
#[derive(Default)]
pub struct Keeping {
    folders: Option<(SaveFolder, PictureFolder)>,
    /// What the player should know, until a window takes it, and whether each is a problem.
    pub notes: Vec<(String, bool)>,
    pub has_failed: bool,
    last_write: Option<Instant>,
    flood: terminal::Flood,
    /// The saves that could not be written, which are tried again.
    owed: BTreeSet<Text>,
}

impl Keeping {
    /// Uses the `chosen` folder or, if a person plays, the usual ones. Gives the values that are saved there.
    pub fn open(game: &Game, chosen: Option<&Path>, is_played: bool) -> (Self, SavedValues) {
        let usual = || SaveFolder::usual_path(game.name()).filter(|_| is_played);
        let Some(path) = chosen.map(Path::to_path_buf).or_else(usual) else {
            return Default::default();
        };
        let pictures = PictureFolder::usual_path(game.name()).filter(|_| chosen.is_none());
        let pictures = PictureFolder::new(pictures.unwrap_or_else(|| path.join("pictures")));
        let mut saves = SaveFolder::new(path);
        let (values, problems) = saves.read(game.catalog());
        let mut keeping = Self { folders: Some((saves, pictures)), ..Self::default() };
        problems.into_iter().for_each(|problem| keeping.tell(problem, true));
        keeping.flood.end();
        (keeping, values)
    }

    /// Writes at once, unless it has just done so: a saved variable may change in every step.
    pub fn write_saves_soon(&mut self, play: &mut Play) {
        const REST: Duration = Duration::from_millis(500);
        if self.last_write.is_none_or(|time| time.elapsed() >= REST) {
            self.write_saves(play);
        }
    }

    pub fn write_saves(&mut self, play: &mut Play) {
        self.owed.extend(play.take_unwritten_saves());
        for name in std::mem::take(&mut self.owed) {
            self.last_write = Some(Instant::now());
            let (Some((saves, _)), world) = (&mut self.folders, play.world()) else { return };
            let Some(value) = world.saves.values.get(&name) else { continue };
            let written = saves.write(&name, value, &world.catalog);
            self.has_failed |= written.is_err();
            self.owed.extend(written.is_err().then_some(name));
            written.unwrap_or_else(Some).into_iter().for_each(|problem| self.tell(problem, true));
        }
    }

    pub fn write_picture(&mut self, name: &str, png: &[u8]) {
        let Some((_, pictures)) = &mut self.folders else { return };
        let written = pictures.write(name, png).map(|path| format!("saved {}", path.display()));
        let is_problem = written.is_err();
        self.has_failed |= is_problem;
        self.tell(written.unwrap_or_else(|cause| cause), is_problem);
    }

    fn tell(&mut self, note: String, is_problem: bool) {
        if self.notes.iter().all(|(told, _)| *told != note) {
            if is_problem {
                self.flood.line(&note)
            } else {
                terminal::tell(&printable(&note))
            }
            self.notes.push((note, is_problem));
        }
    }
}
