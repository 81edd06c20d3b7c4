//! Frames and objects count as much work as they take, however they were lowered and laid out.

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

/// The work of a step in which a flow runs `node` again and again.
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
    least_work(game, vec![main, holder, taker])
}

/// The least `limits.work` with which three steps give no error.
fn least_work(game: Json, graphs: Vec<Json>) -> u64 {
    let case = Case { game, graphs, seed: 0, keys: Vec::new() };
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

#[test]
fn a_value_that_nothing_reads_does_not_keep_a_list_shared() {
    let list = json!({ "expr": "$word == 'a' ? $items : [0]" });
    let drops = [
        json!({ "type": "store_value", "value": list }),
        json!({ "type": "send_event", "event": "Take", "target": { "from": "make" }, "args": { "items": list } }),
    ];
    for mut drop in drops {
        drop["next"] = "change".into();
        let [short, long] = [1, 1000].map(|length| {
            let game = json!({ "format": 1, "name": "Unread",
                "variables": { "word": "a", "items": vec![0; length] },
                "events": { "Take": { "items": "list<number>" } },
                "objects": { "Main": { "components": ["Main"] }, "Coin": {} },
                "scene": [{ "object": "Main" }] });
            let main = json!({ "format": 1, "component": "Main", "nodes": {
                "in": { "type": "on_step", "next": "make" },
                "make": { "type": "create_object", "object": "Coin", "next": "destroy" },
                "destroy": { "type": "destroy_object", "target": { "from": "make" }, "next": "loop" },
                "loop": { "type": "repeat", "times": TIMES, "body": "drop" }, "drop": drop,
                "change": { "type": "set_variable", "variable": "$items[0]", "value": 1 } } });
            least_work(game, vec![main])
        });
        // Only the first change copies the list, which the game itself still holds.
        assert!(long - short < 2 * 1000, "{drop}: {short} and {long}");
    }
}

#[test]
fn the_gaps_that_names_leave_in_an_object_change_no_work() {
    let [first, last] = ["a", "z"].map(|name| {
        // `Both` has all the variables, so that the later of the two sets lies after the other.
        let many: Json = (0..20).map(|at| (format!("m{at}"), json!(0))).collect();
        let game = json!({ "format": 1, "name": "Gaps", "scene": [{ "object": "Main" }], "objects": {
            "Main": { "components": ["Main"] }, "Both": { "components": [name, "m"] },
            "Few": { "components": [name] }, "Many": { "components": ["m"] } } });
        let main = json!({ "format": 1, "component": "Main", "nodes": {
            "in": { "type": "on_step", "next": "make" },
            "make": { "type": "create_object", "object": "Few" } } });
        let with = |name: &str, variables: Json| json!({ "format": 1, "component": name, "instance": variables, "nodes": {} });
        least_work(game, vec![main, with("m", many), with(name, json!({ "few": 0 }))])
    });
    assert_eq!(first, last);
}
