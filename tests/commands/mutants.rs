//! `wireplay test --mutants`.

use std::path::Path;

use serde_json::{Value, json};

use crate::common::{Ran, Scratch};

const MUTANTS: &[&str] = &["test", "game", "--mutants"];
const MAIN: &str = "game/components/main.json";

/// Adds a test whose trace shows none of the game, so that only its commands can catch a mutant.
fn add_test(scratch: &Scratch, name: &str, commands: Value) {
    let script = json!({ "format": 1, "trace": { "steps": "99999" }, "script": commands });
    scratch.write_json(&format!("game/tests/{name}.json"), &script);
    scratch.run(&["test", "game", "--update"]).exits(0);
}

/// A node to a line, as people write them.
fn game(declared: Value, nodes: &[&str]) -> Scratch {
    let scratch = Scratch::with_game(declared, json!({}));
    let nodes = nodes.join(",\n");
    scratch.write(
        MAIN,
        format!("{{ \"format\": 1, \"component\": \"Main\", \"nodes\": {{\n{nodes}\n}} }}"),
    );
    scratch
}

fn scoring() -> Scratch {
    let scratch = game(
        json!({ "variables": { "score": 0, "won": false } }),
        &[
            r#""press": { "type": "on_key", "key": "Space", "next": "count" }"#,
            r#""count": { "type": "set_variable", "variable": "$score", "op": "+=", "value": 2, "next": "enough" }"#,
            r#""enough": { "type": "branch", "condition": { "expr": "$score >= 4" }, "true": "win" }"#,
            r#""win": { "type": "set_variable", "variable": "$won", "value": true }"#,
        ],
    );
    add_test(&scratch, "once", json!([{ "key": "Space" }, { "expect": "$score == 2 && !$won" }]));
    scratch
}

fn report(ran: Ran) -> String {
    assert_eq!(ran.stderr, "");
    ran.stdout.split("; finished in").next().unwrap().into()
}

fn files(folder: &Path) -> Vec<(String, std::time::SystemTime)> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().map(|it| it.unwrap().path());
    let stamp =
        |path: &Path| (path.display().to_string(), path.metadata().unwrap().modified().unwrap());
    entries.flat_map(|path| [vec![stamp(&path)], files(&path)].concat()).collect()
}

#[test]
fn uncaught_mutants_are_listed_until_the_tests_catch_them() {
    let scratch = scoring();
    let before = files(&scratch.path(""));
    insta::assert_snapshot!(report(scratch.run(MUTANTS).exits(1)));
    assert_eq!(files(&scratch.path("")), before);

    add_test(
        &scratch,
        "win",
        json!([{ "key": "Space" }, { "key": "Space" }, { "expect": "$won" }]),
    );
    scratch
        .run(MUTANTS)
        .exits(1)
        .says("main.json:4: in `enough`, change `$score >= 4` to `$score >= 3`");
    let nearly =
        json!([{ "set": "$score", "value": 1 }, { "key": "Space" }, { "expect": "!$won" }]);
    add_test(&scratch, "nearly", nearly);
    scratch.run(MUTANTS).exits(0).says("ok. 10 caught; 0 not caught; 0 not reached");
    scratch.run(&["test", "game", "once", "--mutants"]).exits(1);
}

#[test]
fn every_sort_of_change_is_made_but_none_that_is_idle_or_does_not_load() {
    let scratch = game(
        json!({ "variables": { "n": 0, "on": true, "row": [1, 2] } }),
        &[
            r#""start": { "type": "on_step", "every": 2, "order": 5, "mode": "A", "modes": { "A": "all" } }"#,
            r#""all": { "type": "sequence", "steps": ["keep", "test", "which"] }"#,
            r#""keep": { "type": "store_value", "value": { "expr": "-$n * 1 + min(0.5, ($n) % (3))" }, "next": "put" }"#,
            r#""put": { "type": "set_variable", "variable": "$row[\u0030]", "op": "*=", "value": { "from": "keep" } }"#,
            r#""test": { "type": "if", "a": { "from": "less" }, "b": { "expr": "$n > 9 ? $n : 9" }, "true": "flip" }"#,
            r#""less": { "type": "math", "a": { "expr": "$n" }, "op": "-", "b": 0 }"#,
            r#""flip": { "type": "branch", "condition": { "expr": "$on && !false" }, "false": "move" }"#,
            r#""move": { "type": "set_position", "target": { "expr": "self" }, "position": [3, -1] }"#,
            r#""which": { "type": "switch", "value": { "expr": "$on ? 'a' : 'b'" }, "cases": { "a": "ask" } }"#,
            r#""ask": { "type": "call", "function": "Is Big", "args": { "size": { "expr": "$n" } } }"#,
            r#""spare": { "type": "log", "value": 1, "allow": ["unused_node"] }"#,
        ],
    );
    scratch.write(
        "game/functions/is-big.json",
        r#"{ "format": 1, "function": "Is Big", "inputs": { "size": "number" }, "outputs": { "big": "boolean" }, "nodes": {
        "in": { "type": "flow_in", "next": "test" },
        "test": { "type": "if", "a": { "expr": "size" }, "compare": "<", "b": 1, "true": "no", "false": "yes" },
        "no": { "type": "return", "values": { "big": false } },
        "yes": { "type": "return", "values": { "big": { "from": "not" } } },
        "not": { "type": "not", "value": { "expr": "$on" } } } }"#,
    );
    insta::assert_snapshot!(report(scratch.run(MUTANTS).exits(1)));
}

