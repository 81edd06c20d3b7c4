//! What reaches the terminal is short, and cannot steer it.

use serde_json::{Value, json};

use crate::bad_input::capped::{
    CHECK, GRAPH, RUN, declaring, doing, numbered, printing, with_script,
};
use crate::common::{Ran, Scratch};

/// Clears the screen, sets the title, hides text, starts a C1 sequence, returns, and reverses the line.
const STEERING: &str = "\x1b[2J\x1b]0;x\x07\x1b[8m\u{9b}\r\u{202e}\u{2066}\x7f.";

const AS_JSON: &[&str] = &["check", "game", "--format", "json"];
const COVERAGE: &[&str] = &["test", "game", "--coverage"];
const IMPORT: &[&str] = &["import", "sandspiel", "export.json", "imported"];
const COMMANDS: [&[&str]; 10] = [
    CHECK,
    AS_JSON,
    &["game", "--headless", "--steps", "2", "--profile"],
    &["test", "game"],
    &["draw", "game", "components/main.json", "--out", "main.svg"],
    &["draw", "game", "Missing", "--out", "main.svg"],
    &["rename", "game", "component", "Missing", "Other"],
    &["rename", "game", "variable", "$n", "m"],
    &["schema", "game"],
    &["fmt", "game"],
];

#[track_caller]
fn assert_harmless(ran: &Ran, command: &[&str]) {
    let steers = |c: char| c != ' ' && STEERING.contains(c) && !c.is_ascii_graphic();
    assert!(!ran.stdout.contains(steers) && !ran.stderr.contains(steers), "{command:?}: {ran:?}");
}

#[track_caller]
fn assert_fit(scratch: &Scratch, commands: &[&[&str]]) {
    for command in commands {
        let ran = scratch.capped(command);
        let bytes = ran.stdout.len() + ran.stderr.len();
        assert!(
            bytes < 20_000,
            "{command:?} wrote {bytes} bytes:\n{:.2000}{:.2000}",
            ran.stdout,
            ran.stderr
        );
        assert_harmless(&ran, command);
    }
}

/// A game that loads and then fails, with `text` in every place that takes any text.
fn named(text: &str) -> Scratch {
    let (id, file) =
        (text.replace(|c: char| !c.is_alphabetic(), "a"), String::from_iter(text.chars().take(50)));
    let declared = json!({ "name": text, "variables": { "n": 0, "word": text }, "states": [text],
        "objects": { text: { "components": [text] } }, "scene": [{ "object": text, "name": text }] });
    let scratch = declaring(declared);
    let nodes = json!({
        "start": { "type": "on_start", "next": "send" },
        "send": { "type": "broadcast", "event": text, "note": text },
        "heard": { "type": "on_event", "event": text, "mode": text, "modes": { text: "call" } },
        "call": { "type": "call", "function": text },
        "unsent": { "type": "on_timer", "timer": text } });
    scratch.write_json(GRAPH, &json!({ "format": 1, "component": text, "nodes": nodes }));
    let nodes = json!({ "in": { "type": "flow_in", "next": id },
        &id: { "type": "branch", "condition": { "expr": "$n == 0 || exists(placed(text($word, 1)))" }, "true": "again" },
        "again": { "type": "call", "function": text } });
    let function = json!({ "format": 1, "function": text, "nodes": nodes });
    scratch.write_json(&format!("game/functions/{file}.json"), &function);
    let script = json!({ "format": 1, "script": [{ "expect": "$word == ''" }] });
    scratch.write_json(&format!("game/tests/{file}.json"), &script);
    scratch.capped(RUN).exits(1).says("limits.depth");
    scratch
}

#[test]
fn names_in_a_game_that_runs_are_tamed() {
    [STEERING.into(), "𝒜".repeat(250)]
        .iter()
        .for_each(|text| assert_fit(&named(text), &[&[COVERAGE], &COMMANDS[..]].concat()));
}

#[test]
fn what_is_wrong_in_a_file_is_tamed() {
    for text in [STEERING.into(), "𝒜".repeat(20_000)] {
        let declared = json!({ &text: 1, "sprites": { "S": { "picture": text } },
            "tables": { "T": { "columns": { "a": "number" }, "file": "tables/t.csv" } } });
        let scratch =
            with_script(doing(declared, json!({ "type": text })), json!([{ "key": text }]));
        scratch.write("game/tables/t.csv", format!("a,{text}\n{text},1\n"));
        scratch.write(&format!("game/functions/{STEERING}.json"), &text);
        scratch
            .write_json("export.json", &json!([format!("<xml><block type=\"{text}\"></{text}>")]));
        assert_fit(&scratch, &[&COMMANDS[..], &[IMPORT]].concat());
    }
}

