//! Files, and what one graph can hold.

use std::fs;

use serde_json::json;

use super::{Limit, limit};
use crate::bad_input::capped::{GRAPH, RUN, declaring, numbered, printing, with_script};
use crate::common::Scratch;

const MIB: usize = 1 << 20;

fn padded(text: &str, bytes: usize) -> String {
    text.to_owned() + &" ".repeat(bytes - text.len())
}

fn component(name: &str) -> String {
    json!({ "format": 1, "component": name, "allow": ["unused_component"], "nodes": {} })
        .to_string()
}

/// A game with this many files under `tests/`, which are links to a few.
fn with_tests(count: usize, ending: &str, contents: &str) -> Scratch {
    let scratch = declaring(json!({}));
    let path = |at: usize| format!("game/tests/{at}.{ending}");
    for at in 0..count {
        match at % 1000 {
            0 => scratch.write(&path(at), contents),
            since => {
                fs::hard_link(scratch.path(&path(at - since)), scratch.path(&path(at))).unwrap()
            }
        }
    }
    scratch
}

pub fn limits() -> Vec<Limit> {
    vec![
        limit("One file", 32 * MIB, "larger than 32 M", |bytes| {
            let scratch = declaring(json!({}));
            scratch.write(GRAPH, padded(&component("Main"), bytes));
            scratch
        })
        .slow_to_accept(),
        limit("Components, functions and elements", 100_000, "at most 100,000 graphs", |count| {
            let scratch = declaring(json!({}));
            for name in (1..count).map(|at| format!("c{at}")) {
                scratch.write(&format!("game/components/{name}.json"), component(&name));
            }
            scratch
        })
        .slow(),
        limit("Components, functions and elements", 64 * MIB, "of 64 M", |bytes| {
            let scratch = declaring(json!({}));
            let sizes = [30 * MIB, 30 * MIB, bytes - 60 * MIB];
            for (name, size) in ["Main", "b", "c"].into_iter().zip(sizes) {
                let path = format!("game/components/{}.json", name.to_lowercase());
                scratch.write(&path, padded(&component(name), size));
            }
            scratch
        })
        .slow(),
        limit("CSV and TSV files", 64 * MIB, "tables may hold 64 M", |bytes| {
            let table =
                |at| json!({ "columns": { "a": "text" }, "file": format!("tables/{at}.csv") });
            let scratch = declaring(json!({ "tables": numbered(3, table) }));
            for (at, size) in [30 * MIB, 30 * MIB, bytes - 60 * MIB].into_iter().enumerate() {
                scratch.write(&format!("game/tables/{at}.csv"), padded("a\nb", size));
            }
            scratch
        })
        .slow(),
        limit("Files and folders under each", 200_000, "more than 200,000 files", |count| {
            with_tests(count, "txt", "")
        })
        .slow(),
        limit("Files and folders under each", 8, "more than 256 MB of JSON", |count| {
            with_tests(count, "json", &padded(r#"{ "format": 1 }"#, 32 * MIB))
        })
        .slow_to_accept(),
        limit("Nesting of JSON", 64, "nests more than 64 deep", |depth| {
            let (scratch, [open, close]) =
                (Scratch::new(), ["[", "]"].map(|it| it.repeat(depth - 1)));
            scratch.write("deep.json", format!(r#"{{ "format": 1, "a": {open}{close} }}"#));
            scratch
        })
        .by(&["fmt", "deep.json"]),
        limit("Nesting of brackets", 200, "nests more than 200 deep", |depth| {
            printing(&format!("{}$n{}", "abs(".repeat(depth), ")".repeat(depth)))
        })
        .by(RUN),
        limit("Tokens in an expression", 200_000, "more than 200,000 tokens", |count| {
            printing(&format!("{}$n{}", "-".repeat(1 - count % 2), "+1".repeat((count - 1) / 2)))
        })
        .by(RUN),
        limit("Nesting of lists", 32, "lists nest more than 32 deep", |depth| {
            printing(&format!("{}$n{}", "[".repeat(depth), "]".repeat(depth)))
        })
        .by(RUN),
        limit("Nesting of loops", 21_845, "more than 65,536 values at once", |depth| {
            let mut nodes = numbered(
                depth,
                |at| json!({ "type": "repeat", "times": 1, "body": format!("k{}", at + 1) }),
            );
            nodes[format!("k{depth}")] = json!({ "type": "log", "value": 1 });
            nodes["start"] = json!({ "type": "on_start", "next": "k0" });
            Scratch::with_game(json!({}), nodes)
        })
        .by(RUN)
        .slow(),
        limit("Keys, values and bytes", 8_000_000, "more than 8,000,000 keys", |weight| {
            // The dearest sort is a term in each byte. All else in these files weighs 21 each.
            let graph = |name: &str, bytes: usize| {
                let sum = " ".repeat(1 - bytes % 2) + &vec!["1"; bytes.div_ceil(2)].join("+");
                let nodes = json!({ "in": { "type": "flow_in", "next": "say" },
                    "say": { "type": "log", "value": { "expr": sum } } });
                json!({ "format": 1, "function": name, "nodes": nodes }).to_string()
            };
            let scratch = Scratch::new();
            scratch.write_json("game/game.json", &json!({ "format": 1, "name": "Heavy" }));
            for at in 0..80 {
                let own = if at == 0 { weight - 79 * 100_000 } else { 100_000 };
                scratch
                    .write(&format!("game/functions/{at}.json"), graph(&at.to_string(), own - 21));
            }
            scratch
        })
        .slow(),
        limit("Items in one JSON array", 1_500_000, "more than 1,500,000 items", |count| {
            let (scratch, commands) = (declaring(json!({})), r#"{"steps":1},"#.repeat(count));
            scratch.write("game/tests/t.json", format!(r#"{{"format":1,"script":[{commands}]}}"#));
            scratch
        })
        .slow(),
        limit("Expressions in one script", 200_000, "more than 200,000 expressions", |count| {
            with_script(declaring(json!({})), json!(vec![json!({ "print": "1" }); count]))
        })
        .slow(),
        limit("Expressions in one script", 200_000, "more than 200,000 expressions", |count| {
            let placement = json!({ "object": "Main", "transform": { "depth": { "expr": "1" } } });
            declaring(json!({ "scene": vec![placement; count] }))
        })
        .slow(),
    ]
}
