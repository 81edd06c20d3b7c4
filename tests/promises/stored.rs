//! What the first release stored opens whole.

use base64::Engine;
use serde_json::{Value, json};

use crate::common::Scratch;

const FIXTURES: &str = "tests/fixtures/format-1";

/// With the fixtures where they were when they were made, since a trace in JSON Lines names files.
fn scratch() -> Scratch {
    let scratch = Scratch::new();
    scratch.copy(FIXTURES, FIXTURES);
    scratch
}

fn at(path: &str) -> String {
    format!("{FIXTURES}/{path}")
}

fn printed(scratch: &Scratch, game: &str, saves: &str, script: Value) -> String {
    scratch.write_json("script.json", &json!({ "format": 1, "script": script }));
    let ran = scratch.run(&[game, "--headless", "--script", "script.json", "--saves", &at(saves)]);
    assert!(!ran.stderr.contains("save"), "{}", ran.stderr);
    ran.exits(0).stdout
}

#[test]
fn a_game_passes_its_script_and_its_recording_with_the_same_snapshots() {
    scratch().run(&["test", &at("game")]).exits(0).says("2 passed; 0 failed");
}

#[test]
fn a_recording_notices_a_change() {
    let scratch = scratch();
    scratch.edit(&at("game/game.json"), r#""count": 4"#, r#""count": 5"#);
    scratch
        .run(&["test", &at("game"), "recording"])
        .exits(1)
        .says("differs from the recording at step 1");
}

#[test]
fn a_recording_outlives_a_change_in_where_things_are_kept() {
    let (scratch, game) = (scratch(), at("game/game.json"));
    let spares = r#""aaa": 0, "aab": "", "aac": { "type": "list<number>" },"#;
    scratch.edit(&game, r#""count": 4"#, &format!(r#"{spares} "count": 4"#));
    scratch.edit(&game, r#""objects": {"#, r#""objects": { "Aardvark": {},"#);
    scratch.edit(
        &at("game/components/worth.json"),
        r#""worth": 1"#,
        &format!(r#"{spares} "worth": 1"#),
    );
    scratch
        .run(&[&at("game"), "--headless", "--script", &at("game/tests/recording.json")])
        .exits(0);
}

#[test]
fn a_trace_in_json_lines_keeps_its_keys() {
    let scratch = scratch();
    let flags = ["--trace", "now.jsonl", "--trace-level", "changes", "--trace-graph", "Keep"];
    scratch
        .run(&[&[&*at("game"), "--headless", "--script", &at("keep.json")][..], &flags].concat())
        .exits(0);
    assert_eq!(scratch.read("now.jsonl"), scratch.read(&at("trace.jsonl")));
}

#[test]
fn saves_of_every_type_come_back() {
    let printed = printed(&scratch(), &at("game"), "saves", json!([{ "key": "S" }]));
    let all = "[120, [1.5, true, Text é, none, vec(3, 4), #FF8800, Hero, Sand, Infinity, [[1], []], \
               canvas(8 by 8), grid(6 by 6)]]\n[9, #FF8800]\n";
    assert!(printed.contains(all), "{printed}");
}

#[test]
fn a_sand_scene_opens_with_every_cell_as_it_was() {
    let scratch = scratch();
    let save: Value = serde_json::from_str(&scratch.read(&at("sand-saves/scene.json"))).unwrap();
    let Value::Object(grid) = &save["value"]["grid"] else { panic!("it is not a grid") };
    let png =
        base64::engine::general_purpose::STANDARD.decode(grid["scene"].as_str().unwrap()).unwrap();
    let scene = image::load_from_memory(&png).unwrap().into_rgba8();
    let numbers = grid["elements"].as_array().unwrap().iter();
    let numbers: Vec<_> = numbers.map(|name| format!("element_number({name})")).collect();
    let mut script = vec![json!({ "key": "P" }), json!({ "key": "O" })];
    script.push(json!({ "print": format!("join([{}], ' ')", numbers.join(", ")) }));
    script.extend(["type", "fade", "hue", "extra"].map(|datum| json!({ "print_cells": datum })));

    let printed = printed(&scratch, "sand", "sand-saves", script.into());
    let printed: Vec<u8> =
        printed.split_whitespace().map(|number| number.parse().unwrap()).collect();
    let (numbers, cells) = printed.split_at(numbers.len());
    let stored = (0..4).flat_map(|datum| {
        scene
            .pixels()
            .map(move |cell| if datum == 0 { numbers[usize::from(cell[0])] } else { cell[datum] })
    });
    assert!(stored.eq(cells.iter().copied()));
}

#[test]
fn a_script_with_news_of_saves_and_a_value_in_a_file_plays() {
    let scratch = Scratch::new();
    scratch.copy("tests/fixtures/format-1-additions", "here");
    let ran = scratch.run(&["here/game", "--headless", "--script", "here/script.json"]).exits(0);
    assert_eq!(ran.stdout, "[5, [Hero]]\n[30, [Hero]]\nparty\nit is no picture\n");
}

#[test]
fn saved_inputs_come_back_under_any_name_and_a_gamepad_replays() {
    let scratch = Scratch::new();
    scratch.copy("tests/fixtures/format-1-additions/inputs", "game");
    scratch.run(&["test", "game"]).exits(0).says("1 passed");
    scratch.write_json("script.json", &json!({ "format": 1, "script": [{ "key": "PadNorth" }] }));
    let play = ["game", "--headless", "--script", "script.json", "--saves", "game/saves"];
    assert_eq!(scratch.run(&play).exits(0).stdout, "[K, PadNorth] 0.0\n");

    scratch.edit("game/game.json", r#"{ "keys": ["Space"], "saved_as": "jump" }"#, r#"["Space"]"#);
    scratch.edit("game/game.json", r#""leap""#, r#""jump""#);
    scratch.edit("game/components/hero.json", r#""input": "leap""#, r#""input": "jump""#);
    scratch.edit("game/components/hero.json", "'leap'", "'jump'");
    scratch.run(&["rename", "game", "named-input", "jump", "hop"]).exits(0).says("saved_as");
    assert_eq!(scratch.run(&play).exits(0).stdout, "[K, PadNorth] 0.0\n");
}

#[test]
fn update_carries_snapshots_and_recordings_over_to_the_newer_forms() {
    let (scratch, game) = (scratch(), at("game"));
    let read = |name: &str| scratch.read(&format!("{game}/tests/{name}"));
    let words = |text: String| Vec::from_iter(text.split_whitespace().map(String::from));
    let [padded, old] = ["every-node.trace", "recording.json"].map(read);
    let replay =
        [&*game, "--headless", "--script", &at("game/tests/recording.json"), "--trace", "-"];
    let trace = scratch.run(&replay).exits(0).stdout;
    scratch.run(&["test", &game, "--review"]).exits(0).says("no snapshot to review");

    scratch.run(&["test", &game, "--update"]).exits(0).says("(updated)");
    assert_ne!(read("every-node.trace"), padded);
    assert_eq!(words(read("every-node.trace")), words(padded));
    assert!(!old.contains("recorded") && read("recording.json").contains("recorded"));
    assert_eq!(scratch.run(&replay).exits(0).stdout, trace);
    let again = scratch.run(&["test", &game, "--update"]).exits(0).says("2 passed");
    assert!(!again.stdout.contains("(updated)"));
    scratch.edit(&at("game/game.json"), r#""count": 4"#, r#""count": 5"#);
    scratch.run(&["test", &game, "recording"]).exits(1).says("$count 5 -> 1");
}

/// The files beside the first release's game are what `--update` made of its tests.
#[test]
fn a_recording_of_changes_and_its_summary_pass() {
    let scratch = scratch();
    scratch.copy("tests/fixtures/format-1-additions/changes", &at("game/tests"));
    scratch.run(&["test", &at("game")]).exits(0).says("2 passed; 0 failed");
}

#[test]
fn a_script_with_calls_and_invariants_passes() {
    let scratch = Scratch::new();
    scratch.copy("tests/fixtures/format-1-additions/calls", "game");
    scratch.run(&["test", "game"]).exits(0).says("2 passed");
}

#[test]
fn a_graph_with_frames_plays_is_drawn_and_keeps_them_through_a_rename() {
    const GRAPH: &str = "game/components/greet.json";
    let scratch = Scratch::new();
    scratch.copy("tests/fixtures/format-1-additions/frames", "game");
    let play = ["game", "--headless", "--steps", "1"];
    assert_eq!(scratch.run(&play).exits(0).stdout, "Hello\nGoodbye\n");
    scratch.run(&["fmt", "game", "--check"]).exits(0);
    scratch.run(&["draw", "game", "Greet", "--out", "greet.svg"]).exits(0);
    assert!(scratch.read("greet.svg").contains(">Arrive &amp; &lt;greet&gt;<"));

    scratch.run(&["rename", "game", "node", "hello", "hi", "--in", "Greet"]).exits(0);
    assert!(scratch.read(GRAPH).contains(r#"["start", "hi", "why"]"#));
    scratch.edit(GRAPH, r#"["bye"]"#, r#"["byee"]"#);
    scratch.run(&["check", "game"]).exits(0).says("there is no node or comment `byee`");
}
