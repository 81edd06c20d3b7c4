//! The binary by itself, and the executables that it exports.

use std::fs;
use std::io::ErrorKind;
use std::process::Command;

use crate::common::{BINARY, Ran, Scratch, repository};
use serde_json::json;

/// Runs a program of the scratch folder in `folder`, with no display and a home of its own.
fn run(scratch: &Scratch, folder: &str, program: &str, arguments: &[&str]) -> Ran {
    let mut command = Command::new(scratch.path(program));
    command.args(arguments).current_dir(scratch.path(folder));
    command.env_clear().env("HOME", scratch.path("home"));
    let output = loop {
        // A child of another test's thread may still hold the file that has just been written.
        match command.output() {
            Err(error) if error.kind() == ErrorKind::ExecutableFileBusy => std::thread::yield_now(),
            output => break output.unwrap(),
        }
    };
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    Ran { status: output.status.code().unwrap(), stdout, stderr }
}

fn counter() -> Scratch {
    let scratch = Scratch::with_game(
        json!({ "name": "Counter", "variables": { "plays": { "value": 0, "type": "number", "saved": true }, "idle": 0 } }),
        json!({
            "start": { "type": "on_start", "next": "count" },
            "count": { "type": "set_variable", "variable": "$plays", "value": { "expr": "$plays + 1" }, "next": "say" },
            "say": { "type": "log", "value": { "expr": "text('play ', $plays)" } },
            "key": { "type": "on_key", "key": "R", "next": "roll" },
            "roll": { "type": "log", "value": { "expr": "random(1, 1000000)" } },
            "loose": { "type": "log", "value": { "expr": "text('UNREACHED-' , $idle)" } }
        }),
    );
    scratch.write_json("game/tests/roll.json", &json!({ "format": 1, "script": [{ "key": "R" }] }));
    scratch
}

#[test]
fn the_binary_alone_lists_runs_draws_and_copies_every_game() {
    let scratch = Scratch::new();
    fs::copy(BINARY, scratch.path("wireplay.exe")).unwrap();
    let alone = |arguments: &[&str]| run(&scratch, "", "wireplay.exe", arguments).exits(0);
    let listing = alone(&["games"]).stdout;
    let names = Vec::from_iter(listing.lines().filter_map(|line| line.split(' ').next()));
    assert_eq!(
        names,
        ["adventure", "breakout", "kaleidoscope", "picture-puzzle", "platformer", "sand"]
    );
    for name in names {
        let copy = format!("my-{name}");
        alone(&["new", &copy, "--from", name]);
        let [built_in, copied] = [name, &copy].map(|game| {
            alone(&[game, "--steps", "2", "--screenshot", "shot.png"]);
            image::open(scratch.path("shot.png")).unwrap().into_rgb8()
        });
        assert!(built_in == copied && copied.pixels().any(|pixel| pixel != copied.get_pixel(0, 0)));
    }
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        Scratch::new().run(&["completions", shell]).exits(0).says("export").says("trace-level");
    }
    Scratch::new().run(&["completions", "cmd"]).exits(2).says("bash");
}

#[test]
fn the_licences_name_only_the_versions_in_the_lock_file() {
    let lock = fs::read_to_string(repository().join("Cargo.lock")).unwrap();
    let licences = Scratch::new().run(&["licences"]).exits(0).says("SIL OPEN FONT LICENSE").stdout;
    let rule = "=".repeat(80);
    let owners = licences.split(&rule).skip(1).step_by(2).flat_map(str::lines);
    let crates = owners.filter_map(|owner| owner.split_once(" (")?.0.split_once(' '));
    let count = crates.inspect(|(name, version)| {
        let is_locked = lock.contains(&format!("name = \"{name}\"\nversion = \"{version}\""));
        assert!(is_locked, "{name} {version} is not in Cargo.lock; run .ci/licences.py");
    });
    assert!(count.count() > 100);
}

#[test]
fn an_exported_executable_plays_its_own_game_anywhere() {
    let scratch = counter();
    let source = scratch.read("game/components/main.json");
    scratch.run(&["export", "game", "--out", "counter.exe"]).exits(0).says("without 1 node that");
    assert_eq!(scratch.read("game/components/main.json"), source);
    let bytes = fs::read(scratch.path("counter.exe")).unwrap();
    let added = String::from_utf8_lossy(&bytes[fs::metadata(BINARY).unwrap().len() as usize..]);
    assert!(
        added.contains("$plays + 1") && !added.contains("UNREACHED") && !added.contains("tests/")
    );

    // Even in the folder of another game, and with no word of what only its author should hear.
    scratch.run(&["new", "other"]).exits(0);
    let exported = |arguments: &[&str]| run(&scratch, "other", "counter.exe", arguments);
    for count in ["play 1\n", "play 2\n"] {
        let ran = exported(&["--headless", "--saves", "../saves"]).exits(0);
        assert_eq!((&*ran.stdout, &*ran.stderr), (count, ""));
    }
    let flags = ["--headless", "--seed", "5", "--trace", "-", "--script"];
    let trace = scratch.run(&[&["game"], &flags[..], &["game/tests/roll.json"]].concat()).exits(0);
    let same = exported(&[&flags[..], &["../game/tests/roll.json"]].concat()).exits(0).says("roll");
    assert_eq!(same.stdout, trace.stdout);
    exported(&["--screenshot", "shot.png"]).exits(0);
    assert!(image::open(scratch.path("other/shot.png")).is_ok());

    exported(&["--help"]).exits(0).says("Plays Counter").says("--licences");
    exported(&["--licences"]).exits(0).says("macroquad");
    exported(&["../game"]).exits(2).says("plays only its own game");
    exported(&["--headless", "--trace", "../counter.exe"]).exits(2).says("the game's own files");

    scratch.edit("game/components/main.json", "'play '", "'round '");
    scratch.run(&["export", "game", "--out", "counter.exe"]).exits(0);
    exported(&["--headless"]).exits(0).says("round 1");
}

