//! Offering back the work that an editor left unsaved, and ending without losing any.

use std::io::Write;
use std::time::Duration;

use egui::{Context, RichText, ScrollArea, Ui};

use super::dialogs::{Dialog, buttons};
use super::project::PendingAction;
use super::widgets::{dim, tinted};
use super::{Editor, style};
use crate::base::words::{count, printable};
use crate::content::format::Change;
use crate::platform::files::Backup;

pub struct Offer {
    /// `None` once it has been restored.
    backup: Option<Backup>,
    /// What the disk lacks, each with whether its file has changed there since; or why that is unknown.
    changes: Result<Vec<(Change, bool)>, String>,
    age: Duration,
}

impl Editor {
    /// Asks about the newest backup that has been left behind. One that would replace unsaved work
    /// waits until that has been saved.
    pub(super) fn offer_backup(&mut self) {
        if self.dialog.is_some() {
            return;
        }
        let workspace = &self.project.workspace;
        let lacking = |change: Change| {
            let saved = workspace.read_saved(&change.path);
            let is_stale = saved != change.old;
            (saved != change.new).then_some((change, is_stale))
        };
        for backup in self.project.backups.abandoned() {
            let changes =
                backup.read().map(|it| Vec::from_iter(it.into_iter().filter_map(lacking)));
            match &changes {
                Ok(changes) if changes.is_empty() => _ = backup.remove(),
                Ok(changes)
                    if changes.iter().any(|(it, _)| workspace.differs_from_disk(&it.path)) =>
                {
                    self.notices
                        .tell("Another backup of the same files will be offered when you save");
                }
                _ => {
                    self.project.backups.pass(&backup);
                    let age =
                        backup.time().and_then(|time| time.elapsed().ok()).unwrap_or_default();
                    self.dialog = Some(Dialog::Offer(Offer { backup: Some(backup), changes, age }));
                    return;
                }
            }
        }
    }

    pub(super) fn ask_about_backup(&mut self, ui: &mut Ui, offer: &mut Offer) -> bool {
        let Some(backup) = &offer.backup else { return true };
        let labels: &[&str] = match &offer.changes {
            Ok(changes) => {
                ui.heading("Restore unsaved work?");
                ui.label(format!(
                    "The editor ended without saving these edits, made {}.",
                    ago(offer.age)
                ));
                ScrollArea::vertical().max_height(200.0).show(ui, |ui| {
                    changes.iter().for_each(|(change, is_stale)| list(ui, change, *is_stale));
                });
                ui.label(dim("Restoring changes no file until you save."));
                &["Restore", "Not now", "Discard"]
            }
            Err(cause) => {
                ui.heading("A backup cannot be read");
                ui.label(format!("The editor kept unsaved work {} in this file:", ago(offer.age)));
                ui.label(RichText::new(backup.path.display().to_string()).color(style::TEXT));
                let words = format!("It cannot be restored: {}.", printable(cause));
                ui.label(RichText::new(words).color(style::ERROR));
                &["Not now", "Discard"]
            }
        };
        ui.label(dim("With Not now, you are asked again when you next open this game."));
        let Some(pressed) = buttons(ui, labels, true) else { return false };
        match (labels[pressed], &mut offer.changes) {
            ("Restore", Ok(changes)) => {
                self.restore(changes.drain(..).map(|(it, _)| it).collect(), offer.backup.take())
            }
            ("Discard", _) => backup.remove().unwrap_or_else(|cause| self.notices.refuse(cause)),
            _ => {}
        }
        true
    }

    fn restore(&mut self, changes: Vec<Change>, backup: Option<Backup>) {
        let paths = Vec::from_iter(changes.iter().map(|change| change.path.clone()));
        self.project.workspace.restore(changes);
        self.project.backup_writer.keep(self.project.workspace.changes(), backup);
        self.read_back();
        paths.iter().take(1).for_each(|path| self.open_file(path));
        self.notices.tell(format!("Restored the unsaved work in {}", count(paths.len(), "file")));
    }

    pub(super) fn hear_backup_writer(&mut self) {
        let failure = self.project.backup_writer.failure();
        if let Some(cause) = failure.as_ref().filter(|_| self.backup_failure.is_none()) {
            self.notices.refuse(format!("Your unsaved work has no backup, so save often: {cause}"));
        }
        self.backup_failure = failure;
    }

    /// Answers a signal. The edits are safe when this returns, and what is in a box follows.
    pub(super) fn interrupt(&mut self, context: &Context) {
        self.ask_to(PendingAction::End, context);
        self.project.back_up();
        self.project.backup_writer.wait();
    }

    /// Ends without a question, unless that would lose work.
    pub(super) fn end(&mut self) {
        self.wait_for_test();
        self.project.back_up();
        self.project.backup_writer.wait();
        let words = match self.project.backup_writer.failure() {
            Some(cause) => {
                self.close();
                format!("the editor stays open, as its unsaved work has no backup: {cause}")
            }
            None => {
                self.is_closing = true;
                "the unsaved work will be offered back when this game is next edited".into()
            }
        };
        if self.project.workspace.is_unsaved() {
            // The terminal may have gone.
            let _ = writeln!(std::io::stderr(), "note: {}", printable(&words));
        }
    }
}

fn list(ui: &mut Ui, Change { path, old, new }: &Change, is_stale: bool) {
    let what = match (old, new) {
        (_, None) => "deleted",
        (None, _) => "new",
        _ => "changed",
    };
    ui.label(tinted(&[(&printable(path), style::TEXT), (what, style::DIM)]));
    if is_stale {
        let words = "It has changed on disk since. You will choose which version to keep.";
        ui.label(RichText::new(words).color(style::WARNING).small());
    }
}

fn ago(age: Duration) -> String {
    let units = [("day", 86_400), ("hour", 3600), ("minute", 60)];
    let unit = units.into_iter().find(|(_, seconds)| age.as_secs() >= *seconds);
    unit.map_or("a moment ago".into(), |(name, seconds)| {
        format!("{} ago", count((age.as_secs() / seconds) as usize, name))
    })
}
