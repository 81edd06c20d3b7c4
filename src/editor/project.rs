//! The game's files: as they are being edited, and on disk.

use std::sync::Arc;
use std::time::Instant;

use super::GAME_FILE;
use crate::base::Report;
use crate::game::Game;
use crate::platform::files::{BackupWriter, Backups, DiskFolder, GameWatcher, Reads};
use crate::tools::diagram::Analysis;
use crate::tools::edit::Workspace;

pub struct Project {
    pub folder: DiskFolder,
    pub workspace: Workspace,
    /// The checker's view of the files, with their unsaved edits.
    pub analysis: Analysis,
    /// The last version of those files that had no errors.
    pub game: Option<Game>,
    pub(super) backups: Backups,
    pub(super) backup_writer: BackupWriter,
    /// Why the unsaved work has no backup.
    pub(super) backup_failure: Option<String>,
    watcher: GameWatcher,
    pub(super) last_scan: Instant,
    /// Whether the watcher has reported a change since the files were last read.
    has_changes: bool,
}

impl Project {
    /// `reads` is what the running game was loaded from.
    pub fn open(folder: DiskFolder, reads: Reads, backups: Backups) -> Result<Self, String> {
        let workspace = Workspace::open(Arc::new(folder.clone()))?;
        let analysis = Analysis::of(&workspace.draft());
        let watcher = GameWatcher::start(folder.clone(), reads);
        let backup_writer = BackupWriter::start(backups.clone());

        Ok(Self {
            folder,
            workspace,
            game: analysis.game.clone(),
            analysis,
            backups,
            backup_writer,
            backup_failure: None,
            watcher,
            last_scan: Instant::now(),
            has_changes: false,
        })
    }

    pub fn name(&self) -> String {
        let named =
            self.workspace.json(GAME_FILE).and_then(|game| game["name"].as_str().map(String::from));
        named.unwrap_or_else(|| self.folder.path.display().to_string())
    }

    pub(super) fn back_up(&mut self) {
        self.backup_writer.keep(self.workspace.changes(), None);
    }

    pub(super) fn analyse(&mut self) {
        self.analysis = Analysis::of(&self.workspace.draft());
        self.game = self.analysis.game.clone().or(self.game.take());
    }

    /// Returns the game that the watcher has loaded, if the files have changed.
    pub(super) fn poll_watcher(&mut self) -> Option<Result<Game, Report>> {
        self.watcher.poll().inspect(|_| self.has_changes = true)
    }

    /// Reads the files again, and returns the paths of those that have changed.
    pub(super) fn rescan(&mut self) -> Vec<String> {
        let changed = self.workspace.refresh();
        // An asset may have changed even if no JSON file has.
        if std::mem::take(&mut self.has_changes) && changed.is_empty() {
            self.analyse();
        }
        changed
    }
}
