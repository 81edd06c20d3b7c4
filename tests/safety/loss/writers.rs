//! Every writer, under a failed write, a full disk, a lost disk and a kill.

use std::fs;

use serde_json::{Value, json};

use crate::common::{BINARY, Scratch};
use crate::loss::sweep::{Fault, Sweep, age_temporaries, temporaries, visible};
use crate::loss::{RENAME, game, words};

pub fn sweep<'a>(scratch: &'a Scratch, line: &'a str) -> Sweep<'a> {
    Sweep::new(&scratch.path(""), move || scratch.command(&words(line)))
}

/// After a kill, the same command does the rest and clears up.
fn each_file_is_whole(scratch: &Scratch, line: &str, most: usize) {
    let sweep = sweep(scratch, line);
    sweep.assert_durable();
    for mut trial in sweep.trials(most) {
        // A snapshot that cannot be written fails its test, so the report is another one.
        let is_of_failure =
            |xml: &&mut Vec<u8>| xml.ends_with(b"</testsuites>\n") && trial.status == Some(1);
        if let Some(report) = trial.files.get_mut("out.xml").filter(is_of_failure) {
            *report = sweep.new["out.xml"].clone();
        }
        sweep.assert_old_or_new(&trial);
        if trial.fault == Fault::Kill && trial.files != sweep.new {
            age_temporaries(&sweep.root);
            scratch.run(&words(line)).exits(0);
            assert!(visible(&sweep.root) == sweep.new, "{}", trial.label);
            assert_eq!(temporaries(&sweep.root), [""; 0], "{}", trial.label);
        }
    }
}

fn with_old(paths: &str) -> Scratch {
    let scratch = game();
    words(paths).into_iter().for_each(|path| scratch.write(path, "old"));
    scratch
}

#[test]
fn fmt() {
    each_file_is_whole(&game(), "fmt game", 100);
}

#[test]
fn schema() {
    each_file_is_whole(&with_old("game/schema/game.schema.json"), "schema game", 20);
}

#[test]
fn draw() {
    each_file_is_whole(&with_old("main.svg"), "draw game Main --out main.svg", 8);
}

#[test]
fn a_trace_and_a_screenshot() {
    let line = "game --headless --steps 200 --trace out.trace --screenshot out.png";
    each_file_is_whole(&with_old("out.trace out.png"), line, 60);
}

