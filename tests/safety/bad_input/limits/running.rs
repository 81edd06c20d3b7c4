//! What a game makes as it runs, under the default limits, and how far it can raise them.

use serde_json::{Value, json};

use super::{Limit, limit};
use crate::bad_input::capped::{RUN, declaring, printing};
use crate::common::Scratch;

const MIB: usize = 1 << 20;

/// A game that runs `body` so many times at its start. Its event `wait` starts a flow that waits.
fn repeating(times: usize, body: Value) -> Scratch {
    let variables =
        json!({ "n": 0, "thing": { "type": "any" }, "all": { "type": "list<canvas>" } });
    let objects = json!({ "Main": { "components": ["Main"] }, "Made": {} });
    let nodes = json!({
        "start": { "type": "on_start", "next": "loop" },
        "loop": { "type": "repeat", "times": times, "body": "body" },
        "body": body,
        "heard": { "type": "on_event", "event": "wait", "next": "wait" },
        "wait": { "type": "wait", "seconds": 9 } });
    Scratch::with_game(json!({ "variables": variables, "objects": objects }), nodes)
}

fn setting(variable: &str, expression: &str) -> Value {
    json!({ "type": "set_variable", "variable": variable, "value": { "expr": expression } })
}

fn saving(count: usize, name: &str, value: &str) -> Scratch {
    repeating(
        count,
        json!({ "type": "save_value", "name": { "expr": name }, "value": { "expr": value } }),
    )
}

/// Calls nested `depth` deep, each of which has `locals` numbers.
fn recursing(depth: usize, locals: usize, limits: Value) -> Scratch {
    let call = json!({ "type": "call", "function": "Down" });
    let nodes = json!({ "start": { "type": "on_start", "next": "call" }, "call": call });
    let scratch = Scratch::with_game(json!({ "variables": { "n": 0 }, "limits": limits }), nodes);
    let sum = String::from_iter((0..locals).map(|at| format!(" + k{at}")));
    let function = json!({ "format": 1, "function": "Down",
        "locals": crate::bad_input::capped::numbered(locals, |_| json!(0)), "nodes": {
        "in": { "type": "flow_in", "next": "count" },
        "count": { "type": "set_variable", "variable": "$n", "value": { "expr": format!("$n + 1{sum}") }, "next": "more" },
        "more": { "type": "branch", "condition": { "expr": format!("$n < {depth}") }, "true": "call" },
        "call": call } });
    scratch.write_json("game/functions/down.json", &function);
    scratch
}

fn visiting(thousands: usize) -> Scratch {
    let scratch = declaring(json!({ "grid": { "size": [1, 1], "elements": ["Air"] } }));
    let nodes = json!({ "visit": { "type": "on_visit", "next": "loop" },
        "loop": { "type": "repeat", "times": thousands * 1000 } });
    let element =
        json!({ "format": 1, "element": "Air", "colors": ["#000", "#000"], "nodes": nodes });
    scratch.write_json("game/elements/air.json", &element);
    scratch
}

macro_rules! ceiling {
    ($key:literal, $most:expr) => {
        limit(concat!("`", $key), $most, "at most", |most| declaring(json!({ "limits": { $key: most } })))
    };
}

pub fn limits() -> Vec<Limit> {
    let in_running = [
        // In thousands, which leaves room for what starting a flow costs.
        limit("`work", 99_999, "units of work", |thousands| {
            repeating(thousands * 1000, setting("$n", "1"))
        })
        .slow(),
        limit("`depth", 1024, "limits.depth", |depth| recursing(depth, 0, json!({}))),
        limit("`depth", 100_000, "limits.depth", |depth| {
            recursing(depth, 0, json!({ "depth": 100_000 }))
        }),
        limit("`text", MIB, "limits.text", |bytes| {
            printing(&format!("text_length(text($n, '{}'))", "a".repeat(bytes - 1)))
        }),
        limit("`items", 1_000_000, "limits.items", |count| {
            printing(&format!("length(range(0, {count}))"))
        }),
        limit("`objects", 1_000_000, "limits.objects", |count| {
            repeating(count - 1, json!({ "type": "create_object", "object": "Made" }))
        })
        .slow(),
        limit("`waits", 1_000_000, "limits.waits", |count| {
            repeating(count, json!({ "type": "broadcast", "event": "wait" }))
        })
        .slow(),
        limit("`bytes", 63, "limits.bytes", |count| {
            repeating(count, setting("$all", "append($all, make_canvas([2048, 2048]))"))
        })
        .slow(),
        limit("Locals of all running", 16, "too many values at once", |millions| {
            recursing(millions * 1000, 1000, json!({ "depth": 100_000 }))
        })
        .slow(),
        limit("Nesting of lists", 32, "lists nest more than 32 deep", |depth| {
            repeating(depth, setting("$thing", "[$thing]"))
        }),
        limit("Saved values", 256, "at most 256 saves", |count| {
            saving(count, "text(loop.index)", "0")
        }),
        limit("Saved values", 4, "83,886,080 bytes in all", |count| {
            saving(count, "text(loop.index)", "make_canvas([4096, 1280])")
        })
        .slow(),
        limit("One saved value", 1280, "a save holds at most", |rows| {
            saving(1, "'a'", &format!("make_canvas([4096, {rows}])"))
        })
        .slow(),
        limit("One saved value", 40, "1 to 40 bytes", |bytes| {
            saving(1, &format!("'{}'", "a".repeat(bytes)), "0")
        }),
    ];
    let others = [
        limit("`visit", 999, "limits.visit", visiting).by(&["game", "--headless", "--steps", "1"]),
        limit("One saved value", 32 * MIB, "its file would be larger than 32 MB", |bytes| {
            // A quotation mark is two bytes in a file.
            let rest = bytes - r#"{"format":1,"name":"a","value":""}"#.len() - 1;
            let text = "\"".repeat(rest / 2 - MIB) + &"a".repeat(2 * MIB + rest % 2);
            let (head, tail) = text.split_at(text.len() / 2);
            let nodes = json!({ "start": { "type": "on_start", "next": "keep" },
                "keep": { "type": "save_value", "name": "a", "value": { "expr": "text($head, tail.value)" } },
                "tail": { "type": "value", "value": tail } });
            Scratch::with_game(json!({ "variables": { "head": head }, "limits": { "text": 20 * MIB } }), nodes)
        })
        .by(&["game", "--headless", "--saves", "saves"])
        .slow(),
        limit("Pictures that one run saves", 1000, "at most 1000 pictures", |count| {
            let name = json!({ "expr": "text(loop.index)" });
            let canvas = json!({ "expr": "make_canvas([1, 1])" });
            let scratch =
                repeating(count, json!({ "type": "save_picture", "canvas": canvas, "name": name }));
            scratch.edit(
                "game/game.json",
                "\"format\"",
                r#""limits": { "work": 10000000000 }, "format""#,
            );
            scratch
        })
        .by(&["game", "--headless", "--saves", "saves"])
        .slow(),
        ceiling!("work", 10_000_000_000),
        ceiling!("visit", 10_000_000_000),
        ceiling!("depth", 100_000),
        ceiling!("text", 64 * MIB),
        ceiling!("items", 16_000_000),
        ceiling!("objects", 16_000_000),
        ceiling!("waits", 16_000_000),
        ceiling!("bytes", 2048 * MIB),
    ];
    in_running.into_iter().map(|limit| limit.by(RUN)).chain(others).collect()
}