#[test]
#[cfg(target_os = "linux")]
fn a_damaged_export_says_so_and_plays_nothing() {
    use std::os::unix::fs::FileExt;

    let scratch = counter();
    scratch.run(&["export", "game", "--out", "counter"]).exits(0);
    let open = || fs::File::options().write(true).open(scratch.path("counter")).unwrap();
    let (size, plain) = (open().metadata().unwrap().len(), fs::metadata(BINARY).unwrap().len());
    let is_refused = || {
        let ran = run(&scratch, "", "counter", &["--headless"]).exits(2);
        assert_eq!(ran.says("the game in this program is damaged or incomplete").stdout, "");
    };
    open().write_all_at(b"?", size - 100).unwrap();
    is_refused();
    for length in [size - 1, plain] {
        open().set_len(length).unwrap();
        is_refused();
    }
}

#[test]
fn an_export_that_would_lose_something_or_cannot_play_writes_nothing() {
    let scratch = counter();
    scratch.write("notes.txt", "mine");
    let export = |flag: &str, path: &str| {
        let mut command = scratch.command(&["export", "game", flag, path]);
        let output = command.env("WIREPLAY_WEB_PLAYER", scratch.path("player")).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        String::from_utf8(output.stderr).unwrap()
    };
    for path in [
        "game/game.json",
        "game/components/new.json",
        "game/components/a/b",
        "game/tests/roll.json",
    ] {
        for flag in ["--out", "--web"] {
            assert!(export(flag, path).contains("among the game's own files"), "{flag} {path}");
        }
    }
    for path in ["notes.txt", "game/"] {
        assert!(export("--out", path).contains("is not an earlier export"));
    }
    assert!(export("--out", "no/folder.exe").contains("cannot write no/folder.exe"));
    assert!(export("--web", "site").contains("has not been built yet"));
    scratch.write("player", "\0asm");
    let refusal = export("--web", "site");
    assert!(refusal.contains("is damaged") && refusal.contains("`wireplay web-player`"));
    scratch.edit("game/components/main.json", "on_start", "on_begin");
    assert!(export("--out", "new.exe").contains("on_begin"));
    scratch.run(&["export", "game"]).exits(2).says("--web");

    assert_eq!(scratch.read("notes.txt"), "mine");
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 3);
}

#[test]
fn an_export_and_a_recording_hold_nothing_private() {
    let table = json!({ "file": "tables/a.csv", "columns": { "cost": "number" } });
    let scratch = Scratch::with_game(
        json!({ "sprites": { "Photo": { "picture": "assets/photo.jpg" } }, "tables": { "A": table } }),
        json!({
            "loaded": { "type": "on_picture_loaded", "next": "size" },
            "size": { "type": "log", "value": { "expr": "sprite_size(loaded.picture)" } },
            "failed": { "type": "on_picture_failed", "next": "why" },
            "why": { "type": "log", "value": { "expr": "failed.reason" } }
        }),
    );
    scratch.copy("tests/fixtures/pictures/tagged.jpg", "game/assets/photo.jpg");
    scratch.write("game/tables/a.csv", "cost,notes\n5,SECRET\n");
    let has = |path: &str, from: u64, text: &str| {
        memchr::memmem::find(
            &fs::read(scratch.path(path)).unwrap()[from as usize..],
            text.as_bytes(),
        )
        .is_some()
    };
    scratch.run(&["export", "game", "--out", "game.exe"]).exits(0);
    assert!(!has("game.exe", fs::metadata(BINARY).unwrap().len(), "SECRET"));
    let home = std::env::home_dir().unwrap();
    for folder in [".cargo", ".rustup"].map(|name| home.join(name).display().to_string()) {
        assert!(!has("game.exe", 0, &folder), "{folder}");
    }
    run(&scratch, "", "game.exe", &["--headless"]).exits(0);

    scratch.write("diary.txt", "SECRET");
    let script =
        json!([{ "picture": "game/assets/photo.jpg" }, { "picture": "diary.txt" }, { "steps": 1 }]);
    scratch.write_json("choose.json", &json!({ "format": 1, "script": script }));
    fs::create_dir(scratch.path("out")).unwrap();
    let played = scratch.run(&[
        "game",
        "--headless",
        "--script",
        "choose.json",
        "--record",
        "out/play.json",
    ]);
    let replayed = scratch.run(&["game", "--headless", "--script", "out/play.json"]).exits(0);
    assert_eq!(replayed.stdout, played.exits(0).says("vec(96, 64)").says("is not a PNG").stdout);
    assert!(!has("out/play.picture-1.jpg", 0, "SECRET") && !has("out/play.json", 0, "SECRET"));
    assert_eq!(fs::read_dir(scratch.path("out")).unwrap().count(), 2);
}
