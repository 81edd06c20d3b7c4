//! Makes, replaces and deletes files in a folder, all of them or none.
//!
//! Both versions of each file are first written to a staging folder, so that neither the change nor
//! its rollback needs disk space. Then the plan is written, which [`recover`](super::recover) reads
//! after a kill.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::disk::DiskFolder;
use super::output::{check_holds, failure, holds};
use super::place::{
    WRITERS, add_name, folder_of, make_folders, or_here, real_path, sync_folder, sync_folders_of,
};
use super::plan;
use super::temporary::{StagingFolder, Temporary, inherit, writable};
use crate::base::parallel;
use crate::content::format::{Change, is_inside};

#[derive(Debug)]
pub struct Unsaved {
    pub cause: String,
    /// Whether some file could not be put back, which leaves the rest to the next command.
    pub is_half_made: bool,
}

impl Unsaved {
    /// `nothing` says that nothing was done, in the caller's words.
    pub fn explained(&self, nothing: &str) -> String {
        let half = "only some files were changed, and the next wireplay command will finish or undo the change";
        format!("{}: {}", if self.is_half_made { half } else { nothing }, self.cause)
    }
}

/// Fails, and leaves every file as it was, if any of them does not hold its `old` bytes.
pub fn save_changes(folder: &Path, changes: &[Change]) -> Result<(), Unsaved> {
    if changes.iter().all(|change| change.old == change.new) {
        return Ok(());
    }
    let folder = or_here(folder);
    let prepared = Transaction::prepare(folder, changes);
    prepared.map_err(|cause| Unsaved { cause, is_half_made: false })?.carry_out()
}

/// Where the old and the new version of a plan's nth file wait. The old one of a file that is to be
/// deleted is the file itself, once it has been.
pub(super) fn staged(staging: &StagingFolder, index: usize) -> [PathBuf; 2] {
    ["old", "new"].map(|version| staging.path.join(format!("{index}.{version}")))
}

struct Transaction<'a> {
    staging: StagingFolder,
    steps: Vec<Step<'a>>,
}

struct Step<'a> {
    change: &'a Change,
    shown: PathBuf,
    /// A link is followed to change a file, but not to delete one.
    real: PathBuf,
    staged: [PathBuf; 2],
}

impl<'a> Transaction<'a> {
    fn prepare(folder: &Path, changes: &'a [Change]) -> Result<Self, String> {
        let folder = DiskFolder::new(folder);
        let in_folder = |error| failure(&folder.path, &error);
        let staging = StagingFolder::new(&folder.path).map_err(in_folder)?;
        let mut changes = Vec::from_iter(changes.iter().filter(|it| it.old != it.new));
        // Until a command has finished the change, an extra file is better than a missing one.
        changes.sort_by_key(|change| change.new.is_none());
        let (mut steps, mut seen) = (Vec::new(), BTreeMap::new());
        for change in changes {
            let step = Step::new(&folder, change, staged(&staging, steps.len()))?;
            match seen.insert(step.real.clone(), change) {
                None => steps.push(step),
                Some(other) if other.new == change.new => {}
                Some(other) => {
                    let (first, second) = (&other.path, &change.path);
                    return Err(format!(
                        "{first} and {second} are the same file, because of a link"
                    ));
                }
            }
        }
        let write = |step: &Step| step.write_staged().map_err(|error| failure(&step.shown, &error));
        parallel::map(&steps, WRITERS, write).into_iter().collect::<Result<(), _>>()?;
        let draft = staging.path.join("draft");
        let plan = plan::write(&Vec::from_iter(steps.iter().map(|step| step.change)));
        write_new(&draft, &plan, None).map_err(in_folder)?;
        steps.iter().try_for_each(|step| check_holds(&step.shown, step.change.old.as_deref()))?;
        fs::rename(draft, staging.plan()).map_err(in_folder)?;
        [&staging.path, &folder.path].into_iter().for_each(|folder| sync_folder(folder));
        Ok(Self { staging, steps })
    }

    fn carry_out(self) -> Result<(), Unsaved> {
        let (mut folders, mut outcome) = (Vec::new(), Ok(()));
        for (done, step) in self.steps.iter().enumerate() {
            let unchanged = check_holds(&step.shown, step.change.old.as_deref());
            let begun = done + usize::from(unchanged.is_ok());
            if let Err(cause) = unchanged.and_then(|()| step.take(&mut folders)) {
                let stuck = self.steps[..begun].iter().rev().filter(|step| step.undo().is_err());
                if stuck.count() > 0 {
                    return Err(Unsaved { cause, is_half_made: true });
                }
                folders.iter().rev().for_each(|folder| _ = fs::remove_dir(folder));
                outcome = Err(Unsaved { cause, is_half_made: false });
                break;
            }
        }
        sync_folders_of(self.steps.iter().map(|step| &step.real));
        // If the plan cannot be removed, the next command sees that it is complete.
        let _ = fs::remove_file(self.staging.plan());
        outcome
    }
}

impl<'a> Step<'a> {
    fn new(folder: &DiskFolder, change: &'a Change, staged: [PathBuf; 2]) -> Result<Self, String> {
        if !is_inside(&change.path) {
            return Err(format!("cannot write {}: it is outside the game's folder", change.path));
        }
        let shown = folder.place_to_write(&change.path)?;
        check_holds(&shown, change.old.as_deref())?;
        let real = match change.new {
            Some(_) => real_path(&shown),
            None => real_path(folder_of(&shown)).join(shown.file_name().unwrap_or_default()),
        };
        Ok(Self { change, shown, real, staged })
    }

