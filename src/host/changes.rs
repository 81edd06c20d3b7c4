//! Saves an editor's changes: makes, replaces and deletes files, all of them or none.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::disk::{DiskFolder, read_limited};
use super::output::temporary_in;
use super::transaction::{Replacement, failure, replace_all};
use crate::authoring::edit::Change;
use crate::format::is_inside;

/// Something done to the disk, with what it takes to put it back.
enum Done {
    MadeFolder(PathBuf),
    MadeFile(PathBuf),
    /// The file lies at the temporary path, and goes when that is dropped.
    Deleted(PathBuf, TempPath),
}

/// Fails, and leaves every file as it was, if any of them does not hold its `old` bytes.
pub fn save_changes(folder: &Path, changes: &[Change]) -> Result<(), String> {
    let folder = DiskFolder::new(folder);
    let mut placed = Vec::new();
    for change in changes {
        if !is_inside(&change.path) {
            return Err(format!("cannot write {}: it is outside the game's folder", change.path));
        }
        let path = folder.place_to_write(&change.path)?;
        check_holds(&path, change.old.as_deref())?;
        placed.push((path, change));
    }
    let mut done = Vec::new();
    carry_out(placed, &mut done).map_err(|mut message| {
        for stuck in done.into_iter().rev().filter_map(|done| put_back(done).err()) {
            message += &format!("; and one change could not be undone: {stuck}");
        }
        message
    })
}

fn check_holds(path: &Path, old: Option<&[u8]>) -> Result<(), String> {
    let is_unchanged = match old {
        Some(old) => read_limited(path, old.len()).is_ok_and(|bytes| bytes == old),
        None => path.symlink_metadata().is_err(),
    };
    match is_unchanged {
        true => Ok(()),
        false => Err(format!("{} has changed on disk since it was read", path.display())),
    }
}

fn carry_out(placed: Vec<(PathBuf, &Change)>, done: &mut Vec<Done>) -> Result<(), String> {
    let mut replacements = Vec::new();
    for (path, change) in placed.into_iter().filter(|(_, change)| change.old != change.new) {
        match (&change.old, &change.new) {
            (Some(old), Some(new)) => {
                replacements.push(Replacement { path, old: old.clone(), new: new.clone() })
            }
            (None, Some(new)) => make(&path, new, done).map_err(|error| failure(&path, &error))?,
            (old, None) => {
                check_holds(&path, old.as_deref())?;
                let aside = set_aside(&path).map_err(|error| failure(&path, &error))?;
                done.push(Done::Deleted(path, aside));
            }
        }
    }
    // Last, because it puts its own files back if it fails.
    replace_all(&replacements)
}

fn make(path: &Path, bytes: &[u8], done: &mut Vec<Done>) -> io::Result<()> {
    let is_missing = |folder: &&Path| folder.symlink_metadata().is_err();
    let missing: Vec<&Path> = path.ancestors().skip(1).take_while(is_missing).collect();
    for folder in missing.into_iter().rev() {
        fs::create_dir(folder)?;
        done.push(Done::MadeFolder(folder.into()));
    }
    let (mut file, temporary) = temporary_in(path.parent().unwrap_or(path))?;
    file.write_all(bytes)?;
    file.sync_all()?;
    temporary.persist_noclobber(path)?;
    done.push(Done::MadeFile(path.into()));
    Ok(())
}

fn set_aside(path: &Path) -> io::Result<TempPath> {
    if path.metadata()?.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let (_, aside) = temporary_in(path.parent().unwrap_or(path))?;
    fs::rename(path, &aside)?;
    Ok(aside)
}

