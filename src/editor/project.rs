//! The game's files: as they are being edited, and on disk.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::dialogs::Dialog;
use super::notices::Banner;
use super::session::first_error;
use super::{Editor, GAME_FILE};
use crate::base::Report;
use crate::base::words::{count, listed};
use crate::game::Game;
use crate::platform::files::{
    BackupWriter, Backups, DiskFolder, GameWatcher, Reads, recover, save_changes,
};
use crate::tools::diagram::Analysis;
use crate::tools::edit::Workspace;

/// How often the files are read again, in case a change was not told of.
const LOOK_AGAIN: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq)]
pub enum PendingAction {
    Save,
    Close,
    /// A signal has asked the program to end.
    End,
}

pub struct Project {
    pub folder: DiskFolder,
    pub workspace: Workspace,
    /// Of the files with their unsaved edits.
    pub analysis: Analysis,
    pub(super) backups: Backups,
    pub(super) backup_writer: BackupWriter,
    watcher: GameWatcher,
    last_look: Instant,
    /// Whether the watcher has told of a change that has not been looked at.
    has_news: bool,
}

impl Project {
    /// `reads` is what the running game was loaded from.
    pub fn open(folder: DiskFolder, reads: Reads, backups: Backups) -> Result<Self, String> {
        let workspace = Workspace::open(Arc::new(folder.clone()))?;
        let analysis = Analysis::of(&workspace.draft());
        let watcher = GameWatcher::start(folder.clone(), reads);
        let backup_writer = BackupWriter::start(backups.clone());
        let (last_look, has_news) = (Instant::now(), false);
        Ok(Self {
            folder,
            workspace,
            analysis,
            backups,
            backup_writer,
            watcher,
            last_look,
            has_news,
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
    }
}

impl Editor {
    /// Takes in what has been saved, here or in another editor.
    pub(super) fn follow_disk(&mut self) {
        let loaded = self.project.watcher.poll();
        self.project.has_news |= loaded.is_some();
        if loaded.is_some() || self.project.last_look.elapsed() > LOOK_AGAIN {
            self.look_at_disk();
        }
        loaded.into_iter().for_each(|loaded| self.take_game(loaded));
    }

    pub(super) fn look_at_disk(&mut self) {
        self.project.last_look = Instant::now();
        // A reload closes the field, so it waits for what is being typed there.
        if !self.field.as_ref().is_some_and(|field| field.is_changed()) {
            let changed = self.project.workspace.refresh();
            let has_news = std::mem::take(&mut self.project.has_news);
            self.take_changed_files(&changed, has_news);
        }
        // This is also when a backup that has failed is tried again.
        self.project.back_up();
    }

    fn take_changed_files(&mut self, changed: &[String], may_assets_differ: bool) {
        if !changed.is_empty() {
            self.parked
                .values_mut()
                .chain([&mut self.graph])
                .for_each(|graph| graph.forget_places(changed));
            self.read_back();
            self.notices.tell(format!("Read {} again from disk", changed.join(", ")));
        } else if may_assets_differ {
            self.project.analyse();
        }
        self.ask_about_conflicts();
    }

    pub(super) fn ask_about_conflicts(&mut self) {
        if self.dialog.is_none() {
            self.dialog =
                self.project.workspace.conflicts().into_iter().next().map(Dialog::Conflict);
        }
    }

    pub(super) fn take_game(&mut self, loaded: Result<Game, Report>) {
        match loaded.map(|game| self.session.reload(game, &self.project.folder)) {
            Ok(Ok(notes)) if notes.is_empty() => self.notices.tell("The game has been reloaded"),
            Ok(Err(of_script)) => self
                .notices
                .refuse(format!("The game has not been reloaded: {}", first_error(&of_script))),
            Ok(Ok(notes)) => {
                self.notices.tell(format!("The game has been reloaded: {}", notes.join("; ")))
            }
            Err(report) => {
                let errors = count(report.errors, "error");
                self.notices.refuse(format!(
                    "The saved files have {errors}, so the game has not been reloaded"
                ));
                self.panels.show_problems();
            }
        }
    }

    /// A box of text gives up what is in it only a frame after it is left.
    pub(super) fn ask_to(&mut self, pending: PendingAction, context: &egui::Context) {
        self.commit_field();
        self.commit_comment();
        context.memory_mut(|memory| memory.stop_text_input());
        if self
            .pending
            .replace((pending, 2))
            .is_some_and(|(earlier, _)| earlier == PendingAction::Save)
        {
            self.save();
        }
    }

    pub(super) fn run_pending(&mut self) {
        self.pending.iter_mut().for_each(|(_, frames)| *frames -= 1);
        match self.pending.take_if(|(_, frames)| *frames == 0) {
            Some((PendingAction::Save, _)) if self.save() => {
                self.tell_of_typed_values();
                self.offer_backup();
            }
            Some((PendingAction::Close, _)) => self.close(),
            Some((PendingAction::End, _)) => self.end(),
            _ => {}
        }
    }

    pub(super) fn close(&mut self) {
        let has_failed = self.session.is_making_test() && !self.wait_for_test();
        if self.project.workspace.is_unsaved() {
            self.dialog = Some(Dialog::Close);
        } else {
            self.is_closing = !has_failed;
        }
    }

    /// In a banner, since the news of the reload would soon replace a passing line.
    fn tell_of_typed_values(&mut self) {
        let names = self.session.debugger.iter().flat_map(|debugger| debugger.set_by_hand());
        let names = Vec::from_iter(names);
        if !names.is_empty() {
            self.notices.banner = Some(Banner::warning(format!(
                "Not saved: {}. A value typed in the debugger is for this play only. To keep it, \
                 change it in the game's files.",
                listed(names.into_iter())
            )));
        }
    }

    /// Says whether all is saved now.
    pub(super) fn save(&mut self) -> bool {
        self.dialog = None;
        recover(&self.project.folder.path).into_iter().for_each(|note| self.notices.tell(note));
        let changed = self.project.workspace.refresh();
        self.project.workspace.raise_conflicts();
        self.take_changed_files(&changed, false);
        let changes = self.project.workspace.changes();
        if self.dialog.is_some() || changes.is_empty() {
            return self.dialog.is_none();
        }
        if let Err(unsaved) = save_changes(&self.project.folder.path, &changes) {
            self.notices.refuse(unsaved.explained("nothing was saved"));
            return false;
        }
        self.project.workspace.mark_saved();
        self.project.back_up();
        self.notices.tell(format!("Saved {}", count(changes.len(), "file")));
        true
    }
}
