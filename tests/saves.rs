//! Saved values, and the files that keep them.

mod common;

use std::fs;

use common::{Ran, Scratch};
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
            .says("a save that cannot be read")
            .says("was damaged, and that is kept as");
        assert_eq!(scratch.read(&format!("saves/best.json.damaged-{count}")), contents);
        assert_eq!(play(&scratch, &[]).exits(0).stdout, "1\n");
    }
}

#[test]
fn a_file_that_this_run_has_not_read_is_not_written_over() {
    let scratch = saver("best", "1");
    let other = r#"{"format":1,"name":"a copy","value":5}"#;
    scratch.write("saves/best.json", other);
    play(&scratch, &["--script", "save.json"]).exits(0).says("had changed on disk");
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
