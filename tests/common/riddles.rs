//! Games for `wireplay explore` to solve: one combination lock written in many ways, and faults that are hard to meet.

#![allow(dead_code, reason = "each test file uses only some of these")]

use serde_json::{Value, json};

use crate::common::Scratch;

/// Positions among `KEYS`, none of which spells its key.
const CODE: [usize; 12] = [7, 2, 9, 9, 4, 0, 5, 1, 8, 3, 6, 2];
const KEYS: [&str; 10] = ["Q", "W", "E", "R", "T", "Y", "U", "I", "O", "P"];
const PAD: [&str; 10] = [
    "PadSouth",
    "PadEast",
    "PadWest",
    "PadNorth",
    "PadUp",
    "PadDown",
    "PadLeft",
    "PadRight",
    "PadStart",
    "PadSelect",
];

pub const LOCKS: [&str; 12] = [
    "counter", "any key", "window", "ending", "list", "number", "modes", "states", "waiting",
    "buttons", "typed", "gamepad",
];

pub fn set(variable: &str, expression: &str, next: Option<&str>) -> Value {
    json!({ "type": "set_variable", "variable": variable, "value": { "expr": expression }, "next": next })
}

pub fn branch(condition: &str, yes: &str, no: Option<&str>) -> Value {
    json!({ "type": "branch", "condition": { "expr": condition }, "true": yes, "false": no })
}