    fn write_staged(&self) -> io::Result<()> {
        let (like, [old, new]) = (writable(&self.real)?, &self.staged);
        let Some(contents) = &self.change.new else { return Ok(()) };
        write_new(new, contents, like.as_ref())?;
        self.change.old.iter().try_for_each(|contents| write_new(old, contents, like.as_ref()))
    }

    fn take(&self, folders: &mut Vec<PathBuf>) -> Result<(), String> {
        let [old, new] = &self.staged;
        match (&self.change.old, &self.change.new) {
            (Some(_), Some(_)) => move_file(new, &self.real),
            (Some(_), None) => move_file(&self.real, old),
            (None, _) => make_folders(folder_of(&self.real), folders)
                .and_then(|()| move_to_free_name(new, &self.real)),
        }
        .map_err(|error| failure(&self.shown, &error))
    }

    /// A file that does not hold the new version was not reached, or has been saved by someone since.
    fn undo(&self) -> io::Result<()> {
        match self.change.old {
            _ if !holds(&self.shown, self.change.new.as_deref()) => Ok(()),
            Some(_) => move_file(&self.staged[0], &self.real),
            None => fs::remove_file(&self.real),
        }
    }
}

pub(super) fn write_new(path: &Path, contents: &[u8], like: Option<&Metadata>) -> io::Result<()> {
    let mut file = File::create_new(path)?;
    like.map_or(Ok(()), |like| inherit(&file, like))?;
    file.write_all(contents).and_then(|()| file.sync_all())
}

fn move_file(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to).or_else(|error| move_to_other_disk(error, from, to))
}

fn move_to_free_name(from: &Path, to: &Path) -> io::Result<()> {
    add_name(from, to).or_else(|error| move_to_other_disk(error, from, to))?;
    let _ = fs::remove_file(from);
    Ok(())
}

/// A part of a game may be mounted from elsewhere.
fn move_to_other_disk(refusal: io::Error, from: &Path, to: &Path) -> io::Result<()> {
    if refusal.kind() != io::ErrorKind::CrossesDevices {
        return Err(refusal);
    }
    let copy = Temporary::new(folder_of(to))?;
    inherit(&copy.file, &from.metadata()?)?;
    copy.holding(&fs::read(from)?)?.replace(to)?;
    fs::remove_file(from)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::content::format::GraphKind;
    use crate::tools::edit::{Edit, Workspace};

    const GAME: &str = r#"{ "format": 1, "name": "Game" }"#;
    const MAIN: &str = r#"{ "format": 1, "component": "Main", "nodes": {} }"#;

    fn game() -> (tempfile::TempDir, Workspace) {
        let folder = tempfile::tempdir().unwrap();
        let disk = DiskFolder::new(folder.path());
        fs::create_dir(folder.path().join("components")).unwrap();
        disk.replace("game.json", None, GAME.as_bytes()).unwrap();
        disk.replace("components/main.json", None, MAIN.as_bytes()).unwrap();
        (folder, Workspace::open(Arc::new(disk)).unwrap())
    }

    fn edited_game() -> (tempfile::TempDir, Workspace) {
        let (folder, mut workspace) = game();
        let (path, kind) = ("functions/deep/jump.json".into(), GraphKind::Function);
        let edits = vec![
            Edit::set("game.json", &["name"], Some("New".into())),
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
                assert!(error.cause.contains("has changed on disk"), "{error:?}");
                assert_eq!(everything(folder.path()), before);
                workspace.refresh();
            }
        }
    }

    #[test]
    fn a_read_only_file_stops_the_save() {
        let (folder, workspace) = edited_game();
        let game = folder.path().join("game.json");
        let mut permissions = game.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(game, permissions).unwrap();
        let before = everything(folder.path());
        let error = save_changes(folder.path(), &workspace.changes()).unwrap_err();
        assert!(error.cause.contains("read-only"), "{error:?}");
        assert_eq!(everything(folder.path()), before);
    }

    #[test]
    fn a_file_that_changes_at_the_last_moment_has_the_earlier_ones_put_back() {
        let (folder, workspace) = edited_game();
        let (before, changes) = (everything(folder.path()), workspace.changes());
        let transaction = Transaction::prepare(folder.path(), &changes).unwrap();
        let last = transaction.steps.last().unwrap().real.clone();
        let old = fs::read(&last).unwrap();
        fs::write(&last, "saved").unwrap();
        assert!(!transaction.carry_out().unwrap_err().is_half_made);
        assert_eq!(fs::read_to_string(&last).unwrap(), "saved");
        fs::write(&last, old).unwrap();
        assert_eq!(everything(folder.path()), before);
    }

    #[cfg(unix)]
    #[test]
    fn two_names_of_one_file_cannot_be_given_different_contents() {
        let (folder, _) = game();
        std::os::unix::fs::symlink("game.json", folder.path().join("link.json")).unwrap();
        let change = |path: &str, new: &str| Change {
            path: path.into(),
            old: Some(GAME.into()),
            new: Some(new.into()),
        };
        let save = |new| {
            save_changes(folder.path(), &[change("game.json", "a"), change("link.json", new)])
        };
        assert!(save("b").unwrap_err().cause.contains("the same file"));
        save("a").unwrap();
        assert_eq!(fs::read_to_string(folder.path().join("link.json")).unwrap(), "a");
    }
}
