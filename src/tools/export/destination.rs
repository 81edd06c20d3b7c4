//! Writes an export where its author asks, unless that would do harm.

use std::path::{Path, PathBuf};

use super::web_player::{self, WebPlayer};
use super::{Export, executable, site};
use crate::base::Report;
use crate::base::words::{count, printable};
use crate::platform::files::destinations::check_folder;
use crate::platform::files::{DiskFolder, is_game_file, recover};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Executable,
    Site,
}

pub struct Written {
    pub path: PathBuf,
    bytes: usize,
}

/// Why an export was not written.
pub enum Unwritten {
    /// With help, if there is any.
    Refused(String, Option<&'static str>),
    NoWebPlayer(String),
    /// The errors that the web player would find.
    NotForTheWeb(Report),
}

impl Unwritten {
    pub const NOT_FOR_THE_WEB: &str =
        "the web player cannot play this game; it has only the built-in nodes";
}

impl From<String> for Unwritten {
    fn from(message: String) -> Self {
        Self::Refused(message, None)
    }
}

impl Export {
    /// What its author should know before others play it.
    pub fn caution(&self) -> Option<&'static str> {
        (self.game.catalog().saved.id == self.game.name() && self.game.uses_saves()).then_some(
            "this game has no `id`, so it shares its saves with any other game that has the same name",
        )
    }

    /// `source` is the game's folder. `warn` hears of an interrupted export that had to be finished or undone.
    pub fn write(
        &self,
        form: Form,
        path: &Path,
        source: Option<&DiskFolder>,
        warn: impl FnMut(String),
    ) -> Result<Written, Unwritten> {
        let read = self.files.contents.keys().map(String::as_str);
        if is_game_file(path, source.map(|folder| (folder, read))) {
            let message = format!("{} would be written among the game's own files", path.display());
            return Err(Unwritten::Refused(message, Some("write to another file")));
        }
        check_folder(path)?;
        match form {
            Form::Executable => self.write_executable(path),
            Form::Site => self.write_site(path, warn),
        }
    }

    fn write_executable(&self, path: &Path) -> Result<Written, Unwritten> {
        let path = match path.extension() {
            None if cfg!(windows) => path.with_extension("exe"),
            _ => path.into(),
        };
        if path.symlink_metadata().is_ok() && !executable::is_export(&path) {
            let message =
                format!("{} already exists, and is not an earlier export", path.display());
            return Err(Unwritten::Refused(message, Some("name a new file; nothing was written")));
        }
        Ok(Written { bytes: executable::write(&path, &self.files)?, path })
    }

    fn write_site(&self, path: &Path, warn: impl FnMut(String)) -> Result<Written, Unwritten> {
        let player = WebPlayer::open(&web_player::path()?).map_err(Unwritten::NoWebPlayer)?;
        let site = site::files(self, player).map_err(Unwritten::NotForTheWeb)?;
        recover(path).into_iter().for_each(warn);
        let help = Some("name a new folder, or an empty one");
        site::write(path, &site).map_err(|message| Unwritten::Refused(message, help))?;
        Ok(Written { path: path.into(), bytes: site.contents.values().map(|it| it.len()).sum() })
    }

    /// `place` is the path as it should be shown.
    pub fn summary(&self, written: &Written, place: &str) -> String {
        let left_out = match self.nodes_left_out {
            0 => String::new(),
            nodes => format!(", without {} that no trigger reaches", count(nodes, "node")),
        };
        let (name, megabytes) = (printable(self.game.name()), written.bytes as f64 / 1e6);
        format!("Exported {name} to {place} ({megabytes:.1} MB){left_out}.")
    }
}
