//! Keeping the editor and the disk in step: saving, reloading, backups and closing.

use std::io::Write;
use std::time::{Duration, Instant};

use egui::Context;

use super::backups::BackupOffer;
use super::notices::Banner;
use super::panels::ReportTab;
use super::session::first_error;
use super::{Dialog, Editor, style};
use crate::base::Report;
use crate::base::words::{count, listed, printable};
use crate::content::format::{Change, is_json};
use crate::game::Game;
use crate::platform::files::{Backup, recover, save_changes};
use crate::tools::form::Form;

/// How often the files are read again, in case the watcher missed a change.
const RESCAN_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq)]
pub enum PendingAction {
    Save,
    Close,
    /// A signal has asked the program to exit.
    Exit,
}

impl Editor {
    /// Loads what has been saved, here or by another program, and reports a failed backup.
    pub(super) fn watch_disk(&mut self) {
        let loaded = self.project.poll_watcher();
        if loaded.is_some() || self.project.last_scan.elapsed() > RESCAN_INTERVAL {
            self.rescan();
        }
        loaded.into_iter().for_each(|loaded| self.reload_game(loaded));
        let failure = self.project.backup_writer.failure();
        if let Some(cause) = failure.as_ref().filter(|_| self.project.backup_failure.is_none()) {
            self.notices.error(format!("Your unsaved work has no backup, so save often: {cause}"));
        }
        self.project.backup_failure = failure;
    }

    pub(super) fn rescan(&mut self) {
        self.project.last_scan = Instant::now();
        // Reloading a file closes the field, so it waits for what is being typed there.
        if !self.canvas.field.as_ref().is_some_and(|field| field.is_changed()) {
            let changed = self.project.rescan();
            self.show_changed_files(&changed);
        }
        // This also retries a backup that has failed.
        self.project.back_up();
    }

    fn show_changed_files(&mut self, changed: &[String]) {
        if !changed.is_empty() {
            self.files.forget_auto_layout(changed);
            self.refresh();
            let is_merged = changed.iter().any(|it| self.project.workspace.differs_from_disk(it));
            let ending = if is_merged { ", and kept your unsaved edits" } else { "" };
            self.notices.info(format!("Reloaded {} from disk{ending}", changed.join(", ")));
        }
        self.ask_about_conflicts();
    }

    pub(super) fn ask_about_conflicts(&mut self) {
        let workspace = &self.project.workspace;
        // An open question is put afresh, since the file may have changed again.
        if matches!(self.dialog, None | Some(Dialog::Conflict(..))) {
            self.dialog = workspace.conflicts().into_iter().next().map(|path| {
                let disagreements = workspace.disagreements(&path);
                Dialog::Conflict(path, disagreements)
            });
        }
    }

    pub(super) fn reload_game(&mut self, loaded: Result<Game, Report>) {
        let outcome = match loaded {
            Ok(game) => {
                self.session.reload(game, &self.project.folder).map_err(|it| first_error(&it))
            }
            Err(report) => {
                self.reports.open = Some(ReportTab::Problems);
                let errors = count(report.errors, "error");
                Err(format!("the saved files have {errors}. {}", first_error(&report)))
            }
        };
        match outcome.map(|notes| notes.join("; ")) {
            Ok(notes) if notes.is_empty() => self.notices.info("The game has been reloaded"),
            Ok(notes) => self.notices.info(format!("The game has been reloaded: {notes}")),
            Err(cause) => self.notices.error(format!("The game has not been reloaded: {cause}")),
        }
    }

    /// The action waits, because a text box returns its text only a frame after it loses focus.
    pub(super) fn request(&mut self, action: PendingAction, context: &Context) {
        if let Some(command) = self.canvas.commit_field(&self.files.graph, &self.project) {
            self.run(command, context);
        }
        if let Some(Dialog::Prompt(prompt)) = self.dialog.take_if(|it| it.is_comment()) {
            self.submit(prompt, context);
        }
        context.memory_mut(|memory| memory.stop_text_input());
        if let Some((PendingAction::Save, _)) = self.pending.replace((action, 2)) {
            self.save();
        }
    }

