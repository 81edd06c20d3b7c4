//! Saved values, and the files that keep them.

use std::fs;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use crate::common::{Ran, Scratch};
use serde_json::json;

/// A game that prints the value saved as `name`, and saves `value` there when S is pressed.
fn saver(name: &str, value: &str) -> Scratch {
    let scratch = Scratch::with_game(
        json!({ "grid": { "size": [2, 1] } }),
        json!({
            "start": { "type": "on_start", "next": "say" },
            "say": { "type": "log", "value": { "from": "old" } },
            "old": { "type": "saved_value", "name": name, "otherwise": "nothing" },
            "press": { "type": "on_key", "key": "S", "next": "keep" },
            "keep": { "type": "save_value", "name": name, "value": { "expr": value } }
        }),
    );
    for name in ["Air", "Sand"] {
        let element =
            json!({ "format": 1, "element": name, "colors": ["#000", "#FFF"], "nodes": {} });
        scratch.write_json(&format!("game/elements/{name}.json"), &element);
    }
    let cells = json!({ "legend": { "s": { "type": "Sand", "extra": 7 } }, "rows": ["s"] });
    scratch.write_json(
        "save.json",
        &json!({ "format": 1, "script": [{ "set_cells": cells }, { "key": "S" }] }),
    );
    scratch
}

fn play(scratch: &Scratch, more: &[&str]) -> Ran {
    scratch.run(&[&["game", "--headless", "--saves", "saves"], more].concat())
}

fn files(scratch: &Scratch) -> Vec<String> {
    let entries = fs::read_dir(scratch.path("saves")).unwrap();
    let mut names: Vec<String> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort_unstable();
    names
}

#[test]
fn every_sort_of_value_comes_back_in_the_next_play() {
    let scratch = saver(
        "all",
        "[0.1, -1e999, 'a\"b', true, none, vec(1, 1e999), rgb(1, 2, 3), cell_element(), element(9), [[]], copy_grid(), make_canvas([3, 2])]",
    );
    assert_eq!(play(&scratch, &["--script", "save.json"]).exits(0).stdout, "nothing\n");
    let expected = "[0.1, -Infinity, a\"b, true, none, vec(1, Infinity), #010203, Sand, element 9, [[]], grid(2 by 1), canvas(3 by 2)]\n";
    assert_eq!(play(&scratch, &[]).exits(0).stdout, expected);
    assert_eq!(files(&scratch), ["all.json"]);
}

#[test]
fn a_saved_grid_opens_after_its_elements_have_new_numbers() {
    let scratch = saver("scene", "copy_grid()");
    play(&scratch, &["--script", "save.json"]).exits(0);
    scratch.write(
        "game/elements/clay.json",
        scratch.read("game/elements/Sand.json").replace("Sand", "Clay"),
    );
    scratch.edit(
        "game/components/main.json",
        "\"type\": \"log\",\n      \"value\"",
        "\"type\": \"restore_grid\",\n      \"copy\"",
    );
    scratch.write_json(
        "look.json",
        &json!({ "format": 1, "script": [{ "print_cells": "type" }, { "print_cells": "extra" }] }),
    );
    assert_eq!(play(&scratch, &["--script", "look.json"]).exits(0).stdout, "2 0\n7 0\n");
}