fn put_back(done: Done) -> Result<(), String> {
    match done {
        Done::MadeFolder(path) => fs::remove_dir(&path).map_err(|error| failure(&path, &error)),
        Done::MadeFile(path) => fs::remove_file(&path).map_err(|error| failure(&path, &error)),
        Done::Deleted(path, aside) => aside.persist_noclobber(&path).map_err(|mut stuck| {
            stuck.path.disable_cleanup(true);
            format!("{}; it is kept as {}", failure(&path, &stuck.error), stuck.path.display())
        }),
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::authoring::edit::{Edit, Workspace};
    use crate::format::GraphKind;

    const GAME: &str = r#"{ "format": 1, "name": "Game" }"#;
    const MAIN: &str = r#"{ "format": 1, "component": "Main", "nodes": {} }"#;

    fn game() -> (tempfile::TempDir, Workspace) {
        let folder = tempfile::tempdir().unwrap();
        let disk = DiskFolder::new(folder.path());
        fs::create_dir(folder.path().join("components")).unwrap();
        disk.write("game.json", GAME.as_bytes()).unwrap();
        disk.write("components/main.json", MAIN.as_bytes()).unwrap();
        (folder, Workspace::open(Arc::new(disk)).unwrap())
    }

    fn edited_game() -> (tempfile::TempDir, Workspace) {
        let (folder, mut workspace) = game();
        let (path, kind) = ("functions/deep/jump.json".into(), GraphKind::Function);
        let edits = vec![
            Edit::Set { path: "game.json".into(), at: vec!["name".into()], value: "New".into() },
            Edit::MakeGraph { path, kind, name: "Jump".into() },
            Edit::DeleteGraph { path: "components/main.json".into() },
        ];
        workspace.apply(edits).unwrap();
        (folder, workspace)
    }

    /// Every file and folder, hidden or not, with its text.
    fn everything(folder: &Path) -> Vec<(PathBuf, String)> {
        let mut all = Vec::new();
        for path in fs::read_dir(folder).into_iter().flatten().map(|it| it.unwrap().path()) {
            all.extend(everything(&path));
            all.push((path.clone(), fs::read_to_string(path).unwrap_or_default()));
        }
        all.sort();
        all
    }

    #[test]
    fn saving_with_no_edit_touches_no_file() {
        let (folder, workspace) = game();
        let time = || folder.path().join("game.json").metadata().unwrap().modified().unwrap();
        let before = (everything(folder.path()), time());
        assert_eq!(workspace.changes(), []);
        save_changes(folder.path(), &workspace.changes()).unwrap();
        assert_eq!((everything(folder.path()), time()), before);
    }

    #[test]
    fn files_are_made_replaced_and_deleted_and_undo_works_across_the_save() {
        let (folder, mut workspace) = edited_game();
        let read = |path| fs::read_to_string(folder.path().join(path)).ok();
        save_changes(folder.path(), &workspace.changes()).unwrap();
        workspace.mark_saved();
        assert_eq!(read("game.json").unwrap(), GAME.replace("Game", "New"));
        assert!(read("functions/deep/jump.json").unwrap().contains("flow_in"));
        assert_eq!(everything(folder.path()).len(), 5);
        assert!(workspace.refresh().is_empty() && !workspace.is_unsaved());

        workspace.undo();
        save_changes(folder.path(), &workspace.changes()).unwrap();
        assert_eq!(read("game.json").unwrap(), GAME);
        assert_eq!(read("components/main.json").unwrap(), MAIN);
        assert_eq!(read("functions/deep/jump.json"), None);
    }

    #[test]
    fn a_file_that_changed_on_disk_stops_the_save_even_once_that_is_known() {
        for path in ["game.json", "components/main.json", "functions/deep/jump.json"] {
            let (folder, mut workspace) = edited_game();
            let path = folder.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "{}").unwrap();
            let before = everything(folder.path());
            for _ in 0..2 {
                let error = save_changes(folder.path(), &workspace.changes()).unwrap_err();
                assert!(error.contains("has changed on disk"), "{error}");
                assert_eq!(everything(folder.path()), before);
                workspace.refresh();
            }
        }
    }

    #[test]
    fn a_failure_part_way_puts_everything_back() {
        let (folder, workspace) = edited_game();
        let game = folder.path().join("game.json");
        let mut permissions = game.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(game, permissions).unwrap();
        let before = everything(folder.path());
        let error = save_changes(folder.path(), &workspace.changes()).unwrap_err();
        assert!(error.contains("read-only"), "{error}");
        assert_eq!(everything(folder.path()), before);
    }
}