#[test]
fn a_trace_a_screenshot_and_a_recording_each_catch_mutants() {
    let transform = json!({ "shape": "rectangle", "position": [8, 8], "size": [4, 4] });
    let scratch = game(
        json!({ "screen": { "size": [16, 16] }, "scene": [{ "object": "Main", "transform": transform }] }),
        &[
            r#""press": { "type": "on_key", "key": "Space", "next": "move" }"#,
            r#""move": { "type": "set_position", "position": [4, 5] }"#,
        ],
    );
    let press = json!({ "key": "Space" });
    add_test(&scratch, "blind", json!([press]));
    scratch.run(MUTANTS).exits(1).says("0 caught; 3 not caught");
    add_test(&scratch, "screenshot", json!([press, { "screenshot": "end" }]));
    scratch.write_json("game/tests/trace.json", &json!({ "format": 1, "script": [press] }));
    let (script, take) = ("game/tests/blind.json", "game/tests/recording.json");
    scratch.run(&["game", "--headless", "--script", script, "--record", take]).exits(0);
    scratch.edit(take, "\"format\": 1,", r#""format": 1, "trace": { "steps": "99999" },"#);
    scratch.run(&["test", "game", "--update"]).exits(0);
    for test in ["screenshot", "trace", "recording"] {
        scratch.run(&["test", "game", test, "--mutants"]).exits(0).says("3 caught");
    }
}

#[test]
fn a_function_that_only_a_script_or_a_property_calls_is_reached() {
    let transform = json!({ "opacity": { "expr": "Half(1)" } });
    let followed = json!({ "scene": [{ "object": "Main", "name": "Main" }], "objects": { "Main": { "transform": transform } } });
    for (declared, command) in [
        (json!({}), json!({ "expect": "Half(8) == 4" })),
        (json!({}), json!({ "call": "Half", "args": { "whole": 8 }, "expect": "half == 4" })),
        (followed, json!({ "expect": "placed('Main').transform.opacity == 0.5" })),
    ] {
        let scratch = game(declared, &[]);
        let give = json!({ "type": "return", "values": { "half": { "expr": "whole / 2" } } });
        let nodes = json!({ "in": { "type": "flow_in", "next": "give" }, "give": give });
        let half = json!({ "format": 1, "function": "Half", "inputs": { "whole": "number" }, "outputs": { "half": "number" }, "nodes": nodes });
        scratch.write_json("game/functions/half.json", &half);
        add_test(&scratch, "half", json!([command]));
        scratch.run(MUTANTS).exits(0).says("4 caught");
    }
}

#[test]
fn a_runaway_is_stopped_long_before_the_games_own_limit() {
    let scratch = game(
        json!({ "variables": { "n": 0 }, "limits": { "work": 10_000_000_000u64 } }),
        &[
            r#""start": { "type": "on_start", "next": "loop" }"#,
            r#""loop": { "type": "while", "condition": { "expr": "$n < 30000" }, "body": "count" }"#,
            r#""count": { "type": "set_variable", "variable": "$n", "op": "+=", "value": 1 }"#,
        ],
    );
    add_test(&scratch, "counts", json!([{ "expect": "$n == 30000" }]));
    scratch.run(MUTANTS).exits(0).says("7 caught");
}

#[test]
fn it_refuses_if_a_test_fails_already() {
    let scratch = scoring();
    scratch.edit(MAIN, "\"value\": 2", "\"value\": 3");
    scratch.run(MUTANTS).exits(2).says("`$score` is 3").says("the tests fail without any mutant");
}

#[test]
fn it_can_be_narrowed_to_a_graph_and_a_node_can_be_allowed() {
    let scratch = scoring();
    let nodes =
        json!({ "in": { "type": "flow_in", "next": "say" }, "say": { "type": "log", "value": 1 } });
    let other =
        json!({ "format": 1, "function": "Other", "allow": ["unused_function"], "nodes": nodes });
    scratch.write_json("game/functions/more/other.json", &other);
    let narrowed = |graph| scratch.run(&["test", "game", "--mutants", "--graph", graph]);
    for graph in ["Other", "functions/more/other.json", "game/functions/"] {
        narrowed(graph).exits(1).says("0 caught; 0 not caught; 2 not reached");
    }
    narrowed("Othre").exits(2).says("did you mean `Other`?");
    scratch.edit(
        "game/functions/more/other.json",
        "\"unused_function\"",
        r#""unused_function", "uncaught_mutant""#,
    );
    narrowed("Other").exits(0);
    for node in [r#""true": "win""#, r#""value": true"#] {
        scratch.edit(MAIN, node, &format!(r#"{node}, "allow": ["uncaught_mutant"]"#));
    }
    scratch.run(MUTANTS).exits(0).says("4 caught");
}

#[test]
fn the_list_does_not_depend_on_threads_or_on_how_a_file_is_saved() {
    let scratch = scoring();
    let alone = report(scratch.run(&["test", "game", "--mutants", "-j", "1"]));
    let text = format!("\u{FEFF}/* é */ {}", scratch.read(MAIN).replace('\n', "\r\n"));
    scratch.write(MAIN, Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
    assert_eq!(report(scratch.run(&["test", "game", "--mutants", "-j", "4"])), alone);
}