#[test]
fn a_save_of_format_1_opens() {
    let scratch = saver("best", "0");
    scratch.write("saves/best.json", r##"{"format":1,"name":"best","value":[120,{"vector":[3,{"number":"NaN"}]},{"color":"#FF8800"},{"kind":"Main"},{"element":"Sand"},{"element":"Gone"}]}"##);
    assert_eq!(
        play(&scratch, &[]).exits(0).stdout,
        "[120, vec(3, NaN), #FF8800, Main, Sand, Air]\n"
    );
}

#[test]
fn a_headless_run_leaves_the_real_saves_alone() {
    let scratch = saver("best", "1");
    let mut command = scratch.command(&["game", "--headless", "--script", "save.json"]);
    assert!(
        command
            .env("XDG_DATA_HOME", scratch.path("data"))
            .env("HOME", scratch.path("data"))
            .output()
            .unwrap()
            .status
            .success()
    );
    assert!(!scratch.path("data").exists());
}

#[test]
fn a_damaged_save_is_set_aside_and_reported() {
    let scratch = saver("best", "1");
    let damaged = [
        "{ \"format\": 1, \"na",
        r#"{"format":2}"#,
        r#"{"format":1,"name":"best","value":{"grid":{"elements":[],"scene":"AAAA"}}}"#,
    ];
    for (count, contents) in (1..).zip(damaged) {
        scratch.write("saves/best.json", contents);
        play(&scratch, &["--script", "save.json"])
            .exits(0)
            .says("nothing")
            .says("a save cannot be read")
            .says("was damaged; it has been overwritten, and the old version is kept as");
        assert_eq!(scratch.read(&format!("saves/best.json.damaged-{count}")), contents);
        assert_eq!(play(&scratch, &[]).exits(0).stdout, "1\n");
    }
}

#[test]
fn a_file_that_this_run_has_not_read_is_not_written_over() {
    let scratch = saver("best", "1");
    let other = r#"{"format":1,"name":"a copy","value":5}"#;
    scratch.write("saves/best.json", other);
    play(&scratch, &["--script", "save.json"]).exits(0).says("was changed by another program");
    assert_eq!(scratch.read("saves/best.json.other-1"), other);
}

#[test]
fn a_name_cannot_steer_a_path_or_meet_another() {
    let scratch = saver("x", "1");
    for name in ["../../up", "/tmp/x", "Best", "best", "con", "…"] {
        let game = saver(name, "1");
        fs::copy(game.path("game/components/main.json"), scratch.path("game/components/main.json"))
            .unwrap();
        assert_eq!(
            play(&scratch, &["--script", "save.json"]).exits(0).stdout,
            "nothing\n",
            "{name}"
        );
        assert_eq!(play(&scratch, &[]).exits(0).stdout, "1\n", "{name}");
    }
    assert_eq!(files(&scratch).len(), 6);
}

#[test]
fn a_save_that_cannot_be_written_is_reported() {
    let scratch = saver("best", "1");
    scratch.write("saves", "a file");
    play(&scratch, &["--script", "save.json"]).exits(1).says("cannot write saves");
}

#[test]
fn an_object_cannot_be_saved() {
    play(&saver("best", "[self]"), &["--script", "save.json"])
        .exits(1)
        .says("an object cannot be saved");
}

#[test]
fn a_recording_carries_the_saves_that_it_started_with() {
    let scratch = saver("scene", "[copy_grid(), 3]");
    play(&scratch, &["--script", "save.json"]).exits(0);
    play(&scratch, &["--steps", "2", "--record", "again.json"]).exits(0);
    let ran = scratch.run(&["game", "--headless", "--script", "again.json"]);
    assert_eq!(ran.exits(0).stdout, "[grid(2 by 1), 3]\n");
}

#[test]
fn other_files_in_the_folder_are_left_alone_and_hide_no_save() {
    let scratch = saver("scene", "1");
    play(&scratch, &["--script", "save.json"]).exits(0);
    for copy in 0..300 {
        scratch.write(&format!("saves/copy{copy}.json"), scratch.read("saves/scene.json"));
    }
    scratch.write("saves/game.json", "{}");
    let before = files(&scratch);
    assert_eq!(play(&scratch, &["--script", "save.json"]).exits(0).stdout, "1\n");
    assert_eq!(files(&scratch), before);
}

#[test]
fn a_value_too_large_for_a_file_fails_where_it_is_saved() {
    let scratch = saver("art", "make_canvas([4096, 2048])");
    play(&scratch, &["--script", "save.json"]).exits(1).says("a save holds at most").says("keep");
}

#[test]
fn a_saved_variable_lasts_and_a_save_of_another_type_is_set_aside() {
    let scratch = Scratch::with_game(
        json!({ "variables": { "best": { "type": "number", "value": 5, "saved": true } } }),
        json!({
            "start": { "type": "on_start", "next": "say" },
            "say": { "type": "log", "value": { "expr": "$best" } },
            "tick": { "type": "on_step", "next": "raise" },
            "raise": { "type": "set_variable", "variable": "$best", "op": "+=", "value": 1 }
        }),
    );
    play(&scratch, &[]).exits(0);
    assert!(!scratch.path("saves").exists());
    play(&scratch, &["--steps", "100"]).exits(0);
    assert_eq!(play(&scratch, &["--record", "again.json"]).exits(0).stdout, "105\n");
    assert_eq!(scratch.run(&["game", "--headless"]).stdout, "5\n");
    assert_eq!(scratch.run(&["game", "--headless", "--script", "again.json"]).stdout, "105\n");

    let wrong = r#"{"format":1,"name":"best","value":"high"}"#;
    scratch.write("saves/best.json", wrong);
    play(&scratch, &["--steps", "1"]).exits(0).says("expected a number, found text");
    assert_eq!(scratch.read("saves/best.json.damaged-1"), wrong);
}

#[test]
fn a_canvas_that_does_not_pack_is_no_long_expression() {
    use base64::Engine;
    use rand::{Rng, SeedableRng};
    let (mut noise, mut file) = (image::RgbaImage::new(1300, 1300), Vec::new());
    rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1).fill_bytes(&mut noise);
    noise.write_to(&mut std::io::Cursor::new(&mut file), image::ImageFormat::Png).unwrap();
    let packed = base64::engine::general_purpose::STANDARD.encode(file);
    assert!(packed.len() > 8_000_000);
    let (scratch, canvas) = (saver("art", "0"), json!({ "canvas": packed }));
    scratch.write_json("saves/art.json", &json!({ "format": 1, "name": "art", "value": canvas }));
    scratch.write_json("carried.json", &json!({ "format": 1, "saves": { "art": canvas } }));
    for source in [["--saves", "saves"], ["--script", "carried.json"]] {
        let ran = scratch.run(&[&["game", "--headless"], &source[..]].concat()).exits(0);
        assert_eq!(ran.stdout, "canvas(1300 by 1300)\n", "{}", ran.stderr);
    }
}

