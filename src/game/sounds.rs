//! Looks for damage deep in long sounds, which loading a game leaves undecoded.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::thread;

use super::Game;
use crate::base::words::quoted;
use crate::base::{Diagnostics, Report, Sources, parallel};
use crate::content::format::{Folder, read_documents};
use crate::content::sound::Sound;

impl Game {
    /// It takes a second or two for each ten minutes of sound. `folder` is what the game was loaded from.
    pub(crate) fn verify_sounds(&self, folder: &dyn Folder) -> Result<(), Report> {
        let sounds = &self.catalog().sounds;
        let clips = sounds.names().filter_map(|name| match sounds.get(name)? {
            Sound::Clip(clip) => Some((Arc::as_ptr(clip), (name, clip))),
            Sound::Notes { .. } => None,
        });
        let distinct = Vec::from_iter(BTreeMap::from_iter(clips).into_values());
        let threads = thread::available_parallelism().map_or(1, usize::from);
        let found =
            parallel::map(&distinct, threads, |&(name, clip)| Some((name, clip.verify().err()?)));
        let damaged = BTreeMap::from_iter(found.into_iter().flatten());
        if damaged.is_empty() {
            return Ok(());
        }
        let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
        let game = read_documents(folder, &mut sources, &mut Diagnostics::default()).game;
        for (name, entry) in game.iter().flat_map(|game| game.sounds.iter()) {
            if let Some((path, cause)) = entry.file.as_ref().zip(damaged.get(name.as_str())) {
                diagnostics.error(path.span, format!("cannot load {}: {cause}", quoted(path)));
            }
        }
        Err(Report::new(diagnostics, &sources))
    }
}
