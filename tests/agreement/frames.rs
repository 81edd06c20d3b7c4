//! A frame counts as much work as it takes, however its graph was lowered.

use serde_json::{Value as Json, json};

use super::case::Case;
use super::engine::{files_of, load, step};

/// The ways in which room is made for a frame, each with the node that does it.
const WAYS: [(&str, &str); 3] = [
    ("component", r#"{ "type": "call", "function": "Holder" }"#),
    ("component", r#"{ "type": "wait", "seconds": 0 }"#),
    ("element", r#"{ "type": "end_of_frame" }"#),
];
const TIMES: u64 = 10;

/// The least `limits.work` for three steps, in which a flow runs `node` again and again.
/// That flow and the function `Holder` each have a node that never runs, which is `unused`.
fn work_of((kind, node): (&str, &str), unused: &Json) -> u64 {
    let never = json!({ "type": "branch", "condition": { "expr": "$word == ''" }, "true": "hold" });
    let holder = json!({ "format": 1, "function": "Holder", "nodes": {
        "in": { "type": "flow_in", "next": "never" }, "never": never,
        "hold": { "type": "repeat", "times": 1, "body": "unused" }, "unused": unused } });
    let taker = json!({ "format": 1, "function": "Taker",
        "inputs": { "a": "text", "m": "text", "z": "text" }, "nodes": { "in": { "type": "flow_in" } } });
    let mut main = json!({ "format": 1, kind: "Main", "nodes": holder["nodes"] });
    let mut game = json!({ "format": 1, "name": "Frames", "variables": { "word": "a" } });
    let nodes = &mut main["nodes"];
    nodes["loop"] = json!({ "type": "repeat", "times": TIMES, "body": "node", "next": "never" });
    nodes["node"] = serde_json::from_str(node).unwrap();
    if kind == "element" {
        nodes["in"] = json!({ "type": "on_visit", "next": "loop" });
        nodes["node"]["body"] = "later".into();
        nodes["later"] = json!({ "type": "sequence", "steps": [] });
        main["colors"] = json!(["#000", "#000"]);
        game["grid"] = json!({ "size": [1, 1], "elements": ["Main"] });
    } else {
        nodes["in"] = json!({ "type": "on_step", "next": "loop" });
        game["objects"] = json!({ "Main": { "components": ["Main"] } });
        game["scene"] = json!([{ "object": "Main" }]);
    }
    let case = Case { game, graphs: vec![main, holder, taker], seed: 0, keys: Vec::new() };
    let mut game = load(&files_of(&case));
    Vec::from_iter(0..100_000).partition_point(|&work| {
        game.alter_limits(|limits| limits.work = work);
        let mut play = game.start(0);
        (0..3).for_each(|_| step(&mut play, &[]));
        play.errors().next().is_some()
    }) as u64
}

#[test]
fn the_order_in_which_arguments_are_read_changes_no_work() {
    let made = json!({ "expr": "text($word)" });
    for way in WAYS {
        for width in 2..10 {
            let wide =
                json!({ "expr": format!("text({})", vec!["text($word)"; width].join(", ")) });
            let [first, last] = [["a", "z"], ["z", "a"]].map(|[narrow, plain]| {
                let args = json!({ narrow: made, "m": wide, plain: "" });
                work_of(way, &json!({ "type": "call", "function": "Taker", "args": args }))
            });
            assert_eq!(first, last, "{way:?}, with {width} values at once");
        }
    }
}

#[test]
fn room_for_values_is_counted_even_if_none_is_made() {
    let listing = |items: usize| {
        let list = format!("[{}]", vec!["text($word)"; items].join(", "));
        json!({ "type": "log", "value": { "expr": list } })
    };
    for way in WAYS {
        let [small, large] = [1, 801].map(|items| work_of(way, &listing(items)));
        // The flow starts once, and a wait ends its part of the step.
        let times = if way.1.contains("wait") { 1 + 1 } else { 1 + TIMES };
        let for_each = (large - small) / times;
        assert!((100..110).contains(&for_each), "{way:?}: {small} and {large}");
    }
}
