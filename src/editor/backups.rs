//! The dialog that offers to restore the work that an earlier editor left unsaved.

use std::time::Duration;

use egui::{ScrollArea, Ui};

use super::dialogs::buttons;
use super::widgets::{caution, dim, tinted};
use super::{Command, Commands, Project, style};
use crate::base::words::{count, printable};
use crate::content::format::Change;
use crate::platform::files::Backup;

pub struct BackupOffer {
    /// `None` once it has been restored.
    backup: Option<Backup>,
    /// The unsaved changes, each with whether its file has since changed on disk; or the read error.
    changes: Result<Vec<(Change, bool)>, String>,
    age: Duration,
}

impl BackupOffer {
    /// Finds the newest backup that was left behind. One that would replace unsaved work is skipped
    /// until that has been saved.
    pub fn find(project: &mut Project, mut on_skip: impl FnMut()) -> Option<Self> {
        let Project { backups, workspace, .. } = project;
        let unsaved = |change: Change| {
            let saved = workspace.read_saved(&change.path);
            let is_stale = saved != change.old;
            (saved != change.new).then_some((change, is_stale))
        };
        for backup in backups.abandoned() {
            let changes =
                backup.read().map(|it| Vec::from_iter(it.into_iter().filter_map(unsaved)));
            match &changes {
                Ok(changes) if changes.is_empty() => _ = backup.remove(),
                Ok(changes)
                    if changes.iter().any(|(it, _)| workspace.differs_from_disk(&it.path)) =>
                {
                    on_skip()
                }
                _ => {
                    backups.pass(&backup);
                    let age =
                        backup.time().and_then(|time| time.elapsed().ok()).unwrap_or_default();
                    return Some(Self { backup: Some(backup), changes, age });
                }
            }
        }
        None
    }

    /// Returns whether it has been answered.
    pub fn show(&mut self, ui: &mut Ui, commands: &mut Commands) -> bool {
        let Some(backup) = &self.backup else { return true };
        let age = ago(self.age);
        let labels: &[&str] = match &self.changes {
            Ok(changes) => {
                ui.heading("Restore unsaved work?");
                ui.label(format!("The editor closed without saving these edits, made {age}."));
                ScrollArea::vertical().max_height(200.0).show(ui, |ui| {
                    changes.iter().for_each(|(change, is_stale)| list(ui, change, *is_stale));
                });
                ui.label(dim("Restoring changes no file until you save."));
                &["Restore", "Not now", "Discard"]
            }
            Err(cause) => {
                ui.heading("A backup cannot be read");
                ui.label(format!("The editor backed up unsaved work {age} in this file:"));
                ui.colored_label(style::TEXT, backup.path.display().to_string());
                let words = format!("It cannot be restored: {}.", printable(cause));
                ui.colored_label(style::ERROR, words);
                &["Not now", "Discard"]
            }
        };
        ui.label(dim("If you choose Not now, you are asked again when you next open this game."));
        let Some(pressed) = buttons(ui, labels, true) else { return false };
        match (labels[pressed], &mut self.changes) {
            ("Restore", Ok(changes)) => {
                let changes = changes.drain(..).map(|(it, _)| it).collect();
                commands.push(Command::Restore(changes, self.backup.take()));
            }
            ("Discard", _) => commands.extend(backup.remove().err().map(Command::Fail)),
            _ => {}
        }
        true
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
        let words = "This file has since changed on disk. Your edits will be merged with that.";
        caution(ui, words);
    }
}

fn ago(age: Duration) -> String {
    let units = [("day", 86_400), ("hour", 3600), ("minute", 60)];
    let unit = units.into_iter().find(|(_, seconds)| age.as_secs() >= *seconds);
    unit.map_or("a moment ago".into(), |(name, seconds)| {
        format!("{} ago", count((age.as_secs() / seconds) as usize, name))
    })
}
