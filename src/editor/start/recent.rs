//! The games that were opened last, kept in the user's data folder.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::content::format::MAX_FILE_BYTES;
use crate::platform::files::{read_limited, real_path, write_under_name};

const FORMAT: u32 = 1;
const MOST_GAMES: usize = 12;

#[derive(Serialize, Deserialize)]
struct RecentFile {
    format: u32,
    /// The latest first.
    games: Vec<PathBuf>,
}

/// The list is only a convenience, so no failure to read or write it is reported.
pub struct RecentGames(pub Option<PathBuf>);

impl RecentGames {
    pub fn usual() -> Self {
        let folders = directories::BaseDirs::new();
        Self(folders.map(|it| it.data_local_dir().join("wireplay").join("recent_games.json")))
    }

    pub fn read(&self) -> Vec<PathBuf> {
        let bytes = self.0.as_ref().and_then(|file| read_limited(file, MAX_FILE_BYTES).ok());
        let file = bytes.and_then(|bytes| serde_json::from_slice::<RecentFile>(&bytes).ok());
        file.into_iter().flat_map(|file| file.games).take(MOST_GAMES).collect()
    }

    pub fn add(&self, game: &Path) {
        let (game, mut games) = (real_path(game), self.read());
        games.retain(|other| *other != game);
        games.insert(0, game);
        games.truncate(MOST_GAMES);
        if let (Some(file), Ok(bytes)) =
            (&self.0, serde_json::to_vec_pretty(&RecentFile { format: FORMAT, games }))
        {
            let _ = file.parent().map(fs::create_dir_all);
            let _ = write_under_name(file, &bytes);
        }
    }
}
