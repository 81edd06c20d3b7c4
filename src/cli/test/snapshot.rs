//! What is done about a snapshot that a run does not match.

use std::path::PathBuf;

use super::Suite;
use super::outcome::difference;
use crate::base::words::printable;
use crate::content::format::Folder;
use crate::platform::files::write_under_name;
use crate::tools::testing::files::new_picture_path;
use crate::tools::testing::{Failure, Mismatch, Outcome, Policy};

impl Suite<'_> {
    /// Accepts a test's mismatches, makes failures of them, or leaves them for the review.
    pub(super) fn settle(&self, outcome: &mut Outcome) {
        outcome.matching_pictures.iter().for_each(|path| self.remove_new_picture(path));
        let is_acceptable = outcome.is_acceptable();
        for mismatch in std::mem::take(&mut outcome.mismatches) {
            match self.policy {
                Policy::Update if is_acceptable => _ = self.accept(&mismatch, outcome),
                Policy::Review if is_acceptable => outcome.mismatches.push(mismatch),
                _ => {
                    let is_changed = mismatch.old.is_some();
                    let picture = is_changed.then(|| self.write_new_picture(&mismatch)).flatten();
                    outcome.failures.push(self.failure(&mismatch, picture));
                }
            }
        }
    }

    /// Writes the snapshot, unless it has changed since it was compared. Gives whether it did.
    pub(super) fn accept(&self, mismatch: &Mismatch, outcome: &mut Outcome) -> bool {
        let Mismatch { path, old, new, .. } = mismatch;
        // Both flags that accept are refused for a game that is not on disk.
        let Some(folder) = self.found.on_disk() else { return false };
        if let Err(cause) = folder.replace(path, old.as_deref(), new) {
            outcome.failures.push(Failure::Message(cause));
            return false;
        }
        self.folder.note_written(path, new);
        self.remove_new_picture(path);
        outcome.is_updated = true;
        true
    }

    /// `new_picture` is where this run's picture can be seen.
    pub(super) fn failure(&self, mismatch: &Mismatch, new_picture: Option<PathBuf>) -> Failure {
        let shown = printable(&self.folder.shown(&mismatch.path)).into_owned();
        let (mut text, advice) = match &mismatch.difference {
            None => (
                format!("there is no snapshot {shown} yet"),
                "run again with `--review` to see it and accept it, or with `--update` to write it",
            ),
            Some(found) => (
                format!("{shown} {}", difference(found)),
                "if the change is intended, run again with `--review` or `--update`",
            ),
        };
        text.extend(new_picture.map(|path| format!("\nthe new picture is {}", path.display())));
        text.extend((self.policy == Policy::Compare).then(|| format!("\n{advice}")));
        Failure::Message(text)
    }

    /// Writes this run's picture beside the snapshot, if it is a picture, and gives its path.
    pub(super) fn write_new_picture(&self, mismatch: &Mismatch) -> Option<PathBuf> {
        self.new_picture(&mismatch.path).filter(|it| write_under_name(it, &mismatch.new).is_ok())
    }

    pub(super) fn remove_new_picture(&self, snapshot: &str) {
        let _ = self.new_picture(snapshot).map(std::fs::remove_file);
    }

    fn new_picture(&self, snapshot: &str) -> Option<PathBuf> {
        Some(self.found.on_disk()?.path.join(new_picture_path(snapshot)?))
    }
}
