//! Finishes or undoes a change to several files that was cut short.

use std::fs;
use std::path::Path;

use super::changes::{save_changes, staged};
use super::disk::read_limited;
use super::output::holds;
use super::place::{or_here, real_path};
use super::plan;
use super::temporary::{StagingFolder, clear_abandoned};
use crate::base::words::listed;
use crate::content::format::{Change, GIT_ATTRIBUTES_FILE, is_inside, is_litter};

const MAX_PLAN_BYTES: usize = 512 << 20;

/// Clears away what killed commands have left in a folder. Gives a line for each change of theirs
/// that was half made. No file that has changed since is written over.
pub fn recover(folder: &Path) -> Vec<String> {
    let folder = or_here(folder);
    let tell = |staging: StagingFolder| {
        let outcome = resume(folder, &staging).unwrap_or_else(|why| {
            let staging = staging.path.display();
            Some(format!("could not be finished or undone: {why}. Check the files by hand, and then delete {staging}"))
        });
        Some(format!("a change to {} was interrupted, and {}", folder.display(), outcome?))
    };
    clear_abandoned(folder).into_iter().filter_map(tell).collect()
}

/// The files of a plan that its change has reached, or those that it has not.
#[derive(Default)]
struct Side {
    untouched: Vec<Change>,
    /// The paths of those that someone has changed since.
    edited: Vec<String>,
}

impl Side {
    fn is_empty(&self) -> bool {
        self.untouched.is_empty() && self.edited.is_empty()
    }
}

/// Says what was done, unless the change had been made whole or not at all.
fn resume(folder: &Path, staging: &StagingFolder) -> Result<Option<String>, String> {
    let [done, waiting] = sort_files(folder, staging)?;
    let names = |paths: &[String]| listed(paths.iter().map(String::as_str));
    let (changes, outcome) = if done.is_empty() || waiting.is_empty() {
        (Vec::new(), None)
    } else if waiting.edited.is_empty() {
        (waiting.untouched, Some("has now been finished".into()))
    } else if done.edited.is_empty() {
        let back = |Change { path, old, new }| Change { path, old: new, new: old };
        let outcome =
            format!("has been undone, because {} had been edited since", names(&waiting.edited));
        (done.untouched.into_iter().map(back).collect(), Some(outcome))
    } else {
        let (with, without) = (names(&done.edited), names(&waiting.edited));
        return Err(format!(
            "the change reached {with} but not {without}, and both have been edited since"
        ));
    };
    save_changes(folder, &changes).map_err(|unsaved| unsaved.cause)?;
    let _ = fs::remove_file(staging.plan());
    Ok(outcome)
}

fn sort_files(folder: &Path, staging: &StagingFolder) -> Result<[Side; 2], String> {
    let changes = plan::read(&read_limited(&staging.plan(), MAX_PLAN_BYTES)?)
        .filter(|changes| changes.iter().all(|change| is_allowed(folder, change)))
        .ok_or("the record of the change is damaged")?;
    let [mut done, mut waiting] = [Side::default(), Side::default()];
    for (index, change) in changes.into_iter().enumerate() {
        let [old, new] = staged(staging, index).map(|path| path.symlink_metadata().is_ok());
        let was_reached = if change.new.is_some() { !new } else { old };
        match folder.join(&change.path) {
            path if holds(&path, change.new.as_deref()) => done.untouched.push(change),
            path if holds(&path, change.old.as_deref()) => waiting.untouched.push(change),
            _ if was_reached => done.edited.push(change.path),
            _ => waiting.edited.push(change.path),
        }
    }
    Ok([done, waiting])
}

fn is_allowed(folder: &Path, change: &Change) -> bool {
    let path = folder.join(&change.path);
    let makes_attributes = change.path == GIT_ATTRIBUTES_FILE && change.old.is_none();
    (makes_attributes && !path.is_symlink()) || is_visible_game_path(folder, &change.path)
}

/// A plan may have come with a stranger's game, and must reach neither `.git` nor anything outside.
fn is_visible_game_path(folder: &Path, path: &str) -> bool {
    let is_plain =
        |inner: &Path| inner.iter().all(|part| part == "." || !is_litter(&part.to_string_lossy()));
    is_inside(path)
        && is_plain(Path::new(path))
        && real_path(&folder.join(path)).strip_prefix(real_path(folder)).is_ok_and(is_plain)
}