/// A game in which `$open` becomes true after the right `length` keys in a row. A wrong key starts it again, and a
/// clock and a position change in every step.
pub fn lock(sort: &str, length: usize) -> Scratch {
    let code = &CODE[..length];
    let spelt =
        |first: u8| String::from_iter(code.iter().map(|&digit| char::from(first + digit as u8)));
    let mut game = json!({ "variables": {
        "open": false, "clock": 0, "at": 0, "digit": -1, "typed": "", "code": code,
        "names": KEYS,
        "entered": { "type": "list<number>" },
    } });
    let mut nodes = json!({
        "tick": { "type": "on_step", "next": "count" },
        "count": set("$clock", "$clock + random(0, 3)", Some("drift")),
        "drift": set("self.transform.position", "vec($clock % 900, 5)", None),
        "open": set("$open", "true", Some("reset")),
        "reset": set("$at", "0", None),
    });
    let mut add = |id: &str, node: Value| nodes[id] = node;
    if !["any key", "typed", "buttons"].contains(&sort) {
        for (digit, key) in KEYS.iter().enumerate() {
            let (id, next) = (format!("digit{digit}"), (sort != "waiting").then_some("enter"));
            add(&id, set("$digit", &digit.to_string(), next));
            add(
                &format!("key{digit}"),
                match sort {
                    "gamepad" => json!({ "type": "on_input", "input": id, "next": id }),
                    _ => json!({ "type": "on_key", "key": key, "next": id }),
                },
            );
        }
    }
    let mut counting = |condition: &str| {
        add("enter", branch(condition, "advance", Some("reset")));
        add("advance", set("$at", "$at + 1", Some("check")));
        add("check", branch("$at == length($code)", "open", None));
    };
    let letter = "text_slice('abcdefghij', $digit, $digit + 1)";
    match sort {
        "counter" => counting("$digit == $code[$at]"),
        "gamepad" => {
            counting("$digit == $code[$at]");
            game["inputs"] = (0..10).map(|it| (format!("digit{it}"), json!([PAD[it]]))).collect();
        }
        "any key" => {
            counting("any.key == $names[$code[$at]]");
            add("any", json!({ "type": "on_any_key", "next": "enter" }));
        }
        "buttons" => {
            counting("click.object.digit == $code[$at]");
            add("click", json!({ "type": "on_event", "event": "pressed", "next": "enter" }));
        }
        "window" => {
            add(
                "enter",
                set(
                    "$typed",
                    &format!("text_slice(text($typed, {letter}), -{length})"),
                    Some("check"),
                ),
            );
            add("check", branch(&format!("$typed == '{}'", spelt(b'a')), "open", None));
        }
        "ending" => {
            add("enter", set("$typed", &format!("text($typed, {letter})"), Some("check")));
            add("check", branch(&format!("ends_with($typed, '{}')", spelt(b'a')), "open", None));
        }
        "typed" => {
            add("text", json!({ "type": "on_text", "next": "enter" }));
            add("enter", set("$typed", "text($typed, text.text)", None));
            add("submit", json!({ "type": "on_key", "key": "Enter", "next": "check" }));
            add("check", branch(&format!("$typed == '{}'", spelt(b'k')), "open", Some("clear")));
            add("clear", set("$typed", "''", None));
        }
        "list" => {
            add("enter", set("$entered", "append($entered, $digit)", Some("full")));
            add("full", branch("length($entered) == length($code)", "assume", None));
            add("assume", set("$open", "true", Some("each")));
            add(
                "each",
                json!({ "type": "for_each", "list": { "expr": "$code" }, "body": "check", "next": "clear" }),
            );
            add("check", branch("$entered[each.index] != each.item", "shut", None));
            add("shut", set("$open", "false", Some("leave")));
            add("leave", json!({ "type": "break" }));
            add("clear", set("$entered", "[]", None));
        }
        "number" => {
            add("enter", set("$at", "$at * 10 + $digit", Some("full")));
            add("full", branch(&format!("$at >= 1{}", "0".repeat(length - 1)), "check", None));
            add("check", branch(&format!("$at == {}", spelt(b'0')), "open", Some("reset")));
        }
        "modes" | "states" => {
            let name = |at: usize| format!("stage{at}");
            let go = |at: usize| match sort {
                "modes" => json!({ "type": "set_mode", "trigger": "heard", "mode": name(at) }),
                _ => json!({ "type": "set_state", "state": name(at) }),
            };
            add("enter", json!({ "type": "broadcast", "event": "entered" }));
            for (at, digit) in code.iter().enumerate() {
                let next = if at + 1 == length { "open".into() } else { format!("go{}", at + 1) };
                add(&name(at), branch(&format!("$digit == {digit}"), &next, Some("go0")));
                add(&format!("go{at}"), go(at));
            }
            let exits = Value::from_iter((0..length).map(|at| (name(at), name(at))));
            if sort == "modes" {
                add(
                    "heard",
                    json!({ "type": "on_event", "event": "entered", "mode": name(0), "modes": exits }),
                );
            } else {
                add(
                    "enter",
                    json!({ "type": "switch", "value": { "expr": "state()" }, "cases": exits }),
                );
                game["states"] = (0..length).map(name).collect();
            }
        }
        "waiting" => {
            add("start", json!({ "type": "on_start", "next": "ever" }));
            add("ever", json!({ "type": "while", "condition": true, "body": "each" }));
            add(
                "each",
                json!({ "type": "for_each", "list": { "expr": "$code" }, "body": "forget" }),
            );
            add("forget", set("$digit", "-1", Some("await")));
            add(
                "await",
                json!({ "type": "wait_until", "condition": { "expr": "$digit >= 0" }, "next": "check" }),
            );
            add("check", branch("$digit == each.item", "last", Some("leave")));
            add("last", branch("each.index + 1 == length($code)", "open", None));
            add("leave", json!({ "type": "break" }));
        }
        _ => panic!("there is no lock {sort}"),
    }
    if sort != "buttons" {
        return Scratch::with_game(game, nodes);
    }
    let button = |digit: usize| {
        let transform = json!({ "position": [60 + 80 * digit, 300], "size": [60, 60] });
        json!({ "object": "Button", "name": format!("Button {digit}"), "instance": { "digit": digit }, "transform": transform })
    };
    game["objects"] =
        json!({ "Main": { "components": ["Main"] }, "Button": { "components": ["Button"] } });
    game["scene"] =
        (0..10).map(button).chain([json!({ "object": "Main", "name": "Main" })]).collect();
    game["events"] = json!({ "pressed": { "object": "object" } });
    let scratch = Scratch::with_game(game, nodes);
    let nodes = json!({
        "click": { "type": "on_pointer", "when": "clicked", "next": "tell" },
        "tell": { "type": "broadcast", "event": "pressed", "args": { "object": { "expr": "self" } } },
    });
    let button =
        json!({ "format": 1, "component": "Button", "instance": { "digit": 0 }, "nodes": nodes });
    scratch.write_json("game/components/button.json", &button);
    scratch
}

/// The puzzle with no tests, and with a run error when `trigger` fires while `condition` holds.
pub fn puzzle_with_fault(trigger: Value, condition: &str) -> Scratch {
    let scratch = Scratch::new();
    for part in ["game.json", "assets", "components", "functions"] {
        scratch.copy(&format!("graphs/picture-puzzle/{part}"), &format!("game/{part}"));
    }
    scratch.edit("game/game.json", "\"Who Plays\"\n", "\"Who Plays\", \"Fault\"\n");
    let mut nodes = json!({
        "trigger": trigger,
        "check": branch(condition, "fail", None),
        "fail": set("$moves", "[1][$gridSize]", None),
    });
    nodes["trigger"]["next"] = "check".into();
    scratch.write_json(
        "game/components/fault.json",
        &json!({ "format": 1, "component": "Fault", "nodes": nodes }),
    );
    scratch
}

/// The commands of a script.
pub fn commands(scratch: &Scratch, path: &str) -> Vec<Value> {
    let script: Value = serde_json::from_str(&scratch.read(path)).unwrap();
    script["script"].as_array().unwrap().clone()
}
