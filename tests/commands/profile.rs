//! `wireplay run --profile`.

use crate::common::Scratch;
use serde_json::json;

#[test]
fn the_tables_go_to_standard_error_and_the_run_stays_the_same() {
    let scratch = Scratch::with_game(
        json!({ "variables": { "total": 0 },
                "scene": [{ "object": "Main", "transform": { "velocity": [60, 0] } }] }),
        json!({
            "tick": { "type": "on_step", "next": "each" },
            "each": { "type": "repeat", "times": 100, "body": "root", "next": "say" },
            "root": { "type": "set_variable", "variable": "$total", "op": "+=", "value": { "expr": "sqrt(each.index)" } },
            "say": { "type": "log", "value": "done" },
        }),
    );
    let run = ["run", "game", "--headless", "--steps", "10", "--trace", "-"];
    let plain = scratch.run(&run).exits(0);
    let profiled = scratch.run(&[&run[..], &["--profile"]].concat()).exits(0);
    assert_eq!((&*plain.stdout, &*plain.stderr), (&*profiled.stdout, ""));

    let text = &profiled.stderr;
    let row = |start: &[&str]| {
        let mut rows = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
        rows.find(|row| row.starts_with(start)).unwrap_or_else(|| panic!("{start:?} in\n{text}"))
    };
    row(&["Profile", "of", "11", "steps:"]);
    row(&["Main", "component", "10"]);
    row(&["motion", "and", "animation", "no", "node", "40"]);
    let root = row(&["Main", "root", "set_variable", "1,000", "1,912"]);
    assert!(root.last().unwrap().contains("components/main.json:"), "{text}");
}