#[test]
fn a_list_of_texts_holds_no_expression() {
    let scratch = saver("words", "0");
    scratch.edit("game/components/main.json", r#""from": "old""#, r#""expr": "length(old.value)""#);
    let words = Vec::from_iter((0..9).flat_map(|_| ["print".into(), "a".repeat(1_000_000)]));
    scratch
        .write_json("saves/words.json", &json!({ "format": 1, "name": "words", "value": words }));
    assert_eq!(play(&scratch, &[]).exits(0).stdout, "18\n");
}

fn rename(scratch: &Scratch, what: &str, old: &str, new: &str) -> Ran {
    scratch.run(&["rename", "game", what, old, new]).exits(0)
}

fn save_file(name: &str, value: serde_json::Value) -> String {
    json!({ "format": 1, "name": name, "value": value }).to_string()
}

fn printed(scratch: &Scratch, expression: &str) -> String {
    scratch.write_json("look.json", &json!({ "format": 1, "script": [{ "print": expression }] }));
    play(scratch, &["--script", "look.json"]).exits(0).stdout.lines().last().unwrap().into()
}

#[test]
fn saves_read_as_before_after_any_rename_and_renaming_back_leaves_no_trace() {
    let scratch = saver("scene", "[copy_grid(), cell_element()]");
    let variables = r#""variables": { "best": { "type": "number", "value": 0, "saved": true },
        "bag": { "type": "list<kind>", "saved": true } }, "objects": { "Sword": {},"#;
    scratch.edit("game/game.json", r#""objects": {"#, variables);
    scratch.edit("game/game.json", r#""grid": {"#, r#""grid": { "elements": ["Air", "Sand"],"#);
    scratch.write("saves/best.json", save_file("best", json!(120)));
    scratch.write(
        "saves/bag.json",
        save_file("bag", json!([{ "kind": "Sword" }, { "kind": "Main" }])),
    );
    play(&scratch, &["--script", "save.json"]).exits(0);
    let sources = || ["game/game.json", "game/elements/Sand.json"].map(|path| scratch.read(path));
    let (before, saves) = (sources(), files(&scratch));

    let renames = [
        ("variable", "best", "top"),
        ("object", "Sword", "Blade"),
        ("object", "Main", "Hero"),
        ("element", "Sand", "Silt"),
    ];
    for (what, old, new) in renames {
        rename(&scratch, what, old, new).says(&format!("`saved_as` keeps the name `{old}`"));
    }
    rename(&scratch, "variable", "top", "record");
    assert_eq!(
        printed(&scratch, "[$record, $bag, saved_value('scene')[1]]"),
        "[120, [Blade, Hero], Silt]"
    );
    let script =
        json!([{ "set": "$bag", "value": { "expr": "slice($bag, 0, 1)" } }, { "steps": 1 }]);
    scratch.write_json("drop.json", &json!({ "format": 1, "script": script }));
    play(&scratch, &["--script", "drop.json"]).exits(0);
    assert_eq!(
        scratch.read("saves/bag.json").trim(),
        save_file("bag", json!([{ "kind": "Sword" }]))
    );
    assert_eq!(files(&scratch), saves);

    rename(&scratch, "variable", "record", "top");
    renames.iter().for_each(|(what, old, new)| _ = rename(&scratch, what, new, old));
    assert_eq!(sources(), before);
}

#[test]
fn a_new_variable_cannot_take_the_save_of_a_renamed_one() {
    let saved = json!({ "type": "number", "saved": true });
    let variables =
        json!({ "best": saved, "top": { "type": "number", "saved": true, "saved_as": "best" } });
    let scratch = Scratch::with_game(json!({ "variables": variables }), json!({}));
    scratch.run(&["check", "game"]).exits(2).says("saves would call two things `best`");
}

#[test]
fn a_save_that_was_read_in_part_is_copied_before_it_is_replaced() {
    let (scratch, whole) =
        (saver("bag", "saved_value('bag')"), save_file("bag", json!([{ "kind": "Gone" }])));
    scratch.write("saves/bag.json", &whole);
    play(&scratch, &["--script", "save.json"]).exits(0).says("could be read only in part");
    assert_eq!(scratch.read("saves/bag.json.older-1"), whole);
}

#[test]
fn new_games_have_ids_of_their_own() {
    let scratch = Scratch::new();
    let id = |name: &str, from: &[&str]| {
        scratch.run(&[&["new", name], from].concat()).exits(0);
        let game: serde_json::Value =
            serde_json::from_str(&scratch.read(&format!("{name}/game.json"))).unwrap();
        assert_eq!(game.get("former_id"), None);
        game["id"].as_str().unwrap().to_string()
    };
    let ids =
        [id("a", &[]), id("b", &[]), id("c", &["--from", "sand"]), id("d", &["--from", "sand"])];
    assert_eq!(std::collections::BTreeSet::from(ids).len(), 4);
}

/// Counts its steps in a saved variable, and logs that and all news of saves.
fn counter(step: u32) -> Scratch {
    Scratch::with_game(
        json!({ "variables": { "best": { "type": "number", "value": 0, "saved": true } } }),
        json!({
            "tick": { "type": "on_step", "next": "raise" },
            "raise": { "type": "set_variable", "variable": "$best", "op": "+=", "value": step, "next": "ifNew" },
            "ifNew": { "type": "branch", "condition": { "expr": format!("{step} > 0") }, "true": "say" },
            "changed": { "type": "on_save_changed", "next": "say" },
            "say": { "type": "log", "value": { "expr": "$best" } },
            "failed": { "type": "on_save_failed", "next": "complain" },
            "complain": { "type": "log", "value": { "expr": "text(failed.name, ' failed')" } }
        }),
    )
}

/// A headless game that runs until it is stopped, with its log in a file.
struct Running(Child);

impl Running {
    fn start(scratch: &Scratch, log: &str, more: &[&str]) -> Self {
        let endless = ["game", "--headless", "--saves", "saves", "--steps", "100000000000"];
        let mut command = scratch.command(&[&endless, more].concat());
        command.stdout(fs::File::create(scratch.path(log)).unwrap()).stderr(Stdio::null());
        Self(command.spawn().unwrap())
    }

    #[cfg(unix)]
    fn end(mut self, signal: &str) -> Option<i32> {
        let kill = format!("kill -s {signal} {}", self.0.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        self.0.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

#[track_caller]
fn eventually(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[cfg(unix)]
#[test]
fn a_signal_ends_the_game_with_its_last_save_written() {
    for signal in ["INT", "TERM"] {
        let scratch = counter(1);
        let game = Running::start(&scratch, "log", &[]);
        eventually(|| scratch.read("log").lines().count() > 3);
        assert_eq!(game.end(signal), Some(0));
        let last: u64 = scratch.read("log").lines().last().unwrap().parse().unwrap();
        assert_eq!(scratch.read("saves/best.json").trim(), save_file("best", json!(last)));
    }
}

#[cfg(unix)]
#[test]
fn a_running_game_takes_up_a_newer_save_and_its_recording_carries_that() {
    let scratch = counter(0);
    let game = Running::start(&scratch, "log", &["--record", "play.json"]);
    eventually(|| scratch.path("play.json").exists());
    scratch.write("new.json", save_file("best", json!(30)));
    fs::create_dir(scratch.path("saves")).unwrap();
    fs::rename(scratch.path("new.json"), scratch.path("saves/best.json")).unwrap();
    eventually(|| scratch.read("log") == "30\n");
    assert_eq!(game.end("TERM"), Some(0));
    assert_eq!(files(&scratch), ["best.json"]);
    assert_eq!(
        scratch.run(&["game", "--headless", "--script", "play.json"]).exits(0).stdout,
        "30\n"
    );
}

#[test]
fn copies_of_a_contested_save_are_few() {
    let scratch = saver("best", "1");
    for other in 1..=5 {
        scratch.write("saves/best.json", save_file("another", json!(other)));
        play(&scratch, &["--script", "save.json"]).exits(0);
    }
    assert_eq!(
        files(&scratch),
        ["best.json", "best.json.other-1", "best.json.other-2", "best.json.other-3"]
    );
    assert_eq!(scratch.read("saves/best.json.other-3"), save_file("another", json!(5)));
}

#[test]
fn a_graph_hears_of_a_failed_write_and_so_does_its_recording() {
    let scratch = counter(1);
    scratch.write("saves", "a file");
    let log = play(&scratch, &["--steps", "2", "--record", "play.json"])
        .exits(1)
        .says("`best` is not saved")
        .stdout;
    assert_eq!(log, "1\nbest failed\n2\n");
    assert_eq!(scratch.run(&["game", "--headless", "--script", "play.json"]).exits(0).stdout, log);
}

/// Saves a list of so many copies of an item under each name, and prints how long the saved lists were.
fn hoarder(names: &[&str], item: &str, length: u32) -> Scratch {
    let list = json!({ "type": "list<any>" });
    Scratch::with_game(
        json!({ "variables": { "list": list, "names": names }, "limits": { "work": 1_000_000_000 } }),
        json!({
            "start": { "type": "on_start", "next": "look" },
            "look": { "type": "for_each", "list": { "expr": "$names" }, "body": "say", "next": "one" },
            "say": { "type": "log", "value": { "expr": "length(saved_value(look.item, []))" } },
            "one": { "type": "set_variable", "variable": "$list", "value": { "expr": format!("[{item}]") }, "next": "grow" },
            "grow": { "type": "while", "condition": { "expr": format!("length($list) < {length}") }, "body": "double", "next": "each" },
            "double": { "type": "set_variable", "variable": "$list",
                "value": { "expr": format!("concat($list, slice($list, 0, {length} - length($list)))") } },
            "each": { "type": "for_each", "list": { "expr": "$names" }, "body": "keep" },
            "keep": { "type": "save_value", "name": { "expr": "each.item" }, "value": { "expr": "$list" } }
        }),
    )
}

#[test]
fn a_value_whose_file_would_be_too_long_fails_where_it_is_saved() {
    let scratch = hoarder(&["path"], "vec(1 / 3, -2 / 3)", 700_000);
    play(&scratch, &[]).exits(1).says("its file would be larger than 32 MB").says("keep");
    assert!(!scratch.path("saves").exists());
}

#[test]
fn a_recording_carries_saves_that_no_one_file_could_hold() {
    let scratch = hoarder(&["a", "b", "c"], &format!("'{}'", "x".repeat(100_000)), 200);
    play(&scratch, &[]).exits(0);
    play(&scratch, &["--steps", "1", "--record", "play.json"]).exits(0).says("play.value-3.save");
    let replay = scratch.run(&["game", "--headless", "--script", "play.json"]);
    assert_eq!(replay.exits(0).stdout, "200\n200\n200\n");
}
