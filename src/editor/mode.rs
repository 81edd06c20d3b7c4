//! Whether the game is played freely or by a script, and where that script's files are.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::Report;
use crate::content::format::{Folder, MAX_FILE_BYTES, Unprefixed};
use crate::game::Game;
use crate::game::script::Script;
use crate::platform::files::{DiskFolder, read_limited, real_path};
use crate::tools::edit::Draft;
use crate::tools::testing::files::{name_of, snapshot_path};

/// What is on the timeline.
#[derive(Clone, Default)]
pub enum Mode {
    #[default]
    Free,
    /// Free play that was begun in order to save it as a test.
    Recording,
    /// A script that the command line has named.
    Script(PathBuf),
    /// One of the game's tests, and the files to read it from.
    Test(String, Arc<dyn Folder + Send + Sync>),
}

impl Mode {
    pub fn test(script: String, files: Draft) -> Self {
        Self::Test(script, Arc::new(files))
    }

    pub fn script_name(&self) -> Option<String> {
        match self {
            Self::Free | Self::Recording => None,
            Self::Script(path) => Some(path.file_stem()?.to_string_lossy().into()),
            Self::Test(script, _) => Some(name_of(script).into()),
        }
    }

    pub fn plays(&self, test: &str, folder: &DiskFolder) -> bool {
        match self {
            Self::Free | Self::Recording => false,
            Self::Script(path) => real_path(path) == real_path(&folder.path.join(test)),
            Self::Test(script, _) => script == test,
        }
    }

    pub fn read_script(&self, game: &Game, folder: &DiskFolder) -> Result<Option<Script>, Report> {
        match self {
            Self::Free | Self::Recording => Ok(None),
            Self::Script(path) => Script::open_in(game, path, Some(folder)).map(Some),
            Self::Test(script, files) => {
                Script::in_folder(game, &Unprefixed(&**files), script).map(Some)
            }
        }
    }

    /// The snapshot whose name is the script's with this ending.
    pub fn read_snapshot(&self, ending: &str) -> Option<Vec<u8>> {
        let beside = |script: &Path| read_limited(&script.with_extension(ending), MAX_FILE_BYTES);
        match self {
            Self::Free | Self::Recording => None,
            Self::Script(path) => beside(path).ok(),
            Self::Test(script, files) => {
                files.read(&snapshot_path(script, ending)).ok().map(Vec::from)
            }
        }
    }
}
