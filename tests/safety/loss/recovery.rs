//! What the next command makes of a rename that was killed between two files.

use std::fs::{self, File};
use std::os::unix::fs::symlink;

use crate::common::Scratch;
use crate::loss::sweep::{Fault, Sweep, temporaries, visible};
use crate::loss::writers::sweep;
use crate::loss::{RENAME, game};

/// Kills it after two of its three files. Gives one of those, and the third.
fn kill_half_way(sweep: &Sweep) -> [String; 2] {
    let last = sweep.calls.iter().rposition(|call| call.name == "rename").unwrap();
    let files = sweep.trial(Fault::Kill, last).files;
    let changed = || files.keys().filter(|path| sweep.old[*path] != sweep.new[*path]);
    [&sweep.new, &sweep.old]
        .map(|like| changed().find(|it| files[*it] == like[*it]).unwrap().clone())
}

fn add_remark(scratch: &Scratch, path: &str) -> Vec<u8> {
    scratch.write(path, scratch.read(path) + "// Mine.\n");
    scratch.read(path).into()
}

#[test]
fn a_file_that_has_changed_since_is_never_written_over() {
    let scratch = game();
    let sweep = sweep(&scratch, RENAME);
    for (side, outcome, expected) in [(0, "finished", &sweep.new), (1, "undone", &sweep.old)] {
        let (path, mut expected) = (&kill_half_way(&sweep)[side], expected.clone());
        expected.insert(path.clone(), add_remark(&scratch, path));
        scratch.run(&["check", "game"]).exits(0).says("was interrupted").says(outcome);
        assert!(visible(&sweep.root) == expected);
        assert_eq!(temporaries(&sweep.root), [""; 0]);
    }

    let [done, waiting] = kill_half_way(&sweep);
    [&done, &waiting].into_iter().for_each(|path| _ = add_remark(&scratch, path));
    let before = visible(&sweep.root);
    for _ in 0..2 {
        let ran = scratch
            .run(&["check", "game"])
            .says("could not be finished or undone")
            .says(".wireplay-");
        ran.says(&done["game/".len()..]).says(&waiting["game/".len()..]);
        assert!(visible(&sweep.root) == before);
    }
}

#[test]
fn files_that_were_put_back_by_hand_stay_so() {
    let scratch = game();
    let sweep = sweep(&scratch, RENAME);
    kill_half_way(&sweep);
    sweep.old.iter().for_each(|(path, bytes)| scratch.write(path, bytes));
    assert!(!scratch.run(&["check", "game"]).exits(0).stderr.contains("interrupted"));
    assert!(visible(&sweep.root) == sweep.old);
    assert_eq!(temporaries(&sweep.root), [""; 0]);
}

#[test]
fn a_change_that_is_still_under_way_is_left_alone() {
    let scratch = game();
    let sweep = sweep(&scratch, RENAME);
    kill_half_way(&sweep);
    let lock = File::open(scratch.path(&temporaries(&sweep.root)[0]).join("lock")).unwrap();
    lock.lock().unwrap();
    scratch.run(&["check", "game"]).exits(2);
    lock.unlock().unwrap();
    scratch.run(&["check", "game"]).exits(0).says("finished");
}

#[test]
fn a_recovery_that_is_cut_short_is_taken_up_again() {
    let scratch = game();
    let renaming = sweep(&scratch, RENAME);
    kill_half_way(&renaming);
    let checking = sweep(&scratch, "check game");
    for trial in checking.trials(30) {
        scratch.run(&["check", "game"]).exits(0);
        assert!(visible(&checking.root) == renaming.new, "{}", trial.label);
    }
}

#[test]
fn a_plan_that_came_with_a_game_reaches_nothing_hidden_or_outside() {
    let scratch = game();
    scratch.write("game/done", "a");
    scratch.write("game/.git/HEAD", "");
    fs::create_dir(scratch.path("elsewhere")).unwrap();
    symlink("../elsewhere", scratch.path("game/out")).unwrap();
    symlink(".git", scratch.path("game/git")).unwrap();
    let check = |path: &str| {
        let plan = format!(r#"[{{"path":"done","new":1}},{{"path":"{path}","new":1}}]"#);
        scratch.write("game/.wireplay-plan.tmp/plan", plan + "\nab");
        scratch.write("game/.wireplay-plan.tmp/lock", "");
        scratch.run(&["check", "game"]).exits(0)
    };
    let before = visible(&scratch.path(""));
    for path in ["../x", "out/x", ".git/config", "git/config", scratch.path("x").to_str().unwrap()]
    {
        check(path).says("the record of the change is damaged");
        assert!(visible(&scratch.path("")) == before, "{path}");
    }
    check("plain").says("finished");
}
