//! The editor's two writers, under a failed write, a full disk, a lost disk and a kill.

#[path = "../../tests/safety/loss/sweep.rs"]
mod sweep;

use std::path::Path;
use std::process::Command;
use std::{env, fs, thread};

use super::{Editor, GAME_FILE, Project, Session};
use crate::content::format::GraphKind;
use crate::platform::files::{Backups, DiskFolder, load_with_reads, recover};
use crate::tools::edit::Edit;
use sweep::Sweep;

const IS_CHILD: &str = "WIREPLAY_TEST_EDITOR";

/// Runs the calling test again in other processes, where it only does its `work` in an editor. That
/// gives what the editor said if it failed.
fn is_all_or_none(work: fn(&mut Editor) -> Result<(), String>) {
    if env::var_os(IS_CHILD).is_some() {
        let folder = DiskFolder::new(Path::new("."));
        let ((game, reads), mut session) = (load_with_reads(&folder), Session::default());
        session.start(game.unwrap(), &folder).unwrap();
        let backups = Backups::new(None, &folder.path);
        let outcome =
            work(&mut Editor::new(Project::open(folder, reads, backups).unwrap(), session));
        std::process::exit(outcome.inspect_err(|said| eprintln!("{said}")).is_err().into());
    }
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("components")).unwrap();
    for (path, text) in [
        (GAME_FILE, r#"{ "format": 1, "name": "Game" }"#),
        ("components/old.json", r#"{ "format": 1, "component": "Old", "nodes": {} }"#),
    ] {
        fs::write(folder.path().join(path), text).unwrap();
    }
    let sweep = Sweep::new(folder.path(), || {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["--exact", "--nocapture", thread::current().name().unwrap()]);
        command.env(IS_CHILD, "1").current_dir(&folder);
        command
    });
    sweep.assert_durable();
    for trial in sweep.trials(60) {
        sweep.assert_all_or_none(&trial, || recover(folder.path()).concat());
    }
}

#[test]
fn a_save_that_makes_changes_and_deletes() {
    is_all_or_none(|editor| {
        let (path, kind) = ("functions/jump.json".into(), GraphKind::Function);
        editor
            .apply(vec![
                Edit::set(GAME_FILE, &["name"], Some("New".into())),
                Edit::MakeGraph { path, kind, name: "Jump".into() },
                Edit::DeleteGraph { path: "components/old.json".into() },
            ])
            .unwrap();
        let is_saved = editor.save();
        assert_ne!(is_saved, editor.project.workspace.is_unsaved());
        if is_saved { Ok(()) } else { Err(editor.notices.last().unwrap().into()) }
    });
}

#[test]
fn saving_as_a_test() {
    is_all_or_none(|editor| {
        editor.session.debugger.iter_mut().for_each(|debugger| debugger.tick());
        editor.session.begin_test("Take", &editor.project.folder).unwrap();
        editor.session.wait_for_test(&editor.project.folder).unwrap().map(drop)
    });
}
