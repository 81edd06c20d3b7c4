//! What a file keeps when it is replaced, and what is never replaced.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

use crate::loss::sweep::{age_temporaries, temporaries, tree};
use crate::loss::{RENAME, game, words};

const WRITERS: [(&str, &str); 7] = [
    ("fmt game", "game/components/main.json"),
    (RENAME, "game/components/main.json"),
    ("schema game", "game/components/main.json"),
    ("test game --update", "game/tests/play.trace"),
    ("game --headless --steps 600 --record game/out", "game/out"),
    ("game --headless --trace game/out", "game/out"),
    ("game --headless --script game/tests/play.json --saves saves", "saves/best.json"),
];

fn game_with(path: &str) -> crate::loss::Scratch {
    let scratch = game();
    if !scratch.path(path).exists() {
        scratch.write(path, r#"{ "format": 1, "name": "best", "value": 99 }"#);
    }
    scratch
}

#[test]
fn a_linked_file_keeps_its_link_its_permissions_and_its_owner() {
    for (line, path) in WRITERS {
        let scratch = game_with(path);
        let (real, old) = (scratch.path("game/real"), scratch.read(path));
        fs::rename(scratch.path(path), &real).unwrap();
        symlink(&real, scratch.path(path)).unwrap();
        fs::set_permissions(&real, Permissions::from_mode(0o640)).unwrap();
        // Only root can give a file away.
        let _ = chown(&real, Some(1234), Some(5678));
        let access = || real.metadata().map(|it| (it.mode(), it.uid(), it.gid())).unwrap();
        let before = access();
        scratch.run(&words(line)).exits(0);
        assert!(scratch.path(path).is_symlink() && scratch.read(path) != old, "{line}");
        assert_eq!(access(), before, "{line}");
    }
}

#[test]
fn a_read_only_file_is_not_replaced() {
    for (line, path) in WRITERS {
        let scratch = game_with(path);
        fs::set_permissions(scratch.path(path), Permissions::from_mode(0o444)).unwrap();
        let old = scratch.read(path);
        assert_ne!(scratch.run(&words(line)).says("it is read-only").status, 0, "{line}");
        assert_eq!(scratch.read(path), old, "{line}");
    }
}

#[test]
fn a_link_under_a_name_that_the_user_did_not_choose_is_not_followed() {
    let scratch = game();
    scratch.run(&words("test game --update")).exits(0);
    scratch.copy("tests/fixtures/pictures/grey.png", "game/tests/play.end.png");
    scratch.copy("tests/fixtures/pictures/grey.png", "grey.png");
    scratch.write(
        "choose.json",
        r#"{ "format": 1, "script": [{ "picture": "grey.png" }, { "steps": 1 }] }"#,
    );
    scratch.write("mine", "mine");
    for (line, link) in [
        ("test game", "play.end.new.png"),
        ("game --headless --script choose.json --record game/tests/a.json", "a.picture-1.png"),
    ] {
        let link = scratch.path("game/tests").join(link);
        symlink("../../mine", &link).unwrap();
        scratch.run(&words(line));
        assert!(fs::read(scratch.path("mine")).unwrap() == b"mine" && !link.is_symlink(), "{line}");
    }
}

#[test]
fn temporary_files_are_no_part_of_a_game_and_go_once_they_are_abandoned() {
    let scratch = game();
    for folder in ["game", "game/components", "game/tests"] {
        scratch.write(&format!("{folder}/.wireplay-dead.tmp"), "{");
        scratch.write(&format!("{folder}/.wireplay-stage.tmp/new/main.json"), "{");
    }
    scratch.write("game/.wireplay-config", "mine");
    scratch.write("game/.wireplay-live.tmp", "{");
    let live = File::open(scratch.path("game/.wireplay-live.tmp")).unwrap();
    live.lock().unwrap();
    age_temporaries(&scratch.path(""));
    scratch.write("game/.wireplay-new.tmp", "");
    scratch.run(&["check", "game"]).exits(0).says("1 test: no problems");
    scratch.run(&["fmt", "game"]).exits(0);
    let left = [".wireplay-config", ".wireplay-live.tmp", ".wireplay-new.tmp"];
    assert_eq!(temporaries(&scratch.path("game")), left);
}

#[test]
fn a_save_under_another_name_is_told_of() {
    let scratch = game();
    scratch.write("saves/backup.json", r#"{ "format": 1, "name": "best", "value": 99 }"#);
    let before = tree(&scratch.path(""));
    let ran = scratch.run(&words("game --headless --saves saves")).exits(0);
    ran.says(
        "saves/backup.json is ignored: it holds the save `best`, which belongs in the file saves/best.json",
    );
    assert!(tree(&scratch.path("")) == before);
}