#[test]
fn a_games_output_is_spelled_out_and_json_keeps_its_meaning() {
    let scratch = doing(json!({}), json!({ "type": "log", "value": format!("a\tb\n{STEERING}") }));
    assert!(scratch.capped(RUN).stdout.starts_with("a\tb\n\\u001b[2J"));
    let scratch = named(STEERING);
    for format in ["text", "jsonl"] {
        let command = ["game", "--headless", "--trace", "-", "--trace-format", format];
        let ran = scratch.capped(&command);
        assert_harmless(&ran, &command);
        let mut lines =
            ran.stdout.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        assert_eq!(lines.any(|line| line["graph"] == STEERING), format == "jsonl");
    }
    let command = ["rename", "game", "variable", "$word", "other", "--dry-run"];
    assert_harmless(&scratch.capped(&command).exits(0), &command);
}

#[test]
fn a_long_line_is_cut_around_its_fault() {
    let terms = "$n + ".repeat(4000);
    let ran = printing(&format!("{terms}$wrong + {terms}1"))
        .capped(CHECK)
        .exits(2)
        .says("$n + $wrong + $n");
    assert!(ran.stderr.len() < 1000, "{}", ran.stderr);
}

#[test]
fn a_flood_of_load_errors_or_warnings_is_summed_up() {
    let long = "a".repeat(300);
    for node in [json!({ "type": long }), json!({ "type": "on_event", "event": long })] {
        let scratch =
            Scratch::with_game(json!({ "variables": { "n": 0 } }), numbered(200, |_| node.clone()));
        assert_fit(&scratch, &COMMANDS);
        scratch.capped(CHECK).says("not shown");
        let report: Value = serde_json::from_str(&scratch.capped(AS_JSON).stdout).unwrap();
        assert!(report["errors"].as_u64().max(report["warnings"].as_u64()) >= Some(200));
    }
}

#[test]
fn a_flood_of_run_errors_is_summed_up() {
    let mut nodes = numbered(200, |at| json!({ "type": "on_step", "next": format!("fail{at}") }));
    for at in 0..200 {
        nodes[format!("fail{at}")] = json!({ "type": "log", "value": { "expr": "1 / $n" } });
    }
    let scratch = with_script(
        Scratch::with_game(json!({ "variables": { "n": 0 } }), nodes),
        json!([{ "steps": 1 }]),
    );
    assert_fit(&scratch, &[COMMANDS[2], &["test", "game"]]);
    scratch.capped(COMMANDS[2]).exits(1).says("400 run errors, in 200 places");
}

#[test]
fn a_flood_of_broken_files_is_summed_up() {
    let scratch = declaring(json!({}));
    for at in 0..200 {
        scratch.write(&format!("game/functions/{at}.json"), "{ 'format': 1 }");
        scratch.write(&format!("saves/{at}.json"), "{ 'format': 1 }");
    }
    scratch.write_json(
        "export.json",
        &json!(vec![format!("<xml><block type='{0}'></{0}>", "𝒜".repeat(200)); 200]),
    );
    assert_fit(&scratch, &[&COMMANDS[..], &[IMPORT]].concat());
    std::fs::remove_dir_all(scratch.path("game/functions")).unwrap();
    assert_fit(&scratch, &[&["game", "--headless", "--saves", "saves"]]);
}

#[test]
fn a_fault_that_fails_every_test_is_summed_up() {
    let mut nodes =
        numbered(500, |at| json!({ "type": "log", "value": 1, "next": format!("k{}", at + 1) }));
    nodes["k500"] = json!({ "type": "log", "value": 1 });
    nodes["start"] = json!({ "type": "on_start", "next": "fail" });
    nodes["fail"] = json!({ "type": "log", "value": { "expr": "1 / $n" }, "next": "k0" });
    let scratch = Scratch::with_game(json!({ "variables": { "n": 0 } }), nodes);
    (0..80).for_each(|at| scratch.write(&format!("game/tests/{at}.json"), r#"{ "format": 1 }"#));
    assert_fit(&scratch, &[&["test", "game"], &["test", "game", "79", "--coverage"]]);
    scratch.capped(COVERAGE).exits(1).says("not shown; name a test").says("not shown; `--lcov`");
}
