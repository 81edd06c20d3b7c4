//! The game's files: as they are being edited, and on disk.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::dialogs::Dialog;
use super::session::first_error;
use super::{Editor, GAME_FILE};
use crate::authoring::diagram::Analysis;
use crate::authoring::edit::Workspace;
use crate::base::Report;
use crate::base::words::count;
use crate::game::Game;
use crate::host::{DiskFolder, GameWatcher, Reads, recover, save_changes};

/// How often the files are read again, in case a change was not told of.
const LOOK_AGAIN: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq)]
pub enum Errand {
    Save,
    Close,
}

pub struct Project {
    pub folder: DiskFolder,
    pub workspace: Workspace,
    /// Of the files with their unsaved edits.
    pub analysis: Analysis,
    watcher: GameWatcher,
    last_look: Instant,
}

impl Project {
    /// `reads` is what the running game was loaded from.
    pub fn open(folder: DiskFolder, reads: Reads) -> Result<Self, String> {
        let workspace = Workspace::open(Arc::new(folder.clone()))?;
        let analysis = Analysis::of(&workspace.draft());
        let watcher = GameWatcher::start(folder.clone(), reads);
        Ok(Self { folder, workspace, analysis, watcher, last_look: Instant::now() })
    }

    pub fn name(&self) -> String {
        let named =
            self.workspace.json(GAME_FILE).and_then(|game| game["name"].as_str().map(String::from));
        named.unwrap_or_else(|| self.folder.path.display().to_string())
    }

    pub(super) fn analyse(&mut self) {
        self.analysis = Analysis::of(&self.workspace.draft());
    }
}

impl Editor {
    /// Takes in what has been saved, here or in another editor.
    pub(super) fn follow_disk(&mut self) {
        let project = &mut self.project;
        let loaded = project.watcher.poll();
        if loaded.is_some() || project.last_look.elapsed() > LOOK_AGAIN {
            project.last_look = Instant::now();
            let changed = project.workspace.refresh();
            self.take_changed_files(&changed, loaded.is_some());
        }
        loaded.into_iter().for_each(|loaded| self.take_game(loaded));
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
    pub(super) fn ask_to(&mut self, errand: Errand, context: &egui::Context) {
        self.commit_field();
        context.memory_mut(|memory| memory.stop_text_input());
        if self.errand.replace((errand, 2)).is_some_and(|(earlier, _)| earlier == Errand::Save) {
            self.save();
        }
    }

    pub(super) fn run_errand(&mut self) {
        self.errand.iter_mut().for_each(|(_, frames)| *frames -= 1);
        match self.errand.take_if(|(_, frames)| *frames == 0) {
            Some((Errand::Save, _)) => _ = self.save(),
            Some(_) if self.project.workspace.is_unsaved() => self.dialog = Some(Dialog::Close),
            Some(_) => self.is_closing = true,
            None => {}
        }
    }

    /// Says whether all is saved now.
    pub(super) fn save(&mut self) -> bool {
        self.dialog = None;
        recover(&self.project.folder.path).into_iter().for_each(|note| self.notices.tell(note));
        let changed = self.project.workspace.refresh();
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
        self.notices.tell(format!("Saved {}", count(changes.len(), "file")));
        true
    }
}