#[test]
fn updated_tests_and_their_reports() {
    let scratch = with_old("game/tests/play.trace game/tests/play.end.png out.xml out.lcov");
    scratch.run(&words("game --headless --steps 2 --record game/tests/take.json")).exits(0);
    scratch.edit("game/game.json", r#""score": 0"#, r#""score": 5"#);
    each_file_is_whole(&scratch, "test game --update --junit out.xml --lcov out.lcov", 50);
}

#[test]
fn rename() {
    let scratch = game();
    let sweep = sweep(&scratch, RENAME);
    sweep.assert_durable();
    for trial in sweep.trials(200) {
        sweep.assert_all_or_none(&trial, || scratch.run(&["check", "game"]).exits(0).stderr);
    }
}

fn a_new_folder_is_whole_or_missing(line: &str, most: usize) {
    let scratch = game();
    let sweep = sweep(&scratch, line);
    sweep.assert_durable();
    for trial in sweep.trials(most) {
        sweep.assert_old_or_new(&trial);
        let is_untouched = trial.files == sweep.old && !scratch.path("made").exists();
        assert!(is_untouched || trial.files == sweep.new, "{}", trial.label);
        age_temporaries(&sweep.root);
        scratch.run(&words("game --headless --trace next.trace")).exits(0);
        assert_eq!(temporaries(&sweep.root), [""; 0], "{}", trial.label);
    }
}

#[test]
fn new() {
    a_new_folder_is_whole_or_missing("new made/deep", 12);
}

#[test]
fn import() {
    a_new_folder_is_whole_or_missing("import sandspiel export.json made", 4);
}

#[test]
fn an_executable() {
    let scratch = game();
    scratch.run(&words("export game --out game.run")).exits(0);
    scratch.edit("game/game.json", r#""score": 0"#, r#""score": 5"#);
    each_file_is_whole(&scratch, "export game --out game.run", 8);
}

#[test]
#[ignore = "it needs the web player"]
fn a_web_site() {
    let line = "export game --web made";
    a_new_folder_is_whole_or_missing(line, 20);
    let scratch = game();
    scratch.run(&words(line)).exits(0);
    scratch.edit("game/game.json", r#""score": 0"#, r#""score": 5"#);
    let sweep = sweep(&scratch, line);
    sweep.assert_durable();
    for trial in sweep.trials(40) {
        sweep.assert_old_or_new(&trial);
        scratch.run(&words(line)).exits(0);
        assert!(visible(&sweep.root) == sweep.new, "{}", trial.label);
    }
}

#[test]
fn new_in_an_empty_folder() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("made")).unwrap();
    let sweep = sweep(&scratch, "new made");
    sweep.assert_durable();
    for trial in sweep.trials(12) {
        if trial.files.is_empty() && trial.status.is_none() {
            scratch.run(&["new", "made"]).exits(0);
            assert!(visible(&sweep.root) == sweep.new, "{}", trial.label);
        } else if trial.files.is_empty() {
            sweep.assert_old_or_new(&trial);
        } else {
            sweep.assert_all_or_none(&trial, || scratch.run(&["check", "made"]).exits(0).stderr);
        }
    }
}

const SAVE: &str = "game --headless --script game/tests/play.json --saves saves";

#[test]
fn a_save_and_a_picture() {
    let scratch = with_old("saves/pictures/picture-1.png");
    scratch.write("saves/best.json", r#"{ "format": 1, "name": "best", "value": 99 }"#);
    let sweep = sweep(&scratch, SAVE);
    sweep.assert_durable();
    for trial in sweep.trials(100) {
        sweep.assert_old_or_new(&trial);
        // A save that has failed is tried again.
        let is_saved = trial.files["saves/best.json"] == sweep.new["saves/best.json"];
        assert!(is_saved || trial.fault != Fault::Fail, "{}", trial.label);
    }
}

#[test]
fn a_save_that_sets_another_aside() {
    for variable in ["FAULT_NOTHING", "FAULT_NO_LINKS"] {
        let scratch = with_old("saves/best.json");
        let sweep = Sweep::new(&scratch.path(""), || {
            let mut command = scratch.command(&words(SAVE));
            command.env(variable, "1");
            command
        });
        assert_eq!(sweep.new["saves/best.json.damaged-1"], b"old");
        for mut trial in sweep.trials(100) {
            let is_kept = trial.files.values().any(|file| file == b"old");
            assert!(is_kept, "{}", trial.label);
            // With no hard links, the name is free for a moment.
            if variable == "FAULT_NO_LINKS" && trial.fault != Fault::Fail {
                trial.files.entry("saves/best.json".into()).or_insert("old".into());
            }
            sweep.assert_old_or_new(&trial);
        }
    }
}

/// Its recording passes the end of a page three times, and needs a copy of a picture.
fn long_play() -> Scratch {
    let scratch = with_old("take.json");
    scratch.copy("tests/fixtures/pictures/grey.png", "grey.png");
    let typing = |letters: usize| [json!({ "type": "a".repeat(letters) }), json!({ "steps": 1 })];
    let mut script = vec![json!({ "picture": "grey.png" })];
    script.extend([1, 4000, 1, 4000, 4000].into_iter().flat_map(typing));
    scratch.write_json("long.json", &json!({ "format": 1, "script": script }));
    scratch
}

const RECORD: &str = "game --headless --script long.json --record take.json";

/// Gives the number of its entries.
fn assert_is_start_of(whole: &[u8], recording: &[u8], label: &str) -> usize {
    let entries = |file: &[u8]| {
        let json: Value = serde_json::from_slice(file).unwrap_or_else(|it| panic!("{it}: {label}"));
        json["script"].as_array().unwrap().clone()
    };
    let (whole, start) = (entries(whole), entries(recording));
    // The last entry may have gained steps since.
    assert!(whole.starts_with(&start[..start.len().saturating_sub(1)]), "{label}");
    start.len()
}

#[test]
fn a_recording_is_whole_up_to_the_fault() {
    let scratch = long_play();
    let sweep = sweep(&scratch, RECORD);
    let swaps = sweep.calls.iter().filter(|call| call.name == "link");
    // Each time, the ending that holds the checksums also lies across that page's end in another write.
    assert_eq!(swaps.count(), 6);
    let mut most_entries = 0;
    for mut trial in sweep.trials(200) {
        let (whole, label) = (&sweep.new["take.json"], &trial.label);
        let recording = trial.files.insert("take.json".into(), whole.clone()).unwrap();
        assert!(trial.status != Some(0) || recording == *whole, "{label}");
        sweep.assert_old_or_new(&trial);
        let entries =
            if recording == b"old" { 0 } else { assert_is_start_of(whole, &recording, label) };
        let names_picture = String::from_utf8(recording).unwrap().contains("take.picture-1.png");
        assert!(!names_picture || trial.files.contains_key("take.picture-1.png"), "{label}");
        if trial.fault == Fault::Kill {
            assert!(entries >= std::mem::replace(&mut most_entries, entries), "{label}");
        }
    }
    assert!(most_entries > 10);
}

/// The kernel's own refusals and kills, with no library in between.
#[test]
fn a_recording_is_whole_under_any_limit_on_size() {
    let scratch = long_play();
    scratch.run(&words(RECORD)).exits(0);
    let whole = scratch.read("take.json");
    for blocks in (1..whole.len() / 1024).step_by(2) {
        for (trap, status) in [("trap '' XFSZ", Some(2)), (":", None)] {
            let line = format!("{trap}; ulimit -c 0; ulimit -f {blocks}; exec \"$0\" {RECORD}");
            let mut shell = std::process::Command::new("sh");
            let output = shell.args(["-c", &line, BINARY]).current_dir(scratch.path("")).output();
            assert_eq!(output.unwrap().status.code(), status, "{line}");
            assert_is_start_of(whole.as_bytes(), scratch.read("take.json").as_bytes(), &line);
            scratch.run(&words("game --headless --script take.json")).exits(0);
        }
    }
}

#[test]
fn standard_output_on_a_full_disk_is_an_error() {
    let scratch = game();
    for line in ["nodes", "game --headless --steps 2 --trace -", "test game --update"] {
        let full = fs::File::options().write(true).open("/dev/full").unwrap();
        let output = scratch.command(&words(line)).stdout(full).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{line}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("no space left"), "{line}");
    }
}