    pub(super) fn run_pending(&mut self) {
        self.pending.iter_mut().for_each(|(_, frames)| *frames -= 1);
        match self.pending.take_if(|(_, frames)| *frames == 0) {
            Some((PendingAction::Save, _)) if self.save() => {
                self.warn_of_debugger_values();
                self.offer_backup();
            }
            Some((PendingAction::Close, _)) => self.close(),
            Some((PendingAction::Exit, _)) => self.exit(),
            _ => {}
        }
    }

    /// Returns whether everything is saved now.
    pub(super) fn save(&mut self) -> bool {
        self.dialog = None;
        recover(&self.project.folder.path).into_iter().for_each(|note| self.notices.info(note));
        let changed = self.project.workspace.refresh();
        self.project.workspace.raise_conflicts();
        self.show_changed_files(&changed);
        let changes = self.project.workspace.changes();
        if self.dialog.is_some() || changes.is_empty() {
            return self.dialog.is_none();
        }
        if let Err(unsaved) = save_changes(&self.project.folder.path, &changes) {
            self.notices.error(unsaved.explained("nothing was saved"));
            return false;
        }
        self.project.workspace.mark_saved();
        self.project.back_up();
        self.notices.info(format!("Saved {}", count(changes.len(), "file")));
        true
    }

    /// Uses a banner, since the toast about the reload would soon replace another toast.
    fn warn_of_debugger_values(&mut self) {
        let (tried, project) = (&self.state_tabs.tried, &self.project);
        let form = tried.first().and_then(|_| Form::new(&project.workspace, &project.analysis));
        let unkept = tried.iter().filter(|it| form.as_ref().is_none_or(|form| !it.is_kept(form)));
        let names = Vec::from_iter(unkept.map(|it| it.name.as_str()));
        if !names.is_empty() {
            let text = format!(
                "Not saved: {}. A value typed in the debugger is for this play only, until you \
                 press Keep under the variables.",
                listed(names.into_iter())
            );
            self.notices.banner = Some(Banner::new(text, style::WARNING));
        }
    }

    pub(super) fn offer_backup(&mut self) {
        if self.dialog.is_none() {
            let Self { project, notices, .. } = self;
            let on_skip =
                || notices.info("Another backup of the same files will be offered when you save");
            self.dialog = BackupOffer::find(project, on_skip).map(Dialog::Backup);
        }
    }

    pub(super) fn restore(&mut self, changes: Vec<Change>, backup: Option<Backup>) {
        let paths = Vec::from_iter(changes.iter().map(|change| change.path.clone()));
        self.project.workspace.restore(changes);
        self.project.backup_writer.keep(self.project.workspace.changes(), backup);
        self.refresh();
        paths.iter().filter(|path| is_json(path)).take(1).for_each(|path| self.reveal(path, None));
        self.notices.info(format!("Restored the unsaved work in {}", count(paths.len(), "file")));
    }

    /// Returns false if a test was being made and could not be saved.
    fn wait_for_test(&mut self) -> bool {
        let Some(outcome) = self.session.wait_for_test(&self.project.folder) else { return true };
        self.notices.banner = Some(Banner::outcome(&outcome));
        outcome.is_ok()
    }

    fn close(&mut self) {
        let can_close = self.wait_for_test();
        if self.project.workspace.is_unsaved() {
            self.dialog = Some(Dialog::Close);
        } else {
            self.is_closing = can_close;
        }
    }

    /// Handles a signal. The edits are backed up when this returns; a text box's text follows later.
    pub(super) fn interrupt(&mut self, context: &Context) {
        self.request(PendingAction::Exit, context);
        self.project.back_up();
        self.project.backup_writer.wait();
    }

    /// Exits without asking, unless that would lose work.
    fn exit(&mut self) {
        self.wait_for_test();
        self.project.back_up();
        self.project.backup_writer.wait();
        let note = match self.project.backup_writer.failure() {
            Some(cause) => {
                self.close();
                format!("the editor stays open, because its unsaved work has no backup: {cause}")
            }
            None => {
                self.is_closing = true;
                "the editor will offer to restore the unsaved work when you next open this game"
                    .into()
            }
        };
        if self.project.workspace.is_unsaved() {
            // The terminal may have gone.
            let _ = writeln!(std::io::stderr(), "note: {}", printable(&note));
        }
    }
}
